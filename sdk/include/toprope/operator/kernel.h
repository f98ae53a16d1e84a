// The macros that only an operator project's kernel has. Each variant is compiled for one tiling key.
#pragma once

#include "kernel_operator.h"

#undef TILING_KEY_IS
#undef TILING_KEY_LIST
#undef KERNEL_TASK_TYPE
#undef REGISTER_TILING_DEFAULT

// A first run of the preprocessor leaves marks, from which the keys, types and struct are read.
#ifdef TOPROPE_OPERATOR_SURVEY
#define TILING_KEY_IS(key) toprope_marks_key(key)
#define KERNEL_TASK_TYPE(key, type) toprope_marks_task_type(key, type)
#define REGISTER_TILING_DEFAULT(...) toprope_marks_tiling(__VA_ARGS__)
#else
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define KERNEL_TASK_TYPE(key, type)
#define REGISTER_TILING_DEFAULT(...)
#endif

#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)
#define REGISTER_NONE_TILING

namespace toprope {

// Through checked loads, so that a struct that is larger than the host's data is found.
inline void LoadTiling(void* to, const void* from, uint64_t bytes, Site site = Site::Here()) {
  AscendC::GlobalTensor<uint8_t> source;
  source.SetGlobalBuffer(static_cast<uint8_t*>(const_cast<void*>(from)), site);
  for (uint64_t done = 0; done < bytes;) {
    const bool whole = bytes - done >= 8 && (reinterpret_cast<uintptr_t>(from) + done) % 8 == 0;
    const uint32_t step = whole ? 8 : 1;
    const uint64_t value = LoadScalar(ViewOf(source), done, step, site);
    __builtin_memcpy(static_cast<char*>(to) + done, &value, step);
    done += step;
  }
}

}  // namespace toprope

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
  type name;                                            \
  ::toprope::LoadTiling(&name, tiling, sizeof(name))

#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(TOPROPE_TILING_STRUCT, name, tiling)

#define GET_TILING_DATA_MEMBER(type, member, name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(decltype(type::member), name, (tiling) + __builtin_offsetof(type, member))

#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) __gm__ type* name = (__gm__ type*)(tiling)

#define COPY_TILING_WITH_STRUCT(type, source, name)               \
  GET_TILING_DATA_WITH_STRUCT(type, toprope_copy_##name, source); \
  const type* name = &toprope_copy_##name

#define COPY_TILING_WITH_ARRAY(type, count, source, name)                          \
  type toprope_copy_##name[count];                                                 \
  ::toprope::LoadTiling(toprope_copy_##name, source, sizeof(toprope_copy_##name)); \
  const type(*name)[count] = &toprope_copy_##name
