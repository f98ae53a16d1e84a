#include "check/touched_ranges.h"

#include <tuple>

namespace toprope {
namespace {

constexpr uint64_t kMostRangesPerLine = 4096;

auto LineOf(const GlobalRange& range) {
  return std::tuple(range.allocation, range.call.site.line(), range.call.site.code(), range.mode);
}

struct Line {
  GlobalRange range;  // Without its extent.
  Interval hull;
  uint64_t bytes = 0;
  uint64_t runs = 0;
  std::vector<Footprint> footprints;
};

// Makes one footprint of tiles that lie side by side or on each other, before they are taken apart into rows.
void JoinTiles(Line& line) {
  const auto shape = [](const Layout& x) {
    return std::tuple(x.count, x.stride, x.outer_count, x.outer_stride);
  };
  std::ranges::sort(line.footprints, {}, &Footprint::address);
  std::vector<Footprint> joined;
  for (const Footprint& tile : line.footprints) {
    Footprint* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && shape(last->layout) == shape(tile.layout) && last->layout.byte_masks == nullptr &&
        tile.layout.byte_masks == nullptr && tile.address <= last->address + last->layout.bytes) {
      last->layout.bytes = std::max(last->layout.bytes, tile.address + tile.layout.bytes - last->address);
    } else {
      joined.push_back(tile);
    }
  }
  line.runs = 0;
  for (Footprint& tile : joined) {
    tile = tile.Simplified();
    line.runs += tile.runs();
  }
  line.footprints = std::move(joined);
}

void AddLine(Line& line, std::vector<GlobalRange>& ranges) {
  const auto add = [&](Interval bytes) {
    line.range.address = bytes.begin;
    line.range.bytes = bytes.bytes();
    ranges.push_back(line.range);
  };
  // Tiles dealt out to the cores in turn are very many runs that leave no gap.
  if (line.runs > kMostRangesPerLine && line.bytes >= line.hull.bytes()) return add(line.hull);
  if (line.runs > line.footprints.size()) JoinTiles(line);
  line.footprints.resize(std::min(line.footprints.size(), kMostRangesPerLine));
  for (const Footprint& footprint : line.footprints) {
    uint64_t left = std::max<uint64_t>(1, footprint.runs() * kMostRangesPerLine / line.runs);
    footprint.ForEachIn(line.hull, [&](Interval bytes) {
      add(bytes);
      return --left > 0;
    });
  }
}

}  // namespace

void AddTouchedRanges(std::span<const GlobalRecord> records, std::vector<GlobalRange>& ranges) {
  std::vector<Line> lines;
  for (const GlobalRecord& record : records) {
    const GlobalRange key{.allocation = record.allocation->address, .mode = record.mode, .call = record.call};
    auto line =
        std::ranges::find_if(lines, [&](const Line& other) { return LineOf(other.range) == LineOf(key); });
    if (line == lines.end()) line = lines.insert(line, {key});
    const Footprint footprint = record.footprint.Simplified();
    line->hull.Include(footprint.Hull());
    line->bytes += footprint.runs() * footprint.layout.bytes;
    line->runs += footprint.runs();
    // Cores mostly take neighbouring shares.
    Footprint* last = line->footprints.empty() ? nullptr : &line->footprints.back();
    if (last != nullptr && last->runs() == 1 && footprint.runs() == 1 &&
        last->Hull().end == footprint.address) {
      last->layout.bytes += footprint.layout.bytes;
    } else {
      line->footprints.push_back(footprint);
    }
  }
  for (Line& line : lines) AddLine(line, ranges);

  std::ranges::sort(ranges, {},
                    [](const GlobalRange& range) { return std::pair(LineOf(range), range.address); });
  std::vector<GlobalRange> merged;
  uint64_t of_line = 0;
  for (const GlobalRange& range : ranges) {
    GlobalRange* last = !merged.empty() && LineOf(merged.back()) == LineOf(range) ? &merged.back() : nullptr;
    if (last != nullptr && range.address <= last->address + last->bytes) {
      last->bytes = std::max(last->bytes, range.address + range.bytes - last->address);
    } else if (of_line = last == nullptr ? 0 : of_line + 1; of_line < kMostRangesPerLine) {
      merged.push_back(range);
    }
  }
  std::ranges::stable_sort(merged, {}, &GlobalRange::address);
  ranges = std::move(merged);
}

}  // namespace toprope
