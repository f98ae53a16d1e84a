#include "compiler/source/qualifiers.h"

namespace toprope::compiler {

bool IsAddressSpace(const Token& token) {
  return token.text.starts_with("__") && token.IsOneOf({"__gm__", "__ubuf__", "__cbuf__", "__ca__", "__cb__",
                                                        "__cc__", "__fbuf__", "__biasbuf__"});
}

bool IsTypeQualifier(const Token& token) {
  return IsAddressSpace(token) ||
         token.IsOneOf({"const", "volatile", "__restrict__", "__restrict", "__kfc_workspace__"});
}

bool IsBuiltInType(const Token& token) {
  return token.IsOneOf(
      {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"});
}

bool IsOfLaterChips(const Token& token) {
  return token.IsOneOf({"__simt_vf__", "__simd_vf__", "__simt_callee__", "__simd_callee__"});
}

bool IsExecutionSpace(const Tokens& tokens, size_t index) {
  if (tokens[index] != "[") {
    return tokens[index].IsOneOf({"__global__", "__aicore__", "__host__", "__vector__", "__cube__"}) ||
           IsOfLaterChips(tokens[index]);
  }
  const size_t close = tokens[index].partner;
  if (close != index + 2 && close != index + 4) return false;
  // An array may be indexed by a variable named aicore, but no expression goes on with a word or a '~'.
  return IsOneOf(tokens.Spell(index + 1, close),
                 {"aicore", "host, aicore", "host,aicore", "aicore, host", "aicore,host"}) &&
         (tokens[close + 1].is_word() || tokens[close + 1].IsOneOf({"~", "::"}));
}

size_t SkipBlockLocal(const Tokens& tokens, size_t index) {
  if (tokens[index] == "__BLOCK_LOCAL__") return index + 1;
  const bool is_attribute =
      tokens[index] == "[" && tokens[index + 1] == "[" && tokens[index + 2] == "block_local";
  return is_attribute ? tokens.Next(index) : index;
}

size_t AssemblyOperands(const Tokens& tokens, size_t index) {
  return tokens[index].IsOneOf({"asm", "__asm", "__asm__"}) ? tokens.FindOutside(index, index + 3, {"("})
                                                            : kNone;
}

void EraseQualifiers(const Tokens& tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (!token.text.starts_with("__") && token != "[") continue;
    if (IsAddressSpace(token) || token == "__kfc_workspace__" || IsExecutionSpace(tokens, i)) {
      edits.Erase(i, tokens.Next(i));
    } else if (token.IsOneOf({"__mix__", "__schedmode__"}) && tokens[i + 1] == "(") {
      edits.Erase(i, tokens.Next(i + 1));
    } else {
      edits.Erase(i, SkipBlockLocal(tokens, i));
    }
  }
}

}  // namespace toprope::compiler
