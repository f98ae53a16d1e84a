// Dynamic inputs: a list of tensors described in GM.
//
// The description is a 64-bit offset to an array of data pointers. Between the two lies one record a tensor:
// a 32-bit rank, a 32-bit index and the 64-bit sizes. A rank of 0 is followed by one unused size.
#pragma once

#include "toprope/kernel/tensor.h"

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() { return rank_; }
  uint64_t GetIndex() { return index_; }
  uint64_t GetShape(uint32_t axis, toprope::Site site = toprope::Site::Here()) {
    if (axis >= rank_)
      toprope::StopBadParameter("names an axis that the tensor does not have", {"GetShape", site});
    return shape_[axis];
  }
  T* GetDataPtr() { return data_; }
  GlobalTensor<T> GetDataObj(toprope::Site site = toprope::Site::Here()) {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) count *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count, site);
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
  using Site = toprope::Site;
  static constexpr uint32_t kUnchecked = UINT32_MAX;

 public:
  ListTensorDesc() {}
  ListTensorDesc(void* data, uint32_t bytes = kUnchecked, uint32_t count = kUnchecked,
                 Site site = Site::Here()) {
    Init(data, bytes, count, site);
  }

  void Init(void* data, uint32_t bytes = kUnchecked, uint32_t count = kUnchecked, Site site = Site::Here()) {
    words_.SetGlobalBuffer(static_cast<uint64_t*>(data), site);
    pointers_ = words_.GetValue(0, site) / sizeof(uint64_t);
    count_ = 0;
    for (uint64_t record = 1; record < pointers_; record = RecordAfter(record, site)) ++count_;
    if ((count != kUnchecked && count != count_) || (pointers_ + count_) * sizeof(uint64_t) > bytes) {
      toprope::StopBadParameter("is given a length or a count that its description contradicts",
                                {"ListTensorDesc", site});
    }
  }

  uint32_t GetSize() { return count_; }

  template <typename T>
  T* GetDataPtr(uint32_t index, Site site = Site::Here()) {
    if (index >= count_)
      toprope::StopBadParameter("has an index past the end of the list", {"ListTensorDesc", site});
    return reinterpret_cast<T*>(words_.GetValue(pointers_ + index, site));
  }

  template <typename T>
  void GetDesc(TensorDesc<T>& description, uint32_t index, Site site = Site::Here()) {
    description.data_ = GetDataPtr<T>(index, site);
    uint64_t record = 1;
    for (uint32_t skipped = 0; skipped < index; ++skipped) record = RecordAfter(record, site);
    description.rank_ = RankAt(record, site);
    description.index_ = index;
    if (description.rank_ != 0 && description.shape_ == nullptr)
      toprope::StopBadParameter("comes before SetShapeAddr", {"GetDesc", site});
    for (uint32_t axis = 0; axis < description.rank_; ++axis)
      description.shape_[axis] = words_.GetValue(record + 1 + axis, site);
  }

 private:
  uint32_t RankAt(uint64_t record, Site site) const {
    return toprope::LoadScalar(ViewOf(words_), record * sizeof(uint64_t), sizeof(uint32_t), site);
  }
  uint64_t RecordAfter(uint64_t record, Site site) const {
    const uint32_t rank = RankAt(record, site);
    return record + 1 + (rank == 0 ? 1 : rank);
  }

  GlobalTensor<uint64_t> words_;
  uint64_t pointers_ = 0;
  uint32_t count_ = 0;
};

}  // namespace AscendC
