#pragma once

#include <memory>
#include <vector>

#include "fieldfare/post/matrix.hpp"

namespace fieldfare::fdtd {

struct SparseEntry {
  int row = 0;
  int column = 0;
  Complex value;
};

/// The factors of a square sparse matrix.
class SparseLu {
 public:
  /// Entries in one place add up. Throws SolveError if the matrix is singular.
  SparseLu(int size, const std::vector<SparseEntry>& entries);
  ~SparseLu();

  [[nodiscard]] Matrix solve(const Matrix& columns, bool transposed) const;

 private:
  struct Factors;
  std::unique_ptr<Factors> factors_;
};

}  // namespace fieldfare::fdtd
