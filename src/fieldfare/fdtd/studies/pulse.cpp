#include "fieldfare/fdtd/studies/pulse.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

/// A Gaussian is cut where it has fallen to exp(-3.8^2) = 5e-7, in time and in frequency.
constexpr double cut = 3.8;
/// In time it is cut later if the band reaches low: the step rings the highest modes, and they may alias to 0 Hz.
constexpr double late_cut = 4.3;

/// The spectrum is down to 1/e at the ends of the band. A narrow band is widened, since its pulse would be long.
/// To be down to 1/500 at a cut-off, it may be down to 1/6 at the ends.
double gaussian_width(const Band& band, double cut_off) {
  const double half_band = (band.to - band.from) / 2;
  const double usual = std::max(half_band, 0.4 * band.centre());
  return 1 / (pi * (cut_off > 0 ? std::clamp((band.centre() - cut_off) / 2.5, 0.75 * half_band, usual) : usual));
}

int whole_steps(double steps) { return static_cast<int>(std::clamp(steps, 1.0, 1e9)); }

}  // namespace

Pulse::Pulse(const Band& band, double timestep, double cut_off)
    : band_(band),
      timestep_(timestep),
      width_(gaussian_width(band, cut_off)),
      steps_(
          static_cast<Index>(std::min(std::ceil(2 * (band.reaches_low() ? late_cut : cut) * width_ / timestep), 1e18))),
      middle_(static_cast<double>(steps_) * timestep / 2) {
  // The peak is the first after the middle, where the slopes of sine and Gaussian cancel.
  const double omega = 2 * pi * band.centre();
  double before = 0;
  double after = pi / (2 * omega);
  for (int i = 0; i < 50; ++i) {
    const double time = (before + after) / 2;
    (2 * time * std::tan(omega * time) < omega * width_ * width_ ? before : after) = time;
  }
  scale_ = 1 / value(middle_ + before);
}

double Pulse::value(double time) const { return derivative(time, 0); }

double Pulse::derivative(double time, int order) const {
  const double offset = time - middle_;
  if (std::abs(offset) > middle_) return 0;
  // The pulse is the imaginary part of a complex Gaussian, whose derivatives follow Hermite's recurrence.
  const double unit = 1 / (2 * pi * band_.to);
  const double bend = 2 * unit / (width_ * width_);
  const Complex slope(-bend * offset, band_.centre() / band_.to);
  Complex before = 0;
  Complex value = std::polar(std::exp(-(offset * offset) / (width_ * width_)), 2 * pi * band_.centre() * offset);
  for (int n = 0; n < order; ++n) before = std::exchange(value, slope * value - n * bend * unit * before);
  return scale_ * value.imag();
}

Complex Pulse::spectrum(double frequency) const {
  const double x = pi * width_ * frequency;
  const double centre = pi * width_ * band_.centre();
  // The Gaussians about plus and minus the centre, subtracted so that they do not cancel in rounding near 0 Hz.
  const double difference = -std::exp(-(x - centre) * (x - centre)) * std::expm1(-4 * x * centre);
  return scale_ * std::sqrt(pi) * width_ / 2 * difference * std::polar(1.0, -pi / 2 - 2 * pi * frequency * middle_);
}

double Pulse::energy() const {
  const double centre = pi * width_ * band_.centre();
  return -scale_ * scale_ * std::sqrt(pi / 8) * width_ * std::expm1(-2 * centre * centre);
}

Waveform Pulse::waveform(double amplitude, int order) const {
  return [pulse = *this, factor = order % 2 == 0 ? amplitude : -amplitude, order](Index step) {
    return factor * pulse.derivative((static_cast<double>(step) + 0.5) * pulse.timestep_, 2 * order);
  };
}

double Pulse::reach() const { return band_.centre() + cut / (pi * width_); }

int Pulse::fourier_interval() const {
  const int interval = whole_steps(1 / ((band_.to + reach()) * timestep_));
  // Every schedule ends a pass on a multiple of 12, and most on a multiple of 4.
  return interval < 4 ? interval : interval - interval % (interval < 12 ? 4 : 12);
}

int Pulse::nyquist_interval() const { return whole_steps(1 / (2 * reach() * timestep_)); }

int Pulse::trace_interval() const { return whole_steps(1 / (5 * reach() * timestep_)); }

}  // namespace fieldfare::fdtd
