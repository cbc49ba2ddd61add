// What an eigensolver does to blocks of interleaved vectors besides products, a row to a call of `for_each`.
#pragma once

#include "fieldfare/solvers/scalars.hpp"

namespace fieldfare::solvers::eigen {

struct FillWithNoise {
  static constexpr Index grain = 4096;

  double* values;
  int count;

  FF_HD void operator()(Index row) const {
    for (Index at = row * count; at < (row + 1) * count; ++at) values[at] = scalars::noise(at);
  }
};

struct ClearFixedRows {
  static constexpr Index grain = 4096;

  Span<const std::uint8_t> fixed;
  double* values;
  int count;

  FF_HD void operator()(Index row) const {
    for (int j = 0; j < count && fixed[row] != 0; ++j) values[row * count + j] = 0;
  }
};

}  // namespace fieldfare::solvers::eigen
