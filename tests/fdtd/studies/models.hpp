// Small models whose answers are known.
#pragma once

#include <algorithm>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/engine.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace fieldfare::testing {

/// One thread is the quickest on grids this small.
inline Device each_device(const Device& device) { return device.is_gpu() ? device : Device::cpu(1); }
inline Results solve(const Model& model, const Device& device = Device::cpu(1)) {
  return fdtd::solve(model, {each_device(device)});
}

inline bool warns(const Results& results, const std::string& code) {
  return std::ranges::contains(results.warnings, code, &Warning::code);
}

inline std::vector<double> evenly(double from, double to, int intervals) {
  std::vector<double> values;
  for (int i = 0; i <= intervals; ++i) values.push_back(from + (to - from) * i / intervals);
  return values;
}

/// The largest distance over the band of one entry from its exact value, a function of angular frequency.
template <class Exact>
double error_of(const Results& results, std::size_t to, std::size_t from, Exact exact) {
  const SParameters& network = *results.s_parameters;
  double error = 0;
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    const double distance =
        std::abs(network.values[network.index(f, to, from)] - exact(2 * pi * network.frequencies[f]));
    if (!(distance <= error)) error = distance;
  }
  return error;
}

inline Complex delay(double omega, double length) { return std::polar(1.0, -omega * length / speed_of_light); }

inline Model metal_box(const Vec3& sides, const Int3& cells) {
  Model model;
  model.study.kind = StudyKind::resonances;
  for (int axis = 0; axis < 3; ++axis) {
    model.grid.lines[axis] = evenly(0, sides[axis], cells[axis]);
    model.domain.walls[axis] = {Wall{WallKind::pec}, Wall{WallKind::pec}};
  }
  return model;
}

/// An air line along x between two plates, with magnetic side walls and a port across each end. Its impedance is
/// exactly that of vacuum times height over width.
inline Model plate_line(double length, int cells, double impedance = 50) {
  const double height = 1e-3;
  const double width = height * vacuum_impedance / impedance;
  Model model = metal_box({length, width, height}, {cells, 2, 2});
  model.study = {.kind = StudyKind::s_parameters, .frequencies = evenly(0, 2e9, 20)};
  for (const int axis : {0, 1}) model.domain.walls[axis] = {Wall{WallKind::pmc}, Wall{WallKind::pmc}};
  model.ports = {{"in", {{0, 0, 0}, {0, width, height}}}, {"out", {{length, 0, 0}, {length, width, height}}}};
  return model;
}

}  // namespace fieldfare::testing
