/* The bounds-checked memory and string functions that CANN's headers bring with them. Valid C and C++. */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int errno_t;

/* The "and reset" codes say that the destination was cleared. */
#define EOK 0
#define EINVAL_AND_RESET (EINVAL | 0x80)
#define ERANGE_AND_RESET (ERANGE | 0x80)
#define EOVERLAP_AND_RESET 182
#define SECUREC_MEM_MAX_LEN 0x7FFFFFFFUL
#define SECUREC_STRING_MAX_LEN 0x7FFFFFFFUL

static inline errno_t memset_s(void* dst, size_t capacity, int value, size_t count) {
  if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (!dst) return EINVAL;
  memset(dst, value, count < capacity ? count : capacity);
  return count <= capacity ? EOK : ERANGE_AND_RESET;
}

static inline errno_t memmove_s(void* dst, size_t capacity, const void* src, size_t count) {
  if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (!dst) return EINVAL;
  if (!src || count > capacity) {
    memset(dst, 0, capacity);
    return src ? ERANGE_AND_RESET : EINVAL_AND_RESET;
  }
  memmove(dst, src, count);
  return EOK;
}

static inline errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t count) {
  const uintptr_t to = (uintptr_t)dst;
  const uintptr_t from = (uintptr_t)src;
  const errno_t status = memmove_s(dst, capacity, src, count);
  if (status != EOK || to == from || (to < from ? from - to : to - from) >= count) return status;
  memset(dst, 0, capacity);
  return EOVERLAP_AND_RESET;
}

static inline errno_t strncpy_s(char* dst, size_t capacity, const char* src, size_t count) {
  size_t length = 0;
  if (capacity == 0 || capacity > SECUREC_STRING_MAX_LEN) return ERANGE;
  if (!dst) return EINVAL;
  while (src && length < count && length < capacity && src[length] != '\0') ++length;
  if (!src || length == capacity) {
    dst[0] = '\0';
    return src ? ERANGE_AND_RESET : EINVAL_AND_RESET;
  }
  memmove(dst, src, length);
  dst[length] = '\0';
  return EOK;
}

static inline errno_t strcpy_s(char* dst, size_t capacity, const char* src) {
  return strncpy_s(dst, capacity, src, capacity);
}

/* Writes at most `count` characters. Returns how many, or -1 if the text was cut short. */
static inline int vsnprintf_s(char* dst, size_t capacity, size_t count, const char* format,
                              va_list arguments) {
  const size_t room = count < capacity ? count + 1 : capacity;
  int length;
  if (!dst || !format || capacity == 0 || capacity > SECUREC_STRING_MAX_LEN) return -1;
  length = vsnprintf(dst, room, format, arguments);
  return length >= 0 && (size_t)length < room ? length : -1;
}

static inline int snprintf_s(char* dst, size_t capacity, size_t count, const char* format, ...) {
  va_list arguments;
  int length;
  va_start(arguments, format);
  length = vsnprintf_s(dst, capacity, count, format, arguments);
  va_end(arguments);
  return length;
}

/* Text that does not fit leaves the destination empty. */
static inline int sprintf_s(char* dst, size_t capacity, const char* format, ...) {
  va_list arguments;
  int length;
  va_start(arguments, format);
  length = vsnprintf_s(dst, capacity, capacity, format, arguments);
  va_end(arguments);
  if (length < 0 && dst && capacity != 0) dst[0] = '\0';
  return length;
}
