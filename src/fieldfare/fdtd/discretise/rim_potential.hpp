// The static field round the straight rim of a sheet or plate.
#pragma once

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd {

/// At a distance outside the rim and a height over the mid-plane. The real part is 0 on the metal, and the imaginary
/// part is odd in the height. With no thickness, and far from the rim, it is (outside + j height)^(1/2). A point within
/// a plate stands for the one beside it on the plate's side.
Complex rim_potential(double outside, double height, double thickness);

}  // namespace fieldfare::fdtd
