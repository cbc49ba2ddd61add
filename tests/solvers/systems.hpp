// Small sparse systems, and a plain check of their solutions.
#pragma once

#include <cmath>
#include <map>
#include <random>

#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/solvers/operator.hpp"

namespace fieldfare::testing {

template <class T>
struct Entries {
  int order = 0;
  std::map<std::pair<int, int>, T> values;

  T& operator()(int row, int column) { return values[{row, column}]; }

  [[nodiscard]] kernels::HostCsr<T> compressed() const {
    kernels::HostCsr<T> matrix{{order, order}, std::vector<Index>(order + 1)};
    for (const auto& [place, value] : values) {
      ++matrix.starts[place.first + 1];
      matrix.columns.push_back(place.second);
      matrix.values.push_back(value);
    }
    for (int row = 0; row < order; ++row) matrix.starts[row + 1] += matrix.starts[row];
    return matrix;
  }

  [[nodiscard]] std::vector<T> times(const std::vector<T>& x) const {
    const Index count = std::ssize(x) / order;
    std::vector<T> y(x.size());
    for (const auto& [place, value] : values) {
      for (Index j = 0; j < count; ++j) y[place.first * count + j] += value * x[place.second * count + j];
    }
    return y;
  }

  /// The largest |b - A x| / |b| of the right sides that are not zero.
  [[nodiscard]] double residual(const std::vector<T>& b, const std::vector<T>& x) const {
    const std::vector<T> y = times(x);
    const Index count = std::ssize(x) / order;
    double worst = 0;
    for (Index j = 0; j < count; ++j) {
      double left = 0, whole = 0;
      for (Index at = j; at < std::ssize(x); at += count) {
        left += std::norm(b[at] - y[at]);
        whole += std::norm(b[at]);
      }
      if (whole > 0 && !(std::sqrt(left / whole) <= worst)) worst = std::sqrt(left / whole);
    }
    return worst;
  }
};

/// On a grid with `side` points along each axis: `centre` on the diagonal, and the others toward lower and higher
/// neighbours.
template <class T>
Entries<T> stencil(int side, int axes, T lower, T centre, T higher) {
  Entries<T> matrix{static_cast<int>(std::lround(std::pow(side, axes)))};
  for (int i = 0; i < matrix.order; ++i) {
    matrix(i, i) = centre;
    for (int stride = 1; stride < matrix.order; stride *= side) {
      if (i / stride % side == 0) continue;
      matrix(i, i - stride) = lower;
      matrix(i - stride, i) = higher;
    }
  }
  return matrix;
}

inline Entries<double> laplacian(int side, int axes) { return stencil<double>(side, axes, -1, 2 * axes, -1); }

/// The square of the second difference: a simply supported beam, whose condition grows as the fourth power.
inline Entries<double> beam(int order) {
  Entries<double> matrix = stencil<double>(order, 1, -4, 6, -4);
  matrix(0, 0) = matrix(order - 1, order - 1) = 5;
  for (int i = 2; i < order; ++i) matrix(i, i - 2) = matrix(i - 2, i) = 1;
  return matrix;
}

template <class T>
std::vector<T> random_numbers(Index count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::vector<T> numbers(count);
  for (T& number : numbers) {
    number = normal(random);
    if constexpr (kernels::is_complex<T>) number.imag(normal(random));
  }
  return numbers;
}

template <class T>
class CsrOperator final : public solvers::Operator<T> {
 public:
  CsrOperator(Stream& stream, const Entries<T>& entries) : matrix_(upload(stream, entries.compressed())) {}

  [[nodiscard]] Index size() const override { return matrix_.shape.rows(); }
  void apply(Stream& stream, Span<const T> x, Span<T> y, int count) const override {
    kernels::multiply<T>(stream, matrix_, x, y, count);
  }

 private:
  kernels::CsrMatrix<T> matrix_;
};

/// The inverse of `beam` by two tridiagonal solves in that precision, on the CPU.
template <class Real>
solvers::FunctionOperator<double> beam_inverse(int order) {
  return {order, [order](Stream& /*stream*/, Span<const double> x, Span<double> y, int count) {
            std::vector<Real> u(order);
            for (Index j = 0; j < count; ++j) {
              for (int i = 0; i < order; ++i) u[i] = x[i * Index{count} + j];
              for (int round = 0; round < 2; ++round) {
                for (int i = 1; i < order; ++i) u[i] += u[i - 1] * i / (i + 1);
                for (int i = order - 1; i >= 0; --i) u[i] = (u[i] + (i + 1 < order ? u[i + 1] : 0)) * (i + 1) / (i + 2);
              }
              for (int i = 0; i < order; ++i) y[i * Index{count} + j] = u[i];
            }
          }};
}

}  // namespace fieldfare::testing
