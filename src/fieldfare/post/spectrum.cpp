#include "fieldfare/post/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fieldfare {
namespace {

/// A path that is longer than its chord by this factor is an arc of two radians, whose chord exceeds its radius.
constexpr double straight_path = 1.2;
/// A drift that shows no sign of slowing is taken to last for this many times as long as it was watched.
constexpr double longest_drift = 20;

/// Quicker than std::abs, which guards against an overflow that cannot happen here.
double distance(Complex a, Complex b) { return std::sqrt(std::norm(a - b)); }

}  // namespace

void SpectrumHistory::add(double time, std::vector<Complex> values) {
  if (times_.size() > intervals) {
    times_.erase(times_.begin());
    values_.erase(values_.begin());
  }
  times_.push_back(time);
  values_.push_back(std::move(values));
}

double SpectrumHistory::remaining_error(std::span<const double> weights) const {
  if (times_.size() <= intervals) return std::numeric_limits<double>::infinity();
  double error = 0;
  for (std::size_t entry = 0; entry < values_.back().size(); ++entry) {
    error = std::max(error, remaining_error_of(entry) * (weights.empty() ? 1 : weights[entry]));
  }
  return error;
}

double SpectrumHistory::remaining_error_of(std::size_t entry) const {
  const Complex now = values_.back()[entry];
  std::array<double, intervals> speeds{};
  double path = 0;
  double spread = 0;
  for (std::size_t i = 0; i < intervals; ++i) {
    const double moved = distance(values_[i + 1][entry], values_[i][entry]);
    speeds[i] = moved / (times_[i + 1] - times_[i]);
    path += moved;
    spread = std::max(spread, distance(now, values_[i][entry]));
  }
  if (path >= straight_path * distance(now, values_.front()[entry])) return spread;

  const double last_speed = speeds[intervals - 1];
  const double last_interval = times_[intervals] - times_[intervals - 1];
  const double slowing =
      std::log(speeds[intervals - 2] / last_speed) / ((times_[intervals] - times_[intervals - 2]) / 2);
  double duration = longest_drift * (times_.back() - times_.front());
  if (slowing > 0) duration = std::min(duration, last_interval / std::expm1(slowing * last_interval));
  // The spread stays a lower bound, since a fast decay can hide a slow one.
  return std::max(spread, last_speed * duration);
}

}  // namespace fieldfare
