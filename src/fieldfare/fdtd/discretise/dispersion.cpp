#include "fieldfare/fdtd/discretise/dispersion.hpp"

#include <cmath>
#include <format>
#include <utility>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/materials.hpp"
#include "fieldfare/fdtd/discretise/overlay.hpp"

namespace fieldfare::fdtd {
namespace {

bool is_dispersive(const Body& body) {
  const Material& material = *body.material;
  return !body.metal && (material.loss_tangent != 0 || !material.debye.empty() || !material.lorentz.empty() ||
                         !material.magnetic_lorentz.empty());
}

/// The trapezoidal rule takes a frequency f for tan(pi f dt) / (pi dt), which would lower a Q by (pi f dt)^2 / 3. A
/// slightly slower and weaker pole undoes that at every frequency, to fourth order. The constant takes up the rest.
void add_debye(const std::vector<DebyePole>& poles, int axis, double timestep, Loading& loading) {
  for (const DebyePole& pole : poles) {
    const double time = std::hypot(pole.relaxation_time[axis], timestep / std::sqrt(6.0));
    const double strength = pole.strength[axis] * pole.relaxation_time[axis] / time;
    loading.constant += pole.strength[axis] - strength;
    if (strength > 0) loading.circuit.push_back({.resistance = time / strength, .elastance = 1 / strength});
  }
}

/// Time is stretched to undo that shift of frequency at a resonance that the steps resolve, since the results are most
/// sensitive there.
void add_lorentz(const std::vector<LorentzPole>& poles, int axis, double timestep, Loading& loading) {
  constexpr double resolved = 0.3;
  for (const LorentzPole& pole : poles) {
    if (pole.plasma_frequency[axis] == 0) continue;
    const double phase = pi * pole.resonance_frequency[axis] * timestep;
    const double stretch = phase > 0 && phase < resolved ? phase / std::tan(phase) : 1;
    const double inductance = std::pow(2 * pi * pole.plasma_frequency[axis], -2);
    loading.circuit.push_back({2 * pi * pole.damping[axis] * inductance * stretch, inductance * stretch * stretch,
                               std::pow(2 * pi * pole.resonance_frequency[axis], 2) * inductance});
  }
}

std::array<Loading, component_count> loadings_of(const Material& material, double timestep) {
  std::array<Loading, component_count> loadings;
  for (int axis = 0; axis < 3; ++axis) {
    add_debye(material.debye, axis, timestep, loadings[electric(axis)]);
    add_lorentz(material.lorentz, axis, timestep, loadings[electric(axis)]);
    add_lorentz(material.magnetic_lorentz, axis, timestep, loadings[magnetic(axis)]);
  }
  return loadings;
}

void drop_fast_poles(Material& material, double timestep, std::vector<Warning>& warnings) {
  bool dropped = false;
  for (DebyePole& pole : material.debye) {
    for (int axis = 0; axis < 3; ++axis) {
      if (pole.relaxation_time[axis] <= 2 * timestep) dropped |= std::exchange(pole.strength[axis], 0) != 0;
    }
  }
  if (!dropped) return;
  warnings.push_back(
      {"pole-dropped", std::format("{}a Debye pole that relaxes within two timesteps, {:.3g} s, is left "
                                   "out, as in openEMS. Add its strength to the permittivity to keep it.",
                                   material.origin.prefix(), 2 * timestep)});
}

NodeMap<Shares> midpoint_shares(const Model& model, const YeeGrid& grid, const Scene& scene, const Material* material,
                                int threads) {
  const auto edges = edges_of(model, grid, scene, [&](const Body& body) { return body.material == material; }, threads);
  return overlay(edges, edges, [](MetalMask mask, MetalMask) {
    Shares shares{};
    for (int component = 0; component < component_count; ++component)
      shares[component] = (mask & metal_bit(component)) != 0 ? 1 : 0;
    return shares;
  });
}

/// Of each constant, what it is now over what it was.
Shares scaling(const Substance& now, const Substance& plain) {
  Shares ratios{};
  for (int axis = 0; axis < 3; ++axis) {
    ratios[electric(axis)] = now.permittivity[axis] / plain.permittivity[axis];
    ratios[magnetic(axis)] = now.permeability[axis] / plain.permeability[axis];
  }
  return ratios;
}

Shares scaled_weights(const Substance& weights, const Shares& scales) {
  Shares shares{};
  for (int axis = 0; axis < 3; ++axis) {
    shares[electric(axis)] = rounded_share(weights.conductivity[axis] * scales[electric(axis)]);
    shares[magnetic(axis)] = rounded_share(weights.magnetic_conductivity[axis] * scales[magnetic(axis)]);
  }
  return shares;
}

}  // namespace

Dispersion::Dispersion(const Model& model, const YeeGrid& grid, const Scene& scene, const Filling& filling)
    : model_(model), grid_(grid), scene_(scene) {
  for (const Body& body : scene.bodies) {
    if (is_dispersive(body) && !std::ranges::contains(materials_, body.material)) materials_.push_back(body.material);
  }
  if (!materials_.empty()) plain_ = filling.substances;
}

void Dispersion::note_scaling(const Filling& filling) {
  if (!materials_.empty()) scales_ = overlay(filling.substances, plain_, scaling);
}

void Dispersion::add_poles(double timestep, Filling& filling, int threads, std::vector<Warning>& warnings) const {
  for (const Material* material : materials_) {
    Material causal = causal_material(model_, *material);
    if (model_.time_domain.conventions.dispersion_at_midpoints) {
      drop_fast_poles(causal, timestep, warnings);
      filling.add(midpoint_shares(model_, grid_, scene_, material, threads), loadings_of(causal, timestep));
    } else if (!causal.debye.empty() || !causal.lorentz.empty() || !causal.magnetic_lorentz.empty()) {
      filling.add(overlay(weigh_material(model_, grid_, scene_, *material, threads), scales_, scaled_weights),
                  loadings_of(causal, timestep));
    }
  }
}

}  // namespace fieldfare::fdtd
