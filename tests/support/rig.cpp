#include "support/rig.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd::rig {

Vec3 point(double x, double y, double z) { return {x * mm, y * mm, z * mm}; }

Box box(const Vec3& from, const Vec3& to) { return {point(from[0], from[1], from[2]), point(to[0], to[1], to[2])}; }

std::vector<double> even_lines(int cells) {
  std::vector<double> lines(cells + 1);
  for (int i = 0; i <= cells; ++i) lines[i] = i * mm;
  return lines;
}

std::vector<double> uneven_lines(int cells, std::mt19937& random) {
  std::vector<double> lines(cells + 1);
  for (int i = 1; i <= cells; ++i) lines[i] = lines[i - 1] + std::uniform_real_distribution(0.4, 1.6)(random);
  const double total = lines.back();
  for (double& line : lines) line = line / total * (cells * mm);
  return lines;
}

Material isotropic(double permittivity, double permeability, double conductivity) {
  return {{permittivity, permittivity, permittivity},
          {permeability, permeability, permeability},
          {conductivity, conductivity, conductivity}};
}

Model empty_box(const Int3& cells, WallKind walls) {
  Model model{.length_unit = "mm", .metres_per_unit = mm};
  model.study.frequencies = {1e9, 10e9};
  for (int axis = 0; axis < 3; ++axis) {
    model.grid.lines[axis] = even_lines(cells[axis]);
    set_walls(model, axis, walls, walls);
  }
  return model;
}

Model plate_line(int cells) {
  Model model = empty_box({cells, 2, 2}, WallKind::pmc);
  set_walls(model, 2, WallKind::pec, WallKind::pec);
  return model;
}

void set_walls(Model& model, int axis, WallKind lower, WallKind upper) {
  model.domain.walls[axis] = {Wall{lower}, Wall{upper}};
}

void use_openems_conventions(Model& model) {
  model.time_domain.conventions = {TimestepRule::openems, true, false, true};
}

Signal monocycle(double top_frequency) {
  const double rate = 2 * pi * top_frequency / 3.9;
  const auto value = [=](double time) { return (time * rate - 4.5) * std::exp(-std::pow(time * rate - 4.5, 2)); };
  return {value, top_frequency, 9 / rate};
}

const Medium& medium_at(const Scheme& scheme, const Int3& node) {
  const MediumMap& map = scheme.media;
  const std::vector<Run>& row = map.rows[map.row_of[node[2] * scheme.nodes(1) + node[1]]];
  return map.media[std::ranges::find_if(row, [&](const Run& run) { return run.end > node[0]; })->medium];
}

bool is_metal(const Scheme& scheme, const Int3& node, int component) {
  return medium_at(scheme, node)[component] == Response{1, 0};
}

bool has_warning(const Discretisation& result, std::string_view code) {
  return std::ranges::contains(result.warnings, code, &Warning::code);
}

std::vector<Recording> run(Discretisation result, Index steps, int driven, const Signal& signal) {
  for (Probe& probe : result.scheme.probes) probe.interval = 1;
  if (driven >= 0) {
    result.waveforms[driven] = [&](Index step) {
      return signal.value((static_cast<double>(step) + 0.5) * result.scheme.timestep);
    };
  }
  const auto stepper = make_stepper(result.scheme, {Device::cpu(1)});
  stepper->start(result.waveforms);
  stepper->advance(steps);
  return stepper->recordings();
}

Complex transform(const std::vector<double>& samples, double timestep, double frequency, double first) {
  Complex sum;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    sum += samples[n] * std::polar(timestep, -2 * pi * frequency * (static_cast<double>(n) + first) * timestep);
  }
  return sum;
}

std::vector<Complex> scattered(const Model& model, int from, double frequency, Index steps) {
  const Discretisation result = discretise(model, 1);
  const double timestep = result.scheme.timestep;
  const Signal pulse = monocycle(3 * frequency);
  const std::vector<Recording> recordings = run(result, steps, result.ports[from].waveform, pulse);
  std::vector<double> drive(steps);
  for (Index n = 0; n < steps; ++n) drive[n] = pulse.value((static_cast<double>(n) + 0.5) * timestep);
  const Complex source = transform(drive, timestep, frequency, 0.5);
  std::vector<Complex> column;
  for (int to = 0; to < std::ssize(model.ports); ++to) {
    const Complex voltage = transform(recordings[result.ports[to].voltage].samples, timestep, frequency) *
                            std::cos(pi * frequency * timestep);
    column.push_back((2.0 * voltage / source - (to == from ? 1.0 : 0.0)) *
                     std::sqrt(model.ports[from].impedance / model.ports[to].impedance));
  }
  return column;
}

Model two_port_line(int cells) {
  Model model = plate_line(cells);
  model.grid.lines[1] = model.grid.lines[2] = {0, 0.5 * mm, 1.2 * mm, 2 * mm};
  model.ports = {{"in", box({0, 0, 0}, {0, 2, 2}), {2, 1}, vacuum_impedance},
                 {"out", Box{point(cells, 0, 0), point(cells, 2, 2)}, {2, 1}, vacuum_impedance}};
  return model;
}

double mismatch(const std::vector<double>& found, const std::vector<double>& expected) {
  FF_ASSERT(found.size() == expected.size());
  double error = 0;
  double peak = 0;
  for (std::size_t n = 0; n < found.size(); ++n) {
    if (!std::isfinite(found[n])) return INFINITY;
    error = std::max(error, std::abs(found[n] - expected[n]));
    peak = std::max(peak, std::abs(expected[n]));
  }
  return error / peak;
}

}  // namespace fieldfare::fdtd::rig
