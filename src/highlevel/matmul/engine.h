// Carries out Matmul commands on a cube core. All of a core's objects share its one engine, as they share its
// memories on the chip. No event stays set between commands.
#pragma once

#include "highlevel/matmul/feed.h"

namespace toprope::cube {

struct Order {
  MatmulObject job;
  MatmulCommand command;
  Call call;
  const void* owner;             // The program's object.
  Space target;                  // Where the program wants the result; UB is reached through GM.
  bool follows_sibling = false;  // It may use the shared operand that the order before it loaded.
};

class Engine {
 public:
  // Advances the order's cursor. Returns false if kIterate finds no tile left.
  bool Execute(Core& core, Order& order);
  // Keeps the engine out of L1 from this address on.
  void LimitL1(uint32_t end) { l1_end_ = std::min(l1_end_, end); }

 private:
  // The engine's part of a memory that the program's TPipe hands out too.
  struct Claim {
    uint32_t Room(const Core& core, Space space, uint32_t end) const;
    uint32_t Take(Core& core, Space space, uint32_t needed);

    uint32_t address = 0;
    uint32_t bytes = 0;
  };
  struct Result {
    const void* owner = nullptr;
    View sums;
    Region region;
  };

  void Start(const Bench& bench, const void* owner, bool keeps_a, bool keeps_b);
  void MultiplyAll(Core& core, const Order& order, const MatmulObject& job, const View& dst, bool keeps_a,
                   bool keeps_b);
  void Multiply(const Bench& bench, const Order& order, const TileCursor& tile, const View& own_sums);
  View TakeSums(const Bench& bench, const Order& order);
  void LoadBias(const Bench& bench, const Region& region);
  View LoadScales(const Bench& bench, const Region& region);
  void Store(const Bench& bench, const Order& order, const View& dst);
  void Drain(Core& core, Site site);

  Feed a_;
  Feed b_;
  const void* feeds_owner_ = nullptr;
  Claim l1_claim_;
  Claim l0c_claim_;
  uint32_t l1_end_ = UINT32_MAX;
  View bias_;  // In L1, as are the scales.
  View scales_;
  Result result_;
  uint32_t sums_turn_ = 0;

  Handback l1_{Pipe::kMte1, Pipe::kMte2};
  Handback l0_{Pipe::kM, Pipe::kMte1};
  Handback l0c_{Pipe::kFix, Pipe::kM};
  Handback scales_back_{Pipe::kFix, Pipe::kMte2};
  Handback::Stamp bias_read_ = 0;
  Handback::Stamp table_read_ = 0;
  std::array<Handback::Stamp, 2> sums_read_{};
};

}  // namespace toprope::cube
