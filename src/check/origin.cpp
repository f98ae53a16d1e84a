#include "check/origin.h"

#include <fmt/core.h>

#include <mutex>
#include <set>
#include <tuple>

#include "isa/names.h"

namespace toprope {
namespace {

// Lines come before pointers, which differ from run to run.
auto Fields(const Origin& o) {
  return std::tuple(o.is_tail, o.store.site.line(), o.first_read.site.line(), o.clobber.site.line(),
                    o.memory.line(), o.cause, o.space, o.computed, o.store.site.code(),
                    o.first_read.site.code(), o.clobber.site.code(), o.memory.code());
}

}  // namespace

bool Origin::operator==(const Origin& other) const { return Fields(*this) == Fields(other); }

bool Precedes(const Origin& a, const Origin& b) { return Fields(a) < Fields(b); }

const Origin* Origin::Interned() const {
  static std::mutex mutex;
  static auto& origins = *new std::set<Origin, decltype(&Precedes)>(&Precedes);
  const std::lock_guard lock(mutex);
  return &*origins.insert(*this).first;
}

Finding Origin::Explain(Site site, std::string message) const {
  Finding finding{.kind = Kind::kUninitialized, .site = site, .message = std::move(message)};
  const auto note = [&](Site at, std::string text) {
    if (at.known()) finding.notes.push_back({at, std::move(text)});
  };
  if (first_read.site.known() && first_read.site != site) {
    note(first_read.site, fmt::format("{} first read the undefined bytes here", first_read.api));
  }
  switch (cause) {
    case Cause::kUnwritten:
      note(memory, space == Space::kGm
                       ? "nothing had written them since they were allocated here"
                       : fmt::format("nothing had written that part of this {} tensor", NameOf(space)));
      finding.help = space == Space::kGm ? "fresh memory is not zero: copy to it or aclrtMemset it first"
                                         : "fresh memory is not zero: write it first, or leave it out";
      break;
    case Cause::kPastAllocation:
      note(memory, "they lie past the end of this allocation");
      finding.help = "move the tail with DataCopyPad, and compute only on what it holds";
      break;
    case Cause::kClobbered:
      note(clobber.site, fmt::format("{} left them unspecified, as padding or scratch space", clobber.api));
      if (std::string_view(clobber.api) == "DataCopyPad") {
        finding.help = "DataCopyPad fills each row up to 32 bytes: skip the filler, or give it a value";
      }
      break;
    case Cause::kReserved:
      finding.kind = Kind::kCapacity;
      note(clobber.site, fmt::format("{} overwrote them: it works in the reserved end of UB", clobber.api));
      finding.help = "keep live data out of the last 8 KiB of UB while this call runs";
      break;
  }
  return finding;
}

}  // namespace toprope
