// The network's matrix, and the two ends of its preconditioner.
#pragma once

#include "fieldfare/base/span.hpp"

namespace fieldfare::fdtd::statics {

/// The charge in each cell, from the potentials, with all conductors at zero.
struct ChargeOfPotential {
  std::array<Span<const float>, 3> to_next;  ///< The capacitance to the next cell along each axis.
  Span<const float> to_conductors;
  std::array<Index, 3> strides;
  Span<const double> potential;
  Span<double> charge;

  FF_HD void operator()(Index i) const {
    const double own = potential[i];
    double sum = to_conductors[i] * own;
    FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) {
      const Index below = i - strides[axis], above = i + strides[axis];
      if (below >= 0) sum += to_next[axis][below] * (own - potential[below]);
      if (above < potential.size()) sum += to_next[axis][i] * (own - potential[above]);
    }
    charge[i] = sum;
  }
};

/// Writes Poisson's right side, and gives the charge that went into it.
struct DensityOfCharge {
  Span<const float> weights;
  Span<const float> volumes;
  Span<const double> charge;
  Span<float> density;

  FF_HD double operator()(Index i) const {
    const double weighted = weights[i] * charge[i];
    density[i] = static_cast<float>(-weighted) / volumes[i];
    return weighted;
  }
};

struct WeighPotential {
  Span<const float> weights;
  Span<const float> solution;
  Span<const double> total_charge;
  double level_for_charge;  ///< Without a conducting wall, Poisson's equation leaves the mean potential open.
  Span<double> potential;

  FF_HD void operator()(Index i) const {
    potential[i] = weights[i] * (solution[i] + level_for_charge * total_charge[0]);
  }
};

}  // namespace fieldfare::fdtd::statics
