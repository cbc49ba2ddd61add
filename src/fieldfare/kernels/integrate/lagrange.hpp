// Lagrange bases of orders 1 to 3 on triangles (kDim = 2) and tetrahedra (kDim = 3).
//
// Nodes are evenly spaced. The corners come first, then each edge's nodes from its lower corner to its higher (edges
// 01, 02, 12, or 01, 02, 03, 12, 13, 23), and at order 3 the middle of each triangle (face i is opposite corner i).
// Reference coordinate m is the weight of corner m + 1.
#pragma once

#include <array>

#include "fieldfare/base/portable.hpp"

namespace fieldfare::kernels {

inline constexpr int highest_lagrange_order = 3;

/// The weights of the corners. They add up to 1.
template <int kDim>
using Barycentric = std::array<double, kDim + 1>;

template <int kDim>
constexpr int lagrange_nodes(int order) {
  const int on_triangle = (order + 1) * (order + 2) / 2;
  return kDim == 2 ? on_triangle : on_triangle * (order + 3) / 3;
}

/// A node's barycentric coordinate for one corner, times the order.
template <int kDim>
constexpr int lattice_coordinate(int order, int node, int corner) {
  if (node <= kDim) return node == corner ? order : 0;
  const int place = node - kDim - 1, on_edges = kDim * (kDim + 1) / 2 * (order - 1);
  if (place >= on_edges) return kDim == 3 && corner == place - on_edges ? 0 : 1;
  const int edge = order == 2 ? place : place / 2, steps = order == 2 ? 1 : place % 2 + 1;
  const int low = edge < kDim ? 0 : edge < 5 ? 1 : 2, high = edge < kDim ? edge + 1 : edge < 5 ? edge - kDim + 2 : 3;
  return corner == low ? order - steps : corner == high ? steps : 0;
}

template <int kDim>
FF_HD Barycentric<kDim> node_weights(int order, int node) {
  Barycentric<kDim> weights{};
  FF_ALWAYS_UNROLL for (int corner = 0; corner <= kDim; ++corner) {
    weights[corner] = static_cast<double>(lattice_coordinate<kDim>(order, node, corner)) / order;
  }
  return weights;
}

/// A function at a point.
template <int kDim>
struct Sample {
  double value = 0;
  std::array<double, kDim> gradient{};
};

/// A node's basis function, with its gradient by the reference coordinates.
template <int kDim>
FF_HD Sample<kDim> lagrange_basis(int order, int node, const Barycentric<kDim>& at) {
  // It is a product of linear factors, each zero on one plane of the lattice.
  Sample<kDim> product{.value = 1};
  FF_ALWAYS_UNROLL for (int corner = 0; corner <= kDim; ++corner) {
    const int planes = lattice_coordinate<kDim>(order, node, corner);
    for (int plane = 0; plane < planes; ++plane) {
      const double scale = plane == 0 ? 1 : plane == 1 ? 0.5 : 1.0 / 3;
      const double factor = (order * at[corner] - plane) * scale, slope = order * scale * product.value;
      FF_ALWAYS_UNROLL for (int m = 0; m < kDim; ++m) {
        product.gradient[m] = product.gradient[m] * factor + (corner == 0 ? -slope : corner == m + 1 ? slope : 0);
      }
      product.value *= factor;
    }
  }
  return product;
}

}  // namespace fieldfare::kernels
