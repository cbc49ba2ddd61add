#include "fieldfare/fdtd/stepping/recorder.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "fieldfare/device/launch.hpp"

namespace fieldfare::fdtd {
namespace {

/// Values that wait on the device. With a few probes that is tens of thousands of steps between copies.
constexpr Index waiting_values = 1 << 16;

int fourier_interval(const Probe& probe) { return probe.frequencies.empty() ? probe.interval : probe.fourier_interval; }
int reading_interval(const Probe& probe) { return std::gcd(probe.interval, fourier_interval(probe)); }

}  // namespace

Recorder::Recorder(Stream& stream, const Scheme& scheme, const Layout& layout, const Packing& packing)
    : stream_(stream), timestep_(scheme.timestep) {
  std::vector<TermEntry> terms;
  std::vector<FourierEntry> fourier_entries;
  auto term_place = packing.term_places.begin();
  int part_place = packing.first_part;
  for (const Probe& probe : scheme.probes) {
    FF_ASSERT(probe.interval > 0 && probe.fourier_interval > 0);
    const int first_term = static_cast<int>(terms.size());
    if (probe.wide) {
      for (std::size_t term = 0; term < probe.terms.size(); term += terms_in_part) terms.push_back({part_place++, 1});
    } else {
      for (const Term& term : probe.terms) terms.push_back({*term_place++, term.weight});
    }
    const bool electric = probe.terms.empty() || is_electric(probe.terms[0].edge.component);
    const double lag = electric ? 0 : (probe.wide ? -0.5 : 0.5);
    for (const double frequency : probe.frequencies) {
      fourier_entries.push_back({static_cast<int>(probes_.size()), frequency * timestep_, lag});
    }
    probes_.push_back({first_term, static_cast<int>(terms.size()), probe.interval, fourier_interval(probe)});
    recordings_.push_back({.spectrum = std::vector<Complex>(probe.frequencies.size())});
  }
  group_wide_probes(scheme, layout, packing.first_part);
  device_probes_ = Buffer(stream, probes_);
  terms_ = Buffer(stream, terms);
  fourier_entries_ = Buffer(stream, fourier_entries);
  fourier_sums_ = Buffer<double>(stream, 2 * fourier_entries_.size());
  values_ = Buffer<double>(stream, std::max(waiting_values, packing.batch_steps * std::ssize(probes_)));
}

void Recorder::group_wide_probes(const Scheme& scheme, const Layout& layout, int first_place) {
  std::vector<const Probe*> wide;
  for (const Probe& probe : scheme.probes) {
    if (probe.wide && !probe.terms.empty()) wide.push_back(&probe);
  }
  for (auto probe = wide.begin(); probe != wide.end();) {
    const int interval = reading_interval(**probe);
    std::vector<StateTerm> terms;
    for (; probe != wide.end() && reading_interval(**probe) == interval; ++probe) {
      for (const auto& [edge, weight] : (*probe)->terms) {
        terms.push_back(
            {edge.component * layout.fields.component + layout.field_at(edge.node[0], edge.node[1], edge.node[2]),
             weight});
      }
      terms.resize(divide_up<std::size_t>(terms.size(), terms_in_part) * terms_in_part, {terms.back().place, 0});
    }
    const Index parts = std::ssize(terms) / terms_in_part;
    std::vector<StateTerm> dealt(terms.size());
    for (Index i = 0; i < std::ssize(terms); ++i) dealt[i % terms_in_part * parts + i / terms_in_part] = terms[i];
    wide_groups_.push_back({interval, first_place, parts, Buffer(stream_, dealt)});
    first_place += static_cast<int>(parts);
  }
}

Index Recorder::next_stop(Index steps) const {
  Index stop = std::numeric_limits<Index>::max();
  for (const WideGroup& group : wide_groups_) stop = std::min(stop, divide_up(steps, group.interval) * group.interval);
  return stop;
}

template <class Real>
void Recorder::read_wide_probes(Index steps, const Real* state, Real* record) {
  for (const WideGroup& group : wide_groups_) {
    if (steps % group.interval != 0) continue;
    for_each(stream_, group.parts,
             SumProbeParts<Real>{group.terms.view(), group.parts, state, record + group.first_place});
  }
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

template void Recorder::read_wide_probes(Index, const float*, float*);
template void Recorder::read_wide_probes(Index, const double*, double*);
template void Recorder::add(const Batch<float>&);
template void Recorder::add(const Batch<double>&);

}  // namespace fieldfare::fdtd
