#include "fieldfare/fdtd/discretise/response.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/node_map.hpp"

namespace fieldfare::fdtd {
namespace {

/// `rate` stands for d/dn, which the trapezoidal rule makes 2 (z - 1) / (z + 1).
template <class Number>
Number admittance(const Circuit& circuit, Number rate) {
  Number sum = 0;
  for (const Branch& branch : circuit)
    sum += 1.0 / (branch.resistance + branch.inductance * rate + branch.elastance / rate);
  return sum;
}

}  // namespace

const Response& response_at(const Scheme& scheme, const Edge& edge) {
  const auto [i, j, k] = edge.node;
  const MediumMap& map = scheme.media;
  return map.media[value_at(map.rows[map.row_of[Index{k} * scheme.nodes(1) + j]], i)][edge.component];
}

double prompt_gain(double gain, const Circuit& circuit) { return gain / (1 + gain * admittance(circuit, 2.0) / 2); }

Complex relative_constant(const Scheme& scheme, const Response& response, double frequency) {
  const Complex rate(0, 2 * std::tan(pi * frequency * scheme.timestep));
  const Complex conduction = response.loss / response.gain + admittance(scheme.media.circuits[response.circuit], rate);
  return (1 - response.loss / 2) / response.gain + conduction / rate;
}

}  // namespace fieldfare::fdtd
