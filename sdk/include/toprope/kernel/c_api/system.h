// The C API's synchronisation, registers, scalar functions and debugging aids.
#pragma once

#include "toprope/kernel/intrinsics/control.h"
#include "toprope/kernel/scalar.h"

inline void asc_init(TOPROPE_SITE) { AscendC::InitSocState(site); }

inline void asc_sync(TOPROPE_SITE) { pipe_barrier(PIPE_ALL, site); }
inline void asc_sync_vec(TOPROPE_SITE) { asc_sync(site); }
inline void asc_sync_pipe(pipe_t pipe, TOPROPE_SITE) { pipe_barrier(pipe, site); }
inline void asc_sync_notify(pipe_t from, pipe_t to, event_t id, TOPROPE_SITE) {
  set_flag(from, to, id, site);
}
inline void asc_sync_wait(pipe_t from, pipe_t to, event_t id, TOPROPE_SITE) { wait_flag(from, to, id, site); }
inline void asc_sync_data_barrier(mem_dsb_t memory, TOPROPE_SITE) { dsb(memory, site); }

// `mode` is CrossCoreSetFlag's.
#define TOPROPE_CROSS_CORE(scope, mode)                                                                 \
  inline void asc_sync_##scope##_arrive(pipe_t pipe, int64_t flag, TOPROPE_SITE) {                      \
    toprope::SetCrossCoreFlag(mode, toprope::PipeOf(pipe), flag, {"asc_sync_" #scope "_arrive", site}); \
  }                                                                                                     \
  inline void asc_sync_##scope##_wait(pipe_t, int64_t flag, TOPROPE_SITE) {                             \
    toprope::WaitCrossCoreFlag(flag, {"asc_sync_" #scope "_wait", site});                               \
  }
TOPROPE_CROSS_CORE(inter, 0)
TOPROPE_CROSS_CORE(subblock, 1)
TOPROPE_CROSS_CORE(block, 2)
#undef TOPROPE_CROSS_CORE

// Everything issued later waits for the pipe.
inline void asc_sync_mte2(int id, TOPROPE_SITE) {
  set_flag(PIPE_MTE2, PIPE_S, id, site);
  wait_flag(PIPE_MTE2, PIPE_S, id, site);
}
inline void asc_sync_mte3(int id, TOPROPE_SITE) {
  set_flag(PIPE_MTE3, PIPE_S, id, site);
  wait_flag(PIPE_MTE3, PIPE_S, id, site);
}

inline void asc_set_vector_mask(uint64_t high, uint64_t low, TOPROPE_SITE) {
  set_vector_mask(high, low, site);
}
inline void asc_set_mask_count(TOPROPE_SITE) { set_mask_count(site); }
inline void asc_set_mask_norm(TOPROPE_SITE) { set_mask_norm(site); }

#define TOPROPE_ATOMIC(name, setter, Type) \
  inline void name(TOPROPE_SITE) { AscendC::setter<Type>(site); }
#define TOPROPE_ATOMICS(name, setter)               \
  TOPROPE_ATOMIC(name##_int8, setter, int8_t)       \
  TOPROPE_ATOMIC(name##_int16, setter, int16_t)     \
  TOPROPE_ATOMIC(name##_int, setter, int32_t)       \
  TOPROPE_ATOMIC(name##_bfloat, setter, bfloat16_t) \
  TOPROPE_ATOMIC(name##_float16, setter, half)      \
  TOPROPE_ATOMIC(name##_float, setter, float)
TOPROPE_ATOMICS(asc_set_atomic_add, SetAtomicAdd)
TOPROPE_ATOMICS(asc_set_atomic_max, SetAtomicMax)
TOPROPE_ATOMICS(asc_set_atomic_min, SetAtomicMin)
#undef TOPROPE_ATOMIC
#undef TOPROPE_ATOMICS
inline void asc_set_atomic_none(TOPROPE_SITE) { set_atomic_none(site); }

constexpr uint64_t ASC_STORE_ATOMIC_DEFAULT_VALUE = 0;
union asc_store_atomic_config {
  uint64_t config = ASC_STORE_ATOMIC_DEFAULT_VALUE;
  __extension__ struct {
    uint64_t atomic_type : toprope::kStoreAtomicTypeBits;
    uint64_t atomic_op : 2;
    uint64_t reserved1 : 59;
  };
};
inline void asc_set_store_atomic_config_v1(uint16_t type, uint16_t op, TOPROPE_SITE) {
  toprope::SetStoreAtomicRegister(type, op, {"asc_set_store_atomic_config_v1", site});
}
inline void asc_get_store_atomic_config(asc_store_atomic_config& result, TOPROPE_SITE) {
  result.config = toprope::ReadStoreAtomicRegister({"asc_get_store_atomic_config", site});
}

inline void asc_dcci_single(void* address, TOPROPE_SITE) {
  dcci(address, SINGLE_CACHE_LINE, CACHELINE_OUT, site);
}
inline void asc_ub_dcci_single(void* address, TOPROPE_SITE) {
  dcci(address, SINGLE_CACHE_LINE, CACHELINE_UB, site);
}
inline void asc_dcci_entire_all(TOPROPE_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL, site); }
inline void asc_dcci_entire_ub(TOPROPE_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB, site); }
inline void asc_dcci_entire_out(TOPROPE_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT, site); }
inline void asc_dcci_entire_atomic(TOPROPE_SITE) { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC, site); }
inline void asc_datacache_preload(uint64_t*, int64_t, TOPROPE_SITE) {
  toprope::IssueHint({"asc_datacache_preload", site});
}
inline void asc_icache_preload(const void*, int64_t length, TOPROPE_SITE) { icache_preload(length, site); }
inline int64_t asc_get_icache_preload_status() { return AscendC::GetICachePreloadStatus(); }

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id(TOPROPE_SITE) { return get_subblockid(site); }
inline int64_t asc_get_sub_block_num(TOPROPE_SITE) { return get_subblockdim(site); }
inline int64_t asc_get_core_id(TOPROPE_SITE) { return get_coreid(site); }
inline int64_t asc_get_system_cycle(TOPROPE_SITE) { return get_sys_cnt(site); }
inline int64_t asc_get_ctrl(TOPROPE_SITE) { return get_ctrl(site); }
inline void asc_set_ctrl(uint64_t bits, TOPROPE_SITE) { set_ctrl(bits, site); }
inline int64_t asc_get_ffts_base_addr(TOPROPE_SITE) { return get_ffts_base_addr(site); }
inline void asc_set_ffts_base_addr(uint64_t address, TOPROPE_SITE) { set_ffts_base_addr(address, site); }
inline void asc_get_arch_ver(uint32_t& version) { AscendC::GetArchVersion(version); }
inline uint64_t asc_get_phy_buf_addr(uint64_t offset, TOPROPE_SITE) {
  return toprope::LocalPointer(toprope::raw::InUb(nullptr, site).Advanced(offset), site);
}

#define TOPROPE_UNMODELLED(name) \
  inline int64_t name(TOPROPE_SITE) { toprope::StopUnsupported("the register that " #name " reads", site); }
TOPROPE_UNMODELLED(asc_get_program_counter)
TOPROPE_UNMODELLED(asc_get_phy_stack_base)
TOPROPE_UNMODELLED(asc_get_smmu_tag_version)
TOPROPE_UNMODELLED(asc_get_status)
TOPROPE_UNMODELLED(asc_get_sys_virtual_base)
#undef TOPROPE_UNMODELLED

constexpr int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
constexpr int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
constexpr int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
constexpr int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
constexpr int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
constexpr int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
constexpr uint64_t asc_set_nthbit(uint64_t bits, int64_t index) { return sbitset1(bits, index); }
constexpr uint64_t asc_clear_nthbit(uint64_t bits, int64_t index) { return sbitset0(bits, index); }
