#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/lifetime.h"

using namespace toprope;
using namespace toprope::runtime;

namespace {

uint64_t initializations = 0;
bool finalized = false;

// The configuration's numbers are usually written as strings.
int32_t NumberOf(Request& r, const nlohmann::json& value, const char* key) {
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    r.Refuse(ACL_ERROR_INVALID_PARAM,
             fmt::format("needs a number for {} in its configuration, not {}", key, text));
  }
  return number;
}

void Configure(Request& r, const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || !std::filesystem::is_regular_file(path)) {
    r.Refuse(ACL_ERROR_INVALID_FILE, fmt::format("cannot read its configuration file {}", path));
  }
  const std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string::npos) return;
  nlohmann::json config;
  try {
    config = nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    r.Refuse(ACL_ERROR_PARSE_FILE, fmt::format("cannot parse {}: {}", path, error.what()));
  }
  if (!config.is_object()) r.Refuse(ACL_ERROR_PARSE_FILE, fmt::format("needs a JSON object in {}", path));
  for (const auto& [key, value] : config.items()) {
    if (key == "defaultDevice" && value.contains("default_device")) {
      const int32_t device = NumberOf(r, value["default_device"], "default_device");
      r.DeviceOf(device);
      DefaultDevice() = device;
    } else if (key == "err_msg_mode") {
      ShareErrorMessages(NumberOf(r, value, "err_msg_mode") == 1);
    } else if ((key == "dump" || key == "profiler") && !value.empty()) {
      r.Tell({.kind = Kind::kUnsupported,
              .severity = Severity::kWarning,
              .site = r.call.site,
              .message = fmt::format(
                  "Toprope does not model the \"{}\" section of {}, and writes no such files", key, path)});
    }
  }
}

void Finalize(Request& r, bool all) {
  if (finalized) r.Refuse(ACL_ERROR_REPEAT_FINALIZE, "was already called");
  initializations = all || initializations == 0 ? 0 : initializations - 1;
  if (initializations > 0) return;
  finalized = true;
  DefaultDevice().reset();
}

}  // namespace

aclError aclInit(const char* configPath) {
  return Serve([&](Request& r) {
    if (initializations > 0) {
      ++initializations;
      r.Refuse(ACL_ERROR_REPEAT_INITIALIZE, "was already called");
    }
    if (configPath != nullptr && *configPath != '\0') Configure(r, configPath);
    initializations = 1;
    finalized = false;
  });
}

aclError aclFinalize() {
  return Serve([&](Request& r) { Finalize(r, true); });
}

aclError aclFinalizeReference(uint64_t* refCount) {
  return Serve([&](Request& r) {
    Finalize(r, false);
    if (refCount != nullptr) *refCount = initializations;
  });
}
