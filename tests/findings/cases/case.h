// Declares the small programs whose findings are under snapshot; see snapshot_test.cpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "acl/acl.h"

// A faulty program. With `mended` set it must be correct, and so silent.
#define FAULT(name, kind)                                                \
  static void name(bool mended);                                         \
  static const bool name##_added = AddCase(__FILE__, #name, kind, name); \
  static void name(bool mended)

// A correct program that a careless checker would report.
#define CORRECT(name)                                                                  \
  static void name();                                                                  \
  static const bool name##_added = AddCase(__FILE__, #name, "", [](bool) { name(); }); \
  static void name()

bool AddCase(const char* file, const char* name, const char* kind, void (*run)(bool mended));

// Device 0 is set and this stream exists when a case starts.
extern aclrtStream stream;

// Waits for the stream, and prints its error code if it has one.
void Synchronize();

// Device memory for the length of a case.
template <typename T>
class Device {
 public:
  explicit Device(size_t count) : count_(count) {
    aclrtMalloc(reinterpret_cast<void**>(&data_), count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  }
  Device(size_t count, uint8_t fill) : Device(count) {
    aclrtMemset(data_, count * sizeof(T), fill, count * sizeof(T));
  }
  Device(const Device&) = delete;
  ~Device() {
    Synchronize();
    aclrtFree(data_);
  }

  T* get() const { return data_; }

  // Makes the first `count` elements a result.
  void Fetch(size_t count) const {
    Synchronize();
    T* host = new T[count];
    aclrtMemcpy(host, count * sizeof(T), data_, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
    delete[] host;
  }
  void Fetch() const { Fetch(count_); }

 private:
  T* data_ = nullptr;
  size_t count_;
};
