// How the fused pass presents a pack to the update of yee.hpp.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/fused_station.hpp"
#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd {

/// What a warp needs of the update in one plane. Common sets of needs have their own code, free of branches.
namespace needs {

inline constexpr unsigned x = 1, y = 2, z = 4;  ///< Absorbers.
inline constexpr unsigned medium = 8;           ///< Electric.
inline constexpr unsigned drive = 16;
inline constexpr unsigned circuit = 32;  ///< Electric.
/// Both of those at once, or records, magnetic media, or the end of a short pass.
inline constexpr unsigned anything = drive | circuit;
inline constexpr unsigned xy = x | y, xz = x | z, yz = y | z, xyz = xy | z;
inline constexpr unsigned x_medium = x | medium, y_medium = y | medium, xy_medium = xy | medium;
inline constexpr int bits = 6;
inline constexpr unsigned unknown = (1 << bits) - 1;

FF_DEVICE constexpr unsigned of_tags(Tag flags) {
  return ((flags & has_electric_medium) != 0 ? medium : 0) | ((flags & has_drive) != 0 ? drive : 0) |
         ((flags & has_circuit) != 0 ? circuit : 0) |
         ((flags & (has_record | has_magnetic_medium)) != 0 ? anything : 0);
}

/// Calls run<kNeeds>() with the one of kSets that is wanted, if there is one.
template <unsigned... kSets, class Run>
FF_DEVICE bool run_exact(unsigned wanted, Run run) {
  return ((wanted == kSets ? (run.template operator()<kSets>(), true) : false) || ...);
}

}  // namespace needs

/// Unless kNeeds has `anything`, all its choices are made at compile time.
template <class Real, FusedShape kShape, bool kMur, unsigned kNeeds>
struct FusedCell {
  using V = Pack<Real>;
  static constexpr bool general = (kNeeds & needs::anything) == needs::anything;

  const Station<Real, kShape, kMur>& station;
  int z;
  int age;
  unsigned wanted;  ///< What the plane really needs.
  Tag tag;
  int step;
  // New sums wait here for `store_sums`, since the compiler cannot move a load past a store to shared memory.
  mutable V sums[3][sums_per_axis] = {};
  mutable bool is_new[3][sums_per_axis] = {};

  FF_DEVICE bool has(Tag flag) const {
    if (flag == has_electric_medium) return general || (kNeeds & needs::medium) != 0;
    if (!general && (flag & has_drive) != 0) return (kNeeds & needs::drive) != 0;
    return (general || (flag == has_circuit && (kNeeds & needs::circuit) != 0)) && (tag & flag) != 0;
  }
  template <int kComponent>
  FF_DEVICE V drive() const {
    return station.drive(tag, kComponent, step);
  }
  FF_DEVICE States<V> states() const { return station.states(z, step); }
  FF_DEVICE bool records() const { return station.owns(z); }
  template <int kAxis>
  FF_DEVICE auto profile(Profile which) const {
    return station.template profile<kAxis>(which, z);
  }
  template <int kAxis, bool kElectric>
  FF_DEVICE auto factor() const {
    return station.template factor<kAxis>(kElectric, z);
  }
  template <int kAxis>
  FF_DEVICE bool absorbs() const {
    return ((kNeeds == needs::unknown ? wanted : kNeeds) >> kAxis & 1) != 0;
  }
  template <int kAxis>
  FF_DEVICE bool has_mur() const {
    return kMur;
  }
  template <int kAxis>
  FF_DEVICE V mur_factor(int which) const {
    return sum<kAxis>(sum_number(true, which));
  }
  template <int kAxis>
  FF_DEVICE V sum(int number) const {
    return station.sum(kAxis, number, age);
  }
  template <int kAxis>
  FF_DEVICE void set_sum(int number, V value) const {
    if (general) return store_sum(kAxis, number, value);
    sums[kAxis][number] = value;
    is_new[kAxis][number] = true;
  }

  FF_DEVICE void store_sums() const {
    FF_UNROLL for (int i = 0; i < 3 * sums_per_axis; ++i) {
      const int axis = i / sums_per_axis, number = i % sums_per_axis;
      if (is_new[axis][number]) store_sum(axis, number, sums[axis][number]);
    }
  }
  FF_DEVICE void store_sum(int axis, int number, V value) const {
    const bool holds_factor = holds_mur_factor(number) && station.at_mur_wall(axis, z);
    if (station.has_sums(axis) && !holds_factor) station.sum(axis, number, age) = value;
  }
};

}  // namespace fieldfare::fdtd
