// Every constant of the timing model, with its source.
//
// "Documented" is the vendor's Ascend C guide and API reference; "platform file" is CANN's description of the
// chip; "measured" names the published run, listed in docs/profile.md, that the value was read from. All
// measurements are of dav-2201.
#pragma once

#include <cstdint>

#include "chip/chip.h"

namespace toprope::timing {

// Launch. Documented, in the CANN samples' account of a launch.
constexpr double kScheduleUs = 0.15;
constexpr double kBlockStartUs = 1.05;  // Of the hardware, then of the kernel's prologue.
constexpr double kCompletionUs = 0.5;
// Start-up is documented to grow with the number of cores. Measured: data_copy and add_high_performance spend
// 6 us outside their pipes on 24 AI Cores.
constexpr double kStartPerAiCoreUs = 0.2;

// The scalar unit, in cycles. Arithmetic is not seen, so each figure includes what usually surrounds it.
constexpr uint32_t kIssueCycles = 6;  // Measured: add_high_performance, 26 to 60 for 4 calls and 8 flags.
constexpr uint32_t kFlagCycles = 2;
constexpr uint32_t kScalarAccessCycles = 11;  // Measured: its scalar scenario, 34 for three accesses.
constexpr uint32_t kMatmulStepCycles = 350;   // Measured: matmul_high_performance, 170 to 510 for each Mmad.
constexpr uint32_t kQueueDepth = 32;          // Documented for M and MTE1, and assumed for the other pipes.
constexpr uint32_t kScalarLineBytes = 64;     // Documented, as is the size.
constexpr uint32_t kScalarCacheLines = 32 * 1024 / kScalarLineBytes;

// Pipeline depths: the cycles from an instruction's last step to its result. Independent work hides them.
constexpr uint32_t kVectorLatency = 22;     // Measured: bank_conflict_ub, 86 cycles for 64 repeats.
constexpr uint32_t kCubeLatency = 53;       // Measured: matmul_high_performance, 575 for a lone Mmad of 512,
constexpr uint32_t kCubeSetupCycles = 9;    // and 521 when they follow each other.
constexpr uint32_t kLocalCopyLatency = 47;  // Measured: its MTE1 time beyond the documented rates.

// UB. Documented: bits 5 to 8 of an address are the bank group, and bits 16 and 17 the bank within it.
constexpr uint32_t kBankGroups = 16;
constexpr uint32_t kBankShift = 16;
constexpr double kReadWriteConflictCycles = 0.75;  // Measured: bank_conflict_ub, 135 cycles for 64 repeats.

// Copies within a core, in bytes a cycle. Documented.
constexpr uint32_t kToL0ARate = 256;
constexpr uint32_t kToL0BRate = 128;
constexpr uint32_t kToTableRate = 32;
constexpr uint32_t kToL1Rate = 128;

// GM. Documented: a transfer is cut into requests of 128, 256 or 512 bytes, none of which crosses a line.
constexpr uint32_t kLineBytes = 512;
constexpr uint32_t kSectorBytes = 128;
constexpr uint32_t kTransferSetupCycles = 21;  // Measured: data_copy, 128-byte copies back to back.
constexpr double kMemoryLatencyUs = 0.235;  // Measured: add_high_performance and sample_overhead, one core.
constexpr double kL2LatencyUs = 0.125;      // Measured: matmul_high_performance, one core.
constexpr double kWriteLatencyUs = 0.09;    // Measured: add_high_performance, one core.
// Requests that a pipe has under way, which by Little's law limits short bursts. Measured: data_copy, 5.3
// cycles for each 128-byte row that goes to L1.
constexpr double kRequestsInFlight = 82;
// What a written byte costs the memory, against a read one, as the bus has to turn round. Measured:
// add_high_performance with and without its cache hint.
constexpr double kMemoryWriteCost = 1.5;
// The same for part of a line that bypasses L2, and for a line that another core is fetching past L2 at the
// same moment. Measured: the address-conflict scenarios of data_copy.
constexpr double kUncachedPartCost = 1.5;
constexpr double kUncachedSharingCost = 1.6;
constexpr double kCachedSharingCost = 1.2;  // Documented as 10 to 20%.

// In bytes a cycle, from the platform files.
struct Rates {
  double memory;  // Of the whole chip. On the 910B1 this is 1.42 TB/s; streaming reads measure 1.35 to 1.5.
  double cube_read, cube_write;      // Between L2 and one core.
  double vector_read, vector_write;  // The files give the write rate; data_copy reads from L2 as fast.
};

inline Rates RatesOf(const Chip& chip) {
  if (chip.arch.number == 2002) return {17.0 * chip.cube_cores, 114, 114, 114, 114};
  return {32.0 * chip.cube_cores, 110, 86, chip.arch.split_cores ? 64.0 : 110.0, 64};
}

}  // namespace toprope::timing
