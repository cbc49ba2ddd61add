// Products of tall blocks of vectors with each other and with small matrices, by BLAS or cuBLAS.
#pragma once

#include <initializer_list>
#include <optional>

#include "fieldfare/device/cublas.hpp"
#include "fieldfare/solvers/eigen/small_matrix.hpp"

namespace fieldfare::solvers::eigen {

/// Borrowed vectors on a device: the first `count` of `stride` that are interleaved.
struct Vectors {
  double* values = nullptr;
  int count = 0;
  int stride = 0;

  [[nodiscard]] Vectors first(int few) const { return {values, few, stride}; }
};

class TallProducts {
 public:
  /// Vectors times a matrix of weights.
  struct Term {
    Vectors vectors;
    const SmallMatrix& weights;
  };

  /// For vectors of `rows` unknowns, and no more than `widest` in a block.
  TallProducts(Stream& stream, Index rows, int widest);

  /// a' b. Waits for the stream.
  SmallMatrix inner(Vectors a, Vectors b);
  /// result = the sum of the terms. It overlaps none of them.
  void combine(Vectors result, std::initializer_list<Term> terms) { accumulate(result, 0, 1, terms); }
  void subtract(Vectors result, const Term& term) { accumulate(result, 1, -1, {term}); }

 private:
  /// result = keep result + factor terms
  void accumulate(Vectors result, double keep, double factor, std::initializer_list<Term> terms);
  /// On the CPU, calls `work(part, first row, rows)` for slices that fit its caches, in order within each part.
  void for_each_slice(const auto& work) const;
  void gemm(const Gemm<double>& product) const;

  Stream& stream_;
  Index rows_;
  int parts_;
  std::optional<Cublas> cublas_;
  Buffer<double> small_;  ///< A small matrix on a GPU; the inner products of each part on a CPU.
};

}  // namespace fieldfare::solvers::eigen
