#pragma once

#include <algorithm>
#include <array>

#include "fieldfare/base/portable.hpp"
#include "fieldfare/base/types.hpp"
#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare::fdtd::cpu {

/// Memory that will soon be needed, brought into the L2 cache a few lines at a time while other work goes on.
/// Left to the hardware, it would all be fetched during the first step of a pass, with the arithmetic waiting.
class Lookahead {
 public:
  void clear() { count_ = next_ = 0, lines_ = 0, current_ = {}; }

  /// What does not fit in the list is left to the hardware.
  void add(const void* begin, const void* end) {
    if (begin == end || count_ == capacity) return;
    const Range& range = ranges_[count_++] = {static_cast<const char*>(begin), static_cast<const char*>(end)};
    lines_ += (range.end - range.begin) / cache_line + 1;
  }

  /// Sets the pace, so that this many calls of `fetch` bring in everything.
  void spread_over(int calls) { pace_ = divide_up<Index>(lines_, std::max(calls, 1)); }

  FF_HD void fetch() {
    Range range = current_;
    for (Index line = 0; line < pace_; ++line, range.begin += cache_line) {
      if (range.begin >= range.end) {
        if (next_ == count_) break;
        range = ranges_[next_++];
      }
      __builtin_prefetch(range.begin, 0, 2);
    }
    current_ = range;
  }

 private:
  struct Range {
    const char* begin;
    const char* end;
  };
  static constexpr int capacity = 256;

  Range current_{};
  Index lines_ = 0;
  Index pace_ = 0;
  int count_ = 0;
  int next_ = 0;
  std::array<Range, capacity> ranges_;
};

}  // namespace fieldfare::fdtd::cpu
