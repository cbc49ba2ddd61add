#include "fieldfare/solvers/automatic/direct.hpp"

#include <cmath>

#include "fieldfare/kernels/dense/blas.hpp"

// lapacke.h takes its complex types from these.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

namespace fieldfare::solvers {
namespace {

template <class T>
std::vector<T> transposed(const std::vector<T>& row_major, Index rows, Index columns) {
  std::vector<T> result(row_major.size());
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j) result[j * rows + i] = row_major[i * columns + j];
  }
  return result;
}

template <class T>
class DenseLu final : public DirectSolver<T> {
 public:
  DenseLu(const kernels::HostCsr<T>& matrix, const Device& device)
      : DirectSolver<T>(matrix.shape.rows()), matrix_(matrix), device_(device) {}

  [[nodiscard]] std::string_view name() const override { return "dense LU"; }

  [[nodiscard]] DirectSolver<T>::Forecast forecast() const override {
    const double order = this->size();
    return {2 * std::pow(order, 3) / 3, order * order * sizeof(T)};
  }

  bool factor() override {
    const Index order = this->size();
    factors_.assign(order * order, T{});
    exchanges_.resize(order);
    for (Index row = 0; row < order; ++row) {
      for (Index k = matrix_.starts[row]; k < matrix_.starts[row + 1]; ++k) {
        factors_[matrix_.columns[k] * order + row] = matrix_.values[k];
      }
    }
    const kernels::BlasThreads threads(device_);
    return kernels::form_for<T>(nullptr, LAPACKE_dgetrf_work, nullptr, LAPACKE_zgetrf_work)(
               LAPACK_COL_MAJOR, order, order, factors_.data(), order, exchanges_.data()) == 0;
  }

  void substitute(std::vector<T>& vectors) const override {
    const Index order = this->size();
    const kernels::BlasThreads threads(device_);
    kernels::form_for<T>(nullptr, LAPACKE_dgetrs_work, nullptr, LAPACKE_zgetrs_work)(
        LAPACK_COL_MAJOR, 'N', order, std::ssize(vectors) / order, factors_.data(), order, exchanges_.data(),
        vectors.data(), order);
  }

 private:
  const kernels::HostCsr<T>& matrix_;
  Device device_;
  std::vector<T> factors_;
  std::vector<int> exchanges_;
};

}  // namespace

template <class T>
void DirectSolver<T>::apply(Stream& stream, Span<const T> x, Span<T> y, int count) const {
  const Index bytes = x.size() * Index{sizeof(T)};
  std::vector<T> vectors(x.size());
  stream.copy(vectors.data(), x.data(), bytes);
  stream.wait();
  vectors = transposed(vectors, order_, count);
  substitute(vectors);
  stream.copy(y.data(), transposed(vectors, count, order_).data(), bytes);
}

template <class T>
std::unique_ptr<DirectSolver<T>> dense_direct_solver(const kernels::HostCsr<T>& matrix, const Device& device) {
  return std::make_unique<DenseLu<T>>(matrix, device);
}

template class DirectSolver<double>;
template class DirectSolver<Complex>;
template std::unique_ptr<DirectSolver<double>> dense_direct_solver(const kernels::HostCsr<double>&, const Device&);
template std::unique_ptr<DirectSolver<Complex>> dense_direct_solver(const kernels::HostCsr<Complex>&, const Device&);

}  // namespace fieldfare::solvers
