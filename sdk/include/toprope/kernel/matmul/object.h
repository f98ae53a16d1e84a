// What a Matmul object is on either kind of core: its settings, and the calls that both kinds spell alike.
#pragma once

#include "toprope/abi/faults.h"
#include "toprope/kernel/matmul/types.h"
#include "toprope/kernel/pipe.h"

namespace toprope {

template <bool is_client, class A, class B, class C, class Bias, const auto& config, class Callbacks,
          cube::Triangle triangle>
class MatmulBase {
 protected:
  template <typename T>
  using Global = AscendC::GlobalTensor<T>;
  template <typename T>
  using Local = AscendC::LocalTensor<T>;
  using Result = typename C::T;
  using Kind = cube::MatmulCommand::Kind;
  using Wait = cube::MatmulCommand::Wait;
  static constexpr MatmulConfig kConfig = AscendC::ToMatmulConfig(config);

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Callbacks;

  void Init(const TCubeTiling* given, AscendC::TPipe* = nullptr) {
    TCubeTiling& tiling = object_.tiling;
    if (given != nullptr) tiling = *given;
    if constexpr (std::is_same_v<std::decay_t<decltype(config)>, MatmulApiStaticTiling>) {
#define TOPROPE_CONSTANT_FIELD(type, name) tiling.name = config.name != -1 ? config.name : tiling.name;
      TOPROPE_CUBE_TILING(TOPROPE_CONSTANT_FIELD)
#undef TOPROPE_CONSTANT_FIELD
    }
    if (kConfig.iterateOrder != IterateOrder::UNDEF)
      tiling.iterateOrder = kConfig.iterateOrder == IterateOrder::ORDER_N;
    object_.c_columns = 0;
    object_.cursor = {};
  }

  void SetOrgShape(int m, int n, int k, Site site = Site::Here()) { SetOrgShape(m, n, k, k, 0, site); }
  void SetOrgShape(int m, int n, int ka, int kb, int c_columns = 0, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableSetOrgShape, {"SetOrgShape", site});
    object_.tiling.M = m;
    object_.tiling.N = n;
    object_.tiling.Ka = ka;
    object_.tiling.Kb = kb;
    object_.c_columns = c_columns;
  }
  void SetTail(int m = -1, int n = -1, int k = -1, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableSetTail, {"SetTail", site});
    SetSingleShape(m, n, k);
  }
  void SetSingleShape(int m, int n, int k) {
    if (m != -1) object_.tiling.singleCoreM = m;
    if (n != -1) object_.tiling.singleCoreN = n;
    if (k != -1) object_.tiling.singleCoreK = k;
    object_.cursor = {};
  }

  void SetTensorA(const Global<typename A::T>& a, bool transposed = false) {
    Bind<A>(object_.a, ViewOf(a), transposed);
  }
  void SetTensorA(const Local<typename A::T>& a, bool transposed = false, Site site = Site::Here()) {
    Bind<A>(object_.a, Share(ViewOf(a), {"SetTensorA", site}), transposed);
  }
  void SetTensorB(const Global<typename B::T>& b, bool transposed = false) {
    Bind<B>(object_.b, ViewOf(b), transposed);
  }
  void SetTensorB(const Local<typename B::T>& b, bool transposed = false, Site site = Site::Here()) {
    Bind<B>(object_.b, Share(ViewOf(b), {"SetTensorB", site}), transposed);
  }
  void SetTensorA(typename A::T value) { BindScalar(object_.a, value); }
  void SetTensorB(typename B::T value) { BindScalar(object_.b, value); }
  void SetBias(const Global<typename Bias::T>& bias, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableSetBias, {"SetBias", site});
    Bind<Bias>(object_.bias, ViewOf(bias), false);
  }
  void SetBias(const Local<typename Bias::T>& bias, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableSetBias, {"SetBias", site});
    Bind<Bias>(object_.bias, Share(ViewOf(bias), {"SetBias", site}), false);
  }
  void DisableBias() { object_.bias.view = {}; }
  void ClearBias() { DisableBias(); }
  void SetSparseIndex(const Global<uint8_t>& indices) { object_.sparse_indices = ViewOf(indices); }

  void SetQuantScalar(uint64_t scale, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableQuantVector, {"SetQuantScalar", site});
    object_.scale = scale;
    object_.has_scale = true;
    object_.scales = {};
  }
  void SetQuantVector(const Global<uint64_t>& scales, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableQuantVector, {"SetQuantVector", site});
    object_.scales = ViewOf(scales);
  }
  void SetQuantVector(const Local<uint64_t>& scales, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableQuantVector, {"SetQuantVector", site});
    object_.scales = Share(ViewOf(scales), {"SetQuantVector", site});
  }
  void SetHF32(bool enabled = false, int32_t rounding = 0) {
    object_.hf32 = enabled;
    object_.hf32_ties_to_zero = rounding == 1;
  }

  void SetUserDefInfo(uint64_t info) { object_.user_info = info; }
  void SetSelfDefineData(uint64_t data, Site site = Site::Here()) {
    RequireEnabled(kConfig.enableSetDefineData, {"SetSelfDefineData", site});
    object_.user_data = data;
  }
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_; }
  template <typename T>
  void SetWorkspace(const Global<T>& workspace) {
    object_.workspace = ViewOf(workspace);
  }
  template <typename T>
  void SetWorkspace(const T* address, int count, Site site = Site::Here()) {
    Global<T> workspace;
    workspace.SetGlobalBuffer(const_cast<T*>(address), count, site);
    SetWorkspace(workspace);
  }
  // Only chips whose vector unit rearranges the operands use this scratch space.
  void SetLocalWorkspace(const Local<uint8_t>&) {}

  template <bool sync = true>
  bool Iterate(bool accumulates = false, Site site = Site::Here()) {
    return Run({.kind = Kind::kIterate, .accumulates = accumulates, .wait = sync ? Wait::kNow : Wait::kLater},
               {"Iterate", site});
  }
  template <bool sync = true, typename T>
  bool Iterate(bool accumulates, const Local<T>& l0c, Site site = Site::Here()) {
    static_assert(C::pos == AscendC::TPosition::CO1 && C::format == CubeFormat::NZ,
                  "Iterate into a tensor needs C to be in CO1, in NZ format");
    return Run({.kind = Kind::kIterate, .dst = ViewOf(l0c), .accumulates = accumulates}, {"Iterate", site});
  }

  template <bool sync = true>
  void GetTensorC(const Global<Result>& c, uint8_t atomic = 0, bool sequential = false,
                  Site site = Site::Here()) {
    Run({Kind::kGetTile, ViewOf(c), atomic, sequential}, {"GetTensorC", site});
  }
  template <bool sync = true>
  void GetTensorC(const Local<Result>& c, uint8_t atomic = 0, bool sequential = false,
                  Site site = Site::Here()) {
    Run({Kind::kGetTile, ViewOf(c), atomic, sequential}, {"GetTensorC", site});
  }

  template <bool sync = true>
  void IterateAll(const Global<Result>& c, uint8_t atomic = 0, bool sequential = false, bool waits = false,
                  bool fake = false, Site site = Site::Here()) {
    Run({Kind::kIterateAll, ViewOf(c), atomic, sequential, false, WaitOf(sync, waits), fake},
        {"IterateAll", site});
  }
  template <bool sync = true>
  void IterateAll(const Local<Result>& c, uint8_t atomic = 0, Site site = Site::Here()) {
    Run({Kind::kIterateAll, ViewOf(c), atomic}, {"IterateAll", site});
  }

  void End(Site site = Site::Here()) { Run({Kind::kEnd}, {"End", site}); }

  template <typename T>
  void SetAntiQuantScalar(T, T, Site site = Site::Here()) {
    StopUnsupported("SetAntiQuantScalar", site);
  }
  template <typename T>
  void SetAntiQuantVector(const Local<T>&, const Local<T>&, Site site = Site::Here()) {
    StopUnsupported("SetAntiQuantVector", site);
  }
  template <bool = true>
  MatrixOffset GetOffsetC(Site site = Site::Here()) {
    StopUnsupported("GetOffsetC", site);
  }

  friend cube::MatmulObject& ObjectOf(MatmulBase& matmul) { return matmul.object_; }

 protected:
  static constexpr Wait WaitOf(bool sync, bool later) {
    return sync ? Wait::kNow : later ? Wait::kLater : Wait::kNever;
  }
  bool Run(const cube::MatmulCommand& command, const Call& call) {
    RequireEnabled(kConfig.enableGetTensorC || command.kind != Kind::kGetTile, call);
    if constexpr (is_client) {
      return cube::client::Run(object_, command, call);
    } else {
      return cube::RunMatmul(object_, command, call);
    }
  }

  cube::MatmulObject object_{MatmulOperandOf<A>(),
                             MatmulOperandOf<B>(),
                             MatmulOperandOf<C>(),
                             MatmulOperandOf<Bias>(),
                             MatmulOptionsOf(kConfig, B::kSparse, triangle),
                             Callbacks::Untyped()};

 private:
  // On the chip, the code of a call that is switched off is left out.
  static void RequireEnabled(bool enabled, const Call& call) {
    if (!enabled) StopBadParameter("is switched off in this object's MatmulConfig", call);
  }
  static View Share(const View& tensor, [[maybe_unused]] const Call& call) {
    if constexpr (is_client) {
      return cube::client::Share(tensor, call);
    } else {
      return tensor;
    }
  }
  template <class Type>
  void Bind(cube::MatmulOperand& operand, const View& view, bool transposed) {
    operand = MatmulOperandOf<Type>();
    operand.view = view;
    operand.transposed = transposed;
    object_.cursor = {};
  }
  template <typename T>
  void BindScalar(cube::MatmulOperand& operand, T value) {
    // The row runs along K, which for B is the transposed way.
    Bind<AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::SCALAR, T, true>>(
        operand, {.space = Space::kGm}, &operand == &object_.b);
    operand.scalar = ToBits(value);
  }

  uint8_t sub_block_ = 0;
};

}  // namespace toprope
