#include "fieldfare/post/harmonic_inversion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/pencil.hpp"

namespace fieldfare {
namespace {

constexpr Index slice_samples = 64;  ///< That a slice keeps, at least. It can hold nearly as many harmonics a run.
constexpr Index fewest_samples = 16;
constexpr double noise = 1e-5;  ///< A little above what rounding leaves of a run in single precision.
constexpr double lowest_q = 2;  ///< Below it a pole is no resonance, but stands for a pulse that passes.

double largest_sample(const Ringing& ringing) {
  double largest = 0;
  for (const auto& channels : ringing.runs) {
    for (std::size_t sample = 0; sample < channels[0].size(); ++sample) {
      double square = 0;
      for (const auto& channel : channels) square += channel[sample] * channel[sample];
      largest = std::max(largest, square / static_cast<double>(channels.size()));
    }
  }
  return std::sqrt(largest);
}

/// The poles within `reach` radians a sample of a slice's centre that are harmonics and not noise, in the slice's
/// units.
std::optional<std::vector<Harmonic>> invert_slice(const std::vector<Matrix>& runs, double reach, double noise_level,
                                                  Index most_poles) {
  const Index samples = runs[0].columns();
  const Poles poles = find_poles(runs, samples, noise_level);
  if (!poles.complete || std::ssize(poles.found) > most_poles) return std::nullopt;
  const Poles earlier = find_poles(runs, samples * 3 / 4, noise_level);
  if (!earlier.complete) return std::nullopt;
  std::vector<Harmonic> harmonics;
  for (const Pole& pole : poles.found) {
    if (std::abs(pole.exponent.imag()) > reach || pole.residual > 0.05) continue;
    double moved = std::numeric_limits<double>::infinity();
    for (const Pole& other : earlier.found) moved = std::min(moved, std::abs(pole.exponent - other.exponent));
    harmonics.push_back({pole.exponent.imag() / (2 * pi), -pole.exponent.real(), moved});
  }
  std::ranges::sort(harmonics, {}, &Harmonic::frequency);
  return harmonics;
}

/// A fine grid leaves more rounding in the record, and that fills every state. A higher floor is believed only if it
/// frees half of them, since a record that is merely too short shows no such step.
std::optional<std::vector<Harmonic>> invert_above_noise(const std::vector<Matrix>& runs, double reach,
                                                        double noise_level) {
  auto harmonics = invert_slice(runs, reach, noise_level, std::numeric_limits<Index>::max());
  for (const double factor : {6, 36}) {
    if (!harmonics) harmonics = invert_slice(runs, reach, factor * noise_level, runs[0].columns() * 3 / 8);
  }
  return harmonics;
}

/// Where near `wanted` two slices can meet so that no harmonic, seen a little differently by each, is lost or doubled.
double quiet_border(const std::vector<Harmonic>& harmonics, double wanted, double leeway) {
  for (const Harmonic& harmonic : harmonics) {
    if (std::abs(harmonic.frequency - wanted) < leeway / 8) wanted = harmonic.frequency + leeway / 8;
  }
  return wanted;
}

}  // namespace

Harmonics find_harmonics(const Ringing& ringing, const Band& band, std::optional<int> count) {
  const Index length = std::ssize(ringing.runs[0][0]);
  if (length < fewest_samples) return {};
  const Index decimation = std::max<Index>(length / (slice_samples + SliceFilter::span), 1);
  const SliceFilter filter(decimation);
  const Index samples = (length - 1 - 2 * filter.reach()) / decimation + 1;
  const double rate = 1 / (ringing.interval * static_cast<double>(decimation));
  const double width = (decimation == 1 ? 0.5 : 0.45) * rate;
  const double noise_level = noise * std::max(largest_sample(ringing), ringing.driven_level);

  Harmonics result{.complete = true};
  for (double from = band.from; from <= band.to && !(count && std::ssize(result.found) >= *count);) {
    const double centre = (from + std::min(from + width, band.to)) / 2;
    std::vector<Matrix> slices;
    slices.reserve(ringing.runs.size());
    for (const auto& run : ringing.runs)
      slices.push_back(filter.slice(run, centre * ringing.interval, filter.reach(), samples));
    auto harmonics = invert_above_noise(slices, 0.55 * pi, noise_level);
    if (!harmonics) return {result.found, false};
    for (Harmonic& harmonic : *harmonics) {
      harmonic = {centre + harmonic.frequency * rate, harmonic.decay * rate, harmonic.error * rate};
    }
    const double to = quiet_border(*harmonics, from + width, 0.025 * rate);
    for (const Harmonic& harmonic : *harmonics) {
      // A static field shows as a pole near zero. One that has died within the record and still moves is a pulse.
      const bool rings = harmonic.frequency > 0.1 / (ringing.interval * static_cast<double>(length)) &&
                         pi * harmonic.frequency > lowest_q * std::abs(harmonic.decay) &&
                         !(harmonic.decay > 0.05 * rate && harmonic.error > 0.02 * harmonic.decay);
      if (rings && harmonic.frequency >= from && harmonic.frequency < to && band.holds(harmonic.frequency)) {
        result.found.push_back(harmonic);
      }
    }
    from = to;
  }
  if (count && std::ssize(result.found) > *count) result.found.resize(*count);
  return result;
}

}  // namespace fieldfare
