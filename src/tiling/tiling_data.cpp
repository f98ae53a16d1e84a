#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/report.h"
#include "register/tilingdata_base.h"

namespace optiling {

size_t TilingDef::AddField(const char* type, const char* name, size_t element_bytes, size_t count) {
  const size_t offset = (end_ + element_bytes - 1) / element_bytes * element_bytes;
  fields_.push_back({type, name, offset, element_bytes * std::max<size_t>(count, 1), count, 0});
  end_ = offset + fields_.back().bytes;
  words_.resize(GetDataSize() / sizeof(uint64_t));
  return offset;
}

size_t TilingDef::AddStruct(const char* type, const char* name, const TilingDef& member) {
  const size_t offset = GetDataSize();
  const ptrdiff_t distance = reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(this);
  fields_.push_back({type, name, offset, member.GetDataSize(), 0, distance});
  end_ = offset + member.GetDataSize();
  words_.resize(GetDataSize() / sizeof(uint64_t));
  return offset;
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  // Programs size the buffer by their own struct, which lacks the final padding.
  if (capacity < end_) {
    toprope::Finding finding{.kind = toprope::Kind::kOutOfBounds,
                             .message = fmt::format("SaveToBuffer is given {} bytes, but {} takes {}",
                                                    capacity, name_, GetDataSize()),
                             .help = "size the buffer with GetDataSize()"};
    toprope::Capture(finding);
    toprope::Report(finding);
    return;
  }
  if (end_ == 0 || buffer == external_) return;
  std::memmove(buffer, FieldAt(0), std::min(capacity, GetDataSize()));
  for (const Field& field : fields_) {
    if (field.nested != 0)
      NestedOf(*this, field).SaveToBuffer(static_cast<uint8_t*>(buffer) + field.offset, field.bytes);
  }
}

void TilingDef::SetDataPtr(void* buffer) {
  external_ = static_cast<uint8_t*>(buffer);
  for (const Field& field : fields_) {
    if (field.nested != 0) Nested(field).SetDataPtr(buffer == nullptr ? nullptr : external_ + field.offset);
  }
}

void TilingDef::Load(const void* plain) {
  for (const Field& field : fields_) {
    const uint8_t* value = static_cast<const uint8_t*>(plain) + field.offset;
    if (field.nested != 0) {
      Nested(field).Load(value);
    } else {
      std::memcpy(FieldAt(field.offset), value, field.bytes);
    }
  }
}

}  // namespace optiling

namespace toprope {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<const TilingClass*> classes;
};

Registry& TheRegistry() {
  static Registry registry;
  return registry;
}

}  // namespace

TilingClass::TilingClass(const char* key, Make make) : key(key), make(make) {
  const std::lock_guard lock(TheRegistry().mutex);
  TheRegistry().classes.push_back(this);
}

TilingClass::~TilingClass() {
  const std::lock_guard lock(TheRegistry().mutex);
  std::erase(TheRegistry().classes, this);
}

std::vector<const TilingClass*> RegisteredTilingClasses() {
  const std::lock_guard lock(TheRegistry().mutex);
  return TheRegistry().classes;
}

}  // namespace toprope
