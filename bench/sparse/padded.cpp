#include "sparse/padded.hpp"

#include <algorithm>
#include <numeric>

namespace fieldfare::bench {
namespace {

Padding padded_in_windows(const Pattern& pattern, int slice_rows, Index window, Index multiple) {
  Padding padding{slice_rows, std::vector<int>(pattern.rows())};
  std::ranges::iota(padding.order, 0);
  const auto length = [&](int row) { return pattern.length(row); };
  const auto place = [&](Index at) { return padding.order.begin() + std::min(at, pattern.rows()); };
  for (Index first = 0; window > 1 && first < pattern.rows(); first += window) {
    std::ranges::stable_sort(place(first), place(first + window), std::greater{}, length);
  }
  for (Index first = 0; first < pattern.rows(); first += slice_rows) {
    const Index longest = divide_up(length(padding.order[first]), multiple) * multiple;
    padding.starts.push_back(static_cast<int>(padding.starts.back() + longest * slice_rows));
  }
  return padding;
}

}  // namespace

Padding cto_padding(const Pattern& pattern) { return padded_in_windows(pattern, 1, 1, cto_lanes); }

Padding sliced_ell_padding(const Pattern& pattern) { return padded_in_windows(pattern, ell_slice_rows, 1024, 1); }

}  // namespace fieldfare::bench
