#include "fieldfare/fdtd/discretise/causal.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/foster.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

/// The share by which the loss may be off at a frequency.
///
/// A Q is off by that very share. A wave that loses x nepers is off by x exp(-x) times it, and data sheets do not give
/// a loss tangent as closely as thirty default tolerances. One that a Q of a thousand would hardly feel may be looser.
double loss_leeway(const Model& model, const Material& material, const LossBand& band, double frequency) {
  constexpr double faint = 1e-4;
  const bool finds_q = model.study.kind == StudyKind::resonances;
  // It widens far down the band. The lowest points of one that starts at 0 Hz are there by chance.
  const double held_span = finds_q || band.holds_zero ? 10 : 100;
  const double share = model.study.tolerance * std::max(1.0, band.to / (held_span * frequency));
  return finds_q ? share : 30 * share * std::max(1.0, faint / material.loss_tangent);
}

/// Of j f times the factor on the permittivity.
Foster fit_loss(const Model& model, const Material& material, const LossBand& band) {
  // Far down a band the loss hardly matters, but it should not be absurd.
  const double widest = std::max(0.4, loss_leeway(model, material, band, band.to));
  std::vector<Aim> aims;
  for (const double frequency : fit_frequencies(band.from, band.to)) {
    const Complex value = Complex(0, frequency) * loss_factor(material, frequency);
    const double leeway = value.real() * std::min(loss_leeway(model, material, band, frequency), widest);
    // No causal material keeps both its loss and its permittivity over a band, and then the loss comes first.
    aims.push_back({frequency, value, leeway, material.reference_frequency ? 4 * leeway : 10 * value.real()});
  }
  return fit_foster(aims, {.most_poles = 5});
}

}  // namespace

std::optional<LossBand> loss_band(const Model& model) {
  std::vector<double> named = model.study.frequencies;
  const auto take = [&](const auto& monitors) {
    for (const auto& monitor : monitors)
      named.insert(named.end(), monitor.frequencies.begin(), monitor.frequencies.end());
  };
  take(model.monitors);
  take(model.field_monitors);
  take(model.flux_monitors);
  take(model.far_fields);
  if (model.time_domain.signal && model.study.frequencies.empty())
    named.insert(named.end(), {0, model.time_domain.signal->top_frequency});
  const bool holds_zero = std::erase(named, 0.0) > 0;
  if (named.empty()) return std::nullopt;

  constexpr double least_span = 30;  // Of a band from 0 Hz, since modes and traces lie between the named frequencies.
  constexpr double most_span = 1e6;
  const auto [from, to] = std::ranges::minmax(named);
  return LossBand{std::clamp(from, to / most_span, holds_zero ? to / least_span : to), to, holds_zero};
}

Material causal_material(const Model& model, const Material& material) {
  if (material.loss_tangent == 0) return material;
  const std::optional<LossBand> band = loss_band(model);
  if (!band)
    throw InputError(material.origin, "a loss tangent needs a band to hold in.\nGive the study its frequencies.");

  const Foster fit = fit_loss(model, material, *band);
  const double centre = band->centre();
  const double at_infinity = fit.slope + loss_factor(material, centre).real() - fit.at(centre).imag() / centre;
  if (constexpr double least = 0.02; at_infinity < least) {
    throw InputError(material.origin,
                     "no material keeps so large a loss tangent over so wide a band.\nNarrow the band, or describe the "
                     "loss by conductivity and debye poles.");
  }
  const auto times = [&](double factor) {
    const Vec3& value = material.permittivity;
    return Vec3{factor * value[0], factor * value[1], factor * value[2]};
  };
  Material causal = material;
  causal.loss_tangent = 0;
  causal.permittivity = times(at_infinity);
  for (int axis = 0; axis < 3; ++axis)
    causal.conductivity[axis] += times(2 * pi * vacuum_permittivity * fit.constant)[axis];
  for (const auto& [weight, corner] : fit.poles) {
    const double time = 1 / (2 * pi * corner);
    causal.debye.push_back({times(weight / corner), {time, time, time}});
  }
  return causal;
}

void simplify_drude_metals(Model& model) {
  constexpr double least_damping = 30;  // Over the top frequency. The surface resistance is then off by under 2%.
  const std::optional<LossBand> band = loss_band(model);
  if (!band || !model.time_domain.conventions.strict_conductors) return;
  const auto conducts = [&](const LorentzPole& pole) {
    return pole.resonance_frequency == Vec3{} && std::ranges::min(pole.damping) > least_damping * band->to;
  };
  for (auto& [name, material] : model.materials) {
    Material metal = material;
    for (const LorentzPole& pole : material.lorentz) {
      for (int axis = 0; axis < 3 && conducts(pole); ++axis)
        metal.conductivity[axis] +=
            2 * pi * vacuum_permittivity * std::pow(pole.plasma_frequency[axis], 2) / pole.damping[axis];
    }
    if (std::erase_if(metal.lorentz, conducts) > 0 && is_surface_conductor(metal, band->to)) material = metal;
  }
}

}  // namespace fieldfare::fdtd
