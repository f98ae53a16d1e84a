// The predicted time of one launch, in plain values that outlive the program.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "timing/trace.h"

namespace toprope::timing {

// One API at one line of the source.
struct LineEstimate {
  std::string file;  // Empty if unknown.
  uint32_t line = 0;
  std::string text;
  std::string api;
  std::string pipe;
  uint64_t calls = 0;
  double busy_us = 0;  // The mean over the cores of its kind.
};

struct CoreEstimate {
  uint32_t block = 0;  // The first that it ran.
  std::string name;    // "cube0", "vector1"
  bool is_cube = false;
  double time_us = 0;
  std::array<double, kPipeCount> busy_us{};
  std::array<uint64_t, kPipeCount> gm_bytes{};
  // Five numbers for each span, with a space after each: its start, end and busy time in cycles, its number
  // of instructions, and an index into the lines. As JSON values they would take longer than the launch.
  std::array<std::string, kPipeCount> timeline;
};

struct Advice {
  std::string where;  // "add.asc:41"
  std::string text;
  double duration_us = 0;  // At best, once it is followed.
};

struct Estimate {
  std::string kernel;
  std::string type;  // "vector", "cube" or "mix"
  std::string chip;
  uint32_t clock_mhz = 0;
  uint32_t blocks = 0;
  uint32_t vectors_per_block = 0;
  int32_t device = 0;
  int32_t process = 0;
  double duration_us = 0;
  double start_us = 0;
  std::string bound;
  uint64_t memory_bytes = 0;  // To and from the memory behind L2.
  double peak_bytes_per_us = 0;
  double l2_hit_rate = 0;
  uint64_t operations = 0;  // Of the cube if it was used, or else of the vector unit.
  double peak_operations_per_us = 0;
  std::vector<CoreEstimate> cores;

  bool detailed = false;            // Without it there are no timelines, and the rest is empty.
  std::vector<LineEstimate> lines;  // The busiest first.
  std::vector<Advice> advice;       // The best first.
};

struct RecordedLaunch {
  const Kernel& kernel;
  const Chip& chip;
  uint32_t blocks;
  Site site;
  std::span<const CoreTrace> traces;
};

// Gives details only if the launch takes longer than `detail_above_us`. Null if the traces cannot be
// replayed.
std::optional<Estimate> Predict(const RecordedLaunch& launch, double detail_above_us = 0);

// One line of JSON, and back. Reading throws std::exception if the text is anything else.
std::string ToJson(const Estimate& estimate);
Estimate FromJson(std::string_view text);
std::string JsonString(std::string_view text);

}  // namespace toprope::timing
