// Whether a right side has a solution on a singular grid.
#pragma once

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/poisson/means.hpp"
#include "fieldfare/kernels/poisson/tables.hpp"

namespace fieldfare::kernels::poisson {

/// The means of f and |f| over the volume. Its functions wait for their stream.
template <class Real>
class Survey {
 public:
  /// The tables outlive it.
  Survey(Stream& stream, const Layout& layout, const Tables<Real>& tables);

  /// Reads all of f. Throws NoSolution.
  void require_solvable(Stream& stream, const Real* f);

  /// Whether a mean that is already known is small enough beside the magnitude of a small part of f alone. The parts
  /// are those of the first column of modes. This takes no memory from the pool, which could make it wait for the
  /// solve.
  bool is_clearly_solvable(Stream& stream, const Real* f, const Buffer<Sums>& column_parts);

 private:
  Sums means(Stream& stream, const Real* f, Index one_in, Buffer<Sums>& parts) const;

  Index size_, plane_size_;
  WeightedSums<Real> weighting_{};
  Buffer<Sums> sample_parts_;
};

}  // namespace fieldfare::kernels::poisson
