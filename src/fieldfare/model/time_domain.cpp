#include "fieldfare/model/time_domain.hpp"

#include <algorithm>
#include <cmath>

namespace fieldfare {

std::optional<Index> Signal::steps(double timestep) const {
  if (!value) return 2;
  if (!duration) return std::nullopt;
  return static_cast<Index>(std::min(std::ceil(*duration / timestep), 1e18));
}

double Signal::sample(Index step, double timestep, Field field) const {
  if (step < 0 || step >= steps(timestep).value_or(step + 1)) return 0;
  if (period && step == 0) return 0;  // Both fields start from rest.
  if (!value) return step == 1 ? 1 : 0;
  return value((static_cast<double>(step) + (field == Field::magnetic ? 0.5 : 0)) * timestep);
}

int Signal::nyquist_interval(double timestep, double frequency) const {
  if (top_frequency <= 0) return 1;
  const double half_period = 1 / std::max(top_frequency, frequency) / 2 / timestep;
  return static_cast<int>(std::clamp(half_period, 1.0, 1e9));
}

Index Timing::first_step(double timestep) const { return static_cast<Index>(std::min(start_time / timestep, 1e18)); }

Index Timing::last_step(double timestep) const {
  return static_cast<Index>(std::min(std::ceil(stop_time.value_or(INFINITY) / timestep), 1e18));
}

int TimeDomain::sample_interval(const Timing& timing, double step_length) const {
  return signal ? std::max(1, signal->nyquist_interval(step_length) / timing.oversampling.value_or(oversampling)) : 1;
}

int TimeDomain::fourier_interval(const Timing& timing, double step_length) const {
  if (!signal || timing.frequencies.empty()) return 1;
  return signal->nyquist_interval(step_length, std::ranges::max(timing.frequencies));
}

}  // namespace fieldfare
