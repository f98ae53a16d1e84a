#include "operator/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "operator/types.h"

namespace toprope::op {
namespace {

using Form = Parameter::Form;
using Strides = Parameter::Strides;
using ValueKind = Value::Kind;

constexpr size_t kMostCombinationsShown = 8;

Value ScalarsAsTensor(Request& r, const void* list, const char* name) {
  Value tensor{.kind = ValueKind::kScalarList, .shape = {0}};
  for (const void* item : ValueOf(r, list, ValueKind::kScalarList, name).items) {
    const Value& scalar = ValueOf(r, item, ValueKind::kScalar, name);
    if (tensor.shape[0]++ == 0) tensor.type = scalar.type;
    tensor.bytes += Convert(r, scalar, tensor.type);
  }
  return tensor;
}

std::vector<Value> TensorsOf(Request& r, const Parameter& parameter, const void* given) {
  const char* name = parameter.name.GetString();
  if (given == nullptr && parameter.option == ops::OPTIONAL) return {};
  if (parameter.form == Form::kScalar) return {ValueOf(r, given, ValueKind::kScalar, name)};
  if (parameter.form == Form::kScalarList) return {ScalarsAsTensor(r, given, name)};
  if (parameter.form == Form::kArray) {
    const ValueKind kind = parameter.types[0] == ge::DT_FLOAT  ? ValueKind::kFloatArray
                           : parameter.types[0] == ge::DT_BOOL ? ValueKind::kBoolArray
                                                               : ValueKind::kIntArray;
    return {ValueOf(r, given, kind, name)};
  }
  if (parameter.option != ops::DYNAMIC) return {ValueOf(r, given, ValueKind::kTensor, name)};
  std::vector<Value> tensors;
  for (const void* item : ValueOf(r, given, ValueKind::kTensorList, name).items) {
    tensors.push_back(ValueOf(r, item, ValueKind::kTensor, name));
  }
  return tensors;
}

void ConvertScalars(Request& r, const Signature& signature, std::vector<Operand>& operands) {
  for (size_t i = 0; i < operands.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    if (operands[i].tensors.empty() ||
        (parameter.form != Form::kScalar && parameter.form != Form::kScalarList))
      continue;
    ge::DataType type = parameter.scalar_type;
    if (parameter.scalar_type_source != "") {
      const std::vector<Value>& source =
          operands[signature.IndexOfInput(parameter.scalar_type_source)].tensors;
      if (!source.empty()) type = source[0].type;
    }
    if (type == ge::DT_UNDEFINED) continue;
    Value& scalars = operands[i].tensors[0];
    scalars.bytes = Convert(r, scalars, type);
    scalars.type = type;
  }
}

bool Fits(const Signature& signature, size_t combination, const std::vector<Operand>& operands, bool strict) {
  for (size_t i = 0; i < operands.size(); ++i) {
    const ge::Format format = signature.parameters[i].formats[combination];
    for (const Value& tensor : operands[i].tensors) {
      if (tensor.type != signature.parameters[i].types[combination]) return false;
      if (tensor.format != format && (strict || !IsPlain(tensor.format) || !IsPlain(format))) return false;
    }
  }
  return true;
}

std::string Describe(const std::string& name, ge::DataType type, ge::Format format) {
  return fmt::format("{} {}{}", name, NameOf(type), format == ge::FORMAT_ND ? "" : " " + NameOf(format));
}

size_t ChooseCombination(Request& r, const OperatorFacts& facts, const Signature& signature,
                         const std::vector<Operand>& operands) {
  for (const bool strict : {true, facts.formats_are_strict}) {
    for (size_t combination = 0; combination < signature.combinations(); ++combination) {
      if (Fits(signature, combination, operands, strict)) return combination;
    }
  }
  std::string given;
  for (const Operand& operand : operands) {
    for (const Value& tensor : operand.tensors) {
      given += (given.empty() ? "" : ", ") + Describe(operand.name, tensor.type, tensor.format);
    }
  }
  std::string help = "it takes";
  for (size_t row = 0; row < std::min(signature.combinations(), kMostCombinationsShown); ++row) {
    for (size_t i = 0; i < operands.size(); ++i) {
      const Parameter& parameter = signature.parameters[i];
      help += (i > 0     ? ", "
               : row > 0 ? ") or ("
                         : " (") +
              Describe(operands[i].name, parameter.types[row], parameter.formats[row]);
    }
  }
  help += signature.combinations() > kMostCombinationsShown ? ") or others" : ")";
  Fail(r, kInvalidParameter, fmt::format("{} is not defined for ({})", facts.type.GetString(), given), help);
}

// Afterwards, a tensor that is not contiguous is one to gather.
void CheckStrides(Request& r, const Signature& signature, std::vector<Operand>& operands) {
  const bool gathers = std::ranges::count(signature.parameters, Strides::kGathered, &Parameter::strides) > 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    for (Value& tensor : operands[i].tensors) {
      if (parameter.strides == Strides::kIgnored || !IsPlain(tensor.format)) tensor.strides.clear();
      if (tensor.IsContiguous()) continue;
      if (parameter.is_output && gathers) r.Unsupported("with an output that is not contiguous");
      if (!gathers) {
        Fail(r, kInvalidParameter, fmt::format("{} is not contiguous", operands[i].name),
             parameter.is_output ? "" : "declare the input with AutoContiguous()");
      }
      if (BytesOf(tensor.type, 8) < 8) r.Unsupported("with strides between parts of a byte");
    }
  }
}

gert::Tensor AsSeenByTiling(const Value& tensor, ge::Format declared) {
  gert::StorageShape shape;
  for (const int64_t length : tensor.shape) shape.MutableOriginShape().AppendDim(length);
  for (const int64_t length : IsPlain(tensor.format) ? tensor.shape : tensor.storage_shape) {
    shape.MutableStorageShape().AppendDim(length);
  }
  const bool on_host = tensor.kind != ValueKind::kTensor;
  return {shape, tensor.type, on_host ? declared : tensor.format, on_host ? tensor.bytes.data() : nullptr};
}

}  // namespace

Arguments::Arguments(Request& r, const ops::OpDef& definition, const Signature& signature,
                     const void* const* given)
    : node{FactsOf(definition).type.GetString()} {
  const OperatorFacts& facts = FactsOf(definition);
  for (const Parameter& parameter : signature.parameters) {
    const size_t index = operands.size() + (parameter.is_output ? facts.attributes.size() : 0);
    operands.push_back({.tensors = TensorsOf(r, parameter, given[parameter.same_as.value_or(index)]),
                        .is_list = parameter.option == ops::DYNAMIC,
                        .name = parameter.name.GetString()});
  }
  given += facts.inputs.size();
  for (const ops::OpAttrDef& attribute : facts.attributes) AddAttribute(r, FactsOf(attribute), *given++);

  ConvertScalars(r, signature, operands);
  combination = ChooseCombination(r, facts, signature, operands);
  CheckStrides(r, signature, operands);
  for (size_t i = 0; i < operands.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    NodeTensors& side = parameter.is_output ? node.outputs : node.inputs;
    side.counts.push_back(operands[i].tensors.size());
    for (const Value& tensor : operands[i].tensors) {
      side.tensors.push_back(AsSeenByTiling(tensor, parameter.formats[combination]));
    }
  }
}

void Arguments::AddAttribute(Request& r, const AttributeFacts& attribute, const void* given) {
  using Type = AttributeFacts::Type;
  const char* name = attribute.name.GetString();
  const bool is_list = attribute.type >= Type::kListInt;
  const bool holds_ints = attribute.type == Type::kInt || attribute.type == Type::kListInt;
  const bool holds_floats = attribute.type == Type::kFloat || attribute.type == Type::kListFloat;
  const size_t element_bytes = holds_ints ? sizeof(int64_t) : holds_floats ? sizeof(float) : 1;

  std::vector<char>& bytes = attribute_bytes_.emplace_back(attribute.default_bytes);
  if (given == nullptr) {
    if (attribute.option == ops::REQUIRED) Fail(r, kNullParameter, fmt::format("{} is null", name));
  } else if (is_list) {
    const ValueKind kind = holds_ints     ? ValueKind::kIntArray
                           : holds_floats ? ValueKind::kFloatArray
                                          : ValueKind::kBoolArray;
    const Value& array = ValueOf(r, given, kind, name);
    bytes.assign(array.bytes.begin(), array.bytes.end());
  } else {
    const char* first = static_cast<const char*>(given);
    bytes.assign(first, first + (attribute.type == Type::kString ? std::strlen(first) : element_bytes));
  }
  const size_t count = bytes.size() / element_bytes;
  bytes.resize(bytes.size() + sizeof(int64_t));  // Ends a string.
  const void* value = bytes.data();
  if (is_list) value = &attribute_lists_.emplace_back(value, count);
  AppendAttribute(node.attributes, value);
}

}  // namespace toprope::op
