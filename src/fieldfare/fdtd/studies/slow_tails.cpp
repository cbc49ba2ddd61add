#include "fieldfare/fdtd/studies/slow_tails.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"

namespace fieldfare::fdtd {
namespace {

bool has_real_metal(const Model& model) {
  constexpr double metallic = 100;  // S/m
  const auto is_real = [&](const std::string& name) {
    const auto found = model.materials.find(name);
    return found != model.materials.end() && !found->second.perfect_conductor &&
           std::ranges::max(found->second.conductivity) > metallic;
  };
  return is_real(model.domain.background) || std::ranges::any_of(model.shapes, is_real, &Shape::material) ||
         std::ranges::any_of(model.domain.walls,
                             [&](const auto& walls) { return std::ranges::any_of(walls, is_real, &Wall::material); });
}

bool has_loss_tangent(const Model& model) {
  const auto has_one = [&](const std::string& name) {
    return !name.empty() && model.materials.at(name).loss_tangent > 0;
  };
  return has_one(model.domain.background) || std::ranges::any_of(model.shapes, has_one, &Shape::material);
}

}  // namespace

SlowTails::SlowTails(const Model& model) : of_metal_(has_real_metal(model)) {
  if (const std::optional<LossBand> band = loss_band(model); band && (of_metal_ || has_loss_tangent(model)))
    lowest_frequency_ = band->from;
}

double SlowTails::widest_band(double timestep) const {
  constexpr double most_steps_in_a_period = 4000;  // The pulse then takes 22,000.
  return of_metal_ && lowest_frequency_ ? std::max(50 * *lowest_frequency_, 1 / (most_steps_in_a_period * timestep))
                                        : infinite;
}

double SlowTails::spans(double frequency, double duration) const {
  return lowest_frequency_ ? 1 / (2 * pi * std::max(frequency, *lowest_frequency_) * duration) : 0;
}

/// The tail falls as a power of time, so a value moves about as far again each time that the run grows by a quarter.
/// Under the root law of the skin effect, all those moves add up to less than ten times the first.
double SlowTails::factor(double frequency, double duration) const {
  return std::clamp(std::log1p(spans(frequency, duration)) / std::log(1.25), 1.0, 10.0);
}

double SlowTails::factor(double frequency, double duration, Complex reflection) const {
  constexpr double most = 50;  // Any more would ask for less than the rounding of single precision.
  const double plain = factor(frequency, duration);
  const bool is_coil = reflection.real() < 0 || reflection.imag() > 0.05;
  if (!of_metal_ || !is_coil || spans(frequency, duration) < 0.2) return plain;
  // The default tolerance then holds the resistance to 2%.
  return std::clamp(plain * 0.1 / std::abs(1 - std::norm(reflection)), plain, most);
}

}  // namespace fieldfare::fdtd
