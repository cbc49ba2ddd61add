// cuFFT, loaded at first use. Defined only in a build with CUDA.
#pragma once

#include <vector>

#include "fieldfare/device/stream.hpp"

namespace fieldfare::bench::spectral {

/// A transform and its unscaled inverse.
class Cufft {
 public:
  /// `extents` has the slowest axis first.
  Cufft(Stream& stream, std::vector<int> extents, int batch, bool real, Precision precision);
  ~Cufft();
  Cufft(const Cufft&) = delete;
  Cufft& operator=(const Cufft&) = delete;

  void forward(const void* values, void* spectrum) const;
  void inverse(void* spectrum, void* values) const;

 private:
  int forward_ = 0, inverse_ = 0;
};

template <class Real>
inline constexpr Precision precision_of = sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64;

}  // namespace fieldfare::bench::spectral
