#include "fieldfare/kernels/matvec/matvec.hpp"

#include <format>

#include "fieldfare/kernels/matvec/cpu_products.hpp"
#include "fieldfare/kernels/matvec/gpu_products.hpp"
#include "fieldfare/kernels/require.hpp"

namespace fieldfare::kernels {
namespace {

using namespace products;

/// From the first number that is read to the last. The view's own span may hold vectors as well.
template <class T>
Span<const T> extent_of(const StridedMatrices<T>& a) {
  const MatrixView<const T>& one = a.first;
  if (a.count == 0 || one.rows() == 0 || one.columns() == 0) return {};
  const Index size = (one.lines() - 1) * one.leading() + one.line_length();
  require(a.stride == 0 || a.count - 1 <= (one.values().size() - size) / a.stride,
          "{} matrices, {} numbers apart, do not fit in {} numbers.", a.count, a.stride, one.values().size());
  return {one.data(), (a.count - 1) * a.stride + size};
}

/// A product's checked arguments. The matrix has these rows and columns before the operation.
template <class T>
struct Call {
  Stream& stream;
  StridedMatrices<T> stored;
  Index rows, columns;
  Span<const T> x;
  Span<T> y;
  Product<T> product;

  void check() const {
    const auto [inputs, results] =
        product.operation == Operation::plain ? std::pair(columns, rows) : std::pair(rows, columns);
    require(stored.count >= 0 && stored.stride >= 0, "A batch's count and stride cannot be negative.");
    require(x.size() == inputs * stored.count && y.size() == results * stored.count,
            "This product with a matrix of {} x {} takes {} numbers and gives {}, but its vectors have {} and {}.",
            rows, columns, inputs * stored.count, results * stored.count, x.size(), y.size());
    require_apart(y, x);
    require_apart(y, extent_of(stored));
    const auto addresses = std::bit_cast<std::uintptr_t>(stored.first.data()) |
                           std::bit_cast<std::uintptr_t>(x.data()) | std::bit_cast<std::uintptr_t>(y.data());
    require(!stream.device().is_gpu() || addresses % sizeof(T) == 0, "A GPU needs numbers aligned to their {} bytes.",
            sizeof(T));
  }

  /// As in BLAS, a product with no terms reads neither the matrix nor x.
  [[nodiscard]] bool has_terms() const { return x.size() > 0 && y.size() > 0 && product.alpha != T{}; }

  /// y = beta y, as a product with a band of no diagonals.
  void scale_result() const {
    const auto vectors = kernel_vectors<T>(nullptr, y.data(), 0, product.beta, false);
    for_each(stream, y.size(), DiagonalsProduct<InKernel<T>>{{.results = y.size(), .vectors = vectors}});
  }

  /// Calls `action` with the products of the stream's device.
  void run(auto action) const {
    check();
    if (!has_terms()) return scale_result();
    if constexpr (built_with_cuda) {
      if (stream.device().is_gpu()) {
        return action(GpuProducts<T, GpuLauncher>(stream, {cuda::limits(stream.device().ordinal())}));
      }
    }
    action(CpuProducts<T>(stream.device()));
  }
};

}  // namespace

template <Scalar T>
void matvec(Stream& stream, Given<MatrixView<const T>> a, Given<Span<const T>> x, Span<T> y,
            Given<Product<T>> product) {
  matvec_batched<T>(stream, {a}, x, y, product);
}

template <Scalar T>
void matvec_batched(Stream& stream, Given<StridedMatrices<T>> a, Given<Span<const T>> x, Span<T> y,
                    Given<Product<T>> product) {
  Call<T>{stream, a, a.first.rows(), a.first.columns(), x, y, product}.run(
      [&](const auto& device) { device.dense(a, x.data(), y.data(), product); });
}

template <Scalar T>
void matvec_symmetric(Stream& stream, Given<SymmetricMatrix<T>> a, Given<Span<const T>> x, Span<T> y, Given<T> alpha,
                      Given<T> beta) {
  const Index order = a.values.rows();
  require(order == a.values.columns(), "A symmetric matrix is square, but this is {} x {}.", order, a.values.columns());
  Call<T>{stream, {a.values}, order, order, x, y, {.alpha = alpha, .beta = beta}}.run(
      [&](const auto& device) { device.symmetric(a, x.data(), y.data(), alpha, beta); });
}

template <Scalar T>
void matvec_banded(Stream& stream, Given<BandedMatrix<T>> a, Given<Span<const T>> x, Span<T> y,
                   Given<Product<T>> product) {
  require(a.above >= 0 && a.below() >= 0, "A band of {} diagonals cannot have {} above the main one.", a.band.rows(),
          a.above);
  Call<T>{stream, {a.band}, a.rows, a.columns(), x, y, product}.run([&](const auto& device) {
    if (a.band.order() == Order::column_major) return device.banded_by_columns(a, x.data(), y.data(), product);
    for_each(stream, y.size(), DiagonalsProduct<InKernel<T>>{band_of(a, x.data(), y.data(), product)});
  });
}

template <Scalar T>
void matvec_pair(Stream& stream, Given<MatrixView<const T>> a, Given<Span<const T>> x, Span<T> ax,
                 Given<Span<const T>> y, Span<T> aty, Operation operation) {
  require(operation != Operation::plain, "The second product of a pair is with the transpose or the adjoint.");
  const Call<T> first{stream, {a}, a.rows(), a.columns(), x, ax};
  const Call<T> second{stream, {a}, a.rows(), a.columns(), y, aty, {operation}};
  second.check();
  require_apart(ax, y);
  require_apart(aty, x);
  require_apart(ax, aty);
  first.run([&](const auto& device) { device.pair(a, x.data(), ax.data(), y.data(), aty.data(), operation); });
  if (!second.has_terms()) second.scale_result();
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FF_PRODUCTS(T)                                                                              \
  template void matvec<T>(Stream&, MatrixView<const T>, Span<const T>, Span<T>, Product<T>);        \
  template void matvec_batched<T>(Stream&, StridedMatrices<T>, Span<const T>, Span<T>, Product<T>); \
  template void matvec_symmetric<T>(Stream&, SymmetricMatrix<T>, Span<const T>, Span<T>, T, T);     \
  template void matvec_banded<T>(Stream&, BandedMatrix<T>, Span<const T>, Span<T>, Product<T>);     \
  template void matvec_pair<T>(Stream&, MatrixView<const T>, Span<const T>, Span<T>, Span<const T>, Span<T>, Operation)
// NOLINTEND(bugprone-macro-parentheses)
FF_FOR_EACH_SCALAR(FF_PRODUCTS);

}  // namespace fieldfare::kernels
