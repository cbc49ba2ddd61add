#include "fieldfare/fdtd/stepping/viewer.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/device/launch.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr Index never = std::numeric_limits<Index>::max();

/// Frames that wait take at most this many numbers, unless one alone is larger.
constexpr Index waiting_frame_values = 1 << 20;

PlacedTap place_tap(const Tap& tap, int axis, const Layout& layout) {
  PlacedTap placed{};
  for (int side = 0; side < 2; ++side) {
    Int3 node{};
    // A node of no weight takes the other's place, which is being read anyway.
    node[axis] = tap.node + (tap.weights[side] == 0 ? 1 - side : side);
    FF_ASSERT(tap.weights[side] == 0 || (node[axis] >= 0 && node[axis] < layout.nodes[axis]));
    node[axis] = std::clamp(node[axis], 0, layout.nodes[axis] - 1);
    placed.offsets[side] = layout.field_at(node[0], node[1], node[2]) - layout.fields.origin;
    placed.weights[side] = static_cast<float>(tap.weights[side]);
  }
  return placed;
}

PlacedPart place_part(const Sampling& part, int turns, const Layout& layout, std::vector<PlacedTap>& taps) {
  FF_ASSERT(part.size() <= std::numeric_limits<std::uint32_t>::max());
  const Int3 axes = loop_order(part, turns);
  PlacedPart placed{.origin = layout.fields.origin + part.component * layout.fields.component};
  for (int loop = 0; loop < 3; ++loop) {
    placed.first_tap[loop] = static_cast<int>(taps.size());
    placed.size[loop] = static_cast<int>(part.taps[axes[loop]].size());
    for (const Tap& tap : part.taps[axes[loop]]) taps.push_back(place_tap(tap, axes[loop], layout));
  }
  return placed;
}

}  // namespace

Viewer::Viewer(Stream& stream, const View& view, const Scheme& scheme, const Layout& layout, Sink sink)
    : stream_(&stream),
      sink_(std::move(sink)),
      timestep_(scheme.timestep),
      frequencies_(view.frequencies),
      interval_(view.interval),
      first_step_(view.first_step),
      last_step_(view.last_step),
      lead_(reads_late(view) ? 1 : 0),
      run_(stream.device().is_gpu() ? 1 : 512) {
  FF_ASSERT(interval_ > 0);
  const bool of_one_field = frequencies_.empty() || view.late;
  std::vector<PlacedPart> parts;
  std::vector<PlacedTap> taps;
  for (const Sampling& part : view.parts) {
    if (part.size() == 0) continue;
    PlacedPart& placed = parts.emplace_back(place_part(part, scheme.turns, layout, taps));
    placed.first_item = items_, placed.first_value = values_;
    items_ += part.size() / placed.size[0] * divide_up(placed.size[0], run_);
    values_ += part.size();
    part_ends_.emplace_back(values_, is_electric(part.component));
    FF_ASSERT(!of_one_field || part_ends_.back().second == part_ends_.front().second);
  }
  parts_ = Buffer(stream, parts);
  taps_ = Buffer(stream, taps);
  const Index frames = std::clamp<Index>(waiting_frame_values / (values_ + 1), 1, 256);
  readings_ = Buffer<float>(stream, values_ * (frequencies_.empty() ? frames : readings_in_visit));
  phases_ = Buffer<float>(stream, 2 * std::ssize(frequencies_) * readings_in_visit);
  sums_ = Buffer<float>(stream, 2 * std::ssize(frequencies_) * values_);
}

void Viewer::use_records(const ViewTerms& list, std::span<const int> places) {
  std::vector<TermEntry> terms;
  for (const auto& [term, place] : std::views::zip(list.terms, places)) terms.push_back({place, term.weight});
  first_terms_ = Buffer(*stream_, list.first);
  terms_ = Buffer(*stream_, terms);
}

void Viewer::start(const std::vector<float>& sums) {
  waiting_.clear();
  readings_.clear();  // One that is not finite would outlast its phase of zero.
  sums_.clear();
  sums_.upload(sums);
}

Index Viewer::next_reading(Index step) const {
  const Index next = divide_up(std::max({step, first_step_, Index{0}}), interval_) * interval_;
  return next <= last_step_ && values_ > 0 ? next : never;
}

Index Viewer::next_stop(Index steps) const {
  const Index step = first_terms_.size() > 0 ? never : next_reading(steps - lead_);
  return step == never ? never : step + lead_;
}

template <class Real>
void Viewer::read(Index first_step, const Batch<Real>& batch) {
  if (first_terms_.size() == 0) return;
  for (Index step = next_reading(first_step); step < first_step + batch.steps;) {
    const Index earlier = std::ssize(waiting_);
    const Real* record = batch.records + (step - first_step) * batch.record_size;
    for (; step < first_step + batch.steps && std::ssize(waiting_) < capacity(); step = next_reading(step + 1))
      waiting_.push_back(step);
    for_each(*stream_, (std::ssize(waiting_) - earlier) * values_,
             GatherRecords<Real>{first_terms_.view(), terms_.data(), record, interval_ * batch.record_size,
                                 readings_.data() + earlier * values_});
    empty_if_full();
  }
}

template <class Real>
void Viewer::read(Index steps, const Real* state) {
  float* values = readings_.data() + std::ssize(waiting_) * values_;
  for_each(*stream_, items_, GatherView<Real>{parts_.view(), taps_.data(), run_, state, values});
  waiting_.push_back(steps - lead_);
  empty_if_full();
}

void Viewer::empty_if_full() {
  if (std::ssize(waiting_) < capacity()) return;
  send_frames();
  add_to_spectra();
}

void Viewer::send_frames() {
  if (!frequencies_.empty() || waiting_.empty()) return;
  const std::vector<float> frames = readings_.download(std::ssize(waiting_) * values_);
  Index first = 0;
  for (const Index step : std::exchange(waiting_, {})) {
    sink_(step, std::span(frames).subspan(std::exchange(first, first + values_), values_));
  }
}

void Viewer::add_to_spectra() {
  if (frequencies_.empty() || waiting_.empty()) return;
  std::vector<float> phases(phases_.size());
  for (std::size_t f = 0; f < frequencies_.size(); ++f) {
    for (std::size_t n = 0; n < waiting_.size(); ++n) {
      const Complex phase = std::polar(1.0, -2 * pi * frequencies_[f] * timestep_ * static_cast<double>(waiting_[n]));
      phases[2 * f * readings_in_visit + n] = static_cast<float>(phase.real());
      phases[(2 * f + 1) * readings_in_visit + n] = static_cast<float>(phase.imag());
    }
  }
  phases_.upload(phases);
  for_each(*stream_, divide_up<Index>(values_, run_),
           AddViewToSpectra{readings_.data(), phases_.data(), sums_.data(), values_,
                            static_cast<int>(frequencies_.size()), run_});
  waiting_.clear();
}

std::vector<std::complex<float>> Viewer::spectra(Index stride) {
  add_to_spectra();
  const Index count = divide_up(values_, stride);
  Buffer<std::complex<float>> picked(*stream_, count * std::ssize(frequencies_));
  for_each(*stream_, picked.size(),
           PickSpectra{sums_.data(), values_, stride, reinterpret_cast<float*>(picked.data())});
  std::vector<std::complex<float>> spectra = to_host(picked);
  auto value = spectra.begin();
  for (const double frequency : frequencies_) {
    Index i = 0;
    for (const auto& [end, electric] : part_ends_) {
      const double lag = electric ? 0 : lead_ - 0.5;  // In steps, after that of the reading.
      const std::complex<float> weight(
          std::polar(timestep_ * static_cast<double>(interval_), -2 * pi * frequency * lag * timestep_));
      for (; i < end; i += stride) *value++ *= weight;
    }
  }
  return spectra;
}

std::vector<float> Viewer::sums() {
  add_to_spectra();
  return to_host(sums_);
}

double view_bytes(const View& view) {
  double values = 0;
  for (const Sampling& part : view.parts) values += static_cast<double>(part.size());
  // The sums count twice, since they are copied once to be read.
  return sizeof(float) * values *
         (view.frequencies.empty() ? 1 : readings_in_visit + 4 * static_cast<double>(view.frequencies.size()));
}

template void Viewer::read(Index, const float*);
template void Viewer::read(Index, const double*);
template void Viewer::read(Index, const Batch<float>&);
template void Viewer::read(Index, const Batch<double>&);

}  // namespace fieldfare::fdtd
