#include "fieldfare/fdtd/grid/wavelength.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

double largest(const Vec3& values) { return std::ranges::max(values); }

/// Along the axes that make it largest.
Complex complex_index(const Material& material, double frequency) {
  const auto largest_of = [&](auto constant) {
    return std::ranges::max(
        {constant(material, 0, frequency), constant(material, 1, frequency), constant(material, 2, frequency)}, {},
        [](Complex value) { return std::abs(value); });
  };
  return std::sqrt(largest_of(permittivity) * largest_of(permeability));
}

/// The root of eps mu averaged over the box, with each shape taken as its bounds.
double mean_index(const Model& model, const Box& box) {
  const auto square = [&](const std::string& name) {
    const Material& material = model.materials.at(name);
    return largest(material.permittivity) * largest(material.permeability);
  };
  const double background = square(model.domain.background);
  double mean = background;
  double densest = background;
  for (const Solid& solid : place_shapes(model.shapes)) {
    const Box& extent = solid.bounds;
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double common = std::min(extent.to[axis], box.to[axis]) - std::max(extent.from[axis], box.from[axis]);
      share *= std::max(common, 0.0) / (box.to[axis] - box.from[axis]);
    }
    mean += share * std::max(square(solid.shape->material) - background, 0.0);
    densest = std::max(densest, square(solid.shape->material));
  }
  return std::sqrt(std::min(mean, densest));
}

/// The modes of a metal box of these sides up to a wavenumber, in half waves a metre.
double box_mode_count(const Vec3& sides, double wavenumber) {
  double count = 0;
  for (int i = 0; i <= wavenumber * sides[0]; ++i) {
    for (int j = 0;; ++j) {
      const double left = std::pow(wavenumber, 2) - std::pow(i / sides[0], 2) - std::pow(j / sides[1], 2);
      if (left < 0) break;
      const double along_z = std::floor(std::sqrt(left) * sides[2]);
      if (i > 0 && j > 0) count += 2 * along_z + 1;
      if ((i > 0) != (j > 0)) count += along_z;
    }
  }
  return count;
}

/// A little above where the wanted modes would end if the domain were a metal box with an even filling.
double estimate_top_mode(const Model& model, double from) {
  constexpr double margin = 1.1;
  constexpr double most_half_waves = 1000;  // Bounds the count's cost; no grid would resolve more.
  const Box& box = *model.domain.box;
  const Vec3 sides{box.to[0] - box.from[0], box.to[1] - box.from[1], box.to[2] - box.from[2]};
  const double hertz_per_wavenumber = speed_of_light / (2 * mean_index(model, box));
  double wavenumber = from / hertz_per_wavenumber;
  if (wavenumber * largest(sides) > most_half_waves) return margin * from;
  const double wanted = box_mode_count(sides, wavenumber) + *model.study.count;
  wavenumber = std::max(wavenumber, 1 / largest(sides));
  while (box_mode_count(sides, wavenumber) < wanted && wavenumber * largest(sides) < most_half_waves)
    wavenumber *= 1.02;
  return margin * wavenumber * hertz_per_wavenumber;
}

}  // namespace

double refractive_index(const Material& material, double frequency) {
  return is_surface_conductor(material, frequency) ? 1 : std::abs(complex_index(material, frequency));
}

Wavelengths shortest_wavelengths(const Material& material, const Band& band) {
  constexpr int samples = 48;
  constexpr double sharpest_peak = 3;  // Of the index at a resonance, where the wave is absorbed and not carried.
  if (is_surface_conductor(material, band.to)) return {speed_of_light / band.to, speed_of_light / band.to};
  double of_all = 0;
  double of_travelling = band.to;
  for (int sample = 0; sample < samples; ++sample) {
    const double frequency = band.to - (band.to - band.from) * sample / samples;
    const Complex index = complex_index(material, frequency);
    const double beside = std::max(std::abs(complex_index(material, frequency / 1.3)),
                                   std::abs(complex_index(material, frequency * 1.3)));
    const double waves = frequency * std::fmin(std::abs(index), sharpest_peak * beside);
    of_all = std::max(of_all, waves);
    if (std::abs(index.imag()) < 0.7 * index.real()) of_travelling = std::max(of_travelling, waves);
  }
  return {speed_of_light / std::max(of_all, of_travelling), speed_of_light / of_travelling};
}

double largest_index(const Model& model, double frequency) {
  double index = refractive_index(model.materials.at(model.domain.background), frequency);
  for (const Shape& shape : model.shapes) {
    if (!shape.material.empty())
      index = std::max(index, refractive_index(model.materials.at(shape.material), frequency));
  }
  return index;
}

bool is_closed(const Domain& domain) {
  return std::ranges::none_of(domain.walls, [](const auto& pair) { return absorbs(pair[0]) || absorbs(pair[1]); });
}

bool counts_modes(const Study& study) {
  return study.kind == StudyKind::resonances && study.count && study.frequencies.size() < 2;
}

Band study_band(const Model& model) {
  const std::vector<double>& frequencies = model.study.frequencies;
  Band band;
  if (!frequencies.empty()) band = {frequencies.front(), frequencies.back()};
  if (model.time_domain.signal) band.to = std::max(band.to, model.time_domain.signal->top_frequency);
  if (counts_modes(model.study)) band.to = estimate_top_mode(model, band.from);
  const auto hold = [&](const auto& monitors) {
    for (const auto& monitor : monitors) {
      for (const double frequency : monitor.frequencies)
        band = {std::min(band.from, frequency), std::max(band.to, frequency)};
    }
  };
  hold(model.monitors);
  hold(model.field_monitors);
  hold(model.flux_monitors);
  hold(model.far_fields);
  for (const TdrMonitor& monitor : model.tdr_monitors) {
    band = {0, std::max(band.to, monitor.rise_time ? 0.5 / *monitor.rise_time : 0)};
  }
  if (band.to <= 0) {
    throw InputError(model.study.origin,
                     "the study has no frequency above 0, so there is no band to excite.\nGive study.frequencies, such "
                     "as { from = 0, to = \"5 GHz\", points = 101 }.");
  }
  return band;
}

}  // namespace fieldfare::fdtd
