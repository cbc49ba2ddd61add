// The passes between cells and the modes of one axis. All are real transforms, done two lines at a time as one
// complex FFT of the same length. Between walls they are cosine and sine transforms, after Makhoul: the line is
// folded on the way in, and each pair of outputs is rotated on the way out.
#pragma once

#include "fieldfare/device/reciprocal.hpp"
#include "fieldfare/kernels/fft/fourier_passes.hpp"

namespace fieldfare::kernels::poisson {

using fft::Course;
using fft::Cursor;
using fft::Lines;
using fft::Pair;
using fft::Point;
using fft::Slot;
using fft::Waves;

/// Between walls, the FFT takes the even cells in order and then the odd ones in reverse.
template <class Real>
struct Folding {
  int gap;  ///< From point to point in the FFT's lower half.
  int upper_origin, upper_gap;
  Real odd_sign;

  static Folding periodic() { return {1, 0, 1, 1}; }
  static Folding between_walls(int cells, bool negate_odd) { return {2, 2 * cells - 1, -2, Real(negate_odd ? -1 : 1)}; }

  [[nodiscard]] FF_HD Slot cell(Slot slot) const {
    const int beside = slot.reflected ? 1 : 0;
    return {slot.upper ? upper_origin - beside + slot.n * upper_gap : beside + slot.n * gap, false, false};
  }
  [[nodiscard]] FF_HD Real sign(Slot slot) const { return slot.upper != slot.reflected ? odd_sign : 1; }
};

/// fft::RealLines or fft::ComplexLines, folded.
template <class Straight>
struct FoldedLines : Straight {
  using Real = typename Straight::Real;
  Folding<Real> folding;

  template <class V>
  struct Opened {
    typename Straight::template Opened<V> straight;
    const Folding<Real>& folding;

    /// Only the cells of real rows share cache lines.
    [[nodiscard]] FF_HD bool folded() const { return Straight::lines_in_one == 2 && folding.gap == 2; }
    [[nodiscard]] FF_HD Point<V> load(Slot slot) const {
      return fft::scaled(straight.load(folding.cell(slot)), folding.sign(slot));
    }
    FF_HD void store(Slot slot, Point<V> value) const {
      straight.store(folding.cell(slot), fft::scaled(value, folding.sign(slot)));
    }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {Straight::template open<V>(plane, line), folding};
  }
};

/// From a pair's waves to the amplitudes of its modes, low and high, or back. They are the same on a periodic axis.
template <class Real>
struct Rotations {
  const Point<Real>* turns;

  template <bool kBack, class V>
  [[nodiscard]] FF_HD Waves<V> rotated(Pair pair, Waves<V> waves) const {
    if (turns == nullptr) return waves;
    const Point<Real> turn = turns[pair.low];
    const Real along = turn.re, aside = kBack ? -turn.im : turn.im;
    return {fft::scaled(waves.cosine, along) + fft::scaled(waves.sine, aside),
            fft::scaled(waves.sine, along) - fft::scaled(waves.cosine, aside)};
  }
};

/// The modes of real rows, with the two of each pair side by side as one complex point.
template <class Real>
struct RowModes {
  static constexpr bool mirrored = true;
  Lines<Real> lines;
  Rotations<Real> rotations;

  template <class V>
  struct Opened : Rotations<Real> {
    Cursor<V> first, second;

    [[nodiscard]] FF_HD Waves<V> load(Pair pair) const {
      const Point<V> a = first.point(pair.low), b = second.point(pair.low);
      return {{a.re, b.re}, {a.im, b.im}};
    }
    FF_HD void store(Pair pair, Waves<V> modes) const {
      first.set_point(pair.low, {modes.cosine.re, modes.sine.re});
      second.set_point(pair.low, {modes.cosine.im, modes.sine.im});
    }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {rotations, {lines, plane, 2 * line, 2}, {lines, plane, 2 * line + 1, 2}};
  }
};

/// The modes of two real columns that lie side by side.
template <class Real>
struct ColumnModes {
  static constexpr bool mirrored = true;
  Lines<Real> lines;
  Rotations<Real> rotations;

  template <class V>
  struct Opened : Rotations<Real> {
    Cursor<V> cursor;

    [[nodiscard]] FF_HD Waves<V> load(Pair pair) const { return {cursor.point(pair.low), cursor.point(pair.high)}; }
    FF_HD void store(Pair pair, Waves<V> modes) const {
      cursor.set_point(pair.high, modes.sine);
      cursor.set_point(pair.low, modes.cosine);
    }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {rotations, {lines, plane, line}};
  }
};

/// Divides the modes of the last axis by their eigenvalues, while they are in registers.
template <class Real>
struct ModeDivision {
  static constexpr bool mirrored = true;
  Lines<Real> lines;  ///< One point for each line: the eigenvalues of its two columns along the other axes.
  Rotations<Real> rotations;
  const Point<Real>* eigenvalues;  ///< Of each pair.

  template <class V>
  struct Opened : Rotations<Real> {
    Point<V> lateral;
    const Point<Real>* eigenvalues;

    [[nodiscard]] FF_HD Waves<V> filter(Pair pair, Waves<V> modes) const {
      const auto [low, high] = eigenvalues[pair.low];
      const Point<V> of_low = inverses(low, pair.edge);
      const Point<V> of_high = this->turns == nullptr && !pair.edge ? of_low : inverses(high, pair.edge);
      return {{modes.cosine.re * of_low.re, modes.cosine.im * of_low.im},
              {modes.sine.re * of_high.re, modes.sine.im * of_high.im}};
    }

    /// The constant mode, which only the edge can hold, is dropped.
    [[nodiscard]] FF_HD Point<V> inverses(Real eigenvalue, bool edge) const {
      const V a = lateral.re + eigenvalue, b = lateral.im + eigenvalue;
      if (edge) return {reciprocal_or_zero(a), reciprocal_or_zero(b)};
      return {reciprocal(a), reciprocal(b)};
    }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {rotations, Cursor<V>(lines, plane, line).point(0), eigenvalues};
  }
};

template <class Real, Course kCourse>
using RowPass = fft::Pass<kCourse, FoldedLines<fft::RealLines<Real>>, RowModes<Real>>;
template <class Real, Course kCourse>
using ColumnPass = fft::Pass<kCourse, FoldedLines<fft::ComplexLines<Real>>, ColumnModes<Real>>;
template <class Real>
using DivisionPass = fft::Pass<Course::there_and_back, FoldedLines<fft::ComplexLines<Real>>, ModeDivision<Real>>;

}  // namespace fieldfare::kernels::poisson

namespace fieldfare::kernels::fft {

template <class Real, Course kCourse>
struct Partners<poisson::RowPass<Real, kCourse>> {
  using Rows = poisson::RowPass<Real, kCourse>;
  using Columns = poisson::ColumnPass<Real, kCourse>;
};
template <class Real, Course kCourse>
struct Partners<poisson::ColumnPass<Real, kCourse>> : Partners<poisson::RowPass<Real, kCourse>> {};

}  // namespace fieldfare::kernels::fft
