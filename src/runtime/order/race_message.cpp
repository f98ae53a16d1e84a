#include <fmt/core.h>

#include "runtime/order/race_detector.h"

namespace toprope::runtime {
namespace {

struct Verb {
  const char* present;
  const char* ongoing;
  const char* past;
};

const Verb& VerbOf(Use use) {
  static constexpr Verb kVerbs[] = {{"frees", "freeing", "freed"},
                                    {"writes", "writing", "written"},
                                    {"updates", "updating", "updated"},
                                    {"reads", "reading", "read"}};
  return kVerbs[static_cast<int>(use)];
}

std::string Subject(const Party& party) {
  return fmt::format("{}{}", party.operation.is_kernel ? "kernel " : "", party.operation.call.api);
}

void NoteLaunch(const Party& party, Finding& finding) {
  if (!party.operation.is_kernel) return;
  finding.notes.push_back(
      {party.operation.call.site, fmt::format("{} launched here", party.operation.call.api)});
}

}  // namespace

Finding ExplainRace(const Party& first, const Party& second, const Allocation& allocation) {
  const bool between_streams = first.epoch.actor != kHostActor && second.epoch.actor != kHostActor;
  Finding finding{.kind = Kind::kStreamRace, .site = second.call.site};
  finding.message =
      fmt::format("{} {} memory that {} may still be {}{}", Subject(second), VerbOf(second.use).present,
                  Subject(first), VerbOf(first.use).ongoing, between_streams ? " on another stream" : "");
  finding.notes.push_back({first.call.site, fmt::format("{} here", VerbOf(first.use).past)});
  NoteLaunch(first, finding);
  NoteLaunch(second, finding);
  if (allocation.site.known()) {
    finding.notes.push_back(
        {allocation.site, fmt::format("the {} bytes were allocated here", allocation.bytes)});
  }
  finding.help = between_streams
                     ? "call aclrtRecordEvent after the first and aclrtStreamWaitEvent before the second, or "
                       "use one stream"
                     : fmt::format("{} waits for no stream: call aclrtSynchronizeStream before it",
                                   (second.epoch.actor == kHostActor ? second : first).operation.call.api);
  return finding;
}

}  // namespace toprope::runtime
