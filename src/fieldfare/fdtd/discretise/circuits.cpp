#include "fieldfare/fdtd/discretise/circuits.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

Branch scaled(const Branch& branch, double factor) {
  return {branch.resistance * factor, branch.inductance * factor, branch.elastance * factor};
}

/// The impedance of one branch over that of another, if it is the same at all frequencies; else 0.
double impedance_ratio(const Branch& a, const Branch& b) {
  constexpr double rounding = 1e-9;
  const double ratio = b.inductance > 0 ? a.inductance / b.inductance : a.resistance / b.resistance;
  const auto agree = [&](double Branch::* part) { return std::abs(a.*part - ratio * b.*part) <= rounding * a.*part; };
  return agree(&Branch::resistance) && agree(&Branch::inductance) && agree(&Branch::elastance) ? ratio : 0;
}

}  // namespace

Loading loading_of(const Foster& conductivity, double of_vacuum) {
  Loading loading{conductivity.slope / (2 * pi * of_vacuum), conductivity.constant / of_vacuum};
  for (const auto& [weight, corner] : conductivity.poles)
    loading.circuit.push_back(scaled({.resistance = 1, .elastance = 2 * pi * corner}, of_vacuum / weight));
  return loading;
}

Circuit in_steps(Circuit circuit, double timestep) {
  for (Branch& branch : circuit) {
    branch.resistance /= timestep;
    branch.inductance /= timestep * timestep;
  }
  return circuit;
}

std::uint32_t CircuitBook::add(std::uint32_t number, const Circuit& other, double share) {
  if (other.empty() || share <= 0) return number;
  Circuit circuit = circuits_[number];
  for (const Branch& whole : other) {
    const Branch branch = scaled(whole, 1 / share);
    const auto like =
        std::ranges::find_if(circuit, [&](const Branch& old) { return impedance_ratio(old, branch) > 0; });
    if (like == circuit.end()) {
      circuit.push_back(branch);
    } else {
      *like = scaled(*like, 1 / (1 + impedance_ratio(*like, branch)));
    }
  }
  std::vector<Vec3> key;
  for (const Branch& branch : circuit) key.push_back({branch.resistance, branch.inductance, branch.elastance});
  const auto [entry, is_new] = numbers_.try_emplace(std::move(key), static_cast<std::uint32_t>(circuits_.size()));
  if (is_new) circuits_.push_back(std::move(circuit));
  return entry->second;
}

}  // namespace fieldfare::fdtd
