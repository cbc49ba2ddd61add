// Exact solves on the nodes of slivers.
//
// A flat element is very stiff against a few motions, which then fill its nodes' diagonals. Jacobi sweeps barely move
// those nodes in any other way, and coarser levels see only what is smooth. Such nodes show in the scaled matrix: the
// squares in their rows add up to two or more, where those of good elements stay under 1.5.
#pragma once

#include "fieldfare/solvers/multigrid/scaling.hpp"

namespace fieldfare::solvers::multigrid {

/// A node in a patch.
struct PatchMember {
  int node;
  int first;     ///< The first member of its patch.
  int size;      ///< The members of its patch.
  Index offset;  ///< Of its patch's dense matrix.
};

class Patches {
 public:
  Patches() = default;
  /// The couplings are those of aggregation.hpp.
  Patches(Stream& stream, MatrixView matrix, const Scaling& scaling, CsrView<const float> couplings);

  [[nodiscard]] Index unknowns() const { return members_.size() * node_size_; }

  /// Adds each patch's solution for the residual to x.
  void correct(Stream& stream, Span<const float> residual, Span<float> x, int count) const;

 private:
  int node_size_ = 1;
  Buffer<PatchMember> members_;
  Buffer<double> inverses_;
};

struct SumSquares {
  static constexpr Index grain = row_grain;

  CsrView<const float> couplings;
  float* squares;

  FF_HD void operator()(Index node) const {
    float sum = 0;
    for (Index entry = couplings.starts[node]; entry < couplings.starts[node + 1]; ++entry) {
      sum += couplings.values[entry] * couplings.values[entry];
    }
    squares[node] = sum;
  }
};

struct MarkStuck {
  static constexpr Index grain = 8 * row_grain;

  const float* squares;
  float limit;
  int* marks;

  FF_HD void operator()(Index node) const { marks[node] = squares[node] > limit ? 1 : 0; }
};

/// Counts the couplings among the marked nodes or, given room for them, lists them. Their signs do not matter here.
struct CoupleStuck {
  static constexpr Index grain = 8 * row_grain;

  CsrView<const float> couplings;
  const int* marked_before;
  int* nodes;
  double* amplitudes;
  Index* starts;
  int* columns = nullptr;
  float* values = nullptr;

  [[nodiscard]] FF_HD bool is_marked(Index node) const { return marked_before[node + 1] > marked_before[node]; }

  FF_HD void operator()(Index node) const {
    if (!is_marked(node)) return;
    const int row = marked_before[node];
    Index count = 0;
    for (Index entry = couplings.starts[node]; entry < couplings.starts[node + 1]; ++entry) {
      if (!is_marked(couplings.columns[entry])) continue;
      if (columns != nullptr) {
        columns[starts[row] + count] = marked_before[couplings.columns[entry]];
        values[starts[row] + count] = -std::fabs(couplings.values[entry]);
      }
      ++count;
    }
    if (columns == nullptr) starts[row] = count;
    nodes[row] = static_cast<int>(node);
    amplitudes[row] = 1;
  }
};

/// An item for each unknown: its row of its patch's scaled matrix.
struct FillPatch {
  static constexpr Index grain = row_grain / 8;
  static constexpr double shift = 1e-9;  ///< For a patch that is a whole free body.

  ScaledNumbers matrix;
  const PatchMember* members;
  double* dense;

  FF_HD void operator()(Index item) const {
    const int size = matrix.node_size();
    const PatchMember member = members[item / size];
    const Index row = item - Index{member.first} * size;
    double* to = dense + member.offset + row * member.size * size;
    for (int j = 0; j < member.size * size; ++j) {
      const Index column = Index{members[member.first + j / size].node} * size + j % size;
      to[j] = j == row ? 1 + shift : matrix(Index{member.node} * size + item % size, column);
    }
  }
};

/// An item for each unknown and vector. The inverse is symmetric, so neighbouring items read along its rows.
struct SolvePatch {
  static constexpr Index grain = row_grain;
  static constexpr double weight = 0.6;  ///< The coarser levels correct some of the same error.

  int node_size, count;
  const PatchMember* members;
  const double* inverses;
  const float* residual;
  float* x;

  FF_HD void operator()(Index item) const {
    const Index unknown = item / count, vector = item % count;
    const PatchMember member = members[unknown / node_size];
    const Index order = Index{member.size} * node_size;
    const double* factor = inverses + member.offset + (unknown - Index{member.first} * node_size);
    double sum = 0;
    for (int other = member.first; other < member.first + member.size; ++other) {
      const float* from = residual + Index{members[other].node} * node_size * count + vector;
      for (Index i = 0; i < node_size; ++i, factor += order) sum += *factor * from[i * count];
    }
    x[(Index{member.node} * node_size + unknown % node_size) * count + vector] += static_cast<float>(weight * sum);
  }
};

}  // namespace fieldfare::solvers::multigrid
