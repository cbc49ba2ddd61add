#include "fieldfare/post/signal_record.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/pencil.hpp"

namespace fieldfare {
namespace {

constexpr Index fewest_free_samples = 24;
constexpr Index decimated_samples = 90;  ///< That the free part of a record is decimated to, at least.
constexpr Index most_fitted = 64;        ///< Of the samples of a slice.
constexpr double most_slices = 24;

/// A slice of a record, and the exponentials that carry it on.
class ContinuedSlice {
 public:
  /// The last `fitted` columns hold free ringing.
  ContinuedSlice(Matrix samples, Index fitted, double noise_level) : samples_(std::move(samples)) {
    const Matrix tail = samples_.columns(samples_.columns() - fitted, fitted);
    Matrix shapes(fitted, 0);
    std::vector<Complex> next;
    for (const Pole& pole : find_poles({tail}, fitted, noise_level).found) {
      // Each peaks at 1 within the tail, whether it falls or rises.
      const double peak = pole.exponent.real() > 0 ? static_cast<double>(fitted) : 0;
      std::vector<Complex> shape{std::exp(-pole.exponent * peak)};
      ratios_.push_back(std::exp(pole.exponent));
      while (std::ssize(shape) <= fitted) shape.push_back(shape.back() * ratios_.back());
      next.push_back(shape.back());
      shapes.append(std::span(shape).first(fitted));
    }
    amplitudes_ = transpose(least_squares(shapes, transpose(tail)));
    for (Index pole = 0; pole < amplitudes_.columns(); ++pole) scale(amplitudes_.column(pole), next[pole]);
  }

  /// Adds the sum over all samples m, from 0 to infinity, of the slice times turn^m.
  void add_sum(Complex turn, std::span<Complex> sums) const {
    Complex power = 1;
    for (Index sample = 0; sample < samples_.columns(); ++sample, power *= turn) {
      add_scaled(sums, power, samples_.column(sample));
    }
    for (Index pole = 0; pole < amplitudes_.columns(); ++pole) {
      add_scaled(sums, power / (1.0 - ratios_[pole] * turn), amplitudes_.column(pole));
    }
  }

 private:
  Matrix samples_;
  std::vector<Complex> ratios_;  ///< Of each sample of an exponential to the one before.
  Matrix amplitudes_;            ///< At the first sample after the slice, as (channel, exponential).
};

}  // namespace

SignalRecord::SignalRecord(Index channels, double interval, double source_end, const Band& band, int threads)
    : interval_(interval),
      first_free_(static_cast<Index>(std::min(std::ceil(source_end / interval), 1e18))),
      band_(band),
      threads_(threads),
      summed_(band.reaches_low()),
      channels_(channels) {}

void SignalRecord::update(Index channel, std::span<const double> samples) {
  std::vector<double>& stored = channels_[channel];
  for (const double sample : samples.subspan(stored.size())) {
    stored.push_back(summed_ && !stored.empty() ? stored.back() + sample : sample);
  }
}

Complex SignalRecord::factor(double frequency) const {
  const double half = pi * frequency * interval_;
  return summed_ ? interval_ * Complex(0, 2 * std::sin(half)) * std::polar(1.0, -half) : interval_;
}

Matrix SignalRecord::spectra(std::span<const double> frequencies, Index first) const {
  constexpr Index block = 128;
  constexpr Index worth_threads = 100'000;
  const Index count = std::ssize(frequencies);
  Matrix spectra(std::ssize(channels_), count);
#pragma omp parallel for num_threads(threads_) if (spectra.rows() * count * (size() - first) > worth_threads)
  for (Index f = 0; f < count; f += block) {
    const Matrix part = block_of_spectra(frequencies.subspan(f, std::min(block, count - f)), first);
    std::ranges::copy(part.values(), spectra.values().begin() + f * spectra.rows());
  }
  return spectra;
}

Matrix SignalRecord::block_of_spectra(std::span<const double> frequencies, Index first) const {
  const Index count = std::ssize(frequencies);
  // All frequencies advance side by side, in plain arrays, so that the loops vectorise.
  std::vector<double> cosines(count), sines(count), turn_cosines(count), turn_sines(count);
  for (Index f = 0; f < count; ++f) {
    const double angle = -2 * pi * frequencies[f] * interval_;
    const Complex start = factor(frequencies[f]) * std::polar(1.0, angle * static_cast<double>(first));
    cosines[f] = start.real();
    sines[f] = start.imag();
    turn_cosines[f] = std::cos(angle);
    turn_sines[f] = std::sin(angle);
  }
  Matrix sums(count, std::ssize(channels_));
  for (Index sample = first; sample < size(); ++sample) {
    for (Index channel = 0; channel < sums.columns(); ++channel) {
      const double value = channels_[channel][sample];
      const std::span<Complex> column = sums.column(channel);
#pragma omp simd
      for (Index f = 0; f < count; ++f) column[f] += Complex(value * cosines[f], value * sines[f]);
    }
#pragma omp simd
    for (Index f = 0; f < count; ++f) {
      const double cosine = cosines[f] * turn_cosines[f] - sines[f] * turn_sines[f];
      sines[f] = cosines[f] * turn_sines[f] + sines[f] * turn_cosines[f];
      cosines[f] = cosine;
    }
  }
  return transpose(sums);
}

bool SignalRecord::can_extrapolate(Index count) const { return count - first_free_ >= fewest_free_samples; }

Matrix SignalRecord::extrapolated_spectra(std::span<const double> frequencies, Index count) const {
  const double band_cycles = std::max((band_.to - band_.from) * interval_, 1e-9);
  const Index free = count - first_free_;
  const Index decimation =
      std::max<Index>(std::min(free / decimated_samples, Index(most_slices / (2 * band_cycles))), 1);
  const SliceFilter filter(decimation);
  const Index columns = (count - 1) / decimation + 1;
  const Index first = count - 1 - filter.reach() - (columns - 1) * decimation;
  // The early part of the free record is left out: pulses are still passing, which take many exponentials.
  const Index fitted = std::min((free - 2 * filter.reach()) / decimation * 3 / 4, most_fitted);
  // Single precision leaves noise in proportion to the signals, and a little of what they once were.
  const double noise_level =
      std::max(1e-5 * largest_sample(count - fitted * decimation, count), 1e-7 * largest_sample(0, count));

  const double width = 0.5 / static_cast<double>(decimation);
  const int slices = decimation == 1 ? 1 : static_cast<int>(std::ceil(band_cycles / width));
  std::vector<std::vector<Index>> members(slices);
  for (Index f = 0; f < std::ssize(frequencies); ++f) {
    const double place = (frequencies[f] - band_.from) * interval_ / band_cycles * slices;
    members[std::clamp(static_cast<int>(place), 0, slices - 1)].push_back(f);
  }
  Matrix spectra(std::ssize(channels_), std::ssize(frequencies));
#pragma omp parallel for schedule(dynamic) num_threads(std::min(threads_, slices))
  for (int slice = 0; slice < slices; ++slice) {
    if (members[slice].empty()) continue;
    const double centre = band_.from * interval_ + band_cycles * (slice + 0.5) / slices;
    const ContinuedSlice continued(filter.slice(channels_, centre, first, columns), fitted, noise_level);
    for (const Index f : members[slice]) {
      const double angle = -2 * pi * (frequencies[f] * interval_ - centre);
      continued.add_sum(std::polar(1.0, angle * static_cast<double>(decimation)), spectra.column(f));
      scale(spectra.column(f),
            factor(frequencies[f]) * std::polar(static_cast<double>(decimation), angle * static_cast<double>(first)));
    }
  }
  return spectra;
}

double SignalRecord::largest_sample(Index first, Index end) const {
  double largest = 0;
  for (const std::vector<double>& samples : channels_) {
    for (Index i = first; i < end; ++i) largest = std::max(largest, std::abs(samples[i]));
  }
  return largest;
}

double SignalRecord::late_share() const {
  double late = 0, all = 0;
  for (const std::vector<double>& samples : channels_) {
    for (Index i = 1; i < size(); ++i) {
      const double value = summed_ ? samples[i] - samples[i - 1] : samples[i];
      all += value * value;
      if (4 * i >= 3 * size()) late += value * value;
    }
  }
  return all > 0 ? late / all : 0;
}

}  // namespace fieldfare
