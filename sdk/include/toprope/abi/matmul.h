// The Matmul API without its types: an object's settings, and the calls that do work.
#pragma once

#include <cstdint>

#include "toprope/abi/layout_copy.h"
#include "toprope/host/cube_tiling.h"

namespace toprope::cube {

enum class MatrixFormat : uint8_t { kNd, kNz, kNdAligned, kVector, kScalar, kOther };
// In the order of LayoutMode.
enum class BatchLayout : uint8_t { kNone, kBsngd, kSbngd, kBngs1s2, kNormal };
enum class Triangle : uint8_t { kNone, kUpper, kLower };

struct MatmulOperand {
  DataType type = DataType::kOther;
  Space declared = Space::kGm;
  MatrixFormat format = MatrixFormat::kNd;
  BatchLayout layout = BatchLayout::kNone;
  bool shared = false;  // IBShare: both vector cores use the same matrix.
  bool may_transpose = false;
  bool transposed = false;
  View view{};
  uint64_t scalar = 0;  // The bits of every element, in kScalar format.
};

struct MatmulOptions {
  bool loads_panels = false;  // MDL: one copy brings a whole step into L1, not one tile.
  bool long_rows = false;
  bool sparse = false;

  bool splits_channels = false;
  bool partial_output = false;
  bool outer_product = false;
  bool bias_per_batch = true;
  bool dual_master = false;  // The cube core runs the kernel too, and does not wait to be told what to do.
  Triangle triangle = Triangle::kNone;
  const char* unsupported = nullptr;  // An option that is set but not modelled.
};

struct MatmulCallbacks {
  using CopyIn = void (*)(const View& l1, const void* gm, int row, int column, int rows, int columns,
                          uint64_t user_info, uint64_t user_data);
  using CopyOut = void (*)(const void* gm, const View& l0c, const void* parameters, uint64_t user_info,
                           uint64_t user_data);
  CopyOut copy_out = nullptr;
  CopyIn copy_a = nullptr;
  CopyIn copy_b = nullptr;
};

// What a copy-out callback is told. The names are the API's.
struct DataCopyOutParams {
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

// The tile that an iteration has reached, counted in base blocks.
struct TileCursor {
  bool started = false;
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;  // For partial output only.
};

struct MatmulObject {
  MatmulOperand a{};
  MatmulOperand b{};
  MatmulOperand c{};
  MatmulOperand bias{};
  MatmulOptions options{};
  MatmulCallbacks callbacks{};

  // SetOrgShape and SetTail change this copy.
  AscendC::tiling::TCubeTiling tiling{};
  int32_t c_columns = 0;  // 0 when C is as wide as B.
  View sparse_indices{};
  View scales{};
  View workspace{};
  uint64_t scale = 0;
  bool has_scale = false;
  bool hf32 = false;
  bool hf32_ties_to_zero = false;
  uint64_t user_info = 0;
  uint64_t user_data = 0;

  TileCursor cursor{};
  int8_t number = -1;  // Its place in REGIST_MATMUL_OBJ, if a vector core uses it.
};

struct MatmulBatch {
  uint32_t a = 1;
  uint32_t b = 1;
  uint32_t loops = 1;
  uint32_t a_stride = 0;  // 0 takes it from the layout.
  uint32_t b_stride = 0;
};

struct MatmulCommand {
  enum class Kind : uint8_t { kIterate, kGetTile, kIterateAll, kIterateBatch, kEnd };
  // When a vector core waits for the cube core.
  enum class Wait : uint8_t { kNow, kLater, kNever };

  Kind kind;
  View dst{};  // For kIterate, the program's own L0C if it has any.
  uint8_t atomic = 0;
  bool sequential = false;
  bool accumulates = false;
  Wait wait = Wait::kNow;
  bool fake = false;  // Only keeps the two vector cores of an IBShare product in step.
  MatmulBatch batch{};
  bool keeps_tile = false;  // Another kGetTile follows for the same tile.
};

// On the cube core itself; a vector core skips it. Returns false when kIterate finds no tile left.
bool RunMatmul(MatmulObject& object, const MatmulCommand& command, const Call& call);

// A vector core has its cube core multiply for it.
namespace client {

// On a cube core, serves the vector cores until they have all left, and then returns true.
bool Register(MatmulObject* const* objects, uint32_t count, const void* workspace, Site site);
void Leave(Site site);

bool Run(MatmulObject& object, const MatmulCommand& command, const Call& call);
// For the oldest command that was to be waited for later.
void Wait(MatmulObject& object, const Call& call);
// Where the cube core finds a tensor. One in UB is copied to the system workspace.
View Share(const View& tensor, const Call& call);
// The bursts go to the system workspace, where `shape` finds them.
void CopyPaddedToL1(const View& dst, const View& src, DataType type, const Bursts& bursts,
                    const NdToNz& shape, const Call& call);
// Each waits for the next part of an asynchronous result, copies it to `dst` if that is bound, and returns
// its place in the workspace.
View TakeTile(MatmulObject& object, const View& dst, const Call& call);
View TakeBatch(MatmulObject& object, const View& dst, uint32_t matrices, const Call& call);

}  // namespace client
}  // namespace toprope::cube
