// Shorthand for the cases' kernels.
#pragma once

#include "case.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr TPosition kUb = TPosition::VECCALC;

template <typename T>
__aicore__ inline GlobalTensor<T> Global(__gm__ T* pointer) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(pointer);
  return tensor;
}

template <HardEvent event>
__aicore__ inline void Order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

template <typename T>
__aicore__ inline void CleanLine(const GlobalTensor<T>& element) {
  DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(element);
}

// A tensor at the start of UB that holds `value` and is ready for any pipe.
template <typename T>
__aicore__ inline LocalTensor<T> Filled(T value, uint32_t count) {
  LocalTensor<T> tensor(kUb, 0, count);
  Duplicate(tensor, value, count);
  PipeBarrier<PIPE_ALL>();
  return tensor;
}
