#include "fieldfare/fdtd/discretise/conductors.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

double least_extent(const Box& box) {
  return std::min({box.to[0] - box.from[0], box.to[1] - box.from[1], box.to[2] - box.from[2]});
}

/// Whether the cells hold both the body and the field in it. Two cells to a skin depth give its resistance to 6%.
bool is_resolved(const YeeGrid& grid, const Shape* shape, const Box& bounds, double depth) {
  const auto [smallest, largest] = cell_range(grid, bounds);
  const auto is_thin_rod = [&](const auto& geometry) {
    if constexpr (requires { geometry.radius; }) return geometry.radius < largest;
    return false;
  };
  if (shape != nullptr && std::visit(is_thin_rod, shape->geometry)) return false;
  const double thickness = least_extent(bounds);
  return thickness > smallest - grid.nudge() && depth >= 2 * std::min(largest, thickness);
}

/// I1(z) / I0(z), by its continued fraction or its asymptote.
Complex bessel_ratio(Complex z) {
  constexpr int terms = 80;
  if (std::abs(z) > terms / 2.0) return 1.0 - 0.5 / z - 0.125 / (z * z);
  Complex ratio;
  for (int order = terms; order > 0; --order) ratio = 1.0 / (2.0 * order / z + ratio);
  return ratio;
}

/// The field on a face for a unit of current in it, and the field that this makes on the opposite face of a foil.
struct Impedances {
  Complex own;
  Complex through;
};

Impedances impedances(const Skin& skin, double frequency) {
  const bool rod = skin.form == Skin::Form::rod;
  if (frequency == 0) {
    const double resistance = (rod ? 2 : 1) / (skin.conductivity * skin.size);
    return {resistance, resistance};
  }
  const Complex decay = std::sqrt(Complex(0, 2 * pi * frequency * skin.permeability * skin.conductivity));
  const Complex of_bulk = decay / skin.conductivity;
  if (rod) return {of_bulk / bessel_ratio(decay * skin.size)};
  if (constexpr double opaque = 30; decay.real() * skin.size > opaque) return {of_bulk};
  return {of_bulk / std::tanh(decay * skin.size), of_bulk / std::sinh(decay * skin.size)};
}

/// j f over an impedance that has no slope. Its corners are the zeros of the impedance, one below each corner of that.
Foster admittance_of(Foster impedance) {
  std::ranges::sort(impedance.poles, {}, &Foster::Pole::corner);
  const auto sum = [&](auto term) {
    double total = 0;
    for (const auto& [weight, corner] : impedance.poles) total += weight * term(corner);
    return total;
  };
  Foster admittance{.slope = 1 / (impedance.constant + sum([](double) { return 1; }))};
  double low = 0;
  for (const Foster::Pole& pole : impedance.poles) {
    double zero = 0;
    for (double high = pole.corner; high - low > 1e-12 * pole.corner;) {
      zero = (low + high) / 2;
      (sum([&](double corner) { return zero / (corner - zero); }) < impedance.constant ? low : high) = zero;
    }
    if (zero > 0)
      admittance.poles.push_back({1 / sum([&](double corner) { return corner / std::pow(corner - zero, 2); }), zero});
    low = pole.corner;
  }
  return admittance;
}

}  // namespace

bool acts_by_surface(const Model& model, const YeeGrid& grid, const Material& material, const Shape* shape,
                     const Box& bounds) {
  if (material.perfect_conductor) return true;
  if (std::ranges::min(material.conductivity) == 0) return false;
  if (shape != nullptr && shape->sheet_thickness &&
      (least_extent(bounds) == 0 || material.conductor_model != ConductorModel::volume))
    return true;
  if (!model.time_domain.conventions.strict_conductors) return false;
  const std::optional<LossBand> band = loss_band(model);
  if (!band) return material.conductor_model == ConductorModel::surface;
  if (least_extent(bounds) == 0 && material.conductor_model == ConductorModel::volume)
    return is_surface_conductor({.conductivity = material.conductivity}, band->to);
  if (!is_surface_conductor(material, band->to)) return false;
  return material.conductor_model == ConductorModel::surface ||
         !is_resolved(grid, shape, bounds, skin_depth(material, band->to));
}

FoilCore foil_core(const Skin& skin) {
  // The exact law starts as 1/6. A little more follows it best through the first few skin depths.
  constexpr double diffusion = 0.21;
  const double conductance = skin.conductivity * skin.size;
  return {conductance, conductance * diffusion * skin.permeability * conductance * skin.size};
}

Foster fit_surface_impedance(const Skin& skin, const LossBand& band, const Study& study) {
  // The field is sampled half a cell off the surface, which costs about 1%, so a closer fit would be wasted.
  const double share = std::min((study.kind == StudyKind::resonances ? 5 : 20) * study.tolerance, 0.1);
  const double top_resistance = impedances(skin, band.to).own.real();
  std::vector<double> frequencies = fit_frequencies(band.from, band.to);
  if (band.holds_zero) frequencies.insert(frequencies.begin(), 0);

  std::vector<Aim> aims;
  for (const double frequency : frequencies) {
    const auto [own, through] = impedances(skin, frequency);
    Aim aim{frequency, own};
    if (skin.form == Skin::Form::foil) {
      // What the core misses is shared between current on one face, as in a ground, and on both, as in a stripline.
      const FoilCore core = foil_core(skin);
      aim.value += 0.5 * through - 1.5 / Complex(core.conductance, 2 * pi * frequency * core.capacitance);
    }
    // Where the loss is far below that at the top of the band, its error matters less.
    const double resistance = own.real();
    aim.real_leeway = frequency == 0 ? share * std::max(resistance, top_resistance / 100) / 4
                                     : share * std::max(resistance, std::sqrt(resistance * top_resistance / 3));
    aim.imaginary_leeway = 4 * aim.real_leeway;
    aims.push_back(aim);
  }
  return fit_foster(aims, {.most_poles = 5});
}

Foster fit_sheet_admittance(const Skin& skin, double top_frequency) {
  constexpr int intervals = 40;
  constexpr double share = 1e-4;
  // Far below the sheet's second corner the resistance is too flat to place two poles.
  const double corner = 8 * pi / (skin.permeability * skin.conductivity * skin.size * skin.size);
  const double highest = std::clamp(corner, top_frequency, 30 * top_frequency);
  std::vector<Aim> aims;
  for (int i = 0; i <= intervals; ++i) {
    const double frequency = highest * i / intervals;
    const auto [own, through] = impedances(skin, frequency);
    const Complex value = (own + through) / 2.0;
    aims.push_back({frequency, value, share * value.real(), infinite});
  }
  return admittance_of(fit_foster(aims, {.most_poles = 2}));
}

}  // namespace fieldfare::fdtd
