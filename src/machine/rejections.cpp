// The wording of the faults that any instruction can raise.
#include <fmt/core.h>

#include <cstdlib>

#include "base/report.h"
#include "isa/names.h"
#include "machine/core.h"
#include "toprope/abi/faults.h"

namespace toprope {
namespace {

std::vector<Note> OriginOf(const View& view, Site use) {
  if (!view.origin.known() || view.origin == use) return {};
  return {{view.origin, "the tensor was made here"}};
}

}  // namespace

void Core::RejectUnbound(const Call& call) {
  Fault({.kind = Kind::kBadPointer,
         .site = call.site,
         .message = fmt::format("{} uses a tensor that was never bound to memory", call.api),
         .help = "give a GlobalTensor its SetGlobalBuffer, and take a LocalTensor from a queue or a TBuf"});
}

void Core::RejectMisaligned(const Call& call, const Access& access) {
  const View& view = *access.view;
  if (view.space == Space::kNone) RejectUnbound(call);
  const bool local = view.space != Space::kGm;
  Fault({.kind = Kind::kMisaligned,
         .site = call.site,
         .message = fmt::format("{} at an address that is {} modulo {}", Describe(call, access),
                                view.address % access.alignment, access.alignment),
         .notes = OriginOf(view, call.site),
         .help = fmt::format("this operand must start at a multiple of {} bytes{}", access.alignment,
                             local ? fmt::format("; it starts at byte {}", view.address) : "")});
}

void Core::RejectOutside(const Call& call, const Access& access) {
  const View& view = *access.view;
  if (view.space == Space::kNone) RejectUnbound(call);
  const auto start = static_cast<int32_t>(view.address);
  const std::string reach =
      access.layout.empty()
          ? fmt::format("starting at byte {}", start)
          : fmt::format("in [{}, {})", start, start + static_cast<int64_t>(access.layout.Extent()));
  Fault(
      {.kind = Kind::kOutOfBounds,
       .site = call.site,
       .message = fmt::format("{} {}, but {} has {} bytes", Describe(call, access), reach, NameOf(view.space),
                              memory.size(view.space)),
       .notes = OriginOf(view, call.site),
       .help = access.layout.empty() ? "the chip checks the address even when there is nothing to do" : ""});
}

void Core::RejectType(const ApiSupport& api, DataType type, const Call& call) {
  const TypeSet types = api.On(*arch_);
  if (types.empty()) BadParameter(call, fmt::format("does not exist on {}", launch_->chip.name));
  BadParameter(call, fmt::format("does not take {} on {}", NameOf(type), launch_->chip.name),
               fmt::format("it takes {}", NameOf(types)));
}

void Core::RejectSpace(const View& view, Space space, const char* operand, const Call& call) {
  if (view.space == Space::kNone) RejectUnbound(call);
  BadParameter(call,
               fmt::format("needs {} in {}, but it is in {}", operand, NameOf(space), NameOf(view.space)));
}

void Core::RejectRange(int64_t value, int64_t least, int64_t most, const char* parameter, const Call& call) {
  BadParameter(call,
               fmt::format("has {} = {}, outside its range of {} to {}", parameter, value, least, most));
}

void Core::BadParameter(const Call& call, std::string_view problem, std::string help) {
  Fault({.kind = Kind::kBadParameter,
         .site = call.site,
         .message = fmt::format("{} {}", call.api, problem),
         .help = std::move(help)});
}

void Core::Unsupported(std::string_view what, Site site) {
  Fault({.kind = Kind::kUnsupported,
         .site = site,
         .message = fmt::format("Toprope does not model {}", what),
         .help = "this is a limit of Toprope, not a fault in your program"});
}

void RejectHostCall(const Call& call) {
  Report({.kind = Kind::kBadParameter,
          .site = call.site,
          .message = fmt::format("{} is called from host code, but exists only in a kernel", call.api),
          .help = "start the kernel with kernel<<<blocks, nullptr, stream>>>(arguments)"});
  std::exit(EXIT_SUCCESS);  // The report turns this into the status for findings.
}

void StopUnsupported(const char* what, Site site) { CurrentCore({what, site}).Unsupported(what, site); }

void StopBadParameter(const char* problem, const Call& call) {
  CurrentCore(call).BadParameter(call, problem);
}

void NoteNarrowed(int64_t given, int64_t kept, int bits, Site site) {
  CurrentCore({"the kernel API", site})
      .Note({.kind = Kind::kBadParameter,
             .site = site,
             .message = fmt::format("the argument {} becomes {} in its {}-bit parameter", given, kept, bits),
             .help = "split the work over several calls, or use the form that takes an element count"});
}

void NoteSizeNeverSet(Site bound, Site site) {
  Finding finding{.kind = Kind::kUninitialized,
                  .site = site,
                  .message = "GetSize of a GlobalTensor whose size was never set",
                  .help = "pass the number of elements as SetGlobalBuffer's second argument"};
  if (bound.known()) finding.notes.push_back({bound, "bound here, without a size"});
  CurrentCore({"GetSize", site}).Note(std::move(finding));
}

}  // namespace toprope
