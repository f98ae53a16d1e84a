#include "check/results.h"

#include <fmt/core.h>

#include "check/checker.h"

namespace toprope {
namespace {

Interval Offsets(const Allocation& allocation, uint64_t address, uint64_t bytes) {
  return {address - allocation.address, address - allocation.address + bytes};
}

}  // namespace

std::vector<Finding> CheckResult(const GlobalShadow& shadow, Interval bytes, Call host_copy) {
  struct Stored {
    const Origin* origin;
    uint64_t first;
    uint64_t bytes;
  };
  std::vector<Stored> stores;
  shadow.ForEachUndefined(bytes, [&](Interval stretch, const Origin* origin) {
    if (origin == nullptr) return;
    auto store = std::ranges::find(stores, origin, &Stored::origin);
    if (store == stores.end()) store = stores.insert(store, {origin, stretch.begin, 0});
    store->bytes += stretch.bytes();
  });

  std::vector<Finding> findings;
  for (const auto& [origin, first, count] : stores) {
    Finding& finding = findings.emplace_back(
        origin->Explain(origin->store.site,
                        fmt::format("{} stores undefined data in a result: {} byte{}, the first at offset {}",
                                    origin->store.api, count, count == 1 ? "" : "s", first)));
    if (host_copy.api != nullptr) {
      finding.notes.push_back({host_copy.site, fmt::format("{} copies them to the host", host_copy.api)});
    }
    if (origin->is_tail) {
      finding.severity = Severity::kWarning;
      finding.help = "they only fill up a 32-byte block: DataCopyPad stores just the bytes that you name";
    }
  }
  return findings;
}

std::unique_ptr<AllocationState> NewAllocationState(const Allocation& allocation) {
  auto state = std::make_unique<CheckedAllocation>();
  state->shadow = std::make_shared<GlobalShadow>(allocation);
  return state;
}

void NoteHostWrite(const Allocation& to, uint64_t address, uint64_t bytes) {
  if (ShadowOf(to) && bytes != 0) ShadowOf(to)->Define(Offsets(to, address, bytes));
}

void NoteDeviceCopy(const Allocation& to, uint64_t to_address, const Allocation& from, uint64_t from_address,
                    uint64_t bytes) {
  if (!ShadowOf(to) || bytes == 0) return;
  // Gathered first, because the two ranges may overlap.
  std::vector<std::pair<Interval, const Origin*>> undefined;
  const Interval source = Offsets(from, from_address, bytes), target = Offsets(to, to_address, bytes);
  if (ShadowOf(from) && to.owner == Allocation::Owner::kDevice) {
    ShadowOf(from)->ForEachUndefined(source, [&](Interval stretch, const Origin* origin) {
      const uint64_t begin = stretch.begin - source.begin + target.begin;
      undefined.emplace_back(Interval{begin, begin + stretch.bytes()}, origin);
    });
  }
  ShadowOf(to)->Define(target);
  for (const auto& [stretch, origin] : undefined) ShadowOf(to)->Undefine(stretch, origin);
}

std::vector<Finding> CheckHostRead(const Allocation& from, uint64_t address, uint64_t bytes, Call call) {
  const GlobalShadow* shadow = ShadowOf(from).get();
  const Interval range = Offsets(from, address, bytes);
  if (shadow == nullptr || bytes == 0 || !shadow->HasUndefined(range)) return {};
  std::vector<Finding> findings = CheckResult(*shadow, range, call);

  // Results are often spaced a block or a cache line apart, so shorter gaps are not suspect.
  constexpr uint64_t kSuspectGap = 64;
  Interval gap{}, longest{0, 0};
  shadow->ForEachUndefined(range, [&](Interval stretch, const Origin* origin) {
    if (origin != nullptr) return;
    gap = {gap.end == stretch.begin && gap.begin < gap.end ? gap.begin : stretch.begin, stretch.end};
    if (gap.bytes() > longest.bytes()) longest = gap;
  });
  if (longest.bytes() >= std::min(bytes, kSuspectGap)) {
    const bool whole = longest.bytes() == bytes;
    findings.push_back(
        {.kind = Kind::kUninitialized,
         .severity = Severity::kWarning,
         .site = call.site,
         .message = fmt::format("{} reads {} bytes of GM that nothing has written{}", call.api,
                                longest.bytes(), whole ? "" : fmt::format(", at offset {}", longest.begin)),
         .notes = {{from.site, "allocated here"}},
         .help = whole ? "check that the kernel was launched, and that it stores to this memory"
                       : "fresh memory is not zero: check that the kernel covers the whole output, or "
                         "aclrtMemset it"});
  }
  return findings;
}

}  // namespace toprope
