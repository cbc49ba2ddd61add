#include "fieldfare/geometry/affine.hpp"

#include <algorithm>

#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {

using namespace vectors;

namespace {

/// Clears what rounding leaves of a zero, so that a body that is turned upright again is seen to be so.
Affine cleaned(Affine map) {
  for (Vec3& row : map.matrix) {
    const double trifle = 1e-14 * length(row);
    std::ranges::replace_if(row, [&](double entry) { return std::abs(entry) < trifle; }, 0.0);
  }
  return map;
}

}  // namespace

Affine scaling(const Vec3& factors) { return {{{{factors[0], 0, 0}, {0, factors[1], 0}, {0, 0, factors[2]}}}}; }

Affine rotation(const Vec3& axis, double angle) {
  // Files hold angles to about seven digits, and a right angle must stay one.
  constexpr double rounding = 1e-6;
  double cosine = std::cos(angle);
  double sine = std::sin(angle);
  if (std::min(std::abs(cosine), std::abs(sine)) < rounding) {
    cosine = std::round(cosine);
    sine = std::round(sine);
  }
  const Vec3 unit = normalised(axis);
  Affine map;
  for (int row = 0; row < 3; ++row) {
    const int p = next_axis(row);
    const int q = next_axis(row, 2);
    map.matrix[row][row] = unit[row] * unit[row] + cosine * (1 - unit[row] * unit[row]);
    map.matrix[row][p] = unit[row] * unit[p] * (1 - cosine) - unit[q] * sine;
    map.matrix[row][q] = unit[row] * unit[q] * (1 - cosine) + unit[p] * sine;
  }
  return cleaned(map);
}

Affine reflection(const Vec3& normal) {
  Affine map;
  for (int row = 0; row < 3; ++row) map.matrix[row] = map.matrix[row] - 2 * normal[row] / dot(normal, normal) * normal;
  return cleaned(map);
}

Affine axis_to_x(int axis) {
  Affine map;
  std::ranges::rotate(map.matrix, map.matrix.begin() + axis);
  return map;
}

Affine compose(const Affine& first, const Affine& second) {
  Affine both{.offset = image(second, first.offset)};
  for (int row = 0; row < 3; ++row) {
    const Vec3& weights = second.matrix[row];
    both.matrix[row] = weights[0] * first.matrix[0] + weights[1] * first.matrix[1] + weights[2] * first.matrix[2];
  }
  return cleaned(both);
}

double determinant(const Affine& map) { return dot(map.matrix[0], cross(map.matrix[1], map.matrix[2])); }

Affine inverse(const Affine& map) {
  const double volume = determinant(map);
  Affine back;
  for (int column = 0; column < 3; ++column) {
    const Vec3 cofactors = cross(map.matrix[next_axis(column)], map.matrix[next_axis(column, 2)]);
    for (int row = 0; row < 3; ++row) back.matrix[row][column] = cofactors[row] / volume;
  }
  back.offset = -1 * image(back, map.offset);
  return back;
}

}  // namespace fieldfare
