// Tiling data that host code fills in field by field and a kernel reads as a plain struct.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "securec.h"

namespace optiling {

// Fields are laid out as in a C struct, except that a nested struct starts, and every struct ends, at a
// multiple of 8 bytes.
class TilingDef {
 public:
  struct Field {
    const char* type;
    const char* name;
    size_t offset;
    size_t bytes;
    size_t count;      // Of an array's elements; 0 for any other field.
    ptrdiff_t nested;  // From this object to the member that holds a nested struct; 0 for any other field.
  };

  size_t GetDataSize() const { return (end_ + 7) / 8 * 8; }
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // From now on the fields live in `buffer`.
  void SetDataPtr(void* buffer);
  const char* GetTilingClassName() const { return name_; }

  // Not part of CANN: for generating the kernel's struct, and for filling this one from such a struct.
  friend const std::vector<Field>& FieldsOf(const TilingDef& def) { return def.fields_; }
  friend const TilingDef& NestedOf(const TilingDef& def, const Field& field) {
    return *reinterpret_cast<const TilingDef*>(reinterpret_cast<const char*>(&def) + field.nested);
  }
  friend void LoadFields(TilingDef& def, const void* plain) { def.Load(plain); }

 protected:
  explicit TilingDef(const char* name) : name_(name) {}

  // Each returns the field's offset.
  size_t AddField(const char* type, const char* name, size_t element_bytes, size_t count);
  size_t AddStruct(const char* type, const char* name, const TilingDef& member);

  uint8_t* FieldAt(size_t offset) const {
    return (external_ != nullptr ? external_ : reinterpret_cast<uint8_t*>(words_.data())) + offset;
  }

 private:
  void Load(const void* plain);
  TilingDef& Nested(const Field& field) { return const_cast<TilingDef&>(NestedOf(*this, field)); }

  const char* name_;
  std::vector<Field> fields_;
  mutable std::vector<uint64_t> words_;
  uint8_t* external_ = nullptr;
  size_t end_ = 0;
};

}  // namespace optiling

namespace toprope {

// What REGISTER_TILING_DATA_CLASS records. `key` is an operator's type, or that and "_" and a tiling key.
struct TilingClass {
  using Make = std::shared_ptr<optiling::TilingDef> (*)();
  TilingClass(const char* key, Make make);
  TilingClass(const TilingClass&) = delete;
  TilingClass& operator=(const TilingClass&) = delete;
  ~TilingClass();

  const char* key;
  Make make;
};

// In the order of registration. A header that several files include registers its class from each.
std::vector<const TilingClass*> RegisteredTilingClasses();

}  // namespace toprope

#define BEGIN_TILING_DATA_DEF(name) \
  class name : public TilingDef {   \
   public:                          \
    name() : TilingDef(#name) {}    \
    explicit name(void* buffer) : TilingDef(#name) { SetDataPtr(buffer); }

#define TILING_DATA_FIELD_DEF(type, name)                                                     \
 public:                                                                                      \
  void set_##name(type value) { std::memcpy(FieldAt(name##_offset_), &value, sizeof(type)); } \
  type get_##name() const {                                                                   \
    type value;                                                                               \
    std::memcpy(&value, FieldAt(name##_offset_), sizeof(type));                               \
    return value;                                                                             \
  }                                                                                           \
                                                                                              \
 private:                                                                                     \
  size_t name##_offset_ = AddField(#type, #name, sizeof(type), 0);

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                                  \
 public:                                                                                              \
  void set_##name(const type* values) { std::memmove(get_##name(), values, sizeof(type) * (count)); } \
  type* get_##name() const { return reinterpret_cast<type*>(FieldAt(name##_offset_)); }               \
                                                                                                      \
 private:                                                                                             \
  size_t name##_offset_ = AddField(#type, #name, sizeof(type), (count));

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
 public:                                         \
  type name;                                     \
                                                 \
 private:                                        \
  size_t name##_offset_ = AddStruct(#type, #name, name);

// clang-format off
#define END_TILING_DATA_DEF };
// clang-format on

#define REGISTER_TILING_DATA_CLASS(op_type, name)                              \
  static const ::toprope::TilingClass toprope_tiling_class_##op_type##_##name( \
      #op_type, []() -> std::shared_ptr<::optiling::TilingDef> { return std::make_shared<name>(); });
