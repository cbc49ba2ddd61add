// Weighted sums along one axis of a complex array, which are nearly all the work of a far field.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Of values as [row][length] and weights as [sum][length], each sum of each row, as [sum][row].
/// The fastest axis becomes the slowest, so one call for each axis transforms a whole array.
std::vector<Complex> contract(std::span<const Complex> values, std::span<const double> weights, std::size_t length);

}  // namespace fieldfare
