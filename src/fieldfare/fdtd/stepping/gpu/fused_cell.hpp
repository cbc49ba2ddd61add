// How the fused pass presents a pack to the update of yee.hpp.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/fused_station.hpp"
#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd {

/// Unless kNeeds has `anything`, all its choices are made at compile time.
template <class Real, FusedShape kShape, bool kMur, unsigned kNeeds, bool kHeldFactors>
struct FusedCell {
  using V = Pack<Real>;
  static constexpr bool general = (kNeeds & needs::anything) == needs::anything;
  /// All that its circuits or drives need is in shared memory.
  static constexpr bool held = !general && (kNeeds & needs::anything) != 0 && (kNeeds & needs::unheld) == 0;
  static constexpr int most_circuit_rows = !held ? 0 : ((kNeeds & needs::second_row) != 0 ? 2 : 1);

  const Station<Real, kShape, kMur>& station;
  int z;
  int age;
  unsigned layers;  ///< Those that the warp really lies in.
  Tag whole_tag;
  int step;
  Tag tag = general ? station.without_held_drives(whole_tag) : whole_tag;
  // New sums wait here for `store_sums`, since the compiler cannot move a load past a store to shared memory.
  mutable V sums[3][sums_per_axis] = {};
  mutable bool is_new[3][sums_per_axis] = {};

  FF_DEVICE bool has(Tag flag) const {
    if (flag == has_electric_medium) return general || (kNeeds & needs::medium) != 0;
    if (held && flag == has_circuit) return (kNeeds & needs::circuit) != 0;
    if (!general && (flag & has_drive) != 0) return (kNeeds & needs::drive) != 0;
    return (general || (flag == has_circuit && (kNeeds & needs::circuit) != 0)) && (tag & flag) != 0;
  }
  template <int kComponent>
  FF_DEVICE void add_drive(V& field) const {
    station.template add_drive<held>(whole_tag, kComponent, age, step, field);
  }
  FF_DEVICE Coefficients<Real> coefficients() const {
    return held ? station.common_coefficients() : station.coefficients(tag);
  }
  static constexpr int state_stride = kShape.threads;
  FF_DEVICE V* states(int row) const {
    return held ? station.held_states(row, age) : station.states(row, z, age, general && in_z_layer());
  }
  FF_DEVICE bool in_z_layer() const { return (layers & needs::z) != 0; }
  FF_DEVICE bool records() const { return station.owns(z); }
  template <int kAxis>
  FF_DEVICE auto profile(Profile which) const {
    return station.template profile<kAxis>(which, z);
  }
  template <int kAxis, bool kElectric>
  FF_DEVICE auto factor() const {
    return kHeldFactors ? station.template factor<kAxis>(kElectric, z)
                        : profile<kAxis>(kElectric ? over_dual : over_cell);
  }
  template <int kAxis>
  FF_DEVICE bool absorbs() const {
    return ((kNeeds == needs::unknown ? layers : kNeeds) >> kAxis & 1) != 0;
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
    return kAxis == 2 ? station.sum_or_zero(number, age, in_z_layer()) : station.sum(kAxis, number, age);
  }
  template <int kAxis>
  FF_DEVICE void set_sum(int number, V value) const {
    constexpr unsigned crowded = kMur ? needs::xy : needs::xy_drive;
    if ((kNeeds & needs::circuit) != 0 || (kNeeds & crowded) == crowded) return store_sum(kAxis, number, value);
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
    if (station.has_sums(axis) && !holds_factor && (axis != 2 || in_z_layer())) station.sum(axis, number, age) = value;
  }
};

}  // namespace fieldfare::fdtd
