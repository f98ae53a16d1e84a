// The host compiler's assembly output, read only for its symbols and source lines, which look alike on every
// processor.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/text.h"

namespace toprope::compiler {

// Whose source a line of assembly came from.
enum class Origin : uint8_t { kUser, kSystem, kSdk };

struct Use {
  std::string_view symbol;
  size_t line;  // In the listing.
  bool is_call;
  uint32_t file;
  uint32_t source_line;
  // The last line of the user's in the same function, for code inlined from a header.
  uint32_t user_file;
  uint32_t user_line;
};

struct Symbol {
  bool is_function = false;
  bool is_global = false;
  bool is_weak = false;
  bool is_writable = false;
  bool starts_as_zero = false;
  std::vector<Use> uses;  // Of other symbols, by this one's code or data.
};

class Listing {
 public:
  explicit Listing(std::string text);
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;

  struct File {
    std::string name;
    Origin origin = Origin::kSdk;
  };

  const std::vector<std::string_view>& lines() const { return lines_; }
  const std::map<std::string_view, Symbol>& symbols() const { return symbols_; }  // Those that it defines.
  const File& FileOf(uint32_t number) const;

 private:
  void ReadFileDirective(std::string_view operands);

  std::string text_;
  std::vector<std::string_view> lines_;
  std::map<std::string_view, Symbol> symbols_;
  std::map<uint32_t, File> files_;
};

struct Statement {
  std::string_view operation;  // A mnemonic, a directive, or a label with its colon.
  std::string_view operands;
};
Statement Parse(std::string_view line);

// Removes the first name from `operands`, with whatever precedes it. Empty when none is left.
std::string_view TakeSymbol(std::string_view& operands);

// The name as the user would write it, parameters included.
std::string Demangle(std::string_view symbol);

}  // namespace toprope::compiler
