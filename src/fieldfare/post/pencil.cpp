#include "fieldfare/post/pencil.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare {
namespace {

/// Each column is the state of the system at one time: all channels, over `lags` successive samples.
Matrix hankel(const std::vector<Matrix>& runs, Index lags, Index first, Index times) {
  Matrix states;
  for (const Matrix& run : runs) {
    for (Index time = first; time < first + times; ++time) {
      states.append(run.values().subspan(time * run.rows(), lags * run.rows()));
    }
  }
  return states;
}

/// A slice holds few harmonics, so a few mixtures of its channels hear as much as all of them.
std::vector<Matrix> mix_channels(const std::vector<Matrix>& runs, double noise_level) {
  constexpr Index fewest = 6;
  const Index most = fewest + std::ssize(runs);
  if (runs[0].rows() <= most) return runs;
  Matrix all;
  for (const Matrix& run : runs) all.append(run);
  const Matrix mixtures = orthonormal_basis(std::move(all), noise_level, 2 * most);
  std::vector<Matrix> mixed;
  mixed.reserve(runs.size());
  for (const Matrix& run : runs) mixed.push_back(inner(mixtures, run));
  return mixed;
}

}  // namespace

/// A sinc under Kaiser's window.
SliceFilter::SliceFilter(Index decimation) : decimation_(decimation) {
  constexpr double beta = 13.5;
  const Index half = decimation == 1 ? 0 : span * decimation / 2;
  taps_.assign(2 * half + 1, 1 / static_cast<double>(decimation));
  const double peak = std::cyl_bessel_i(0, beta);
  for (Index i = 1; i <= half; ++i) {
    const double x = static_cast<double>(i) / static_cast<double>(half);
    const double phase = pi * static_cast<double>(i) / static_cast<double>(decimation);
    taps_[half - i] = taps_[half + i] *=
        std::sin(phase) / phase * std::cyl_bessel_i(0, beta * std::sqrt(1 - x * x)) / peak;
  }
}

Matrix SliceFilter::slice(const std::vector<std::vector<double>>& channels, double centre, Index first,
                          Index count) const {
  const auto turn = [&](Index sample) { return std::polar(1.0, -2 * pi * centre * static_cast<double>(sample)); };
  const Index size = std::ssize(taps_);
  std::vector<double> cosines(size), sines(size);
  for (Index i = 0; i < size; ++i) {
    const Complex tap = taps_[i] * turn(i);
    cosines[i] = tap.real();
    sines[i] = tap.imag();
  }
  Matrix sliced(std::ssize(channels), count);
  for (Index column = 0; column < count; ++column) {
    const Index start = first + column * decimation_ - reach();
    const Complex phase = turn(start);
    for (Index channel = 0; channel < sliced.rows(); ++channel) {
      const double* samples = channels[channel].data();
      double real = 0, imag = 0;
#pragma omp simd reduction(+ : real, imag)
      for (Index i = std::max<Index>(-start, 0); i < size; ++i) {
        real += cosines[i] * samples[start + i];
        imag += sines[i] * samples[start + i];
      }
      sliced(channel, column) = phase * Complex(real, imag);
    }
  }
  return sliced;
}

Poles find_poles(const std::vector<Matrix>& runs, Index samples, double noise_level) {
  const double of_a_sample = noise_level * std::sqrt(static_cast<double>(runs[0].rows()));
  const std::vector<Matrix> mixed = mix_channels(runs, of_a_sample);
  if (mixed[0].rows() == 0) return {};
  const Index weight = 2 * std::ssize(runs);
  const Index lags = std::clamp(samples * weight / (mixed[0].rows() + weight), samples / 8, samples / 2);
  const Matrix states = hankel(mixed, lags, 0, samples - lags);
  const Index most = std::min(states.rows(), states.columns()) * 7 / 8;
  const Matrix basis = orthonormal_basis(states, of_a_sample * std::sqrt(static_cast<double>(lags)), most + 1);
  Poles poles{.complete = basis.columns() <= most};
  if (basis.columns() == 0) return poles;

  // The least-squares map. Going through orthonormal rows avoids squaring the condition number.
  const Matrix reduced = inner(basis, states);
  const Matrix rows = orthonormal_basis(adjoint(reduced), -1, basis.columns());
  const Matrix image = solve_right(hankel(mixed, lags, 1, samples - lags) * rows, reduced * rows);
  const Matrix map = inner(basis, image);
  const Eigenpairs pairs = eigenpairs(map);
  const Matrix lost = (image - basis * map) * pairs.vectors;
  for (Index i = 0; i < basis.columns(); ++i)
    poles.found.push_back({std::log(pairs.values[i]), length(lost.column(i))});
  return poles;
}

}  // namespace fieldfare
