// The benchmark's problems: a cube of unit cells, except that z may be stretched.
#pragma once

#include "fft/arrays.hpp"

namespace fieldfare::bench::spectral {

/// Which axes have Neumann walls. The others are periodic.
enum class Walled { none, z, all };

struct Cube {
  int n;
  Walled walled;
  const double* heights;  ///< Of the cells along z, on the device.

  [[nodiscard]] FF_HD Index size() const { return Index{n} * n * n; }
};

/// Differences of noise, whose mean over the volume is zero.
template <class Real>
struct FillRightSide {
  Cube cube;
  Real* f;

  FF_HD void operator()(Index i) const {
    f[i] =
        static_cast<Real>((noise(i) - noise((i + cube.size() / 3) % cube.size())) / cube.heights[i / cube.n / cube.n]);
  }
};

template <class Real>
struct Residual {
  Cube cube;
  const Real *f, *u;

  FF_HD double operator()(Index i) const {
    const int n = cube.n;
    double sum = -f[i];
    Index stride = 1;
    for (int axis = 0; axis < 3; ++axis, stride *= n) {
      const int here = static_cast<int>(i / stride % n);
      const bool walls = cube.walled == Walled::all || (cube.walled == Walled::z && axis == 2);
      for (int there = here - 1; there <= here + 1; there += 2) {
        const int wrapped = (there + n) % n;
        if (walls && wrapped != there) continue;
        const double width = axis == 2 ? cube.heights[here] : 1, other = axis == 2 ? cube.heights[wrapped] : 1;
        sum += (static_cast<double>(u[i + (wrapped - here) * stride]) - u[i]) / (width * (width + other) / 2);
      }
    }
    return sum;
  }
};

}  // namespace fieldfare::bench::spectral
