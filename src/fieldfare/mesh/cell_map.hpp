// The map from the reference tetrahedron to a straight or curved cell.
#pragma once

#include <cmath>

#include "fieldfare/mesh/tetrahedron.hpp"

namespace fieldfare::mesh {

FF_HD Vec3 difference(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
FF_HD double inner(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
FF_HD Vec3 outer(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
FF_HD void add_scaled(Vec3& sum, double factor, const Vec3& a) {
  FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) sum[axis] += factor * a[axis];
}
// Unlike std::fmin and std::fmax, these are one instruction on a CPU.
FF_HD double least(double a, double b) { return a < b ? a : b; }
FF_HD double most(double a, double b) { return a > b ? a : b; }
FF_HD double largest_part(const Vec3& a) { return most(std::abs(a[0]), most(std::abs(a[1]), std::abs(a[2]))); }
FF_HD double least_weight(const Barycentric& w) { return least(least(w[0], w[1]), least(w[2], w[3])); }

/// What rounding may do to a coordinate, as a share of it.
inline constexpr double coordinate_rounding = 2e-15;

/// The map near one point.
struct Frame {
  Vec3 point{};
  std::array<Vec3, 3> tangents{};  ///< As weight moves from corner 0 to corner 1, 2 or 3.

  FF_HD double determinant() const { return inner(tangents[0], outer(tangents[1], tangents[2])); }

  /// The changes in weights 1 to 3 that move the point by `step`.
  FF_HD Vec3 solve(const Vec3& step) const {
    const Vec3 across = outer(tangents[1], tangents[2]), turned = outer(step, tangents[0]);
    const double scale = 1 / inner(tangents[0], across);
    return {scale * inner(step, across), -scale * inner(turned, tangents[2]), scale * inner(turned, tangents[1])};
  }
};

/// At corner 0 of a straight cell.
FF_HD Frame straight_frame(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  return {a, {difference(b, a), difference(c, a), difference(d, a)}};
}

/// Whether a node of a cell is off its straight place by more than rounding or a mesher's tolerance.
FF_HD bool is_off_place(const Frame& corners, const Vec3& offset) {
  const double rounding = coordinate_rounding * (largest_part(corners.point) + largest_part(corners.tangents[0]));
  return largest_part(offset) > rounding && !(largest_part(corners.solve(offset)) < 1e-7);
}

/// The least determinants that were found in a curved cell, as shares of that in its middle.
struct Distortion {
  double anywhere = 1;
  double inside = 1;  ///< Where quadrature rules have their points.
};

/// The interpolation of the nodes of curved cells of one order.
class CurvedMap {
 public:
  explicit CurvedMap(int order) : order_(order) {
    for (int node = 0; node < node_count(); ++node) lattice_[node] = lattice_point(order, node);
  }

  FF_HD int order() const { return order_; }
  FF_HD int node_count() const { return nodes_of_order(order_); }
  FF_HD const Int4& lattice(int node) const { return lattice_[node]; }

  /// Where the node would lie if the cell were straight.
  FF_HD Vec3 straight_place(const Frame& corners, int node) const {
    Vec3 place = corners.point;
    FF_ALWAYS_UNROLL for (int j = 0; j < 3; ++j)
        add_scaled(place, lattice_[node][j + 1] * spacing_, corners.tangents[j]);
    return place;
  }

  FF_HD Frame frame(const Vec3* nodes, const Barycentric& weights) const {
    Frame result{};
    for (int node = 1; node < node_count(); ++node) {
      const kernels::Sample<3> basis = kernels::lagrange_basis<3>(order_, node, weights);
      const Vec3 offset = difference(nodes[node], nodes[0]);
      add_scaled(result.point, basis.value, offset);
      FF_ALWAYS_UNROLL for (int j = 0; j < 3; ++j) add_scaled(result.tangents[j], basis.gradient[j], offset);
    }
    add_scaled(result.point, 1, nodes[0]);
    return result;
  }

  FF_HD Frame middle(const Vec3* nodes) const { return frame(nodes, {0.25, 0.25, 0.25, 0.25}); }

  FF_HD Distortion distortion(const Vec3* nodes) const {
    const Frame reference = middle(nodes);
    Distortion found;
    if (is_mild(nodes, reference)) return found;
    const double usual = reference.determinant();
    if (usual == 0) return {0, 0};
    const auto share = [&](const Barycentric& weights) { return frame(nodes, weights).determinant() / usual; };
    for_lattice(6, 0, [&](const Barycentric& weights) { found.anywhere = least(found.anywhere, share(weights)); });
    for_lattice(6, 0.25, [&](const Barycentric& weights) { found.inside = least(found.inside, share(weights)); });
    return found;
  }

 private:
  /// Visits evenly spaced points, which keep `inset` of their spacing away from the faces.
  template <class Visit>
  FF_HD static void for_lattice(int steps, double inset, const Visit& visit) {
    const double spacing = 1 / (steps + 4 * inset);
    FF_ROLLED for (int i = 0; i <= steps; ++i) {
      FF_ROLLED for (int j = 0; i + j <= steps; ++j) {
        FF_ROLLED for (int k = 0; i + j + k <= steps; ++k) {
          visit({(steps - i - j - k + inset) * spacing, (i + inset) * spacing, (j + inset) * spacing,
                 (k + inset) * spacing});
        }
      }
    }
  }

  /// Whether the Jacobian stays so near that of `reference` that its determinant keeps a fifth of its size. It is a
  /// polynomial one order lower, and exceeds its values on that lattice by a factor of `order - 1` at most.
  FF_HD bool is_mild(const Vec3* nodes, const Frame& reference) const {
    bool mild = true;
    for_lattice(order_ - 1, 0, [&](const Barycentric& weights) {
      const Frame here = frame(nodes, weights);
      double squares = 0;
      for (int j = 0; j < 3; ++j) {
        const Vec3 change = reference.solve(difference(here.tangents[j], reference.tangents[j]));
        squares += inner(change, change);
      }
      mild = mild && squares * (order_ - 1) * (order_ - 1) < 0.49;
    });
    return mild;
  }

  int order_;
  double spacing_ = 1.0 / order_;
  std::array<Int4, nodes_of_order(highest_order)> lattice_{};
};

}  // namespace fieldfare::mesh
