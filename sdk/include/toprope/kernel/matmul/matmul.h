// MatmulImpl, which a cube core runs itself, and MatmulClient, with which a vector core has it do so.
#pragma once

#include "toprope/kernel/matmul/object.h"

#define TOPROPE_MATMUL_TEMPLATE                                                       \
  template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, \
            class Callbacks = MatmulCallBackFunc<>,                                   \
            template <const auto&, typename...> class Policy = ::AscendC::Impl::Detail::MatmulPolicy>

namespace AscendC {

TOPROPE_MATMUL_TEMPLATE
class MatmulImpl
    : public toprope::MatmulBase<false, A, B, C, Bias, config, Callbacks, Policy<config>::kTriangle> {
  using Site = toprope::Site;

 public:
  void SetBatchNum(int32_t a, int32_t b) {
    batch_.a = a;
    batch_.b = b;
  }
  template <template <typename> class Tensor>
  void IterateBatch(const Tensor<typename C::T>& c, bool accumulates, uint8_t atomic, bool sequential,
                    uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t = 0, Site site = Site::Here()) {
    this->Run({.kind = MatmulImpl::Kind::kIterateBatch,
               .dst = ViewOf(c),
               .atomic = atomic,
               .sequential = sequential,
               .accumulates = accumulates,
               .batch = {batch_.a, batch_.b, 1, a_stride, b_stride}},
              {"IterateBatch", site});
  }

 private:
  toprope::cube::MatmulBatch batch_;
};

TOPROPE_MATMUL_TEMPLATE
class MatmulClient
    : public toprope::MatmulBase<true, A, B, C, Bias, config, Callbacks, Policy<config>::kTriangle> {
  using Base = toprope::MatmulBase<true, A, B, C, Bias, config, Callbacks, Policy<config>::kTriangle>;
  using Result = typename C::T;
  using Site = toprope::Site;

 public:
  using Base::GetTensorC;

  template <bool sync = true>
  void GetTensorC(const GlobalTensor<Result>& gm, const LocalTensor<Result>& ub, uint8_t atomic = 0,
                  bool sequential = false, Site site = Site::Here()) {
    this->Run({.kind = Base::Kind::kGetTile,
               .dst = ViewOf(gm),
               .atomic = atomic,
               .sequential = sequential,
               .keeps_tile = true},
              {"GetTensorC", site});
    GetTensorC(ub, 0, sequential, site);
  }
  template <bool sync = true>
  GlobalTensor<Result> GetTensorC(uint8_t = 0, bool = false, Site site = Site::Here()) {
    static_assert(!sync, "only the asynchronous GetTensorC returns a tensor");
    return toprope::TensorOf<GlobalTensor<Result>>(
        toprope::cube::client::TakeTile(this->object_, {}, {"GetTensorC", site}));
  }
  void AsyncGetTensorC(const LocalTensor<Result>& c, Site site = Site::Here()) {
    toprope::cube::client::TakeTile(this->object_, ViewOf(c), {"AsyncGetTensorC", site});
  }
  void WaitGetTensorC(Site site = Site::Here()) { toprope::Barrier(toprope::Pipe::kMte2, site); }
  void WaitIterateAll(Site site = Site::Here()) {
    toprope::cube::client::Wait(this->object_, {"WaitIterateAll", site});
  }

  template <bool sync = true, bool waits = false, template <typename> class Tensor>
  void IterateBatch(const Tensor<Result>& c, uint32_t batch_a, uint32_t batch_b, bool sequential,
                    uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t = 0, bool accumulates = false,
                    uint8_t atomic = 0, Site site = Site::Here()) {
    this->Run({Base::Kind::kIterateBatch,
               ViewOf(c),
               atomic,
               sequential,
               accumulates,
               Base::WaitOf(sync, waits),
               false,
               {batch_a, batch_b, 1, a_stride, b_stride}},
              {"IterateBatch", site});
  }
  template <bool sync = true, bool waits = false>
  void IterateNBatch(uint32_t loops, uint32_t batch_a, uint32_t batch_b, bool sequential,
                     uint32_t a_stride = 0, uint32_t b_stride = 0, uint32_t = 0, Site site = Site::Here()) {
    static_assert(Base::kConfig.isNBatch, "IterateNBatch needs isNBatch in the MatmulConfig");
    this->Run({Base::Kind::kIterateBatch,
               this->object_.workspace,
               0,
               sequential,
               false,
               Base::WaitOf(sync, true),
               false,
               {batch_a, batch_b, loops, a_stride, b_stride}},
              {"IterateNBatch", site});
  }
  void WaitIterateBatch(Site site = Site::Here()) {
    toprope::cube::client::Wait(this->object_, {"WaitIterateBatch", site});
  }

  template <bool sync = true>
  GlobalTensor<Result> GetBatchTensorC(uint32_t batch_a, uint32_t batch_b, bool = false,
                                       Site site = Site::Here()) {
    return toprope::TensorOf<GlobalTensor<Result>>(TakeBatch({}, batch_a, batch_b, site));
  }
  template <bool sync = true>
  void GetBatchTensorC(const LocalTensor<Result>& c, uint32_t batch_a, uint32_t batch_b, bool = false,
                       Site site = Site::Here()) {
    TakeBatch(ViewOf(c), batch_a, batch_b, site);
  }
  // Its older name.
  template <bool sync = true, typename... Arguments>
  auto GetBatchC(const Arguments&... arguments) {
    return GetBatchTensorC<sync>(arguments...);
  }

 private:
  toprope::View TakeBatch(const toprope::View& dst, uint32_t a, uint32_t b, Site site) {
    return toprope::cube::client::TakeBatch(this->object_, dst, a > b ? a : b, {"GetBatchTensorC", site});
  }
};

}  // namespace AscendC

namespace matmul = AscendC;

namespace toprope {

// Takes REGIST_MATMUL_OBJ's list: each object with its tiling, or one object alone. Returns how many.
inline uint32_t InitMatmuls(cube::MatmulObject**) { return 0; }
template <class Object>
uint32_t InitMatmuls(cube::MatmulObject** objects, Object& object) {
  object.Init(nullptr);
  *objects = &ObjectOf(object);
  return 1;
}
template <class Object, class... Rest>
uint32_t InitMatmuls(cube::MatmulObject** objects, Object& object, const TCubeTiling* tiling,
                     Rest&&... rest) {
  static_assert(sizeof...(rest) <= 6, "a kernel has at most 4 Matmul objects");
  object.Init(tiling);
  *objects = &ObjectOf(object);
  return 1 + InitMatmuls(objects + 1, rest...);
}

// Lives from REGIST_MATMUL_OBJ to the end of its scope, which is as long as the cube core serves.
template <bool is_client>
class MatmulScope {
 public:
  template <class... Arguments>
  MatmulScope(Site site, const AscendC::TPipe*, [[maybe_unused]] const void* workspace,
              Arguments&&... arguments)
      : site_(site) {
    cube::MatmulObject* objects[4];
    [[maybe_unused]] const uint32_t count = InitMatmuls(objects, arguments...);
    if constexpr (is_client) served_ = cube::client::Register(objects, count, workspace, site);
  }
  MatmulScope(const MatmulScope&) = delete;
  MatmulScope& operator=(const MatmulScope&) = delete;
  ~MatmulScope() {
    if constexpr (is_client) cube::client::Leave(site_);
  }

  bool served() const { return served_; }

 private:
  Site site_;
  bool served_ = false;
};

}  // namespace toprope
