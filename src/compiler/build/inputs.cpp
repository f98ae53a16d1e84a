#include "compiler/build/inputs.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <set>
#include <utility>

#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

// A state begins with the way in which it was taken.
constexpr char kByStamp = 's';
constexpr char kByContent = 'c';
constexpr char kByKind = 'k';
constexpr std::string_view kFolder = "kd";

std::string StateOf(const std::string& path, char way) {
  if (way == kByStamp) return way + StampOf(path);
  if (way == kByKind) {
    struct stat status;
    return stat(path.c_str(), &status) != 0 ? "k" : S_ISDIR(status.st_mode) ? std::string(kFolder) : "kf";
  }
  const auto content = TryReadFile(path);
  return way + (content ? Digest(*content) : "");
}

}  // namespace

Inputs::Inputs() { clock_gettime(CLOCK_REALTIME, &start_); }

void Inputs::AddFiles(const Strings& paths) {
  for (const std::string& path : paths) {
    // A user's file may be saved twice within one tick of a file system's clock, so its bytes are compared.
    const bool by_stamp = IsInstalled(path) || Contains(NameOf(path), ".so");
    states_[path] = StateOf(path, by_stamp ? kByStamp : kByContent);
    struct stat status;
    reusable_ =
        reusable_ && stat(path.c_str(), &status) == 0 && !Contains(path, "\n") &&
        std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) <= std::pair(start_.tv_sec, start_.tv_nsec);
  }
}

void Inputs::AddRivals(const Strings& files, const Strings& folders) {
  // How a file was named in its #include is not known, so every tail of its path is tried.
  std::set<std::string_view> names;
  for (std::string_view name : files) {
    for (size_t slash = 0; slash != name.npos; name.remove_prefix(slash + 1)) {
      slash = name.find('/');
      if (slash != 0) names.insert(name);
    }
  }
  for (const std::string& folder : std::set(folders.begin(), folders.end())) {
    for (const std::string_view name : names) {
      // One missing folder vouches for all the files that it would hold.
      std::string path = fmt::format("{}/{}", folder, name.substr(0, name.find('/')));
      if (Contains(name, "/") && Watch(path) == kFolder) path = fmt::format("{}/{}", folder, name);
      Watch(path);
    }
  }
}

const std::string& Inputs::Watch(const std::string& path) {
  const auto [place, is_new] = states_.try_emplace(path);
  if (is_new) place->second = StateOf(path, kByKind);
  return place->second;
}

std::string Inputs::Save() const {
  std::string saved;
  for (const auto& [path, state] : states_) saved += fmt::format("{} {}\n", state, path);
  return saved + "end\n";
}

bool Inputs::AreUnchanged(std::string_view saved) {
  for (const std::string_view line : Lines(saved)) {
    const size_t space = line.find(' ');
    if (space == line.npos) return line == "end";
    if (line.substr(0, space) != StateOf(std::string(line.substr(space + 1)), line[0])) break;
  }
  return false;
}

Strings ReadDependencyFile(const std::string& path) {
  const std::string text = ReadFile(path) + "\n";
  Strings files;
  std::string name;
  for (size_t i = text.find(": ") + 1; i < text.size(); ++i) {
    const char c = text[i];
    const char next = text[i + 1];
    if ((c == '\\' && (next == ' ' || next == '#')) || (c == '$' && next == '$')) {
      name += text[++i];
    } else if (c == ' ' || c == '\n' || (c == '\\' && next == '\n')) {
      if (!name.empty()) files.push_back(std::exchange(name, ""));
      if (c == '\n') break;
      i += c == '\\';
    } else {
      name += c;
    }
  }
  return files;
}

bool IsInstalled(std::string_view path) {
  const Toolchain& toolchain = GetToolchain();
  const auto is_under = [&](const std::string& folder) {
    return path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
  };
  return StartsWithOneOf(path,
                         {"/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/bin/", "/lib/", "/lib64/"}) ||
         is_under(toolchain.include) || is_under(toolchain.forwarding) || is_under(toolchain.lib);
}

std::string StampOf(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{}.{}.{}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string Digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace toprope::compiler
