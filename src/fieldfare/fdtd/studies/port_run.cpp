#include "fieldfare/fdtd/studies/port_run.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/fdtd/studies/stopping.hpp"

namespace fieldfare::fdtd {

WaveReader::WaveReader(const Terminals& terminals, const Pulse& pulse, std::vector<double> frequencies, int threads)
    : terminals_(terminals.size()),
      probes_(terminals.probes()),
      frequencies_(std::move(frequencies)),
      per_pulse_(frequencies_.size()),
      readings_(frequencies_.size() * terminals_) {
#pragma omp parallel for num_threads(threads)
  for (Index f = 0; f < std::ssize(frequencies_); ++f) {
    per_pulse_[f] = 1.0 / pulse.spectrum(frequencies_[f]);
    for (Index terminal = 0; terminal < terminals_; ++terminal) {
      readings_[f * terminals_ + terminal] = terminals[terminal].reading(frequencies_[f]);
    }
  }
}

Waves WaveReader::waves(const Matrix& spectra, Index driven) const {
  Waves waves{Matrix(terminals_, spectra.columns()), Matrix(terminals_, spectra.columns())};
  for (Index f = 0; f < spectra.columns(); ++f) {
    Index channel = 0;
    for (Index terminal = 0; terminal < terminals_; ++terminal) {
      PowerWaves sum = terminal == driven ? reading(terminal, f).per_pulse : PowerWaves{};
      for (const PowerWaves& weights : reading(terminal, f).per_probe) {
        const Complex value = spectra(channel++, f) * per_pulse_[f];
        sum.incident += weights.incident * value;
        sum.outgoing += weights.outgoing * value;
      }
      waves.incident(terminal, f) = sum.incident;
      waves.outgoing(terminal, f) = sum.outgoing;
    }
  }
  return waves;
}

PortRun::PortRun(const WaveReader& reader, Index driven, SignalRecord record, const std::vector<double>& importance)
    : reader_(reader), driven_(driven), record_(std::move(record)), sums_(record_.spectra(reader.frequencies())) {
  for (Index f = 0; f < sums_.columns(); ++f) {
    for (Index terminal = 0; terminal < reader.terminals(); ++terminal) {
      weights_.push_back(importance[f] * reader.reading(driven, f).error_weight *
                         reader.reading(terminal, f).error_weight);
    }
  }
}

void PortRun::update(const std::vector<Recording>& recordings) {
  const std::vector<int>& probes = reader_.probes();
  const Index known = record_.size();
  for (Index channel = 0; channel < std::ssize(probes); ++channel)
    record_.update(channel, recordings[probes[channel]].samples);
  if (record_.size() == known) return;
  add_scaled(sums_.values(), 1, record_.spectra(reader_.frequencies(), known).values());
  extrapolated_ = false;
}

void PortRun::allow_for(const SlowTails& tails, double duration, bool of_coils) {
  const Waves waves = reader_.waves(last_fit_.samples > 0 ? last_fit_.spectra : sums_, driven_);
  factors_.clear();
  for (Index f = 0; f < sums_.columns(); ++f) {
    const double frequency = reader_.frequencies()[f];
    const std::size_t first = factors_.size();
    factors_.resize(first + 2 * reader_.terminals(), tails.factor(frequency, duration));
    const Complex reflection = waves.outgoing(driven_, f) / waves.incident(driven_, f);
    if (of_coils) factors_[first + 2 * driven_ + 1] = tails.factor(frequency, duration, reflection);
    // Of what enters at another terminal, only the part that does not reach the driven one can disturb the rest.
    for (Index terminal = 0; terminal < reader_.terminals(); ++terminal) {
      const double through = std::norm(waves.outgoing(terminal, f) / waves.incident(driven_, f));
      if (terminal != driven_) factors_[first + 2 * terminal] *= std::clamp(std::sqrt(std::abs(1 - through)), 0.1, 1.0);
    }
  }
}

double PortRun::plain_error(double time) {
  history_.add(time, ratios(sums_));
  return history_.remaining_error(factors_);
}

double PortRun::try_extrapolation(double to_beat) {
  const Index samples = record_.size();
  const bool last_serves = 100 * last_fit_.samples >= 70 * samples && 100 * last_fit_.samples <= 85 * samples;
  const Index fewer = last_serves ? last_fit_.samples : samples * 4 / 5;
  if (!record_.can_extrapolate(fewer)) return std::numeric_limits<double>::infinity();
  const std::vector<Complex> earlier = ratios(last_serves ? last_fit_.spectra : fit(fewer).spectra);
  last_fit_ = fit(samples);
  const std::vector<Complex> later = ratios(last_fit_.spectra);
  double error = 0;
  for (std::size_t i = 0; i < later.size(); ++i) {
    const double distance = factors_[i] * std::sqrt(std::norm(later[i] - earlier[i]));
    error = std::isfinite(distance) ? std::max(error, distance) : std::numeric_limits<double>::infinity();
  }
  extrapolated_ = error < to_beat;
  return error;
}

Waves PortRun::waves() const { return reader_.waves(extrapolated_ ? last_fit_.spectra : sums_, driven_); }

Waves PortRun::waves(const WaveReader& reader) const {
  return reader.waves(extrapolated_ ? record_.extrapolated_spectra(reader.frequencies(), record_.size())
                                    : record_.spectra(reader.frequencies()),
                      driven_);
}

std::vector<Complex> PortRun::ratios(const Matrix& spectra) const {
  Waves waves = reader_.waves(spectra, driven_);
  std::vector<Complex> ratios;
  ratios.reserve(2 * weights_.size());
  auto weight = weights_.begin();
  for (Index f = 0; f < spectra.columns(); ++f) {
    const Complex per_incident = 1.0 / waves.incident(driven_, f);
    // A feed's echo may drift for long, but S does not see it. By reciprocity this run tells how it comes back.
    for (Index other = 0; other < reader_.terminals(); ++other) {
      if (other != driven_)
        waves.outgoing(driven_, f) -= waves.outgoing(other, f) * per_incident * waves.incident(other, f);
    }
    for (Index terminal = 0; terminal < reader_.terminals(); ++terminal, ++weight) {
      for (const Matrix* wave : {&waves.incident, &waves.outgoing})
        ratios.push_back(*weight * per_incident * (*wave)(terminal, f));
    }
  }
  return ratios;
}

PortRun::Fit PortRun::fit(Index samples) const {
  return {samples, record_.extrapolated_spectra(reader_.frequencies(), samples)};
}

double PortConvergence::measure(double energy, double of_monitors) {
  constexpr double fit_spacing = 1.2;
  constexpr double steps_for_coils = 2e5;  // After these the tolerance alone counts.
  const auto step = static_cast<double>(simulation_.step());
  run_.update(simulation_.stepper().recordings());
  run_.allow_for(tails_, (step - static_cast<double>(pulse_.steps()) / 2) * simulation_.timestep(),
                 step < steps_for_coils);
  const double share = energy / (2 * pulse_.energy());  // The pulse peaks at twice the 1 W of a sine of its height.
  const double crossings = (step - static_cast<double>(pulse_.steps())) / crossing_;
  const double plain = std::max(run_.plain_error(simulation_.time()), error_in_flight(share, crossings));

  // The ringing is fitted only when that could end the run.
  const double unheard = error_beside_ringing(share, run_.record().late_share(), crossings);
  const bool could_end = study_.steps ? simulation_.step() >= *study_.steps
                                      : step >= next_fit_ && std::max(of_monitors, unheard) <= study_.tolerance;
  if (plain <= study_.tolerance || !could_end) return plain;
  next_fit_ = fit_spacing * step;
  return std::min(plain, std::max(run_.try_extrapolation(plain), unheard));
}

}  // namespace fieldfare::fdtd
