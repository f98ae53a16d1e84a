#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "cli/command.h"
#include "cli/flags.h"
#include "compiler/system.h"
#include "profile/outputs.h"

namespace toprope::cli {
namespace {

namespace fs = std::filesystem;
using compiler::Error;

constexpr std::string_view kHelp =
    R"(Runs a program and estimates the time that its kernels would take on the chip.

Usage: toprope profile [-o DIR] (FILE... [FLAGS] | PROGRAM) [-- ARGUMENTS]

  -o DIR    Where to write the CSV files, trace.json and report.html; by default a new folder

FILE and FLAGS are as for `toprope run`.
)";

constexpr std::pair<const char*, std::string (*)(const profile::Launches&)> kFiles[] = {
    {"summary.txt", profile::Summary},
    {"OpBasicInfo.csv", profile::OpBasicInfo},
    {"PipeUtilization.csv", profile::PipeUtilization},
    {"trace.json", profile::ChromeTrace},
    {"report.html", profile::HtmlReport}};

fs::path NewFolder(const fs::path& parent, std::string_view prefix) {
  const std::time_t now = std::time(nullptr);
  return parent /
         (std::ostringstream() << prefix << std::put_time(std::localtime(&now), "_%Y%m%d%H%M%S_") << getpid())
             .str();
}

// Only an earlier profile is replaced.
void RequireRoom(const fs::path& folder) {
  if (compiler::TryReadFile(folder / "summary.txt").value_or("").starts_with("Estimated by a model")) return;
  for (const auto& [name, text] : kFiles) {
    if (fs::exists(fs::symlink_status(folder / name)))
      throw Error(fmt::format("{} exists and is not from a profile; choose another folder",
                              (folder / name).string()));
  }
}

int RunAndProfile(Strings command, const fs::path& folder, const char* trace_folder = "") {
  if (command.empty()) throw Error("no program to profile; see --help");
  if (compiler::FindProgram(command[0]).empty()) {
    if (!compiler::IsFile(command[0])) throw Error("cannot find " + command[0]);
    command[0] = fs::absolute(command[0]);
    if (command[0].ends_with(".py")) command.insert(command.begin(), "python3");
  }
  RequireRoom(folder);
  const bool is_new = fs::create_directories(folder);
  const fs::path records = fs::absolute(NewFolder(folder, ".launches"));
  compiler::WriteFile(records, "");
  setenv("TOPROPE_PROFILE", records.c_str(), 1);
  const pid_t child = fork();
  if (child == 0) compiler::ReplaceProcess(command[0], command);
  std::signal(SIGINT, SIG_IGN);  // An interrupted program still gets its profile.
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    throw Error("cannot run " + command[0]);
  status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);

  std::istringstream lines(compiler::ReadFile(records));
  fs::remove(records);
  profile::Launches launches;
  for (std::string line; std::getline(lines, line) && !lines.eof();)
    launches.push_back(timing::FromJson(line));
  if (launches.empty()) {
    if (is_new && fs::is_empty(folder)) fs::remove(folder);
    fmt::print(stderr, "toprope: error: no selected kernel ran to its end, so there is no profile\n");
    return status == 0 ? 1 : status;
  }
  fs::create_directories(folder / trace_folder);
  for (const auto& [name, text] : kFiles)
    compiler::WriteFile(folder / (text == profile::ChromeTrace ? trace_folder : "") / name, text(launches));
  fmt::print("\n{}\nReport: {}\n", profile::Summary(launches), (folder / "report.html").string());
  return status;
}

int Profile(const Strings& all_arguments) {
  Strings command = all_arguments;
  const Strings program_arguments = TakeProgramArguments(command);
  if (AsksForHelp(command)) {
    fmt::print("{}", kHelp);
    return 0;
  }
  fs::path folder = NewFolder("", "OPPROF");
  if (const auto flag = std::ranges::find(command, "-o"); flag != command.end()) {
    if (flag + 1 == command.end()) throw Error("-o needs a folder");
    folder = flag[1];
    command.erase(flag, flag + 2);
  }
  if (std::erase(command, "--no-check") > 0) setenv("TOPROPE_CHECK", "0", 1);
  if (std::ranges::any_of(command, [](const std::string& word) {
        return compiler::IsOneOf(compiler::ExtensionOf(word), {".asc", ".cce", ".cpp", ".cc", ".cxx", ".c"});
      })) {
    command.insert(command.begin(), {compiler::RealPath("/proc/self/exe"), "run"});
    command.emplace_back("--");
  }
  compiler::Append(command, program_arguments);
  return RunAndProfile(command, folder);
}

int ProfileAsVendor(Strings arguments, bool one_operator) {
  const auto take = [&](const char* word) {
    if (arguments.empty() || arguments[0] != word) return false;
    arguments.erase(arguments.begin());
    return true;
  };
  one_operator = take("op") || one_operator;
  const bool simulator = take("simulator");
  std::string application, kernels, soc, output;
  int count = one_operator ? 1 : 5000;
  int skip = 0;
  Strings accepted, command;
  ReadFlags("msprof", "Estimates, with Toprope's model, the time that kernels would take on the chip.",
            arguments,
            {{"--application", "The program and its arguments", &application},
             {"--output", "Where to make the profile's folder", &output},
             {"--kernel-name", "Prefixes of kernel names, parted by |", &kernels},
             {"--launch-count", "The most launches to time", &count},
             {"--launch-skip-before-match", "Launches to pass over first", &skip},
             {"--soc-version", "The chip", &soc},
             {"--aic-metrics,--aic-mode,--ai-core,--task-time,--ascendcl,--runtime-api,--warm-up,--replay-"
              "mode,--core-id",
              "Accepted; the same files are always written", &accepted}},
            &command);
  if (command.empty()) {
    std::istringstream words(application);
    for (std::string word; words >> std::quoted(word);) command.push_back(word);
  }
  if (!soc.empty()) setenv("TOPROPE_SOC", soc.c_str(), 1);
  setenv("TOPROPE_PROFILE_KERNEL", kernels.c_str(), 1);
  setenv("TOPROPE_PROFILE_COUNT", std::to_string(count).c_str(), 1);
  setenv("TOPROPE_PROFILE_SKIP", std::to_string(skip).c_str(), 1);
  return RunAndProfile(command, NewFolder(output, one_operator ? "OPPROF" : "PROF"),
                       simulator ? "simulator" : "");
}

const Command kCommand("profile", "Estimate the time that kernels would take on the chip", Profile);
const Command kMsprof("", "", [](const Strings& words) { return ProfileAsVendor(words, false); }, {"msprof"});
const Command kMsopprof("", "", [](const Strings& words) { return ProfileAsVendor(words, true); },
                        {"msopprof"});

}  // namespace
}  // namespace toprope::cli
