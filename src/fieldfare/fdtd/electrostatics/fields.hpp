// What follows from the potentials: energies, fields and values at points.
#pragma once

#include "fieldfare/fdtd/electrostatics/links.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd::statics {

struct Energies {
  std::vector<double> by_region;
  /// The share of the whole that open walls may have misjudged: that of the potential on them which is not of the
  /// form that they assume.
  double doubt = 0;
};

/// With one terminal at 1 V. The potential is that of each cell.
Energies sum_energies(const Links& links, int terminal, const std::vector<double>& potential, int threads);

/// Appends to the results' fields and point values, as far as the model's monitors ask for them.
void add_fields(const Model& model, const Links& links, int terminal, const std::vector<double>& potential, int threads,
                Results& results);

}  // namespace fieldfare::fdtd::statics
