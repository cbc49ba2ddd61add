// A thread's place in a resident brick: the same pack and row in a few planes. The steps are bound by the instructions
// that they issue, so every address is worked out here, once, as a start and a stride for each plane.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/drive_sums.hpp"
#include "fieldfare/fdtd/stepping/gpu/resident_brick.hpp"

// Small offsets stay in 32 bits, which saves a GPU registers and instructions.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
namespace fieldfare::fdtd {

/// All that one launch is given.
template <class Real>
struct ResidentArguments {
  Tables<Real> tables;
  Batch<Real> batch;
  DriveSums<Real> drives;
  const Brick* bricks;
  Real* state;
  Pack<Real>* overflow;
  Letter* mail;
  int shared_packs;
  std::uint32_t first_stamp;  ///< A launch uses one more stamp than it has steps.
};

template <class Real>
class Seat {
 public:
  using V = Pack<Real>;

  /// All threads of a warp make theirs together.
  FF_DEVICE Seat(const ResidentArguments<Real>& run, const Brick& brick) : run_(run) {
    const int in_plane = thread_index() % brick.plane_packs(), group = thread_index() / brick.plane_packs();
    const int place[2] = {in_plane % brick.size[0], in_plane / brick.size[0]};
    // Half of the groups go up from the lower face of the brick and half go down from the upper, for both fields. Each
    // face then has half a step's time to reach its reader. They take planes by turns, to share a costly stretch.
    const int groups = smaller(resident_threads / brick.plane_packs(), brick.size[2]);
    const int rising = divide_up(groups, 2), lower_planes = brick.size[2] * rising / groups;
    const bool rises = group < rising;
    const int team = rises ? rising : larger(groups - rising, 1), rank = rises ? group : group - rising;
    const int planes = rises ? lower_planes : brick.size[2] - lower_planes;
    plane_step_ = kept(rises ? team : -team);
    first_plane_ = kept(rises ? rank : brick.size[2] - 1 - rank);
    end_plane_ = kept(first_plane_ + plane_step_ * (group < groups ? divide_up(planes - rank, team) : 0));
    last_plane_ = kept(brick.size[2] - 1);
    first_z_ = brick.first[2];

    row_stride_ = kept(Brick::triple * brick.size[0]);
    plane_packs_ = kept(brick.plane_packs());
    FF_UNROLL for (int electric = 0; electric < 2; ++electric) {
      fields_[electric] = held_in_register(shared() + brick.field_at(electric != 0) + Brick::triple * in_plane);
    }
    tags_ = held_in_register(reinterpret_cast<Tag*>(shared() + brick.tags_at()) + in_plane);
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
      const int offset =
          axis == 0 ? place[0] * Brick::x_profile_stride * V::width : (axis == 1 ? place[1] * profile_count : 0);
      profiles_[axis] =
          held_in_register(reinterpret_cast<Real*>(shared() + brick.profiles_at(axis, V::width)) + offset);
      find_sums(brick, axis, place, in_plane);
      find_mailboxes(brick, axis, place, in_plane);
    }
    roles_ = kept(roles_);
  }

  /// All threads of the block call this, and a barrier follows.
  FF_DEVICE void furnish(const Brick& brick) const {
    if (thread_index() < Brick::triple) shared()[thread_index()] = {};
    if (thread_index() == 0) taken(brick) = brick.spare;
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
      const int lanes = axis == 0 ? V::width : 1, stride = axis == 0 ? Brick::x_profile_stride : profile_count;
      Real* staged = reinterpret_cast<Real*>(shared() + brick.profiles_at(axis, V::width));
      FF_ROLLED for (int i = thread_index(); i < brick.size[axis] * lanes * profile_count; i += resident_threads) {
        const int which = i % profile_count, node = i / profile_count;
        staged[(node / lanes * stride + which) * lanes + node % lanes] =
            run_.tables.profile(axis, static_cast<Profile>(which))[brick.first[axis] * lanes + node];
      }
    }
  }

  template <class Action>
  FF_DEVICE void for_each_plane(Action action) const {
    FF_ROLLED for (int plane = first_plane_; plane != end_plane_; plane += plane_step_) action(plane);
  }

  /// In the grid. It is worked out afresh, so that it takes no registers from the steps.
  FF_DEVICE static Int3 place(const Brick& brick, int plane) {
    const int in_plane = thread_index() % brick.plane_packs();
    return {brick.first[0] + in_plane % brick.size[0], brick.first[1] + in_plane / brick.size[0],
            brick.first[2] + plane};
  }
  FF_DEVICE V* field(bool electric, int plane) const {
    return fields_[electric] + plane * plane_packs_ * Brick::triple;
  }
  FF_DEVICE Tag& tag(int plane) const { return tags_[plane * plane_packs_]; }

  /// Gives the states of a pack's circuits a place in shared memory, while there is any. Which packs get one changes
  /// no result.
  FF_DEVICE void place_states(const Brick& brick, int plane, int rows) const {
    const int place = take_from(taken(brick), held_state_packs(rows));
    state_place(plane) = place + 3 * rows <= run_.shared_packs ? on_chip | place : first_state(brick, plane);
  }
  FF_DEVICE bool holds_states(int plane) const { return (state_place(plane) & on_chip) != 0; }
  FF_DEVICE int state_stride(int plane) const { return holds_states(plane) ? 1 : strip_state_group; }
  FF_DEVICE V* states(int plane) const {
    const std::uint32_t place = state_place(plane);
    return (place & on_chip) != 0 ? shared() + (place ^ on_chip)
                                  : states_in_place<V>(run_.tables.layout, run_.state, place);
  }
  FF_DEVICE V* home_of_states(const Brick& brick, int plane) const {
    return states_in_place<V>(run_.tables.layout, run_.state, first_state(brick, plane));
  }

  template <int kAxis>
  FF_DEVICE auto profile(Profile which, int plane) const {
    if constexpr (kAxis == 0) return reinterpret_cast<const V*>(profiles_[0])[which];
    if constexpr (kAxis != 0) return profiles_[kAxis][(kAxis == 2 ? plane * profile_count : 0) + which];
  }

  /// Side 0 is the lower one, where an update of E finds its neighbours.
  FF_DEVICE bool on_face(int axis, int side, int plane) const {
    return axis == 2 ? plane == (side == 0 ? 0 : last_plane_) : (roles_ & face << (2 * axis + side)) != 0;
  }
  /// The triple next to one on that side, or zeros if that lies outside the brick.
  FF_DEVICE const V* beside(const V* triple, int axis, int side, int plane) const {
    const int stride = axis == 0 ? Brick::triple : (axis == 1 ? row_stride_ : plane_packs_ * Brick::triple);
    return on_face(axis, side, plane) ? shared() : triple + (side == 0 ? -stride : stride);
  }
  FF_DEVICE bool has_mailbox(int axis, int side, int plane) const {
    return (mailboxes_[axis][side] != Brick::no_link) & (axis != 2 || on_face(2, side, plane));
  }
  FF_DEVICE Letter* mailbox(int axis, int side, int plane) const {
    return run_.mail + static_cast<unsigned>(mailboxes_[axis][side] + (axis == 2 ? 0 : plane * mail_plane_[axis % 2]));
  }

  FF_DEVICE bool has_sums(int axis, int plane) const {
    return axis == 2 ? z_layers().contains(first_z_ + plane) : (roles_ >> axis & 1) != 0;
  }
  FF_DEVICE bool at_mur_wall(int axis, int plane) const {
    return axis == 2 ? z_layers().at_mur_wall(first_z_ + plane) : (roles_ & mur_wall << axis) != 0;
  }
  /// Its sums lie `slot_group` apart.
  FF_DEVICE V* slot(int axis, int plane) const {
    return slots_[axis] + (axis == 2 ? z_layers().rank(first_z_ + plane) : plane) * sums_plane_[axis];
  }

 private:
  // Bits of `roles_`, above the two that say whether the thread has sums along x and y.
  static constexpr unsigned mur_wall = 4;  ///< Two: x and y.
  static constexpr unsigned face = 16;     ///< Four: both sides of x and y.

  static constexpr std::uint32_t on_chip = 1U << 31;

  FF_DEVICE static int& taken(const Brick& brick) { return *reinterpret_cast<int*>(shared() + brick.counter_at()); }
  FF_DEVICE std::uint32_t& state_place(int plane) const { return tag(last_plane_ + 1 + plane); }
  FF_DEVICE std::uint32_t first_state(const Brick& brick, int plane) const {
    const auto [pack, y, z] = place(brick, plane);
    return run_.tables.first_state(pack, y, z);
  }
  FF_DEVICE static V* shared() { return reinterpret_cast<V*>(shared_memory()); }
  FF_DEVICE static int kept(int value) { return static_cast<int>(held_in_register(static_cast<unsigned>(value))); }
  FF_DEVICE const Layers& z_layers() const { return run_.tables.layout.layers[2]; }

  FF_DEVICE void find_sums(const Brick& brick, int axis, const int (&place)[2], int in_plane) {
    const Layers& layers = run_.tables.layout.layers[axis];
    const int before = layers.before(brick.first[axis]);
    sums_plane_[axis] = kept(brick.sums_plane(axis, layers));
    int offset = slot_offset(in_plane) - before * sums_plane_[axis];
    if (axis < 2) {
      const int own = brick.first[axis] + place[axis % 2], rank = larger(layers.rank(own) - before, 0);
      offset = slot_offset(axis == 0 ? place[1] * brick.in_layers(0, layers) + rank : rank * brick.size[0] + place[0]);
      if (layers.contains(own)) roles_ |= (1U | (layers.at_mur_wall(own) ? mur_wall : 0)) << axis;
    }
    slots_[axis] = (brick.overflows[axis] ? run_.overflow : shared()) + brick.sums[axis] + offset;
  }

  FF_DEVICE void find_mailboxes(const Brick& brick, int axis, const int (&place)[2], int in_plane) {
    if (axis < 2) mail_plane_[axis % 2] = kept(brick.mail_plane(axis));
    FF_UNROLL for (int side = 0; side < 2; ++side) {
      const bool touches = axis == 2 || place[axis % 2] == (side == 0 ? 0 : brick.size[axis] - 1);
      if (axis < 2 && touches) roles_ |= face << (2 * axis + side);
      const int link = brick.links[axis][side], box = axis == 2 ? in_plane : place[1 - axis % 2];
      mailboxes_[axis][side] = kept(touches && link != Brick::no_link ? link + mailbox_offset(box) : Brick::no_link);
    }
  }

  const ResidentArguments<Real>& run_;
  int first_z_;
  int first_plane_, end_plane_, plane_step_, last_plane_;
  int row_stride_, plane_packs_;
  unsigned roles_ = 0;
  V* fields_[2];  ///< H, then E, in plane 0.
  Tag* tags_;
  const Real* profiles_[3];
  V* slots_[3];
  int sums_plane_[3];
  int mailboxes_[3][2];
  int mail_plane_[2];
};

}  // namespace fieldfare::fdtd
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
