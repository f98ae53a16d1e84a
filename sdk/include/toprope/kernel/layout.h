// Layout and TensorTrait: shapes and strides as nested tuples.
#pragma once

#include "toprope/kernel/position.h"
#include "toprope/kernel/std.h"

namespace AscendC {

template <typename... Sizes>
using Shape = Std::tuple<Sizes...>;
template <typename... Steps>
using Stride = Std::tuple<Steps...>;
template <typename... Indices>
using Coord = Std::tuple<Indices...>;

template <typename... Sizes>
constexpr Shape<Sizes...> MakeShape(const Sizes&... sizes) {
  return {sizes...};
}
template <typename... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}
template <typename... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

}  // namespace AscendC

namespace toprope {

template <typename Shape>
constexpr uint64_t ElementsOfShape(const Shape& shape) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return std::apply([](const auto&... axes) { return (uint64_t{1} * ... * ElementsOfShape(axes)); }, shape);
  } else {
    return shape;
  }
}

// A plain number given for a nested axis is split over its parts, the first part varying fastest.
template <size_t axis = 0, typename Coord, typename Shape, typename Stride>
constexpr uint64_t IndexOfCoord(const Coord& coord, const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return uint64_t{1} * coord * stride;
  } else if constexpr (axis == std::tuple_size_v<Shape>) {
    return 0;
  } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
    return IndexOfCoord(std::get<axis>(coord), std::get<axis>(shape), std::get<axis>(stride)) +
           IndexOfCoord<axis + 1>(coord, shape, stride);
  } else {
    const uint64_t size =
        axis + 1 == std::tuple_size_v<Shape> ? UINT64_MAX : ElementsOfShape(std::get<axis>(shape));
    return IndexOfCoord(coord % size, std::get<axis>(shape), std::get<axis>(stride)) +
           IndexOfCoord<axis + 1>(coord / size, shape, stride);
  }
}

}  // namespace toprope

namespace AscendC {

template <typename ShapeType, typename StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }

  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return toprope::IndexOfCoord(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return toprope::IndexOfCoord(coord, shape, stride);
}
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <typename T>
constexpr bool is_layout_v = is_layout<Std::remove_cvref_t<T>>::value;

template <typename T, TPosition position = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = position;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}
  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& layout) { layout_ = layout; }

 private:
  LayoutType layout_;
};

template <typename T, TPosition position, typename LayoutType>
constexpr TensorTrait<T, position, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return layout;
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T, TPosition position, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, position, LayoutType>> : Std::true_type {};
template <typename T>
constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC

namespace toprope {

// From the first element of a layout to just past its last.
template <typename Layout>
constexpr uint32_t SpanOfLayout(const Layout& layout) {
  return layout(ElementsOfShape(layout.GetShape()) - 1) + 1;
}

}  // namespace toprope
