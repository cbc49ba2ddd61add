// The loops over a patch. Each level settles what it can, so that the innermost has no dead work. The variant that a
// pack takes depends on the pack alone, which is why the tiling cannot change the rounding.
#pragma once

#include "fieldfare/fdtd/stepping/cpu/vector_pack.hpp"

namespace fieldfare::fdtd::cpu {

/// The flags that are left to the general variant.
inline constexpr Tag uncommon = has_site | has_magnetic_medium | has_circuit;

/// A stretch of uncommon packs, kept out of line so that it takes no registers from the others.
template <class S>
struct AdvanceUncommon {
  FF_HD static void run(const Operands<typename S::Real>& operands, const Patch& patch, const Interval& packs, int y) {
    const Layers* layers = operands.tables.layout.layers;
    Cursor<S> at(operands, packs.begin, y, patch.z);
    at.load_carried();
    at.layers[0] = layers[0].contains(packs.begin);
    at.layers[1] = layers[1].contains(y);
    at.layers[2] = layers[2].contains(patch.z);
    at.step = patch.step;
    const auto& tables = operands.tables;
    const Tag* tags = tables.tags + tables.row_tags(y, patch.z);
    for (int pack = packs.begin; pack < packs.end; ++pack) {
      if ((tags[pack] & has_circuit) != 0) at.first_state = tables.first_state(pack, y, patch.z);
      advance_pack<S, Variant{.general = true}>(operands, at, tags[pack]);
      at.x_profiles += profile_count;
      at.template move<Variant{{true, true, true}}>(1);
    }
  }
};

/// Walks along one row.
template <class S>
struct RowWalk {
  const Operands<typename S::Real>& operands;
  const Patch& patch;
  Cursor<S>& at;
  int y;
  const Tag* row_tags;
  const Tag* tag;

  template <Variant kVariant>
  FF_HD void advance_until(int end_pack) {
    for (const Tag* end = row_tags + end_pack; tag < end;) {
      if (*tag == 0) [[likely]] {
        do {
          advance_pack<S, kVariant>(operands, at, 0);
          next<kVariant>();
        } while (tag < end && *tag == 0);
      } else if ((*tag & uncommon) == 0) {
        do {
          advance_pack<S, kVariant.with_medium()>(operands, at, *tag);
          next<kVariant>();
        } while (tag < end && (*tag & (uncommon | has_electric_medium)) == has_electric_medium);
      } else [[unlikely]] {
        const Tag* stop = tag + 1;
        while (stop < end && (*stop & uncommon) != 0) ++stop;
        const Interval packs{static_cast<int>(tag - row_tags), static_cast<int>(stop - row_tags)};
        S::Launch::template run<AdvanceUncommon<S>>(operands, patch, packs, int{y});
        next<kVariant>(packs.size());
        at.load_carried();
      }
    }
  }

  template <Variant kVariant>
  FF_HD void next(Index packs = 1) {
    bump(tag, packs);
    bump(at.x_profiles, packs * profile_count);
    at.template move<kVariant>(packs);
  }
};

template <class S, Variant kRows>
struct AdvanceRows {
  FF_HD static void run(const Operands<typename S::Real>& operands, const Patch& patch) {
    const auto& tables = operands.tables;
    const Layers layers = tables.layout.layers[0];
    const auto [begin, end] = patch.packs;
    const Index skipped = tables.layout.packs - (end - begin);
    const Index skipped_in_layers = layers.count() - (layers.before(end) - layers.before(begin));
    // The lower layer, the middle, the upper layer, and perhaps a pack that holds only the last node.
    const int stops[] = {std::min(end, layers.lower), std::min(end, layers.upper), std::min(end, layers.end), end};
    Cursor<S> at(operands, begin, patch.rows.begin, patch.z);
    const auto* first_profiles = at.x_profiles;
    for (int y = patch.rows.begin; y < patch.rows.end; ++y) {
      patch.lookahead.fetch();
      at.x_profiles = first_profiles;
      at.load_carried();
      const Tag* tags = tables.tags + tables.row_tags(y, patch.z);
      RowWalk<S> walk{operands, patch, at, y, tags, tags + begin};
      for (const int* stop = stops; walk.tag < tags + end; stop += 2) {
        walk.template advance_until<kRows.in_x_layers()>(stop[0]);
        walk.template advance_until<kRows>(stop[1]);
      }
      at.template move<kRows>(skipped, row_gap);
      bump(at.sums[0], skipped_in_layers * sums_per_axis);
      bump(at.profiles[1], profile_count);
    }
  }
};

template <class S, bool kInY, bool kInZ, bool kMur>
constexpr RowKernel<typename S::Real> rows_in =
    &S::Launch::template run<AdvanceRows<S, Variant{{false, kInY, kInZ}, kMur}>, Operands<typename S::Real>, Patch>;

template <class S, bool kMur>
constexpr RowKernel<typename S::Real> rows_by_layers[2][2] = {
    {rows_in<S, false, false, kMur>, rows_in<S, false, true, kMur>},
    {rows_in<S, true, false, kMur>, rows_in<S, true, true, kMur>}};

template <InstructionSet kSet, class Real>
RowKernel<Real> row_kernel(bool in_y_layers, bool in_z_layers, bool mur) {
  using S = Simd<kSet, Real>;
  // Allowing for a Mur wall costs about a tenth. Few processors are left with the baseline, so it saves the code.
  constexpr bool always_mur = kSet == InstructionSet::baseline;
  return (mur ? rows_by_layers<S, true> : rows_by_layers<S, always_mur>)[in_y_layers][in_z_layers];
}

}  // namespace fieldfare::fdtd::cpu
