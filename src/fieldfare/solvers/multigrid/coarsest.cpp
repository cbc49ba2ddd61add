#include "fieldfare/solvers/multigrid/coarsest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/kernels/inverse/inverse.hpp"
#include "fieldfare/kernels/matvec/matvec.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

/// The rounding of every row can gather in the last pivot.
double smallest_true_pivot(Index order) { return negligible_pivot * std::max(1.0, static_cast<double>(order) / 10); }

/// The unknowns that are left when elimination, by the largest pivot first, has only rounding to work on.
std::vector<Index> loose_unknowns(std::vector<double> matrix, Index order) {
  std::vector<Index> left(order);
  std::ranges::iota(left, 0);
  const auto diagonal = [&](Index i) { return matrix[i * (order + 1)]; };
  while (!left.empty()) {
    const Index pivot = *std::ranges::max_element(left, {}, diagonal);
    if (!(diagonal(pivot) > smallest_true_pivot(order))) break;
    std::erase(left, pivot);
    for (const Index row : left) {
      const double factor = matrix[row * order + pivot] / diagonal(pivot);
      if (factor == 0) continue;
      FF_SIMD for (Index j = 0; j < order; ++j) matrix[row * order + j] -= factor * matrix[pivot * order + j];
    }
  }
  return left;
}

void add_springs(Buffer<double>& dense, Index order) {
  std::vector<double> matrix = to_host(dense);
  for (const Index i : loose_unknowns(matrix, order)) matrix[i * (order + 1)] += 1;
  dense.upload(matrix);
}

}  // namespace

DenseInverse::DenseInverse(Stream& stream, MatrixView matrix, const Scaling& scaling)
    : weights_(stream, matrix.shape.rows(), unset), inverse_(stream, weights_.size() * weights_.size(), unset) {
  const Index order = weights_.size();
  if (order == 0) return;
  for_each(stream, order,
           WeighUnknown{scaling.node_size, scaling.inverse.data(), scaling.magnitudes.data(), weights_.data()});
  Buffer<double> dense(stream, inverse_.size(), unset);
  for_each(stream, dense.size(), FillDense{{matrix, scaling.inverse.data()}, weights_.view(), dense.data()});

  const auto largest_compliance = [&] {
    const auto report = kernels::invert<double>(stream, kernels::MatrixView{dense.view(), order, order},
                                                {inverse_.view(), order, order});
    return report.singular() ? std::numeric_limits<double>::infinity()
                             : max_each(stream, order, Compliance{inverse_.data(), order});
  };
  if (largest_compliance() * smallest_true_pivot(order) < 1) return;
  add_springs(dense, order);
  if (!std::isfinite(largest_compliance())) {
    throw SolveError("Multigrid needs a positive definite matrix, but this one is indefinite or not finite.");
  }
}

void DenseInverse::apply(Stream& stream, Span<const float> b, Span<float> x, int count) {
  const Index order = weights_.size();
  if (b_.size() < b.size()) {
    b_ = {stream, b.size(), unset};
    x_ = {stream, b.size(), unset};
  }
  for_each(stream, b.size(), ToDense{weights_.view(), count, b.data(), b_.data()});
  const kernels::MatrixView<const double> inverse{inverse_.view(), order, order, kernels::Order::row_major};
  kernels::matvec_batched<double>(stream, {.first = inverse, .count = count, .stride = 0}, {b_.data(), b.size()},
                                  {x_.data(), b.size()});
  for_each(stream, b.size(), FromDense{weights_.view(), count, x_.data(), x.data()});
}

}  // namespace fieldfare::solvers::multigrid
