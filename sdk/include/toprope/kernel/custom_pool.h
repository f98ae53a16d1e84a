// EXTERN_IMPL_BUFPOOL, with which a program writes its own kind of TBufPool.
#pragma once

#include "toprope/kernel/pipe.h"

#define EXTERN_IMPL_BUFPOOL(Name, position, buffer_limit)                                                   \
 public:                                                                                                    \
  static constexpr ::AscendC::TPosition poolPos = position;                                                 \
  void Init() { toprope_pool_ = {::toprope::SpaceOf(position), buffer_limit}; }                             \
  void Reset(::toprope::Site site = ::toprope::Site::Here()) { ::toprope::ResetPool(toprope_pool_, site); } \
  ::AscendC::TBufHandle GetBufHandle(uint8_t offset) {                                                      \
    return ::toprope::HandleOfBuffer(toprope_pool_.first_buffer + offset);                                  \
  }                                                                                                         \
  void SetCurAddr(uint32_t address) { toprope_pool_.used = address - toprope_pool_.address; }               \
  uint32_t GetCurAddr() { return toprope_pool_.address + toprope_pool_.used; }                              \
  void SetCurBufSize(uint8_t count) { toprope_pool_.buffers_used = count; }                                 \
  uint8_t GetCurBufSize() { return toprope_pool_.buffers_used; }                                            \
  friend ::toprope::Pool* PoolOf(Name& pool) { return &pool.toprope_pool_; }                                \
                                                                                                            \
 private:                                                                                                   \
  ::toprope::Pool toprope_pool_ { ::toprope::SpaceOf(position), buffer_limit }
