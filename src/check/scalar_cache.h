// A model of the private write-back cache through which the scalar unit reaches GM.
//
// The machine's memory is coherent; this tells where the chip's would not be. It reports what one core does
// to itself, and logs for each access when its line was filled and flushed, for the comparison between cores.
// Lines are direct-mapped: one that is pushed out counts as flushed, as one pushed out on the chip would be.
#pragma once

#include <memory>
#include <vector>

#include "check/global_log.h"
#include "check/reporter.h"

namespace toprope {

class ScalarCache {
 public:
  explicit ScalarCache(Reporter& reporter) : reporter_(reporter) {}

  const GlobalLog::Usage& LoadOrStore(GlobalLog& log, const ScalarAccess& access, Time time);
  // A DMA, or a scalar access that bypasses the cache. Returns false after a finding.
  bool CheckUncached(const GlobalLog::Usage& usage, const Call& call, const Access& access);
  // The line that holds `address`, or all lines for 0.
  void Clean(GlobalLog& log, uint64_t address, Time time);

  // Takes note of the value of the last store through a pointer, which is shown before it has one.
  void Settle() {
    if (unsettled_.usage != nullptr) CopyStoredValue();
  }

 private:
  static constexpr uint32_t kLines = 32 * 1024 / kCacheLineBytes;

  // The masks have a bit for each byte.
  struct Line {
    uint64_t address = 0;
    uint64_t logged = 0;  // Read in this epoch.
    uint64_t dirty = 0;
    uint64_t stale = 0;  // Overwritten in GM by this core.
    uint32_t epoch = 0;  // Of `logged`.
    uint32_t store_epoch = 0;
    Time store_time = 0;
    bool listed = false;
    const Allocation* allocation = nullptr;
    Site filled{};
    KnowledgeRef known_at_fill;
    Call store = kNoCall;
    Call overwrite = kNoCall;
    std::byte values[kCacheLineBytes];
  };
  struct Unsettled {
    const GlobalLog::Usage* usage = nullptr;
    Interval bytes;
  };

  Line& SlotOf(const GlobalLog::Usage& usage, uint64_t line_address) {
    const uint64_t line = line_address / kCacheLineBytes - usage.used->address / kCacheLineBytes;
    return lines_[(line + line / kLines + usage.ordinal * 173) % kLines];
  }
  void Fill(GlobalLog& log, Line& line, uint64_t address, const ScalarAccess& access, Time time);
  void Flush(GlobalLog& log, Line& line, Time time);
  void CopyStoredValue();
  void ReportStale(Line& line, const ScalarAccess& access);
  void ReportDirty(const Line& line, const Call& call, const Access& access);

  Reporter& reporter_;
  std::unique_ptr<Line[]> lines_;
  std::vector<Line*> in_use_;
  Unsettled unsettled_;
};

}  // namespace toprope
