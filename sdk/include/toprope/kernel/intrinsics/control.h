// The compiler's raw intrinsics for synchronisation and registers.
#pragma once

#include "toprope/kernel/cross_core.h"
#include "toprope/kernel/intrinsics/operands.h"
#include "toprope/kernel/print.h"
#include "toprope/kernel/system.h"

inline void set_flag(pipe_t from, pipe_t to, int32_t id, TOPROPE_SITE) {
  toprope::SetEventFlag(toprope::PipeOf(from), toprope::PipeOf(to), id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id, TOPROPE_SITE) {
  toprope::WaitEventFlag(toprope::PipeOf(from), toprope::PipeOf(to), id, site);
}
inline void pipe_barrier(pipe_t pipe, TOPROPE_SITE) { toprope::Barrier(toprope::PipeOf(pipe), site); }

// The message has the mode in bits 4 and 5, and the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, TOPROPE_SITE) {
  toprope::SetCrossCoreFlag(message >> 4 & 3, toprope::PipeOf(pipe), message >> 8 & 0xF,
                            {"ffts_cross_core_sync", site});
}
inline void wait_flag_dev(int64_t flag, TOPROPE_SITE) {
  toprope::WaitCrossCoreFlag(flag, {"wait_flag_dev", site});
}
// The flags need no memory of their own here, so the address is only kept.
inline void set_ffts_base_addr(uint64_t address, TOPROPE_SITE) {
  toprope::FlagBaseRegister({"set_ffts_base_addr", site}) = address;
}
inline int64_t get_ffts_base_addr(TOPROPE_SITE) {
  return toprope::FlagBaseRegister({"get_ffts_base_addr", site});
}

inline void set_vector_mask(uint64_t high, uint64_t low, TOPROPE_SITE) {
  toprope::SetMaskRegister(high, low, {"set_vector_mask", site});
}
inline void set_mask_count(TOPROPE_SITE) { toprope::SetMaskMode(true, {"set_mask_count", site}); }
inline void set_mask_norm(TOPROPE_SITE) { toprope::SetMaskMode(false, {"set_mask_norm", site}); }
inline int64_t get_ctrl(TOPROPE_SITE) { return toprope::ReadControlRegister({"get_ctrl", site}); }
inline void set_ctrl(uint64_t bits, TOPROPE_SITE) { toprope::WriteControlRegister(bits, {"set_ctrl", site}); }
inline void set_deqscale(uint64_t bits, TOPROPE_SITE) {
  toprope::SetScaleRegister(bits, {"set_deqscale", site});
}
inline void set_deqscale(half scale, TOPROPE_SITE) { set_deqscale(uint64_t{scale.bits()}, site); }
constexpr uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t{1} << index); }
constexpr uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t{1} << index; }
// An address on the chip, as a number to be cast to a pointer.
constexpr uint64_t get_imm(uint64_t address) { return address; }

#define TOPROPE_ATOMIC(name, setter, value) \
  inline void name(TOPROPE_SITE) { toprope::setter(toprope::value, {#name, site}); }
TOPROPE_ATOMIC(set_atomic_none, SetAtomicOp, AtomicOp::kNone)
TOPROPE_ATOMIC(set_atomic_add, SetAtomicOp, AtomicOp::kAdd)
TOPROPE_ATOMIC(set_atomic_max, SetAtomicOp, AtomicOp::kMax)
TOPROPE_ATOMIC(set_atomic_min, SetAtomicOp, AtomicOp::kMin)
TOPROPE_ATOMIC(set_atomic_f32, SetAtomicDataType, DataType::kFloat)
TOPROPE_ATOMIC(set_atomic_f16, SetAtomicDataType, DataType::kHalf)
TOPROPE_ATOMIC(set_atomic_bf16, SetAtomicDataType, DataType::kBfloat16)
TOPROPE_ATOMIC(set_atomic_s8, SetAtomicDataType, DataType::kInt8)
TOPROPE_ATOMIC(set_atomic_s16, SetAtomicDataType, DataType::kInt16)
TOPROPE_ATOMIC(set_atomic_s32, SetAtomicDataType, DataType::kInt32)
#undef TOPROPE_ATOMIC

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
inline void dcci(const volatile void* address, uint64_t extent, uint64_t target = CACHELINE_OUT,
                 TOPROPE_SITE) {
  if (target == CACHELINE_UB) return toprope::IssueHint({"dcci", site});
  toprope::CleanDataCache(extent == ENTIRE_DATA_CACHE ? 0 : reinterpret_cast<uintptr_t>(address), site);
}

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
inline void dsb(mem_dsb_t, TOPROPE_SITE) { toprope::IssueHint({"dsb", site}); }
inline void icache_preload(int64_t, TOPROPE_SITE) { toprope::IssueHint({"icache_preload", site}); }
inline int64_t get_sys_cnt(TOPROPE_SITE) { return AscendC::GetSystemCycle(site); }
inline int64_t get_coreid(TOPROPE_SITE) { return toprope::PhysicalCoreNumber({"get_coreid", site}); }
[[noreturn]] inline void trap(TOPROPE_SITE) { AscendC::Trap(site); }

namespace AscendC {

inline void SetSyncBaseAddr(uint64_t address, TOPROPE_SITE) { set_ffts_base_addr(address, site); }

// What kernels written before SetVectorMask and SetSaturationFlag use.
struct AscendCUtils {
  template <typename T>
  static void SetMask(uint64_t high, uint64_t low, TOPROPE_SITE) {
    SetVectorMask<T>(high, low, site);
  }
  template <typename T>
  static void SetMask(int32_t lanes, TOPROPE_SITE) {
    SetVectorMask<T>(lanes, site);
  }
  template <typename = half>
  static void SetMaskCount(TOPROPE_SITE) {
    set_mask_count(site);
  }
  template <typename = half>
  static void SetMaskNorm(TOPROPE_SITE) {
    set_mask_norm(site);
  }
  static void ResetMask(TOPROPE_SITE) { AscendC::ResetMask(site); }
  // 0 saturates; 1 gives infinities and NaNs.
  static void SetOverflow(uint64_t overflows, TOPROPE_SITE) {
    set_ctrl((overflows == 0 ? sbitset0 : sbitset1)(get_ctrl(site), toprope::kFloatOverflowBit), site);
  }
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * 8; }
  static constexpr int32_t GetC0Size() { return toprope::kBlockBytes; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return toprope::kBlockBytes / element_bytes; }
};

}  // namespace AscendC
