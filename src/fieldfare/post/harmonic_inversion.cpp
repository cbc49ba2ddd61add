#include "fieldfare/post/harmonic_inversion.hpp"

// Eigen would take every core whatever the run was given, and its threads only slow matrices this small.
#define EIGEN_DONT_PARALLELIZE

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "fieldfare/base/constants.hpp"

namespace fieldfare {
namespace {

using Matrix = Eigen::MatrixXcd;

constexpr Index slice_samples = 64;   ///< That a slice keeps, at least. It can hold nearly as many harmonics a run.
constexpr Index filter_samples = 18;  ///< Of a slice, that the filter uses up.
constexpr Index fewest_samples = 16;
constexpr double noise = 1e-5;  ///< A little above what rounding leaves of a run in single precision.
constexpr double lowest_q = 2;  ///< Below it a pole is no resonance, but stands for a pulse that passes.

/// A filter turns a sum of exponentials into a sum of the same exponentials, so it can remove those far from a slice
/// without disturbing the others. This is a sinc under Kaiser's window: flat to a quarter of the decimated rate, and
/// 130 dB down from three quarters, where aliases would begin to fall into the flat part.
std::vector<double> low_pass(Index decimation) {
  if (decimation == 1) return {1};
  constexpr double beta = 13.5;
  const Index half = filter_samples * decimation / 2;
  std::vector<double> taps;
  for (Index i = -half; i <= half; ++i) {
    const double x = static_cast<double>(i) / static_cast<double>(half);
    const double phase = pi * static_cast<double>(i) / static_cast<double>(decimation);
    const double window = std::cyl_bessel_i(0, beta * std::sqrt(1 - x * x)) / std::cyl_bessel_i(0, beta);
    taps.push_back((i == 0 ? 1 : std::sin(phase) / phase) * window / static_cast<double>(decimation));
  }
  return taps;
}

/// The signals near `centre`, in cycles a sample, moved to zero frequency and decimated. A [channel, sample] a run.
std::vector<Matrix> slice(const Ringing& ringing, const std::vector<double>& taps, Index decimation, double centre) {
  const auto turn = [&](Index sample) { return std::polar(1.0, -2 * pi * centre * static_cast<double>(sample)); };
  std::vector<Complex> turned;
  turned.reserve(taps.size());
  for (Index i = 0; i < std::ssize(taps); ++i) turned.push_back(taps[i] * turn(i));
  std::vector<Matrix> runs;
  for (const auto& channels : ringing.runs) {
    Matrix& run = runs.emplace_back(channels.size(), (std::ssize(channels[0]) - std::ssize(taps)) / decimation + 1);
    for (Index sample = 0; sample < run.cols(); ++sample) {
      const Complex start = turn(sample * decimation);
      for (Index channel = 0; channel < run.rows(); ++channel) {
        const double* first = &channels[channel][sample * decimation];
        run(channel, sample) = start * std::inner_product(turned.begin(), turned.end(), first, Complex{});
      }
    }
  }
  return runs;
}

/// Each column is the state of the system at one time: all channels, over `lags` successive samples.
Matrix hankel(const std::vector<Matrix>& runs, Index lags, Index first, Index times) {
  const Index channels = runs[0].rows();
  Matrix states(channels * lags, times * std::ssize(runs));
  for (Index run = 0; run < std::ssize(runs); ++run) {
    for (Index lag = 0; lag < lags; ++lag) {
      states.block(lag * channels, run * times, channels, times) = runs[run].middleCols(first + lag, times);
    }
  }
  return states;
}

/// An orthonormal basis of the columns down to the noise, by Gram-Schmidt with pivoting.
Matrix range_of(Matrix columns, double threshold) {
  Matrix basis(columns.rows(), std::min(columns.rows(), columns.cols()));
  Index rank = 0;
  for (; rank < basis.cols(); ++rank) {
    Index pivot = 0;
    if (columns.colwise().squaredNorm().maxCoeff(&pivot) <= threshold * threshold) break;
    basis.col(rank) = columns.col(pivot).normalized();
    for (auto column : columns.colwise()) column -= basis.col(rank) * basis.col(rank).dot(column);
  }
  return basis.leftCols(rank);
}

struct Pole {
  Complex exponent;     ///< For one sample of the slice.
  double residual = 0;  ///< The share of its state that the pole fails to carry over one sample.
};

/// The eigenvalues of the map from each state to the next, from the first `samples` of a slice. Absent if the states
/// are all independent, for then there may be more harmonics than they can show.
std::optional<std::vector<Pole>> find_poles(const std::vector<Matrix>& runs, Index samples, double noise_level) {
  const Index weight = 2 * std::ssize(runs);
  const Index lags = std::clamp(samples * weight / (runs[0].rows() + weight), samples / 8, samples / 2);
  const Matrix states = hankel(runs, lags, 0, samples - lags);
  const Matrix basis = range_of(states, noise_level * std::sqrt(static_cast<double>(states.rows())));
  if (basis.cols() > std::min(states.rows(), states.cols()) * 7 / 8) return std::nullopt;
  if (basis.cols() == 0) return std::vector<Pole>{};

  // The least-squares map. Going through orthonormal rows avoids squaring the condition number.
  const Matrix reduced = basis.adjoint() * states;
  const Matrix rows = range_of(reduced.adjoint(), 0);
  const Matrix next = hankel(runs, lags, 1, samples - lags);
  const Matrix image = Matrix(next * rows) * Matrix(Matrix(reduced * rows).inverse());
  const Eigen::ComplexEigenSolver<Matrix> solver(Matrix(basis.adjoint() * image));
  const Matrix carried = image * solver.eigenvectors();
  const Matrix modes = basis * solver.eigenvectors();
  std::vector<Pole> poles;
  for (Index i = 0; i < basis.cols(); ++i) {
    const Complex value = solver.eigenvalues()[i];
    poles.push_back({std::log(value), (carried.col(i) - value * modes.col(i)).norm()});
  }
  return poles;
}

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
std::optional<std::vector<Harmonic>> invert_slice(const std::vector<Matrix>& runs, double reach, double noise_level) {
  const Index samples = runs[0].cols();
  const auto poles = find_poles(runs, samples, noise_level);
  const auto earlier = poles ? find_poles(runs, samples * 3 / 4, noise_level) : std::nullopt;
  if (!earlier) return std::nullopt;
  std::vector<Harmonic> harmonics;
  for (const Pole& pole : *poles) {
    if (std::abs(pole.exponent.imag()) > reach || pole.residual > 0.05) continue;
    double moved = std::numeric_limits<double>::infinity();
    for (const Pole& other : *earlier) moved = std::min(moved, std::abs(pole.exponent - other.exponent));
    harmonics.push_back({pole.exponent.imag() / (2 * pi), -pole.exponent.real(), moved});
  }
  std::ranges::sort(harmonics, {}, &Harmonic::frequency);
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
  const Index decimation = std::max<Index>(length / (slice_samples + filter_samples), 1);
  const std::vector<double> taps = low_pass(decimation);
  const double rate = 1 / (ringing.interval * static_cast<double>(decimation));
  const double width = (decimation == 1 ? 0.5 : 0.45) * rate;
  const double noise_level = noise * std::max(largest_sample(ringing), ringing.driven_level);

  Harmonics result{.complete = true};
  for (double from = band.from; from <= band.to && !(count && std::ssize(result.found) >= *count);) {
    const double centre = (from + std::min(from + width, band.to)) / 2;
    auto harmonics = invert_slice(slice(ringing, taps, decimation, centre * ringing.interval), 0.55 * pi, noise_level);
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
