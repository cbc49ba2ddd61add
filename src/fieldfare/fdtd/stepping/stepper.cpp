#include "fieldfare/fdtd/stepping/stepper.hpp"

#include <algorithm>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/energy.hpp"
#include "fieldfare/fdtd/stepping/peak.hpp"
#include "fieldfare/fdtd/stepping/periodic.hpp"
#include "fieldfare/fdtd/stepping/recorder.hpp"
#include "fieldfare/fdtd/stepping/schedule.hpp"
#include "fieldfare/fdtd/stepping/turning.hpp"
#include "fieldfare/fdtd/stepping/viewer.hpp"
#include "fieldfare/fdtd/stepping/waveform_table.hpp"

namespace fieldfare::fdtd {
namespace {

/// Feeds a schedule with batches of steps, and reads its state.
template <class Real>
class ScheduledStepper final : public Stepper {
 public:
  ScheduledStepper(const Scheme& scheme, Device device, const ScheduleFactory<Real>& make_schedule)
      : stream_(device),
        schedule_(make_schedule(stream_, scheme)),
        lattice_(schedule_->lattice()),
        unrolling_(scheme),
        turns_(scheme.turns),
        waveforms_(stream_, lattice_.packing()),
        records_(stream_, Index{lattice_.packing().batch_steps} * lattice_.packing().record_size),
        ghost_copies_(stream_, list_ghost_copies(scheme, lattice_.layout(), lattice_.packing())),
        recorder_(stream_, scheme, lattice_.layout(), lattice_.packing()),
        physical_energy_(stream_, scheme, lattice_.tables(), EnergyMeasure::physical),
        edge_energy_(stream_, scheme, lattice_.tables(), EnergyMeasure::edge_integrals) {
    for (int view = 0; view < std::ssize(scheme.views); ++view) {
      viewers_.emplace_back(stream_, scheme.views[view], scheme, lattice_.layout(),
                            [this, view](Index step, std::span<const float> values) {
                              if (sink_) sink_(view, step, values);
                            });
      if (!is_recorded(scheme.views[view], scheme)) continue;
      const Packing& packing = lattice_.packing();
      viewers_.back().use_records(list_terms(scheme.views[view], scheme.turns),
                                  std::span(packing.term_places).subspan(packing.first_view_terms[view]));
    }
    recorder_.add(Batch<Real>{});  // Loads the kernels now, and not during the first steps.
    stream_.wait();
  }

  void start(std::vector<Waveform> waveforms) override {
    waveforms_.start(std::move(waveforms));
    if (step_ != 0) schedule_->state().clear();
    step_ = 0;
    recorder_.start(0, {});
    for (Viewer& viewer : viewers_) viewer.start({});
  }

  void send_frames_to(ViewSink sink) override { sink_ = std::move(sink); }

  void advance(Index steps) override {
    const Packing& packing = lattice_.packing();
    for (const Index end = step_ + steps; step_ < end;) {
      const int count =
          static_cast<int>(std::min({end - step_, Index{packing.batch_steps}, lattice_.set_walls(step_)}));
      const Batch<Real> batch{count, packing.record_size, waveforms_.fill(step_, count), records_.data()};
      for (int first = 0; first < count;) {
        const auto length = static_cast<int>(std::min<Index>(count - first, next_stop() - step_));
        advance_to_stop(batch.part(first, length));
        first += length;
      }
      recorder_.add(batch);
      for (Viewer& viewer : viewers_) viewer.read(step_ - count, batch);
    }
  }

  void wait() override {
    for (Viewer& viewer : viewers_) viewer.send_frames();
    stream_.wait();
  }
  [[nodiscard]] Index step() const override { return step_; }
  [[nodiscard]] ScheduleKind schedule() const override { return schedule_->kind(); }
  [[nodiscard]] Index device_bytes() const override { return stream_.allocated_bytes(); }

  double energy(EnergyMeasure measure) override {
    return (measure == EnergyMeasure::physical ? physical_energy_ : edge_energy_)(state());
  }

  const std::vector<Recording>& recordings() override { return recorder_.recordings(); }

  std::vector<std::complex<float>> spectra(int view, Index stride) override {
    return viewers_.at(view).spectra(stride);
  }

  Peak peak() override {
    Peak peak = find_peak(stream_, lattice_.layout(), state());
    peak.edge.node = unrolling_.to_given(peak.edge.node);
    return {turn(peak.edge, -turns_), peak.value};
  }

  Snapshot snapshot() override {
    const Layout& layout = lattice_.layout();
    const std::vector<Real> fields = schedule_->state().download(layout.fields.size);
    Snapshot snapshot{.shape = turn(unrolling_.given_shape(), -turns_)};
    for (int component = 0; component < component_count; ++component) {
      for (int z = 0; z < snapshot.shape[2]; ++z) {
        for (int y = 0; y < snapshot.shape[1]; ++y) {
          for (int x = 0; x < snapshot.shape[0]; ++x) {
            const Edge edge = turn(Edge{{x, y, z}, component}, turns_);
            const auto [i, j, k] = unrolling_.from_given(edge.node);
            snapshot.values.push_back(fields[edge.component * layout.fields.component + layout.field_at(i, j, k)]);
          }
        }
      }
    }
    return snapshot;
  }

  Checkpoint save() override {
    Checkpoint checkpoint{step_, std::vector<std::byte>(state_bytes()), recordings()};
    for (Viewer& viewer : viewers_) checkpoint.view_sums.push_back(viewer.sums());
    stream_.copy(checkpoint.state.data(), state(), state_bytes());
    wait();
    return checkpoint;
  }

  void restore(const Checkpoint& checkpoint) override {
    FF_ASSERT(std::ssize(checkpoint.state) == state_bytes());
    stream_.copy(state(), checkpoint.state.data(), state_bytes());
    step_ = checkpoint.step;
    recorder_.start(step_, checkpoint.recordings);
    for (std::size_t view = 0; view < viewers_.size(); ++view) viewers_[view].start(checkpoint.view_sums.at(view));
  }

 private:
  [[nodiscard]] Index state_bytes() const { return lattice_.layout().size * Index{sizeof(Real)}; }

  [[nodiscard]] Real* state() { return schedule_->state().data(); }

  /// The first step after this one at which something reads or writes the state between passes.
  [[nodiscard]] Index next_stop() const {
    Index stop = recorder_.next_stop(step_ + 1);
    for (const Viewer& viewer : viewers_) stop = std::min(stop, viewer.next_stop(step_ + 1));
    return ghost_copies_.size() > 0 ? std::min(stop, step_ + ghost_depth) : stop;
  }

  void advance_to_stop(const Batch<Real>& batch) {
    recorder_.read_wide_probes(step_, state(), batch.records);
    read_views(false);
    schedule_->advance(batch);
    step_ += batch.steps;
    if (ghost_copies_.size() > 0)
      for_each(stream_, ghost_copies_.size(), CopyGhosts<Real>{ghost_copies_.view(), state()});
    read_views(true);
  }

  void read_views(bool after_step) {
    for (Viewer& viewer : viewers_) {
      if (viewer.reads_after_step() == after_step && viewer.next_stop(step_) == step_) viewer.read(step_, state());
    }
  }

  Stream stream_;
  std::unique_ptr<Schedule<Real>> schedule_;
  Lattice<Real>& lattice_;
  Unrolling unrolling_;
  int turns_;
  WaveformTable<Real> waveforms_;
  Buffer<Real> records_;
  Buffer<GhostCopy> ghost_copies_;
  Recorder recorder_;
  EnergyMeter<Real> physical_energy_;
  EnergyMeter<Real> edge_energy_;
  std::vector<Viewer> viewers_;
  ViewSink sink_;
  Index step_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper> make_stepper(const Scheme& scheme, Device device, const ScheduleFactory<Real>& make_schedule) {
  if (is_periodic(scheme)) return std::make_unique<ScheduledStepper<Real>>(unroll(scheme), device, make_schedule);
  return std::make_unique<ScheduledStepper<Real>>(scheme, device, make_schedule);
}

template std::unique_ptr<Stepper> make_stepper(const Scheme&, Device, const ScheduleFactory<float>&);
template std::unique_ptr<Stepper> make_stepper(const Scheme&, Device, const ScheduleFactory<double>&);

}  // namespace fieldfare::fdtd
