// What the planner and the kernel of the resident schedule agree on: a block's brick of the grid.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/resident_mail.hpp"
#include "fieldfare/fdtd/stepping/gpu/sum_slots.hpp"

namespace fieldfare::fdtd {

inline constexpr int resident_threads = 512;

/// What the circuits of a pack take in shared memory. It is odd, to spread over the banks.
FF_HD constexpr int held_state_packs(int rows) { return 3 * rows | 1; }

/// Along x it counts packs. Offsets into shared memory are in packs too.
struct Brick {
  static constexpr int no_link = -1;
  /// The three components of a field lie together, and the first such triple stays zero, for beyond the grid.
  static constexpr int triple = 3;
  /// Between the profiles of two packs along x. It is odd, like the triple, to spread over the banks.
  static constexpr int x_profile_stride = profile_count + 1;

  int first[3];
  int size[3];
  int links[3][2];  ///< [axis][lower, upper]: where in the mail the letters across that face start.
  int sums[3];      ///< In shared memory or, if they do not fit there, in the overflow, which stays in L2.
  bool overflows[3];
  int spare;      ///< Where the shared memory starts that it leaves free, for the states of circuits.
  bool circuits;  ///< Then each pack keeps where its states are beside its tag.

  FF_HD int plane_packs() const { return size[0] * size[1]; }
  FF_HD int packs() const { return plane_packs() * size[2]; }

  FF_HD int field_at(bool electric) const { return triple * (electric ? 1 : 1 + packs()); }
  FF_HD int tags_at() const { return triple * (1 + 2 * packs()) + 1; }
  /// Of the count of packs of shared memory that are taken.
  FF_HD int counter_at() const { return tags_at() - 1; }
  /// Along y and z the profiles are single numbers, `width` to a pack.
  FF_HD int profiles_at(int axis, int width) const {
    const int scalar_places = (axis > 1 ? size[1] : 0) + (axis > 2 ? size[2] : 0);
    return tags_at() + divide_up(packs() * (circuits ? 2 : 1), 4) + (axis > 0 ? size[0] * x_profile_stride : 0) +
           scalar_places * profile_count / width;
  }
  FF_HD int fixed_packs(int width) const { return profiles_at(3, width); }

  /// The places along an axis that lie in its absorbers.
  FF_HD int in_layers(int axis, const Layers& layers) const {
    return layers.before(first[axis] + size[axis]) - layers.before(first[axis]);
  }
  /// The packs that one plane's sums along an axis take.
  FF_HD int sums_plane(int axis, const Layers& layers) const {
    return slot_packs(axis == 2 ? plane_packs() : in_layers(axis, layers) * size[1 - axis]);
  }
  /// The letters that one plane's part of a face takes.
  FF_HD int mail_plane(int axis) const { return mailbox_letters(axis == 2 ? plane_packs() : size[1 - axis]); }
};

}  // namespace fieldfare::fdtd
