// The words that Ascend C adds to C++.
#pragma once

#include "compiler/source/edits.h"
#include "compiler/source/tokens.h"

namespace toprope::compiler {

bool IsAddressSpace(const Token& token);
bool IsTypeQualifier(const Token& token);
bool IsBuiltInType(const Token& token);

// The qualifiers of dav-3510, which the host pass of a file for several chips may see.
bool IsOfLaterChips(const Token& token);

// True at __aicore__ and its kin, and at the '[' of the older [aicore] and [host, aicore].
bool IsExecutionSpace(const Tokens& tokens, size_t index);

// The end of __BLOCK_LOCAL__ or [[block_local]] at `index`, or `index` if neither is there.
size_t SkipBlockLocal(const Tokens& tokens, size_t index);

// The '(' of the asm statement at `index`, or kNone.
size_t AssemblyOperands(const Tokens& tokens, size_t index);

void EraseQualifiers(const Tokens& tokens, Edits& edits);

}  // namespace toprope::compiler
