#include "fieldfare/fdtd/studies/loss_tangent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"

namespace fieldfare::fdtd {
namespace {

struct Losses {
  double tangent = 0;  ///< The largest.
  bool others = false;
};

Losses survey_losses(const Model& model) {
  Losses losses{.others = !is_closed(model.domain) || !model.ports.empty() ||
                          std::ranges::any_of(model.elements, [](const Element& e) { return e.resistance > 0.0; })};
  const auto take = [&](const std::string& name) {
    const Material& material = model.materials.at(name);
    losses.tangent = std::max(losses.tangent, material.loss_tangent);
    losses.others = losses.others || material.conductivity != Vec3{} || material.magnetic_conductivity != Vec3{};
  };
  take(model.domain.background);
  for (const Shape& shape : model.shapes) take(shape.material);
  return losses;
}

/// Loss acts as an imaginary shift of frequency by f tan(delta) / 2, and the conductivity gives the shift of the band's
/// centre everywhere. So S is off by at most its slope times the difference.
double error_of_network(const SParameters& network, double centre, double tangent) {
  const std::size_t entries = network.ports.size() * network.ports.size();
  double error = 0;
  for (std::size_t i = entries; i < network.values.size(); ++i) {
    const double frequency = network.frequencies[i / entries];
    const double slope =
        std::abs(network.values[i] - network.values[i - entries]) / (frequency - network.frequencies[i / entries - 1]);
    error = std::fmax(error, slope * std::abs(frequency - centre) * tangent / 2);
  }
  return error;
}

}  // namespace

void account_for_loss_tangent(const Model& model, Results& results) {
  constexpr std::size_t enough_for_a_slope = 20;
  const Losses losses = survey_losses(model);
  const std::vector<double>& frequencies = model.study.frequencies;
  if (losses.tangent == 0 || frequencies.empty()) return;
  const double centre = (frequencies.front() + frequencies.back()) / 2;

  double error = 0;
  if (results.modes) {
    for (Mode& mode : *results.modes) {
      if (!mode.q) continue;
      if (losses.others) {
        error = std::max(error, std::min(*mode.q * losses.tangent, 1.0) * std::abs(centre / mode.frequency - 1));
      } else {
        *mode.q *= centre / mode.frequency;
      }
    }
  } else if (results.s_parameters && frequencies.size() >= enough_for_a_slope) {
    error = error_of_network(*results.s_parameters, centre, losses.tangent);
  } else {
    const Band band = study_band(model);
    const double crossing_time = crossing_steps(model, band, 1);
    error = pi * std::max(band.to - centre, centre - band.from) * losses.tangent * crossing_time;
  }
  if (error <= std::max(0.01, model.study.tolerance)) return;
  results.warnings.push_back(
      {"loss-tangent",
       fmt::format("loss_tangent is exact only at the centre of the band, {}: the loss is too high below "
                   "it and too low above, which may change {} by about {:.2g}%. Centre a narrower band "
                   "on the frequency that matters.",
                   with_prefix(centre, Dimension::frequency), results.modes ? "a Q" : "the waves",
                   std::min(100 * error, 99.0))});
}

}  // namespace fieldfare::fdtd
