// The typed API, on a cube core and from the two vector cores of a mixed kernel.
#include "lib/matmul_intf.h"
#include "matmul/reference.h"
#include "support/kernel_harness.h"
#include "tiling/tiling_api.h"

namespace toprope::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using enum TPosition;

constexpr uint32_t kM = 48, kN = 80, kK = 96;
constexpr uint32_t kTileM = 32, kTileN = 48, kTileK = 32;

template <TPosition position, typename T, CubeFormat format = CubeFormat::ND>
using Type = MatmulType<position, format, T>;
using Halves = Type<GM, half>;
using Floats = Type<GM, float>;

class MatmulApi : public testing::Test {
 protected:
  MatmulApi() {
    matmul_tiling::MatmulApiTiling request;
    request.SetAType({}, {}, matmul_tiling::DataType::DT_FLOAT16);
    request.SetBType({}, {}, matmul_tiling::DataType::DT_FLOAT16);
    request.SetCType(matmul_tiling::TPosition::VECIN, {}, matmul_tiling::DataType::DT_FLOAT);
    request.SetShape(kM, kN, kK);
    request.SetFixSplit(kTileM, kTileN, kTileK);
    EXPECT_EQ(request.GetTiling(tiling_), 0);
  }

  // Runs body(matmul, pipe) on each vector core, with that core's own A, and B, already set.
  template <class Object, class Body>
  LaunchResult FromVectorCores(Body body) {
    return RunKernel(
        [&] {
          TPipe pipe;
          Object matmul;
          REGIST_MATMUL_OBJ(&pipe, workspace_.data(), matmul, &tiling_);
          matmul.SetTensorA(OwnA());
          matmul.SetTensorB(b_.As<GlobalTensor>());
          body(matmul, pipe);
          matmul.End();
        },
        {.type = KernelType::kMix1To2});
  }
  template <class Body>
  LaunchResult OnCube(Body body) {
    return RunKernel(body, {.type = KernelType::kCube});
  }

  GlobalTensor<half> OwnA() const { return a_.As<GlobalTensor>()[GetBlockIdx() * kM * kK]; }
  GlobalTensor<float> OwnC() const { return c_.As<GlobalTensor>()[GetBlockIdx() * kM * kN]; }

  // Copies the next tile from UB to its place in C.
  template <class Take>
  void StoreTiles(TPipe& pipe, Take take) const {
    TQue<VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, sizeof(float) * kTileM * kTileN);
    for (uint32_t column = 0; column < kN; column += kTileN) {
      for (uint32_t row = 0; row < kM; row += kTileM) {
        LocalTensor<float> tile = queue.AllocTensor<float>();
        take(tile);
        queue.EnQue(tile);
        tile = queue.DeQue<float>();
        const uint32_t blocks = std::min(kTileN, kN - column) / 8;
        DataCopy(OwnC()[row * kN + column], tile,
                 DataCopyParams(std::min(kTileM, kM - row), blocks, 0, kN / 8 - blocks));
        queue.FreeTensor(tile);
      }
    }
  }

  void ExpectProduct(const LaunchResult& result, const Matrix& expected) const {
    EXPECT_EQ(FindingsOf(result), "");
    EXPECT_TRUE(c_.values() == expected.As<float>());
  }
  void ExpectProduct(const LaunchResult& result) const { ExpectProduct(result, Times(left_, right_)); }

  std::mt19937 random_{1};
  Matrix left_{2 * kM, kK, random_};
  Matrix right_{kK, kN, random_};
  DeviceArray<half> a_{left_.As<half>()};
  DeviceArray<half> b_{right_.As<half>()};
  DeviceArray<float> c_{size_t{2} * kM * kN};
  DeviceArray<uint8_t> workspace_{RESERVED_WORKSPACE};
  TCubeTiling tiling_;
};

using ToGm = Matmul<Halves, Halves, Floats>;
using ToUb = Matmul<Halves, Halves, Type<VECIN, float>>;

TEST_F(MatmulApi, IterateAllServesBothVectorCores) {
  ExpectProduct(FromVectorCores<ToGm>([&](ToGm& matmul, TPipe&) { matmul.IterateAll(OwnC()); }));
}

TEST_F(MatmulApi, IterateBringsTilesToUb) {
  ExpectProduct(FromVectorCores<ToUb>([&](ToUb& matmul, TPipe& pipe) {
    StoreTiles(pipe, [&](const LocalTensor<float>& tile) {
      EXPECT_TRUE(matmul.Iterate());
      matmul.GetTensorC(tile, 0, true);
    });
    EXPECT_FALSE(matmul.Iterate());
  }));
}

TEST_F(MatmulApi, AsynchronousTilesPassThroughTheWorkspace) {
  const DeviceArray<float> kept(c_.size());
  ExpectProduct(FromVectorCores<ToUb>([&](ToUb& matmul, TPipe& pipe) {
    matmul.SetWorkspace(kept.As<GlobalTensor>()[GetBlockIdx() * kM * kN]);
    matmul.Iterate<false>();
    StoreTiles(pipe, [&](const LocalTensor<float>& tile) { matmul.GetTensorC<false>(tile); });
  }));
}

TEST_F(MatmulApi, ReadingAnAsynchronousResultEarlyIsARace) {
  const auto run = [&](bool waits) {
    return FromVectorCores<ToGm>([&](ToGm& matmul, TPipe&) {
      matmul.IterateAll<false>(OwnC(), 0, false, true);
      if (waits) matmul.WaitIterateAll();
      DataCopy(LocalTensor<float>(VECIN, 0, 64), OwnC(), 64);
    });
  };
  ExpectProduct(run(true));
  EXPECT_THAT(run(false), FindsOnly(Kind::kCoreRace, ""));
}

TEST_F(MatmulApi, OperandsAndResultsMayBeInUb) {
  using Object = Matmul<Type<VECOUT, half>, Halves, Type<VECIN, float>>;
  ExpectProduct(FromVectorCores<Object>([&](Object& matmul, TPipe&) {
    const LocalTensor<half> a(VECOUT, 0, kM * kK);
    const LocalTensor<float> c(VECIN, 16384, kM * kN);
    DataCopy(a, OwnA(), kM * kK);
    matmul.SetTensorA(a);
    matmul.IterateAll(c);
    DataCopy(OwnC(), c, kM * kN);
  }));
}

TEST_F(MatmulApi, TscmIsFilledFromGmOrUb) {
  using Object = Matmul<Type<TPosition::TSCM, half, CubeFormat::NZ>, Halves, Floats>;
  ExpectProduct(FromVectorCores<Object>([&](Object& matmul, TPipe& pipe) {
    TBuf<TPosition::TSCM> buffer;
    pipe.InitBuffer(buffer, sizeof(half) * kM * kK);
    const Nd2NzParams strips{1, kM, kK, 0, kK, kM, 1, 0};
    if (GetBlockIdx() == 0) {
      DataCopy(buffer.Get<half>(), OwnA(), strips);
    } else {
      const LocalTensor<half> a(VECOUT, 0, kM * kK);
      DataCopy(a, OwnA(), strips);
      DataCopy(buffer.Get<half>(), a, kM * kK);
    }
    matmul.SetTensorA(buffer.Get<half>());
    matmul.IterateAll(OwnC());
  }));
}

TEST_F(MatmulApi, CopiesFromUbToTscmMakeStrips) {
  using Object = Matmul<Type<TPosition::TSCM, half, CubeFormat::NZ>, Halves, Floats>;
  ExpectProduct(FromVectorCores<Object>([&](Object& matmul, TPipe& pipe) {
    TBuf<TPosition::TSCM> buffer;
    pipe.InitBuffer(buffer, sizeof(half) * kM * kK);
    const LocalTensor<half> a(VECOUT, 0, kM * kK);
    DataCopy(a, OwnA(), kM * kK);
    const Nd2NzParams strips{1, kM, kK, 0, kK, kM, 1, 0};
    if (GetBlockIdx() == 0) {
      DataCopy(buffer.Get<half>(), a, strips);
    } else {
      DataCopyPad(buffer.Get<half>(), a, DataCopyExtParams{kM, 2 * kK, 0, 0, 0}, strips);
    }
    matmul.SetTensorA(buffer.Get<half>());
    matmul.IterateAll(OwnC());
  }));
}

TEST_F(MatmulApi, IbShareRunsBothHalvesTogether) {
  using Shared = MatmulType<GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
  using Object = Matmul<Halves, Shared, Floats, Floats, CFG_IBSHARE_NORM>;
  ExpectProduct(FromVectorCores<Object>([&](Object& matmul, TPipe&) { matmul.IterateAll(OwnC()); }));
}

constexpr MatmulConfig kDualMaster = [] {
  MatmulConfig config = CFG_NORM;
  config.enableMixDualMaster = true;
  return config;
}();

TEST_F(MatmulApi, ADualMastersCubeCoreRunsTheKernelToo) {
  using Shared = MatmulType<GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
  using Object = Matmul<Shared, Shared, Floats, Floats, kDualMaster>;
  ExpectProduct(FromVectorCores<Object>([&](Object& matmul, TPipe&) {
    for (const uint32_t row : {0U, kM}) {
      matmul.SetTensorA(a_.As<GlobalTensor>()[row * kK]);
      matmul.IterateAll(c_.As<GlobalTensor>()[row * kN]);
    }
    DataCopy(LocalTensor<float>(VECIN, 0, 64), OwnC(), 64);
  }));
}

TEST_F(MatmulApi, AScalarStandsForARowOfItself) {
  const DeviceArray<float> sums(kN);
  const LaunchResult result = OnCube([&] {
    MatmulImpl<Halves, Halves, Floats> matmul;
    matmul.Init(&tiling_);
    matmul.SetTail(1);
    matmul.SetTensorA(half(2));
    matmul.SetTensorB(b_.As<GlobalTensor>());
    matmul.IterateAll(sums.As<GlobalTensor>());
  });
  Matrix twos(1, kK);
  std::ranges::fill(twos.values, 2);
  EXPECT_EQ(FindingsOf(result), "");
  EXPECT_EQ(sums.values(), Times(twos, right_).As<float>());
}

// Says where the tile goes in the words of the basic API, with the rows' stride from SetUserDefInfo.
void CopyTileOut(const void* gm, const LocalTensor<int8_t>& sums, const void* parameters, uint64_t stride,
                 uint64_t) {
  const auto& tile = *static_cast<const DataCopyOutParams*>(parameters);
  const uint16_t rows = tile.burstLen / 2;
  GlobalTensor<float> dst;
  dst.SetGlobalBuffer(static_cast<float*>(const_cast<void*>(gm)));
  Fixpipe(dst, sums.ReinterpretCast<float>(),
          FixpipeParamsV220(tile.oriNSize, rows, rows + tile.srcStride / 2, stride, false));
}

void CopyTileOfB(const LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows, int columns,
                 uint64_t stride, uint64_t) {
  GlobalTensor<half> src;
  src.SetGlobalBuffer(static_cast<half*>(const_cast<void*>(gm)));
  DataCopy(l1.ReinterpretCast<half>(), src[stride * row * kTileK + uint64_t{kTileN} * column],
           Nd2NzParams(1, rows, columns, 0, stride, rows, 1, 0));
}

TEST_F(MatmulApi, CallbacksReplaceTheCopies) {
  using Object =
      Matmul<Halves, Halves, Floats, Floats, CFG_NORM, MatmulCallBackFunc<CopyTileOut, nullptr, CopyTileOfB>>;
  ExpectProduct(FromVectorCores<Object>([&](Object& matmul, TPipe&) {
    matmul.SetUserDefInfo(kN);
    matmul.IterateAll(OwnC());
  }));
}

TEST_F(MatmulApi, AResultInTscmFeedsTheNextProduct) {
  using InL1 = Type<TPosition::TSCM, half, CubeFormat::NZ>;
  const Matrix square(kN, kN, random_);
  const DeviceArray<half> second_b(square.As<half>());
  const auto kernel = [&] {
    TPipe pipe;
    Matmul<Halves, Halves, InL1> first;
    Matmul<InL1, Halves, Floats> second;
    REGIST_MATMUL_OBJ(&pipe, workspace_.data(), first, &tiling_, second, &tiling_);
    TBuf<TPosition::TSCM> between;
    pipe.InitBuffer(between, sizeof(half) * kM * kN);
    first.SetTensorA(OwnA());
    first.SetTensorB(b_.As<GlobalTensor>());
    first.IterateAll(between.Get<half>());
    second.SetOrgShape(kM, kN, kN);
    second.SetSingleShape(kM, kN, kN);
    second.SetTensorA(between.Get<half>());
    second.SetTensorB(second_b.As<GlobalTensor>());
    second.IterateAll(OwnC());
  };
  ExpectProduct(RunKernel(kernel, {.type = KernelType::kMix1To2}), Times(Times(left_, right_), square));
}

TEST_F(MatmulApi, AFlagThatMatmulUsesIsAFinding) {
  const auto run = [&](uint16_t flag) {
    return FromVectorCores<ToGm>([&](ToGm&, TPipe&) {
      CrossCoreSetFlag<0, PIPE_MTE3>(flag);
      CrossCoreWaitFlag(flag);
    });
  };
  EXPECT_THAT(run(1), FindsOnly(Kind::kEventMisuse, "Matmul uses flags 0 to 1"));
  EXPECT_EQ(FindingsOf(run(2)), "");
}

TEST_F(MatmulApi, WaitingForNothingIsADeadlock) {
  EXPECT_THAT(FromVectorCores<ToGm>([&](ToGm& matmul, TPipe&) { matmul.WaitIterateAll(); }),
              FindsOnly(Kind::kDeadlock, "no earlier call asked for"));
}

TEST_F(MatmulApi, ABatchBroadcastsItsSmallerSide) {
  using Stacked = MatmulType<GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
  ExpectProduct(OnCube([&] {
    MatmulImpl<Stacked, Stacked, Floats> matmul;
    matmul.Init(&tiling_);
    matmul.SetTensorA(OwnA());
    matmul.SetTensorB(b_.As<GlobalTensor>());
    matmul.SetBatchNum(2, 1);
    matmul.IterateBatch(OwnC(), false, 0, false);
  }));
}

constexpr auto kConstant = GetMatmulApiTiling<Halves, Halves, Floats, Floats>(
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{2 * kM, kN, kK, 2 * kM, kN, 16}));

TEST_F(MatmulApi, PartialSumsAddUpInL0C) {
  ExpectProduct(OnCube([&] {
    MatmulImpl<Halves, Halves, Floats, Floats, kConstant> matmul;
    matmul.Init(nullptr);
    matmul.SetTail(-1, -1, kK / 2);
    for (const uint32_t first : {0U, kK / 2}) {
      matmul.SetTensorA(OwnA()[first]);
      matmul.SetTensorB(b_.As<GlobalTensor>()[first * kN]);
      matmul.Iterate(first != 0);
    }
    matmul.GetTensorC(OwnC());
  }));
}

TEST_F(MatmulApi, BadSettingsAreNamed) {
  const auto run = [&](bool sets_b) {
    return OnCube([&] {
      MatmulImpl<Halves, Halves, Floats> matmul;
      matmul.Init(&tiling_);
      matmul.SetTensorA(OwnA());
      if (sets_b) matmul.SetTensorB(b_.As<GlobalTensor>());
      matmul.IterateAll(OwnC());
    });
  };
  EXPECT_THAT(run(false), FindsOnly(Kind::kBadParameter, "before SetTensorB"));
  tiling_.depthA1 = 1000;
  EXPECT_THAT(run(true), FindsOnly(Kind::kCapacity, "depthA1"));
}

}  // namespace
}  // namespace toprope::test
