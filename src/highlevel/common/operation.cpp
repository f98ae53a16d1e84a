#include "highlevel/common/operation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "machine/global_memory.h"

namespace toprope {
namespace {

// Filling a large buffer would take longer than the operation, so past its start only one block in each
// stretch is overwritten. The checker knows that all of it is undefined.
void Poison(std::byte* data, uint64_t bytes) {
  constexpr uint64_t kStretch = 1024;
  constexpr uint64_t kStart = kRepeatBytes;
  for (uint64_t offset = 0; offset < std::min(bytes, kStart); offset += kBlockBytes) {
    if (offset + kBlockBytes <= bytes) {
      std::memset(data + offset, static_cast<int>(kPoison), kBlockBytes);
    } else {
      std::memset(data + offset, static_cast<int>(kPoison), bytes - offset);
    }
  }
  for (uint64_t offset = kStart; offset + kBlockBytes <= bytes; offset += kStretch)
    std::memset(data + offset, static_cast<int>(kPoison), kBlockBytes);
}

}  // namespace

void Operation::TakeScratch(const View* given, ScratchSize size) {
  const uint64_t most = std::max(size.least, size.most);
  if (most == 0) return;
  if (given == nullptr) {
    // Without a TPipe nothing says which part of UB is free.
    if (core_.buffer_table.pipe.object == nullptr) {
      if (size.least == 0) return;
      core_.BadParameter(call_, "takes its temporary space from the TPipe, and there is none",
                         "pass a sharedTmpBuffer");
    }
    stack_ = RemainingMemory(Space::kUb, 0, call_.site);
    // Kernels that hand out the rest of UB do run on the chip: the part reserved for the API serves them.
    if (stack_.bytes < size.least && core_.launch().kernel.reserves_ub) {
      const uint64_t end = core_.memory.size(Space::kUb) - kFusionReserveBytes;
      stack_.address = std::max<uint64_t>(stack_.address, end + kFusionReserveBytes - kApiReserveBytes);
      stack_.bytes = end - std::min(end, stack_.address);
    }
  }
  const View& scratch = given != nullptr ? *given : stack_;
  if (size.least == 0 && (scratch.bytes == 0 || scratch.space == Space::kNone)) return;
  if (scratch.bytes < size.least) RejectScratch(scratch, given != nullptr, size.least);
  const uint64_t used = scratch.bytes == kUnknownSize ? size.least : std::min(scratch.bytes, most);
  const Operand& taken = Add(scratch, Mode::kClobber, Layout::Contiguous(used),
                             given != nullptr ? "sharedTmpBuffer" : "the temporary space");
  for (const Operand* operand = accesses_; operand != &taken; ++operand) {
    if (operand->mode != Mode::kClobber) RequireApart(taken, *operand);
  }
}

void Operation::UseReservedUb() {
  if (!core_.launch().kernel.reserves_ub)
    core_.BadParameter(call_, "is not allowed with --cce-disable-asc-reserved-ubuf");
  // How much more than a block it takes is not published.
  reserved_ = {.address = core_.memory.size(Space::kUb) - kApiReserveBytes, .space = Space::kUb};
  Clobber(reserved_, Layout::Contiguous(kBlockBytes));
}

void Operation::RejectScratch(const View& scratch, bool given, uint64_t least) const {
  Finding finding{.kind = given ? Kind::kBadParameter : Kind::kCapacity, .site = call_.site};
  finding.message = fmt::format("{} needs at least {} bytes of temporary space, but {} {}", call_.api, least,
                                given ? "sharedTmpBuffer has" : "the TPipe's buffers leave", scratch.bytes);
  if (given && scratch.origin.known() && scratch.origin != call_.site)
    finding.notes.push_back({scratch.origin, "the tensor was made here"});
  finding.help = fmt::format("{} the minimum that the API's Get...TmpSize function gives on the host",
                             given ? "pass at least" : "leave free in UB");
  core_.Fault(std::move(finding));
}

void Operation::NoteOverlap(const Operand& a, const Operand& b, bool may_be_same) const {
  const uint64_t begin = std::max(a.view->address, b.view->address);
  const uint64_t end = std::min(a.view->address + a.layout.Extent(), b.view->address + b.layout.Extent());
  core_.Note({.kind = Kind::kBadParameter,
              .site = call_.site,
              .message = fmt::format("in {}, {} overlaps {} by {} bytes", call_.api, names_[&a - accesses_],
                                     names_[&b - accesses_], end - begin),
              .help = may_be_same ? "they must start at the same address or be apart"
                                  : "this API runs in several passes, and needs them apart"});
}

void Operation::RejectMultiple(uint64_t value, uint64_t unit, const char* parameter) const {
  core_.BadParameter(call_,
                     fmt::format("has {} = {}, which is not a multiple of {}", parameter, value, unit));
}

void Operation::Warn(const char* problem, const char* help) const {
  struct Given {
    std::vector<std::pair<Site, const char*>> warnings;
  };
  if (core_.observer() == nullptr) return;
  auto& given = core_.State<Given>().warnings;
  const std::pair warning(call_.site, problem);
  if (std::ranges::find(given, warning) != given.end()) return;
  given.push_back(warning);
  core_.Note({.kind = Kind::kBadParameter,
              .severity = Severity::kWarning,
              .site = call_.site,
              .message = fmt::format("{} {}", call_.api, problem),
              .help = help});
}

void Operation::Issue(Opcode opcode, DataType type, uint32_t repeats, DataflowTracer trace) {
  CoreObserver* const observer = core_.observer();
  if (observer != nullptr) observer->OnBarrier(Pipe::kV, call_.site);
  core_.Issue({call_, Pipe::kV, opcode, type, repeats, {accesses_, count_}, trace});
  if (core_.observer() != nullptr) core_.observer()->OnBarrier(Pipe::kV, call_.site);
  core_.registers.mask = {};
}

void Operation::PoisonClobbered() const {
  for (const Access& access : std::span(accesses_, count_)) {
    if (access.mode != Mode::kClobber) continue;
    access.layout.ForEachRun([&](uint64_t offset, uint64_t bytes) { Poison(access.data + offset, bytes); });
  }
}

}  // namespace toprope
