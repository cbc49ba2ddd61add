// The passes of complex and real Fourier transforms.
#pragma once

#include "fieldfare/kernels/fft/pass.hpp"

namespace fieldfare::kernels::fft {

/// Complex lines, in space or as spectra.
template <class Number>
struct ComplexLines {
  using Real = Number;
  static constexpr int lines_in_one = 1;
  static constexpr bool mirrored = false;
  Lines<Real> lines;

  template <class V>
  struct Opened {
    Cursor<V> cursor;

    FF_HD static bool folded() { return false; }
    [[nodiscard]] FF_HD Point<V> load(int k) const { return cursor.point(k); }
    [[nodiscard]] FF_HD Point<V> load(Slot slot) const { return load(slot.n); }
    FF_HD void store(int k, Point<V> value) const { cursor.set_point(k, value); }
    FF_HD void store(Slot slot, Point<V> value) const { store(slot.n, value); }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {{lines, plane, line}};
  }
};

/// Real lines, two at a time as the real and imaginary parts of one. An odd line out stands for both.
template <class Number>
struct RealLines {
  using Real = Number;
  static constexpr int lines_in_one = 2;
  Lines<Real> lines;

  template <class V>
  struct Opened {
    Cursor<V> first, second;

    FF_HD static bool folded() { return false; }
    [[nodiscard]] FF_HD Point<V> load(Slot slot) const { return {first.real(slot.n), second.real(slot.n)}; }
    FF_HD void store(Slot slot, Point<V> value) const {
      first.set_real(slot.n, value.re);
      second.set_real(slot.n, value.im);
    }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {{lines, plane, 2 * line, 2}, {lines, plane, 2 * line + 1, 2}};
  }
};

/// The outputs 0 to length / 2 of each of the RealLines.
template <class Real>
struct HalfSpectra {
  static constexpr bool mirrored = true;
  Lines<Real> lines;

  template <class V>
  struct Opened {
    Cursor<V> first, second;

    template <bool kBack>
    FF_HD static Waves<V> rotated(Pair /*pair*/, Waves<V> waves) {
      return waves;
    }

    [[nodiscard]] FF_HD Waves<V> load(Pair pair) const {
      const Point<V> a = first.point(pair.low), b = second.point(pair.low);
      Waves<V> waves{{a.re, b.re}, {-a.im, -b.im}};
      if (pair.edge) waves.sine = {first.real(pair.high), second.real(pair.high)};
      return waves;
    }

    FF_HD void store(Pair pair, Waves<V> waves) const {
      const Point<V> re = scaled(waves.cosine, Real{0.5});
      Point<V> im = scaled(waves.sine, Real{-0.5});
      if (pair.edge) {
        first.set_point(pair.high, {-im.re, V{}});
        second.set_point(pair.high, {-im.im, V{}});
        im = {V{}, V{}};
      }
      first.set_point(pair.low, {re.re, im.re});
      second.set_point(pair.low, {re.im, im.im});
    }
  };
  template <class V>
  [[nodiscard]] FF_HD Opened<V> open(Index plane, Index line) const {
    return {{lines, plane, 2 * line, 2}, {lines, plane, 2 * line + 1, 2}};
  }
};

template <class Real, Course kCourse>
using ComplexPass = Pass<kCourse, ComplexLines<Real>, ComplexLines<Real>>;
template <class Real, Course kCourse>
using RealPass = Pass<kCourse, RealLines<Real>, HalfSpectra<Real>>;

template <class Real, Course kCourse>
struct Partners<RealPass<Real, kCourse>> {
  using Rows = RealPass<Real, kCourse>;
  using Columns = ComplexPass<Real, kCourse>;
};

}  // namespace fieldfare::kernels::fft
