#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/build/cache.h"
#include "compiler/build/toolchain.h"
#include "compiler/driver.h"
#include "operator/types.h"
#include "project/project.h"

namespace toprope::project {
namespace {

namespace fs = std::filesystem;

// In the order of KernelMetaType.
constexpr std::pair<const char*, const char*> kKernelTypes[] = {
    {"AIV_ONLY", "__vector__"},       {"AIC_ONLY", "__cube__"},         {"MIX_AIV_1_0", "__mix__(0, 1)"},
    {"MIX_AIC_1_0", "__mix__(1, 0)"}, {"MIX_AIC_1_1", "__mix__(1, 1)"}, {"MIX_AIC_1_2", "__mix__(1, 2)"}};

// What stands in the brackets after each of the survey's marks.
Strings Marks(const std::string& text, const std::string& name) {
  const std::string mark = "toprope_marks_" + name;
  Strings found;
  for (size_t at = text.find(mark); at != text.npos; at = text.find(mark, at)) {
    std::string& inside = found.emplace_back();
    at = text.find('(', at);
    for (int depth = 1; depth > 0 && ++at < text.size();) {
      // The preprocessor puts line markers round what comes from a system header's macro.
      if (text[at] == '#' && text[at - 1] == '\n') at = text.find('\n', at);
      depth += (text.at(at) == '(') - (text[at] == ')');
      if (depth > 0) inside += text[at] == '\n' ? ' ' : text[at];
    }
    inside = std::string(compiler::Trim(inside));
  }
  return found;
}

// In decimal.
std::string KeyOf(std::string text) {
  std::erase_if(text, [](char c) { return c == '(' || c == ')' || c == ' '; });
  char* end = nullptr;
  const uint64_t key = std::strtoull(text.c_str(), &end, 0);
  if (end == text.c_str() || std::string_view(end).find_first_not_of("uUlL") != text.npos)
    throw Error(fmt::format("the tiling key '{}' must be a number, or a macro that gives one", text));
  return std::to_string(key);
}

std::string Prologue(const Bundle& bundle) {
  std::string text = "#include \"kernel_operator.h\"\n#include \"toprope/operator/kernel.h\"\n";
  for (const op::TypeNames& names : op::AllTypes())
    text += fmt::format("#undef {0}\n#define {0} {1}\n", names.constant, static_cast<int>(names.type));
  for (const op::FormatName& entry : op::AllFormats())
    text += fmt::format("#undef FORMAT_{0}\n#define FORMAT_{0} {1}\n", entry.name,
                        static_cast<int>(entry.format));
  return text + bundle.tiling_structs;
}

// The definitions that follow from the key and the kernel's own statements.
std::string Decide(const std::string& survey, std::string key, std::string kernel_type, std::string tiling) {
  Strings keys = Marks(survey, "key");
  for (std::string& listed : keys) listed = KeyOf(listed);
  if (key.empty()) key = keys.empty() ? "0" : keys[0];
  if (!keys.empty() && std::ranges::count(keys, key) == 0)
    throw Error(fmt::format("the kernel has no TILING_KEY_IS({}), only {}", key, compiler::Join(keys, ", ")));
  std::string text = fmt::format("#define TILING_KEY_VAR {}UL\n", key);

  for (const std::string& mark : Marks(survey, "task_type")) {
    if (KeyOf(mark.substr(0, mark.find(','))) == key) kernel_type = mark;
  }
  for (size_t i = 0; i < std::size(kKernelTypes); ++i) {
    if (kernel_type == std::to_string(i) || kernel_type.ends_with(kKernelTypes[i].first))
      text += fmt::format("#undef __global__\n#define __global__ __global__ {}\n", kKernelTypes[i].second);
  }
  const Strings registered = Marks(survey, "tiling");
  if (tiling.empty() && !registered.empty()) tiling = registered[0];
  if (!tiling.empty())
    text += fmt::format("#undef TOPROPE_TILING_STRUCT\n#define TOPROPE_TILING_STRUCT {}\n", tiling);
  return text;
}

}  // namespace

std::optional<std::string> CompileVariant(const Bundle& bundle, const Strings& words) {
  const std::string& template_arguments = words.at(2);
  Strings recipe = {compiler::Digest(bundle.Pack()), compiler::InstallRoot()};
  compiler::Append(recipe, words);
  if (const auto entry = compiler::Entry::Find(recipe)) return entry->Path("kernel.so");

  compiler::Inputs read;
  read.AddFiles({compiler::InstallRoot() + "/bin/toprope", compiler::GetToolchain().lib + "/libtoprope.so"});
  for (const auto& file : fs::recursive_directory_iterator(compiler::GetToolchain().include)) {
    if (file.is_regular_file()) read.AddFiles({file.path()});
  }
  compiler::Entry entry = compiler::Entry::Begin(recipe);
  for (const auto& [path, text] : bundle.files) {
    fs::create_directories(compiler::FolderOf(entry.Path("tree") + path));
    compiler::WriteFile(entry.Path("tree") + path,
                        fmt::format("#line 1 {}\n{}", compiler::Quote(path), text));
  }
  const auto compile = [&](const std::string& before, const std::string& after, Strings flags) {
    compiler::WriteFile(entry.Path("kernel.asc"), fmt::format("{}{}#include \"{}\"\n{}", Prologue(bundle),
                                                              before, compiler::NameOf(bundle.file), after));
    compiler::Append(flags, {entry.Path("kernel.asc"), "--soc", words[0], "-DHAVE_WORKSPACE", "-DHAVE_TILING",
                             "-I", compiler::FolderOf(entry.Path("tree") + bundle.file)});
    flags.insert(flags.end(), words.begin() + 5, words.end());
    return compiler::Build(compiler::ParseOptions(flags));
  };
  if (!compile("", "", {"-DTOPROPE_OPERATOR_SURVEY", "-E", "-o", entry.Path("survey")})) return std::nullopt;
  const std::string survey = compiler::ReadFile(entry.Path("survey"));
  fs::remove(entry.Path("survey"));
  const std::string definitions = Decide(survey, words[1], words.at(3), words.at(4));

  std::string alias =
      fmt::format("extern \"C\" {{ void* toprope_kernel_alias_0 = (void*)&{}{}; }}\n", bundle.function,
                  template_arguments.empty() ? "" : "<" + template_arguments + ">");
  if (template_arguments.empty() && !Marks(survey, "template").empty()) {
    if (!words[1].empty())
      throw Error("the kernel is a template, so its key must come from GET_TPL_TILING_KEY");
    alias.clear();
  }
  if (!compile(definitions, alias, {"-shared", "-o", entry.Path("kernel.so")})) return std::nullopt;
  entry.Publish(read);
  return entry.Path("kernel.so");
}

}  // namespace toprope::project
