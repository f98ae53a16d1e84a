#include "compiler/build/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/build/inputs.h"
#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

struct Directive {
  std::string name;
  std::string rest;
};

// Continued lines are joined, and comments dropped.
std::vector<Directive> DirectivesOf(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<Directive> directives;
  std::string line;
  for (size_t i = 0; i <= text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      i += rest.find('\n');
    } else if (rest.starts_with("/*")) {
      i += std::min(rest.find("*/", 2), rest.size() - 2) + 1;
      line += ' ';
    } else if (rest.starts_with("//")) {
      i += std::min(rest.find('\n'), rest.size()) - 1;
    } else if (rest.starts_with('"') && rest.find('"', 1) < rest.find('\n')) {
      line += rest.substr(0, rest.find('"', 1) + 1);
      i += rest.find('"', 1);
    } else if (!rest.empty() && rest[0] != '\n') {
      line += rest[0];
    } else {
      if (std::string_view content = Trim(line); content.starts_with('#')) {
        const std::string_view name = TakeWord(content);
        directives.push_back({std::string(name), std::string(Trim(content))});
      }
      line.clear();
    }
  }
  return directives;
}

std::set<std::string, std::less<>> MacrosThatKernelHeadersTest() {
  std::set<std::string, std::less<>> macros;
  for (const auto& item : std::filesystem::recursive_directory_iterator(GetToolchain().include)) {
    if (!item.is_regular_file() || Contains(item.path().native(), "/include/acl/")) continue;
    const std::string text = ReadFile(item.path());
    for (size_t at = text.find("\n#"); at != text.npos; at = text.find("\n#", at + 1)) {
      std::string_view line = std::string_view(text).substr(at + 1, text.find('\n', at + 1) - at - 1);
      if (!IsOneOf(TakeWord(line), {"if", "ifdef", "ifndef", "elif"})) continue;
      while (!line.empty()) macros.emplace(TakeWord(line));
    }
  }
  // The keywords are defined from the start, so a source's own fallbacks for them never apply.
  for (const char* keyword : {"__global__", "__aicore__", "__vector__", "__gm__", "__ubuf__"})
    macros.erase(keyword);
  return macros;
}

// A definition that does cannot be moved ahead of the others.
bool MayNameMacro(std::string_view replacement) {
  for (std::string_view word = TakeWord(replacement); !word.empty(); word = TakeWord(replacement)) {
    const bool is_number = word[0] >= '0' && word[0] <= '9';
    if (!is_number && !IsOneOf(word, {"true", "false", "__gm__", "uint8_t", "__restrict__"})) return true;
  }
  return false;
}

bool BringsKernelHeader(const std::string& name) {
  const auto includes_it = [&](const std::string& folder) {
    return Contains(TryReadFile(folder + "/" + name).value_or(""), "#include \"kernel_operator.h\"");
  };
  return name == "kernel_operator.h" || includes_it(GetToolchain().include) ||
         includes_it(GetToolchain().forwarding);
}

class Surveyor {
 public:
  explicit Surveyor(const Options& options) : options_(options) {}

  void Read(const std::string& path, bool is_sure) {
    if (!visited_.insert(RealPath(path)).second) return;
    const std::vector<Directive> directives = DirectivesOf(TryReadFile(path).value_or(""));
    const bool has_guard = directives.size() > 2 && directives[0].name == "ifndef" &&
                           directives[1].name == "define" && directives[1].rest == directives[0].rest &&
                           directives.back().name == "endif";
    int depth = has_guard ? -1 : 0;
    for (const Directive& directive : directives) {
      depth += directive.name.starts_with("if") - (directive.name == "endif");
      if (directive.name == "include") Include(path, directive.rest, is_sure && depth <= 0);
      if (IsOneOf(directive.name, {"define", "undef"})) SetMacro(directive, is_sure && depth <= 0);
    }
  }

  void Include(const std::string& from, std::string_view operand, bool is_sure) {
    if (operand.size() < 3) return;
    const std::string name(operand.substr(1, operand.size() - 2));
    Strings folders = {""};
    if (!name.starts_with('/')) folders = options_.include_folders;
    if (operand.starts_with('"') && !name.starts_with('/')) folders.insert(folders.begin(), FolderOf(from));
    for (const std::string& folder : folders) {
      const std::string path = fmt::format("{}/{}", folder, name);
      if (IsFile(path) && !IsInstalled(RealPath(path))) return Read(path, is_sure);
    }
    if (BringsKernelHeader(name)) {
      survey.includes_kernel_header = true;
      survey.surely_includes_kernel_header |= is_sure;
    }
    for (size_t group = 0; group < kUsualHeaders.size(); ++group) {
      // The first costs nothing, so it comes with any other.
      if (ContainsWord(kUsualHeaders[group], name))
        survey.includes_group[0] = survey.includes_group[group] = true;
    }
  }

  Survey survey;

 private:
  void SetMacro(const Directive& directive, bool is_sure) {
    std::string_view rest = directive.rest;
    const std::string_view macro = TakeWord(rest);
    const bool is_standard = AffectsStandardHeaders(macro);
    survey.configures_standard_headers |= is_standard;
    if (survey.surely_includes_kernel_header || (!is_standard && !AffectsKernelHeaders(macro))) return;
    survey.has_unsure_macro |= !is_sure || MayNameMacro(rest) || survey.includes_kernel_header ||
                               directive.name == "undef" || options_.Defines(std::string(macro));
    survey.early_macros += "#define " + directive.rest + "\n";
  }

  const Options& options_;
  std::set<std::string> visited_;
};

}  // namespace

Survey SurveyOf(const std::string& source, const Options& options) {
  Surveyor surveyor(options);
  for (const auto& [name, value] : options.macros) {
    surveyor.survey.has_unsure_macro |= AffectsKernelHeaders(name) && MayNameMacro(value);
  }
  for (const std::string& header : options.forced_includes) surveyor.Include("", '"' + header + '"', true);
  surveyor.Read(source, true);
  return std::move(surveyor.survey);
}

bool AffectsStandardHeaders(std::string_view macro) {
  return StartsWithOneOf(macro, {"_GLIBCXX", "_LIBCPP", "__STDC_"}) ||
         (macro.starts_with('_') && (macro.ends_with("_SOURCE") || macro.ends_with("_BITS"))) ||
         macro == "NDEBUG";
}

bool AffectsKernelHeaders(std::string_view macro) {
  static const auto tested = MacrosThatKernelHeadersTest();
  return tested.contains(macro.substr(0, macro.find('(')));
}

}  // namespace toprope::compiler
