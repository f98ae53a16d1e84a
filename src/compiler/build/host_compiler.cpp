#include "compiler/build/host_compiler.h"

#include <fmt/core.h>

#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

constexpr std::string_view kPreambleName = "preamble.h";

// What every step on Ascend C starts with. A precompiled header is valid only under the same flags.
Strings BaseCommand(const Options& options) {
  const Toolchain& toolchain = GetToolchain();
  Strings command = {toolchain.compiler};
  Append(command, options.code_flags);
  // The passes are joined by editing their assembly, in which each function must keep its own name.
  Append(command, toolchain.is_clang
                      ? Strings{"-fno-integrated-as", "-fno-addrsig", "-Wno-unknown-warning-option",
                                "-Wno-gnu-line-marker"}
                      : Strings{"-fno-ipa-icf", "-fno-ipa-sra", "-fno-ipa-cp", "-fno-partial-inlining",
                                "-fstack-clash-protection", "-fno-semantic-interposition"});
  return command;
}

// These come after the user's folders, unless the user names them too.
Strings SdkFolders() {
  const std::string& include = GetToolchain().include;
  return {"-isystem", include + "/toprope/compiler/libc", "-isystem", include,
          "-isystem", GetToolchain().forwarding};
}

Strings InstrumentationFlags() {
  // The thread sanitizer's calls are used because it alone makes one for every access, store after load
  // included.
  if (!GetToolchain().is_clang) {
    return {"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0", "-fno-gnu-unique", "-Wno-tsan"};
  }
  Strings flags = {"-fsanitize=thread"};
  for (const char* option : {"func-entry-exit=0", "atomics=0", "memintrinsics=0", "read-before-write"}) {
    Append(flags, {"-mllvm", std::string("-tsan-instrument-") + option});
  }
  return flags;
}

std::optional<Entry> Precompile(const Options& options, const std::string& text, const Strings& flags) {
  Strings command = BaseCommand(options);
  Append(command, flags);
  Append(command, SdkFolders());
  Strings recipe = command;
  recipe.push_back(text);
  if (auto entry = Entry::Find(recipe)) return entry;
  const RecipeLock lock(recipe);
  if (auto entry = Entry::Find(recipe)) return entry;

  Entry entry = Entry::Begin(recipe);
  const std::string header = entry.Path(kPreambleName);
  WriteFile(header, "#pragma GCC system_header\n" + text);
  Inputs inputs;
  Append(command, {"-w", "-x", "c++-header", header, "-MD", "-MT", "x", "-MF", entry.Path("preamble.d"), "-o",
                   header + ".gch"});
  // Whatever is wrong will be said, with the user's file as its context, by the compilation without it.
  if (!Execute(command).succeeded) return std::nullopt;
  inputs.AddFiles(ReadDependencyFile(entry.Path("preamble.d")));
  entry.Publish(inputs);
  return entry;
}

}  // namespace

HostCompiler::HostCompiler(const Options& options, const Preamble& preamble, const Entry& work)
    : options_(options) {
  if (preamble.is_worth_precompiling) {
    // Clang, unlike GCC, wants its header precompiled with the same sanitizers as the code.
    const bool is_clang = GetToolchain().is_clang;
    precompiled_ = Precompile(options, preamble.text, is_clang ? options.host_flags : Strings{});
    if (is_clang && precompiled_)
      for_clang_device_ = Precompile(options, preamble.text, InstrumentationFlags());
  }
  preamble_ = (precompiled_ ? *precompiled_ : work).Path(kPreambleName);
  if (!precompiled_) WriteFile(preamble_, preamble.text);
}

Strings HostCompiler::Preprocess(const std::string& source, Pass pass, const std::string& stem) const {
  WriteFile(stem + ".h", PassHeader(pass, options_));
  Strings command = BaseCommand(options_);
  Append(command, options_.warning_flags);
  Append(command, options_.search_flags);
  Append(command, SdkFolders());
  if (GetToolchain().is_clang && precompiled_) {
    // Clang would print the precompiled text again. Its driver looks for a .gch only after -include.
    Append(command, {"-imacros", preamble_});
  } else {
    Append(command, {"-include", preamble_});
    if (precompiled_) command.emplace_back("-fpch-preprocess");
  }
  Append(command, {"-include", stem + ".h"});
  for (const std::string& header : options_.forced_includes) Append(command, {"-include", header});
  Append(command, {"-E", "-x", "c++", source, "-MD", "-MT", "x", "-MF", stem + ".d", "-o", stem + ".ii"});
  return command;
}

Strings HostCompiler::Compile(bool for_device, const std::string& stem) const {
  const bool is_clang = GetToolchain().is_clang;
  Strings command = BaseCommand(options_);
  Append(command, for_device ? InstrumentationFlags() : options_.host_flags);
  Append(command, options_.warning_flags);
  // The rest are warnings that rewriting alone would cause.
  Append(command, {"-Wno-unknown-pragmas", "-Wno-unused-function", "-Wno-unused-parameter", "-Wno-attributes",
                   "-Wno-unused-const-variable", "-Wno-dangling-else", "-Wno-misleading-indentation"});
  if (for_device) command.emplace_back("-Wno-unused-variable");
  if (is_clang)
    Append(command, {"-Wno-unused-private-field", "-Wno-tautological-compare", "-Wno-pass-failed",
                     "-Wno-unneeded-internal-declaration"});
  if (const auto& header = for_device ? for_clang_device_ : precompiled_; is_clang && header) {
    Append(command, {"-include-pch", header->Path(kPreambleName) + ".gch"});
  }
  Append(command, {"-S", "-x", is_clang ? "c++" : "c++-cpp-output", stem + ".ii", "-o", stem + ".s"});
  return command;
}

Strings HostCompiler::Assemble(const std::string& stem) { return {"as", stem + ".s", "-o", stem + ".o"}; }

Strings HostCompiler::CompileHostOnly(const Options& options, const Input& source, const std::string& stem) {
  const bool is_c = source.language == Language::kC;
  Strings command = {GetToolchain().compiler, "-fno-semantic-interposition"};
  for (const std::string& flag : options.code_flags) {
    command.push_back(is_c && Contains(flag, "std=") ? options.c_standard : flag);
  }
  for (const Strings* flags : {&options.host_flags, &options.warning_flags, &options.search_flags}) {
    Append(command, *flags);
  }
  for (const auto& [name, value] : options.macros) command.push_back(fmt::format("-D{}={}", name, value));
  for (const std::string& header : options.forced_includes) Append(command, {"-include", header});
  Append(command,
         {"-isystem", GetToolchain().include, "-isystem", GetToolchain().forwarding, "-c", "-x",
          is_c ? "c" : "c++", source.text, "-MD", "-MT", "x", "-MF", stem + ".d", "-o", stem + ".o"});
  return command;
}

Strings HostCompiler::PreambleFiles() const {
  return precompiled_ ? ReadDependencyFile(precompiled_->Path("preamble.d")) : Strings{};
}

}  // namespace toprope::compiler
