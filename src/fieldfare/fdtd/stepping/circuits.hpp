// From the branches on an edge to the recursions that step them, on the host.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

/// One lane of a row of the circuit table and of the energy table.
struct CircuitRow {
  std::array<double, circuit_columns> update;
  std::array<double, energy_columns> energy;
};

/// An edge with its circuit. What the branches draw at once is part of `response`; the rows remember the rest.
struct SteppedEdge {
  Response response;
  double bare_constant = 0;  ///< eps_r or mu_r without the circuit; 0 for metal.
  std::vector<CircuitRow> singles;
  std::vector<CircuitRow> pairs;  ///< Two rows each.
};

SteppedEdge step_edge(const Response& response, const MediumMap& map);

/// The most recursions of each kind that any edge of these media has. `first_row` is left at 0.
PackRecursions count_recursions(const Medium& medium, const MediumMap& map);
void cover(PackRecursions& counts, const PackRecursions& more);

/// Where the states of each pack's circuits start, in packs. A group of packs along x keeps its states together, as
/// [row][axis][pack][lane], so that neighbouring threads read whole cache lines. All is empty without circuits.
struct CircuitPlaces {
  std::vector<std::uint32_t> in_row;      ///< [distinct row][pack]
  std::vector<std::uint32_t> before_row;  ///< [z][y]
  Index total = 0;
  int most = 0;  ///< In one pack.
};

CircuitPlaces place_circuits(const Scheme& scheme, int width, int group);

}  // namespace fieldfare::fdtd
