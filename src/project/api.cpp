#include <fmt/core.h>

#include <algorithm>

#include "project/project.h"

namespace toprope::project {
namespace {

// In the order of AttributeFacts::Type.
constexpr const char* kAttributeTypes[] = {"int64_t",
                                           "double",
                                           "bool",
                                           "char*",
                                           "const aclIntArray*",
                                           "const aclFloatArray*",
                                           "const aclBoolArray*"};

const char* TypeOf(const op::Parameter& parameter) {
  switch (parameter.form) {
    case op::Parameter::Form::kScalar: return "aclScalar";
    case op::Parameter::Form::kScalarList: return "aclScalarList";
    case op::Parameter::Form::kArray:
      return parameter.types[0] == ge::DT_FLOAT  ? "aclFloatArray"
             : parameter.types[0] == ge::DT_BOOL ? "aclBoolArray"
                                                 : "aclIntArray";
    default: return parameter.option == ops::DYNAMIC ? "aclTensorList" : "aclTensor";
  }
}

// The first phase of one version of the API. Names get a suffix, since one may be a keyword.
struct FirstPhase {
  FirstPhase(const OperatorFacts& facts, const op::Signature& signature, uint32_t version) {
    const auto add = [&](const std::string& type, const std::string& name, uint32_t since,
                         const std::string& value) {
      has_later_version |= since > version;
      if (since <= version) parameters += fmt::format("{} {}, ", type, name);
      arguments += (since <= version ? value : "nullptr") + ", ";
    };
    const auto add_tensors = [&](bool outputs) {
      for (const op::Parameter& parameter : signature.parameters) {
        if (parameter.is_output != outputs) continue;
        const std::string name = std::string(parameter.name.GetString()) + (outputs ? "Out" : "In");
        parameter.same_as ? void(arguments += "nullptr, ")
                          : add(fmt::format("const {}*", TypeOf(parameter)), name, parameter.version, name);
      }
    };
    add_tensors(false);
    for (const ops::OpAttrDef& declared : facts.attributes) {
      const AttributeFacts& attribute = FactsOf(declared);
      const std::string name = std::string(attribute.name.GetString()) + "Attr";
      add(kAttributeTypes[static_cast<int>(attribute.type)], name, attribute.version,
          attribute.type == AttributeFacts::Type::kFloat   ? "Address<float>(" + name + ")"
          : attribute.type < AttributeFacts::Type::kString ? "&" + name
                                                           : name);
    }
    add_tensors(true);
  }

  std::string parameters;
  std::string arguments;
  bool has_later_version = false;
};

}  // namespace

std::string SnakeCase(const std::string& name) {
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto at = [&](size_t index) { return static_cast<unsigned char>(name[index]); };
    if (i > 0 && std::isupper(at(i)) != 0 && name[i - 1] != '_' &&
        (std::isupper(at(i - 1)) == 0 || std::islower(at(i + 1)) != 0))
      snake += '_';
    snake += static_cast<char>(std::tolower(at(i)));
  }
  return snake;
}

std::string WriteApi(const ops::OpDef& definition, const op::Signature& signature, const Bundle& bundle,
                     const std::string& include) {
  const std::string type = FactsOf(definition).type.GetString();
  std::string literal;
  for (const char c : bundle.Pack()) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  std::string source = fmt::format(
      "extern \"C\" const toprope::OperatorEntry toprope_operator_{0};\n"
      "static const toprope::BuiltOperator k{0} = {{&toprope_operator_{0}, \"{1}\", {2}}};\n",
      type, literal, literal.size() / 4);
  std::string declarations;
  for (uint32_t version = 0;; ++version) {
    const FirstPhase phase(FactsOf(definition), signature, version);
    const std::string name = "aclnn" + type + (version > 0 ? fmt::format("V{}", version) : "");
    const std::string first =
        fmt::format("aclnnStatus {}GetWorkspaceSize({}uint64_t* workspaceSize, aclOpExecutor** executor)",
                    name, phase.parameters);
    const std::string second = fmt::format(
        "aclnnStatus {}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream "
        "stream)",
        name);
    declarations += fmt::format("{};\n{};\n", first, second);
    source += fmt::format(
        "extern \"C\" {0} {{ return toprope::PlanOperator(k{2}, Pointers{{{3}}}.begin(), workspaceSize, "
        "executor, {4}); }}\n"
        "extern \"C\" {1} {{ return toprope::RunOperator(k{2}, workspace, workspaceSize, executor, stream, "
        "{4}); }}\n",
        first, second, type, phase.arguments, "__func__, __builtin_return_address(0)");
    if (!phase.has_later_version) break;
  }
  compiler::WriteFile(
      fmt::format("{}/aclnn_{}.h", include, SnakeCase(type)),
      fmt::format(
          "// Generated by Toprope.\n#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\n#ifdef __cplusplus\n"
          "extern \"C\" {{\n#endif\n\n{}\n#ifdef __cplusplus\n}}\n#endif\n",
          declarations));
  return source;
}

}  // namespace toprope::project
