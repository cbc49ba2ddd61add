// What the planner and the kernel of the fused schedule agree on: a tile, and how it uses shared memory.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/fdtd/stepping/gpu/drive_sums.hpp"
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

/// The work of one block in one pass. Along x it counts packs.
struct Tile {
  Stretch along[3];
  int scratch = 0;  ///< The number of its room for the states of circuits, if it has any.
};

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
  FF_HD constexpr int tag_inbox() const { return z_profiles() + (most_planes + 2 * depth) * profile_count / width; }
  /// [plane][thread], in words: where the states of circuits are, for the planes in flight and the next.
  FF_HD constexpr int first_states() const { return tag_inbox() + threads / 4; }
  FF_HD constexpr int first_state_planes() const { return 2 * depth; }
  FF_HD constexpr int scratch_number() const { return first_states() + first_state_planes() * threads / 4; }
  /// A ring of records, with the sums of each plane in flight.
  FF_HD constexpr int ring() const { return divide_up(scratch_number() + 1, 8) * 8; }
  FF_HD constexpr int records() const { return depth + 1; }

  /// Between stages the states of circuits wait in device memory, as [plane][row][axis][thread]. Each is read a turn
  /// after it was written, so they never leave L2.
  FF_HD constexpr int scratch_plane_packs(int circuit_rows) const { return 3 * circuit_rows * threads; }
};

/// Four steps of a tile of 32 by 32 nodes fill the registers in single precision; in double, it is 32 by 16.
template <class Real>
inline constexpr FusedShape deep_shape{Pack<Real>::width, 4, 32 / Pack<Real>::width, 256,
                                       sizeof(Real) == 4 ? 132 : 264};
template <class Real>
inline constexpr FusedShape shallow_shape{Pack<Real>::width, 2, 32 / Pack<Real>::width, 192, 66};

/// Each thread in an absorber has a slot in shared memory for that axis's sums. One more slot stays zero, for threads
/// that run an absorber's code only because their warp does.
struct SumSlots {
  int first[3];
  int zero;

  FF_HD SumSlots(const Tile& tile, const Layers (&layers)[3], const FusedShape& shape) {
    const int rows = tile.along[1].size();
    first[2] = 0;
    first[1] = tile.along[2].in_layers(layers[2]) > 0 ? shape.threads_of(rows) : 0;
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
