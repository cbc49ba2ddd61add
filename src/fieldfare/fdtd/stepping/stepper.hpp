#pragma once

#include <complex>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/device/device.hpp"
#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// The orders in which one and the same update can be carried out.
enum class ScheduleKind {
  plain,      ///< CPU: a sweep for H and a sweep for E. The reference for all others.
  wavefront,  ///< CPU: several steps for each trip through the cache.
  cached,     ///< GPU: two sweeps in place, neighbours through the L1 cache.
  tiled,      ///< GPU: two sweeps in place, neighbours through shared memory.
  fused,      ///< GPU: several steps in one sweep, from one copy of the fields to another.
  resident,   ///< GPU: a small grid stays in shared memory for many steps.
};

std::string_view name(ScheduleKind kind);

struct StepperOptions {
  Device device = Device::cpu();
  Precision precision = Precision::float32;
  std::optional<ScheduleKind> schedule;        ///< The fastest that fits, if absent.
  std::optional<Index> memory_limit;           ///< Bytes on the device; what is free, if absent.
  std::function<void(const Scheme&)> inspect;  ///< Is shown the scheme before anything is allocated, and may throw.
};

enum class EnergyMeasure {
  physical,        ///< Joules: (eps E^2 + mu H^2) / 2 over the volume, with H half a step behind E.
  edge_integrals,  ///< eps0 sum V^2 + mu0 sum I^2, which ignores materials and cross-sections.
};

/// What a probe has gathered so far.
struct Recording {
  std::vector<double> samples;
  std::vector<Complex> spectrum;  ///< The integral of x(t) exp(-j 2 pi f t) dt, at the probe's frequencies.
};

/// All fields at one moment, as [component][k][j][i].
struct Snapshot {
  Int3 shape{};
  std::vector<double> values;

  [[nodiscard]] double at(const Edge& edge) const {
    return values[((Index{edge.component} * shape[2] + edge.node[2]) * shape[1] + edge.node[1]) * shape[0] +
                  edge.node[0]];
  }
};

/// The strongest field on the grid. One that is not finite counts as strongest.
struct Peak {
  Edge edge;
  double value = 0;
};

/// All that a stepper needs to go on from a given step. Only a stepper of the same scheme and options can read it.
struct Checkpoint {
  Index step = 0;
  std::vector<std::byte> state;
  std::vector<Recording> recordings;
  std::vector<std::vector<float>> view_sums;
};

/// Takes the frames of a view that has no frequencies, in order.
using ViewSink = std::function<void(int view, Index step, std::span<const float> values)>;

/// Owns the fields of a scheme on a device and advances them.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Returns to step 0 with no field and no recordings. Drives whose waveform is empty or missing are silent.
  virtual void start(std::vector<Waveform> waveforms) = 0;
  /// Frames reach it late, but no later than the next `wait`.
  virtual void send_frames_to(ViewSink sink) = 0;
  /// Queues the steps and may return before they are done. Multiples of 12 suit every schedule.
  virtual void advance(Index steps) = 0;
  virtual void wait() = 0;
  [[nodiscard]] virtual Index step() const = 0;
  [[nodiscard]] virtual ScheduleKind schedule() const = 0;
  [[nodiscard]] virtual Index device_bytes() const = 0;

  // These wait for the queued steps. `energy` reads every field once, which costs about as much as two steps.
  virtual double energy(EnergyMeasure measure) = 0;
  virtual const std::vector<Recording>& recordings() = 0;
  /// The integral of x(t) exp(-j 2 pi f t) dt so far, as [frequency][value], for every `stride`th value of the view.
  virtual std::vector<std::complex<float>> spectra(int view, Index stride = 1) = 0;
  virtual Peak peak() = 0;
  virtual Snapshot snapshot() = 0;
  virtual Checkpoint save() = 0;
  /// Follows `start` with the same waveforms.
  virtual void restore(const Checkpoint& checkpoint) = 0;
};

/// Throws MemoryError if the fields do not fit, and InputError if the schedule asked for cannot take this scheme.
std::unique_ptr<Stepper> make_stepper(const Scheme& scheme, const StepperOptions& options);

/// Throws the same MemoryError from the node counts alone, before any time goes into set-up.
void require_memory(const std::array<Index, 3>& shape, const StepperOptions& options);

}  // namespace fieldfare::fdtd
