#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "acl/acl_rt_compile.h"
#include "runtime/child_process.h"
#include "runtime/kernels.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

namespace fs = std::filesystem;

struct Program {
  std::string name;
  std::string source;
  std::map<fs::path, std::string> headers;
  std::map<std::string, std::string> lowered_names;
  std::string binary;
  std::string log;
};

Handles<Program>& Programs() {
  static auto& programs = *new Handles<Program>;
  return programs;
}

std::shared_ptr<Program> ProgramOf(Request& r, aclrtcProg handle) {
  const auto it = Programs().find(handle);
  if (it == Programs().end()) r.Refuse(ACL_ERROR_RTC_INVALID_PROG, "was given no program");
  return it->second;
}

template <typename T>
T* Input(Request& r, T* pointer) {
  if (pointer == nullptr) r.Refuse(ACL_ERROR_RTC_INVALID_INPUT, "was given a null pointer");
  return pointer;
}

// Needs no lock. Leaves the binary empty on failure.
void Compile(Program& program, const std::vector<std::string>& options) {
  const TemporaryFolder folder;
  std::string source = program.source;
  if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
  // The name only labels messages, so what could end the string is dropped from it.
  std::string label = program.name;
  std::erase_if(label, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; });
  source = fmt::format("#line 1 \"{}\"\n{}\n\n", label, source);
  for (const auto& [expression, lowered] : program.lowered_names) {
    source +=
        fmt::format("extern \"C\" {{ __attribute__((visibility(\"default\"))) void* {} = (void*)&{}; }}\n",
                    lowered, std::string_view(expression).substr(expression.starts_with('&') ? 1 : 0));
  }
  WriteFile(folder.path / "program.asc", source);
  for (const auto& [name, text] : program.headers) WriteFile(folder.path / "include" / name, text);

  std::vector<std::string> command = {"bisheng", "-shared", "-I", folder.path / "include"};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {folder.path / "program.asc", "-o", folder.path / "binary"});
  RunToprope(std::move(command), folder.path / "log");
  program.binary = ReadFile(folder.path / "binary");
  program.log = ReadFile(folder.path / "log");
}

}  // namespace

aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name, int numHeaders,
                          const char** headers, const char** includeNames) {
  return Serve([&](Request& r) {
    const auto program = std::make_shared<Program>(
        Program{name != nullptr && *name != '\0' ? name : "default_program", Input(r, src)});
    if (numHeaders < 0) r.Refuse(ACL_ERROR_RTC_INVALID_INPUT, "was given a negative number of headers");
    for (int i = 0; i < numHeaders; ++i) {
      const fs::path path = fs::path(Input(r, Input(r, includeNames)[i])).lexically_normal();
      if (!path.has_filename() || path.is_absolute() || *path.begin() == "..") {
        r.Refuse(
            ACL_ERROR_RTC_INVALID_INPUT,
            fmt::format("needs a header's name to be a path below its folder, not '{}'", includeNames[i]));
      }
      program->headers[path] = Input(r, Input(r, headers)[i]);
    }
    aclrtcProg& result = *Input(r, prog);
    result = AddHandle(Programs(), program);
  });
}

aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression) {
  return Serve([&](Request& r) {
    Program& program = *ProgramOf(r, prog);
    if (!program.binary.empty())
      r.Refuse(ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION, "must come before aclrtcCompileProg");
    program.lowered_names.try_emplace(Input(r, nameExpression),
                                      fmt::format("{}{}", kKernelAliasPrefix, program.lowered_names.size()));
  });
}

aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options) {
  return Serve([&](Request& r) {
    const std::shared_ptr<Program> program = ProgramOf(r, prog);
    std::vector<std::string> words(std::max(numOptions, 0));
    for (int i = 0; i < numOptions; ++i) words[i] = Input(r, Input(r, options)[i]);
    {
      const Unlocked unlocked(r.lock);
      Compile(*program, words);
    }
    if (program->binary.empty()) r.Refuse(ACL_ERROR_RTC_COMPILATION, "failed:\n" + program->log);
  });
}

aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression, const char** loweredName) {
  return Serve([&](Request& r) {
    const Program& program = *ProgramOf(r, prog);
    if (program.binary.empty())
      r.Refuse(ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION, "must come after aclrtcCompileProg");
    const auto it = program.lowered_names.find(Input(r, nameExpression));
    if (it == program.lowered_names.end())
      r.Refuse(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID, "needs a name that aclrtcAddNameExpr was given");
    *Input(r, loweredName) = it->second.c_str();
  });
}

aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet) {
  return Serve([&](Request& r) { *Input(r, binDataSizeRet) = ProgramOf(r, prog)->binary.size(); });
}

aclError aclrtcGetBinData(aclrtcProg prog, char* binData) {
  return Serve([&](Request& r) { ProgramOf(r, prog)->binary.copy(Input(r, binData), std::string::npos); });
}

aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet) {
  return Serve([&](Request& r) { *Input(r, logSizeRet) = ProgramOf(r, prog)->log.size() + 1; });
}

aclError aclrtcGetCompileLog(aclrtcProg prog, char* log) {
  return Serve([&](Request& r) { r.CopyOut(ProgramOf(r, prog)->log, Input(r, log), SIZE_MAX); });
}

aclError aclrtcDestroyProg(aclrtcProg* prog) {
  return Serve([&](Request& r) {
    ProgramOf(r, prog == nullptr ? nullptr : *prog);
    Programs().erase(std::exchange(*prog, nullptr));
  });
}
