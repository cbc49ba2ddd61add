#pragma once

#include <functional>

#include "poisson/cube.hpp"

namespace fieldfare::bench::spectral {

/// Times a solver made of cuFFT and the fewest passes beside it: a scaling if all axes are periodic; a tridiagonal
/// solve with stored pivots for walls on z; a reordering on either side, and one pass of turns and scaling, for walls
/// all round. n is even. Defined only in a build with CUDA.
template <class Real>
double time_cufft_solver(Stream& stream, const Cube& cube, const Real* f, Real* u);

}  // namespace fieldfare::bench::spectral
