// Where each number of a stepper's state lies: the six field components, the absorbers' sums, and the
// states of the circuits.
#pragma once

#include "fieldfare/base/portable.hpp"
#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// The places along an axis where absorbers lie: [0, lower) and [upper, end). Along x they are packs, else nodes.
struct Layers {
  int lower = 0;
  int upper = 0;
  int end = 0;
  bool mur = false;        ///< Either wall is a Mur wall.
  bool mur_walls[2] = {};  ///< The lower, the upper.
  bool mixed = false;      ///< One pack holds parts of both a Mur wall and a CPML.

  FF_HD bool contains(int i) const {
    return (unsigned(i) < unsigned(lower)) | (unsigned(i - upper) < unsigned(end - upper));
  }
  /// How many places in the layers come before i; for one inside them, its rank.
  FF_HD int before(int i) const {
    const int in_lower = i < 0 ? 0 : (i < lower ? i : lower);
    const int in_upper = (i < upper ? upper : (i < end ? i : end)) - upper;
    return in_lower + in_upper;
  }
  FF_HD int rank(int i) const { return i < lower ? i : i - upper + lower; }
  /// For a place in the layers that is not mixed.
  FF_HD bool at_mur_wall(int i) const { return i < lower ? mur_walls[0] : mur_walls[1]; }
  FF_HD int count() const { return lower + end - upper; }
};

/// A schedule's choice of how fields lie in memory, in numbers. Rows may be cut into strips of 2^strip_shift nodes.
struct FieldStrides {
  static constexpr int no_strips = 30;

  Index component = 0;
  Index row = 0;
  Index plane = 0;
  Index strip = 0;
  int strip_shift = no_strips;
  int sums_strip_shift = no_strips;  ///< The same for the absorbers' sums along y and z.
  Index origin = 0;                  ///< Of node (0, 0, 0), for schedules that keep zeros around the grid.
  Index size = 0;
  int state_group = 1;            ///< See `CircuitPlaces`.
  bool interleaved_sums = false;  ///< See `Layout::interleaved_sums_at`.
};

inline constexpr int sums_per_axis = 4;

/// A pack is `width` nodes in a row along x: what one thread or one vector instruction updates.
struct Layout {
  int nodes[3] = {};
  int width = 0;
  int packs = 0;         ///< In a row.
  int padded_packs = 0;  ///< The same, in whole strips.
  int padded_rows = 0;   ///< In a strip of sums.
  FieldStrides fields;
  Layers layers[3];
  Index sums_origin[3] = {};  ///< Each axis has four arrays of sums, numbered by `sum_number`.
  Index sums_stride[3] = {};
  Index circuits_origin = 0;
  int most_circuit_rows = 0;
  Index size = 0;

  FF_HD bool has_circuits() const { return most_circuit_rows > 0; }

  /// Of Ex at a node.
  FF_HD Index field_at(int x, int y, int z) const {
    return fields.origin + z * fields.plane + y * fields.row + (x >> fields.strip_shift) * fields.strip +
           (x & ((1 << fields.strip_shift) - 1));
  }

  /// Of a pack within one array of the sums of an axis. The pack must lie in that axis's layers.
  FF_HD Index in_layers(int axis, int pack, int y, int z) const {
    const Layers& along = layers[axis];
    const Index plane = axis == 2 ? along.rank(z) : z;
    if (axis == 0) return ((plane * nodes[1] + y) * along.count() + along.rank(pack)) * width;
    const int rows = axis == 1 ? along.count() : padded_rows;
    const int row_length = smaller(padded_packs * width, 1 << fields.sums_strip_shift);
    const int x = pack * width, in_strip = x & ((1 << fields.sums_strip_shift) - 1);
    return (plane * padded_packs * width + (x - in_strip)) * rows + Index{axis == 1 ? along.rank(y) : y} * row_length +
           in_strip;
  }

  FF_HD Index sum_at(int axis, int number, int pack, int y, int z) const {
    return sums_origin[axis] + number * sums_stride[axis] + in_layers(axis, pack, y, z);
  }

  /// In place of `sum_at`, for a schedule that keeps the four sums of a pack side by side, so that a CPU reads them
  /// as one stream. For a pack outside the layers it is where those of the next one inside them start.
  FF_HD Index interleaved_sums_at(int axis, int pack, int y, int z) const {
    const Layers& along = layers[axis];
    const Index earlier_packs =
        axis == 0   ? (Index{z} * nodes[1] + y) * along.count() + along.before(pack)
        : axis == 1 ? (Index{z} * along.count() + along.before(y)) * packs + (along.contains(y) ? pack : 0)
                    : Index{along.before(z)} * nodes[1] * packs + (along.contains(z) ? Index{y} * packs + pack : 0);
    return sums_origin[axis] + earlier_packs * sums_per_axis * width;
  }
};

/// An axis has a sum for each field that is updated, and for each of the two components that are differenced along
/// it: `which` is 0 for the component along the next axis, and 1 for the one after.
FF_HD constexpr int sum_number(bool electric, int which) { return (electric ? 2 : 0) + which; }

Layout make_layout(const Scheme& scheme, int width, const FieldStrides& fields);

/// Six arrays, each of rows padded to whole packs.
FieldStrides separate_arrays(const Int3& nodes, int width);

inline constexpr int narrow_strip_width = 4;
inline constexpr int strip_state_group = 8;  ///< A line of a GPU's cache.

/// Six arrays, with each plane cut into narrow strips. A narrow tile then reads a few long stretches of memory,
/// where whole rows would give it many short ones.
FieldStrides narrow_strips(const Int3& nodes);

}  // namespace fieldfare::fdtd
