// A set of addresses, kept as sorted ranges that neither overlap nor touch.
#pragma once

#include <cstdint>
#include <vector>

namespace toprope::runtime {

class RangeSet {
 public:
  // `address` must not be below the start of a range added before.
  void Append(uint64_t address, uint64_t bytes);
  void Add(const RangeSet& other);

  bool Overlaps(const RangeSet& other) const;
  bool Contains(const RangeSet& other) const;

 private:
  struct Range {
    uint64_t begin;
    uint64_t end;
  };

  // The first range that ends after `address`.
  std::vector<Range>::const_iterator After(uint64_t address) const;

  std::vector<Range> ranges_;
};

}  // namespace toprope::runtime
