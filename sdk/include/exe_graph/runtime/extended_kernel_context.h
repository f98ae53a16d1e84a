// What every host function of an operator can ask about the call.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/ge_error_codes.h"

namespace toprope {

// The tensors on one side of an operator. An absent optional one takes no place, and a dynamic one several.
struct NodeTensors {
  gert::Tensor* At(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }
  gert::Tensor* OfParameter(size_t parameter, size_t item) {
    if (parameter >= counts.size() || item >= counts[parameter]) return nullptr;
    for (size_t earlier = 0; earlier < parameter; ++earlier) item += counts[earlier];
    return At(item);
  }

  std::vector<gert::Tensor> tensors;
  std::vector<size_t> counts;  // For each parameter of the definition.
};

struct OperatorNode {
  const char* type;
  NodeTensors inputs;
  NodeTensors outputs;
  gert::RuntimeAttrs attributes;
};

}  // namespace toprope

namespace gert {

// A plain index counts the tensors that are present. The Required, Optional and Dynamic forms take the
// parameter's place in the definition. All give null if there is no such tensor.
class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(toprope::OperatorNode& node) : node_(&node) {}

  const char* GetNodeType() const { return node_->type; }
  const char* GetNodeName() const { return node_->type; }
  size_t GetComputeNodeInputNum() const { return node_->inputs.tensors.size(); }
  size_t GetComputeNodeOutputNum() const { return node_->outputs.tensors.size(); }
  const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }

  const Tensor* GetInputTensor(size_t index) const { return node_->inputs.At(index); }
  const Tensor* GetRequiredInputTensor(size_t index) const { return GetDynamicInputTensor(index, 0); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return GetDynamicInputTensor(index, 0); }
  const Tensor* GetDynamicInputTensor(size_t index, size_t item) const {
    return node_->inputs.OfParameter(index, item);
  }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t index) const {
    return GetDynamicInputDesc(index, 0);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t index) const {
    return GetDynamicInputDesc(index, 0);
  }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t index, size_t item) const {
    return GetDynamicInputTensor(index, item);
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }

 protected:
  Tensor* Output(size_t index) const { return node_->outputs.At(index); }

 private:
  toprope::OperatorNode* node_;
};

}  // namespace gert
