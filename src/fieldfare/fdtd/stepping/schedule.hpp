#pragma once

#include <functional>
#include <memory>

#include "fieldfare/fdtd/stepping/lattice.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"

namespace fieldfare::fdtd {

/// An order in which to carry out the update, with the fields laid out to suit it.
template <class Real>
class Schedule {
 public:
  virtual ~Schedule() = default;

  [[nodiscard]] virtual ScheduleKind kind() const = 0;
  /// Queues all steps of the batch. Once they are done, `state` holds the result.
  virtual void advance(const Batch<Real>& batch) = 0;

  [[nodiscard]] Lattice<Real>& lattice() { return lattice_; }
  [[nodiscard]] Buffer<Real>& state() { return state_; }

 protected:
  Schedule(Stream& stream, const Scheme& scheme, const Layout& layout)
      : stream_(stream), lattice_(stream, scheme, layout), state_(stream, layout.size) {}

  Stream& stream_;
  Lattice<Real> lattice_;
  Buffer<Real> state_;
};

/// Is given the scheme that is to be stepped, with its periodic axes unrolled.
template <class Real>
using ScheduleFactory = std::function<std::unique_ptr<Schedule<Real>>(Stream&, const Scheme&)>;

/// A stepper around a schedule of the caller's making.
template <class Real>
std::unique_ptr<Stepper> make_stepper(const Scheme& scheme, Device device, const ScheduleFactory<Real>& make_schedule);

}  // namespace fieldfare::fdtd
