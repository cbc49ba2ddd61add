#pragma once

#include <algorithm>
#include <cstring>

#include "fieldfare/kernels/fft/lines.hpp"

namespace fieldfare::kernels::fft {

/// One line for each lane of a CPU's vector: `line`, `line + step` and so on. Lanes beyond the last line repeat it.
template <class V>
class Cursor {
  using Real = LaneOf<V>;
  static constexpr int lanes = lanes_of<V>;
  using EachLane = std::make_integer_sequence<int, lanes>;

 public:
  FF_HD Cursor(const Lines<Real>& lines, Index plane, Index line, Index step = 1)
      : start_(lines.data + plane * lines.plane),
        along_(lines.along),
        adjacent_(step * lines.across == 2 && line + (lanes - 1) * step < lines.count) {
    for (int lane = 0; lane < lanes; ++lane) {
      offsets_[lane] = std::min(line + lane * step, lines.count - 1) * lines.across;
    }
  }

  [[nodiscard]] FF_HD V real(int n) const { return gather(at(n), EachLane()); }
  FF_HD void set_real(int n, V value) const { scatter(at(n), value); }

  [[nodiscard]] FF_HD Point<V> point(int n) const {
    if (!adjacent_) return {gather(at(n), EachLane()), gather(at(n) + 1, EachLane())};
    V low, high;
    std::memcpy(&low, at(n) + offsets_[0], sizeof(V));
    std::memcpy(&high, at(n) + offsets_[0] + lanes, sizeof(V));
    return {every_other<0>(low, high, EachLane()), every_other<1>(low, high, EachLane())};
  }

  FF_HD void set_point(int n, Point<V> value) const {
    if (!adjacent_) return scatter(at(n), value.re), scatter(at(n) + 1, value.im);
    const V low = interleaved<0>(value, EachLane()), high = interleaved<lanes / 2>(value, EachLane());
    std::memcpy(at(n) + offsets_[0], &low, sizeof(V));
    std::memcpy(at(n) + offsets_[0] + lanes, &high, sizeof(V));
  }

 private:
  [[nodiscard]] FF_HD Real* at(int n) const { return start_ + n * along_; }

  template <int... kLanes>
  FF_HD V gather(const Real* from, std::integer_sequence<int, kLanes...> /*lanes*/) const {
    return V{from[offsets_[kLanes]]...};
  }
  FF_HD void scatter(Real* to, V value) const {
    unrolled<lanes>([&]<int kLane>() FF_INLINED { to[offsets_[kLane]] = value[kLane]; });
  }
  template <int kFirst, int... kLanes>
  FF_HD static V every_other(V low, V high, std::integer_sequence<int, kLanes...> /*lanes*/) {
    return __builtin_shufflevector(low, high, (kFirst + 2 * kLanes)...);
  }
  template <int kFirst, int... kLanes>
  FF_HD static V interleaved(Point<V> value, std::integer_sequence<int, kLanes...> /*lanes*/) {
    return __builtin_shufflevector(value.re, value.im, (kFirst + kLanes / 2 + kLanes % 2 * lanes)...);
  }

  Real* start_;
  Index along_;
  bool adjacent_;  ///< The lanes' complex points fill two vectors.
  Index offsets_[lanes];
};

}  // namespace fieldfare::kernels::fft
