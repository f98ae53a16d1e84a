#include "compiler/source/edits.h"

#include <algorithm>

namespace toprope::compiler {
namespace {

// Keeps the line breaks and line markers of the text between two tokens, but not its pragmas.
void AppendLayout(std::string_view gap, std::string& out) {
  for (size_t at = gap.find('\n'); at != gap.npos; at = gap.find('\n', at + 1)) {
    const std::string_view line = gap.substr(at + 1, gap.find('\n', at + 1) - at - 1);
    out += '\n';
    if (line.starts_with("# ")) out += line;
  }
}

}  // namespace

void Edits::Erase(size_t begin, size_t end) {
  // Spaces keep the columns of what follows.
  for (size_t i = begin; i < end; ++i) Replace(i, std::string(tokens_[i].text.size(), ' '));
}

void Edits::ReplaceInside(size_t open, std::string_view text) { edits_[open].inside = text; }

std::string Edits::Apply() const {
  std::string out;
  out.reserve(tokens_.text().size());
  const char* copied = tokens_.text().data();
  size_t resume = 0;
  for (const auto& [index, edit] : edits_) {
    if (index < resume) continue;
    const Token& token = tokens_[index];
    out.append(copied, token.text.data()).append(edit.before);
    out.append(edit.replacement ? *edit.replacement : token.text);
    out.append(edit.inside ? *edit.inside : edit.after);
    copied = token.text.end();
    if (!edit.inside) continue;
    for (size_t i = index + 1; i <= token.partner; ++i) {
      AppendLayout({tokens_[i - 1].text.end(), tokens_[i].text.begin()}, out);
      out.append(std::count(tokens_[i].text.begin(), tokens_[i].text.end(), '\n'), '\n');
    }
    resume = token.partner;
    copied = tokens_[resume].text.data();
  }
  return out.append(copied, tokens_.text().data() + tokens_.text().size());
}

}  // namespace toprope::compiler
