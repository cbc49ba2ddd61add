#include "fieldfare/fdtd/ports/mode_solver.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <random>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"

namespace fieldfare::fdtd {
namespace {

/// The spacing of the lowest squared propagation constants, roughly.
double typical_gap(const CrossSection& section) { return std::pow(pi / section.size, 2); }

/// A growing block Krylov space of the inverse of a shifted matrix.
class KrylovSpace {
 public:
  KrylovSpace(const SparseLu& factors, bool transposed, const Matrix& start)
      : factors_(factors), transposed_(transposed) {
    add(start);
  }

  /// Returns false if there is nothing more to add, or the space is as large as any good start needs.
  bool grow() {
    constexpr int most_blocks = 60;
    const Index size = basis_.columns();
    if (++blocks_ <= most_blocks) add(images_.columns(newest_, size - newest_));
    return basis_.columns() > size;
  }

  /// Of the inverse, in the coordinates of the basis.
  [[nodiscard]] Eigenpairs ritz_pairs() const { return eigenpairs(projection_); }
  [[nodiscard]] const Matrix& basis() const { return basis_; }

  /// How far a sum of Ritz vectors is from a sum of eigenvectors, against its length.
  [[nodiscard]] double residual(const Matrix& coordinates) const {
    const Matrix image = projection_ * coordinates;
    return length((images_ * coordinates - basis_ * image).values()) / length(image.values());
  }

 private:
  void add(Matrix vectors) {
    constexpr double dependent = 1e-13;
    for (Index j = 0; j < vectors.columns(); ++j) scale(vectors.column(j), 1 / length(vectors.column(j)));
    const auto clean = [&](const Matrix& columns) {
      return basis_.columns() == 0 ? columns : columns - basis_ * inner(basis_, columns);
    };
    // Twice, since what is new in a nearly converged vector is little more than rounding.
    const Matrix rough = orthonormal_basis(clean(vectors), dependent, vectors.rows() - basis_.columns());
    const Matrix fresh = orthonormal_basis(clean(rough), 0.1, rough.columns());
    newest_ = basis_.columns();
    basis_.append(fresh);
    images_.append(factors_.solve(fresh, transposed_));
    Matrix projection(basis_.columns(), basis_.columns());
    for (Index j = 0; j < basis_.columns(); ++j) {
      for (Index i = 0; i < basis_.columns(); ++i) {
        projection(i, j) = std::max(i, j) < newest_ ? projection_(i, j) : inner(basis_.column(i), images_.column(j));
      }
    }
    projection_ = std::move(projection);
  }

  const SparseLu& factors_;
  bool transposed_;
  Matrix basis_;
  Matrix images_;
  Matrix projection_;
  Index newest_ = 0;
  int blocks_ = 1;
};

/// Grows the space until the vectors that `choose` takes from its Ritz pairs have converged, and returns them.
template <class Choose>
Matrix converge(KrylovSpace& space, const CrossSection& section, double frequency, Choose choose) {
  constexpr double wanted = 1e-8;
  constexpr double enough = 1e-4;
  for (Index next_test = 0;;) {
    const bool grown = space.grow();
    if (grown && space.basis().columns() < next_test) continue;
    next_test = space.basis().columns() * 5 / 4;
    const Matrix chosen = choose(space.ritz_pairs());
    const double goal = grown ? wanted : enough;
    Index good = chosen.columns();
    while (good > 0 && space.residual(chosen.columns(good - 1, 1)) < goal) --good;
    if (good == 0) return space.basis() * chosen;
    if (grown) continue;
    throw SolveError(
        std::format("{} has modes that could not be told apart at {}.\nMake its box smaller, or ask for fewer modes.",
                    section.plane.label(), with_prefix(frequency, Dimension::frequency)));
  }
}

template <class Key>
std::vector<Index> ranked(Index count, Key key) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  return order;
}

/// Keeps of each known vector its parts along the Ritz vectors that hold the most of its cluster.
///
/// A line's mode also keeps those along any that are close. Near 0 Hz all modes of a line are alike but for rounding.
/// And where a mode of the box overtakes it, the two eigenvectors are mixtures, of which neither is the line's.
Matrix nearest_vectors(const Eigenpairs& ritz, Complex shift, const Matrix& known, const std::vector<Cluster>& clusters,
                       double gap, double blur) {
  const Index size = ritz.vectors.columns();
  const auto square = [&](Index i) { return shift + 1.0 / ritz.values[i]; };
  Matrix parts = solve(ritz.vectors, known);
  const Matrix by_vector = transpose(parts);
  for (const Cluster& cluster : clusters) {
    std::vector<Index> best =
        ranked(size, [&](Index i) { return -length(by_vector.column(i).subspan(cluster.first, cluster.count)); });
    best.resize(cluster.count);
    const double close = gap / 1000 + (cluster.of_line ? blur * std::abs(square(best[0])) : 0);
    for (Index i = 0; i < size; ++i) {
      double kept = 0;
      for (const Index j : best) kept = std::max(kept, std::exp(-std::norm((square(i) - square(j)) / close)));
      for (Index mode = cluster.first; mode < cluster.first + cluster.count; ++mode) parts(i, mode) *= kept;
    }
  }
  return ritz.vectors * parts;
}

}  // namespace

Eigenpairs leading_modes(const CrossSection& section, double frequency, Index count, Index block) {
  const int size = static_cast<int>(section.edges.size());
  const double shift =
      -std::pow(section.wavenumber(frequency) * section.largest_index(frequency), 2) - typical_gap(section) / 20;
  const SparseLu factors(size, section.wave_matrix(frequency, shift));
  Matrix start(size, block);
  std::minstd_rand random;
  for (Complex& value : start.values()) value = static_cast<double>(random()) / std::minstd_rand::max() - 0.5;
  KrylovSpace space(factors, false, factors.solve(start, false));
  while (space.basis().columns() < 2 * count && space.grow()) {
  }

  Eigenpairs modes;
  modes.vectors = converge(space, section, frequency, [&](const Eigenpairs& ritz) {
    std::vector<Index> order = ranked(ritz.vectors.columns(), [&](Index i) { return -std::abs(ritz.values[i]); });
    order.resize(std::min(count, std::ssize(order)));
    std::ranges::stable_sort(order, {}, [&](Index i) { return (1.0 / ritz.values[i]).real(); });
    modes.values.clear();
    for (const Index i : order) modes.values.push_back(shift + 1.0 / ritz.values[i]);
    return ritz.vectors.columns(order);
  });
  return modes;
}

void make_dual(Profiles& profiles) {
  profiles.magnetic = solve_right(profiles.magnetic, bilinear(profiles.electric, profiles.magnetic));
}

Profiles follow_modes(const CrossSection& section, double frequency, Complex square, const Profiles& known,
                      const std::vector<Cluster>& clusters, double blur) {
  const double gap = typical_gap(section);
  const Complex shift = square - gap / 50;
  const SparseLu factors(static_cast<int>(section.edges.size()), section.wave_matrix(frequency, shift));
  const auto follow = [&](const Matrix& vectors, bool transposed) {
    KrylovSpace space(factors, transposed, vectors);
    return converge(space, section, frequency, [&](const Eigenpairs& ritz) {
      return nearest_vectors(ritz, shift, inner(space.basis(), vectors), clusters, gap, blur);
    });
  };
  // The magnetic profiles could be worked out from the electric ones, but at low frequencies rounding would ruin them.
  Profiles found{follow(known.electric, false), follow(known.magnetic, true)};
  make_dual(found);
  return found;
}

}  // namespace fieldfare::fdtd
