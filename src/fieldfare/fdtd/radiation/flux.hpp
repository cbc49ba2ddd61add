// The power through a surface, in the form that the Yee scheme conserves exactly.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "fieldfare/fdtd/radiation/enclosure.hpp"

namespace fieldfare::fdtd {

class FluxSurface {
 public:
  /// Throws InputError if the box is no surface on the grid.
  FluxSurface(const Model& model, const YeeGrid& grid, const FluxMonitor& monitor);

  /// For a view.
  [[nodiscard]] const std::vector<Sampling>& parts() const { return parts_; }
  /// Half the real part of E x H* over the surface, from the view's values at one frequency.
  [[nodiscard]] double power(std::span<const std::complex<float>> values) const;

 private:
  std::vector<Sampling> parts_;  ///< E on every face, then H.
  std::vector<double> areas_;    ///< For each value of E, with the sign of its flow.
};

}  // namespace fieldfare::fdtd
