#include "runtime/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>

namespace toprope::runtime {
namespace {

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

struct LogSettings {
  std::string_view level_text = Variable("ASCEND_GLOBAL_LOG_LEVEL");
  int level =
      level_text.size() == 1 && level_text >= "0" && level_text <= "4" ? level_text[0] - '0' : ACL_ERROR;
  bool to_stdout =
      Variable("ASCEND_LOG_PRINT_TO_STDOUT") == "1" || Variable("ASCEND_SLOG_PRINT_TO_STDOUT") == "1";
  bool wanted = to_stdout || !level_text.empty() || !Variable("ASCEND_PROCESS_LOG_PATH").empty() ||
                !Variable("ASCEND_WORK_PATH").empty();
};

const LogSettings& Settings() {
  static const LogSettings settings;
  return settings;
}

std::string LocalTime(std::time_t seconds, const char* format) {
  std::tm fields{};
  char text[32];
  return {text, std::strftime(text, sizeof(text), format, localtime_r(&seconds, &fields))};
}

std::FILE* OpenLog() {
  if (Settings().to_stdout) return stdout;
  std::filesystem::path folder = Variable("ASCEND_PROCESS_LOG_PATH");
  if (folder.empty()) {
    const std::filesystem::path work = Variable("ASCEND_WORK_PATH");
    folder = work.empty() ? std::filesystem::path(Variable("HOME")) / "ascend/log" : work / "log";
  }
  folder /= "debug/plog";
  std::error_code ignored;  // Opening the file fails too.
  std::filesystem::create_directories(folder, ignored);
  const auto path =
      folder / fmt::format("plog-{}_{}.log", getpid(), LocalTime(std::time(nullptr), "%Y%m%d%H%M%S"));
  if (std::FILE* file = std::fopen(path.c_str(), "ae")) return file;
  fmt::print(stderr, "toprope: warning: cannot write {}, so the log goes to standard error\n", path.string());
  return stderr;
}

}  // namespace

bool Logs(aclLogLevel level) { return Settings().wanted && level >= Settings().level; }

void Log(aclLogLevel level, std::string_view module, std::string_view message) {
  if (level < Settings().level || level > ACL_ERROR) return;
  static constexpr const char* kLevels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
  static std::FILE* const file = OpenLog();
  const int64_t micros = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  const std::string line = fmt::format(
      "[{}] {}({},{}):{}.{:03}.{:03} {}\n", kLevels[level], module, getpid(), program_invocation_short_name,
      LocalTime(micros / 1'000'000, "%Y-%m-%d-%H:%M:%S"), micros / 1000 % 1000, micros % 1000, message);
  std::fputs(line.c_str(), file);
  std::fflush(file);
}

}  // namespace toprope::runtime
