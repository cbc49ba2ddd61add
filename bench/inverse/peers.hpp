// The libraries' times for the same inversions. Restoring an input that a library overwrites is not timed.
#pragma once

#include "benchmark.hpp"
#include "fieldfare/device/buffer.hpp"

namespace fieldfare::bench {

/// Matrices of one order without gaps, and as much room for their inverses. T is a scalar as kernels hold it.
template <class T>
struct InversePeers {
  Stream& stream;
  const Buffer<T>& matrices;
  Buffer<T>& inverses;
  int order;
  int count;

  /// getrf, and getrs on the identity.
  [[nodiscard]] Peer cusolver() const;
  /// The faster of getrfBatched with getriBatched, and matinvBatched.
  [[nodiscard]] Peer cublas() const;
  /// The faster of getrf with getri and getrf with getrs. Threads share one matrix, or take whole matrices of many.
  [[nodiscard]] Peer lapack() const;
};

/// The multiplications and additions a second of a large matrix product in double precision.
double cublas_flop_rate(Stream& stream);

}  // namespace fieldfare::bench
