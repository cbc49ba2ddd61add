#pragma once

#include "fieldfare/base/portable.hpp"

namespace fieldfare::solvers::multigrid {

/// A permutation of the numbers below 2^31 that looks random.
FF_HD unsigned scrambled(unsigned number) {
  constexpr unsigned mask = 0x7fffffff;
  number = (number + 1) * 0x2c1b3c6dU & mask;
  number = (number ^ number >> 15) * 0x297a2d39U & mask;
  number = (number ^ number >> 13) * 0x6b43a9b5U & mask;
  return number ^ number >> 16;
}

}  // namespace fieldfare::solvers::multigrid
