#pragma once

#include "fieldfare/fdtd/stepping/scheme.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

/// A sine under a Gaussian, with a peak of 1. It is odd about its middle, so it leaves no charge behind.
class Pulse {
 public:
  /// The shortest pulse that is strong all over the band and soon fades above it. It is made longer to be weak at a
  /// guide's cut-off below the band, where fields would linger.
  Pulse(const Band& band, double timestep, double cut_off = 0);

  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] double value(double time) const;
  /// The integral of value(t) exp(-j 2 pi f t) dt.
  [[nodiscard]] Complex spectrum(double frequency) const;
  /// The integral of its square, in seconds.
  [[nodiscard]] double energy() const;
  /// For drives that act in the middle of a step. With an order, its spectrum is times (f / top of the band)^(2 order).
  [[nodiscard]] Waveform waveform(double amplitude, int order = 0) const;

  /// The most steps between samples at which no part of the pulse aliases into the band.
  [[nodiscard]] int fourier_interval() const;
  /// The most steps between samples at which no part of it aliases at all.
  [[nodiscard]] int nyquist_interval() const;
  /// Steps between samples that are close enough to plot.
  [[nodiscard]] int trace_interval() const;

 private:
  /// In time, with the period at the top of the band as 2 pi.
  [[nodiscard]] double derivative(double time, int order) const;
  /// The frequency above which the spectrum is lost in single precision.
  [[nodiscard]] double reach() const;

  Band band_;
  double timestep_;
  double width_;  ///< The time in which the Gaussian falls to 1/e.
  Index steps_;
  double middle_;
  double scale_ = 1;
};

}  // namespace fieldfare::fdtd
