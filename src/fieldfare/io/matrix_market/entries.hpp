// A matrix as a Matrix Market file lists it, and its conversion to the forms that solvers take.
#pragma once

#include <vector>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::io::matrix_market {

enum class Symmetry { general, symmetric, skew, hermitian };

/// The entries of one piece of a file, in its order. Indices count from zero.
struct EntryList {
  std::vector<int> rows, columns;
  std::vector<double> real, imaginary;  ///< The second is empty unless the file is complex.
};

/// Its memory is in proportion to the file, whatever the header claims.
struct Entries {
  Index rows = 0, columns = 0;
  bool complex = false;
  Symmetry symmetry =
      Symmetry::general;  ///< Unless general, an entry off the diagonal also stands for its mirror image.
  std::vector<EntryList> pieces;
  std::vector<Warning> warnings;

  [[nodiscard]] Index listed() const;
};

// These take double or Complex, and the first only if the file is not complex. Entries in the same place add up.

template <class T>
kernels::HostCsr<T> compress(const Entries& entries, int threads);

/// Row-major.
template <class T>
std::vector<T> to_dense(const Entries& entries);

}  // namespace fieldfare::io::matrix_market
