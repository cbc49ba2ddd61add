// Fields on a part of the grid.
#pragma once

#include <complex>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// One vector quantity on a rectilinear lattice: the phasors of a field monitor, or a dump's Fourier integrals of
/// x(t) exp(-j 2 pi f t) dt. That of a dump in time has no frequencies and no values.
struct FieldMap {
  std::string name;
  std::string excitation;
  std::string quantity;  ///< "E", "H", ...
  std::array<std::vector<double>, 3> coordinates;
  std::vector<double> frequencies;
  std::vector<std::complex<float>> values;  ///< [frequency][component][k][j][i]
};

/// A dump at one moment. It is valid only during the call that it is passed to.
struct Frame {
  std::size_t dump = 0;  ///< Its place among the model's dumps.
  const FieldMap& map;   ///< Without values.
  Index step = 0;
  double time = 0;
  std::span<const float> values;  ///< [component][k][j][i]
};

/// Takes frames as they are made, since a run's worth may not fit in memory.
using FrameSink = std::function<void(const Frame&)>;

}  // namespace fieldfare
