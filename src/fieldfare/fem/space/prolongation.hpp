#pragma once

#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::fem {

/// Gives a function of the lower order at the nodes of the higher, exactly. Its rows and columns are nodes, and its
/// entries single numbers. Both spaces lie on one topology.
kernels::CsrMatrix<double> prolongation(Stream& stream, const Space& lower, const Space& higher);

}  // namespace fieldfare::fem
