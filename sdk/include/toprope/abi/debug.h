// Printing and assertions in a kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "toprope/abi/buffers.h"
#include "toprope/abi/view.h"

namespace toprope {

struct PrintArgument {
  enum class Type : uint8_t { kSigned, kUnsigned, kReal, kText, kPointer };
  Type type;
  uint8_t bytes;
  uint64_t bits;  // A real is stored as a double.
};

struct Message {
  const char* format;
  const PrintArgument* arguments;
  size_t argument_count;
};

// In a kernel the text is held until the kernel ends, as on the chip. On the host it goes out at once.
int Print(const Message& message);

void PrintTensor(const View& view, DataType type, uint32_t label, uint32_t count, const ShapeRecord* shape,
                 const Call& call);

// Returns 0, or -1 if the file cannot be written.
int32_t SaveTensor(const View& view, const char* path, Site site);

// Stops the kernel, or on the host aborts. `condition` is null for Trap.
[[noreturn]] void FailAssertion(const char* condition, const Message& message, Site site);

}  // namespace toprope
