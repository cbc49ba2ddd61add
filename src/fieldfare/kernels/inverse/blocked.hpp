// Blocked inversion on any device: panels choose the pivots, and matrix products do the rest.
#pragma once

#include "fieldfare/kernels/inverse/panel.hpp"

namespace fieldfare::kernels::inversion {

/// Gauss-Jordan applies each step to all rows. LU applies it to the free rows only, which leaves U and L^-1, and then
/// substitutes backwards.
enum class Elimination { lu, gauss_jordan };

/// The order is at least one. Waits for the stream.
template <class T>
InverseReport invert_blocked(Stream& stream, Elimination elimination, const PanelPlan<T>& plan,
                             const Square<const T>& matrix, const Square<T>& inverse);

}  // namespace fieldfare::kernels::inversion
