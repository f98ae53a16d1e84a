// Keeps what was compiled, for any number of processes at once.
//
// An entry is a folder that never changes once a link named after its key points to it. A newer result moves
// the link and leaves the old folder to whoever is still using it. The least recently used folders go when
// the cache outgrows its limit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/build/inputs.h"
#include "compiler/text.h"

namespace toprope::compiler {

class Entry {
 public:
  // `recipe` is everything but files that decides the result. The host compiler's identity is added to it.
  static std::optional<Entry> Find(const Strings& recipe);

  // A new, empty folder, which goes away with the object unless it is published.
  static Entry Begin(const Strings& recipe);

  Entry(Entry&& other) noexcept;
  Entry& operator=(Entry&& other) noexcept;
  ~Entry();

  const std::string& folder() const { return folder_; }
  std::string Path(std::string_view name) const { return folder_ + "/" + std::string(name); }

  // Keeps the folder. Find returns it for as long as the inputs stay as they are.
  void Publish(const Inputs& inputs);

 private:
  Entry(std::string folder, bool temporary) : folder_(std::move(folder)), temporary_(temporary) {}

  std::string folder_;
  bool temporary_;
};

// While one lives, other processes wait to make one for the same recipe, and so do not repeat long work.
class RecipeLock {
 public:
  explicit RecipeLock(const Strings& recipe);
  ~RecipeLock();
  RecipeLock(const RecipeLock&) = delete;
  RecipeLock& operator=(const RecipeLock&) = delete;

 private:
  int descriptor_;
};

// Whether the file belongs to an entry. The cache's folder may hold others.
bool IsInCache(const std::string& path);

const std::string& CacheFolder();
uint64_t CacheLimitBytes();
uint64_t CacheBytes();

}  // namespace toprope::compiler
