#include "compiler/build/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <utility>

#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kDefaultLimitMiB = 1024;
constexpr size_t kKeyLength = 32;
constexpr time_t kSecondsBetweenTrims = 60;
constexpr time_t kSecondsInUse = 600;  // A folder touched so lately may be part of a compilation under way.

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool MakeWritable(const std::string& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

std::string ChooseFolder() {
  if (const std::string chosen = Variable("TOPROPE_CACHE"); !chosen.empty()) {
    if (!MakeWritable(chosen))
      throw Error("TOPROPE_CACHE is '" + chosen + "', which is not a writable folder");
    return RealPath(chosen);
  }
  const std::string base = Variable("XDG_CACHE_HOME");
  const std::string usual = (base.starts_with('/') ? base : Variable("HOME") + "/.cache") + "/toprope";
  if (usual != "/.cache/toprope" && MakeWritable(usual)) return RealPath(usual);

  // Build containers often have no home. Programs are run from here, so nobody else may own it.
  std::string spare = fmt::format("{}/toprope-{}", fs::temp_directory_path().string(), getuid());
  mkdir(spare.c_str(), S_IRWXU);
  struct stat status;
  if (lstat(spare.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid())
    return spare;
  throw Error("cannot write to " + usual + "; set TOPROPE_CACHE to a folder for compiled code");
}

std::string LinkOf(const Strings& recipe) {
  static const std::string common = [] {
    const Toolchain& toolchain = GetToolchain();
    Strings parts = {toolchain.root, toolchain.compiler, StampOf(toolchain.compiler)};
    for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH",
                             "GCC_EXEC_PREFIX", "LD_RUN_PATH"}) {
      parts.push_back(Variable(name));
    }
    return Join(parts, "\n");
  }();
  return CacheFolder() + "/" + Digest(common + Join(recipe, std::string(1, '\0')));
}

struct Stored {
  time_t used;
  uint64_t bytes;
  std::string folder;
};

// The folder may be one that the user keeps other things in, so only names of the cache's own form count.
std::vector<Stored> ListEntries() {
  std::vector<Stored> entries;
  std::error_code ignored;
  for (const auto& item : fs::directory_iterator(CacheFolder(), ignored)) {
    const std::string name = item.path().filename();
    struct stat status;
    if (name.find_first_not_of("0123456789abcdef") != kKeyLength ||
        !name.substr(kKeyLength).starts_with(".entry.") || lstat(item.path().c_str(), &status) != 0) {
      continue;
    }
    Stored& entry = entries.emplace_back(Stored{status.st_mtime, 0, item.path()});
    for (fs::directory_iterator file(item.path(), ignored); file != fs::end(file); file.increment(ignored)) {
      if (lstat(file->path().c_str(), &status) == 0) entry.bytes += status.st_size;
    }
  }
  return entries;
}

std::string LinkOfFolder(const std::string& folder) { return folder.substr(0, folder.rfind(".entry.")); }

void Trim() {
  const std::string marker = CacheFolder() + "/last-trim";
  const time_t now = time(nullptr);
  struct stat status;
  if (stat(marker.c_str(), &status) == 0 && std::abs(now - status.st_mtime) < kSecondsBetweenTrims) return;
  WriteFile(marker, "\n");

  std::vector<Stored> entries = ListEntries();
  std::sort(entries.begin(), entries.end(), [](const Stored& a, const Stored& b) { return a.used > b.used; });
  uint64_t kept = 0;
  for (const Stored& entry : entries) {
    const std::string link = LinkOfFolder(entry.folder);
    const bool is_current = RealPath(link) == entry.folder;
    if (now - entry.used < kSecondsInUse || (is_current && kept + entry.bytes <= CacheLimitBytes())) {
      kept += entry.bytes;
      continue;
    }
    std::error_code ignored;
    if (is_current) fs::remove(link, ignored);
    fs::remove(link + ".lock", ignored);
    fs::remove_all(entry.folder, ignored);
  }
}

}  // namespace

std::optional<Entry> Entry::Find(const Strings& recipe) {
  Entry entry(RealPath(LinkOf(recipe)), false);
  if (entry.folder_.empty() || !Inputs::AreUnchanged(TryReadFile(entry.Path("inputs")).value_or("")))
    return {};
  utimensat(AT_FDCWD, entry.folder_.c_str(), nullptr, 0);
  return entry;
}

Entry Entry::Begin(const Strings& recipe) {
  std::string folder = LinkOf(recipe) + ".entry.XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw Error(fmt::format("cannot write to {}: {}", CacheFolder(), std::strerror(errno)));
  }
  return {std::move(folder), true};
}

Entry::Entry(Entry&& other) noexcept
    : folder_(std::move(other.folder_)), temporary_(std::exchange(other.temporary_, false)) {}

Entry& Entry::operator=(Entry&& other) noexcept {
  std::swap(folder_, other.folder_);
  std::swap(temporary_, other.temporary_);
  return *this;
}

Entry::~Entry() {
  std::error_code ignored;
  if (temporary_) fs::remove_all(folder_, ignored);
}

void Entry::Publish(const Inputs& inputs) {
  temporary_ = false;
  if (inputs.reusable()) {
    WriteFile(Path("inputs"), inputs.Save());
    fs::create_symlink(NameOf(folder_), Path("link"));
    fs::rename(Path("link"), LinkOfFolder(folder_));
  }
  Trim();
}

RecipeLock::RecipeLock(const Strings& recipe)
    : descriptor_(open((LinkOf(recipe) + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  // Where locks do not work, the work is merely repeated.
  flock(descriptor_, LOCK_EX);
}

RecipeLock::~RecipeLock() { close(descriptor_); }

bool IsInCache(const std::string& path) {
  return path.starts_with(CacheFolder() + "/") && Contains(NameOf(FolderOf(path)), ".entry.");
}

const std::string& CacheFolder() {
  static const std::string folder = ChooseFolder();
  return folder;
}

uint64_t CacheLimitBytes() {
  const std::string text = Variable("TOPROPE_CACHE_MIB");
  uint32_t mebibytes = kDefaultLimitMiB;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mebibytes);
  if (!text.empty() && (error != std::errc() || *end != '\0')) {
    throw Error("TOPROPE_CACHE_MIB is '" + text + "', but must be a whole number");
  }
  return uint64_t{mebibytes} << 20;
}

uint64_t CacheBytes() {
  uint64_t bytes = 0;
  for (const Stored& entry : ListEntries()) bytes += entry.bytes;
  return bytes;
}

}  // namespace toprope::compiler
