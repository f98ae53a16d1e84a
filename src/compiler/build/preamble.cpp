#include "compiler/build/preamble.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/build/survey.h"

namespace toprope::compiler {
namespace {

std::string Define(std::string_view name, std::string_view value = "1") {
  return fmt::format("#undef {}\n#define {} {}\n", name.substr(0, name.find('(')), name, value);
}

std::string TargetMacros(const Architecture& arch) {
  Strings sizes;
  for (const uint32_t bytes : arch.local_bytes) sizes.push_back(std::to_string(bytes));
  return Define("__CCE__") + Define("__NPU_ARCH__", std::to_string(arch.number)) +
         Define("TOPROPE_NPU_ARCH", std::to_string(arch.number)) +
         Define("TOPROPE_LOCAL_BYTES", Join(sizes, ", "));
}

// "dav-c220" gives __DAV_C220, which is followed by __ or by the kind of core.
std::string FamilyMacro(const Architecture& arch) {
  std::string name(arch.ccec_name);
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return "__" + name;
}

std::string DeviceMacros(Pass pass, const Architecture& arch) {
  std::string text = Define("__CCE_AICORE__", std::to_string(arch.ccec_number));
  if (!arch.split_cores) return text + Define(FamilyMacro(arch) + "__");
  const std::string core = pass == Pass::kCube ? "_CUBE__" : "_VEC__";
  return text + Define(FamilyMacro(arch) + core) + Define("__DAV" + core);
}

}  // namespace

Preamble PlainPreamble(const Options& options) {
  Preamble preamble{TargetMacros(options.chip->arch)};
  for (const auto& [name, value] : options.macros) {
    if (AffectsStandardHeaders(name) || AffectsKernelHeaders(name)) preamble.text += Define(name, value);
  }
  preamble.text += "#include \"toprope/compiler/prelude.h\"\n";
  return preamble;
}

Preamble PreambleFor(const std::string& source, const Options& options) {
  Preamble preamble = PlainPreamble(options);
  const Survey survey = SurveyOf(source, options);
  if (!survey.includes_kernel_header || survey.has_unsure_macro) return preamble;
  preamble.text = survey.early_macros + preamble.text;
  preamble.is_worth_precompiling = true;
  preamble.is_exact = survey.surely_includes_kernel_header;
  for (size_t group = 0; group < kUsualHeaders.size(); ++group) {
    if (!survey.includes_group[group] || survey.configures_standard_headers) continue;
    for (std::string_view names = kUsualHeaders[group]; !names.empty();) {
      preamble.text += fmt::format("#include <{}>\n", TakeWord(names));
    }
    preamble.is_exact = false;
  }
  preamble.text += "#include \"kernel_operator.h\"\n";
  return preamble;
}

std::string PassHeader(Pass pass, const Options& options) {
  std::string text = "#include \"toprope/compiler/keywords.h\"\n";
  if (pass != Pass::kHost) {
    text += Define("__NPU_DEVICE__") + Define("__CCE_IS_AICORE__") + DeviceMacros(pass, options.chip->arch);
  } else {
    text += Define("__NPU_HOST__") + Define("__ASC_NPU_HOST__");
    text += options.IsCpuMode() ? DeviceMacros(Pass::kVector, options.chip->arch) : "#undef __NPU_ARCH__\n";
  }
  for (const auto& [name, value] : options.macros) text += Define(name, value);
  return text;
}

bool TellsHostFromDevice(std::string_view text) {
  const Words names = {"__NPU_ARCH__",   "__NPU_DEVICE__",    "NPU_HOST__",
                       "__CCE_AICORE__", "__CCE_IS_AICORE__", "__DAV_"};
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) { return Contains(text, name); });
}

bool TellsCubeFromVector(std::string_view text) {
  const Words names = {"__DAV_C220_CUBE__", "__DAV_C220_VEC__", "__DAV_CUBE__", "__DAV_VEC__"};
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) { return Contains(text, name); });
}

}  // namespace toprope::compiler
