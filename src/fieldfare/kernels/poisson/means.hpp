// Means over the volume, for grids on which a constant can be added to the solution.
#pragma once

#include <cmath>

#include "fieldfare/base/portable.hpp"
#include "fieldfare/base/types.hpp"

namespace fieldfare::kernels::poisson {

struct Sums {
  double of_values = 0;
  double of_magnitudes = 0;
};

/// Part p sums the terms p * part_gap + t * term_gap, for t below `terms`, that are below `size`.
template <class Real>
struct WeightedSums {
  const Real* values;
  Index stride;  ///< From one value to the next.
  Index size;
  Index part_gap, term_gap, terms;
  const double* weights;  ///< Null for ones. Else term i has weights[i / weight_run % weight_count].
  Index weight_run, weight_count;
  Sums* parts;

  FF_HD void operator()(Index part) const {
    constexpr int batch = 8;  // Loads in flight.
    Sums sums;
    for (Index first = 0; first < terms; first += batch) {
      double loaded[batch];
      FF_ALWAYS_UNROLL for (int t = 0; t < batch; ++t) {
        const Index i = part * part_gap + (first + t) * term_gap;
        loaded[t] = first + t < terms && i < size ? values[i * stride] : 0;
      }
      FF_ALWAYS_UNROLL for (int t = 0; t < batch; ++t) {
        if (weights != nullptr)
          loaded[t] *= weights[(part * part_gap + (first + t) * term_gap) / weight_run % weight_count];
        sums.of_values += loaded[t];
        sums.of_magnitudes += std::abs(loaded[t]);
      }
    }
    parts[part] = sums;
  }
};

/// Takes the mean from one column of modes, and from the `copies` of it that lie beside it.
template <class Real>
struct SubtractMean {
  Real* column;
  Index stride;
  int copies;
  const Sums* parts;  ///< Whose weights add up to one.
  int part_count;

  FF_HD void operator()(Index cell) const {
    double mean = 0;
    for (int part = 0; part < part_count; ++part) mean += parts[part].of_values;
    for (int i = 0; i <= copies; ++i) column[cell * stride + i] -= static_cast<Real>(mean);
  }
};

}  // namespace fieldfare::kernels::poisson
