// Brings the tiles of A or B through L1 into L0, and remembers what each of them already holds.
#pragma once

#include <vector>

#include "highlevel/matmul/handback.h"
#include "highlevel/matmul/tiles.h"

namespace toprope::cube {

// What one Matmul call works with.
struct Bench {
  Core& core;
  const MatmulObject& job;
  const Call& call;
  Handback& l1;  // From MTE1 to MTE2.
  Handback& l0;  // From M to MTE1.
};

// An operand has two axes: K, and its outer one, which is M or N.
struct FeedShape {
  struct Axis {
    uint32_t original;
    uint32_t length;
    uint32_t tile;
    uint32_t step;  // Tiles in a panel, which is what one copy brings into L1.
    uint32_t unit;  // What a length is padded to on the chip.

    uint32_t tiles() const { return CeilDivide(length, tile); }
    uint32_t panels() const { return CeilDivide(tiles(), step); }
    // Of `count` tiles from `first`, without padding.
    uint32_t Length(uint32_t first, uint32_t count) const {
      return std::min(count * tile, length - first * tile);
    }
    uint32_t Padded(uint32_t first, uint32_t count) const { return RoundUp(Length(first, count), unit); }
    bool operator==(const Axis&) const = default;
  };

  FeedShape() = default;
  FeedShape(Core& core, const MatmulObject& job, Space l0, const Call& call);
  const MatmulOperand& OperandIn(const MatmulObject& job) const { return l0 == Space::kL0A ? job.a : job.b; }
  uint32_t l1_bytes() const { return panels * (panel_bytes + index_bytes); }
  bool operator==(const FeedShape&) const = default;

  Space l0 = Space::kNone;
  uint64_t source = 0;
  DataType type = DataType::kOther;
  Axis outer{};
  Axis k{};
  bool rows_along_k = false;  // As L0 wants them. Otherwise tiles are transposed on the way there.
  bool is_row = false;        // A is a single row, which the cube takes as it is.
  uint32_t panels = 0;        // That L1 holds at once; 0 for an operand that is there already.
  uint32_t panel_bytes = 0;
  uint32_t index_bytes = 0;  // Beside each panel of a sparse B.
  uint32_t l1_address = 0;
  uint32_t l0_tiles = 0;
  uint32_t l0_tile_bytes = 0;
};

class Feed {
 public:
  // With `keeps`, an operand that has not changed stays loaded.
  void Start(const FeedShape& shape, bool keeps);
  const FeedShape& shape() const { return shape_; }

  // The tile in L0, once MTE1 has caught up.
  View Fetch(const Bench& bench, uint32_t outer, uint32_t k);
  // The last tile that was fetched has been multiplied.
  void NoteMultiplied(Handback::Stamp read) { l0_.places[l0_.current].read = read; }

 private:
  // Equal buffers, filled in turn.
  struct Ring {
    struct Place {
      uint32_t outer = UINT32_MAX;
      uint32_t k = 0;
      Handback::Stamp read = 0;
    };
    // Makes the place for this piece current. Returns true, once it is free, if it must be filled.
    bool Take(const Bench& bench, Handback& handback, uint32_t outer, uint32_t k);

    std::vector<Place> places;
    uint32_t current = 0;
    uint32_t next = 0;
  };
  // Strips of `height` rows in L1.
  struct Panel {
    View view;
    View indices;
    uint32_t first_outer;  // In tiles.
    uint32_t first_k;
    uint32_t height;
    uint32_t width;
  };

  Panel FindPanel(const Bench& bench, uint32_t outer, uint32_t k);
  void LoadPanel(const Bench& bench, const Panel& panel) const;
  void LoadTile(const Bench& bench, const View& dst, const Panel& panel, uint32_t outer, uint32_t k) const;

  FeedShape shape_;
  Ring l1_;
  Ring l0_;
};

// For what only pads a result: it would otherwise carry whatever L1 held before.
void ZeroL1(const Bench& bench, const View& view, uint32_t bytes);

}  // namespace toprope::cube
