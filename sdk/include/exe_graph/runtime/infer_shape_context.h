// The contexts of shape and type inference. Only a graph calls those functions; the aclnn API does not.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
  const Shape* GetRequiredInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const Shape* GetOptionalInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const Shape* GetDynamicInputShape(size_t index, size_t item) const {
    return ShapeOf(GetDynamicInputTensor(index, item));
  }
  Shape* GetOutputShape(size_t index) {
    return Output(index) != nullptr ? &Output(index)->MutableOriginShape() : nullptr;
  }

 private:
  static const Shape* ShapeOf(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return TypeOf(GetInputTensor(index)); }
  ge::DataType GetRequiredInputDataType(size_t index) const { return GetDynamicInputDataType(index, 0); }
  ge::DataType GetOptionalInputDataType(size_t index) const { return GetDynamicInputDataType(index, 0); }
  ge::DataType GetDynamicInputDataType(size_t index, size_t item) const {
    return TypeOf(GetDynamicInputTensor(index, item));
  }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Output(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (Output(index) == nullptr) return ge::GRAPH_PARAM_INVALID;
    Output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType TypeOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
  }
};

class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using Ranges = std::vector<Range<Shape>>;
  InferShapeRangeContext(toprope::OperatorNode& node, const Ranges& inputs, Ranges& outputs)
      : ExtendedKernelContext(node), inputs_(&inputs), outputs_(&outputs) {}

  const Range<Shape>* GetInputShapeRange(size_t index) const {
    return index < inputs_->size() ? &(*inputs_)[index] : nullptr;
  }
  Range<Shape>* GetOutputShapeRange(size_t index) {
    return index < outputs_->size() ? &(*outputs_)[index] : nullptr;
  }

 private:
  const Ranges* inputs_;
  Ranges* outputs_;
};

}  // namespace gert
