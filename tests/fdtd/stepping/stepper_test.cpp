#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/error.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"
#include "fieldfare/fdtd/stepping/turning.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/textbook_fdtd.hpp"

using namespace fieldfare;
using namespace fieldfare::fdtd;
using namespace fieldfare::testing;

TEST_CASE("the plain schedule is the textbook's update") {
  const unsigned seed = GENERATE(range(0U, 8U));
  const Precision precision = GENERATE(Precision::float32, Precision::float64);
  const auto driven = random_scheme(seed, {.shape = {3 + 3 * static_cast<int>(seed), 17, 11}});
  const auto stepper = make_stepper(driven.scheme, {.precision = precision, .schedule = ScheduleKind::plain});

  CAPTURE(seed, precision);
  CHECK(disagreement(run_textbook(driven, 50), run_stepper(*stepper, driven, 50)) < rounding_allowance(precision));
}

TEST_CASE("periodic axes, views and wide probes give what the textbook does") {
  const Device device = GENERATE(from_range(available_devices()));
  const unsigned seed = GENERATE(range(0U, 16U));
  // Each choice of periodic axes, with periods both shorter and longer than the ghosts are deep.
  const Int3 shape = seed < 8 ? Int3{19, 11, 12} : Int3{4, 3, 5};
  const auto driven = random_scheme(seed, {.shape = shape,
                                           .mur = seed < 8,
                                           .sites = 40,
                                           .periodic = {(seed & 1) != 0, (seed & 2) != 0, (seed & 4) != 0},
                                           .views = true});
  const Outcome expected = run_textbook(driven, 45);
  for (const auto other : {device.is_gpu() ? ScheduleKind::fused : ScheduleKind::plain,
                           device.is_gpu() ? ScheduleKind::resident : ScheduleKind::wavefront}) {
    const Outcome found = run_stepper(*make_stepper(driven.scheme, {device, Precision::float64, other}), driven, 45);
    CAPTURE(device.is_gpu(), seed, other);
    CHECK(disagreement(expected, found) < rounding_allowance(Precision::float64));
    CHECK(view_disagreement(expected, found) < rounding_allowance(Precision::float32));
  }
}

TEST_CASE("a turned scheme gives its results as the scheme itself does") {
  const int turns = GENERATE(1, 2);
  const unsigned seed = GENERATE(range(0U, 4U));
  const auto driven =
      random_scheme(seed, {.shape = {19, 11, 14}, .sites = 40, .periodic = {seed == 3, false, false}, .views = true});
  const StepperOptions options{.precision = Precision::float64, .schedule = ScheduleKind::plain};
  const auto turned = make_stepper(turn(driven.scheme, turns), options);
  const Outcome expected = run_textbook(driven, 45), found = run_stepper(*turned, driven, 45);

  CHECK(disagreement(expected, found) < rounding_allowance(Precision::float64));
  CHECK(view_disagreement(expected, found) < rounding_allowance(Precision::float32));
  CHECK(found.fields.at(turned->peak().edge) == turned->peak().value);
}

TEST_CASE("a long guide is turned along the vectors, and a sheet of drives across the march") {
  const Grain vectors{{16, 1, 1}, {16, 2, 0}}, tiles{{24, 24, 1}, {-8, -8, 8}};
  const auto empty = [](const Int3& shape) {
    Scheme scheme = random_scheme(1, {.shape = shape, .thickest_layer = 1, .mur = false, .sites = 1}).scheme;
    scheme.media = {{Medium{}}, {{{shape[0], 0}}}, std::vector<std::uint32_t>(Index{shape[1]} * shape[2])};
    return scheme;
  };
  CHECK(choose_turns(empty({200, 6, 5}), vectors) == 0);
  CHECK(choose_turns(empty({5, 200, 6}), vectors) == 1);
  CHECK(choose_turns(empty({5, 6, 200}), vectors) == 2);

  Scheme cube = empty({80, 80, 80});
  CHECK(choose_turns(cube, tiles) == 0);
  for (int i = 0; i < 80 * 80; ++i) cube.drives.push_back({{{40, i % 80, i / 80}, electric(1)}, 1});
  CHECK(turned_axis(0, choose_turns(cube, tiles)) == 2);
}

TEST_CASE("an edge and its circuit together keep their energy, unless a resistor takes it") {
  const Device device = GENERATE(from_range(available_devices()));
  const int component = GENERATE(electric(2), magnetic(0));
  const auto [circuit, lossless] = GENERATE(std::pair{Circuit{{0, 30, 0}, {0, 8, 0.5}}, true},
                                            std::pair{Circuit{{3, 0, 0.2}, {1, 8, 0.5}, {2, 30, 0}}, false});
  Scheme scheme = random_scheme(1, {.shape = {13, 4, 4}, .mur = false}).scheme;
  for (Axis& axis : scheme.axes) std::ranges::fill(is_electric(component) ? axis.over_cell : axis.over_dual, 0);
  Medium medium;
  medium[component] = {0, 0.4, 1};
  scheme.media = {{medium}, {{{13, 0}}}, std::vector<std::uint32_t>(16), {{}, circuit}};
  scheme.drives = {{{{10, 1, 2}, component}, 1}};
  const auto stepper = make_stepper(scheme, {device, Precision::float64});
  stepper->start({[](Index step) { return step == 0 ? 1.0 : 0.0; }});
  stepper->advance(1);
  double energy = stepper->energy(EnergyMeasure::physical);
  for (int step = 0; step < 40; ++step) {
    stepper->advance(1);
    const double ratio = stepper->energy(EnergyMeasure::physical) / energy;
    CHECK((lossless ? std::abs(ratio - 1) < 1e-13 : ratio < 1));  // The trapezoidal rule conserves it exactly.
    energy *= ratio;
  }
}

TEST_CASE("samples and spectra survive many batches and a full buffer") {
  const Device device = GENERATE(from_range(available_devices()));
  const auto driven = random_scheme(5, {.shape = {5, 4, 4}, .thickest_layer = 1, .mur = false});
  const auto stepper = make_stepper(driven.scheme, {device, Precision::float64});
  constexpr int steps = 20'000;  // With four probes, more values than wait on the device.

  // Rounding adds up over the steps, and a phase is only as exact as the time that it is taken at.
  CHECK(disagreement(run_textbook(driven, steps), run_stepper(*stepper, driven, steps)) < 1e-10);
}

TEST_CASE("a stepper that starts again, or goes on from a checkpoint, repeats its results") {
  const Device device = GENERATE(from_range(available_devices()));
  const auto driven = random_scheme(3, {.shape = {21, 14, 19}});
  const auto stepper = make_stepper(driven.scheme, {device});
  const Outcome first = run_stepper(*stepper, driven, 47);
  CHECK(disagreement(first, run_stepper(*stepper, driven, 47)) == 0);

  stepper->start(driven.waveforms);
  stepper->advance(35);
  const auto successor = make_stepper(driven.scheme, {device});
  successor->start(driven.waveforms);
  successor->restore(stepper->save());
  for (const int piece : {1, 2, 3, 6}) successor->advance(piece);
  // The spectra are scaled and scaled back on the way.
  CHECK(disagreement(first, {successor->snapshot(), successor->recordings()}) < 1e-15);
}

TEST_CASE("the energy of one driven edge is that of its capacitor") {
  const Device device = GENERATE(from_range(available_devices()));
  Scheme scheme = random_scheme(1, {.shape = {37, 9, 8}}).scheme;
  constexpr double permittivity = 2.5, field = 3, s = 0.01;
  Medium medium;
  medium[electric(1)] = {2 * s / (1 + s), 1 / (permittivity * (1 + s))};
  scheme.media = {{medium}, {{{37, 0}}}, std::vector<std::uint32_t>(72)};
  scheme.drives = {{{{22, 4, 5}, electric(1)}, field}};
  const auto stepper = make_stepper(scheme, {device});
  stepper->start({[](Index) { return 1.0; }});
  stepper->advance(1);

  const auto &x = scheme.axes[0].lines, &y = scheme.axes[1].lines, &z = scheme.axes[2].lines;
  const double length = y[5] - y[4], area = (x[23] - x[21]) * (z[6] - z[4]) / 4, voltage = field * length;
  const double capacitance = vacuum_permittivity * permittivity * area / length;
  // Single precision.
  CHECK_THAT(stepper->energy(EnergyMeasure::physical), WithinRel(capacitance * voltage * voltage / 2, 1e-6));
  CHECK_THAT(stepper->energy(EnergyMeasure::edge_integrals), WithinRel(vacuum_permittivity * voltage * voltage, 1e-6));
  CHECK(stepper->peak().edge.node == Int3{22, 4, 5});

  stepper->start({[](Index) { return std::numeric_limits<double>::quiet_NaN(); }});
  stepper->advance(1);
  CHECK(std::isnan(stepper->peak().value));
  CHECK(std::isnan(stepper->energy(EnergyMeasure::physical)));
}

TEST_CASE("the places of a grid of 2^36 nodes do not wrap round") {
  constexpr int side = 4096, thickness = 512, width = narrow_strip_width;
  constexpr Index nodes = Index{side} * side * side;
  Scheme scheme;
  for (Axis& axis : scheme.axes) {
    axis.lines.resize(side);
    for (Absorber& absorber : axis.absorbers) absorber.magnetic.resize(thickness);
  }
  const Layout layout = make_layout(
      scheme, width, GENERATE(false, true) ? narrow_strips(scheme.shape()) : separate_arrays(scheme.shape(), width));
  CHECK(layout.field_at(side - 1, side - 1, side - 1) == nodes - 1);
  CHECK(layout.fields.size == component_count * nodes);
  // The last pack of the layers along z holds the last numbers of all.
  CHECK(layout.sum_at(2, sums_per_axis - 1, layout.packs - 1, side - 1, side - 2) == layout.size - width);
  CHECK(layout.interleaved_sums_at(2, layout.packs - 1, side - 1, side - 2) ==
        layout.size - Index{sums_per_axis} * width);
  CHECK(layout.size - layout.sums_origin[2] == sums_per_axis * nodes / side * 2 * thickness);
}

TEST_CASE("a grid beyond the memory is refused") {
  const Device device = GENERATE(from_range(available_devices()));
  CHECK_THROWS_AS(require_memory({3'000'000, 3'000'000, 3'000'000}, {device}), MemoryError);
  CHECK_NOTHROW(require_memory({100, 100, 100}, {.device = device, .memory_limit = 25'000'000}));
  const auto driven = random_scheme(1, {.shape = {30, 30, 30}});
  CHECK_THROWS_AS(make_stepper(driven.scheme, {.device = device, .memory_limit = 600'000}), MemoryError);
}
