// Multigrid as a preconditioner: by order where there are lower orders, then by smoothed aggregation. See
// docs/multigrid.md.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/solvers/operator.hpp"

namespace fieldfare::solvers {
namespace multigrid {
class Cycle;
}

/// The same problem on the same mesh, with elements of the next lower order.
struct LowerOrder {
  /// Interpolates from this order to the one above. Its rows and columns are nodes, and its entries single numbers
  /// that serve all of a node's unknowns. Fixed unknowns need no care: multigrid leaves them out.
  kernels::CsrMatrix<double> prolongation;
  /// If absent, it is the Galerkin product of the matrix above. Assembling it is quicker.
  std::optional<kernels::CsrMatrix<double>> matrix;
};

/// What is known of a problem beside its matrix. Multigrid takes it over, and frees each part once it has served.
struct MultigridHints {
  std::vector<LowerOrder> lower_orders;  ///< By falling order.
  /// Vectors of little energy at the lowest order, laid out as `Operator` says: one for a matrix of single numbers,
  /// and three or six for one of 3 x 3 blocks. By default each of a node's unknowns has a constant one.
  Buffer<double> near_null;
};

/// The three translations and three rotations, from the x, y and z of each node.
[[nodiscard]] Buffer<double> rigid_body_modes(Stream& stream, Span<const double> points);

struct MultigridLevel {
  Index unknowns = 0;
  Index entries = 0;  ///< Numbers in its matrix.
};

/// One V-cycle: a symmetric positive definite approximation to the inverse. It keeps scratch vectors, so it serves one
/// caller at a time, on the stream that made it.
class Multigrid final : public Operator<double> {
 public:
  /// The matrix is symmetric and positive definite or semi-definite, in blocks of 1 x 1 or 3 x 3, and is not needed
  /// afterwards. An unknown with nothing in its row but the diagonal counts as fixed: where it is zero in x, it is zero
  /// in y. Throws SolveError if the matrix proves not finite or not definite, and std::invalid_argument if shapes do
  /// not match.
  Multigrid(Stream& stream, kernels::CsrView<const double> matrix, MultigridHints hints = {});
  Multigrid(Multigrid&&) noexcept;
  Multigrid& operator=(Multigrid&&) noexcept;
  ~Multigrid() override;

  [[nodiscard]] Index size() const override { return levels_.front().unknowns; }
  void apply(Stream& stream, Span<const double> x, Span<double> y, int count) const override;

  /// The finest first.
  [[nodiscard]] const std::vector<MultigridLevel>& levels() const { return levels_; }

 private:
  std::vector<MultigridLevel> levels_;
  std::unique_ptr<multigrid::Cycle> cycle_;
};

}  // namespace fieldfare::solvers
