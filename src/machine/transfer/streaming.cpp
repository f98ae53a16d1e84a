#include "machine/transfer/streaming.h"

#include "machine/simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "machine/transfer/streaming.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace toprope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using CopyTag = hn::ScalableTag<uint64_t>;
constexpr size_t kCopyBytes = hn::MaxLanes(CopyTag()) * sizeof(uint64_t);

void CopyFetchingAhead(std::byte* to, const std::byte* from, uint64_t bytes) {
  constexpr size_t kAheadBytes = 4096;
  constexpr int kIntoSecondLevel = 2;
  for (uint64_t line = 0; line < bytes; line += kStreamingUnit) {
    __builtin_prefetch(from + line + kAheadBytes, 0, kIntoSecondLevel);
    for (size_t part = 0; part < kStreamingUnit; part += kCopyBytes) {
      hn::StoreU(hn::LoadU(CopyTag(), reinterpret_cast<const uint64_t*>(from + line + part)), CopyTag(),
                 reinterpret_cast<uint64_t*>(to + line + part));
    }
  }
}

void CopyPastCache(std::byte* to, const std::byte* from, uint64_t bytes) {
#pragma GCC unroll 2
  for (uint64_t done = 0; done < bytes; done += kCopyBytes) {
    hn::Stream(hn::LoadU(CopyTag(), reinterpret_cast<const uint64_t*>(from + done)), CopyTag(),
               reinterpret_cast<uint64_t*>(to + done));
  }
}

}  // namespace toprope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace toprope {

using namespace simd;

namespace {

thread_local bool has_streamed __attribute__((tls_model("initial-exec"))) = false;

}  // namespace

void StreamIn(std::byte* to, const std::byte* from, uint64_t bytes) {
  TOPROPE_DISPATCH(CopyFetchingAhead)(to, from, bytes);
}

void StreamOut(std::byte* to, const std::byte* from, uint64_t bytes) {
  has_streamed = true;
  TOPROPE_DISPATCH(CopyPastCache)(to, from, bytes);
}

void FinishStreaming() {
  if (has_streamed) hwy::FlushStream();
  has_streamed = false;
}

}  // namespace toprope
#endif
