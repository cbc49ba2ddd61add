#include "fieldfare/fdtd/stepping/stepper.hpp"

#include <algorithm>

#include "fieldfare/fdtd/stepping/energy.hpp"
#include "fieldfare/fdtd/stepping/peak.hpp"
#include "fieldfare/fdtd/stepping/recorder.hpp"
#include "fieldfare/fdtd/stepping/schedule.hpp"

namespace fieldfare::fdtd {
namespace {

/// Long, so that the work between batches is negligible, but bounded by the memory that records take.
int batch_length(const Packing& packing) {
  constexpr int unit = 12;
  constexpr int record_budget = 1 << 22;
  return unit * std::clamp(record_budget / unit / std::max({packing.record_size, packing.waveform_count, 1}), 1, 100);
}

/// Feeds a schedule with batches of steps, and reads its state.
template <class Real>
class ScheduledStepper final : public Stepper {
 public:
  ScheduledStepper(const Scheme& scheme, Device device, const ScheduleFactory<Real>& make_schedule)
      : stream_(device),
        schedule_(make_schedule(stream_)),
        lattice_(schedule_->lattice()),
        batch_length_(batch_length(lattice_.packing())),
        waveform_values_(stream_, Index{batch_length_} * lattice_.packing().waveform_count),
        records_(stream_, Index{batch_length_} * lattice_.packing().record_size),
        recorder_(stream_, scheme, lattice_.packing(), batch_length_),
        physical_energy_(stream_, scheme, lattice_.tables(), EnergyMeasure::physical),
        edge_energy_(stream_, scheme, lattice_.tables(), EnergyMeasure::edge_integrals) {
    recorder_.add(Batch<Real>{});  // Loads the kernels now, and not during the first steps.
    stream_.wait();
  }

  void start(std::vector<Waveform> waveforms) override {
    waveforms_ = std::move(waveforms);
    waveforms_.resize(lattice_.packing().waveform_count);
    if (step_ != 0) schedule_->state().clear();
    step_ = 0;
    recorder_.start(0, {});
  }

  void advance(Index steps) override {
    for (const Index end = step_ + steps; step_ < end;) {
      const int count = static_cast<int>(std::min({end - step_, Index{batch_length_}, lattice_.set_walls(step_)}));
      upload_waveforms(count);
      const Batch<Real> batch{count, static_cast<int>(waveforms_.size()), lattice_.packing().record_size,
                              waveform_values_.data(), records_.data()};
      schedule_->advance(batch);
      recorder_.add(batch);
      step_ += count;
    }
  }

  void wait() override { stream_.wait(); }
  [[nodiscard]] Index step() const override { return step_; }
  [[nodiscard]] ScheduleKind schedule() const override { return schedule_->kind(); }
  [[nodiscard]] Index device_bytes() const override { return stream_.allocated_bytes(); }

  double energy(EnergyMeasure measure) override {
    return (measure == EnergyMeasure::physical ? physical_energy_ : edge_energy_)(schedule_->state().data());
  }

  const std::vector<Recording>& recordings() override { return recorder_.recordings(); }

  void send_frames_to(ViewSink /*sink*/) override {}
  std::vector<std::complex<float>> spectra(int /*view*/, Index /*stride*/) override { return {}; }

  Peak peak() override { return find_peak(stream_, lattice_.layout(), schedule_->state().data()); }

  Snapshot snapshot() override {
    const int* nodes = lattice_.layout().nodes;
    Snapshot snapshot{.shape = {nodes[0], nodes[1], nodes[2]}};
    visit_fields([&](const Edge& /*edge*/, double value) { snapshot.values.push_back(value); });
    return snapshot;
  }

  Checkpoint save() override {
    Checkpoint checkpoint{step_, std::vector<std::byte>(state_bytes()), recordings()};
    stream_.copy(checkpoint.state.data(), schedule_->state().data(), state_bytes());
    stream_.wait();
    return checkpoint;
  }

  void restore(const Checkpoint& checkpoint) override {
    FF_ASSERT(std::ssize(checkpoint.state) == state_bytes());
    stream_.copy(schedule_->state().data(), checkpoint.state.data(), state_bytes());
    step_ = checkpoint.step;
    recorder_.start(step_, checkpoint.recordings);
  }

 private:
  [[nodiscard]] Index state_bytes() const { return lattice_.layout().size * Index{sizeof(Real)}; }

  void upload_waveforms(int steps) {
    FF_ASSERT(std::ssize(waveforms_) == lattice_.packing().waveform_count);
    std::vector<Real> values;
    values.reserve(steps * waveforms_.size());
    for (Index step = step_; step < step_ + steps; ++step) {
      for (const Waveform& waveform : waveforms_) values.push_back(waveform ? waveform(step) : 0);
    }
    waveform_values_.upload(values);
  }

  /// In the order of a Snapshot.
  template <class Visit>
  void visit_fields(Visit visit) {
    const Layout& layout = lattice_.layout();
    const std::vector<Real> fields = schedule_->state().download(layout.fields.size);
    for (int component = 0; component < component_count; ++component) {
      for (int z = 0; z < layout.nodes[2]; ++z) {
        for (int y = 0; y < layout.nodes[1]; ++y) {
          for (int x = 0; x < layout.nodes[0]; ++x) {
            visit(Edge{{x, y, z}, component}, fields[component * layout.fields.component + layout.field_at(x, y, z)]);
          }
        }
      }
    }
  }

  Stream stream_;
  std::unique_ptr<Schedule<Real>> schedule_;
  Lattice<Real>& lattice_;
  int batch_length_;
  Buffer<Real> waveform_values_;
  Buffer<Real> records_;
  Recorder recorder_;
  EnergyMeter<Real> physical_energy_;
  EnergyMeter<Real> edge_energy_;
  std::vector<Waveform> waveforms_;
  Index step_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Stepper> make_stepper(const Scheme& scheme, Device device, const ScheduleFactory<Real>& make_schedule) {
  return std::make_unique<ScheduledStepper<Real>>(scheme, device, make_schedule);
}

template std::unique_ptr<Stepper> make_stepper(const Scheme&, Device, const ScheduleFactory<float>&);
template std::unique_ptr<Stepper> make_stepper(const Scheme&, Device, const ScheduleFactory<double>&);

}  // namespace fieldfare::fdtd
