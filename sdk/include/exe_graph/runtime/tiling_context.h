// What a tiling function reads, and what it decides about the launch.
#pragma once

#include <cstring>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "platform/platform_infos_def.h"

namespace gert {

class TilingData {
 public:
  size_t GetCapacity() const { return words_.size() * sizeof(uint64_t); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t bytes) { size_ = bytes; }
  void* GetData() { return words_.data(); }
  const void* GetData() const { return words_.data(); }

  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ > GetCapacity() || count > (GetCapacity() - size_) / sizeof(T)) return ge::GRAPH_FAILED;
    std::memcpy(static_cast<char*>(GetData()) + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  std::vector<uint64_t> words_ = std::vector<uint64_t>(4096);
  size_t size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(toprope::OperatorNode& node, fe::PlatFormInfos& platform)
      : ExtendedKernelContext(node), platform_(&platform) {}

  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
  const StorageShape* GetRequiredInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const StorageShape* GetDynamicInputShape(size_t index, size_t item) const {
    return ShapeOf(GetDynamicInputTensor(index, item));
  }
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }
  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }

  TilingData* GetRawTilingData() { return &data_; }
  template <typename T>
  T* GetTilingData() {
    if (sizeof(T) > data_.GetCapacity()) return nullptr;
    data_.SetDataSize(sizeof(T));
    return static_cast<T*>(data_.GetData());
  }

  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMostWorkspaces) return nullptr;
    workspace_count_ = count;
    return workspaces_;
  }
  size_t GetWorkspaceNum() const { return workspace_count_; }

  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(blocks_, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return Set(blocks_, blocks); }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(key_, key); }
  ge::graphStatus SetNeedAtomic(bool clears) { return Set(clears_outputs_, clears); }
  // Only changes when the chip starts the cores.
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(schedule_mode_, mode); }
  uint32_t GetBlockDim() const { return blocks_; }
  uint32_t GetSimdNumBlocks() const { return blocks_; }
  uint64_t GetTilingKey() const { return key_; }
  bool NeedAtomic() const { return clears_outputs_; }
  uint32_t GetScheduleMode() const { return schedule_mode_; }

 private:
  static constexpr size_t kMostWorkspaces = 16;

  static const StorageShape* ShapeOf(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape() : nullptr;
  }
  template <typename T>
  static ge::graphStatus Set(T& member, T value) {
    member = value;
    return ge::GRAPH_SUCCESS;
  }

  fe::PlatFormInfos* platform_;
  TilingData data_;
  size_t workspaces_[kMostWorkspaces] = {};
  size_t workspace_count_ = 0;
  uint32_t blocks_ = 0;
  uint64_t key_ = 0;
  bool clears_outputs_ = false;
  uint32_t schedule_mode_ = 0;
};

}  // namespace gert
