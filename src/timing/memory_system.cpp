#include "timing/memory_system.h"

#include <algorithm>
#include <bit>

namespace toprope::timing {
namespace {

// The grain of the simulation, not facts of the chip.
constexpr int kRequestsPerTurn = 16;
constexpr uint32_t kGenerationLines = 256;

constexpr uint8_t kSectorCounts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

struct Request {
  uint64_t offset;
  uint32_t wanted;
  uint32_t moved;
  uint8_t sectors;
};

Request NextRequest(const Bursts& bursts, Progress& at) {
  const uint64_t start = at.offset + at.row * bursts.outer_stride + at.burst * bursts.stride;
  const uint64_t offset = start + at.byte;
  const uint32_t within = offset % kLineBytes;
  const uint32_t wanted = std::min<uint64_t>(bursts.bytes - at.byte, kLineBytes - within);
  // A burst that starts inside a block and crosses lines moves each of them whole.
  const bool ragged = start % kBlockBytes != 0 && wanted != bursts.bytes;
  if ((at.byte += wanted) == bursts.bytes) {
    at.byte = 0;
    if (++at.burst == bursts.count) {
      at.burst = 0;
      ++at.row;
    }
  }
  return {offset, wanted, ragged ? kLineBytes : std::max(std::bit_ceil(wanted), kSectorBytes),
          static_cast<uint8_t>((2U << (within + wanted - 1) / kSectorBytes) - (1U << within / kSectorBytes))};
}

}  // namespace

MemorySystem::MemorySystem(const Chip& chip, bool whole_lines)
    : rates_(RatesOf(chip)),
      whole_lines_(whole_lines),
      memory_latency_(kMemoryLatencyUs * chip.clock_mhz),
      l2_latency_(kL2LatencyUs * chip.clock_mhz),
      write_latency_(kWriteLatencyUs * chip.clock_mhz),
      capacity_(chip.l2_bytes / kLineBytes) {}

MemorySystem::Line& MemorySystem::LineAt(Pages& pages, uint64_t offset) {
  const uint64_t line = offset / kLineBytes;
  if (line / kPageLines >= pages.size()) pages.resize(line / kPageLines + 1);
  auto& page = pages[line / kPageLines];
  if (!page) page = std::make_unique<std::array<Line, kPageLines>>();
  return (*page)[line % kPageLines];
}

uint64_t MemorySystem::Keep(Line& line, uint8_t sectors, bool writes) {
  if (line.generation < oldest_) {
    line.valid = line.dirty = 0;
    ++resident_;
  } else {
    --generations_[line.generation].lines;
    generations_[line.generation].dirty_sectors -= kSectorCounts[line.dirty];
  }
  line.valid |= sectors;
  if (writes) line.dirty |= sectors;
  if (generations_.back().lines == kGenerationLines) generations_.emplace_back();
  line.generation = generations_.size() - 1;
  ++generations_.back().lines;
  generations_.back().dirty_sectors += kSectorCounts[line.dirty];

  uint64_t written_back = 0;
  for (; resident_ > capacity_; ++oldest_) {
    resident_ -= generations_[oldest_].lines;
    written_back += generations_[oldest_].dirty_sectors * kSectorBytes;
  }
  return written_back;
}

MemorySystem::Service MemorySystem::Serve(const Bursts& bursts, Progress& progress, CoreId core, double now) {
  const bool writes = bursts.mode != Mode::kRead;
  const bool reads = !writes || bursts.mode == Mode::kAtomic;
  const double cycles_per_byte = 1 / (core.is_cube ? (writes ? rates_.cube_write : rates_.cube_read)
                                                   : (writes ? rates_.vector_write : rates_.vector_read));
  const auto clock = static_cast<uint32_t>(static_cast<uint64_t>(now));
  const uint8_t asker = core.slot + 1;
  Pages& pages = allocations_[bursts.allocation];
  double port = 0;
  double waste = 0;
  double latency = 0;
  double memory = 0;  // In the time of a byte read.
  for (int turn = 0; turn < kRequestsPerTurn && progress.row < bursts.outer_count; ++turn) {
    const Request request = NextRequest(bursts, progress);
    const uint32_t moved = whole_lines_ ? request.wanted : request.moved;
    Line& line = LineAt(pages, request.offset);
    const uint8_t absent = request.sectors & ~(line.generation >= oldest_ ? line.valid : 0);
    const bool fetches = reads && absent != 0;
    const bool shared = line.asker != 0 && line.asker != asker && clock - line.asked_at < memory_latency_;
    line.asker = asker;
    line.asked_at = clock;

    if (bursts.bypasses_l2 && (writes || fetches)) {
      traffic_.memory_bytes += moved;
      memory += moved * (writes ? kMemoryWriteCost : 1) * (shared ? kUncachedSharingCost : 1) *
                (moved < kLineBytes && !whole_lines_ ? kUncachedPartCost : 1);
    } else {
      const uint64_t fetched = !fetches ? 0 : whole_lines_ ? kSectorCounts[absent] * kSectorBytes : moved;
      const uint64_t written_back = Keep(line, request.sectors, writes);
      traffic_.memory_bytes += fetched + written_back;
      memory += fetched + written_back * kMemoryWriteCost;
    }
    const double round_trip = fetches ? memory_latency_ : reads ? l2_latency_ : write_latency_;
    const double cycles =
        std::max(moved * cycles_per_byte, whole_lines_ ? 0 : round_trip / kRequestsInFlight);
    port += shared ? cycles * kCachedSharingCost : cycles;
    waste += cycles - request.wanted * cycles_per_byte;
    latency = std::max(latency, round_trip);
    ++traffic_.requests;
    traffic_.reads += reads;
    traffic_.read_hits += reads && !fetches;
  }
  double next = now + port;
  if (memory > 0) {
    traffic_.memory_cycles += memory / rates_.memory;
    memory_free_ = std::max(memory_free_, now) + memory / rates_.memory;
    next = std::max(next, memory_free_);
  }
  return {next, next + latency, waste};
}

}  // namespace toprope::timing
