// What the planner and the kernel of the fused schedule agree on: a tile, and how it uses shared memory.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/fdtd/stepping/gpu/drive_sums.hpp"
#include "fieldfare/fdtd/stepping/gpu/fused_needs.hpp"
#include "fieldfare/fdtd/stepping/gpu/sum_slots.hpp"

namespace fieldfare::fdtd {

/// A stretch of one axis that a tile owns, and the wider one that it loads. There is no halo beyond the grid.
struct Stretch {
  int first = 0;
  int own_first = 0;
  int own_end = 0;
  int end = 0;

  FF_HD bool owns(int i) const { return (i >= own_first) & (i < own_end); }
  FF_HD bool loads(int i) const { return i >= first && i < end; }
  FF_HD int size() const { return end - first; }
  FF_HD int in_layers(const Layers& layers) const { return layers.before(end) - layers.before(first); }
};

/// What a tile keeps in the ring for planes outside the absorbers along z, in place of their sums: the first rows of
/// each pack's circuits, or else the sums of drives. Other rows wait in scratch, and other drives stay where they are.
struct Room {
  int circuit_rows = 0;
  int drive_packs = 0;
  int scratch = 0;  ///< Its first plane there.
};

/// The work of one block in one pass. Along x it counts packs.
struct Tile {
  Stretch along[3];
  Room room{};
  int first_turn = 0;

  FF_HD int turns(int depth) const { return along[2].own_end + depth - along[2].first; }
};

inline constexpr int field_drive_packs = DriveSums<float>::site_packs / 2;
/// What the drives of a pack take in the ring. The odd one spreads them over the banks.
FF_HD constexpr int held_drive_packs(Tag tag) {
  return (tag & has_drive) == 0 ? 0 : ((tag & has_drive) == has_drive ? 2 : 1) * field_drive_packs + 1;
}

/// The form of a fused kernel, and where the parts of its shared memory start, in packs.
struct FusedShape {
  int width;  ///< Nodes in a pack.
  int depth;  ///< Steps in a pass.
  int lanes;  ///< Packs across a tile.
  int threads;
  int most_planes;  ///< That a tile owns. Taller tiles start less often, but drift apart and share less in L2.

  FF_HD constexpr int rows() const { return threads / lanes; }
  FF_HD constexpr int warp_rows() const { return warp_size / lanes; }
  // Within a warp, threads follow memory: across a strip, then along y, then to the next strip. Copies to shared
  // memory run at half the speed in any other order.
  FF_HD constexpr int strip_lanes() const { return narrow_strip_width / width; }
  FF_HD constexpr int strip_threads() const { return strip_lanes() * warp_rows(); }
  FF_HD constexpr int lane_of(int thread) const {
    return thread % warp_size / strip_threads() * strip_lanes() + thread % strip_lanes();
  }
  FF_HD constexpr int row_of(int thread) const {
    return thread / warp_size * warp_rows() + thread % strip_threads() / strip_lanes();
  }
  FF_HD constexpr int thread_at(int lane, int row) const {
    return row / warp_rows() * warp_size + lane / strip_lanes() * strip_threads() + row % warp_rows() * strip_lanes() +
           lane % strip_lanes();
  }
  FF_HD constexpr int threads_of(int rows) const { return divide_up(rows, warp_rows()) * warp_size; }

  FF_HD constexpr int inbox(int component) const { return component * threads; }
  FF_HD constexpr int channel(int number) const { return inbox(component_count) + number * (threads + warp_size); }
  /// [profile][lane]
  FF_HD constexpr int x_profiles() const { return channel(2 * depth + 1); }
  /// [profile][row], in numbers
  FF_HD constexpr int y_profiles() const { return x_profiles() + profile_count * lanes; }
  /// [plane][profile], in numbers
  FF_HD constexpr int z_profiles() const { return y_profiles() + profile_count * rows() / width; }
  FF_HD constexpr int profile_planes() const { return most_planes + 3 * depth; }
  FF_HD constexpr int turns() const { return z_profiles() + profile_planes() * profile_count / width; }
  FF_HD constexpr int tag_inbox() const { return turns() + divide_up(profile_planes(), 4); }
  /// After the tags come three more words a thread: where the states of circuits are, for the next plane, and by
  /// turns for the one that will be delivered with it.
  FF_HD constexpr int room() const { return tag_inbox() + threads; }
  /// The packs that the drives of the newest plane have taken in the ring.
  FF_HD constexpr int drive_count() const { return room() + 1; }
  /// They stand in for a slot of sums.
  FF_HD constexpr int zeros() const { return drive_count() + 1; }
  // The common part of the coefficients.
  FF_HD constexpr int responses() const { return zeros() + slot_packs(1); }
  FF_HD constexpr int recursions() const { return responses() + common_entries * component_count * 2; }
  FF_HD constexpr int circuit_table() const { return recursions() + common_entries; }
  /// A ring of records, with the sums of each plane in flight.
  FF_HD constexpr int ring() const { return divide_up(circuit_table() + common_rows * 3 * circuit_columns, 8) * 8; }
  FF_HD constexpr int records() const { return depth + 1; }

  /// Of one plane's states in the ring or in scratch, as [row][axis][thread].
  FF_HD constexpr int state_packs(int circuit_rows) const { return 3 * circuit_rows * threads; }
};

/// Four steps of a tile of 32 by 32 nodes fill the registers in single precision; in double, it is 32 by 16.
template <class Real>
inline constexpr FusedShape deep_shape{Pack<Real>::width, 4, 32 / Pack<Real>::width, 256,
                                       sizeof(Real) == 4 ? 156 : 288};
template <class Real>
inline constexpr FusedShape shallow_shape{Pack<Real>::width, 2, 32 / Pack<Real>::width, 192, 90};

/// Each thread in an absorber has a slot in shared memory for that axis's sums. One more slot stays zero, for threads
/// that run an absorber's code only because their warp does.
struct SumSlots {
  int first[3];
  int zero;

  FF_HD SumSlots(const Tile& tile, const Layers (&layers)[3], const FusedShape& shape) {
    const int rows = tile.along[1].size();
    first[2] = 0;
    first[1] = tile.along[2].in_layers(layers[2]) > 0 ? shape.threads_of(rows) : 0;
    first[1] = larger(first[1], (shape.state_packs(tile.room.circuit_rows) + tile.room.drive_packs) / sums_per_axis);
    first[0] = first[1] + shape.threads_of(tile.along[1].in_layers(layers[1]));
    zero = first[0] + tile.along[0].in_layers(layers[0]) * rows;
  }

  FF_HD int record_packs() const { return slot_packs(zero + 1); }
};

/// The arrays of one copy of the state. A kernel adds a 32-bit count of packs to these, in a single instruction.
template <class V>
struct StateArrays {
  V* fields[component_count];
  V* sums[3][sums_per_axis];
  V* circuits;

  template <class Real>
  static StateArrays of(Real* state, const Layout& layout) {
    StateArrays arrays;
    const auto at = [&](Index offset) { return reinterpret_cast<V*>(state + offset); };
    for (int c = 0; c < component_count; ++c) arrays.fields[c] = at(c * layout.fields.component);
    for (int axis = 0; axis < 3; ++axis) {
      for (int number = 0; number < sums_per_axis; ++number) {
        arrays.sums[axis][number] = at(layout.sums_origin[axis] + number * layout.sums_stride[axis]);
      }
    }
    arrays.circuits = at(layout.circuits_origin);
    return arrays;
  }
};

/// All that one pass is given.
template <class Real>
struct FusedArguments {
  Tables<Real> tables;
  Batch<Real> batch;  ///< No longer than the pass is deep.
  DriveSums<Real> drives;
  const Tile* tiles;
  const Turn* turns;
  const Tag* tags;                    ///< Of every pack, laid out like a field.
  const std::uint32_t* first_states;  ///< Likewise, or null.
  Pack<Real>* scratch;
  StateArrays<const Pack<Real>> from;
  StateArrays<Pack<Real>> to;
  const Pack<Real>* mur_factors[3][2];
  unsigned field_plane;    ///< In packs.
  unsigned sums_plane[2];  ///< In packs.
};

}  // namespace fieldfare::fdtd
