// Where the lines of a pass lie in an array, and how a worker reaches their points.
#pragma once

#include <concepts>

#include "fieldfare/base/types.hpp"
#include "fieldfare/device/cache_hints.hpp"
#include "fieldfare/kernels/fft/butterflies.hpp"

namespace fieldfare::kernels::fft {

/// Distances count real numbers, whether the points are real or complex.
template <class Real>
struct Lines {
  Real* data;
  Index along;   ///< From point to point.
  Index across;  ///< From line to line.
  Index count;   ///< In a plane.
  Index plane = 0;
  Retention retention = Retention::normal;

  /// Whether a line's points lie closer together than the lines do.
  [[nodiscard]] FF_HD bool are_rows() const { return along <= across; }
};

/// Reads and writes as many lines as V has lanes. vector_cursor.hpp has the form for a CPU's vectors.
template <class V>
class Cursor;

/// A single line.
template <std::floating_point Real>
class Cursor<Real> {
 public:
  FF_HD Cursor(const Lines<Real>& lines, Index plane, Index line, Index /*step*/ = 1)
      : start_(lines.data + plane * lines.plane + (line < lines.count ? line : lines.count - 1) * lines.across),
        along_(lines.along),
        access_(lines.retention) {}

  [[nodiscard]] FF_HD Real real(int n) const { return access_.load(start_ + n * along_); }
  FF_HD void set_real(int n, Real value) const { access_.store(start_ + n * along_, value); }

  [[nodiscard]] FF_HD Point<Real> point(int n) const {
    Point<Real> value;
    access_.load_pair(start_ + n * along_, value.re, value.im);
    return value;
  }
  FF_HD void set_point(int n, Point<Real> value) const { access_.store_pair(start_ + n * along_, value.re, value.im); }

 private:
  Real* start_;
  Index along_;
  HintedAccess access_;
};

}  // namespace fieldfare::kernels::fft
