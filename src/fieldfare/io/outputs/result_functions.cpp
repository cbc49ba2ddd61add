#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/outputs/functions.hpp"

namespace fieldfare::io::outputs {
namespace {

template <class Record>
Names names_of(const std::vector<Record>& records) {
  Names names;
  for (const Record& record : records) {
    if (!std::ranges::contains(names, record.name)) names.push_back(record.name);
  }
  return names;
}

/// Takes the names of a monitor and an excitation off the front of the arguments. Either may be left out if there
/// is only one.
template <class Record>
const Record& take_record(const std::vector<Record>& records, Arguments& given, std::string_view what) {
  const auto take = [&](const Names& names, std::string_view role) {
    if (given.empty() || !given[0].is_name()) return names[only_one_of(names, role)];
    const std::string_view name = names[find_in(names, given[0], role)];
    given = given.subspan(1);
    return name;
  };
  const std::string_view name = take(names_of(records), what);
  if constexpr (requires { records[0].excitation; }) {
    Names excitations;
    for (const Record& record : records) {
      if (record.name == name) excitations.push_back(record.excitation);
    }
    const std::string_view excitation = take(excitations, "excitation");
    return *std::ranges::find_if(
        records, [&](const Record& record) { return record.name == name && record.excitation == excitation; });
  } else {
    return *std::ranges::find(records, name, &Record::name);
  }
}

/// The whole curve if no place is given, unless it is one point.
Value at_given_place(const Value& curve, Arguments place) {
  if (place.size() > 1) throw Fault("there are too many numbers after the names.");
  if (!place.empty()) return read_at(curve, place[0]);
  return curve.knots.size() == 1 ? curve.with(curve.at(curve.knots[0])) : curve;
}

/// Linear in both angles, between the directions of the pattern.
double share_towards(const FarField& field, const Pattern& pattern, double theta, double phi) {
  const auto cell = [](const std::vector<double>& angles, double angle) {
    const double steps = angle / angles[1];
    const std::size_t below = std::min(static_cast<std::size_t>(steps), angles.size() - 2);
    return std::pair{below, steps - static_cast<double>(below)};
  };
  const auto [row, down] = cell(field.theta, theta);
  const auto [column, across] = cell(field.phi, phi - 2 * pi * std::floor(phi / (2 * pi)));
  const std::size_t first = row * field.phi.size() + column, second = first + field.phi.size();
  return std::lerp(std::lerp(pattern.share_of_peak(first), pattern.share_of_peak(first + 1), across),
                   std::lerp(pattern.share_of_peak(second), pattern.share_of_peak(second + 1), across), down);
}

/// Makes the functions, which keep a copy of it.
class Source {
 public:
  Source(const Results& results, double& doubt) : results_(results), doubt_(doubt) {}

  [[nodiscard]] Value s(Arguments given) const {
    return entry(network(), row(given[0]), row(given[1]), given.subspan(2));
  }

  [[nodiscard]] Value z(Arguments given) const {
    const std::size_t to = row(given[0]), from = row(given[1]);
    if (!results_.z_parameters)
      throw Fault("Z-parameters need every port to be excited.\nSet excite = true on all, or use zin.");
    return entry(*results_.z_parameters, to, from, given.subspan(2));
  }

  [[nodiscard]] Value mixed(Arguments given, bool to_common, bool from_common) const {
    Names pairs;
    if (results_.mixed_mode) {
      for (const std::string_view name : results_.mixed_mode->ports) {
        if (name.ends_with(differential_suffix))
          pairs.push_back(name.substr(0, name.size() - differential_suffix.size()));
      }
    }
    const std::size_t to = find_in(pairs, given[0], "pair") + (to_common ? pairs.size() : 0);
    const std::size_t from = find_in(pairs, given[1], "pair") + (from_common ? pairs.size() : 0);
    return entry(*results_.mixed_mode, to, from, given.subspan(2));
  }

  /// From the reflection, which is smooth where the impedance has a pole.
  [[nodiscard]] Value input_impedance(Arguments given) const {
    const std::size_t port = row(given[0]);
    std::vector<Complex> references;
    for (std::size_t i = port; i < network().impedances.size(); i += network().ports.size())
      references.push_back(network().impedances[i]);
    const Value parts[] = {entry(network(), port, port, given.subspan(1)), complex_curve(references, given.subspan(1))};
    return combine(parts, [](auto x) { return fieldfare::io::input_impedance(x[0], x[1]); });
  }

  [[nodiscard]] Value group_delay(Arguments given) const {
    Value curve = entry(network(), row(given[0]), row(given[1]), {});
    if (!curve.is_curve()) throw Fault("a group delay needs more than one frequency.");
    curve.complex = false;
    curve.at = [wave = curve.at, step = 1e-7 * curve.knots.back()](double frequency) {
      return Complex(-std::arg(wave(frequency + step) / wave(frequency - step)) / (4 * pi * step));
    };
    return at_given_place(curve, given.subspan(2));
  }

  template <class Number>
  [[nodiscard]] Value of_port_mode(Arguments given, std::vector<Number> PortMode::* member) const {
    const std::string& name = network().ports[row(given[0])];
    const auto mode = std::ranges::find(results_.port_modes, name, &PortMode::name);
    if (mode == results_.port_modes.end())
      throw Fault(std::format("\"{}\" is not a wave port, so it has no mode.", name));
    Value value = complex_curve({((*mode).*member).begin(), ((*mode).*member).end()}, given.subspan(1));
    value.complex = std::is_same_v<Number, Complex>;
    return value;
  }

  [[nodiscard]] Value of_mode(Arguments given, double (*figure)(const Mode&)) const {
    if (!results_.modes) throw Fault("only resonances and vibration have modes.");
    const std::size_t mode = find_in(Names(results_.modes->size()), constant(given[0].number("a mode")), "mode");
    return Value{.measured = true}.with(figure((*results_.modes)[mode]));
  }

  [[nodiscard]] Value of_far_field(Arguments given, const PatternFigure& figure) const {
    const FarField& field = take_record(results_.far_fields, given, "far-field monitor");
    if (!figure.is_in({&field, 1})) throw Fault(std::format("{} needs {}.", figure.name, figure.needs));
    const bool directed = figure.follows_pattern && given.size() == 3;
    const double theta = directed ? given[1].number("theta") : 0, phi = directed ? given[2].number("phi") : 0;
    if (!(theta >= 0 && theta <= pi * (1 + 1e-9) && std::abs(phi) <= 2 * pi * (1 + 1e-9))) {
      throw Fault("theta must be from 0 to 180 deg, and phi within 360 deg.\nWrite angles with their unit, as 30 deg.");
    }
    std::vector<Complex> samples;
    samples.reserve(field.patterns.size());
    for (const Pattern& pattern : field.patterns) {
      samples.emplace_back(figure.of(pattern).value_or(NAN) *
                           (directed ? share_towards(field, pattern, theta, phi) : 1));
    }
    Value curve = interpolate(field.frequencies, std::move(samples), doubt_);
    curve.power = figure.power;
    return at_given_place(curve, directed ? given.first(1) : given);
  }

  [[nodiscard]] Value flux(Arguments given) const {
    const Flux& flux = take_record(results_.fluxes, given, "flux monitor");
    Value curve = interpolate(flux.frequencies, {flux.power.begin(), flux.power.end()}, doubt_);
    curve.power = true;
    return at_given_place(curve, given);
  }

  [[nodiscard]] Value tdr(Arguments given) const {
    const Tdr& tdr = take_record(results_.tdrs, given, "TDR monitor");
    Value curve = interpolate(tdr.times, {tdr.impedances.begin(), tdr.impedances.end()}, doubt_);
    curve.along = Dimension::time;
    return at_given_place(curve, given);
  }

 private:
  [[nodiscard]] const SParameters& network() const {
    if (!results_.s_parameters) throw Fault("only an s-parameters study has results at its ports.");
    return *results_.s_parameters;
  }

  [[nodiscard]] std::size_t row(const Value& port) const {
    return find_in({network().ports.begin(), network().ports.end()}, port, "port");
  }

  [[nodiscard]] Value complex_curve(std::vector<Complex> samples, Arguments frequency) const {
    Value curve = interpolate(network().frequencies, std::move(samples), doubt_);
    curve.complex = true;
    return at_given_place(curve, frequency);
  }

  [[nodiscard]] Value entry(const SParameters& matrix, std::size_t to, std::size_t from, Arguments frequency) const {
    if (!std::ranges::contains(excited_ports(matrix), from)) {
      throw Fault(std::format("\"{}\" is not excited, so nothing comes from it.\nSet excite = true on it.",
                              matrix.ports[from]));
    }
    return complex_curve(s_curve(matrix, to, from), frequency);
  }

  const Results& results_;
  double& doubt_;
};

}  // namespace

std::size_t find_in(const Names& names, const Value& given, std::string_view what) {
  if (names.empty()) throw Fault(std::format("this study has no {}.", what));
  if (given.is_name()) {
    for (const std::string& name : {given.name, given.name + ":1"}) {
      if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();
    }
    throw Fault(std::format("there is no {} \"{}\". {}", what, given.name, suggestion(given.name, names)));
  }
  const double number = given.number(std::format("a {}", what));
  if (number >= 1 && number <= static_cast<double>(names.size()) && number == std::round(number)) {
    return static_cast<std::size_t>(number) - 1;
  }
  throw Fault(std::format("there is no {} {}. They are numbered from 1 to {}.", what, number, names.size()));
}

std::size_t only_one_of(const Names& names, std::string_view what) {
  if (names.size() <= 1) return find_in(names, constant(1), what);
  throw Fault(std::format("say which {} is meant, by one of these names: '{}'.", what, joined(names, "', '")));
}

Functions result_functions(const Results& results, double& doubt) {
  const Source source(results, doubt);
  const auto of_two = [](std::function<Value(Arguments)> call) {
    return Function{"(to, from[, frequency])", 2, 3, std::move(call)};
  };
  const auto of_one = [](std::function<Value(Arguments)> call) {
    return Function{"(port[, frequency])", 1, 2, std::move(call)};
  };
  const auto mixed = [&](bool to_common, bool from_common) {
    return of_two([=](Arguments given) { return source.mixed(given, to_common, from_common); });
  };
  const auto of_port_mode = [&](auto member) {
    return of_one([=](Arguments given) { return source.of_port_mode(given, member); });
  };
  const auto of_mode = [&](double (*figure)(const Mode&)) {
    return Function{"(number)", 1, 1, [=](Arguments given) { return source.of_mode(given, figure); }};
  };
  Functions functions{
      {"s", of_two(std::bind_front(&Source::s, source))},
      {"z", of_two(std::bind_front(&Source::z, source))},
      {"sdd", mixed(false, false)},
      {"sdc", mixed(false, true)},
      {"scd", mixed(true, false)},
      {"scc", mixed(true, true)},
      {"group_delay", of_two(std::bind_front(&Source::group_delay, source))},
      {"zin", of_one(std::bind_front(&Source::input_impedance, source))},
      {"port_impedance", of_port_mode(&PortMode::impedance)},
      {"propagation", of_port_mode(&PortMode::propagation)},
      {"effective_permittivity", of_port_mode(&PortMode::effective_permittivity)},
      {"mode_frequency", of_mode([](const Mode& mode) { return mode.frequency; })},
      {"mode_q", of_mode([](const Mode& mode) { return mode.q.value_or(HUGE_VAL); })},
      {"flux", {"([monitor[, excitation], ][frequency])", 0, 3, std::bind_front(&Source::flux, source)}},
      {"tdr", {"([monitor, ][time])", 0, 2, std::bind_front(&Source::tdr, source)}},
  };
  for (const PatternFigure& figure : pattern_figures()) {
    functions[figure.name] = {figure.follows_pattern ? "([monitor[, excitation], ][frequency[, theta, phi]])"
                                                     : "([monitor[, excitation], ][frequency])",
                              0, figure.follows_pattern ? 5U : 3U,
                              [source, &figure](Arguments given) { return source.of_far_field(given, figure); }};
  }
  return functions;
}

}  // namespace fieldfare::io::outputs
