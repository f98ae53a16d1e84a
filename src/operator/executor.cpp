#include "operator/executor.h"

#include <algorithm>

#include "operator/types.h"
#include "runtime/kernel_task.h"
#include "runtime/transfer.h"

namespace toprope::op {
namespace {

constexpr uint64_t kCopyAlignment = 512;

uint64_t RoomForCopy(const Value& tensor) {
  if (tensor.IsContiguous()) return 0;
  return (BytesOf(tensor.type, tensor.elements()) + kCopyAlignment - 1) / kCopyAlignment * kCopyAlignment;
}

// The dense axes at the end make the width of each transfer, the longest other axis its rows.
void Gather(Request& r, const Value& tensor, uint64_t to, aclrtStream stream) {
  struct Axis {
    int64_t length;
    int64_t from_step;
    int64_t to_step;
  };
  const auto element = static_cast<int64_t>(BytesOf(tensor.type, 1));
  std::vector<Axis> axes;
  int64_t width = element;
  int64_t dense = element;
  for (size_t i = tensor.shape.size(); i-- > 0; dense *= tensor.shape[i]) {
    if (tensor.shape[i] == 1) continue;
    if (axes.empty() && tensor.strides[i] * element == width) {
      width *= tensor.shape[i];
    } else {
      axes.push_back({tensor.shape[i], tensor.strides[i] * element, dense});
    }
  }
  Axis rows{1, width, width};
  for (Axis& axis : axes) {
    if (axis.from_step >= width && axis.length > rows.length) std::swap(axis, rows);
  }
  for (int64_t piece = 0; piece < dense / width / rows.length; ++piece) {
    runtime::Transfer transfer{.to = {to, static_cast<uint64_t>(rows.to_step)},
                               .from = {tensor.address, static_cast<uint64_t>(rows.from_step)},
                               .width = static_cast<uint64_t>(width),
                               .rows = static_cast<uint64_t>(rows.length),
                               .kind = ACL_MEMCPY_DEVICE_TO_DEVICE};
    int64_t rest = piece;
    for (const Axis& axis : axes) {
      transfer.to.address += rest % axis.length * axis.to_step;
      transfer.from.address += rest % axis.length * axis.from_step;
      rest /= axis.length;
    }
    runtime::TransferOnStream(r, std::move(transfer), stream);
  }
}

// In the layout that ListTensorDesc reads.
std::vector<uint64_t> DescribeList(const std::vector<Value>& tensors,
                                   const std::vector<uint64_t>& addresses) {
  std::vector<uint64_t> words(1);
  for (uint64_t index = 0; index < tensors.size(); ++index) {
    const std::vector<int64_t>& shape = tensors[index].shape;
    words.push_back(shape.size() | index << 32);
    words.insert(words.end(), shape.begin(), shape.end());
    if (shape.empty()) words.push_back(0);
  }
  words[0] = words.size() * sizeof(uint64_t);
  words.insert(words.end(), addresses.begin(), addresses.end());
  return words;
}

}  // namespace

uint64_t Executor::WorkspaceBytes() const {
  if (kernel == nullptr) return 0;
  uint64_t bytes = kernel_workspace_bytes;
  for (const Operand& operand : operands) {
    for (const Value& tensor : operand.tensors) bytes += RoomForCopy(tensor);
  }
  return bytes;
}

void Executor::Submit(Request& r, uint64_t workspace, aclrtStream stream) const {
  if (kernel == nullptr) return;
  runtime::KernelLaunch launch{.kernel = *kernel, .blocks = blocks, .stream = stream};
  const auto place = [&](const void* data, uint64_t bytes) -> uint64_t {
    if (bytes == 0) return 0;
    return launch.kept.emplace_back(runtime::AllocateTemporary(r.CurrentDevice(), data, bytes, r.call.site))
        ->address;
  };
  // The kernel may load a whole block of values from the host.
  const auto place_values = [&](std::string bytes) {
    bytes.resize((bytes.size() + kBlockBytes - 1) / kBlockBytes * kBlockBytes);
    return place(bytes.data(), bytes.size());
  };

  std::vector<uint64_t> pointers;
  for (const Operand& operand : operands) {
    std::vector<uint64_t> addresses;
    for (const Value& tensor : operand.tensors) {
      addresses.push_back(tensor.kind == Value::Kind::kTensor ? tensor.address : place_values(tensor.bytes));
      if (!tensor.IsContiguous()) {
        Gather(r, tensor, workspace, stream);
        addresses.back() = std::exchange(workspace, workspace + RoomForCopy(tensor));
      }
      if (operand.is_cleared && tensor.elements() > 0) {
        const uint64_t bytes = BytesOf(tensor.type, tensor.elements());
        runtime::TransferOnStream(r, {.to = {tensor.address, bytes}, .width = bytes, .pattern = 0}, stream);
      }
    }
    if (operand.is_list) {
      const std::vector<uint64_t> words = DescribeList(operand.tensors, addresses);
      pointers.push_back(place(words.data(), words.size() * sizeof(uint64_t)));
    } else {
      pointers.push_back(addresses.empty() ? 0 : addresses[0]);
    }
  }
  pointers.push_back(kernel_workspace_bytes > 0 ? workspace : 0);
  pointers.push_back(place(tiling.data(), tiling.size()));
  launch.host_arguments = pointers.data();
  runtime::SubmitKernel(r, std::move(launch));
}

}  // namespace toprope::op
