#pragma once

#include "fieldfare/fdtd/stepping/cpu/row_kernel.hpp"

namespace fieldfare::fdtd::cpu {

/// [in the layers of y][in those of z]
template <class Real>
using RowKernels = std::array<std::array<RowKernel<Real>, 2>, 2>;

/// Takes a tile through its steps. A front moves up along z, with each step one plane behind the step before, so
/// the cache need hold only as many planes of the tile as there are steps.
template <class Real>
void advance_tile(const Operands<Real>& operands, const RowKernels<Real>& kernels, const Tile& tile);

}  // namespace fieldfare::fdtd::cpu
