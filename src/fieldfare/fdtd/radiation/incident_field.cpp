#include "fieldfare/fdtd/radiation/incident_field.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/radiation/synthesis.hpp"

namespace fieldfare::fdtd {
namespace {

/// The wavenumber as differences in time see it.
double stepped_wavenumber(const OpenSpace& space, double frequency, double timestep) {
  return 2 * std::sin(pi * frequency * timestep) / (timestep * space.speed());
}

/// The cosine of the phase across half a cell, by which the power of a wave on the grid falls short. It is kept from
/// zero beyond the grid's cut-off, where a pulse is faint.
double half_cell_cosine(double stepped_wavenumber, double cell) {
  return std::sqrt(std::max(1 - std::pow(stepped_wavenumber * cell / 2, 2), 0.1));
}

std::array<double, component_count> amplitudes(const Incidence& incidence) {
  std::array<double, component_count> amplitudes{};
  for (int axis = 0; axis < 3; ++axis) {
    const int p = next_axis(axis);
    const int q = next_axis(axis, 2);
    amplitudes[electric(axis)] = incidence.polarization[axis];
    amplitudes[magnetic(axis)] =
        (incidence.direction[p] * incidence.polarization[q] - incidence.direction[q] * incidence.polarization[p]) *
        vacuum_impedance / incidence.space.impedance();
  }
  return amplitudes;
}

/// The line one outside the face through which the wave enters, or that face if it is the grid's own.
int upstream_line(const Incidence& incidence, const YeeGrid& grid, int axis) {
  const NodeBox& nodes = incidence.enclosure.nodes;
  return incidence.direction[axis] >= 0 ? std::max(nodes.first[axis] - 1, 0)
                                        : std::min(nodes.last[axis] + 1, grid[axis].nodes() - 1);
}

/// Sums `across(axis, cell)`, what the wave gathers in crossing a cell of that size, from the upstream corner.
template <class Across>
AxisSum gathered(const Incidence& incidence, const YeeGrid& grid, Across across) {
  AxisSum sum;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double>& terms = sum.terms[axis] = {0};
    for (int half = 0; half < 2 * grid[axis].nodes(); ++half)
      terms.push_back(terms.back() + across(axis, grid[axis].cell(half / 2)) / 2);
    const double at_corner = terms[2 * Index{upstream_line(incidence, grid, axis)}];
    for (double& term : terms) term -= at_corner;
  }
  return sum;
}

AxisSum travel_steps(const Incidence& incidence, const YeeGrid& grid, double speed, double timestep) {
  return gathered(incidence, grid,
                  [&](int axis, double cell) { return incidence.direction[axis] * cell / (speed * timestep); });
}

/// Over the box and the line around it.
Vec2 range_of(const AxisSum& sum, const Enclosure& enclosure) {
  Vec2 range{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& terms = sum.terms[axis];
    const auto first = terms.begin() + std::max(2 * enclosure.nodes.first[axis] - 1, 0);
    const auto [least, most] = std::minmax_element(first, terms.begin() + (2 * enclosure.nodes.last[axis] + 2));
    range = {range[0] + *least, range[1] + *most};
  }
  return range;
}

void shift(AxisSum& sum, double by) {
  for (double& term : sum.terms[0]) term += by;
}

/// The echo from a ground plane: the wave as it would go on behind, folded back.
PartialWave echo(PartialWave wave, const Mirror& ground, const YeeGrid& grid) {
  const int axis = ground.front.axis;
  for (int component = 0; component < component_count; ++component) {
    if (ground.reverses(is_electric(component) ? Field::electric : Field::magnetic, component % 3))
      wave.amplitudes[component] *= -1;
  }
  for (AxisSum* sum : {&wave.waveform, &wave.delay}) {
    const double at_ground = sum->terms[axis][ground.front.sign > 0 ? 0 : 2 * (grid[axis].nodes() - 1)];
    for (double& term : sum->terms[axis]) term = 2 * at_ground - term;
  }
  return wave;
}

/// A wave along an axis, on the lines and middles from outside its entry to the last that a face of its box touches.
class AxialLine {
 public:
  AxialLine(const Incidence& incidence, const YeeGrid& grid, int axis)
      : sign_(incidence.direction[axis] > 0 ? 1 : -1), first_(upstream_line(incidence, grid, axis)) {
    const WallSide exit{axis, sign_ > 0 ? 1 : 0};
    if (!incidence.grounds.empty()) ground_ = incidence.grounds.front().conductor;
    const bool has_exit = incidence.enclosure.has_face[axis][exit.side];
    const int last = has_exit  ? incidence.enclosure.line(exit) + sign_
                     : ground_ ? incidence.enclosure.line(exit)
                               : first_ + 2 * sign_;
    for (int line = first_; line != last; line += sign_)
      cells_.push_back(grid[axis].cell(std::min(line, line + sign_)));
    for (const double cell : cells_) path_ += ground_ ? 2 * cell : cell;
    for (int half = 0; half < 2 * grid[axis].nodes(); ++half)
      places_.terms[axis].push_back(sign_ * (half - 2 * first_));
  }

  [[nodiscard]] double path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return 2 * cells_.size() + 1; }
  [[nodiscard]] const AxisSum& places() const { return places_; }

  /// E on the lines and H in the middles, for a wave that enters with unit power. They are worked out from the far end,
  /// where nothing comes back but from a ground plane.
  [[nodiscard]] std::vector<Complex> fields(double wavenumber) const {
    std::vector<Complex> fields(size());
    if (wavenumber * std::ranges::max(cells_) >= 2) return fields;
    Complex e = ground_ == Field::electric ? 0 : 1;
    Complex h = ground_ ? 1.0 - e : half_cell_cosine(wavenumber, cells_.back());
    fields.back() = e;
    for (std::size_t i = cells_.size(); i-- > 0;) {
      const Complex half_phase(0, wavenumber * cells_[i] / 2);
      fields[2 * i + 1] = h += half_phase * e;
      fields[2 * i] = e += 2.0 * half_phase * h;
      h += half_phase * e;
    }
    const double cosine = half_cell_cosine(wavenumber, cells_.front());
    const Complex entering = (e + h / cosine) / 2.0 * std::sqrt(cosine);
    for (Complex& field : fields) field /= entering;
    return fields;
  }

 private:
  int sign_;
  int first_;
  std::optional<Field> ground_;
  std::vector<double> cells_;  ///< In the order of travel.
  double path_ = 0;
  AxisSum places_;
};

IncidentField axial_pulse(const Incidence& incidence, const YeeGrid& grid, int axis, const Pulse& pulse,
                          double timestep) {
  constexpr double slowest = 1.1;  // Of the pulse's parts on the grid, against the speed of light.
  const AxialLine line(incidence, grid, axis);
  // An echo from the last change of cell size has gone both ways.
  const Synthesis synthesis(pulse, timestep, 2 * slowest * line.path() / incidence.space.speed());
  std::vector<std::vector<Complex>> gains(line.size());
  for (const double frequency : synthesis.frequencies()) {
    const double half_step = pi * frequency * timestep;
    const std::array<Complex, 2> timing{1.0, std::polar(1.0, half_step)};
    const std::vector<Complex> fields = line.fields(stepped_wavenumber(incidence.space, frequency, timestep));
    for (std::size_t i = 0; i < fields.size(); ++i)
      gains[i].push_back(fields[i] * timing[i % 2] / std::sqrt(std::cos(half_step)));
  }
  return {.parts = {{amplitudes(incidence), line.places()}},
          .waveforms = synthesis.waveforms(gains),
          .magnetic_lead = 0,
          .steps = synthesis.steps()};
}

/// What keeps the power of an oblique wave at its nominal value, against the cells at its entry and against the mean
/// loss of interpolating its delays.
double oblique_gain(const Incidence& incidence, const YeeGrid& grid, double frequency, double timestep) {
  const double half_step = pi * frequency * timestep;
  double power = std::cos(half_step);
  for (int axis = 0; axis < 3; ++axis) {
    power *= half_cell_cosine(incidence.direction[axis] * stepped_wavenumber(incidence.space, frequency, timestep),
                              grid[axis].cell(upstream_line(incidence, grid, axis)));
  }
  return std::pow(half_step / std::sin(half_step), 2) / std::sqrt(power);
}

/// On the grid the phase lags by w delay + w^3 dispersion, and both add up along the axes. The delay is the drives'
/// own. Edges of nearly the same dispersion share a waveform.
IncidentField oblique_pulse(const Incidence& incidence, const YeeGrid& grid, const Pulse& pulse, double top_frequency,
                            double timestep) {
  constexpr double phase_between_waveforms = 5e-4;
  constexpr double most_waveforms = 256;
  const double speed = incidence.space.speed();
  const auto dispersion = [&](int axis, double cell) {
    const double time = incidence.direction[axis] * cell / speed;
    return time * (time * time - timestep * timestep) / 24;
  };
  IncidentField field{.parts = {{amplitudes(incidence), gathered(incidence, grid, dispersion),
                                 travel_steps(incidence, grid, speed, timestep)}},
                      .lag = timestep / 2};
  shift(field.parts[0].delay, field.magnetic_lead);
  for (const Mirror& ground : incidence.grounds) {
    for (std::size_t i = field.parts.size(); i-- > 0;) field.parts.push_back(echo(field.parts[i], ground, grid));
  }

  double least = 0;
  double most = 0;
  for (const PartialWave& part : field.parts) {
    const Vec2 range = range_of(part.waveform, incidence.enclosure);
    least = std::min(least, range[0]);
    most = std::max(most, range[1]);
  }
  const double spacing =
      std::max(phase_between_waveforms / std::pow(2 * pi * top_frequency, 3), (most - least) / most_waveforms);
  for (PartialWave& part : field.parts) {
    shift(part.waveform, -least);
    for (std::vector<double>& terms : part.waveform.terms) {
      for (double& term : terms) term /= spacing;
    }
  }

  const Synthesis synthesis(pulse, timestep, 3 * std::pow(2 * pi * Synthesis::reach(pulse, timestep), 2) * most);
  std::vector<std::vector<Complex>> gains(static_cast<std::size_t>((most - least) / spacing) + 2);
  for (const double frequency : synthesis.frequencies()) {
    const double gain = oblique_gain(incidence, grid, frequency, timestep);
    for (std::size_t i = 0; i < gains.size(); ++i)
      gains[i].push_back(std::polar(gain, -std::pow(2 * pi * frequency, 3) * (least + i * spacing)));
  }
  field.waveforms = synthesis.waveforms(gains);
  field.steps = synthesis.steps();
  return field;
}

/// At one frequency, for the mean cells of the box.
double phase_velocity(const Incidence& incidence, const YeeGrid& grid, const PlaneWave& wave, double timestep) {
  const double wanted = stepped_wavenumber(incidence.space, *wave.frequency, timestep);
  const auto& [first, last] = incidence.enclosure.nodes;
  double wavenumber = wanted;
  for (int round = 0; round < 50; ++round) {
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double cell = (grid[axis].lines[last[axis]] - grid[axis].lines[first[axis]]) / (last[axis] - first[axis]);
      const double half_phase = wavenumber * incidence.direction[axis] * cell / 2;
      if (std::abs(half_phase) > pi / 2 || *wave.frequency * timestep > 0.5) {
        throw InputError(wave.origin,
                         "the grid is too coarse to carry a plane wave at the frequency that is given for it.\n"
                         "Give one within the band of the signal.");
      }
      square += std::pow(2 * std::sin(half_phase) / cell, 2);
    }
    wavenumber *= wanted / std::sqrt(square);
  }
  return 2 * pi * *wave.frequency / wavenumber;
}

}  // namespace

IncidentField incident_pulse(const Incidence& incidence, const YeeGrid& grid, const Pulse& pulse, double top_frequency,
                             double timestep) {
  const Vec3& direction = incidence.direction;
  const auto along = std::ranges::find_if(direction, [](double part) { return part != 0; }) - direction.begin();
  IncidentField field = std::ranges::count(direction, 0) == 2
                            ? axial_pulse(incidence, grid, static_cast<int>(along), pulse, timestep)
                            : oblique_pulse(incidence, grid, pulse, top_frequency, timestep);
  for (int axis = 0; axis < 3; ++axis)
    field.lag -= direction[axis] * grid[axis].lines[upstream_line(incidence, grid, axis)] / incidence.space.speed();
  return field;
}

IncidentField incident_signal(const Incidence& incidence, const YeeGrid& grid, const PlaneWave& wave,
                              const Signal& signal, double timestep) {
  const double speed = wave.frequency ? phase_velocity(incidence, grid, wave, timestep) : incidence.space.speed();
  IncidentField field{.parts = {{amplitudes(incidence), {}, travel_steps(incidence, grid, speed, timestep)}},
                      .magnetic_lead = 0,
                      .steps = signal.steps(timestep).value_or(0)};
  // As in openEMS, H is interpolated between its own samples, which lie in the middles of the steps.
  for (const Field kind : {Field::electric, Field::magnetic})
    field.waveforms.emplace_back([=](Index step) { return signal.sample(step, timestep, kind); });
  // An edge of E lies between the lines of one axis, and one of H between those of two.
  AxisSum& number = field.parts[0].waveform;
  for (int axis = 0; axis < 3; ++axis) {
    for (int place = 0; place < 2 * grid[axis].nodes(); ++place) number.terms[axis].push_back(place % 2);
  }
  shift(number, -1);
  shift(field.parts[0].delay, 1);  // As with any source of a signal, the value for a step appears at its end.
  return field;
}

}  // namespace fieldfare::fdtd
