// One run of an S-parameter study: the waves at all terminals while one of them is driven.
#pragma once

#include <limits>
#include <vector>

#include "fieldfare/fdtd/ports/terminals.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"
#include "fieldfare/fdtd/studies/simulation.hpp"
#include "fieldfare/fdtd/studies/slow_tails.hpp"
#include "fieldfare/post/signal_record.hpp"

namespace fieldfare::fdtd {

/// As (terminal, frequency), over the spectrum of the pulse.
struct Waves {
  Matrix incident;
  Matrix outgoing;
};

/// Reads the waves at some frequencies from the spectra of the terminals' probes. All runs share it.
class WaveReader {
 public:
  WaveReader(const Terminals& terminals, const Pulse& pulse, std::vector<double> frequencies, int threads);

  [[nodiscard]] Index terminals() const { return terminals_; }
  [[nodiscard]] const std::vector<int>& probes() const { return probes_; }
  [[nodiscard]] const std::vector<double>& frequencies() const { return frequencies_; }
  [[nodiscard]] const WaveReading& reading(Index terminal, Index frequency) const {
    return readings_[frequency * terminals_ + terminal];
  }
  [[nodiscard]] Waves waves(const Matrix& spectra, Index driven) const;

 private:
  Index terminals_;
  std::vector<int> probes_;
  std::vector<double> frequencies_;
  std::vector<Complex> per_pulse_;
  std::vector<WaveReading> readings_;
};

/// Follows a run in two ways: by the plain sums of its signals, and with their ringing extrapolated. Its result is that
/// of the one with the smaller error.
class PortRun {
 public:
  /// `importance` weighs the error at each of the reader's frequencies.
  PortRun(const WaveReader& reader, Index driven, SignalRecord record, const std::vector<double>& importance);

  /// Takes in the new samples of the probes, and falls back to the plain sums.
  void update(const std::vector<Recording>& recordings);
  /// Weighs the errors from now on for the tails that a run of this duration has not seen.
  void allow_for(const SlowTails& tails, double duration, bool of_coils);
  /// Notes the plain sums at this time, and estimates their error.
  double plain_error(double time);
  /// Fits the ringing, and estimates the error as the distance from a fit that has not seen the last fifth of the
  /// samples. The fit becomes the result if that is under `to_beat`.
  double try_extrapolation(double to_beat);

  [[nodiscard]] Index driven() const { return driven_; }
  [[nodiscard]] const SignalRecord& record() const { return record_; }
  [[nodiscard]] Waves waves() const;
  /// At other frequencies than those that were followed.
  [[nodiscard]] Waves waves(const WaveReader& reader) const;

 private:
  struct Fit {
    Index samples = 0;
    Matrix spectra;
  };

  /// All waves over the one that enters at the driven terminal, each times the weight of its error. The reflection
  /// is without the echoes of the other terminals.
  [[nodiscard]] std::vector<Complex> ratios(const Matrix& spectra) const;
  [[nodiscard]] Fit fit(Index samples) const;

  const WaveReader& reader_;
  Index driven_;
  SignalRecord record_;
  std::vector<double> weights_;  ///< As [frequency][terminal].
  std::vector<double> factors_;  ///< On the error of each of the ratios.
  Matrix sums_;
  SpectrumHistory history_;
  Fit last_fit_;
  bool extrapolated_ = false;
};

/// Judges whether the waves of a run have converged.
class PortConvergence {
 public:
  PortConvergence(PortRun& run, Simulation& simulation, const Pulse& pulse, const Model& model, double crossing)
      : run_(run), simulation_(simulation), pulse_(pulse), study_(model.study), tails_(model), crossing_(crossing) {}

  /// A run may go on for its monitors. The waves then stay as they are: the lowest frequencies would only gather noise.
  double remaining_error(double energy, double of_monitors) {
    if (!settled()) error_ = measure(energy, of_monitors);
    return error_;
  }

  /// Takes in what a run that was cut short has recorded since its last test.
  void finish() {
    if (!settled()) run_.update(simulation_.stepper().recordings());
  }

 private:
  [[nodiscard]] bool settled() const { return error_ <= study_.tolerance && !study_.steps; }

  double measure(double energy, double of_monitors);

  PortRun& run_;
  Simulation& simulation_;
  const Pulse& pulse_;
  const Study& study_;
  SlowTails tails_;
  double crossing_;  ///< In steps, like the next.
  double next_fit_ = 0;
  double error_ = std::numeric_limits<double>::infinity();
};

}  // namespace fieldfare::fdtd
