#include "base/symbolize.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include BACKTRACE_HEADER

namespace toprope {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestSource = 64 << 20;

struct Cache {
  std::mutex mutex;
  backtrace_state* debug_info = nullptr;
  uint64_t modules_loaded = 0;
  std::map<std::string, std::string> user_files;
  std::map<std::string, std::vector<std::string>> sources;
};

Cache& GetCache() {
  static Cache& cache = *new Cache;  // Findings are still reported while the process exits.
  return cache;
}

bool IsLibraryHeader(const fs::path& file) {
  if (file.native().starts_with("/usr/include/") || file.native().starts_with("/usr/lib/")) return true;
  std::error_code ignored;
  for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "toprope/abi/site.h", ignored)) return true;
  }
  return false;
}

// How a message spells the file, or nothing if it is not the user's.
const std::string& UserFile(Cache& cache, const char* name) {
  const auto [entry, added] = cache.user_files.try_emplace(name);
  const fs::path file = fs::path(name).lexically_normal();
  if (added && !IsLibraryHeader(file)) {
    std::error_code ignored;
    const fs::path relative = file.lexically_relative(fs::current_path(ignored));
    entry->second = relative.empty() || *relative.begin() == ".." ? file : relative;
  }
  return entry->second;
}

// "Compute" from the symbol of `void Kernel<float>::Compute<2>(int)`.
std::string PlainName(const char* symbol) {
  if (symbol == nullptr) return "";
  const std::unique_ptr<char, decltype(&free)> demangled(
      symbol[0] == '_' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr, &free);
  std::string name;
  int depth = 0;
  for (const char c : std::string_view(demangled ? demangled.get() : symbol)) {
    if (c == '<' || c == '(' || c == '{' || c == '[') ++depth;
    if (depth == 0) name += c;
    if (c == '>' || c == ')' || c == '}' || c == ']') --depth;
  }
  if (name.ends_with(" const")) name.resize(name.rfind(' '));
  return name.substr(name.find_last_of(": ") + 1);
}

void IgnoreError(void*, const char*, int) {}

// libbacktrace reads the list of modules once, so it starts again after one was loaded.
backtrace_state* DebugInfo(Cache& cache) {
  uint64_t loaded = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* count) {
        *static_cast<uint64_t*>(count) = info->dlpi_adds;
        return 1;
      },
      &loaded);
  if (cache.debug_info == nullptr || loaded != cache.modules_loaded) {
    cache.debug_info = backtrace_create_state(nullptr, 0, IgnoreError, nullptr);
    cache.modules_loaded = loaded;
  }
  return cache.debug_info;
}

// Toprope's own code, or the system's, which has line tables on some machines.
bool IsLibrary(const char* module) {
  Dl_info own{};
  dladdr(reinterpret_cast<const void*>(&IgnoreError), &own);
  const std::string name = fs::path(module).filename();
  return std::string_view(module) == own.dli_fname ||
         std::ranges::any_of(std::array{"libc.so", "libm.so", "libstdc++.so", "ld-linux"},
                             [&](const char* system) { return name.starts_with(system); });
}

thread_local bool hiding_libraries = false;

int AddFrame(void* frames, uintptr_t, const char* file, int line, const char* function) {
  if (file == nullptr || line <= 0) return 0;
  if (const std::string& name = UserFile(GetCache(), file); !name.empty()) {
    static_cast<std::vector<Location>*>(frames)->push_back(
        {name, static_cast<uint32_t>(line), PlainName(function)});
  }
  return 0;
}

}  // namespace

std::vector<Location> UserFrames(std::span<const void* const> return_addresses) {
  Cache& cache = GetCache();
  const std::lock_guard lock(cache.mutex);
  std::vector<Location> frames;
  for (const void* address : return_addresses) {
    const uintptr_t call = reinterpret_cast<uintptr_t>(address) - 1;
    hiding_libraries = true;
    backtrace_pcinfo(DebugInfo(cache), call, AddFrame, IgnoreError, &frames);
    hiding_libraries = false;
    if (!frames.empty() && frames.back().function == "main") break;
  }
  return frames;
}

Location Locate(Site site) {
  if (!site.known()) return {};
  if (site.is_code()) {
    const void* address = site.code();
    const std::vector<Location> frames = UserFrames({&address, 1});
    return frames.empty() ? Location{} : frames.front();
  }
  Cache& cache = GetCache();
  const std::lock_guard lock(cache.mutex);
  const std::string& file = UserFile(cache, site.file());
  return file.empty() ? Location{} : Location{file, site.line()};
}

std::string Where(Site site) {
  const Location location = Locate(site);
  return location.known() ? fmt::format("{}:{}", location.file, location.line) : "an unknown line";
}

const std::vector<std::string>& SourceLines(const std::string& file) {
  Cache& cache = GetCache();
  const std::lock_guard lock(cache.mutex);
  const auto [entry, added] = cache.sources.try_emplace(file);
  std::error_code not_a_file;
  if (added && fs::file_size(file, not_a_file) <= kLargestSource) {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
      if (line.ends_with('\r')) line.pop_back();
      if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
      entry->second.push_back(std::move(line));
    }
  }
  return entry->second;
}

}  // namespace toprope

// libbacktrace reads the debug information of every module that this shows it, which for the C library alone
// takes a tenth of a second.
using ModuleVisitor = int (*)(dl_phdr_info*, size_t, void*);
extern "C" int __real_dl_iterate_phdr(ModuleVisitor visit, void* data);
extern "C" int __wrap_dl_iterate_phdr(ModuleVisitor visit, void* data) {
  if (!toprope::hiding_libraries) return __real_dl_iterate_phdr(visit, data);
  std::pair caller(visit, data);
  return __real_dl_iterate_phdr(
      [](dl_phdr_info* module, size_t size, void* opaque) {
        const auto [original, its_data] = *static_cast<std::pair<ModuleVisitor, void*>*>(opaque);
        return toprope::IsLibrary(module->dlpi_name) ? 0 : original(module, size, its_data);
      },
      &caller);
}
