// One step of one pack, H and then E, in the vector registers of a CPU.
#pragma once

// Vectors are passed only to functions that are inlined, so their calling convention does not matter.
#pragma GCC diagnostic ignored "-Wpsabi"

#include <utility>

#include "fieldfare/fdtd/stepping/cpu/tile_kernel.hpp"
#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd::cpu {

template <InstructionSet kSet, class Number>
struct Simd {
  using Real = Number;
  using Launch = Launcher<kSet>;
  using V [[gnu::vector_size(vector_bytes(kSet))]] = Real;
  static constexpr int width = vector_bytes(kSet) / sizeof(Real);
  static constexpr int pack_size = component_count * width;
};

/// The vector that starts at lane `kFirst` of `low` and runs on into `high`.
template <int kFirst, class V, int... kLanes>
FF_HD V window(const V& low, const V& high, std::integer_sequence<int, kLanes...> /*lanes*/) {
  return __builtin_shufflevector(low, high, (kFirst + kLanes)...);
}

/// What is known about a pack when its code is compiled.
struct Variant {
  bool layers[3] = {};   ///< The axes in whose layers it lies.
  bool mur = false;      ///< Some of those may have a Mur wall.
  bool medium = false;   ///< It is not all vacuum.
  bool general = false;  ///< Nothing is known. Sites are few, so they are left to this variant.

  [[nodiscard]] constexpr Variant in_layers_of_x() const { return {{true, layers[1], layers[2]}, mur, medium}; }
  [[nodiscard]] constexpr Variant with_medium() const { return {{layers[0], layers[1], layers[2]}, mur, true}; }
};

/// Where the operands of a pack lie.
template <class Real>
struct Cursor {
  int pack, y, z, step;
  Real* fields;
  Index above[3];  ///< From `fields` to those of the neighbours.
  Index below[3];
  Real* sums[3];  ///< The first of the four, on axes in whose layers the pack lies.
  const Real* profiles[3];
};

/// The Cell of yee.hpp, for the update of one of the two fields.
template <class S, Variant kVariant, bool kElectric>
struct VectorCell {
  using Real = typename S::Real;
  using V = typename S::V;

  const Operands<Real>& operands;
  const Cursor<Real>& at;
  Tag tag;
  int step = at.step;

  FF_HD bool has(Tag flag) const {
    if (kVariant.general || (kVariant.medium && flag == has_magnetic_medium)) return (tag & flag) != 0;
    return kVariant.medium && flag == has_electric_medium;
  }
  FF_HD bool records() const { return true; }
  template <int kAxis>
  FF_HD auto profile(Profile which) const {
    if constexpr (kAxis == 0) {
      return load<V>(at.profiles[0] + which * S::width);
    } else {
      return at.profiles[kAxis][which];
    }
  }
  template <int kAxis, bool>
  FF_HD auto factor() const {
    return profile<kAxis>(kElectric ? over_dual : over_cell);
  }
  template <int kAxis>
  FF_HD bool absorbs() const {
    if (kVariant.general) return layout().layers[kAxis].contains(kAxis == 0 ? at.pack : (kAxis == 1 ? at.y : at.z));
    return kVariant.layers[kAxis] && (!kElectric || !kVariant.mur || operands.cpml[kAxis]);
  }
  template <int kAxis>
  FF_HD bool has_mur() const {
    return (kVariant.mur || kVariant.general) && layout().layers[kAxis].mur;
  }
  template <int kAxis>
  FF_HD V mur_factor(int which) const {
    const Index in_layers = at.sums[kAxis] - (operands.state + layout().sums_origin[kAxis]);
    return load<V>(operands.tables.mur_factors[kAxis] + which * layout().sums_stride[kAxis] + in_layers);
  }
  template <int kAxis>
  FF_HD V sum(int number) const {
    return load<V>(at.sums[kAxis] + number * layout().sums_stride[kAxis]);
  }
  template <int kAxis>
  FF_HD void set_sum(int number, const V& value) const {
    store(at.sums[kAxis] + number * layout().sums_stride[kAxis], value);
  }
  FF_HD const Layout& layout() const { return operands.tables.layout; }
};

/// Advances one field of a pack, given the other.
template <class S, Variant kVariant, bool kElectric, class Real, class V>
FF_HD void half_step(const Operands<Real>& operands, const Cursor<Real>& at, Tag tag, V (&field)[3],
                     const V (&other)[3]) {
  constexpr int width = S::width;
  constexpr auto lanes = std::make_integer_sequence<int, width>();
  const Real* others = at.fields + (kElectric ? 3 * width : 0);
  V differences[3][2];
#pragma GCC unroll 6
  for (int i = 0; i < 6; ++i) {
    const int axis = i / 2, component = next_axis(axis, i % 2 + 1);
    V beside = load<V>(others + (kElectric ? at.below : at.above)[axis] + component * width);
    if (axis == 0) {
      beside =
          kElectric ? window<width - 1>(beside, other[component], lanes) : window<1>(other[component], beside, lanes);
    }
    differences[axis][i % 2] = other[component] - beside;
  }
  const VectorCell<S, kVariant, kElectric> cell{operands, at, tag};
  advance_field<kElectric>(operands.tables, operands.batch, cell, field, differences);
}

/// E above the pack is still that of the step before, and H below it is already that of this step.
template <class S, Variant kVariant, class Real>
FF_HD void advance_pack(const Operands<Real>& operands, const Cursor<Real>& at, Tag tag) {
  using V = typename S::V;
  V* fields = reinterpret_cast<V*>(at.fields);
  V e[3] = {fields[0], fields[1], fields[2]};
  V h[3] = {fields[3], fields[4], fields[5]};
  half_step<S, kVariant, false>(operands, at, tag, h, e);
  fields[3] = h[0], fields[4] = h[1], fields[5] = h[2];
  half_step<S, kVariant, true>(operands, at, tag, e, h);
  fields[0] = e[0], fields[1] = e[1], fields[2] = e[2];
}

}  // namespace fieldfare::fdtd::cpu
