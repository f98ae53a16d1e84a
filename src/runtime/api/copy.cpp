#include <fmt/core.h>

#include "runtime/transfer.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

constexpr uint64_t kWidestRow = 5'000'000;
constexpr uint64_t kMostRows = 5 << 20;

uint64_t AddressOf(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

void CheckRoom(Request& r, uint64_t room, uint64_t bytes, const char* name) {
  if (bytes <= room) return;
  r.Refuse(ACL_ERROR_RT_PARAM_INVALID,
           {.kind = Kind::kOutOfBounds,
            .message = fmt::format("fails, as it is to write {} bytes and {} is {}", bytes, name, room)});
}

Transfer Copy(Request& r, void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind) {
  CheckRoom(r, room, bytes, "destMax");
  return {.to = {AddressOf(to)}, .from = {AddressOf(from)}, .width = bytes, .kind = kind};
}

Transfer CopyRows(Request& r, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                  size_t rows, aclrtMemcpyKind kind) {
  r.Require(width <= to_pitch && width <= from_pitch, "was given a width greater than a pitch");
  r.Require(width <= kWidestRow && rows <= kMostRows, "takes at most 5242880 rows of 5000000 bytes");
  r.Require(kind != ACL_MEMCPY_HOST_TO_HOST, "cannot copy from host to host");
  return {.to = {AddressOf(to), to_pitch},
          .from = {AddressOf(from), from_pitch},
          .width = width,
          .rows = rows,
          .kind = kind};
}

Transfer FillBytes(Request& r, void* to, size_t room, int32_t value, size_t bytes) {
  CheckRoom(r, room, bytes, "maxCount");
  return {.to = {AddressOf(to)}, .width = bytes, .pattern = (value & 0xFF) * 0x01010101U};
}

Transfer FillWords(Request& r, void* to, size_t room, uint32_t value, size_t words) {
  r.Require(AddressOf(to) % sizeof(value) == 0, "needs an address that is a multiple of 4");
  CheckRoom(r, room, std::min(words, SIZE_MAX / sizeof(value)) * sizeof(value), "memSize");
  return {.to = {AddressOf(to)}, .width = words * sizeof(value), .pattern = value};
}

struct Batch {
  // `transfer` does one copy. The pointers give its direction, so the attributes add nothing.
  template <typename Do>
  void Run(Request& r, Do transfer, size_t* failed = nullptr) const {
    r.Require(to != nullptr && rooms != nullptr && from != nullptr && sizes != nullptr && count > 0,
              "was given no copies");
    r.Require(attributes != nullptr && firsts != nullptr && attribute_count > 0 && attribute_count <= count &&
                  firsts[0] == 0,
              "needs attributes that start with the first copy");
    for (size_t i = 0; i < count; ++i) {
      if (failed != nullptr) *failed = i;
      transfer(Copy(r, to[i], rooms[i], from[i], sizes[i], ACL_MEMCPY_DEFAULT));
    }
    if (failed != nullptr) *failed = SIZE_MAX;
  }
  void Now(Request& r, size_t* failed = nullptr) const {
    Run(
        r, [&](Transfer copy) { TransferNow(r, std::move(copy)); }, failed);
  }
  void OnStream(Request& r, aclrtStream stream, size_t* failed = nullptr) const {
    Run(
        r, [&](Transfer copy) { TransferOnStream(r, std::move(copy), stream); }, failed);
  }

  void** to;
  const size_t* rooms;
  void** from;
  const size_t* sizes;
  size_t count;
  const aclrtMemcpyBatchAttr* attributes;
  const size_t* firsts;
  size_t attribute_count;
};

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return Serve([&](Request& r) { TransferNow(r, Copy(r, dst, destMax, src, count, kind)); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Serve([&](Request& r) { TransferOnStream(r, Copy(r, dst, destMax, src, count, kind), stream); });
}

aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax, const void* src, size_t count,
                                       aclrtMemcpyKind kind, aclrtStream stream) {
  return Serve([&](Request& r) { TransferOnStream(r, Copy(r, dst, destMax, src, count, kind), stream); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return Serve([&](Request& r) {
    r.Require(kind != ACL_MEMCPY_DEVICE_TO_DEVICE, "cannot copy from device to device");
    TransferNow(r, CopyRows(r, dst, dpitch, src, spitch, width, height, kind));
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return Serve([&](Request& r) {
    TransferOnStream(r, CopyRows(r, dst, dpitch, src, spitch, width, height, kind), stream);
  });
}

aclError aclrtMemcpyBatch(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                          aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs,
                          size_t* failIndex) {
  return Serve([&](Request& r) {
    Batch{dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}.Now(r, failIndex);
  });
}

aclError aclrtMemcpyBatchV2(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                            aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs) {
  return Serve([&](Request& r) {
    Batch{dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}.Now(r);
  });
}

aclError aclrtMemcpyBatchAsync(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                               aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs,
                               size_t* failIndex, aclrtStream stream) {
  return Serve([&](Request& r) {
    Batch{dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}.OnStream(r, stream,
                                                                                           failIndex);
  });
}

aclError aclrtMemcpyBatchAsyncV2(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes, size_t numBatches,
                                 aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes, size_t numAttrs,
                                 aclrtStream stream) {
  return Serve([&](Request& r) {
    Batch{dsts, destMaxs, srcs, sizes, numBatches, attrs, attrsIndexes, numAttrs}.OnStream(r, stream);
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Serve([&](Request& r) { TransferNow(r, FillBytes(r, devPtr, maxCount, value, count)); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return Serve(
      [&](Request& r) { TransferOnStream(r, FillBytes(r, devPtr, maxCount, value, count), stream); });
}

aclError aclrtMemsetD32(void* ptr, size_t memSize, uint32_t value, size_t N) {
  return Serve([&](Request& r) { TransferNow(r, FillWords(r, ptr, memSize, value, N)); });
}

aclError aclrtMemsetD32Async(void* ptr, size_t memSize, uint32_t value, size_t N, aclrtStream stream) {
  return Serve([&](Request& r) { TransferOnStream(r, FillWords(r, ptr, memSize, value, N), stream); });
}
