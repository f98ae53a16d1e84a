// Who is running, and the mode registers.
#pragma once

#include "toprope/abi/intrinsics.h"
#include "toprope/abi/registers.h"
#include "toprope/abi/scalar_code.h"
#include "toprope/kernel/position.h"
#include "toprope/kernel/types.h"

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid(toprope::Site site = toprope::Site::Here()) {
  return toprope::GetIdentity({"get_subblockid", site}).sub_block;
}
inline int64_t get_subblockdim(toprope::Site site = toprope::Site::Here()) {
  return toprope::GetIdentity({"get_subblockdim", site}).sub_block_count;
}

namespace AscendC {

inline int64_t GetBlockIdx(toprope::Site site = toprope::Site::Here()) {
  return toprope::GetIdentity({"GetBlockIdx", site}).index;
}
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSubBlockIdx(toprope::Site site = toprope::Site::Here()) { return get_subblockid(site); }
inline int64_t GetSubBlockNum(toprope::Site site = toprope::Site::Here()) { return get_subblockdim(site); }
inline int64_t GetTaskRatio(toprope::Site site = toprope::Site::Here()) { return get_subblockdim(site); }
inline int64_t GetTaskRation(toprope::Site site = toprope::Site::Here()) { return get_subblockdim(site); }

constexpr int16_t GetDataBlockSizeInBytes() { return toprope::kBlockBytes; }
inline void GetArchVersion(uint32_t& version) {
  version = toprope::kArch == 2201 ? 0x220 : toprope::kArch == 2002 ? 0x200 : 0x100;
}
inline int64_t GetSystemCycle(toprope::Site site = toprope::Site::Here()) {
  return toprope::ReadSystemCycles({"GetSystemCycle", site});
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto function, typename... Arguments>
inline void Async(Arguments... arguments) {
  if (toprope::core_registers.is_cube == (engine == EngineType::AIC)) function(arguments...);
}

inline void InitSocState(toprope::Site site = toprope::Site::Here()) {
  toprope::ResetModeRegisters({"InitSocState", site});
  toprope::SetStoreAtomicRegister(0, 0, {"InitSocState", site});
}

template <typename T>
inline void SetAtomicType(toprope::Site site = toprope::Site::Here()) {
  toprope::SetAtomicDataType(toprope::kDataTypeOf<T>, {"SetAtomicType", site});
}
template <typename T>
inline void SetAtomicAdd(toprope::Site site = toprope::Site::Here()) {
  toprope::SetAtomicOp(toprope::AtomicOp::kAdd, {"SetAtomicAdd", site});
  toprope::SetAtomicDataType(toprope::kDataTypeOf<T>, {"SetAtomicAdd", site});
}
template <typename T>
inline void SetAtomicMax(toprope::Site site = toprope::Site::Here()) {
  toprope::SetAtomicOp(toprope::AtomicOp::kMax, {"SetAtomicMax", site});
  toprope::SetAtomicDataType(toprope::kDataTypeOf<T>, {"SetAtomicMax", site});
}
template <typename T>
inline void SetAtomicMin(toprope::Site site = toprope::Site::Here()) {
  toprope::SetAtomicOp(toprope::AtomicOp::kMin, {"SetAtomicMin", site});
  toprope::SetAtomicDataType(toprope::kDataTypeOf<T>, {"SetAtomicMin", site});
}
inline void DisableDmaAtomic(toprope::Site site = toprope::Site::Here()) {
  toprope::SetAtomicOp(toprope::AtomicOp::kNone, {"DisableDmaAtomic", site});
}
inline void SetAtomicNone(toprope::Site site = toprope::Site::Here()) { DisableDmaAtomic(site); }

enum class AtomicDtype {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype type, AtomicOp op>
inline void SetStoreAtomicConfig(toprope::Site site = toprope::Site::Here()) {
  static_assert(toprope::kArch == 2201 || static_cast<int>(type) < 0,
                "this chip has no SetStoreAtomicConfig");
  toprope::SetStoreAtomicRegister(static_cast<uint32_t>(type), static_cast<uint32_t>(op),
                                  {"SetStoreAtomicConfig", site});
}
inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& op, toprope::Site site = toprope::Site::Here()) {
  const uint64_t bits = toprope::ReadStoreAtomicRegister({"GetStoreAtomicConfig", site});
  type = bits % (1 << toprope::kStoreAtomicTypeBits);
  op = bits >> toprope::kStoreAtomicTypeBits;
}

}  // namespace AscendC
