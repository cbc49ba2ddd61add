#include "fieldfare/base/constants.hpp"
#include "support/messages.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace rig;
using testing::refusal;
using testing::says;

TEST_CASE("a matched line is matched, and delays the wave by its length") {
  Model model = two_port_line(30);
  const double frequency = 3e9;
  const Complex delay = std::polar(1.0, -2 * pi * frequency * 30 * mm / speed_of_light);
  const std::vector<Complex> column = scattered(model, 0, frequency);
  CHECK(std::abs(column[0]) < 1e-3);  // The grid's own impedance is off by (k cell)^2 / 8 = 5e-4.
  CHECK(std::abs(column[1] - delay) < 1e-3);
  model.ports[1].direction.sign = -1;
  CHECK(std::abs(scattered(model, 0, frequency)[1] + delay) < 1e-3);
}

TEST_CASE("ports of unequal impedance give power waves") {
  Model model = two_port_line(30);
  model.ports[1].impedance *= 2;
  const std::vector<Complex> column = scattered(model, 0, 2e9);
  CHECK_THAT(std::abs(column[0]), WithinAbs(1.0 / 3, 1e-3));
  CHECK_THAT(std::abs(column[1]), WithinAbs(std::sqrt(8.0) / 3, 1e-3));
}

TEST_CASE("ports on lines, sheets and volumes are reciprocal and passive") {
  std::mt19937 random(GENERATE(1U, 2U));
  Model model = empty_box({12, 8, 4}, WallKind::pec);
  model.grid.lines = {uneven_lines(12, random), uneven_lines(8, random), even_lines(4)};
  model.materials["glass"] = isotropic(3);
  model.shapes = {{"", "glass", box({0, 0, 0}, {6, 8, 1})}, {"", "pec", box({1.5, 2, 2}, {10.5, 6, 3})}};
  model.ports = {{"line", box({2.5, 4, 0}, {2.5, 4, 2}), {2, 1}, 50},
                 {"sheet", box({6, 2.5, 3}, {6, 5.5, 4}), {2, -1}, 20},
                 {"volume", box({8, 2.5, 0}, {10, 5.5, 2.6}), {2, 1}, 75}};
  const std::array columns{scattered(model, 0, 4e9, 6000), scattered(model, 1, 4e9, 6000),
                           scattered(model, 2, 4e9, 6000)};
  for (int from = 0; from < 3; ++from) {
    double power = 0;
    for (int to = 0; to < 3; ++to) {
      CHECK(std::abs(columns[from][to] - columns[to][from]) < 1e-4);  // Rounding, and what still rings.
      power += std::norm(columns[from][to]);
    }
    // Current that is uneven over a port is burnt in its resistor without being counted.
    CHECK((power < 1 + 1e-4 && power > 0.97));
  }
}

Complex admittance_of(const Element& element, double frequency) {
  const Complex s(0, 2 * pi * frequency);
  std::vector<Complex> parts;
  if (element.resistance) parts.emplace_back(1 / *element.resistance);
  if (element.inductance) parts.push_back(1.0 / (s * *element.inductance));
  if (element.capacitance) parts.push_back(s * *element.capacitance);
  const bool series = element.topology == Topology::series;
  Complex sum;
  for (const Complex part : parts) sum += series ? 1.0 / part : part;
  return series ? 1.0 / sum : sum;
}

TEST_CASE("any resistor, inductor and capacitor across a line have their values, in parallel or in series") {
  const int present = GENERATE(range(1, 8));
  Element element{"", box({10, 0, 0}, {10, 2, 2}), {2}};
  element.topology = GENERATE(Topology::parallel, Topology::series);
  if ((present & 1) != 0) element.resistance = 150;
  if ((present & 2) != 0) element.inductance = 30e-9;
  if ((present & 4) != 0) element.capacitance = 0.4e-12;
  Model model = two_port_line(20);
  model.elements = {element};
  const double frequency = 1e9;
  const Complex through =
      scattered(model, 0, frequency, 6000)[1] * std::polar(1.0, 2 * pi * frequency * 20 * mm / speed_of_light);
  const Complex admittance = 2 / vacuum_impedance * (1.0 / through - 1.0);
  CAPTURE(present, element.topology);
  CHECK(std::abs(admittance / admittance_of(element, frequency) - 1.0) < 1e-3);  // Dispersion accounts for 1e-4.
}

TEST_CASE("a port drives an inductor on its own edges") {
  Model model = two_port_line(20);
  model.elements = {
      {.box = model.ports[0].box, .capacitance = 5e-12, .inductance = 1e-10, .topology = Topology::series}};
  const Complex load = vacuum_impedance * admittance_of(model.elements[0], 1e9);
  CHECK(std::abs(scattered(model, 0, 1e9, 20000)[0] + load / (2.0 + load)) < 1e-3);
}

TEST_CASE("a port or an element on a periodic wall acts as it does inside the cell") {
  const auto reflection = [](double at) {
    Model model = empty_box({8, 4, 3}, WallKind::pec);
    set_walls(model, 0, WallKind::periodic, WallKind::periodic);
    set_walls(model, 1, WallKind::periodic, WallKind::periodic);
    model.ports = {{"", box({at, 0, 0}, {at, 0, 3})}};
    model.elements = {{.box = box({at, 2, 0}, {at, 4, 3}), .resistance = 20, .inductance = 2e-9}};
    return scattered(model, 0, 5e9)[0];
  };
  CHECK(std::abs(reflection(GENERATE(0, 8)) - reflection(3)) < 1e-5);  // Single-precision rounding.
}

TEST_CASE("an element that cannot have its value is told of") {
  const auto [place, code] = GENERATE(table<Box, std::string>({{box({3, 3, 1}, {3, 3, 3}), "element-in-absorber"},
                                                               {box({9, 0, 1}, {9, 3, 3}), "element-shorted"},
                                                               {box({9, 3, 1}, {9, 3, 1.2}), "element-lost"},
                                                               {box({9, 3, 1}, {9, 3, 3}), "capacitance-skipped"}}));
  Model model = empty_box({12, 6, 6}, WallKind::pec);
  model.domain.walls[0][0].kind = WallKind::open;
  use_openems_conventions(model);
  model.elements = {{"", place, {2}, 50, 1e-18}};
  CHECK(discretise(model, 1).warnings.at(0).code == code);
}

TEST_CASE("a port that could not work is refused by name") {
  const auto fault = [](const Box& place, int axis) {
    Model model = empty_box({10, 10, 10}, WallKind::pec);
    model.shapes = {{"", "pec", box({2, 2, 3}, {8, 8, 3})}, {"", "pec", box({7, 7, 0}, {7, 7, 3})}};
    model.ports = {{"feed", place, {axis}, 50, true, {"model.toml", 9, "ports[0]"}}};
    return refusal([&] { discretise(model, 1); });
  };
  CHECK(fault(box({4, 4, 0}, {4, 4, 3}), 2) == "(accepted)");
  CHECK_THAT(fault(box({4, 4, 0}, {4, 4, 0.3}), 2),
             says("model.toml:9: ports[0]: the port \"feed\"") && says("shorter than a cell"));
  CHECK_THAT(fault(box({4, 4, 0}, {4, 4, 2}), 2), says("touches no conductor at its end z = 2 mm"));
  CHECK_THAT(fault(box({4, 4, 5}, {4, 4, 7}), 2), says("touches no conductor"));
  CHECK_THAT(fault(box({4, 4, -2}, {4, 4, 3}), 2), says("outside the grid"));
  CHECK_THAT(fault(box({5, 7, 0}, {7, 7, 3}), 2), says("is shorted") && says("(7, 7, 0) mm"));
  CHECK_THAT(fault(box({3, 4, 3}, {5, 4, 3}), 0), says("is shorted"));
  CHECK_THAT(fault(box({0, 4, 2}, {0, 4, 5}), 2), says("is shorted"));
}

TEST_CASE("an element that stops short of its conductor gets a warning") {
  Model model = empty_box({10, 10, 10}, WallKind::pec);
  model.shapes = {{"", "pec", box({2, 2, 3}, {8, 8, 3})}};
  model.elements = {{.name = "load", .box = box({4, 4, 0}, {5, 5, 3}), .resistance = 50}};
  CHECK(discretise(model, 1).warnings.empty());
  model.elements[0].box = box({4, 4, 0}, {5, 5, 2});
  CHECK_THAT(discretise(model, 1).warnings.at(0).message, says("\"load\"") && says("at its end z = 2 mm"));
}

TEST_CASE("a dipole radiates the field of its moment") {
  Model model = empty_box({24, 24, 24}, WallKind::open);
  model.dipoles = {{"", point(5.2, 11.7, 12.3), {0, 0, 1}}};
  model.monitors = {{"", point(20.2, 11.7, 12.3)}};
  const Discretisation result = discretise(model, 1);
  const double timestep = result.scheme.timestep;
  const Signal pulse = monocycle(10e9);
  const std::vector<Recording> fields = run(result, 600, result.dipoles[0], pulse);
  std::vector<double> moment(600);
  for (int n = 0; n < 600; ++n) moment[n] = pulse.value(n * timestep);

  const double frequency = 5e9;
  const double distance = 15 * mm;
  const Complex jkr(0, 2 * pi * frequency * distance / speed_of_light);
  const Complex wave = transform(moment, timestep, frequency) * std::exp(-jkr) / (4 * pi * distance * distance);
  // The grid and the interpolation each err by about (cell / distance)^2, times a small factor.
  CHECK(std::abs(transform(fields[magnetic(1)].samples, timestep, frequency, 0.5) / (wave * (jkr + 1.0)) - 1.0) < 0.02);
  CHECK(std::abs(transform(fields[electric(2)].samples, timestep, frequency) /
                     (-vacuum_impedance * wave * (jkr + 1.0 + 1.0 / jkr)) -
                 1.0) < 0.02);
}

TEST_CASE("a source that would excite nothing is refused by name") {
  Model model = empty_box({6, 6, 6}, WallKind::pec);
  model.dipoles = {{"tip", point(3, 3, 0), {1, 0, 0}}};
  CHECK_THAT(refusal([&] { discretise(model, 1); }), says("the dipole \"tip\"") && says("excite nothing"));
  model.dipoles = {};
  model.time_domain.signal = monocycle(1e9);
  model.time_domain.sources = {{"gap", box({2, 2, 2}, {4, 4, 2}), Field::electric, false, {0, 0, 1}}};
  CHECK_THAT(refusal([&] { discretise(model, 1); }), says("the source \"gap\"") && says("meets no edge"));
}

}  // namespace
}  // namespace fieldfare::fdtd
