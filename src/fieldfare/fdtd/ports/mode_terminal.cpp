#include "fieldfare/fdtd/ports/mode_terminal.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/response.hpp"
#include "fieldfare/fdtd/ports/feed.hpp"

namespace fieldfare::fdtd {
namespace {

/// Real profiles that leave less than this share of any sample.
Matrix real_basis(const Matrix& samples) {
  constexpr double left = 5e-4;
  constexpr Index most = 6;
  Matrix parts(samples.rows(), 2 * samples.columns());
  for (Index j = 0; j < samples.columns(); ++j) {
    for (Index i = 0; i < samples.rows(); ++i) {
      parts(i, 2 * j) = samples(i, j).real();
      parts(i, 2 * j + 1) = samples(i, j).imag();
    }
  }
  return orthonormal_basis(std::move(parts), left * length(samples.column(0)), most);
}

/// Calls `visit(edge, value)` wherever the real part of a profile is more than rounding beside `strength`.
template <class Visit>
void for_each_edge(const CrossSection& section, std::span<const Complex> profile, double strength, Visit visit) {
  const double faint = 1e-6 * strength / std::sqrt(static_cast<double>(profile.size()));
  for (std::size_t i = 0; i < profile.size(); ++i) {
    if (std::abs(profile[i].real()) > faint) visit(section.edges[i], profile[i].real());
  }
}

/// The exponent across one cell, of a wave that would have the given constant on a line without cells.
Complex across_cell(Complex propagation, double cell) { return 2.0 * std::asinh(propagation * cell / 2.0); }

}  // namespace

ModeTerminal::ModeTerminal(const Port& its_port, std::string its_name, const CrossSection& section,
                           const BandModes& modes, const BandModes& line_modes, int number, const Band& band,
                           Discretisation& discretisation)
    : Terminal(its_port, std::move(its_name)),
      section_(section),
      mode_(modes.modes[number]),
      line_(line_modes.modes[number]),
      runs_on_(modes.runs_on),
      root_impedance_(std::sqrt(load_of(port, modes, number, band))) {
  modal = !mode_.is_line() && !port.impedance_given;
  cut_off = mode_.cut_off();
  voltmeter_ = add_probes(Field::electric, 1 / root_impedance_, discretisation.scheme);
  ammeter_ =
      add_probes(Field::magnetic, section.plane.sign() * root_impedance_ / vacuum_impedance, discretisation.scheme);
  add_drives(band, discretisation);
}

Matrix ModeTerminal::add_probes(Field field, double unit, Scheme& scheme) {
  const PortPlane& plane = section_.plane;
  const bool is_voltage = field == Field::electric;
  const Matrix& dual = is_voltage ? mode_.samples().magnetic : mode_.samples().electric;
  const double strength = length(dual.column(0));
  Matrix basis = real_basis(dual);
  scale(basis.values(), strength);
  for (Index number = 0; number < basis.columns(); ++number) {
    probes.push_back(static_cast<int>(scheme.probes.size()));
    Probe& probe = scheme.probes.emplace_back();
    probe.wide = true;
    for_each_edge(section_, basis.column(number), strength, [&](const SectionEdge& edge, double value) {
      const int component = is_voltage ? electric(plane.axis(edge.along)) : magnetic(plane.axis(1 - edge.along));
      const double turn = is_voltage || edge.along == 0 ? 1 : -1;
      probe.terms.push_back(
          {plane.edge(edge.spot, component, plane.layer(0)), unit * turn * value * std::sqrt(edge.length * edge.dual)});
    });
  }
  return least_squares(basis, dual);
}

/// The current has the mode's magnetic profile, as a polynomial in the squared frequency. It is exact at the bottom of
/// the band, since near 0 Hz any other current would pile up charge.
void ModeTerminal::add_drives(const Band& band, Discretisation& discretisation) {
  const Index terms = std::min<Index>({voltmeter_.rows(), mode_.samples().magnetic.columns(), 3});
  Matrix profiles;
  Matrix powers(terms, terms);
  for (Index point = 0; point < terms; ++point) {
    const double share = static_cast<double>(point) / std::max(static_cast<double>(terms) - 0.8, 1.0);
    const double square = std::lerp(std::pow(band.from / band.to, 2), 1, share);
    profiles.append(mode_.samples().magnetic * mode_.weights(band.to * std::sqrt(square)));
    for (Index order = 0; order < terms; ++order) powers(order, point) = std::pow(square, order);
  }
  const Matrix coefficients = solve_right(profiles, powers);

  Scheme& scheme = discretisation.scheme;
  const PortPlane& plane = section_.plane;
  const double to_increment = vacuum_impedance * scheme.axes[plane.normal()].over_dual[plane.layer(0).line];
  for (int order = 0; order < terms; ++order) {
    const int waveform = static_cast<int>(discretisation.waveforms.size());
    discretisation.waveforms.emplace_back();
    feeds.push_back({waveform, std::sqrt(8.0) / root_impedance_, order});  // Half of it flows into the load.
    for_each_edge(
        section_, coefficients.column(order), length(profiles.column(0)), [&](const SectionEdge& edge, double value) {
          const Edge place = plane.edge(edge.spot, electric(plane.axis(edge.along)), plane.layer(0));
          const Response& response = response_at(scheme, place);
          const double gain = prompt_gain(response.gain, scheme.media.circuits[response.circuit]);
          scheme.drives.push_back({place, gain * to_increment * value / std::sqrt(edge.length * edge.dual), waveform});
        });
  }
}

Complex ModeTerminal::travel(Complex propagation) const {
  const PortPlane& plane = section_.plane;
  const std::vector<double>& lines = section_.scheme.axes[plane.normal()].lines;
  double left = port.deembed + plane.sign() * (port.box.from[plane.normal()] - lines[plane.layer(0).line]);
  Complex exponent = 0;
  for (int cell = plane.layer(0).cell; left > 0 && cell >= 0 && cell + 1 < std::ssize(lines); cell += plane.sign()) {
    const double width = lines[cell + 1] - lines[cell];
    exponent += across_cell(propagation, width) * std::min(left / width, 1.0);
    left = std::max(left - width, 0.0);
  }
  return exponent + propagation * left;
}

WaveReading ModeTerminal::reading(double frequency) const {
  const Axis& axis = section_.scheme.axes[section_.plane.normal()];
  const int front = section_.plane.layer(0).cell;
  const double cell = axis.lines[front + 1] - axis.lines[front];
  const double half_step = pi * frequency * section_.scheme.timestep;
  const LineConstants line = line_.constants(frequency);
  const Complex impedance = line.impedance();
  const Complex exponent = travel(line.propagation());
  WaveReading reading{.reference = modal ? impedance : port.impedance};

  // A chain of cells has a slightly higher impedance than the line that it stands for, and a transformer takes that
  // out. The power that the scheme conserves has the factor cos(half_step).
  const Complex ratio = std::sqrt(std::cosh(across_cell(line.propagation(), cell) / 2.0));
  const Complex to_wave = std::sqrt(std::cos(half_step)) / (2.0 * std::sqrt(reading.reference));
  // Where the line runs on, only the source has the profile's crowded current. A sheet gives it to the line's whole
  // current, whose field then lies on one side.
  constexpr double one_sided = 1.1;  // Measured. It would be 2 if the magnetic wall behind the sheet had no end.
  const Complex crowding = mode_.source_impedance(frequency);
  const Complex of_sheet = runs_on_ ? 0 : one_sided * crowding;
  const auto waves = [&](Complex voltage, Complex current) {
    current = (current + line.shunt * cell / 2.0 * voltage) / ratio;
    voltage = voltage * ratio - of_sheet * current;
    const Complex moved_voltage = std::cosh(exponent) * voltage - std::sinh(exponent) * impedance * current;
    const Complex drop =
        (std::cosh(exponent) * current - std::sinh(exponent) / impedance * voltage) * reading.reference;
    return PowerWaves{to_wave * (moved_voltage + drop), to_wave * (moved_voltage - drop)};
  };
  const Matrix at = mode_.weights(frequency);
  const Matrix volts = voltmeter_ * at;
  const Matrix amperes = ammeter_ * at;
  for (const Complex weight : volts.values()) reading.per_probe.push_back(waves(weight * root_impedance_, 0));
  for (const Complex weight : amperes.values())
    reading.per_probe.push_back(waves(0, weight * std::polar(1 / root_impedance_, half_step)));
  if (runs_on_) reading.per_pulse = waves(-crowding * feeds.front().amplitude, 0);
  reading.error_weight = error_weight(frequency, reading.reference, exponent);
  return reading;
}

double ModeTerminal::error_weight(double frequency, Complex reference, Complex exponent) const {
  if (cut_off && frequency < (1 + cut_off_margin) * *cut_off)
    return frequency < (1 - cut_off_margin) * *cut_off ? std::exp(-2 * std::abs(exponent.real())) : 0;
  // The feed reflects as seen from another reference, and solving for S then magnifies each run's error.
  const Complex load = root_impedance_ * root_impedance_;
  const double mismatch = modal ? 0 : std::abs((load - reference) / (load + reference));
  return 1 / std::sqrt(1 - mismatch);
}

std::optional<PortMode> ModeTerminal::mode(const std::vector<double>& frequencies) const {
  const double timestep = section_.scheme.timestep;
  // The scheme acts at each frequency as the cross-section does at a slightly lower one.
  const auto in_scheme = [&](double frequency) {
    return std::asin(std::min(pi * frequency * timestep, 0.9)) / (pi * timestep);
  };
  PortMode result{.name = name, .line = mode_.is_line(), .cut_off = cut_off};
  for (const double frequency : frequencies) {
    const LineConstants line = line_.constants(in_scheme(frequency));
    result.propagation.push_back(line.propagation());
    result.impedance.push_back(line.impedance());
    result.effective_permittivity.push_back(
        std::pow(line.propagation().imag() * speed_of_light / (2 * pi * frequency), 2));
  }
  return result;
}

}  // namespace fieldfare::fdtd
