// The inputs, outputs and attributes in an operator's definition.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };

}  // namespace ops

namespace toprope {

struct ParameterFacts {
  enum class Form : uint8_t { kTensor, kScalar, kScalarList, kArray };
  enum class Strides : uint8_t { kChecked, kGathered, kIgnored };

  ge::AscendString name;
  ops::Option option = ops::REQUIRED;
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  bool types_combine = false;  // With every combination of the other parameters, rather than one each.
  bool formats_combine = false;
  ge::AscendString type_source;  // The input that it follows.
  ge::AscendString format_source;
  Form form = Form::kTensor;
  Strides strides = Strides::kChecked;
  ge::DataType scalar_type = ge::DT_UNDEFINED;
  ge::AscendString scalar_type_source;
  bool is_cleared = false;
  uint32_t version = 0;
};

struct AttributeFacts {
  enum class Type : uint8_t { kInt, kFloat, kBool, kString, kListInt, kListFloat, kListBool };

  ge::AscendString name;
  ops::Option option = ops::REQUIRED;
  Type type = Type::kInt;
  std::vector<char> default_bytes;
  uint32_t version = 0;
};

template <typename Facts, typename Value>
struct Identity {
  using Type = Value;
};

// Holds what the chained setters of `Self` declare.
template <typename Self, typename Facts>
class Declaration {
 public:
  explicit Declaration(const char* name) { facts_.name = name; }

  Self& Version(uint32_t version) { return Set(&Facts::version, version); }
  Self& Comment(const char*) { return static_cast<Self&>(*this); }
  friend const Facts& FactsOf(const Declaration& declaration) { return declaration.facts_; }

 protected:
  template <typename Value>
  Self& Set(Value Facts::*member, typename Identity<Facts, Value>::Type value) {
    facts_.*member = std::move(value);
    return static_cast<Self&>(*this);
  }

 private:
  Facts facts_;
};

}  // namespace toprope

namespace ops {

class OpParamDef : public toprope::Declaration<OpParamDef, toprope::ParameterFacts> {
  using Facts = toprope::ParameterFacts;

 public:
  using Declaration::Declaration;

  OpParamDef& ParamType(Option option) { return Set(&Facts::option, option); }
  OpParamDef& DataType(std::vector<ge::DataType> types) { return Set(&Facts::types, std::move(types)); }
  OpParamDef& Format(std::vector<ge::Format> formats) { return Set(&Facts::formats, std::move(formats)); }
  OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
    return Set(&Facts::types_combine, true).DataType(std::move(types));
  }
  OpParamDef& FormatList(std::vector<ge::Format> formats) {
    return Set(&Facts::formats_combine, true).Format(std::move(formats));
  }
  // Concerns graphs only.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }

  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) Set(&Facts::type_source, input);
    if (what == FollowType::ALL || what == FollowType::FORMAT) Set(&Facts::format_source, input);
    return *this;
  }

  OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) {
    return Set(&Facts::form, Facts::Form::kArray);
  }
  OpParamDef& Scalar() { return Set(&Facts::form, Facts::Form::kScalar); }
  OpParamDef& ScalarList() { return Set(&Facts::form, Facts::Form::kScalarList); }
  OpParamDef& To(ge::DataType type) { return Set(&Facts::scalar_type, type); }
  OpParamDef& To(const char* input) { return Set(&Facts::scalar_type_source, input); }

  OpParamDef& AutoContiguous() { return Set(&Facts::strides, Facts::Strides::kGathered); }
  OpParamDef& IgnoreContiguous() { return Set(&Facts::strides, Facts::Strides::kIgnored); }
  // CANN takes no value but 0.
  OpParamDef& InitValue(uint64_t) { return Set(&Facts::is_cleared, true); }
};

class OpAttrDef : public toprope::Declaration<OpAttrDef, toprope::AttributeFacts> {
  using Facts = toprope::AttributeFacts;
  using Type = Facts::Type;

 public:
  using Declaration::Declaration;

  OpAttrDef& AttrType(Option option) { return Set(&Facts::option, option); }
  OpAttrDef& Int(int64_t value = 0) { return Default(Type::kInt, &value, 1); }
  OpAttrDef& Float(float value = 0) { return Default(Type::kFloat, &value, 1); }
  OpAttrDef& Bool(bool value = false) { return Default(Type::kBool, &value, 1); }
  OpAttrDef& String(const char* value = "") {
    const ge::AscendString text(value);
    return Default(Type::kString, text.GetString(), text.GetLength());
  }
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {}) {
    return Default(Type::kListInt, values.data(), values.size());
  }
  OpAttrDef& ListFloat(const std::vector<float>& values = {}) {
    return Default(Type::kListFloat, values.data(), values.size());
  }
  OpAttrDef& ListBool(const std::vector<bool>& values = {}) {
    return Set(&Facts::type, Type::kListBool).Set(&Facts::default_bytes, {values.begin(), values.end()});
  }

 private:
  template <typename T>
  OpAttrDef& Default(Type type, const T* values, size_t count) {
    const char* bytes = reinterpret_cast<const char*>(values);
    return Set(&Facts::type, type).Set(&Facts::default_bytes, {bytes, bytes + count * sizeof(T)});
  }
};

}  // namespace ops
