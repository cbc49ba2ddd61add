// One step of one pack, H and then E, in the vector registers of a CPU.
#pragma once

#include <utility>

#include "fieldfare/fdtd/stepping/cpu/row_kernel.hpp"
#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd::cpu {

template <InstructionSet kSet, class Number>
struct Simd {
  using Real = Number;
  using Launch = CpuLauncher<kSet>;
  using V [[gnu::vector_size(vector_bytes(kSet))]] = Real;
  static constexpr int width = vector_bytes(kSet) / sizeof(Real);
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
  bool medium = false;   ///< It has an electric medium.
  bool general = false;  ///< Nothing is known.

  [[nodiscard]] constexpr Variant in_x_layers() const { return {{true, layers[1], layers[2]}, mur, medium}; }
  [[nodiscard]] constexpr Variant with_medium() const { return {{layers[0], layers[1], layers[2]}, mur, true}; }
};

/// Adds to a pointer, and hides the sum from the optimiser. It would otherwise rebuild every address from the loop's
/// counter, with more offsets than there are registers.
template <class T>
FF_HD void bump(T*& pointer, Index by) {
  pointer += by;
  asm("" : "+r"(pointer));
}

/// Where the operands of a pack lie. It moves along the rows of a plane.
template <class S>
struct Cursor {
  using Real = typename S::Real;
  using V = typename S::V;

  V* fields;
  const V *above_y, *above_z, *below_y, *below_z;  ///< The fields of the neighbours.
  V* sums[3];
  const V* x_profiles;
  const Real* profiles[3]{};  ///< Of y and z.
  V behind[2]{};              ///< Hy and Hz of the pack before.
  Real factors[3][2]{};       ///< [y or z][electric], held so that they need not be read again after each store.
  bool layers[3]{};           ///< For the general variant alone, as are the next two.
  int step = 0;
  std::uint32_t first_state = 0;

  FF_HD Cursor(const Operands<Real>& operands, int pack, int y, int z) {
    const Layout& layout = operands.tables.layout;
    const auto at = [&](Index place) { return reinterpret_cast<V*>(operands.state + place); };
    const FieldStrides& strides = layout.fields;
    const Index here = strides.origin + z * strides.plane + y * strides.row + pack * strides.strip;
    fields = at(here);
    above_y = at(here + strides.row);
    below_y = at(here - strides.row);
    above_z = z + 1 < layout.nodes[2] ? at(here + strides.plane) : fields;  // Its factor is zero at the last plane.
    below_z = at(here - strides.plane);
    sums[0] = at(layout.interleaved_sums_at(0, pack, y, z));
    sums[1] = at(layout.interleaved_sums_at(1, pack, y, z));
    sums[2] = at(layout.interleaved_sums_at(2, pack, y, z));
    x_profiles = reinterpret_cast<const V*>(operands.profiles[0]) + Index{pack} * profile_count;
    profiles[1] = operands.profiles[1] + Index{y} * profile_count;
    profiles[2] = operands.profiles[2] + Index{z} * profile_count;
  }

  /// Fills the registers that are carried from pack to pack.
  FF_HD void load_carried() {
    behind[0] = fields[magnetic(1) - component_count], behind[1] = fields[magnetic(2) - component_count];
    factors[1][0] = profiles[1][over_cell], factors[1][1] = profiles[1][over_dual];
    factors[2][0] = profiles[2][over_cell], factors[2][1] = profiles[2][over_dual];
  }

  /// Passes that many packs of a row, and that many vectors of zeros.
  template <Variant kVariant>
  FF_HD void move(Index packs, Index gap = 0) {
    const Index vectors = packs * component_count + gap;
    bump(fields, vectors), bump(above_y, vectors), bump(above_z, vectors);
    bump(below_y, vectors), bump(below_z, vectors);
    if (kVariant.layers[0]) bump(sums[0], packs * sums_per_axis);
    if (kVariant.layers[1]) bump(sums[1], packs * sums_per_axis);
    if (kVariant.layers[2]) bump(sums[2], packs * sums_per_axis);
  }
};

/// The Cell of yee.hpp, for the update of one of the two fields.
template <class S, Variant kVariant, bool kElectric>
struct VectorCell {
  using Real = typename S::Real;
  using V = typename S::V;

  const Operands<Real>& operands;
  const Cursor<S>& at;
  Tag tag;
  int step = at.step;

  FF_HD bool has(Tag flag) const {
    return kVariant.general ? (tag & flag) != 0 : kVariant.medium && flag == has_electric_medium;
  }
  FF_HD bool records() const { return true; }
  static constexpr int state_stride = 1;
  FF_HD V* states(int row) const {
    return states_in_place<V>(operands.tables.layout, operands.state, at.first_state + 3 * row);
  }
  template <int kAxis>
  FF_HD auto profile(Profile which) const {
    if constexpr (kAxis == 0) {
      return at.x_profiles[which];
    } else {
      return at.profiles[kAxis][which];
    }
  }
  template <int kAxis, bool>
  FF_HD auto factor() const {
    if constexpr (kAxis == 0) {
      return at.x_profiles[kElectric ? over_dual : over_cell];
    } else {
      return at.factors[kAxis][kElectric];
    }
  }
  template <int kAxis>
  FF_HD bool absorbs() const {
    if (kVariant.general) return at.layers[kAxis];
    return kVariant.layers[kAxis] && (!kElectric || !kVariant.mur || operands.cpml[kAxis]);
  }
  template <int kAxis>
  FF_HD bool has_mur() const {
    return (kVariant.mur || kVariant.general) && operands.tables.layout.layers[kAxis].mur;
  }
  template <int kAxis>
  FF_HD V mur_factor(int which) const {
    const Layout& layout = operands.tables.layout;
    const std::size_t sums = reinterpret_cast<Real*>(at.sums[kAxis]) - (operands.state + layout.sums_origin[kAxis]);
    return load<V>(operands.tables.mur_factors[kAxis] + which * layout.sums_stride[kAxis] + sums / sums_per_axis);
  }
  template <int kAxis>
  FF_HD V sum(int number) const {
    return at.sums[kAxis][number];
  }
  template <int kAxis>
  FF_HD void set_sum(int number, const V& value) const {
    at.sums[kAxis][number] = value;
  }
};

/// E above the pack is still that of the step before, and H below it is already that of this step.
template <class S, Variant kVariant>
FF_HD void advance_pack(const Operands<typename S::Real>& operands, Cursor<S>& at, Tag tag) {
  using V = typename S::V;
  enum : int { ex, ey, ez, hx, hy, hz };
  constexpr auto lanes = std::make_integer_sequence<int, S::width>();
  V* fields = at.fields;
  const V* ahead = fields + component_count;
  V e[3] = {fields[ex], fields[ey], fields[ez]};
  V h[3] = {fields[hx], fields[hy], fields[hz]};

  const V of_e[3][2] = {{e[1] - window<1>(e[1], ahead[ey], lanes), e[2] - window<1>(e[2], ahead[ez], lanes)},
                        {e[2] - at.above_y[ez], e[0] - at.above_y[ex]},
                        {e[0] - at.above_z[ex], e[1] - at.above_z[ey]}};
  advance_field<false>(operands.tables, operands.batch, VectorCell<S, kVariant, false>{operands, at, tag}, h, of_e);
  fields[hx] = h[0], fields[hy] = h[1], fields[hz] = h[2];

  constexpr int last = S::width - 1;
  const V of_h[3][2] = {
      {h[1] - window<last>(at.behind[0], h[1], lanes), h[2] - window<last>(at.behind[1], h[2], lanes)},
      {h[2] - at.below_y[hz], h[0] - at.below_y[hx]},
      {h[0] - at.below_z[hx], h[1] - at.below_z[hy]}};
  at.behind[0] = h[1], at.behind[1] = h[2];
  advance_field<true>(operands.tables, operands.batch, VectorCell<S, kVariant, true>{operands, at, tag}, e, of_h);
  fields[ex] = e[0], fields[ey] = e[1], fields[ez] = e[2];
}

}  // namespace fieldfare::fdtd::cpu
