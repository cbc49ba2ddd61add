#include "fieldfare/fdtd/radiation/synthesis.hpp"

#include <bit>
#include <cmath>
#include <unsupported/Eigen/FFT>

namespace fieldfare::fdtd {
namespace {

/// Linear interpolation then loses about 1e-4 at the top of the band, and the same in every waveform.
constexpr int samples_in_nyquist_interval = 32;

Waveform interpolated(std::vector<double> samples, Index interval) {
  return [samples = std::make_shared<const std::vector<double>>(std::move(samples)), interval](Index step) {
    const Index before = step / interval;
    if (step < 0 || before + 1 >= std::ssize(*samples)) return 0.0;
    const double share = static_cast<double>(step % interval) / static_cast<double>(interval);
    return (1 - share) * (*samples)[before] + share * (*samples)[before + 1];
  };
}

}  // namespace

Synthesis::Synthesis(const Pulse& pulse, double timestep, double spread)
    : interval_(std::max(pulse.nyquist_interval() / samples_in_nyquist_interval, 1)),
      samples_(divide_up(pulse.steps() + static_cast<Index>(spread / timestep), interval_) + 1),
      period_(static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(samples_)))) {
  const double duration = static_cast<double>(period_ * interval_) * timestep;
  for (Index harmonic = 1; harmonic < period_ / 2 && harmonic <= reach(pulse, timestep) * duration; ++harmonic) {
    frequencies_.push_back(static_cast<double>(harmonic) / duration);
    harmonics_.push_back(pulse.spectrum(frequencies_.back()) / duration);
  }
}

double Synthesis::reach(const Pulse& pulse, double timestep) { return 0.5 / (pulse.nyquist_interval() * timestep); }

std::vector<Waveform> Synthesis::waveforms(const std::vector<std::vector<Complex>>& gains) const {
  Eigen::FFT<double> fft;
  fft.SetFlag(Eigen::FFT<double>::Unscaled);
  std::vector<Complex> spectrum(period_);
  std::vector<double> period(period_);
  std::vector<Waveform> waveforms;
  for (const std::vector<Complex>& gain : gains) {
    for (std::size_t i = 0; i < harmonics_.size(); ++i) spectrum[i + 1] = harmonics_[i] * gain[i];
    fft.inv(period.data(), spectrum.data(), period_);
    waveforms.push_back(interpolated({period.begin(), period.begin() + samples_}, interval_));
  }
  return waveforms;
}

}  // namespace fieldfare::fdtd
