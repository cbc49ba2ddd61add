// Direct solvers for double or Complex. They work on the host, whatever the device of the vectors.
#pragma once

#include <memory>

#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/solvers/operator.hpp"

namespace fieldfare::solvers {

/// As an operator it is the inverse of its matrix, once that has been factored. It waits for the stream.
template <class T>
class DirectSolver : public Operator<T> {
 public:
  /// What `factor` will take.
  struct Forecast {
    double flops = 0;  ///< In the arithmetic of T.
    double bytes = 0;
  };

  explicit DirectSolver(Index order) : order_(order) {}

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual Forecast forecast() const = 0;
  /// Gives false if a pivot is zero. Throws SolveError if it fails otherwise.
  [[nodiscard]] virtual bool factor() = 0;
  /// In place, for vectors that lie end to end.
  virtual void substitute(std::vector<T>& vectors) const = 0;

  [[nodiscard]] Index size() const final { return order_; }
  void apply(Stream& stream, Span<const T> x, Span<T> y, int count) const final;

 private:
  Index order_;
};

/// LU with partial pivoting, by LAPACK. The matrix, of single numbers, must outlive it.
template <class T>
std::unique_ptr<DirectSolver<T>> dense_direct_solver(const kernels::HostCsr<T>& matrix, const Device& device);

/// The multifrontal method of MUMPS, ordered by METIS. Of a symmetric matrix it reads the lower triangle. Both
/// libraries are loaded at first use; throws std::runtime_error if one is missing.
template <class T>
std::unique_ptr<DirectSolver<T>> sparse_direct_solver(const kernels::HostCsr<T>& matrix, bool symmetric,
                                                      const Device& device);

}  // namespace fieldfare::solvers
