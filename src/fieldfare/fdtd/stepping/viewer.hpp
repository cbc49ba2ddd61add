#pragma once

#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/fdtd/stepping/recorded_views.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/fdtd/stepping/view_kernels.hpp"

namespace fieldfare::fdtd {

/// Reads one view, from the state between passes or from the records of a batch. Readings wait on the device until
/// several can be dealt with at once.
class Viewer {
 public:
  using Sink = std::function<void(Index step, std::span<const float> values)>;

  Viewer(Stream& stream, const View& view, const Scheme& scheme, const Layout& layout, Sink sink);

  /// Makes it a recorded view, whose terms lie at these places in a record.
  void use_records(const ViewTerms& list, std::span<const int> places);

  /// Goes on from these sums, or from nothing if there are none.
  void start(const std::vector<float>& sums);
  /// The first number of completed steps, from `steps` on, at which the state must be read.
  [[nodiscard]] Index next_stop(Index steps) const;
  /// H at (n + 1/2) dt is read after step n; all else is read before it.
  [[nodiscard]] bool reads_after_step() const { return lead_ > 0; }
  template <class Real>
  void read(Index steps, const Real* state);
  /// Does nothing unless the view is recorded.
  template <class Real>
  void read(Index first_step, const Batch<Real>& batch);

  /// Hands the frames that wait to the sink.
  void send_frames();
  std::vector<std::complex<float>> spectra(Index stride);
  std::vector<float> sums();

 private:
  [[nodiscard]] Index next_reading(Index step) const;
  void empty_if_full();
  void add_to_spectra();
  [[nodiscard]] Index capacity() const { return readings_.size() / std::max<Index>(values_, 1); }

  Stream* stream_;
  Sink sink_;
  double timestep_;
  std::vector<double> frequencies_;
  Index interval_, first_step_, last_step_;
  int lead_ = 0;
  int run_;
  Index values_ = 0;
  Index items_ = 0;
  std::vector<std::pair<Index, bool>> part_ends_;  ///< With whether the part is electric.
  Buffer<PlacedPart> parts_;
  Buffer<PlacedTap> taps_;
  Buffer<int> first_terms_;  ///< These two are empty unless the view is recorded.
  Buffer<TermEntry> terms_;
  Buffer<float> readings_;
  std::vector<Index> waiting_;  ///< The steps of the readings.
  Buffer<float> phases_;
  Buffer<float> sums_;
};

/// What its viewer takes on the device.
double view_bytes(const View& view);

}  // namespace fieldfare::fdtd
