// LocalTensor and GlobalTensor.
#pragma once

#include "toprope/abi/buffers.h"
#include "toprope/abi/debug.h"
#include "toprope/abi/elementwise.h"
#include "toprope/abi/scalar_access.h"
#include "toprope/abi/view.h"
#include "toprope/kernel/constants.h"
#include "toprope/kernel/layout.h"
#include "toprope/kernel/position.h"
#include "toprope/kernel/shape_info.h"
#include "toprope/kernel/types.h"

namespace toprope {

template <typename T, typename = void>
struct ElementOf {
  using Type = T;
};
template <typename Trait>
struct ElementOf<Trait, std::void_t<typename Trait::LiteType>> {
  using Type = typename Trait::LiteType;
};

// What both kinds of tensor share.
template <typename Element>
class TensorBase {
 public:
  using PrimType = Element;

  void SetShapeInfo(const AscendC::ShapeInfo& info, Site site = Site::Here()) {
    view_.shape = RecordShape(ToRecord(info), site);
  }
  AscendC::ShapeInfo GetShapeInfo(Site site = Site::Here()) const {
    return FromRecord(RecordedShape(view_.shape, site));
  }

  // Not part of Ascend C: how the rest of the API reaches the operand.
  friend const View& ViewOf(const TensorBase& tensor) { return tensor.view_; }
  friend View& MutableViewOf(TensorBase& tensor) { return tensor.view_; }

 protected:
  Element Load(uint64_t index, Site site) const {
    const uint64_t bits = LoadScalar(view_, BytesOfElements<Element>(index), sizeof(Element), site);
    if constexpr (kDataTypeOf<Element> == DataType::kInt4) {
      return static_cast<int32_t>(bits >> (index % 2 * 4));
    } else {
      return FromBits<Element>(bits);
    }
  }

  void Store(uint64_t index, Element value, Site site) const {
    const uint64_t offset = BytesOfElements<Element>(index);
    uint64_t bits = ToBits(value);
    if constexpr (kDataTypeOf<Element> == DataType::kInt4) {
      const uint64_t shift = index % 2 * 4;
      const auto* byte = static_cast<const uint8_t*>(ReferToElement(view_, offset, 1, site));
      bits = (bits << shift) | (*byte & (0xF0U >> shift));
    }
    StoreScalar(view_, offset, sizeof(Element), bits, site);
  }

  Element& Refer(uint64_t index, Site site) const {
    return *static_cast<Element*>(
        ReferToElement(view_, BytesOfElements<Element>(index), sizeof(Element), site));
  }

  View view_;
};

// What an operator between two local tensors gives. Assigning it to a third issues the instruction.
template <typename T, VectorOp kOp, Comparison kComparison = Comparison::kEq>
struct TensorExpression;

template <typename Tensor>
Tensor TensorOf(const View& view) {
  Tensor tensor;
  MutableViewOf(tensor) = view;
  return tensor;
}

}  // namespace toprope

namespace AscendC {

template <typename T>
using PrimT = typename toprope::ElementOf<T>::Type;
using TTagType = int32_t;

template <typename T>
class LocalTensor : public toprope::TensorBase<PrimT<T>> {
  using Site = toprope::Site;
  using Element = PrimT<T>;
  using toprope::TensorBase<Element>::view_;

 public:
  LocalTensor() {}
  LocalTensor(TPosition position, uint32_t address, uint32_t count, Site site = Site::Here()) {
    view_.address = address;
    view_.bytes = toprope::BytesOfElements<Element>(count);
    view_.origin = site;
    view_.space = toprope::SpaceOf(position);
    view_.position = static_cast<uint8_t>(position);
    toprope::CheckStaticTensor(view_, "LocalTensor");
  }

  // For a TensorTrait, which knows its position and layout.
  template <typename Trait = T, typename Layout = typename Trait::LiteLayoutType>
  LocalTensor(uint32_t address, const Layout& layout = {}, Site site = Site::Here())
      : LocalTensor(Trait::tPos, address, toprope::SpanOfLayout(layout), site) {}

  Element GetValue(uint32_t index, Site site = Site::Here()) const { return this->Load(index, site); }
  template <typename Value>
  void SetValue(uint32_t index, Value value, Site site = Site::Here()) const {
    this->Store(index, static_cast<Element>(value), site);
  }
  Element& operator()(toprope::Located<uint32_t> index) const { return this->Refer(index.value, index.site); }

  LocalTensor operator[](toprope::Located<uint32_t> offset) const {
    LocalTensor rest;
    rest.view_ = view_.Advanced(toprope::BytesOfElements<Element>(offset.value));
    // On-chip addresses have 32 bits, so a negative offset moves back.
    rest.view_.address &= UINT32_MAX;
    if (rest.view_.address < view_.address)
      rest.view_.bytes = view_.bytes + view_.address - rest.view_.address;
    rest.view_.origin = offset.site;
    return rest;
  }

#define TOPROPE_OPERATOR(symbol, ...)                                           \
  toprope::TensorExpression<T, toprope::VectorOp::__VA_ARGS__> operator symbol( \
      toprope::Located<LocalTensor> other) const {                              \
    return {view_, other.value.view_, {"operator" #symbol, other.site}};        \
  }
  TOPROPE_OPERATOR(+, kAdd)
  TOPROPE_OPERATOR(-, kSub)
  TOPROPE_OPERATOR(*, kMul)
  TOPROPE_OPERATOR(/, kDiv)
  TOPROPE_OPERATOR(&, kAnd)
  TOPROPE_OPERATOR(|, kOr)
  TOPROPE_OPERATOR(<, kCompare, toprope::Comparison::kLt)
  TOPROPE_OPERATOR(>, kCompare, toprope::Comparison::kGt)
  TOPROPE_OPERATOR(<=, kCompare, toprope::Comparison::kLe)
  TOPROPE_OPERATOR(>=, kCompare, toprope::Comparison::kGe)
  TOPROPE_OPERATOR(==, kCompare, toprope::Comparison::kEq)
  TOPROPE_OPERATOR(!=, kCompare, toprope::Comparison::kNe)
#undef TOPROPE_OPERATOR
  template <typename Source, toprope::VectorOp kOp, toprope::Comparison kComparison>
  void operator=(const toprope::TensorExpression<Source, kOp, kComparison>& expression) {
    expression.AssignTo(*this);
  }

  template <typename Other>
  LocalTensor<Other> ReinterpretCast() const {
    return toprope::TensorOf<LocalTensor<Other>>(view_);
  }
  template <typename Other>
  void SetAddrWithOffset(LocalTensor<Other>& source, uint32_t offset, Site site = Site::Here()) {
    view_ = ViewOf(source[{offset, site}]);
  }

  uint64_t GetPhyAddr(uint32_t offset = 0, Site site = Site::Here()) const {
    return toprope::LocalPointer(view_, site) + toprope::BytesOfElements<Element>(offset);
  }

#if defined(ASCENDC_CPU_DEBUG) || defined(__CCE_KT_TEST__)
  void Print(Site site = Site::Here()) const { Print(GetSize(), site); }
  void Print(uint32_t count, Site site = Site::Here()) const {
    toprope::PrintTensor(view_, toprope::kDataTypeOf<Element>, 0, count, nullptr, {"Print", site});
  }
  template <typename String>
  int32_t ToFile(const String& path, Site site = Site::Here()) const {
    return toprope::SaveTensor(view_, path.c_str(), site);
  }
  int32_t ToFile(const char* path, Site site = Site::Here()) const {
    return toprope::SaveTensor(view_, path, site);
  }
#endif

  int32_t GetPosition() const { return view_.position; }
  uint32_t GetSize() const { return toprope::ElementsInBytes<Element>(GetLength()); }
  uint32_t GetLength() const { return view_.bytes == toprope::kUnknownSize ? 0 : view_.bytes; }
  void SetSize(uint32_t count) { view_.bytes = toprope::BytesOfElements<Element>(count); }
  void SetBufferLen(uint32_t count) { SetSize(count); }
  void SetUserTag(TTagType tag, Site site = Site::Here()) {
    toprope::BufferTag(view_, {"SetUserTag", site}) = tag;
  }
  TTagType GetUserTag(Site site = Site::Here()) const {
    return toprope::BufferTag(view_, {"GetUserTag", site});
  }
};

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };
enum CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

template <typename T>
class GlobalTensor : public toprope::TensorBase<PrimT<T>> {
  using Site = toprope::Site;
  using Element = PrimT<T>;
  using toprope::TensorBase<Element>::view_;

 public:
  GlobalTensor() { view_.cache_mode = static_cast<uint8_t>(CacheMode::CACHE_MODE_NORMAL); }

  void SetGlobalBuffer(Element* buffer, uint64_t count, Site site = Site::Here()) {
    SetGlobalBuffer(buffer, site);
    view_.bytes = toprope::BytesOfElements<Element>(count);
  }
  void SetGlobalBuffer(Element* buffer, Site site = Site::Here()) {
    view_.address = reinterpret_cast<uintptr_t>(buffer);
    view_.bytes = toprope::kUnknownSize;
    view_.origin = site;
    view_.space = toprope::Space::kGm;
  }

  Element GetValue(uint64_t index, Site site = Site::Here()) const { return this->Load(index, site); }
  void SetValue(uint64_t index, Element value, Site site = Site::Here()) { this->Store(index, value, site); }
  Element& operator()(toprope::Located<uint64_t> index) const { return this->Refer(index.value, index.site); }

  // The view keeps the line of SetGlobalBuffer as its origin, since that is where its size came from.
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest;
    const uint64_t bytes = toprope::BytesOfElements<Element>(offset);
    rest.view_ = view_.Advanced(bytes);
    if (static_cast<int64_t>(bytes) < 0) rest.view_.bytes = toprope::kUnknownSize;
    return rest;
  }

  const Element* GetPhyAddr() const { return GetPhyAddr(0); }
  Element* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<Element*>(view_.address + toprope::BytesOfElements<Element>(offset));
  }

  uint64_t GetSize(Site site = Site::Here()) const {
    if (view_.bytes != toprope::kUnknownSize) return toprope::ElementsInBytes<Element>(view_.bytes);
    toprope::NoteSizeNeverSet(view_.origin, site);
    return 0;
  }

  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    view_.cache_mode = static_cast<uint8_t>(mode);
  }
};

}  // namespace AscendC
