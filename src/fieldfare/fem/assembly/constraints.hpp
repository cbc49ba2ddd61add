#pragma once

#include <cstdint>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::fem {

/// Which unknowns are fixed. They stay in the system, so that its blocks stay whole.
///
/// To solve A x = b with given values at them: `eliminate`, solve, and `impose` the values on the solution.
class Constraints {
 public:
  static constexpr unsigned all_components = 7;

  /// None is fixed yet. A node has 1 or 3 components.
  Constraints(Stream& stream, int node_count, int components);

  /// Bit c of `mask` fixes component c. No node may be repeated within one call.
  void fix(Stream& stream, Span<const int> nodes, unsigned mask = all_components);

  /// Of each node.
  [[nodiscard]] Span<const std::uint8_t> masks() const { return masks_.view(); }

  /// Zeroes the fixed rows and columns, but for the diagonal. Before that, it takes those columns times `values` from
  /// the `count` right sides, which it zeroes at the fixed unknowns. `values` is laid out as the right sides are, and
  /// is read only at fixed unknowns; if it is empty, all are zero.
  void eliminate(Stream& stream, kernels::CsrMatrix<double>& matrix, Span<const double> values = {},
                 Span<double> right_sides = {}, int count = 0) const;

  /// Copies `values` to the fixed unknowns of `count` vectors, or zeros if it is empty.
  void impose(Stream& stream, Span<const double> values, Span<double> x, int count) const;

 private:
  int components_;
  Buffer<std::uint8_t> masks_;
};

}  // namespace fieldfare::fem
