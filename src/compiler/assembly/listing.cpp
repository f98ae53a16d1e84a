#include "compiler/assembly/listing.h"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "compiler/build/inputs.h"
#include "compiler/build/toolchain.h"
#include "compiler/system.h"

namespace toprope::compiler {
namespace {

uint32_t TakeNumber(std::string_view& text) {
  text = Trim(text);
  uint32_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

Origin OriginOf(const std::string& path) {
  if (RealPath(path).starts_with(GetToolchain().include + "/")) return Origin::kSdk;
  return IsInstalled(path) || Contains(path, "/include/c++/") ? Origin::kSystem : Origin::kUser;
}

}  // namespace

Listing::Listing(std::string text) : text_(std::move(text)), lines_(Lines(text_)) {
  std::map<std::string_view, Symbol> declared;
  Symbol* current = nullptr;
  std::string_view section;
  Use place{};
  for (size_t line = 0; line < lines_.size(); ++line) {
    auto [operation, operands] = Parse(lines_[line]);
    if (IsOneOf(operation, {".section", ".text", ".data", ".bss"}))
      section = operation == ".section" ? operands : operation;
    if (operation == ".loc") {
      place.file = TakeNumber(operands);
      place.source_line = TakeNumber(operands);
      if (FileOf(place.file).origin != Origin::kUser || place.source_line == 0) continue;
      place.user_file = place.file;
      place.user_line = place.source_line;
    } else if (operation == ".file") {
      ReadFileDirective(operands);
    } else if (operation == ".type" || operation == ".globl" || operation == ".global" ||
               operation == ".weak") {
      Symbol& symbol = declared[TakeSymbol(operands)];
      symbol.is_function |= operation == ".type" && operands.ends_with("function");
      symbol.is_global |= operation != ".type";
      symbol.is_weak |= operation == ".weak";
    } else if (operation == ".set" || operation == ".comm") {
      Symbol& symbol = symbols_[TakeSymbol(operands)];
      symbol.is_writable = symbol.starts_as_zero = operation == ".comm";
      if (operation == ".set") symbol.uses.push_back({.symbol = TakeSymbol(operands), .line = line});
    } else if (operation.ends_with(':') && !operation.starts_with(".L")) {
      // GCC moves a function's unlikely paths to NAME.cold.
      const std::string_view name = operation.substr(0, operation.size() - 1);
      current = &symbols_[name.substr(0, name.find(".cold"))];
      current->starts_as_zero = section.starts_with(".bss");
      current->is_writable =
          StartsWithOneOf(section, {".bss", ".data"}) && !section.starts_with(".data.rel.ro");
      if (!Contains(name, ".cold")) place.user_line = 0;
    } else if (operation == ".size" || (operation == ".section" && operands.starts_with(".debug"))) {
      current = nullptr;
    } else if (current != nullptr &&
               (!operation.starts_with('.') || operation == ".quad" || operation == ".xword")) {
      place.line = line;
      place.is_call = IsOneOf(operation, {"call", "callq", "jmp", "bl", "b"}) && !Contains(operands, "*%");
      while (!(place.symbol = TakeSymbol(operands)).empty()) {
        if (!place.symbol.starts_with(".L")) current->uses.push_back(place);
        place.is_call = false;
      }
    }
  }
  for (auto& [name, symbol] : symbols_) {
    const Symbol& attributes = declared[name];
    symbol.is_function = attributes.is_function;
    symbol.is_global = attributes.is_global;
    symbol.is_weak = attributes.is_weak;
  }
}

// .file NUMBER ["FOLDER"] "NAME"
void Listing::ReadFileDirective(std::string_view operands) {
  if (operands.starts_with('"')) return;
  File& file = files_[TakeNumber(operands)];
  std::string folder;
  while ((operands = Trim(operands)).starts_with('"'))
    folder = std::exchange(file.name, TakeQuoted(operands));
  if (!folder.empty() && !file.name.starts_with('/') && RealPath(folder) != RealPath(".")) {
    file.name = folder + "/" + file.name;
  }
  file.origin = OriginOf(file.name);
}

const Listing::File& Listing::FileOf(uint32_t number) const {
  static const File unknown;
  const auto found = files_.find(number);
  return found == files_.end() ? unknown : found->second;
}

Statement Parse(std::string_view line) {
  line = Trim(line);
  if (line.starts_with('#') || line.starts_with("//")) return {};
  const size_t end = std::min(line.find_first_of(" \t"), line.size());
  const std::string_view operands = line.substr(end);
  // Clang comments its output.
  const size_t comment =
      Contains(operands, "\"") ? operands.npos : std::min(operands.find(" # "), operands.find("//"));
  return {line.substr(0, end), Trim(operands.substr(0, comment))};
}

std::string_view TakeSymbol(std::string_view& operands) {
  const auto in_name = [](char c) { return IsWordCharacter(c) || c == '.'; };
  for (;;) {
    const auto begin = std::find_if(operands.begin(), operands.end(), in_name);
    const auto end = std::find_if_not(begin, operands.end(), in_name);
    // Registers, relocation kinds and numbers are no names.
    const bool is_name =
        begin == end || ((begin == operands.begin() || (begin[-1] != '%' && begin[-1] != '@')) &&
                         *begin != '$' && (*begin < '0' || *begin > '9'));
    operands = {end, operands.end()};
    if (is_name) return {begin, end};
  }
}

std::string Demangle(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('.')));
  char* demangled =
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr;
  if (demangled != nullptr) name = demangled;
  std::free(demangled);
  return name;
}

}  // namespace toprope::compiler
