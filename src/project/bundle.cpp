#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "project/project.h"
#include "register/tilingdata_base.h"

namespace toprope::project {
namespace {

namespace fs = std::filesystem;

void AddFile(Bundle& bundle, const fs::path& path) {
  const std::string name = path.lexically_normal();
  if (!compiler::IsFile(name) || bundle.files.contains(name)) return;
  std::string& text = bundle.files[name] = compiler::ReadFile(name);
  if (text.starts_with(compiler::kByteOrderMark)) text.erase(0, compiler::kByteOrderMark.size());
  std::erase(text, '\0');
  for (std::string_view line : compiler::Lines(text)) {
    if (!compiler::Trim(line).starts_with('#') || compiler::TakeWord(line) != "include") continue;
    line = compiler::Trim(line);
    if (line.empty()) continue;
    const std::string_view header = line.substr(1, line.find_first_of("\">", 1) - 1);
    AddFile(bundle, fs::path(name).parent_path() / header);
    AddFile(bundle, fs::path(bundle.file).parent_path() / header);
  }
}

// Only those in `pending` are written. A nested class that nobody registered is one of the library's.
std::string Declare(const optiling::TilingDef& tiling, std::set<std::string>& pending) {
  if (pending.erase(tiling.GetTilingClassName()) == 0) return "";
  std::string nested;
  std::string fields;
  for (const optiling::TilingDef::Field& field : FieldsOf(tiling)) {
    if (field.nested != 0) nested += Declare(NestedOf(tiling, field), pending);
    fields += fmt::format("  {}{} {}{};\n", field.offset % 8 == 0 ? "alignas(8) " : "",
                          field.nested != 0 ? NestedOf(tiling, field).GetTilingClassName() : field.type,
                          field.name, field.count > 0 ? fmt::format("[{}]", field.count) : "");
  }
  return fmt::format("{}struct {} {{\n{}}};\n", nested, tiling.GetTilingClassName(), fields);
}

}  // namespace

Bundle MakeBundle(const std::string& type, const std::string& function, const std::string& file) {
  Bundle bundle{.function = function, .file = file};
  AddFile(bundle, file);
  std::set<std::string> pending;
  for (const TilingClass* entry : RegisteredTilingClasses())
    pending.insert(entry->make()->GetTilingClassName());
  for (const TilingClass* entry : RegisteredTilingClasses()) {
    if (entry->key != type && !std::string_view(entry->key).starts_with(type + "_")) continue;
    const auto tiling = entry->make();
    bundle.tiling_structs += Declare(*tiling, pending);
    if (entry->key == type)
      bundle.tiling_structs +=
          fmt::format("#define TOPROPE_TILING_STRUCT {}\n", tiling->GetTilingClassName());
  }
  return bundle;
}

std::string Bundle::Pack() const {
  Strings parts = {function, file, tiling_structs};
  for (const auto& [path, text] : files) compiler::Append(parts, {path, text});
  return compiler::Join(parts, {"\0", 1});
}

Bundle Bundle::Unpack(std::string_view bytes) {
  const auto take = [&] {
    std::string part(bytes.substr(0, bytes.find('\0')));
    bytes.remove_prefix(std::min(part.size() + 1, bytes.size()));
    return part;
  };
  Bundle bundle{take(), take(), take()};
  while (!bytes.empty()) {
    const std::string path = take();
    bundle.files[path] = take();
  }
  return bundle;
}

}  // namespace toprope::project
