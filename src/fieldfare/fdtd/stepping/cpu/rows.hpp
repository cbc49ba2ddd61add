// The loops inside a tile. Each level settles what it can, so that the innermost has no dead work.
#pragma once

#include "fieldfare/fdtd/stepping/cpu/vector_pack.hpp"

namespace fieldfare::fdtd::cpu {

/// Rows of one plane, for one step.
struct Patch {
  Interval packs;
  Interval rows;
  int z;
  int step;
};

template <class S, class Real>
FF_HD Cursor<Real> locate(const Operands<Real>& operands, int pack, int y, int z, int step) {
  const Layout& layout = operands.tables.layout;
  const FieldStrides& strides = layout.fields;
  const Index row = strides.origin + z * strides.plane + y * strides.row;
  const Index here = row + pack * S::pack_size;
  const int rank = layout.layers[0].before(pack);
  const Index sums_of_x = ((Index{z} * layout.nodes[1] + y) * layout.layers[0].count() + rank) * S::width;
  return {.pack = pack,
          .y = y,
          .z = z,
          .step = step,
          .fields = operands.state + here,
          .above = {pack + 1 < layout.packs ? S::pack_size : -here, y + 1 < layout.nodes[1] ? strides.row : -row,
                    z + 1 < layout.nodes[2] ? strides.plane : -row},
          .below = {pack > 0 ? -S::pack_size : -here, y > 0 ? -strides.row : -row, z > 0 ? -strides.plane : -row},
          .sums = {operands.state + layout.sums_origin[0] + sums_of_x, operands.state + layout.sum_at(1, 0, pack, y, z),
                   operands.state + layout.sum_at(2, 0, pack, y, z)},
          .profiles = {operands.profiles[0] + pack * profile_count * S::width, operands.profiles[1] + y * profile_count,
                       operands.profiles[2] + z * profile_count}};
}

template <class S>
struct AdvanceSite {
  FF_HD static void run(const Operands<typename S::Real>& operands, int pack, int y, int z, int step) {
    advance_pack<S, Variant{.general = true}>(operands, locate<S>(operands, pack, y, z, step),
                                              operands.tables.tag(pack, y, z));
  }
};

/// Rows that lie in the same layers of y and z.
template <class S, Variant kRows>
struct AdvanceRows {
  using Real = typename S::Real;

  template <Variant kVariant>
  FF_HD static void advance_until(const Operands<Real>& operands, Cursor<Real>& at, const Tag* tags, int end) {
    while (at.pack < end) {
      const Tag tag = tags[at.pack];
      at.above[0] = at.pack + 1 < operands.tables.layout.packs ? S::pack_size : 0;
      if (tag == 0) {
        advance_pack<S, kVariant>(operands, at, tag);
      } else if ((tag & has_site) == 0) {
        advance_pack<S, kVariant.with_medium()>(operands, at, tag);
      } else [[unlikely]] {
        S::Launch::template run<AdvanceSite<S>>(operands, int{at.pack}, int{at.y}, int{at.z}, int{at.step});
      }
      ++at.pack;
      at.fields += S::pack_size;
      at.below[0] = -S::pack_size;
      at.profiles[0] += profile_count * S::width;
      if (kVariant.layers[0]) at.sums[0] += S::width;
      if (kVariant.layers[1]) at.sums[1] += S::width;
      if (kVariant.layers[2]) at.sums[2] += S::width;
    }
  }

  FF_HD static void run(const Operands<Real>& operands, const Patch& patch) {
    const Tables<Real>& tables = operands.tables;
    const Layers& layers = tables.layout.layers[0];
    const int end = patch.packs.end;
    for (int y = patch.rows.begin; y < patch.rows.end; ++y) {
      Cursor<Real> at = locate<S>(operands, patch.packs.begin, y, patch.z, patch.step);
      const Tag* tags = tables.tags + tables.row_tags(y, patch.z);
      int layer_end = layers.lower, clear_end = layers.upper;
      while (at.pack < end) {
        advance_until<kRows.in_layers_of_x()>(operands, at, tags, std::min(end, layer_end));
        advance_until<kRows>(operands, at, tags, std::min(end, clear_end));
        layer_end = layers.end, clear_end = end;
      }
    }
  }
};

template <class S, bool kInY, bool kInZ, class Real>
void advance_rows(const Operands<Real>& operands, const Patch& patch) {
  const Layers* layers = operands.tables.layout.layers;
  if (layers[0].mur || (kInY && layers[1].mur) || (kInZ && layers[2].mur)) {
    S::Launch::template run<AdvanceRows<S, Variant{{false, kInY, kInZ}, true}>>(operands, patch);
  } else {
    S::Launch::template run<AdvanceRows<S, Variant{{false, kInY, kInZ}}>>(operands, patch);
  }
}

template <class S, bool kInZ, class Real>
void advance_patch(const Operands<Real>& operands, Patch patch) {
  const Layers& layers = operands.tables.layout.layers[1];
  const Interval rows = patch.rows;
  const auto narrow_to = [&](int begin, int end) { return !(patch.rows = rows.within({begin, end})).empty(); };
  if (narrow_to(0, layers.lower)) advance_rows<S, true, kInZ>(operands, patch);
  if (narrow_to(layers.lower, layers.upper)) advance_rows<S, false, kInZ>(operands, patch);
  if (narrow_to(layers.upper, layers.end)) advance_rows<S, true, kInZ>(operands, patch);
  if (narrow_to(layers.end, operands.tables.layout.nodes[1])) advance_rows<S, false, kInZ>(operands, patch);
}

/// A front moves up along z with each step one plane behind the step before, so only those planes need the cache.
template <InstructionSet kSet, class Real>
void advance_tile(const Operands<Real>& operands, const Tile& tile) {
  using S = Simd<kSet, Real>;
  const Layout& layout = operands.tables.layout;
  for (int front = tile.places[2].begin; front < tile.places[2].end; ++front) {
    const Interval lags =
        Interval{0, tile.steps.end - tile.steps.begin}.within({front + 1 - layout.nodes[2], front + 1});
    for (int lag = lags.begin; lag < lags.end; ++lag) {
      const Patch patch{tile.places[0].lowered(lag).within({0, layout.packs}), tile.places[1].lowered(lag), front - lag,
                        tile.steps.begin + lag};
      if (patch.packs.empty()) continue;
      if (layout.layers[2].contains(patch.z)) {
        advance_patch<S, true>(operands, patch);
      } else {
        advance_patch<S, false>(operands, patch);
      }
    }
  }
}

}  // namespace fieldfare::fdtd::cpu
