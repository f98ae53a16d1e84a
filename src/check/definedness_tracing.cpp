// Definedness's part that reads: which undefined bytes an instruction takes in, and where they go.
#include <fmt/core.h>

#include "check/definedness.h"
#include "isa/names.h"

namespace toprope {
namespace {

uint64_t Divide(uint64_t offset, uint32_t bytes) {
  return (bytes & (bytes - 1)) == 0 ? offset >> std::countr_zero(bytes) : offset / bytes;
}

Place Advanced(Place place, uint64_t bytes) { return {place.space, place.address + bytes}; }

}  // namespace

const Origin* Definedness::AfterRead(const Origin* origin, Space space, uint64_t address, bool computing) {
  if (origin != nullptr && origin->first_read.site.known() && (origin->computed || !computing)) return origin;
  const Access* source = origin == nullptr ? AccessAt(space, address, false) : nullptr;
  const Allocation* allocation = source == nullptr ? nullptr : source->allocation;
  const Site memory = allocation != nullptr ? allocation->site
                      : source != nullptr   ? source->view->origin
                                            : Site();
  const bool padding = allocation != nullptr && address >= allocation->address + allocation->bytes;
  const int variant =
      kRead + (computing ? kComputing : 0) + (padding ? kPadding : 0) + static_cast<int>(space) * 32;
  return Remember(origin, memory, variant, [&] {
    Origin next = origin != nullptr ? *origin : Origin{.space = space, .memory = memory};
    if (padding) next.cause = Origin::Cause::kPastAllocation;
    if (!next.first_read.site.known()) next.first_read = instruction_->call;
    next.computed |= computing;
    return next;
  });
}

// Calls visit(offsets from `from`, bits, origin), with the origin as it is once this instruction has read it.
template <typename Visit>
void Definedness::ForEachUndefined(Place from, uint64_t bytes, bool computing, Visit visit) {
  if (bytes == 0) return;
  const Origin *before = nullptr, *after = nullptr;
  const auto pass_on = [&](Interval at, uint8_t bits, const Origin* origin) {
    if (origin == nullptr || origin != before)
      after = AfterRead(before = origin, from.space, at.begin, computing);
    visit(Interval{at.begin - from.address, at.end - from.address}, bits, after);
  };
  const Interval range{from.address, from.address + bytes};
  if (from.space != Space::kGm) {
    const LocalShadow& shadow = LocalOf(from.space);
    if (shadow.MayBeUndefined(range)) shadow.ForEachUndefined(range, pass_on);
    return;
  }
  const Access* source = AccessAt(Space::kGm, from.address, false);
  if (source == nullptr || !ShadowOf(*source->allocation)) return;
  const uint64_t base = source->allocation->address;
  ShadowOf(*source->allocation)
      ->ForEachUndefined(InAllocation(*source->allocation, range), [&](Interval at, const Origin* origin) {
        pass_on({base + at.begin, base + at.end}, 0xFF, origin);
      });
}

inline void Definedness::AddTaint(Place to, uint64_t bytes, const Origin* origin, uint8_t bits) {
  if (!taints_.empty()) {
    Taint& last = taints_.back();
    if (last.space == to.space && last.origin == origin && last.bits == bits &&
        to.address >= last.bytes.begin && to.address <= last.bytes.end) {
      return last.bytes.Include({to.address, to.address + bytes});
    }
  }
  Taint& taint = taints_.emplace_back();
  taint.space = to.space;
  taint.bits = bits;
  taint.bytes = {to.address, to.address + bytes};
  taint.origin = origin;
}

void Definedness::Derive(Place to, uint32_t to_bytes, Place from, uint32_t from_bytes, uint64_t count) {
  ForEachUndefined(from, from_bytes * count, true, [&](Interval at, uint8_t, const Origin* origin) {
    const uint64_t first = Divide(at.begin, from_bytes), last = Divide(at.end - 1, from_bytes);
    AddTaint(Advanced(to, first * to_bytes), (last - first + 1) * to_bytes, origin);
  });
}

void Definedness::DeriveBits(Place to, uint64_t first_bit, Place from, uint32_t from_bytes, uint64_t count) {
  ForEachUndefined(from, from_bytes * count, true, [&](Interval at, uint8_t, const Origin* origin) {
    const Interval bits{first_bit + at.begin / from_bytes, first_bit + (at.end - 1) / from_bytes + 1};
    for (uint64_t byte = bits.begin / 8; byte * 8 < bits.end; ++byte) {
      AddTaint(Advanced(to, byte), 1, origin, BitsInWord(bits, byte / 8) >> byte % 8 * 8);
    }
  });
}

void Definedness::DeriveFromBits(Place to, uint32_t to_bytes, Place from, uint64_t first_bit,
                                 uint64_t count) {
  const Interval used{first_bit % 8, first_bit % 8 + count};
  const auto taint = [&](Interval bits, const Origin* origin) {
    if (!bits.Meets(used)) return;
    bits = bits.Within(used);
    AddTaint(Advanced(to, (bits.begin - used.begin) * to_bytes), bits.bytes() * to_bytes, origin);
  };
  ForEachUndefined(Advanced(from, first_bit / 8), (used.end + 7) / 8, true,
                   [&](Interval at, uint8_t bits, const Origin* origin) {
                     if (bits == 0xFF) return taint({at.begin * 8, at.end * 8}, origin);
                     ForEachStretch(bits, at.begin * 8, [&](Interval stretch) { taint(stretch, origin); });
                   });
}

void Definedness::Copy(Place to, Place from, uint64_t bytes) {
  ForEachUndefined(from, bytes, false, [&](Interval at, uint8_t bits, const Origin* origin) {
    AddTaint(Advanced(to, at.begin), at.bytes(), origin, bits);
  });
}

bool Definedness::IsDefined(Place from, uint64_t bytes) {
  if (from.space != Space::kGm && !LocalOf(from.space).MayBeUndefined({from.address, from.address + bytes}))
    return true;
  bool defined = true;
  ForEachUndefined(from, bytes, false, [&](Interval, uint8_t, const Origin*) { defined = false; });
  return defined;
}

void Definedness::UseAsAddress(Place from, uint64_t bytes) {
  ForEachUndefined(from, bytes, true, [&](Interval, uint8_t, const Origin* origin) {
    Report(*origin, Severity::kError,
           [&] { return fmt::format("{} takes an address from undefined data", instruction_->call.api); });
  });
}

void Definedness::TraceWithoutTracer() {
  const Origin* found = nullptr;
  for (const Access& access : instruction_->accesses) {
    if (!access.reads() || access.mode == Mode::kAtomic) continue;
    access.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
      if (found != nullptr) return;
      ForEachUndefined(At(*access.view, offset), bytes, true,
                       [&](Interval, uint8_t, const Origin* origin) { found = origin; });
    });
  }
  if (found == nullptr) return;
  for (const Access& access : instruction_->accesses) {
    if (!access.writes() || access.mode == Mode::kClobber) continue;
    access.layout.ForEachRun(
        [&](uint64_t offset, uint64_t bytes) { AddTaint(At(*access.view, offset), bytes, found); });
  }
}

// What an atomic store is combined with stays in the result. Garbage that was stored there keeps its origin.
void Definedness::TraceAtomic(const Access& access) {
  access.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) {
    const Place place = At(*access.view, offset);
    ForEachUndefined(place, bytes, true, [&](Interval at, uint8_t, const Origin* origin) {
      if (!origin->store.site.known()) AddTaint(Advanced(place, at.begin), at.bytes(), origin);
    });
  });
}

void Definedness::CheckScalarLoad(const Instruction& instruction) {
  const Access& load = instruction.accesses.front();
  if (load.view->space == Space::kGm && !ReadsUndefined(load)) return;
  instruction_ = &instruction;
  const Origin* found = nullptr;
  uint64_t undefined_bytes = 0;
  ForEachUndefined(At(*load.view), load.layout.bytes, true,
                   [&](Interval at, uint8_t bits, const Origin* origin) {
                     found = origin;
                     if (bits == 0xFF) undefined_bytes += at.bytes();
                   });
  // Part of a word may be all that is wanted: a mask's first bits, or a struct around its padding.
  const bool wholly = undefined_bytes == load.layout.bytes;
  if (found == nullptr || (!wholly && (load.view->raw || undefined_bytes == 0))) return;
  Report(*found, wholly ? Severity::kError : Severity::kWarning, [&] {
    return fmt::format("{} that {} {}undefined", Describe(instruction.call, load),
                       load.layout.bytes == 1 ? "is" : "are", wholly ? "" : "partly ");
  });
}

void Definedness::Report(const Origin& origin, Severity severity,
                         const std::function<std::string()>& message) {
  const Site site = instruction_->call.site;
  reporter_.Once(Kind::kUninitialized, severity, site, origin.first_read.site, [&](Finding& finding) {
    finding = origin.Explain(site, message());
    finding.severity = severity;
  });
}

}  // namespace toprope
