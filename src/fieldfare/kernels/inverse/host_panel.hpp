// Panels whose pivots are chosen on the CPU, by LAPACK.
#pragma once

#include "fieldfare/kernels/inverse/panel.hpp"

namespace fieldfare::kernels::inversion {

/// For a matrix on the CPU.
template <class T>
PanelPlan<T> host_plan(int order);

/// For a matrix on a GPU: each panel visits the host.
template <class T>
PanelPlan<T> hybrid_plan();

}  // namespace fieldfare::kernels::inversion
