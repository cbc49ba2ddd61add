#pragma once

#include "fieldfare/kernels/sparse/mcto.hpp"
#include "fieldfare/solvers/operator.hpp"

namespace fieldfare::solvers {

/// A square sparse matrix, in the fast format. The CSR matrix is not needed afterwards.
template <class T>
class SparseOperator final : public Operator<T> {
 public:
  SparseOperator(Stream& stream, kernels::CsrView<const T> matrix) : matrix_(stream, matrix) {}

  [[nodiscard]] Index size() const override { return matrix_.rows(); }
  void apply(Stream& stream, Span<const T> x, Span<T> y, int count) const override {
    matrix_.multiply(stream, x, y, count);
  }

 private:
  kernels::Mcto<T> matrix_;
};

}  // namespace fieldfare::solvers
