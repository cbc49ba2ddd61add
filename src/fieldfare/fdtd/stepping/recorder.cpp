#include "fieldfare/fdtd/stepping/recorder.hpp"

#include <algorithm>

#include "fieldfare/device/launch.hpp"

namespace fieldfare::fdtd {
namespace {

/// Values that wait on the device. With a few probes that is tens of thousands of steps between copies.
constexpr Index waiting_values = 1 << 16;

}  // namespace

Recorder::Recorder(Stream& stream, const Scheme& scheme, const Packing& packing, int batch_steps)
    : stream_(stream), timestep_(scheme.timestep) {
  std::vector<TermEntry> terms;
  std::vector<FourierEntry> fourier_entries;
  for (const Probe& probe : scheme.probes) {
    FF_ASSERT(probe.interval > 0 && probe.fourier_interval > 0);
    const int first_term = static_cast<int>(terms.size());
    for (const Term& term : probe.terms) terms.push_back({packing.term_places[terms.size()], term.weight});
    const double lag = probe.terms.empty() || is_electric(probe.terms[0].edge.component) ? 0 : 0.5;
    for (const double frequency : probe.frequencies) {
      fourier_entries.push_back({static_cast<int>(probes_.size()), frequency * timestep_, lag});
    }
    probes_.push_back({first_term, static_cast<int>(terms.size()), probe.interval,
                       probe.frequencies.empty() ? probe.interval : probe.fourier_interval});
    recordings_.push_back({.spectrum = std::vector<Complex>(probe.frequencies.size())});
  }
  device_probes_ = Buffer(stream, probes_);
  terms_ = Buffer(stream, terms);
  fourier_entries_ = Buffer(stream, fourier_entries);
  fourier_sums_ = Buffer<double>(stream, 2 * fourier_entries_.size());
  values_ = Buffer<double>(stream, std::max(waiting_values, batch_steps * std::ssize(probes_)));
}

void Recorder::start(Index step, const std::vector<Recording>& recordings) {
  step_ = collected_ = step;
  for (Recording& recording : recordings_) recording.samples.clear();
  fourier_sums_.clear();
  std::vector<double> sums;
  for (std::size_t probe = 0; probe < recordings.size(); ++probe) {
    recordings_[probe].samples = recordings[probe].samples;
    for (const Complex value : recordings[probe].spectrum) {
      sums.insert(sums.end(), {value.real() / fourier_weight(probe), value.imag() / fourier_weight(probe)});
    }
  }
  fourier_sums_.upload(sums);
}

template <class Real>
void Recorder::add(const Batch<Real>& batch) {
  const Index probes = std::ssize(probes_);
  if ((step_ + batch.steps - collected_) * probes > values_.size()) collect_samples();
  double* values = values_.data() + (step_ - collected_) * probes;
  for_each(stream_, batch.steps * probes, SumProbes<Real>{device_probes_.view(), terms_.view(), batch, step_, values});
  for_each(
      stream_, fourier_entries_.size(),
      AddToSpectra{device_probes_.view(), fourier_entries_.view(), values, step_, batch.steps, fourier_sums_.view()});
  step_ += batch.steps;
}

void Recorder::collect_samples() {
  const Index probes = std::ssize(probes_);
  const std::vector<double> values = values_.download((step_ - collected_) * probes);
  for (Index probe = 0; probe < probes; ++probe) {
    const Index interval = probes_[probe].interval;
    for (Index step = divide_up(collected_, interval) * interval; step < step_; step += interval) {
      recordings_[probe].samples.push_back(values[(step - collected_) * probes + probe]);
    }
  }
  collected_ = step_;
}

const std::vector<Recording>& Recorder::recordings() {
  collect_samples();
  const std::vector<double> sums = to_host(fourier_sums_);
  auto sum = sums.begin();
  for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
    for (Complex& value : recordings_[probe].spectrum) {
      value = fourier_weight(probe) * Complex(sum[0], sum[1]);
      sum += 2;
    }
  }
  return recordings_;
}

template void Recorder::add(const Batch<float>&);
template void Recorder::add(const Batch<double>&);

}  // namespace fieldfare::fdtd
