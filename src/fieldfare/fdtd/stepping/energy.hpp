#pragma once

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/fdtd/stepping/energy_kernels.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"

namespace fieldfare::fdtd {

/// Measures the energy of a state where it lies.
template <class Real>
class EnergyMeter {
 public:
  EnergyMeter(Stream& stream, const Scheme& scheme, const Tables<Real>& tables, EnergyMeasure measure);

  double operator()(const Real* state);

 private:
  Stream& stream_;
  double scale_ = 1;  ///< Taken out of the weights, which single precision could not otherwise hold.
  std::array<Buffer<Real>, 3> weights_;
  Buffer<double> parts_;
  Buffer<double> totals_;
  SumEnergy<Real> kernel_;
};

}  // namespace fieldfare::fdtd
