#include "fieldfare/model/constitutive.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare {
namespace {

Complex susceptibility(const std::vector<LorentzPole>& poles, int axis, double frequency) {
  Complex sum;
  for (const LorentzPole& pole : poles) {
    if (pole.plasma_frequency[axis] == 0) continue;
    sum += std::pow(pole.plasma_frequency[axis], 2) /
           Complex(std::pow(pole.resonance_frequency[axis], 2) - frequency * frequency, frequency * pole.damping[axis]);
  }
  return sum;
}

}  // namespace

Complex loss_factor(const Material& material, double frequency) {
  if (!material.reference_frequency || material.loss_tangent == 0) return {1, -material.loss_tangent};
  constexpr double lowest_pole = 1e3;
  constexpr double highest_pole = 1e12;
  const auto poles = [&](double at) { return std::log(Complex(highest_pole, at) / Complex(lowest_pole, at)); };
  const Complex reference = poles(*material.reference_frequency);
  return 1.0 - material.loss_tangent / reference.imag() * (poles(frequency) - reference.real());
}

Complex permittivity(const Material& material, int axis, double frequency) {
  const Complex s(0, 2 * pi * frequency);
  Complex value = material.permittivity[axis] * loss_factor(material, frequency) +
                  material.conductivity[axis] / (s * vacuum_permittivity) +
                  susceptibility(material.lorentz, axis, frequency);
  for (const DebyePole& pole : material.debye) value += pole.strength[axis] / (1.0 + s * pole.relaxation_time[axis]);
  return value;
}

Complex permeability(const Material& material, int axis, double frequency) {
  const Complex s(0, 2 * pi * frequency);
  return material.permeability[axis] + material.magnetic_conductivity[axis] / (s * vacuum_permeability) +
         susceptibility(material.magnetic_lorentz, axis, frequency);
}

double skin_depth(const Material& material, double frequency) {
  return 1 / std::sqrt(pi * frequency * vacuum_permeability * std::ranges::max(material.permeability) *
                       std::ranges::max(material.conductivity));
}

Vec3 static_permittivity(const Material& material) {
  Vec3 sum = material.permittivity;
  for (int axis = 0; axis < 3; ++axis) {
    for (const DebyePole& pole : material.debye) sum[axis] += pole.strength[axis];
    for (const LorentzPole& pole : material.lorentz) {
      if (pole.resonance_frequency[axis] > 0)
        sum[axis] += std::pow(pole.plasma_frequency[axis] / pole.resonance_frequency[axis], 2);
    }
  }
  return sum;
}

bool is_metal(const Material& material) {
  constexpr double least_conductivity = 1e5;  // S/m
  return material.perfect_conductor || std::ranges::min(material.conductivity) >= least_conductivity;
}

bool is_surface_conductor(const Material& material, double top_frequency) {
  constexpr double good_conductor = 1e3;  // Conduction current over that of displacement in vacuum.
  if (material.perfect_conductor) return true;
  const double conductivity = std::ranges::min(material.conductivity);
  if (material.conductor_model == ConductorModel::automatic)
    return conductivity > good_conductor * 2 * pi * top_frequency * vacuum_permittivity;
  return material.conductor_model == ConductorModel::surface && conductivity > 0;
}

}  // namespace fieldfare
