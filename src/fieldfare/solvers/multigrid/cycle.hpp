// The V-cycle, in single precision on scaled levels.
//
// Rounding does little harm here, because no level iterates on the residual of its own solution. The cycle is
// S + E (P B P^T + Q) E, for the smoother S, its error E, the next level's cycle B and the patches Q, so it is definite
// whatever the rounding of the matrix, and that rounding costs energy only in its square. A W-cycle would fail at a
// condition number of 1e7.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/kernels/sparse/mcto.hpp"
#include "fieldfare/solvers/multigrid/coarsest.hpp"
#include "fieldfare/solvers/multigrid/patches.hpp"

namespace fieldfare::solvers::multigrid {

struct Level {
  kernels::Mcto<float> matrix;
  std::vector<float> weights;  ///< Of the Jacobi sweeps before the coarse correction, and again after it.
  Patches patches;
  kernels::Mcto<float> prolongation, restriction;  ///< Empty on a last level that nothing could be made of.
};

/// For sweeps that together are Chebyshev's polynomial for the upper part of the spectrum. They stay definite if the
/// true spectral radius is up to a sixth above this estimate.
[[nodiscard]] std::vector<float> chebyshev_weights(int sweeps, double radius);

class Cycle {
 public:
  /// The scaling is that of the finest level.
  Cycle(Stream& stream, const Scaling& scaling);

  /// From the finest down.
  void add(Level level);
  void end_with(DenseInverse inverse);

  void apply(Stream& stream, Span<const double> r, Span<double> z, int count);

 private:
  struct Vectors {
    Buffer<float> b, x, spare;
  };

  void reserve(Stream& stream, int count);
  Span<const float> descend(Stream& stream, std::size_t depth, int count);

  int node_size_;
  Index size_;
  double unit_;             ///< What K was divided by, to bring it into range.
  Buffer<float> inverse_;   ///< K
  Buffer<double> largest_;  ///< For each vector, of K r.
  std::vector<Level> levels_;
  std::optional<DenseInverse> dense_;
  std::vector<Vectors> vectors_;
};

struct RoundScaling {
  static constexpr Index grain = 8 * row_grain;

  const double* inverse;
  double factor;
  float* rounded;

  FF_HD void operator()(Index i) const { rounded[i] = static_cast<float>(factor * inverse[i]); }
};

/// The unknowns of the finest level, by node and vector.
template <int kSize>
struct FineNodes {
  const float* inverse;
  int count;

  struct Place {
    Index node;
    int vector;
  };

  [[nodiscard]] FF_HD Place place_of(Index item) const {
    return count == 1 ? Place{item, 0} : Place{item / count, static_cast<int>(item % count)};
  }
  [[nodiscard]] FF_HD Block<kSize, kSize> scaling(Place at) const { return Block<kSize, kSize>::at(inverse, at.node); }

  template <class Real>
  [[nodiscard]] FF_HD Block<kSize, 1> read(const Real* from, Place at) const {
    Block<kSize, 1> values;
    FF_ALWAYS_UNROLL for (int i = 0; i < kSize; ++i) values(i, 0) = from[(at.node * kSize + i) * count + at.vector];
    return values;
  }
  template <class Real>
  FF_HD void write(Real* to, Place at, double factor, const Block<kSize, 1>& values) const {
    FF_ALWAYS_UNROLL for (int i = 0; i < kSize; ++i) {
      to[(at.node * kSize + i) * count + at.vector] = static_cast<Real>(factor * values(i, 0));
    }
  }
};

/// It is never zero, so that it can be divided by.
template <int kSize>
struct ScaledSize {
  FineNodes<kSize> nodes;
  const double* r;

  FF_HD double operator()(Index node, int vector) const {
    const auto scaled = nodes.scaling({node, vector}) * nodes.read(r, {node, vector});
    double size = std::numeric_limits<double>::min();
    FF_ALWAYS_UNROLL for (int i = 0; i < kSize; ++i) size += std::fabs(scaled(i, 0));
    return size;
  }
};

/// b = K r, as a share of its largest number.
template <int kSize>
struct EnterCycle {
  static constexpr Index grain = 8 * row_grain;

  FineNodes<kSize> nodes;
  const double* largest;
  const double* r;
  float* b;

  FF_HD void operator()(Index item) const {
    const auto at = nodes.place_of(item);
    nodes.write(b, at, 1 / largest[at.vector], nodes.scaling(at) * nodes.read(r, at));
  }
};

/// z = K^T x, in the caller's units again.
template <int kSize>
struct LeaveCycle {
  static constexpr Index grain = 8 * row_grain;

  FineNodes<kSize> nodes;
  const double* largest;
  double unit;
  const float* x;
  double* z;

  FF_HD void operator()(Index item) const {
    const auto at = nodes.place_of(item);
    nodes.write(z, at, largest[at.vector] * unit * unit, nodes.scaling(at).transposed() * nodes.read(x, at));
  }
};

}  // namespace fieldfare::solvers::multigrid
