// Which bytes of its sources each byte that an instruction writes comes from.
#pragma once

#include <cstdint>
#include <type_traits>

#include "toprope/abi/view.h"

namespace toprope {

struct Place {
  Space space;
  uint64_t address;
};

inline Place At(const View& view, uint64_t offset = 0) { return {view.space, view.address + offset}; }

// Receives an instruction's dependences. Sources are read as they were before the instruction, a
// destination may be named several times, and a written byte that is never named is a constant.
class Dataflow {
 public:
  // For each i below `count`: the i-th `to_bytes` bytes at `to` depend on the i-th `from_bytes` at `from`.
  virtual void Derive(Place to, uint32_t to_bytes, Place from, uint32_t from_bytes, uint64_t count) = 0;
  // Bit `first_bit` + i at `to` depends on the i-th `from_bytes` bytes at `from`.
  virtual void DeriveBits(Place to, uint64_t first_bit, Place from, uint32_t from_bytes, uint64_t count) = 0;
  // The i-th `to_bytes` bytes at `to` depend on bit `first_bit` + i at `from`.
  virtual void DeriveFromBits(Place to, uint32_t to_bytes, Place from, uint64_t first_bit,
                              uint64_t count) = 0;
  // Each bit at `to` depends on the same bit at `from` alone.
  virtual void Copy(Place to, Place from, uint64_t bytes) = 0;
  // These bytes choose what the instruction reads or writes.
  virtual void UseAsAddress(Place from, uint64_t bytes) = 0;
  // True only if these source bytes are all defined, so that naming them would change nothing.
  virtual bool IsDefined(Place, uint64_t) { return false; }

 protected:
  ~Dataflow() = default;
};

// A reference to a callable that describes the dependences. It is run before the instruction, and only when
// a source holds undefined bytes. Without one, everything written depends on everything read.
class DataflowTracer {
 public:
  DataflowTracer() = default;
  template <typename Trace>
  requires std::is_invocable_v<const Trace&, Dataflow&> DataflowTracer(const Trace& trace)
      : callable_(&trace),
        call_([](const void* callable, Dataflow& flow) { (*static_cast<const Trace*>(callable))(flow); }) {}

  explicit operator bool() const { return call_ != nullptr; }
  void operator()(Dataflow& flow) const { call_(callable_, flow); }

 private:
  const void* callable_ = nullptr;
  void (*call_)(const void*, Dataflow&) = nullptr;
};

}  // namespace toprope
