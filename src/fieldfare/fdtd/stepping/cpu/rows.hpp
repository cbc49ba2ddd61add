// The loops over a patch. Each level settles what it can, so that the innermost has no dead work. The variant that a
// pack takes depends on the pack alone, which is why the tiling cannot change the rounding.
#pragma once

#include "fieldfare/fdtd/stepping/cpu/vector_pack.hpp"

namespace fieldfare::fdtd::cpu {

template <class S>
struct AdvanceSite {
  FF_HD static void run(const Operands<typename S::Real>& operands, const Patch& patch, int pack, int y) {
    const Layers* layers = operands.tables.layout.layers;
    Cursor<S> at(operands, pack, y, patch.z);
    at.load_carried();
    at.layers[0] = layers[0].contains(pack);
    at.layers[1] = layers[1].contains(y);
    at.layers[2] = layers[2].contains(patch.z);
    at.step = patch.step;
    advance_pack<S, Variant{.general = true}>(operands, at, operands.tables.tag(pack, y, patch.z));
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
  const Tag* tag = row_tags + patch.packs.begin;

  template <Variant kVariant>
  FF_HD void advance_until(int end_pack) {
    for (const Tag* end = row_tags + end_pack; tag < end;) {
      if (*tag == 0) [[likely]] {
        do {
          advance_pack<S, kVariant>(operands, at, 0);
          next<kVariant>();
        } while (tag < end && *tag == 0);
      } else if ((*tag & has_site) == 0) {
        do {
          advance_pack<S, kVariant.with_medium()>(operands, at, *tag);
          next<kVariant>();
        } while (tag < end && *tag != 0 && (*tag & has_site) == 0);
      } else [[unlikely]] {
        S::Launch::template run<AdvanceSite<S>>(operands, patch, static_cast<int>(tag - row_tags), int{y});
        next<kVariant>();
        at.load_carried();
      }
    }
  }

  template <Variant kVariant>
  FF_HD void next() {
    bump(tag, 1);
    bump(at.x_profiles, profile_count);
    at.template move<kVariant>(1);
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
    Cursor<S> at(operands, begin, patch.rows.begin, patch.z);
    const auto* first_profiles = at.x_profiles;
    for (int y = patch.rows.begin; y < patch.rows.end; ++y) {
      patch.lookahead.fetch();
      at.x_profiles = first_profiles;
      at.load_carried();
      RowWalk<S> walk{operands, patch, at, y, tables.tags + tables.row_tags(y, patch.z)};
      // Twice round: the lower layer and the middle, then the upper layer and the pack of the last node.
      for (int layer_end = layers.lower, clear_end = layers.upper; walk.tag < walk.row_tags + end;) {
        walk.template advance_until<kRows.in_x_layers()>(std::min(end, layer_end));
        walk.template advance_until<kRows>(std::min(end, clear_end));
        layer_end = layers.end, clear_end = end;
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
