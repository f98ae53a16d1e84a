#include "project/description.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "project/project.h"

namespace toprope::project {
namespace {

using nlohmann::json;

// A value, and the way to it for messages.
struct Field {
  [[noreturn]] void Reject(std::string_view problem) const {
    throw Error(fmt::format("{} {}", path, problem));
  }

  bool Has(const char* key) const { return value.contains(key) && !value.at(key).is_null(); }
  Field At(const char* key) const {
    if (!Has(key)) Reject(fmt::format("has no \"{}\"", key));
    return {value.at(key), path + "." + key};
  }

  // A lone value stands for a list of one.
  std::vector<Field> Items() const {
    if (!value.is_array()) return {*this};
    std::vector<Field> items;
    for (const json& item : value) items.push_back({item, fmt::format("{}[{}]", path, items.size())});
    return items;
  }
  std::vector<Field> ItemsAt(const char* key) const {
    return Has(key) ? At(key).Items() : std::vector<Field>();
  }

  std::string Text() const {
    if (!value.is_string()) Reject("must be a string");
    return std::string(compiler::Trim(value.get_ref<const std::string&>()));
  }
  bool Is(std::string_view word) const {
    return !word.empty() && strcasecmp(Text().c_str(), std::string(word).c_str()) == 0;
  }
  std::string OneOf(const Strings& words) const {
    for (const std::string& word : words) {
      if (Is(word)) return word;
    }
    Reject(fmt::format("is {}, but must be one of {}", value.dump(), compiler::Join(words, ", ")));
  }
  std::string Identifier() const {
    std::string name = Text();
    const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
        !std::ranges::all_of(name, allowed))
      Reject(fmt::format("is {}, but must be a letter followed by letters, digits or _", value.dump()));
    return name;
  }

  const json& value;
  std::string path;
};

const op::TypeNames* TypeOf(const Field& field) {
  for (const op::TypeNames& names : op::AllTypes()) {
    if (field.Is(names.in_json) || field.Is(names.short_name) || field.Is(names.in_kernel)) return &names;
  }
  field.Reject(fmt::format("is {}, which is no element type", field.value.dump()));
}

TensorDescription TensorOf(const Field& field) {
  TensorDescription tensor{field.At("name").Identifier(), "REQUIRED"};
  if (field.Has("param_type"))
    tensor.presence = field.At("param_type").OneOf({"REQUIRED", "OPTIONAL", "DYNAMIC"});
  for (const Field& type : field.At("type").Items()) tensor.types.push_back(TypeOf(type));
  if (tensor.types.empty()) field.At("type").Reject("is empty");
  Strings known;
  for (const op::FormatName& format : op::AllFormats()) known.emplace_back(format.name);
  for (const Field& format : field.ItemsAt("format")) tensor.formats.push_back(format.OneOf(known));
  if (tensor.formats.size() <= 1)
    tensor.formats.resize(tensor.types.size(),
                          tensor.formats.empty() ? "ND" : std::string(tensor.formats[0]));
  if (tensor.formats.size() != tensor.types.size())
    field.Reject(fmt::format("has {} types but {} formats", tensor.types.size(), tensor.formats.size()));
  return tensor;
}

std::string LiteralOf(const Field& field, const std::string& type) {
  const json& value = field.value;
  const bool fits = type == "String" ? value.is_string()
                    : type == "Bool" ? value.is_boolean()
                    : type == "Int"  ? value.is_number_integer()
                                     : value.is_number();
  if (!fits) field.Reject(fmt::format("is {}, which is no {}", value.dump(), type));
  return value.dump();
}

// People also write the default of a number or a list as a string, and an empty list as {}.
json DefaultOf(const Field& attribute, const std::string& type) {
  if (!attribute.Has("default_value")) return nullptr;
  const Field field = attribute.At("default_value");
  if (field.value == json::object()) return nullptr;
  if (!field.value.is_string() || type == "String") return field.value;
  std::string text = field.Text();
  if (text.empty() || field.Is("None")) return nullptr;
  for (char& c : text)
    c = c == '{' ? '[' : c == '}' ? ']' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return json::accept(text) ? json::parse(text) : field.value;
}

AttributeDescription AttributeOf(const Field& field) {
  const std::string type =
      field.At("type").OneOf({"Int", "Float", "Bool", "String", "list_Int", "list_Float", "list_Bool"});
  AttributeDescription attribute{field.At("name").Identifier()};
  attribute.required =
      !field.Has("param_type") || field.At("param_type").OneOf({"required", "optional"}) == "required";
  attribute.is_list = type.starts_with("list_");
  attribute.type = type.substr(type.find('_') + 1);
  const json value = DefaultOf(field, attribute.type);
  const Field given{value, field.path + ".default_value"};
  if (attribute.is_list) {
    Strings items;
    for (const Field& item : value.is_null() ? std::vector<Field>() : given.Items())
      items.push_back(LiteralOf(item, attribute.type));
    attribute.literal = "{" + compiler::Join(items, ", ") + "}";
  } else if (value.is_null()) {
    attribute.literal = type == "String" ? "\"\"" : type == "Bool" ? "false" : "0";
  } else {
    attribute.literal = LiteralOf(given, type);
  }
  return attribute;
}

Description DescriptionOf(const Field& field) {
  Description description{field.At("op").Identifier()};
  std::set<std::string> names = {"workspace", "tiling"};
  const auto claim = [&](const Field& item) {
    if (!names.insert(item.At("name").Identifier()).second) item.At("name").Reject("is already in use");
  };
  size_t combinations = 0;
  for (const auto& [key, tensors] :
       {std::pair("input_desc", &description.inputs), {"output_desc", &description.outputs}}) {
    for (const Field& item : field.ItemsAt(key)) {
      claim(item);
      const size_t count = tensors->emplace_back(TensorOf(item)).types.size();
      if (combinations != 0 && count != combinations)
        item.Reject(fmt::format("has {} types, but the tensors before it have {}", count, combinations));
      combinations = count;
    }
  }
  if (description.outputs.empty()) field.Reject("needs an output in \"output_desc\"");
  if (description.outputs[0].presence == "DYNAMIC")
    field.Reject("has a dynamic first output, which is unsupported");
  for (const char* key : {"attr", "attr_desc"}) {
    for (const Field& item : field.ItemsAt(key)) {
      claim(item);
      description.attributes.push_back(AttributeOf(item));
    }
  }
  return description;
}

}  // namespace

std::vector<Description> ReadDescriptions(const std::string& path) {
  json document;
  try {
    document = json::parse(compiler::ReadFile(path), nullptr, true, true);
  } catch (const json::exception& error) {
    throw Error(fmt::format("{} is not valid JSON: {}", path, error.what()));
  }
  std::vector<Description> descriptions;
  for (const Field& item : Field{document, path + ": $"}.Items()) descriptions.push_back(DescriptionOf(item));
  if (descriptions.empty()) throw Error(path + " describes no operator");
  return descriptions;
}

}  // namespace toprope::project
