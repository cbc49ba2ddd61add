// The first and last stages of a transform, which work between an array and a tile. All else that a pass does to its
// points is fused into them, by the two classes through which they see the array:
//
//   a line in space      load(slot), store(slot, point) and folded();
//   a line's spectrum    load(k), store(k, point); or, if it is `mirrored`, rotated(pair, waves), which gives
//                        the pair's modes, and load(pair), store(pair, modes) or filter(pair, modes).
#pragma once

#include "fieldfare/kernels/fft/line_plan.hpp"

namespace fieldfare::kernels::fft {

enum class Course { forward, backward, there_and_back };

/// Point n of a line in space, or point length - 1 - n if `reflected`.
struct Slot {
  int n;
  bool upper;  ///< 2 n >= length, which is mostly known while compiling.
  bool reflected;
};

/// Two outputs that mirror each other; `low` is below (length + 1) / 2. Outputs 0 and length / 2 have no such
/// partners, and make the `edge` pair together. If the length is odd, one output is paired with itself.
struct Pair {
  int low, high;
  bool edge;
};

FF_HD Pair pair_at(int low, int length, int shift) {
  if (low + shift > 0) return {low, length - shift - low, false};
  return {0, length % 2 == 0 ? length / 2 : 0, true};
}

/// Twice the sums of a line's points times the cosines and the sines of one frequency; for the edge pair, twice the two
/// outputs. The real and the imaginary parts of the line do not mix in them.
template <class V>
struct Waves {
  Point<V> cosine, sine;
};

template <class V>
FF_HD Waves<V> to_waves(Pair pair, Point<V> low, Point<V> high) {
  if (pair.edge) return {low + low, high + high};
  return {low + high, quarter_turned<true>(low - high)};
}

/// Gives twice what `to_waves` took.
template <class V>
FF_HD void from_waves(Pair pair, Waves<V> waves, Point<V>& low, Point<V>& high) {
  const Point<V> odd = quarter_turned<false>(waves.sine);
  low = pair.edge ? waves.cosine : waves.cosine + odd;
  high = pair.edge ? waves.sine : waves.cosine - odd;
}

/// Calls `fetch(points, item)` for several items before `use(points, item)`, to keep enough loads in flight.
template <class Ends, int kPoints, class Held, class Fetch, class Use>
FF_HD void in_batches(Share share, int items, const Fetch& fetch, const Use& use) {
  constexpr int batch = larger(1, smaller(8, Ends::points_in_flight / kPoints));
  items = smaller(items, share.end);
  FF_ROLLED for (int first = share.first; first < items; first += batch * share.stride) {
    Held held[batch];
    unrolled<batch>([&]<int kI>() FF_INLINED {
      const int item = first + kI * share.stride;
      fetch(held[kI], item < items ? item : first);
    });
    unrolled<batch>([&]<int kI>() FF_INLINED {
      if (const int item = first + kI * share.stride; item < items) use(held[kI], item);
    });
  }
}

/// Where a worker of the outer stage finds its points. Usually item j takes the points j + r length / kRadix. A
/// `folded` line keeps points n and length - 1 - n side by side. There odd items take the mirror images of their even
/// neighbours' points, so that together they use whole cache lines.
template <int kRadix>
struct OuterButterfly {
  int length, first;
  bool reflected;

  FF_HD OuterButterfly(int length, int item, bool folded)
      : length(length),
        first(folded && kRadix % 2 == 0 ? item >> 1 : item),
        reflected(folded && kRadix % 2 == 0 && (item & 1) != 0) {}

  [[nodiscard]] FF_HD int index() const { return reflected ? length / kRadix - 1 - first : first; }
  [[nodiscard]] FF_HD Slot slot(int r) const {
    const int n = first + r * (length / kRadix);
    return {n, kRadix % 2 == 0 ? 2 * r >= kRadix : 2 * n >= length, reflected};
  }
  /// Between the order of the slots and that of the butterfly.
  template <class V>
  FF_HD void reorder(Point<V> (&v)[kRadix]) const {
    if (!reflected) return;
    unrolled<kRadix / 2>([&]<int kR>() FF_INLINED {
      const Point<V> low = v[kR];
      v[kR] = v[kRadix - 1 - kR];
      v[kRadix - 1 - kR] = low;
    });
  }
};

template <class Ends, bool kBack, int kRadix, class Space, class V, class Real>
FF_HD void outer_stage(const EndStages<Real>& stages, const Space& space, Point<V>* line, Share share, Real scale) {
  using Points = Point<V>[kRadix];
  const int items = stages.length / kRadix;
  if constexpr (kBack) {
    FF_ROLLED for (int item = share.first; item < smaller(items, share.end); item += share.stride) {
      const OuterButterfly<kRadix> which(stages.length, item, space.folded());
      Points v;
      read_points(v, line + which.index(), stages.outer_reach);
      twiddled_butterfly<true>(v, stages.outer_twiddles, which.index());
      which.reorder(v);
      unrolled<kRadix>([&]<int kR>() FF_INLINED { space.store(which.slot(kR), scaled(v[kR], scale)); });
    }
  } else {
    const auto fetch = [&](Points& v, int item) FF_INLINED {
      const OuterButterfly<kRadix> which(stages.length, item, space.folded());
      unrolled<kRadix>([&]<int kR>() FF_INLINED { v[kR] = space.load(which.slot(kR)); });
    };
    in_batches<Ends, kRadix, Points>(share, items, fetch, [&](Points& v, int item) FF_INLINED {
      const OuterButterfly<kRadix> which(stages.length, item, space.folded());
      which.reorder(v);
      twiddled_butterfly<false>(v, stages.outer_twiddles, which.index());
      write_points(line + which.index(), stages.outer_reach, v);
    });
  }
}

template <class Ends, bool kBack, int kRadix, class Spectrum, class V, class Real>
FF_HD void inner_stage(const EndStages<Real>& stages, const Spectrum& spectrum, Point<V>* line, Share share) {
  using Points = Point<V>[kRadix];
  const int items = stages.length / kRadix;
  if constexpr (kBack) {
    const auto fetch = [&](Points& v, int item) FF_INLINED {
      unrolled<kRadix>([&]<int kR>() FF_INLINED { v[kR] = spectrum.load(item + kR * items); });
    };
    in_batches<Ends, kRadix, Points>(share, items, fetch, [&](Points& v, int item) FF_INLINED {
      butterfly<true>(v);
      write_points(line + stages.places[item], 1, v);
    });
  } else {
    FF_ROLLED for (int item = share.first; item < smaller(items, share.end); item += share.stride) {
      Points v;
      read_points(v, line + stages.places[item], 1);
      butterfly<false>(v);
      unrolled<kRadix>([&]<int kR>() FF_INLINED { spectrum.store(item + kR * items, v[kR]); });
    }
  }
}

/// Two inner butterflies whose outputs mirror each other, so that pairs form in registers.
template <int kRadix, class V>
struct MirroredButterflies {
  static constexpr int half = kRadix / 2;
  Point<V> a[kRadix], b[kRadix];

  /// `of` says which two they are, among length / kRadix. Calls `visit(pair, low, high)`.
  template <class Visit>
  FF_HD void for_each_pair(Pair of, int length, int shift, const Visit& visit) {
    if constexpr (kRadix == 1) visit(of, a[0], b[0]);
    unrolled<half>([&]<int kR>() FF_INLINED {
      const int in_a = of.low + kR * (length / kRadix), in_b = of.high + kR * (length / kRadix);
      const bool edge = kR == 0 && of.edge;
      visit(Pair{in_a, edge ? length / 2 : length - shift - in_a, edge}, a[kR], b[kRadix - 1 - kR]);
      visit(Pair{in_b, length - shift - in_b, false}, b[kR], a[kRadix - 1 - kR]);
    });
  }

  /// The two butterflies of the edge mirror themselves instead. This moves their upper outputs to where
  /// `for_each_pair` looks for them, or back.
  template <bool kBack>
  FF_HD void trade_halves() {
    const MirroredButterflies old = *this;
    unrolled<half>([&]<int kR>() FF_INLINED {
      constexpr int upper = half + kR, next = half + (kR + 1) % half;
      a[kBack ? next : upper] = old.b[upper];
      b[upper] = old.a[kBack ? upper : next];
    });
  }

  FF_HD void take_from_line(Pair of, const int* places, const Point<V>* line) {
    read_points(a, line + places[of.low], 1);
    read_points(b, line + places[of.high], 1);
    butterfly<false>(a);
    butterfly<false>(b);
    if (of.edge) trade_halves<false>();
  }

  FF_HD void give_to_line(Pair of, const int* places, Point<V>* line) {
    if (of.edge) trade_halves<true>();
    butterfly<true>(a);
    butterfly<true>(b);
    write_points(line + places[of.high], 1, b);
    write_points(line + places[of.low], 1, a);
  }
};

template <class Ends, Course kCourse, int kRadix, class Spectrum, class V, class Real>
FF_HD void mirrored_inner_stage(const EndStages<Real>& stages, const Spectrum& spectrum, Point<V>* line, Share share) {
  using Both = MirroredButterflies<kRadix, V>;
  const int butterflies = stages.length / kRadix, items = (butterflies + 1) / 2;
  const auto which = [&](int item) FF_INLINED { return pair_at(item, butterflies, stages.shift); };
  const auto for_pairs = [&](Both& both, int item, const auto& visit)
                             FF_INLINED { both.for_each_pair(which(item), stages.length, stages.shift, visit); };
  const auto take_modes = [&](Pair pair, Waves<V> modes, Point<V>& low, Point<V>& high)
                              FF_INLINED { from_waves(pair, spectrum.template rotated<true>(pair, modes), low, high); };
  if constexpr (kCourse == Course::backward) {
    const auto fetch = [&](Both& both, int item) FF_INLINED {
      for_pairs(both, item, [&](Pair pair, Point<V>& low, Point<V>& high) FF_INLINED {
        const Waves<V> modes = spectrum.load(pair);
        low = modes.cosine, high = modes.sine;
      });
    };
    in_batches<Ends, 2 * kRadix, Both>(share, items, fetch, [&](Both& both, int item) FF_INLINED {
      for_pairs(both, item,
                [&](Pair pair, Point<V>& low, Point<V>& high) FF_INLINED { take_modes(pair, {low, high}, low, high); });
      both.give_to_line(which(item), stages.places, line);
    });
  } else {
    FF_ROLLED for (int item = share.first; item < smaller(items, share.end); item += share.stride) {
      Both both;
      both.take_from_line(which(item), stages.places, line);
      for_pairs(both, item, [&](Pair pair, Point<V>& low, Point<V>& high) FF_INLINED {
        const Waves<V> modes = spectrum.template rotated<false>(pair, to_waves(pair, low, high));
        if constexpr (kCourse == Course::forward)
          spectrum.store(pair, modes);
        else
          take_modes(pair, spectrum.filter(pair, modes), low, high);
      });
      if constexpr (kCourse == Course::there_and_back) both.give_to_line(which(item), stages.places, line);
    }
  }
}

}  // namespace fieldfare::kernels::fft
