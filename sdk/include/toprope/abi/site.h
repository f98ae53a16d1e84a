// Where in the user's program something happened.
#pragma once

#include <cstdint>

namespace toprope {

// A source line, or a code address that is turned into one only when a finding needs it.
class Site {
 public:
  // Explicit, so that a user's `{}` never matches the hidden last parameter of an API.
  explicit constexpr Site() = default;

  // As a default argument, this is the caller's line.
  static constexpr Site Here(const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
    return {file, line};
  }
  // `address` is a return address into the user's code.
  static constexpr Site OfCode(const void* address) { return {address, 0}; }

  constexpr bool known() const { return where_ != nullptr; }
  constexpr bool is_code() const { return line_ == 0; }
  constexpr const void* code() const { return where_; }
  const char* file() const { return static_cast<const char*>(where_); }
  constexpr uint32_t line() const { return line_; }

  friend constexpr bool operator==(Site a, Site b) { return a.where_ == b.where_ && a.line_ == b.line_; }
  friend constexpr bool operator!=(Site a, Site b) { return !(a == b); }

 private:
  constexpr Site(const void* where, uint32_t line) : where_(where), line_(line) {}

  const void* where_ = nullptr;
  uint32_t line_ = 0;
};

// A call of the kernel API, under the name that the user wrote.
struct Call {
  const char* api;
  Site site;
};

}  // namespace toprope
