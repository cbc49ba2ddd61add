// From a bilinear form and what is fixed to a matrix that can be solved with.
#pragma once

#include <vector>

#include "fieldfare/fem/assembly/assembly.hpp"
#include "fieldfare/fem/assembly/constraints.hpp"
#include "fieldfare/fem/studies/analysis.hpp"
#include "fieldfare/kernels/sparse/mcto.hpp"
#include "fieldfare/solvers/multigrid/multigrid.hpp"

namespace fieldfare::fem {

/// Where the unknowns are given.
struct Hold {
  Entities where;
  unsigned components = Constraints::all_components;  ///< A bit for each.
};

/// They rise, with no repeats.
Buffer<int> nodes_of(Stream& stream, const Space& space, const Entities& entities);

/// The nodes of some holds. Where holds meet, they share a node's reaction equally.
class HeldNodes {
 public:
  HeldNodes(Stream& stream, const Space& space, const std::vector<Hold>& holds, int components);

  /// For a scalar, from a value for each hold: the mean where they meet, and zero off them.
  [[nodiscard]] Buffer<double> prescribed(const std::vector<double>& values) const;
  /// The sum of A x - load for each hold, from the product with the matrix that has no unknown fixed.
  [[nodiscard]] std::vector<Vec3> reactions(Span<const double> product, Span<const double> load) const;

 private:
  Stream& stream_;
  int components_;
  std::vector<unsigned> masks_;
  std::vector<Buffer<int>> nodes_;
  Buffer<double> holders_;  ///< How many hold each unknown.
};

/// The matrix of a form, with the rows and columns of fixed unknowns cleared, and its preconditioner.
class System final : public solvers::Operator<double> {
 public:
  /// `values` and `right_sides` are as for `Constraints::eliminate`.
  template <class Medium>
  System(Stream& stream, Reporter& reporter, const Space& space, const Form<Medium>& form,
         const std::vector<Hold>& holds, Span<const double> values = {}, Span<double> right_sides = {}, int count = 0);

  [[nodiscard]] Index size() const override { return matrix_.rows(); }
  void apply(Stream& stream, Span<const double> x, Span<double> y, int count) const override {
    matrix_.multiply(stream, x, y, count);
  }
  [[nodiscard]] const solvers::Multigrid& preconditioner() const { return *preconditioner_; }
  [[nodiscard]] const Constraints& constraints() const { return constraints_; }

  /// V' A V for the given values V, from before the matrix was cleared. They must be zero at unknowns that are not
  /// fixed.
  [[nodiscard]] const std::vector<double>& value_products() const { return value_products_; }

  enum class Start { from_zero, from_x };
  /// Leaves zeros at the fixed unknowns. Throws SolveError unless it converges.
  void solve(Span<const double> b, Span<double> x, double tolerance, Start start = Start::from_zero) const;

 private:
  Stream& stream_;
  Reporter& reporter_;
  Constraints constraints_;
  std::vector<double> value_products_;
  std::optional<solvers::Multigrid> preconditioner_;
  kernels::Mcto<double> matrix_;
};

}  // namespace fieldfare::fem
