// Fourier transforms of 3-D arrays of any size, on a CPU or a GPU. See docs/fft.md.
#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <memory>

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"

namespace fieldfare::kernels {

/// The points along x, y and z. Point (i, j, k) lies at i + nx (j + ny k).
using Extents = std::array<Index, 3>;

/// Which of x, y and z are transformed. The others count independent transforms.
using AxisSet = std::array<bool, 3>;
inline constexpr AxisSet all_axes{true, true, true};

/// A plan for complex transforms of one size. It serves any stream of its device, several at once too, and the stream
/// that made it outlives it. Wrong sizes, overlapping arrays, and on a GPU a complex array that is not aligned to one
/// number, throw std::invalid_argument.
template <std::floating_point Real>
class Fft {
 public:
  using Complex = std::complex<Real>;

  Fft(Stream& stream, Extents extents, AxisSet axes = all_axes);

  /// spectrum[k] = the sum of values[j] exp(-2 pi i j k / n), along each axis. The two may be the same array.
  void forward(Stream& stream, Span<const Complex> values, Span<Complex> spectrum) const;
  /// Undoes `forward`, the division by the number of points included.
  void inverse(Stream& stream, Span<const Complex> spectrum, Span<Complex> values) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// The same for real values. Only the frequencies 0 to nx / 2 of x are kept, since the rest are their conjugates.
template <std::floating_point Real>
class RealFft {
 public:
  using Complex = std::complex<Real>;

  /// The axes include x.
  RealFft(Stream& stream, Extents extents, AxisSet axes = all_axes);

  /// (nx / 2 + 1) ny nz
  [[nodiscard]] Index spectrum_size() const;

  void forward(Stream& stream, Span<const Real> values, Span<Complex> spectrum) const;
  /// Undoes `forward`. It works in the spectrum, and leaves no useful values there.
  void inverse(Stream& stream, Span<Complex> spectrum, Span<Real> values) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace fieldfare::kernels
