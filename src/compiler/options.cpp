#include "compiler/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/response_file.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

Language LanguageOfFile(std::string_view path) {
  const std::string_view extension = ExtensionOf(path);
  if (IsOneOf(extension, {".asc", ".ASC", ".cce"})) return Language::kAscendC;
  if (IsOneOf(extension, {".cpp", ".CPP", ".cc", ".cxx", ".c++", ".C"})) return Language::kCxx;
  return extension == ".c" ? Language::kC : Language::kNone;
}

Language LanguageNamed(std::string_view name) {
  if (IsOneOf(name, {"asc", "cce"})) return Language::kAscendC;
  if (name == "c++") return Language::kCxx;
  if (name == "c") return Language::kC;
  if (name == "none") return Language::kNone;
  throw Error(fmt::format("-x takes asc, cce, c++, c or none, not '{}'", name));
}

class Parser {
 public:
  explicit Parser(Strings arguments) : arguments_(std::move(arguments)) {}

  Options Parse() {
    for (; next_ < arguments_.size(); ++next_) {
      const std::string& word = arguments_[next_];
      if (!word.starts_with('-')) {
        const Language by_name = LanguageOfFile(word);
        const bool is_binary = IsOneOf(ExtensionOf(word), {".o", ".a", ".so"});
        options_.inputs.push_back({word, language_ == Language::kNone || is_binary ? by_name : language_});
      } else if (!ReadGoal(word) && !ReadTarget(word) && !ReadPreprocessor(word) && !ReadLinker(word)) {
        ReadCompiler(word);
      }
    }
    ChooseChip();
    options_.prefers_chip = !soc_.empty() || &options_.chip->arch != &AllChips().front().arch;
    // Findings need line tables, and return addresses that a tail call would lose. Kernels pun types freely,
    // and their results must not depend on whether the host can fuse a multiply and an add.
    Append(options_.code_flags, {standard_, optimisation_, debug_, "-fPIC", "-fno-optimize-sibling-calls",
                                 "-fno-strict-aliasing", "-ffp-contract=off"});
    return std::move(options_);
  }

 private:
  // The value of -Xvalue, -X value, --long=value or --long value.
  std::optional<std::string> Value(std::string_view flag) {
    const std::string& word = arguments_[next_];
    if (word == flag) {
      if (++next_ == arguments_.size()) throw Error(fmt::format("{} needs a value", flag));
      return arguments_[next_];
    }
    const std::string prefix = std::string(flag) + (flag.starts_with("--") ? "=" : "");
    return word.starts_with(prefix) ? std::optional(word.substr(prefix.size())) : std::nullopt;
  }

  bool Store(std::string_view flag, std::string& into) {
    const auto value = Value(flag);
    if (value) into = *value;
    return value.has_value();
  }

  bool ReadGoal(const std::string& word) {
    static const std::map<std::string_view, Goal> kGoals = {{"-c", Goal::kObjects},
                                                            {"-dc", Goal::kObjects},
                                                            {"-E", Goal::kPreprocessed},
                                                            {"-fsyntax-only", Goal::kSyntax},
                                                            {"-lib", Goal::kStaticLibrary},
                                                            {"--cce-build-static-lib", Goal::kStaticLibrary},
                                                            {"-shared", Goal::kSharedLibrary},
                                                            {"--shared", Goal::kSharedLibrary}};
    options_.relocatable |= word == "-dc";
    if (const auto goal = kGoals.find(word); goal != kGoals.end()) {
      options_.goal = std::max(options_.goal, goal->second);  // The one that stops soonest wins.
    } else if (const auto name = Value("-x")) {
      language_ = LanguageNamed(*name);
    } else {
      return Store("-o", options_.output) || Store("--aclrtlaunch-dir", options_.launch_header_folder);
    }
    return true;
  }

  bool ReadTarget(const std::string& word) {
    if (Store("--npu-arch", arch_) || Store("--cce-aicore-arch", arch_) || Store("--npu-soc", soc_) ||
        Store("--soc", soc_) || Store("--cce-soc-version", soc_)) {
      return true;
    }
    if (const auto mode = Value("--run-mode")) {
      if (!IsOneOf(*mode, {"npu", "sim", "cpu"})) throw Error("--run-mode takes npu, sim or cpu");
      if (*mode == "cpu") options_.macros["ASCENDC_CPU_DEBUG"] = "1";
    } else if (IsOneOf(word, {"--cce-auto-sync", "--cce-auto-sync=on", "--cce-auto-sync=off"})) {
      options_.auto_sync = !word.ends_with("=off");
    } else if (word.starts_with("--cce-auto-sync=")) {
      throw Error("--cce-auto-sync takes on or off");
    } else if (word == "--cce-disable-asc-reserved-ubuf") {
      options_.reserves_ub = false;
    } else if (StartsWithOneOf(word, {"--cce-auto-sync-log", "--cce-res-usage"})) {
      options_.notices.push_back(word + " reports on the chip's machine code, which Toprope does not make");
    } else if (word == "--enable-simt" || word.starts_with("--cce-aicpu")) {
      throw Error(word + " is for SIMT or AI CPU code, which Toprope does not model [unsupported]");
    } else {
      // These tune the chip's machine code, or ask for the checks that are always on.
      return Value("-mllvm") || StartsWithOneOf(word, {"--cce-", "-fcce-", "-Xaicore-", "-Xhost-"}) ||
             IsOneOf(word, {"--sanitizer", "-forward-options-to-host-compiler"});
    }
    return true;
  }

  bool ReadPreprocessor(const std::string& word) {
    for (const char* flag : {"-I", "-isystem", "-iquote", "-idirafter"}) {
      if (const auto folder = Value(flag)) {
        Append(options_.search_flags, {flag, *folder});
        options_.include_folders.push_back(*folder);
        return true;
      }
    }
    DependencyOptions& dependencies = options_.dependencies;
    if (const auto macro = Value("-D")) {
      const std::string line = macro->substr(0, macro->find('\n'));
      const size_t equals = line.find('=');
      options_.macros[line.substr(0, equals)] = equals == line.npos ? "1" : line.substr(equals + 1);
    } else if (const auto name = Value("-U")) {
      if (options_.macros.erase(*name) == 0) options_.code_flags.push_back("-U" + *name);
    } else if (const auto header = Value("-include")) {
      options_.forced_includes.push_back(*header);
    } else if (IsOneOf(word, {"-MD", "-MMD"})) {
      dependencies.wanted = true;
      dependencies.user_only = word == "-MMD";
    } else if (word == "-MP") {
      dependencies.phony = true;
    } else if (std::string target; Store("-MT", target) || Store("-MQ", target)) {
      dependencies.targets.push_back(target);
    } else {
      return Store("-MF", dependencies.file);
    }
    return true;
  }

  bool ReadLinker(const std::string& word) {
    // Each flag is joined to its value, so that any word without a dash is a file.
    for (const auto& [flag, joined] :
         {std::pair("-L", "-L"), {"-l", "-l"}, {"-Xlinker", "--for-linker="}, {"-z", "-Wl,-z,"}}) {
      if (const auto value = Value(flag)) {
        options_.inputs.push_back({joined + *value, Language::kNone});
        return true;
      }
    }
    if (!StartsWithOneOf(word, {"-Wl,", "-fuse-ld=", "-static-"}) &&
        !IsOneOf(word, {"-rdynamic", "-s", "-pie", "-no-pie"})) {
      return false;
    }
    options_.inputs.push_back({word, Language::kNone});
    return true;
  }

  void ReadCompiler(const std::string& word) {
    if (IsOneOf(word, {"-S", "-M", "-MM", "-static", "-"})) throw Error(word + " is not supported");
    if (IsOneOf(word, {"-fPIC", "-fpic", "-fPIE", "-fpie", "-pipe", "-v", "-gsplit-dwarf",
                       "-fno-limit-debug-info"}) ||
        StartsWithOneOf(word, {"-flto", "-ferror-limit"})) {
      return;
    }
    if (word.starts_with("-O")) {
      optimisation_ = word;
    } else if (IsOneOf(word, {"-g0", "-g1", "-gline-tables-only"})) {
      debug_ = "-g1";
    } else if (IsOneOf(word, {"-g", "-g2", "-g3", "-ggdb", "-ggdb3"}) || word.starts_with("-gdwarf")) {
      debug_ = "-g";
    } else if (StartsWithOneOf(word, {"-std=", "--std="})) {
      // The kernel headers need C++17, and C has standards of its own.
      if (!Contains(word, "++")) options_.c_standard = word;
      if (Contains(word, "++17") || Contains(word, "++2")) standard_ = word;
    } else if (word == "-fcolor-diagnostics") {
      options_.warning_flags.emplace_back("-fdiagnostics-color");
    } else if (StartsWithOneOf(word, {"-W", "-pedantic", "-fdiagnostics-", "-fno-diagnostics-"}) ||
               word == "-w") {
      options_.warning_flags.push_back(word);
    } else if (StartsWithOneOf(word, {"-fsanitize", "-fno-sanitize", "-fprofile"}) ||
               IsOneOf(word, {"--coverage", "-pg", "-ftest-coverage"})) {
      options_.host_flags.push_back(word);
    } else {
      options_.code_flags.push_back(word);
    }
  }

  void ChooseChip() {
    const Chip* chip = soc_.empty() ? &SelectedChip() : FindChip(soc_);
    if (chip == nullptr)
      throw Error(fmt::format("'{}' is not a chip that `toprope info` lists [unsupported]", soc_));
    options_.chip = chip;
    if (arch_.empty()) return;
    options_.cube_only = arch_.ends_with("-cube");
    if (options_.cube_only || arch_.ends_with("-vec")) arch_.erase(arch_.rfind('-'));
    const Chip* of_arch = FindChipOfArchitecture(arch_);
    if (of_arch == nullptr) {
      throw Error(
          fmt::format("Toprope models dav-2201, dav-2002 and dav-1001, but not '{}' [unsupported]", arch_));
    }
    if (&of_arch->arch != &chip->arch) options_.chip = of_arch;
  }

  const Strings arguments_;
  size_t next_ = 0;
  Options options_;
  Language language_ = Language::kNone;
  std::string arch_;
  std::string soc_;
  std::string standard_ = "-std=gnu++17";
  std::string optimisation_ = "-O1";
  std::string debug_ = "-g1";
};

}  // namespace

Options ParseOptions(const Strings& arguments) { return Parser(ExpandResponseFiles(arguments)).Parse(); }

}  // namespace toprope::compiler
