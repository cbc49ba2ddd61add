// The spectra of signals that are cut off while they still ring.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/post/matrix.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare {

/// How one linear system answered a pulse that has no area. Spectra are the integrals of x(t) exp(-j 2 pi f t) dt, with
/// a row for each channel and a column for each frequency.
class SignalRecord {
 public:
  /// Samples lie `interval` apart from time 0, and spectra are wanted within the band.
  SignalRecord(Index channels, double interval, double source_end, const Band& band, int threads = 1);

  /// Takes what is new of all the samples that a channel has so far.
  void update(Index channel, std::span<const double> samples);

  [[nodiscard]] Index size() const { return std::ssize(channels_.front()); }

  /// What the samples from `first` on add to the spectra.
  [[nodiscard]] Matrix spectra(std::span<const double> frequencies, Index first = 0) const;

  /// Whether enough of the first `count` samples come after the source for their ringing to be fitted.
  [[nodiscard]] bool can_extrapolate(Index count) const;
  /// The spectra of the first `count` samples, continued for ever by the decaying sinusoids that fit their tail. The
  /// fit may be poor: compare it with one to fewer samples.
  [[nodiscard]] Matrix extrapolated_spectra(std::span<const double> frequencies, Index count) const;

  /// The share of the signals' energy that lies in the last quarter of the record.
  [[nodiscard]] double late_share() const;

 private:
  [[nodiscard]] Matrix block_of_spectra(std::span<const double> frequencies, Index first) const;
  /// Takes a sum over the stored samples to the spectrum.
  [[nodiscard]] Complex factor(double frequency) const;
  [[nodiscard]] double largest_sample(Index first, Index end) const;

  double interval_;
  Index first_free_;  ///< The first sample after the source.
  Band band_;
  int threads_;
  /// The whole of each signal has no area, like the pulse, so the area of the tail still to come is known. Storing
  /// running sums uses that, and keeps the lowest frequencies accurate, where the pulse has almost no strength.
  bool summed_;
  std::vector<std::vector<double>> channels_;
};

}  // namespace fieldfare
