// Small discrete Fourier transforms in registers: the only copy of the FFT's arithmetic. `V` is a real number on a
// GPU, and on a CPU a vector with one lane for each of several lines.
#pragma once

#include <numbers>
#include <utility>

#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels::fft {

template <class V>
using Point = KernelComplex<V>;

template <class Body, int... kIndices>
FF_HD void unrolled(const Body& body, std::integer_sequence<int, kIndices...> /*indices*/) {
  (body.template operator()<kIndices>(), ...);
}

/// Calls `body<i>()` for each i below `kCount`.
template <int kCount, class Body>
FF_HD void unrolled(const Body& body) {
  unrolled(body, std::make_integer_sequence<int, kCount>());
}

/// The radices that a stage is compiled for.
template <int... kRadices>
struct Radices {
  static constexpr int values[] = {kRadices...};

  /// Calls `body<radix>()`.
  template <class Body>
  FF_HD static void choose(int radix, const Body& body) {
    (void)((radix == kRadices && (body.template operator()<kRadices>(), true)) || ...);
  }
};

template <class V>
struct LaneTraits {
  using Real = std::remove_cvref_t<decltype(std::declval<V>()[0])>;
};
template <std::floating_point V>
struct LaneTraits<V> {
  using Real = V;
};
template <class V>
using LaneOf = typename LaneTraits<V>::Real;
template <class V>
inline constexpr int lanes_of = int{sizeof(V)} / int{sizeof(LaneOf<V>)};

/// cos(2 pi k / n), for 0 <= k, while compiling.
constexpr double cosine_of_turn(int k, int n) {
  const long double angle = 2 * std::numbers::pi_v<long double> * (k % n) / n - std::numbers::pi_v<long double>;
  long double term = 1, sum = 1;
  for (int power = 2; power < 50; power += 2) sum += term *= -angle * angle / (power * (power - 1));
  return static_cast<double>(-sum);
}
template <class Real, int kPart, int kWhole>
inline constexpr Real cosine = static_cast<Real>(cosine_of_turn(kPart, kWhole));
template <class Real, int kPart, int kWhole>
inline constexpr Real sine = cosine<Real, 4 * kPart + 3 * kWhole, 4 * kWhole>;

template <class V, class Factor>
FF_HD Point<V> scaled(Point<V> a, Factor factor) {
  return {a.re * factor, a.im * factor};
}

/// a w, or a times the conjugate of w on the way back.
template <bool kBack, class V, class Real>
FF_HD Point<V> turned(Point<V> a, Point<Real> w) {
  if constexpr (kBack)
    return {a.re * w.re + a.im * w.im, a.im * w.re - a.re * w.im};
  else
    return {a.re * w.re - a.im * w.im, a.im * w.re + a.re * w.im};
}

/// -i a, or i a on the way back.
template <bool kBack, class V>
FF_HD Point<V> quarter_turned(Point<V> a) {
  if constexpr (kBack)
    return {-a.im, a.re};
  else
    return {a.im, -a.re};
}

/// a exp(-2 pi i kPart / kWhole), with the other sign on the way back.
template <int kPart, int kWhole, bool kBack, class V>
FF_HD Point<V> turned_by(Point<V> a) {
  using Real = LaneOf<V>;
  if constexpr (kPart == 0) {
    return a;
  } else if constexpr (4 * kPart >= kWhole && kWhole % 4 == 0) {
    return turned_by<kPart - kWhole / 4, kWhole, kBack>(quarter_turned<kBack>(a));
  } else if constexpr (8 * kPart == kWhole) {
    return scaled(a + quarter_turned<kBack>(a), cosine<Real, 1, 8>);
  } else {
    return turned<kBack>(a, Point<Real>{cosine<Real, kPart, kWhole>, -sine<Real, kPart, kWhole>});
  }
}

/// Outputs k and n - k share their sums of cosines and of sines.
template <bool kBack, int kRadix, class V>
FF_HD void odd_butterfly(Point<V> (&v)[kRadix]) {
  using Real = LaneOf<V>;
  constexpr int half = kRadix / 2;
  const Point<V> first = v[0];
  Point<V> sums[half], differences[half];
  unrolled<half>([&]<int kJ>() FF_INLINED {
    sums[kJ] = v[kJ + 1] + v[kRadix - 1 - kJ];
    differences[kJ] = quarter_turned<kBack>(v[kJ + 1] - v[kRadix - 1 - kJ]);
    v[0] = v[0] + sums[kJ];
  });
  unrolled<half>([&]<int kK>() FF_INLINED {
    Point<V> even = first, odd;
    unrolled<half>([&]<int kJ>() FF_INLINED {
      even = even + scaled(sums[kJ], cosine<Real, (kJ + 1) * (kK + 1), kRadix>);
      const Point<V> term = scaled(differences[kJ], sine<Real, (kJ + 1) * (kK + 1), kRadix>);
      if constexpr (kJ == 0)
        odd = term;
      else
        odd = odd + term;
    });
    v[kK + 1] = even + odd;
    v[kRadix - 1 - kK] = even - odd;
  });
}

/// The radix of a composite butterfly's first stage, or the radix itself if it is prime.
constexpr int first_factor(int radix) {
  if (radix > 4 && radix % 4 == 0) return 4;
  int factor = 2;
  while (factor < radix && radix % factor != 0) ++factor;
  return factor;
}

/// v[k] = the sum of v[j] exp(-2 pi i j k / kRadix), with the other sign on the way back.
template <bool kBack, int kRadix, class V>
FF_HD void butterfly(Point<V> (&v)[kRadix]) {
  constexpr int rows = first_factor(kRadix), columns = kRadix / rows;
  if constexpr (kRadix == 2) {
    const Point<V> difference = v[0] - v[1];
    v[0] = v[0] + v[1];
    v[1] = difference;
  } else if constexpr (columns == 1) {
    odd_butterfly<kBack>(v);
  } else if constexpr (columns > 1) {
    Point<V> table[rows][columns];
    unrolled<columns>([&]<int kJ>() FF_INLINED {
      Point<V> column[rows];
      unrolled<rows>([&]<int kR>() FF_INLINED { column[kR] = v[kJ + columns * kR]; });
      butterfly<kBack>(column);
      unrolled<rows>([&]<int kR>() FF_INLINED { table[kR][kJ] = turned_by<kJ * kR, kRadix, kBack>(column[kR]); });
    });
    unrolled<rows>([&]<int kR>() FF_INLINED {
      butterfly<kBack>(table[kR]);
      unrolled<columns>([&]<int kJ>() FF_INLINED { v[kR + rows * kJ] = table[kR][kJ]; });
    });
  }
}

}  // namespace fieldfare::kernels::fft
