#include "fieldfare/post/harmonic_inversion.hpp"

#include <algorithm>
#include <random>

#include "fieldfare/base/constants.hpp"
#include "support/catch.hpp"

namespace fieldfare {
namespace {

/// Sampled once a second, with random shapes and strengths, and the noise of single precision.
Ringing ring(const std::vector<Harmonic>& harmonics, int runs, int channels, int samples, std::mt19937& random,
             double noise = 3e-7) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  Ringing ringing{1,
                  {static_cast<std::size_t>(runs), {static_cast<std::size_t>(channels), std::vector<double>(samples)}}};
  for (const Harmonic& harmonic : harmonics) {
    std::vector<double> shape(channels);
    for (double& value : shape) value = uniform(random);
    for (auto& run : ringing.runs) {
      const Complex start = std::polar(1 + 0.9 * uniform(random), pi * uniform(random));
      for (int n = 0; n < samples; ++n) {
        const double value =
            (start * std::exp(Complex(-harmonic.decay, 2 * pi * harmonic.frequency) * double(n))).real();
        for (int channel = 0; channel < channels; ++channel) run[channel][n] += shape[channel] * value;
      }
    }
  }
  for (auto& run : ringing.runs) {
    for (auto& channel : run) {
      for (double& value : channel) value += noise * uniform(random);
    }
  }
  return ringing;
}

TEST_CASE("every harmonic in the band is found, and no other") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  std::uniform_real_distribution<double> uniform(0, 1);
  const int samples = 300 + static_cast<int>(random() % 1500);
  const Band band{0.05, 0.3};
  std::vector<Harmonic> all(samples / 15);
  for (Harmonic& harmonic : all) harmonic = {0.5 * uniform(random), 3 * uniform(random) / samples};
  const Harmonics result = find_harmonics(ring(all, 1, 12, samples, random), band);

  std::erase_if(all, [&](const Harmonic& harmonic) { return !band.holds(harmonic.frequency); });
  std::ranges::sort(all, {}, &Harmonic::frequency);
  REQUIRE(result.complete);
  REQUIRE(result.found.size() == all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    // A thousandth of what a Fourier transform resolves.
    CHECK_THAT(result.found[i].frequency, WithinAbs(all[i].frequency, 1e-3 / samples));
    CHECK_THAT(result.found[i].decay, WithinAbs(all[i].decay, 2 * pi * 1e-3 / samples));
  }
}

TEST_CASE("one channel is enough to part two harmonics within a Fourier bin") {
  std::mt19937 random(1);
  const Harmonics result = find_harmonics(ring({{0.1, 1e-3}, {0.101, 0}}, 1, 1, 400, random), {0.02, 0.2});
  REQUIRE(result.found.size() == 2);
  CHECK_THAT(result.found[0].decay, WithinRel(1e-3, 1e-3));
  CHECK_THAT(result.found[1].frequency, WithinRel(0.101, 1e-6));
  CHECK(result.found[1].error < 1e-6);
}

TEST_CASE("a shared frequency comes once for each run, up to its multiplicity") {
  std::mt19937 random(2);
  const int runs = GENERATE(1, 2, 3, 4);
  const Harmonics result = find_harmonics(ring({{0.1}, {0.1}, {0.1}, {0.15}}, runs, 8, 200, random), {0.02, 0.2});
  REQUIRE(std::ssize(result.found) == std::min(runs, 3) + 1);
  CHECK_THAT(result.found[result.found.size() - 2].frequency, WithinRel(0.1, 1e-6));
}

TEST_CASE("a record with more harmonics than samples is marked as incomplete") {
  std::mt19937 random(3);
  std::vector<Harmonic> all(100);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].frequency = 0.005 * static_cast<double>(i);
  CHECK_FALSE(find_harmonics(ring(all, 1, 12, 60, random), {0.02, 0.2}).complete);
}

TEST_CASE("the rounding of a fine grid hides no harmonic of a short record") {
  std::mt19937 random(5);
  const Harmonics result = find_harmonics(ring({{0.1}, {0.13}}, 1, 36, 40, random, 1e-4), {0.02, 0.2});
  REQUIRE(result.complete);
  REQUIRE(result.found.size() == 2);
  CHECK_THAT(result.found[1].frequency, WithinRel(0.13, 1e-4));
}

TEST_CASE("a static field is no harmonic, and count keeps the lowest") {
  std::mt19937 random(4);
  const Harmonics result = find_harmonics(ring({{0}, {0.1}, {0.2}}, 1, 4, 300, random), {0, 0.3}, 1);
  REQUIRE(result.found.size() == 1);
  CHECK_THAT(result.found[0].frequency, WithinRel(0.1, 1e-6));
}

}  // namespace
}  // namespace fieldfare
