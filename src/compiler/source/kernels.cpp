#include "compiler/source/kernels.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/source/qualifiers.h"

namespace toprope::compiler {
namespace {

constexpr std::string_view kTaskType = "__toprope_task_type";

size_t FindTaskType(const Tokens& tokens, size_t begin, size_t end) {
  for (size_t i = begin; i < end; ++i) {
    if (tokens[i] == kTaskType) return i;
  }
  return kNone;
}

// The token that declares the kernel's type, or kNone.
size_t TypeDeclaration(const Unit& unit, const Function& kernel) {
  const Tokens& tokens = unit.tokens;
  const Words qualifiers = {"__vector__", "__cube__", "__mix__"};
  if (const size_t own = FindSpecifier(tokens, kernel, qualifiers); own != kNone) return own;
  if (const size_t own = FindTaskType(tokens, kernel.body, unit.EndOf(kernel)); own != kNone) return own;
  size_t kernels = 0;
  for (const Function& other : unit.outline.functions) {
    kernels += IsKernelDefinition(other);
    if (other.side != Side::kKernel || other.body != kNone || unit.NameOf(other) != unit.NameOf(kernel))
      continue;
    if (const size_t declared = FindSpecifier(tokens, other, qualifiers); declared != kNone) return declared;
  }
  // A file's only kernel may leave the statement to a function that it calls.
  return kernels == 1 ? FindTaskType(tokens, 0, tokens.size()) : kNone;
}

std::string TypeExpression(const Unit& unit, const Function& kernel, const Options& options) {
  const Tokens& tokens = unit.tokens;
  const size_t at = options.chip->arch.split_cores ? TypeDeclaration(unit, kernel) : kNone;
  if (tokens[at] == "__cube__" || (at == kNone && options.cube_only)) return "::toprope::KernelType::kCube";
  if (tokens[at] == "__vector__") return "::toprope::KernelType::kVector";
  if (at == kNone) return "::toprope::KernelType::kUndeclared";
  return fmt::format("::toprope::{}<{}>()", tokens[at] == kTaskType ? "TaskType" : "MixType",
                     tokens.Spell(at + 2, tokens[at + 1].partner));
}

std::string StubBody(const Unit& unit, const Function& kernel, const Strings& arguments,
                     const Options& options) {
  return fmt::format(
      "static ::toprope::KernelImage toprope_kernel = ::toprope::Describe<&toprope_kernel>("
      "decltype(::toprope::SignatureOf({0}))(), \"{1}\", ::toprope::Site::Here(__builtin_FILE(), {2}), "
      "{3}, {4}, {5}, {6}); "
      "::toprope::Launch<&toprope_kernel>({0});",
      Join(arguments, ", "), unit.NameOf(kernel), unit.tokens[kernel.name].line,
      TypeExpression(unit, kernel, options), options.auto_sync, options.reserves_ub,
      options.chip->arch.number);
}

// How a caller that has none of the kernel's headers passes the parameter. A struct goes by address.
std::string PortableType(const Tokens& tokens, const Parameter& parameter) {
  if (tokens.FindOutside(parameter.begin, parameter.end, {"*", "["}) != kNone) return "void*";
  Strings words;
  for (size_t i = parameter.begin; i < std::min(parameter.name, parameter.end); ++i) {
    if (IsTypeQualifier(tokens[i]) || tokens[i].IsOneOf({"std", "::"})) continue;
    if (!IsBuiltInType(tokens[i]) && !tokens[i].IsOneOf({"int8_t", "int16_t", "int32_t", "int64_t", "uint8_t",
                                                         "uint16_t", "uint32_t", "uint64_t", "size_t"})) {
      return "const void*";
    }
    words.emplace_back(tokens[i].text);
  }
  return Join(words, " ");
}

struct Portable {
  Strings parameters;
  Strings arguments;
};

Portable PortableSignature(const Unit& unit, const Function& kernel) {
  Portable portable;
  for (const Parameter& parameter : ParametersOf(unit.tokens, kernel)) {
    portable.arguments.push_back(fmt::format("argument{}", portable.arguments.size()));
    portable.parameters.push_back(PortableType(unit.tokens, parameter) + " " + portable.arguments.back());
  }
  return portable;
}

std::string LaunchPrototype(const Unit& unit, const Function& kernel) {
  Strings parameters = {"uint32_t blocks", "void* stream"};
  Append(parameters, PortableSignature(unit, kernel).parameters);
  return fmt::format("extern \"C\" uint32_t aclrtlaunch_{}({})", unit.NameOf(kernel), Join(parameters, ", "));
}

std::string LaunchFunction(const Unit& unit, const Function& kernel) {
  Strings arguments = {"__builtin_return_address(0)", std::string(unit.NameOf(kernel)), "blocks", "stream"};
  Append(arguments, PortableSignature(unit, kernel).arguments);
  return fmt::format(
      "{0} __attribute__((visibility(\"default\"))); {0} {{ return ::toprope::LaunchFor({1}); }}",
      LaunchPrototype(unit, kernel), Join(arguments, ", "));
}

// Templates and overloads have no one function for a name to stand for.
bool HasOwnName(const Unit& unit, const Function& kernel) {
  return IsKernelDefinition(kernel) && !kernel.is_template && unit.tokens[kernel.name + 1] == "(" &&
         std::count_if(unit.outline.functions.begin(), unit.outline.functions.end(),
                       [&](const Function& other) {
                         return other.body != kNone && other.side == Side::kKernel &&
                                unit.NameOf(other) == unit.NameOf(kernel);
                       }) == 1;
}

// The definition in `unit` of the kernel that `other` has as `kernel`, or null.
const Function* Counterpart(const Unit& unit, const Unit& other, const Function& kernel) {
  if (&unit == &other) return &kernel;
  const Function* found = nullptr;
  for (const Function& candidate : unit.outline.functions) {
    if (!IsKernelDefinition(candidate) || unit.NameOf(candidate) != other.NameOf(kernel)) continue;
    if (found == nullptr || unit.tokens[candidate.name].line == other.tokens[kernel.name].line)
      found = &candidate;
  }
  return found;
}

}  // namespace

CoresUsed CoresUsedBy(const Unit& unit) {
  CoresUsed used;
  for (const Function& kernel : unit.outline.functions) {
    if (!IsKernelDefinition(kernel)) continue;
    const size_t at = TypeDeclaration(unit, kernel);
    const Token& type = unit.tokens[unit.tokens[at] == kTaskType ? at + 2 : at];
    used.cube |= !type.IsOneOf({"__vector__", "KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_MIX_AIV_1_0"});
    used.vector |= !type.IsOneOf({"__cube__", "KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0"});
  }
  return used;
}

void WriteStubs(const Unit& host, const Unit& device, const Options& options, Edits& edits) {
  for (const Function& kernel : host.outline.functions) {
    if (!IsKernelDefinition(kernel)) continue;
    Strings arguments;
    for (const Parameter& parameter : ParametersOf(host.tokens, kernel)) {
      std::string name(host.tokens[parameter.name].text);
      if (name.empty()) {
        name = fmt::format(" toprope_parameter{}", arguments.size());
        edits.Before(std::min(host.tokens.FindOutside(parameter.begin, parameter.end, {"["}), parameter.end),
                     name);
      }
      arguments.push_back(name + (parameter.is_pack ? "..." : ""));
    }
    const Function* twin = Counterpart(device, host, kernel);
    edits.ReplaceInside(kernel.body,
                        StubBody(twin ? device : host, twin ? *twin : kernel, arguments, options));
    if (!options.launch_header_folder.empty() && HasOwnName(host, kernel)) {
      edits.After(host.EndOf(kernel), LaunchFunction(host, kernel));
    }
  }
}

std::string StubsOfHiddenKernels(const Unit& host, const Unit& device, const Options& options) {
  std::string stubs;
  for (const Function& kernel : device.outline.functions) {
    if (!IsKernelDefinition(kernel) || Counterpart(host, device, kernel) != nullptr) continue;
    const Portable portable = PortableSignature(device, kernel);
    const std::string parameters = Join(portable.parameters, ", ");
    const bool declared =
        std::any_of(host.outline.functions.begin(), host.outline.functions.end(),
                    [&](const Function& other) { return host.NameOf(other) == device.NameOf(kernel); });
    if (declared || FindSpecifier(device.tokens, kernel, {"\"C\""}) == kNone || Contains(parameters, "const"))
      continue;
    const Location where = device.tokens.Where(kernel.name);
    stubs +=
        fmt::format("\n# {} {}\nextern \"C\" void {}({}) {{ {} }}", where.line, Quote(where.file),
                    device.NameOf(kernel), parameters, StubBody(device, kernel, portable.arguments, options));
    if (!options.launch_header_folder.empty()) stubs += LaunchFunction(device, kernel);
  }
  return stubs;
}

std::map<std::string, std::string> LaunchHeaders(const Unit& device) {
  std::map<std::string, std::string> headers;
  for (const Function& kernel : device.outline.functions) {
    if (!HasOwnName(device, kernel)) continue;
    headers[fmt::format("aclrtlaunch_{}.h", device.NameOf(kernel))] = fmt::format(
        "// Generated by Toprope. Launches the kernel {}.\n#pragma once\n\n#include \"acl/acl_base.h\"\n\n"
        "#ifndef ACLRT_LAUNCH_KERNEL\n#define ACLRT_LAUNCH_KERNEL(kernel) "
        "aclrtlaunch_##kernel\n#endif\n\n{};\n",
        device.NameOf(kernel), LaunchPrototype(device, kernel));
  }
  return headers;
}

}  // namespace toprope::compiler
