// Functors that the tests also run on a card.
#pragma once

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/device/reduce.hpp"

namespace fieldfare::testing {

struct ReadColumn {
  const double* values;
  int columns;

  FF_HD double operator()(Index i, int j) const { return values[i * columns + j]; }
};

struct FirstPowers {
  FF_HD SumSet<Index, 3> operator()(Index i) const { return {1, i, i * i}; }
};

struct Tally {
  Index sum, least, most;
  int winner, wins;
};

struct UpdateTally {
  Tally* tally;

  FF_HD void operator()(Index i) const {
    atomic_add(tally->sum, -i);
    atomic_min(tally->least, -i);
    atomic_max(tally->most, i << 32);
    if (atomic_compare_swap(tally->winner, -1, static_cast<int>(i)) == -1) atomic_add(tally->wins, 1);
  }
};

}  // namespace fieldfare::testing
