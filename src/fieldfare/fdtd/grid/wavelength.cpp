#include "fieldfare/fdtd/grid/wavelength.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare::fdtd {
namespace {

double largest(const Vec3& values) { return std::ranges::max(values); }

/// The root of eps mu averaged over the box, with each shape taken as its bounds.
double mean_index(const Model& model, const Box& box) {
  const auto square = [&](const std::string& name) {
    const Material& material = model.materials.at(name);
    return largest(material.permittivity) * largest(material.permeability);
  };
  const double background = square(model.domain.background);
  double mean = background;
  double densest = background;
  for (const Shape& shape : model.shapes) {
    const Box extent = bounds(shape.geometry);
    double share = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double common = std::min(extent.to[axis], box.to[axis]) - std::max(extent.from[axis], box.from[axis]);
      share *= std::max(common, 0.0) / (box.to[axis] - box.from[axis]);
    }
    mean += share * std::max(square(shape.material) - background, 0.0);
    densest = std::max(densest, square(shape.material));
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

bool is_metal(const Material& material, double frequency) {
  constexpr double good_conductor = 1e3;  // Conduction current over that of displacement in vacuum.
  return material.perfect_conductor ||
         largest(material.conductivity) > good_conductor * 2 * pi * frequency * vacuum_permittivity;
}

double refractive_index(const Material& material, double frequency) {
  if (is_metal(material, frequency)) return 1;
  const double omega = 2 * pi * frequency;
  const double permittivity =
      std::hypot(largest(material.permittivity), largest(material.conductivity) / (omega * vacuum_permittivity));
  const double permeability = std::hypot(largest(material.permeability),
                                         largest(material.magnetic_conductivity) / (omega * vacuum_permeability));
  return std::sqrt(permittivity * permeability);
}

double largest_index(const Model& model, double frequency) {
  double index = refractive_index(model.materials.at(model.domain.background), frequency);
  for (const Shape& shape : model.shapes) {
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
  for (const PointMonitor& monitor : model.monitors) {
    for (const double frequency : monitor.frequencies) {
      band = {std::min(band.from, frequency), std::max(band.to, frequency)};
    }
  }
  if (band.to <= 0) {
    throw InputError(model.study.origin,
                     "the study has no frequency above 0, so there is no band to excite.\nGive study.frequencies, such "
                     "as { from = 0, to = \"5 GHz\", points = 101 }.");
  }
  return band;
}

}  // namespace fieldfare::fdtd
