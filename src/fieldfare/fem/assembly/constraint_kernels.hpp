#pragma once

#include <cstdint>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::fem::assembly {

struct FixNodes {
  Span<const int> nodes;
  unsigned mask;
  Span<std::uint8_t> masks;

  FF_HD void operator()(Index i) const { masks[nodes[i]] |= mask; }
};

struct EliminateFixed {
  Span<const std::uint8_t> masks;
  kernels::CsrView<double> matrix;
  Span<const double> values;
  Span<double> right_sides;
  int count;

  FF_HD void operator()(Index node) const {
    const unsigned fixed_rows = masks[node];
    const Index end = matrix.starts[node + 1];
    for (Index entry = matrix.starts[node]; entry < end; ++entry) {
      const int column = matrix.columns[entry];
      if ((fixed_rows | masks[column]) != 0) [[unlikely]]
        eliminate_block(node, column, matrix.block_at(entry));
    }
  }

  FF_HD void eliminate_block(Index node, Index other, double* value) const {
    const int components = matrix.shape.block.rows;
    for (int p = 0; p < components; ++p) {
      for (int q = 0; q < components; ++q, ++value) {
        const bool fixed_row = masks[node] >> p & 1, fixed_column = masks[other] >> q & 1;
        const Index row = node * components + p, column = other * components + q;
        if (row == column && fixed_row) {
          for (int j = 0; j < count; ++j) right_sides[row * count + j] = 0;
          if (*value <= 0) *value = 1;
        } else if (fixed_row || fixed_column) {
          if (!fixed_row && values.size() > 0) {
            for (int j = 0; j < count; ++j) right_sides[row * count + j] -= *value * values[column * count + j];
          }
          *value = 0;
        }
      }
    }
  }
};

struct ImposeValues {
  Span<const std::uint8_t> masks;
  int components;
  Span<const double> values;
  Span<double> x;
  int count;

  FF_HD void operator()(Index node) const {
    for (int p = 0; masks[node] >> p != 0; ++p) {
      if ((masks[node] >> p & 1) == 0) continue;
      const Index first = (node * components + p) * count;
      for (Index i = first; i < first + count; ++i) x[i] = values.size() > 0 ? values[i] : 0;
    }
  }
};

}  // namespace fieldfare::fem::assembly
