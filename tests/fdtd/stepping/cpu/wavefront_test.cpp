#include "fieldfare/fdtd/stepping/cpu/wavefront.hpp"

#include <cstring>
#include <limits>
#include <random>

#include "support/catch.hpp"
#include "support/textbook_fdtd.hpp"

using namespace fieldfare;
using namespace fieldfare::fdtd;
using namespace fieldfare::fdtd::cpu;
using namespace fieldfare::testing;

namespace {

constexpr int steps = 45;

template <class Real>
std::unique_ptr<Stepper> wavefront_stepper(const Scheme& scheme, const WavefrontOptions& options) {
  return make_stepper<Real>(scheme, Device::cpu(1), [&](Stream& stream, const Scheme& stepped) {
    return make_wavefront_schedule<Real>(stream, stepped, std::numeric_limits<Index>::max(), options);
  });
}

Outcome run_wavefront(const DrivenScheme& driven, Precision precision, const WavefrontOptions& options) {
  const auto stepper = precision == Precision::float32 ? wavefront_stepper<float>(driven.scheme, options)
                                                       : wavefront_stepper<double>(driven.scheme, options);
  return run_stepper(*stepper, driven, steps);
}

bool same_bits(const std::vector<double>& a, const std::vector<double>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0;
}

/// Holds every instruction set to the textbook, and small random tiles on 1 to 5 threads to the bits of the default.
void check_scheme(unsigned seed, const RandomSchemeOptions& options) {
  const DrivenScheme driven = random_scheme(seed, options);
  const Outcome expected = run_textbook(driven, steps);
  std::mt19937 engine(seed);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(engine); };
  for (const InstructionSet set : supported_instruction_sets()) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      const Tiling tiling{{up_to(4), up_to(7), up_to(7)}, up_to(9), up_to(5)};
      CAPTURE(seed, options.shape, set, precision, tiling.size, tiling.depth, tiling.threads);
      const Outcome whole = run_wavefront(driven, precision, {set});
      const Outcome tiled = run_wavefront(driven, precision, {set, tiling});
      CHECK(disagreement(expected, whole) < rounding_allowance(precision));
      CHECK(disagreement(whole, tiled) == 0);
      CHECK(same_bits(whole.fields.values, tiled.fields.values));
    }
  }
}

}  // namespace

TEST_CASE("the wavefront schedule is the textbook's update, however it is tiled") {
  const int seed = GENERATE(range(0, 24));
  check_scheme(seed, {.shape = {5 + 3 * seed, 9 + seed % 5 * 3, 19 - seed % 7 * 2},
                      .magnetic = seed % 4 != 0,
                      .mur = seed % 3 != 0,
                      .sites = seed % 2 == 0 ? 6 : 300});
}

TEST_CASE("the wavefront schedule takes thin and long grids, and rows that end with a pack") {
  const Int3 shape = GENERATE(Int3{3, 3, 3}, Int3{3, 21, 18}, Int3{35, 3, 17}, Int3{33, 19, 3}, Int3{700, 4, 5},
                              Int3{5, 300, 4}, Int3{4, 5, 300}, Int3{16, 9, 9}, Int3{17, 9, 9}, Int3{48, 7, 8});
  check_scheme(GENERATE(range(0U, 4U)), {.shape = shape});
}

TEST_CASE("the CPU takes the wavefront schedule unless it is told otherwise") {
  const Scheme scheme = random_scheme(1, {.shape = {9, 9, 9}}).scheme;
  CHECK(make_stepper(scheme, {})->schedule() == ScheduleKind::wavefront);
  CHECK(make_stepper(scheme, {.schedule = ScheduleKind::plain})->schedule() == ScheduleKind::plain);
}

TEST_CASE("the number of threads does not change a bit") {
  const DrivenScheme driven = random_scheme(7, {.shape = {61, 47, 53}, .sites = 100});
  const auto run = [&](int threads) {
    return run_stepper(*make_stepper(driven.scheme, {Device::cpu(threads)}), driven, steps);
  };
  const Outcome alone = run(1);
  for (const int threads : {2, 3, 16}) {
    const Outcome shared = run(threads);
    CHECK(disagreement(alone, shared) == 0);
    CHECK(same_bits(alone.fields.values, shared.fields.values));
  }
}

TEST_CASE("denormal numbers are flushed inside the schedule and nowhere else") {
  DrivenScheme driven = random_scheme(2, {.shape = {9, 9, 9}});
  for (Waveform& waveform : driven.waveforms) waveform = [](Index) { return 1e-40; };
  const auto stepper = make_stepper(driven.scheme, {Device::cpu(1)});
  stepper->start(driven.waveforms);
  stepper->advance(5);
  CHECK(stepper->peak().value == 0);

  const volatile float smallest_normal = std::numeric_limits<float>::min();
  CHECK(smallest_normal / 2 > 0);
}
