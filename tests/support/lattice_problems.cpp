#include "support/lattice_problems.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

namespace fieldfare::testing {
namespace {

Int3 moved(const Int3& at, int times, const Int3& step) {
  return {at[0] + times * step[0], at[1] + times * step[1], at[2] + times * step[2]};
}

/// The points from `low` to `high`, both included.
struct PointBox {
  Int3 low, high;

  [[nodiscard]] Index side(int axis) const { return high[axis] - low[axis] + 1; }
  [[nodiscard]] Index count() const { return side(0) * side(1) * side(2); }
  /// -1 outside.
  [[nodiscard]] Index number(const Int3& at) const {
    Index result = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] < low[axis] || at[axis] > high[axis]) return -1;
      result = result * side(axis) + at[axis] - low[axis];
    }
    return result;
  }
  [[nodiscard]] Int3 point(Index number) const {
    return {low[0] + static_cast<int>(number / side(2) / side(1)),
            low[1] + static_cast<int>(number / side(2) % side(1)), low[2] + static_cast<int>(number % side(2))};
  }
};

PointBox free_nodes(const LatticeProblem& problem, int order) {
  const int wall = problem.support == Support::all_sides ? 1 : 0;
  PointBox box{{problem.support == Support::none ? 0 : 1, wall, wall}};
  for (int axis = 0; axis < 3; ++axis) box.high[axis] = order * (problem.vertices[axis] - 1) - wall;
  return box;
}

/// Counts the rows, and then fills them. `visit(row, emit)` calls `emit(column, value)` with rising columns.
kernels::HostCsr<double> matrix_by_rows(Index rows, Index columns, auto visit) {
  kernels::HostCsr<double> matrix{{rows, columns}, std::vector<Index>(rows + 1)};
#pragma omp parallel for
  for (Index row = 0; row < rows; ++row) visit(row, [&](Index, double) { ++matrix.starts[row + 1]; });
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.resize(matrix.starts.back());
  matrix.values.resize(matrix.starts.back());
#pragma omp parallel for
  for (Index row = 0; row < rows; ++row) {
    visit(row, [&, entry = matrix.starts[row]](Index column, double value) mutable {
      matrix.columns[entry] = static_cast<int>(column);
      matrix.values[entry++] = value;
    });
  }
  return matrix;
}

/// The corners of the six tetrahedra in a brick.
constexpr auto kuhn_paths = [] {
  std::array<std::array<Int3, 4>, 6> paths{};
  Int3 axes{0, 1, 2};
  for (auto& path : paths) {
    for (int i = 0; i < 3; ++i) ++(path[i + 1] = path[i])[axes[i]];
    std::ranges::next_permutation(axes);
  }
  return paths;
}();

/// A node of an element lies midway between two corners, which may be the same.
constexpr int corner_pairs[10][2] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};

class KuhnElement {
 public:
  explicit KuhnElement(const std::array<Vec3, 4>& corners) {
    const auto side = [&](int i, int axis) { return corners[1 + i % 3][axis % 3] - corners[0][axis % 3]; };
    const auto cofactor = [&](int i, int k) {
      return side(i + 1, k + 1) * side(i + 2, k + 2) - side(i + 1, k + 2) * side(i + 2, k + 1);
    };
    const double determinant = side(0, 0) * cofactor(0, 0) + side(0, 1) * cofactor(0, 1) + side(0, 2) * cofactor(0, 2);
    volume_ = std::abs(determinant) / 6;
    for (int i = 0; i < 3; ++i) {
      for (int k = 0; k < 3; ++k) gradients_[0][k] -= gradients_[i + 1][k] = cofactor(i, k) / determinant;
    }
  }

  [[nodiscard]] double load(int order, int node) const {
    return volume_ * (order == 1 ? 0.25 : node < 4 ? -0.05 : 0.2);
  }

  /// The integrals of each derivative of one basis function times each of another.
  [[nodiscard]] std::array<Vec3, 3> derivative_products(int order, int a, int b) const {
    // The rule with four points, one near each corner, is exact for these quadratics.
    const int points = order == 1 ? 1 : 4;
    std::array<Vec3, 3> sums{};
    for (int point = 0; point < points; ++point) {
      const Vec3 u = gradient(order, a, point), v = gradient(order, b, point);
      for (int i = 0; i < 9; ++i) sums[i / 3][i % 3] += volume_ / points * u[i / 3] * v[i % 3];
    }
    return sums;
  }

 private:
  [[nodiscard]] Vec3 gradient(int order, int node, int point) const {
    if (order == 1) return gradients_[node];
    const auto [i, j] = corner_pairs[node];
    const auto four_times = [&](int corner) { return corner == point ? 2.3416407864998738 : 0.5527864045000421; };
    const double of_i = i == j ? four_times(i) - 1 : four_times(j), of_j = i == j ? 0 : four_times(i);
    Vec3 sum;
    for (int k = 0; k < 3; ++k) sum[k] = of_i * gradients_[i][k] + of_j * gradients_[j][k];
    return sum;
  }

  double volume_;
  std::array<Vec3, 4> gradients_{};
};

class LatticeAssembler {
 public:
  explicit LatticeAssembler(const LatticeProblem& problem)
      : problem_(problem),
        order_(problem.order),
        width_(problem.elastic ? 3 : 1),
        vertices_{{}, moved(problem.vertices, -1, {1, 1, 1})},
        nodes_(free_nodes(problem, order_)),
        positions_(vertices_.count()) {
    const PointBox inner{{1, 1, 1}, moved(vertices_.high, -1, {1, 1, 1})};
    std::minstd_rand random(1);
    for (Index i = 0; i < vertices_.count(); ++i) {
      const Int3 at = vertices_.point(i);
      const double jitter = inner.number(at) < 0 ? 0 : problem.jitter;
      for (int axis = 0; axis < 3; ++axis) {
        const double shift = jitter * (2.0 * random() / std::minstd_rand::max() - 1);
        positions_[i][axis] = (at[axis] + shift) * problem.size[axis] / vertices_.high[axis];
      }
    }
  }

  [[nodiscard]] LinearSystem assemble() const {
    const Index size = width_ * nodes_.count();
    LinearSystem system{{{size, size}, std::vector<Index>(size + 1)}, std::vector<double>(size)};
    std::vector<Index>& starts = system.matrix.starts;
#pragma omp parallel for
    for (Index node = 0; node < nodes_.count(); ++node) {
      std::fill_n(&starts[width_ * node + 1], width_, width_ * std::ranges::count(neighbours_of(node), true));
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    system.matrix.columns.resize(starts.back());
    system.matrix.values.resize(starts.back());
#pragma omp parallel for
    for (Index node = 0; node < nodes_.count(); ++node) fill_rows(node, system);
    for (Index node = 0; order_ == 1 && node < nodes_.count(); ++node) {
      system.points.append_range(positions_[vertices_.number(nodes_.point(node))]);
    }
    return system;
  }

 private:
  static constexpr PointBox offsets{{-2, -2, -2}, {2, 2, 2}};
  using Neighbours = std::array<bool, 125>;  ///< By the number of their offset.

  [[nodiscard]] int element_nodes() const { return order_ == 1 ? 4 : 10; }

  [[nodiscard]] Int3 node_at(const Int3& brick, const std::array<Int3, 4>& path, int local) const {
    const auto [i, j] = corner_pairs[local];
    return moved(moved(path[i], order_ - 1, path[j]), order_, brick);
  }

  /// Calls `visit(brick, path, local)` for each element at the point.
  void for_elements(const Int3& at, auto visit) const {
    const auto first = [&](int axis) { return std::max(0, (at[axis] - 1) / order_); };
    const auto last = [&](int axis) { return std::min(vertices_.high[axis] - 1, at[axis] / order_); };
    const PointBox bricks{{first(0), first(1), first(2)}, {last(0), last(1), last(2)}};
    for (int i = 0; i < bricks.count(); ++i) {
      const Int3 brick = bricks.point(i);
      for (const auto& path : kuhn_paths) {
        for (int local = 0; local < element_nodes(); ++local) {
          if (node_at(brick, path, local) == at) visit(brick, path, local);
        }
      }
    }
  }

  [[nodiscard]] Neighbours neighbours_of(Index node) const {
    const Int3 at = nodes_.point(node);
    Neighbours found{};
    for_elements(at, [&](const Int3& brick, const auto& path, int /*local*/) {
      for (int other = 0; other < element_nodes(); ++other) {
        const Int3 there = node_at(brick, path, other);
        found[offsets.number(moved(there, -1, at))] = nodes_.number(there) >= 0;
      }
    });
    return found;
  }

  [[nodiscard]] double entry(const std::array<Vec3, 3>& products, int i, int j) const {
    constexpr double lambda = 0.3 / (1.3 * 0.4), mu = 1 / 2.6;
    const double trace = products[0][0] + products[1][1] + products[2][2];
    return problem_.elastic ? lambda * products[i][j] + mu * (products[j][i] + (i == j ? trace : 0)) : trace;
  }

  void fill_rows(Index node, LinearSystem& system) const {
    const Int3 at = nodes_.point(node);
    double sums[3][125][3];
    std::fill_n(&sums[0][0][0], width_ * 375, 0.0);
    for_elements(at, [&](const Int3& brick, const auto& path, int local) {
      const auto corner = [&](int i) { return positions_[vertices_.number(moved(brick, 1, path[i]))]; };
      const KuhnElement element({corner(0), corner(1), corner(2), corner(3)});
      const double stiffness = problem_.stiffness ? problem_.stiffness(brick) : 1;
      system.load[width_ * (node + 1) - 1] += (problem_.elastic ? -1 : 1) * element.load(order_, local);
      for (int other = 0; other < element_nodes(); ++other) {
        const auto products = element.derivative_products(order_, local, other);
        const Index offset = offsets.number(moved(node_at(brick, path, other), -1, at));
        for (int i = 0; i < width_; ++i) {
          for (int j = 0; j < width_; ++j) sums[i][offset][j] += stiffness * entry(products, i, j);
        }
      }
    });

    const Neighbours neighbours = neighbours_of(node);
    Index to = system.matrix.starts[width_ * node];
    for (int i = 0; i < width_; ++i) {
      for (int offset = 0; offset < 125; ++offset) {
        for (int j = 0; neighbours[offset] && j < width_; ++j) {
          system.matrix.columns[to] = static_cast<int>(width_ * nodes_.number(moved(at, 1, offsets.point(offset))) + j);
          system.matrix.values[to++] = sums[i][offset][j];
        }
      }
    }
  }

  const LatticeProblem& problem_;
  int order_;
  Index width_;
  PointBox vertices_, nodes_;
  std::vector<Vec3> positions_;
};

}  // namespace

LinearSystem assemble_on_lattice(const LatticeProblem& problem) { return LatticeAssembler(problem).assemble(); }

kernels::HostCsr<double> lattice_prolongation(const LatticeProblem& problem) {
  const PointBox fine = free_nodes(problem, 2), coarse = free_nodes(problem, 1);
  return matrix_by_rows(fine.count(), coarse.count(), [&](Index row, auto emit) {
    const Int3 at = fine.point(row);
    const Int3 tail{at[0] / 2, at[1] / 2, at[2] / 2}, head = moved(at, -1, tail);
    if (coarse.number(tail) >= 0) emit(coarse.number(tail), tail == head ? 1 : 0.5);
    if (coarse.number(head) >= 0 && tail != head) emit(coarse.number(head), 0.5);
  });
}

LinearSystem seven_point_system(int n) {
  const PointBox box{{}, {n - 1, n - 1, n - 1}};
  static constexpr Int3 steps[] = {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {}, {0, 0, 1}, {0, 1, 0}, {1, 0, 0}};
  const auto visit = [&](Index row, auto emit) {
    const Int3 at = box.point(row);
    for (const Int3& step : steps) {
      const Index column = box.number(moved(at, 1, step));
      if (column >= 0) emit(column, column == row ? 6 : -1);
    }
  };
  return {matrix_by_rows(box.count(), box.count(), visit), std::vector(box.count(), 1.0 / (n + 1) / (n + 1))};
}

}  // namespace fieldfare::testing
