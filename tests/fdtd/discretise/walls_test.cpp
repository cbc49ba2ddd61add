#include <numeric>
#include <span>

#include "fieldfare/base/constants.hpp"
#include "support/messages.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace rig;

/// The echo of the upper walls at the first monitor, in dB: the difference that moving them out of reach makes to Ez.
double echo(Model model, const std::vector<int>& axes, int margin, Index steps) {
  model.time_domain.signal = monocycle(model.study.frequencies.back());
  const Discretisation near = discretise(model, 1);
  model.time_domain.timestep = near.scheme.timestep;
  for (const int axis : axes)
    model.grid.lines[axis] = even_lines(static_cast<int>(model.grid.lines[axis].size()) + margin);
  return 20 * std::log10(mismatch(run(near, steps)[2].samples, run(discretise(model, 1), steps)[2].samples));
}

Model line_into(WallKind wall, const Material& filling) {
  Model model = plate_line(30);
  model.domain.walls[0][1].kind = wall;
  model.materials["vacuum"] = filling;
  model.time_domain.sources = {{"", box({0, 0, 0}, {0, 2, 2}), Field::electric, false, {0, 0, 1}}};
  model.monitors = {{"", point(27, 1, 1)}};
  return model;
}

TEST_CASE("a plane wave meets under -70 dB of echo from 8 cells of CPML, in any medium") {
  Material ferrite = isotropic(2, 3, 0.02);
  ferrite.magnetic_conductivity = {3000, 3000, 3000};
  const Material filling = GENERATE_COPY(Material{}, isotropic(9), isotropic(4, 1, 0.1), isotropic(1, 4), ferrite);
  const double cells_per_wavelength = GENERATE(10, 30, 100);
  Model model = line_into(WallKind::open, filling);
  const double top =
      speed_of_light / (cells_per_wavelength * mm * std::sqrt(filling.permittivity[0] * filling.permeability[0]));
  model.study.frequencies = {top / 10, top};
  CAPTURE(filling.permittivity[0], cells_per_wavelength);
  CHECK(echo(model, {0}, 700, 2000) < -70);
}

TEST_CASE("dispersive media run into the CPML with under -70 dB of echo") {
  const auto all = [](double value) { return Vec3{value, value, value}; };
  const Material filling = GENERATE_COPY(Material{.permittivity = all(3), .debye = {{all(20), all(2e-11)}}},
                                         Material{.lorentz = {{all(6e9), all(5e9), all(1e9)}}},
                                         Material{.magnetic_lorentz = {{all(6e9), all(5e9), all(1e9)}}});
  Model model = line_into(WallKind::open, filling);
  model.study.frequencies = {0, 4e9};
  CHECK(echo(model, {0}, 700, 2000) < -70);
}

TEST_CASE("a guide's wave meets under -70 dB of echo from the CPML, down to a tenth above its cut-off") {
  Model model = empty_box({30, 8, 1}, WallKind::pec);  // Half of a guide that is 16 mm wide.
  model.domain.walls[0][1].kind = WallKind::open;
  model.domain.walls[1][1].kind = WallKind::pmc;
  const double cut_off = speed_of_light / (32 * mm);
  const double frequency = cut_off * GENERATE(1.1, 1.4, 2.0);
  const double width = 3.3 / (pi * (frequency - cut_off));  // The burst is 95 dB down at the cut-off.
  model.study.frequencies = {frequency};
  model.time_domain.signal = Signal{
      [=](double time) { return std::exp(-std::pow(time / width - 4, 2)) * std::sin(2 * pi * frequency * time); },
      2 * frequency, 8 * width};
  model.time_domain.sources = {{"", box({3, 0, 0}, {3, 8, 1}), Field::electric, false, {0, 0, 1}}};
  model.time_domain.sources[0].weights[2] = [](const Vec3& at) { return std::sin(pi * at[1] / (16 * mm)); };
  model.monitors = {{"", point(25, 8, 0.5)}};
  const Discretisation near = discretise(model, 1);
  const auto steps = static_cast<Index>(9 * width / near.scheme.timestep);
  model.grid.lines[0] = even_lines(static_cast<int>(steps / 5));
  model.time_domain.timestep = near.scheme.timestep;
  CHECK(20 * std::log10(mismatch(run(near, steps)[2].samples, run(discretise(model, 1), steps)[2].samples)) < -70);
}

TEST_CASE("a dipole's field near a face and a corner of the CPML is true to -70 dB, also in a slab") {
  Model model = empty_box({12, 12, 12}, WallKind::open);  // One octant.
  model.domain.walls[0][0].kind = model.domain.walls[1][0].kind = WallKind::pmc;
  model.domain.walls[2][0].kind = WallKind::pec;
  model.study.frequencies = {4e9, 20e9};
  model.time_domain.sources = {{"", box({0, 0, 0}, {0, 0, 1}), Field::electric, false, {0, 0, 1}}};
  model.monitors = {{"", GENERATE(point(10, 0, 0.5), point(10, 10, 5.5))}};
  model.materials["slab"] = isotropic(GENERATE(1, 4));
  model.shapes = {{"", "slab", box({0, 0, 0}, {99, 99, 2})}};
  CHECK(echo(model, {0, 1, 2}, 50, 260) < -70);
}

Model microstrip(int cells) {
  Model model = empty_box({cells, 14, 12}, WallKind::open);
  model.domain.walls[0][0].kind = model.domain.walls[1][0].kind = WallKind::pmc;
  model.domain.walls[2][0].kind = WallKind::pec;
  model.materials["alumina"] = isotropic(9.8, 1, 0.002);
  model.shapes = {{"", "alumina", box({0, 0, 0}, {999, 99, 3})}, {"", "pec", box({0, 0, 3}, {999, 2, 3})}};
  model.study.frequencies = {0, 4e9};
  model.time_domain.sources = {{"", box({0, 0, 0}, {0, 2, 3}), Field::electric, false, {0, 0, 1}}};
  model.monitors = {{"", point(cells - 5, 0, 1.5)}};
  return model;
}

TEST_CASE("a microstrip runs into the CPML with under -70 dB of echo") {
  CHECK(echo(microstrip(40), {0}, 200, 1200) < -70);
}

TEST_CASE("nothing grows late in unequal layers, with static charge left behind") {
  Model model = microstrip(6);
  model.grid.lines = {even_lines(6), even_lines(5), even_lines(5)};
  model.domain.walls[0] = {Wall{WallKind::open, 4}, Wall{WallKind::open, 9}};
  model.domain.walls[1][1].absorber_cells = 6;
  model.materials["alumina"] = isotropic(4, 2);
  model.time_domain.signal = Signal{.top_frequency = 10e9};
  const std::vector<double> field = run(discretise(model, 1), 60000)[2].samples;
  const auto peak = [&](int first) {
    return std::abs(*std::ranges::max_element(std::span(field).subspan(first, 10000), {},
                                              [](double value) { return std::abs(value); }));
  };
  CHECK(peak(50000) < 1.01 * peak(20000));
  CHECK(peak(50000) < peak(0));
}

TEST_CASE("a Mur wall absorbs a plane wave at the speed of its material") {
  Model model = line_into(WallKind::mur, isotropic(4));
  model.study.frequencies = {1e9, 3e9};
  // At 50 cells a wavelength, first-order Mur reflects (k cell)^2 / 16 (1 - courant^2), which is -64 dB.
  CHECK(echo(model, {0}, 400, 1200) < -64);
  model.domain.walls[0][1].phase_velocity = speed_of_light;
  model.grid.lines[0] = even_lines(150);  // Long enough to keep the echoes apart.
  model.monitors[0].at[0] = 147 * mm;
  CHECK_THAT(echo(model, {0}, 400, 700), WithinAbs(20 * std::log10(1.0 / 3), 0.2));
}

TEST_CASE("an absorbing sheet takes a wave as a Mur wall does, and lets none through") {
  Model model = line_into(WallKind::pec, isotropic(4));
  model.time_domain.signal = monocycle(3e9);
  model.monitors.push_back({"", point(34, 1, 1)});
  model.grid.lines[0] = even_lines(430);
  const Discretisation open = discretise(model, 1);
  model.absorbing_sheets = {{"", box({30, 0, 0}, {30, 2, 2}), {0, -1}}};
  const std::vector<Recording> fields = run(discretise(model, 1), 1200);
  CHECK(20 * std::log10(mismatch(fields[2].samples, run(open, 1200)[2].samples)) < -60);
  CHECK(std::ranges::max(fields[component_count + 2].samples) == 0);
}

TEST_CASE("a periodic cell gives the same field wherever its walls are put") {
  const auto field = [](int shift) {
    const std::array<double, 8> cells{1, 0.7, 1.3, 1, 0.5, 1.5, 1.2, 0.8};
    Model model = empty_box({8, 5, 6}, WallKind::periodic);
    set_walls(model, 2, WallKind::pec, WallKind::open);
    std::vector<double>& lines = model.grid.lines[0];
    lines[0] = std::accumulate(cells.begin(), cells.begin() + shift, 0.0) * mm;
    for (int i = 0; i < 8; ++i) lines[i + 1] = lines[i] + cells[(i + shift) % 8] * mm;
    const auto in_cell = [&](double x) { return x * mm < lines[0] - 1e-9 ? x + 8 : x; };
    model.materials["glass"] = isotropic(3, 2, 0.1);
    model.shapes = {{"", "glass", box({in_cell(1), 1, 0}, {in_cell(1) + 3, 4, 2})},
                    {"", "pec", box({in_cell(3), 1, 1}, {in_cell(3), 3, 4})}};
    model.time_domain.timestep = 1e-12;
    model.dipoles = {{"", point(in_cell(2.9), 0.2, 2.4), {1, 1, 1}}};
    model.monitors = {{"", point(in_cell(4.1), 4.9, 3.1)}};
    return run(discretise(model, 1), 400, 0, monocycle(30e9));
  };
  const auto expected = field(0);
  const auto shifted = field(GENERATE(1, 3, 4));
  for (int component = 0; component < component_count; ++component)
    CHECK(mismatch(shifted[component].samples, expected[component].samples) < 3e-4);  // Single-precision rounding.
}

TEST_CASE("a magnetic wall on its line gives the field of the mirrored model") {
  const auto field = [](bool whole) {
    Model model = empty_box({7, 6, 5}, WallKind::pec);
    model.grid.lines[0] = {0, 0.6 * mm, 1.5 * mm, 2.5 * mm, 4 * mm, 5 * mm};
    for (int i = 0; i < 5 && whole; ++i)
      model.grid.lines[0].insert(model.grid.lines[0].begin(), -model.grid.lines[0][2 * i + 1]);
    if (!whole) model.domain.walls[0][0].kind = WallKind::pmc;
    model.materials["glass"] = isotropic(3, 2, 0.1);
    model.shapes = {{"", "glass", Sphere{point(0, 2, 2), 2.2 * mm}}};
    model.time_domain.timestep = 1e-12;
    model.dipoles = {{"", point(0, 3.2, 2.4), {0, 1, 1}}};
    model.monitors = {{"", point(0.2, 1.3, 3.1)}};
    // The half model holds half of the dipole that lies on its wall.
    const Signal pulse = monocycle(30e9);
    return run(discretise(model, 1), 400, 0, {[&](double time) { return pulse.value(time) * (whole ? 2 : 1); }});
  };
  const auto half = field(false);
  const auto whole = field(true);
  for (int component = 0; component < component_count; ++component) {
    CHECK(mismatch(half[component].samples, whole[component].samples) < 1e-4);  // Single-precision rounding.
  }
}

TEST_CASE("absorbers that do not fit, and probes on a Mur wall, are refused") {
  Model model = empty_box({16, 20, 20}, WallKind::open);
  use_openems_conventions(model);
  CHECK_THAT(testing::refusal([&] { discretise(model, 1); }), testing::says("absorbers along x take 16 cells"));
  model = empty_box({5, 5, 5}, WallKind::mur);
  model.time_domain.probes = {{"rim", ProbeKind::voltage, box({5, 2, 1}, {5, 2, 3})}};
  CHECK_THAT(testing::refusal([&] { discretise(model, 1); }),
             testing::says("\"rim\"") && testing::says("Mur wall xmax"));
}

}  // namespace
}  // namespace fieldfare::fdtd
