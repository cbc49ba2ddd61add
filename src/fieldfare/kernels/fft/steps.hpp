// The steps of a transform that work in place on one line of a tile. Forward stages decimate in frequency and leave
// the spectrum in digit-reversed order; backward stages are their adjoints, so nothing is ever reordered.
#pragma once

#include <bit>
#include <limits>

#include "fieldfare/base/types.hpp"
#include "fieldfare/kernels/fft/butterflies.hpp"

namespace fieldfare::kernels::fft {

/// The items of a step that one worker does.
struct Share {
  int first = 0;
  int stride = 1;
  int end = std::numeric_limits<int>::max();
};

/// Row r - 1 has the factor of each butterfly's output r.
template <class Real>
struct Twiddles {
  const Point<Real>* values;
  int row;
};

/// A butterfly's first point in the line, and its column of the twiddles.
struct alignas(8) Site {
  int place;
  int twiddle;
};

enum class Action { split, merge, multiply };

template <class Real>
struct Step {
  Action action;
  int radix;
  int items;  ///< Butterflies, or points to multiply.
  int reach;  ///< Between the points of a butterfly; or the points that have a factor, the rest becoming zero.
  const Site* sites;
  Twiddles<Real> twiddles;
};

/// A GPU has arithmetic to spare but no loads, so it reads only the rows of powers of two.
template <bool kBack, int kRadix, class V, class Real>
FF_HD void apply_twiddles(Point<V> (&v)[kRadix], Twiddles<Real> twiddles, int column) {
  Point<Real> powers[kRadix];
  unrolled<kRadix - 1>([&]<int kRow>() FF_INLINED {
    constexpr int power = kRow + 1, top = std::bit_floor(unsigned{power});
    if constexpr (power == top || lanes_of<V> > 1)
      powers[power] = twiddles.values[kRow * twiddles.row + column];
    else
      powers[power] = powers[top] * powers[power - top];
    v[power] = turned<kBack>(v[power], powers[power]);
  });
}

template <bool kBack, int kRadix, class V, class Real>
FF_HD void twiddled_butterfly(Point<V> (&v)[kRadix], Twiddles<Real> twiddles, int column) {
  if constexpr (kBack) apply_twiddles<kBack>(v, twiddles, column);
  butterfly<kBack>(v);
  if constexpr (!kBack) apply_twiddles<kBack>(v, twiddles, column);
}

template <int kRadix, class V>
FF_HD void read_points(Point<V> (&v)[kRadix], const Point<V>* from, int reach) {
  unrolled<kRadix>([&]<int kR>() FF_INLINED { v[kR] = from[Index{kR} * reach]; });
}

template <int kRadix, class V>
FF_HD void write_points(Point<V>* to, int reach, const Point<V> (&v)[kRadix]) {
  unrolled<kRadix>([&]<int kR>() FF_INLINED { to[Index{kR} * reach] = v[kR]; });
}

template <bool kBack, int kRadix, class V, class Real>
FF_HD void run_stage(const Step<Real> step, Point<V>* line, Share share) {
  FF_ROLLED for (int item = share.first; item < smaller(step.items, share.end); item += share.stride) {
    const Site site = step.sites[item];
    Point<V> v[kRadix];
    read_points(v, line + site.place, step.reach);
    twiddled_butterfly<kBack>(v, step.twiddles, site.twiddle);
    write_points(line + site.place, step.reach, v);
  }
}

/// The step, or its adjoint on the way back.
template <class Radices, class V, class Real>
FF_HD void run_step(const Step<Real>& step, bool back, Point<V>* line, Share share) {
  if (step.action == Action::multiply) {
    FF_ROLLED for (int item = share.first; item < smaller(step.items, share.end); item += share.stride) {
      if (item < step.reach) {
        const Point<Real> factor = step.twiddles.values[item];
        line[item] = turned<false>(line[item], Point<Real>{factor.re, back ? -factor.im : factor.im});
      } else {
        line[item] = {V{}, V{}};
      }
    }
  } else if ((step.action == Action::merge) == back) {
    Radices::choose(step.radix, [&]<int kRadix>() FF_INLINED { run_stage<false, kRadix>(step, line, share); });
  } else {
    Radices::choose(step.radix, [&]<int kRadix>() FF_INLINED { run_stage<true, kRadix>(step, line, share); });
  }
}

}  // namespace fieldfare::kernels::fft
