#include "fieldfare/solvers/eigen/tall_products.hpp"

#include <algorithm>
#include <utility>

#include "fieldfare/kernels/dense/blas.hpp"

namespace fieldfare::solvers::eigen {
namespace {

// OpenBLAS shares such shapes among threads badly. Fixed parts also give the same bits with any number of threads.
constexpr Index slice_rows = 512, most_row_parts = 64;

}  // namespace

TallProducts::TallProducts(Stream& stream, Index rows, int widest)
    : stream_(stream),
      rows_(rows),
      parts_(stream.device().is_gpu() ? 1 : std::clamp<Index>(rows / slice_rows, 1, most_row_parts)),
      small_(stream, Index{parts_} * widest * widest, unset) {
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) cublas_.emplace(stream);
  }
}

void TallProducts::for_each_slice(const auto& work) const {
  if (cublas_) return work(0, 0, rows_);
  const kernels::BlasThreads threads(Device::cpu(1));
#pragma omp parallel for num_threads(stream_.device().threads()) if (parts_ > 1)
  for (int part = 0; part < parts_; ++part) {
    const Index end = rows_ * (part + 1) / parts_;
    for (Index row = rows_ * part / parts_; row < end; row += slice_rows) {
      work(part, row, std::min(slice_rows, end - row));
    }
  }
}

void TallProducts::gemm(const Gemm<double>& product) const {
  if constexpr (built_with_cuda) {
    if (cublas_) return cublas_->gemm(product);
  }
  const auto& [m, n, k, alpha, a, b, beta, c, c_leading] = product;
  cblas_dgemm(CblasColMajor, CblasNoTrans, b.transposed ? CblasTrans : CblasNoTrans, m, n, k, alpha, a.values,
              a.leading, b.values, b.leading, beta, c, c_leading);
}

// BLAS sees each of our row-major matrices as its transpose.

SmallMatrix TallProducts::inner(Vectors a, Vectors b) {
  SmallMatrix product(a.count, b.count);
  const Index size = std::ssize(product.values());
  if (size == 0) return product;
  stream_.zero(small_.data(), parts_ * size * Index{sizeof(double)});
  for_each_slice([&](int part, Index first, Index rows) {
    gemm({b.count,
          a.count,
          rows,
          1,
          {b.values + first * b.stride, b.stride},
          {a.values + first * a.stride, a.stride, true},
          1,
          small_.data() + part * size,
          b.count});
  });
  const std::vector<double> parts = small_.download(parts_ * size);
  for (Index at = 0; at < parts_ * size; ++at) product.data()[at % size] += parts[at];
  return product;
}

void TallProducts::accumulate(Vectors result, double keep, double factor, std::initializer_list<Term> terms) {
  if (result.count == 0) return;
  for_each_slice([&](int /*part*/, Index first, Index rows) {
    double beta = keep;
    for (const auto& [vectors, weights] : terms) {
      if (vectors.count == 0) continue;
      if (cublas_) small_.upload(weights.values());
      gemm({result.count,
            rows,
            vectors.count,
            factor,
            {cublas_ ? small_.data() : weights.values().data(), result.count},
            {vectors.values + first * vectors.stride, vectors.stride},
            std::exchange(beta, 1),
            result.values + first * result.stride,
            result.stride});
    }
  });
}

}  // namespace fieldfare::solvers::eigen
