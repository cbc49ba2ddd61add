// A thread's place in a fused pass: its share of shared memory, and its traffic with device memory.
//
// The pass is short of registers and of issue slots, so every address here is one register plus a constant. And the
// L1 cache answers in order, so an ordinary load would wait behind the copies in flight: what every turn needs is
// staged in shared memory.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/fused_tile.hpp"

// Small offsets stay in 32 bits, which saves a GPU registers and instructions.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
namespace fieldfare::fdtd {

/// An item of an array that lies in registers, by an index that may be known only at run time.
template <class T, int kCount>
FF_DEVICE T pick(const T (&items)[kCount], int index) {
  T picked = 0;
  FF_UNROLL for (int i = 0; i < kCount; ++i) picked |= items[i] & (index == i ? ~T{0} : T{0});
  return picked;
}

/// kMur says whether the grid has any Mur wall.
template <class Real, FusedShape kShape, bool kMur>
class Station {
 public:
  using V = Pack<Real>;

  /// All threads of a warp make theirs together.
  FF_DEVICE Station(const FusedArguments<Real>& pass, const Tile& tile) : pass_(pass), span_(tile.along[2]) {
    const Layout& layout = pass.tables.layout;
    const int thread = thread_index(), lane = kShape.lane_of(thread), row = kShape.row_of(thread);
    const int place[2] = {tile.along[0].first + lane, tile.along[1].first + row};
    const bool inside = place[0] < tile.along[0].end && place[1] < tile.along[1].end;
    const SumSlots slots(tile, layout.layers, kShape);
    const auto sums_at = [&](int slot) { return held_in_register(shared() + kShape.ring() + slot_offset(slot)); };

    roles_ = (inside ? 1U << 2 : 0) | (tile.along[0].owns(place[0]) && tile.along[1].owns(place[1]) ? owner : 0) |
             (row == 0 ? first_row : 0);
    FF_UNROLL for (int axis = 0; axis < 2; ++axis) {
      const Layers& layers = layout.layers[axis];
      const bool in_layer = inside && layers.contains(place[axis]);
      const int rank = layers.rank(place[axis]) - layers.before(tile.along[axis].first);
      const int slot =
          slots.first[axis] + (axis == 0 ? row * tile.along[0].in_layers(layers) + rank : kShape.thread_at(lane, rank));
      sums_[axis] = sums_at(in_layer ? slot : slots.zero);
      sums_in_plane_[axis] = held_in_register(layout.in_layers(axis, place[0], place[1], 0) / V::width);
      if (in_layer) roles_ |= (1U | (layers.at_mur_wall(place[axis]) ? mur_wall : 0)) << axis;
    }
    sums_[2] = sums_at(inside ? slots.first[2] + thread : slots.zero);
    roles_ = held_in_register(roles_);
    has_left_ = held_in_register(lane == 0 ? 0U : 1U);
    in_plane_ = held_in_register(inside ? layout.field_at(place[0] * V::width, place[1], 0) / V::width : 0);
    const int strip = tile.along[0].first + thread / warp_size * kShape.strip_lanes();
    strip_place_ = uniform(layout.field_at(strip * V::width, tile.along[1].first, 0) / V::width);
    strip_packs_ = uniform(strip < tile.along[0].end ? tile.along[1].size() * kShape.strip_lanes() : 0);
    own_ = held_in_register(shared() + thread);
    above_ = held_in_register(shared() + kShape.thread_at(lane, row + 1));
    tag_inbox_ = held_in_register(reinterpret_cast<Tag*>(shared() + kShape.tag_inbox()) + thread);
    x_profiles_ = held_in_register(shared() + kShape.x_profiles() + lane);
    y_profiles_ = held_in_register(reinterpret_cast<Real*>(shared() + kShape.y_profiles()) + row);
    FF_UNROLL for (int i = 0; i < kShape.records(); ++i) records_[i] = i * slots.record_packs() * int{sizeof(V)};
  }

  /// All threads of the block call this, and a barrier follows.
  FF_DEVICE void furnish(const Tile& tile) const {
    stage_profiles(tile);
    if (thread_index() == 0) room() = tile.room;
    share<kShape.responses() - kShape.drive_count()>([&](int i) { shared()[kShape.drive_count() + i] = {}; });
    stage_coefficients();
    share<kShape.profile_planes()>(
        [&](int i) { copy_async(turns() + i, pass_.turns + tile.first_turn + i, i < tile.turns(kShape.depth)); });
    FF_UNROLL for (int axis = 0; axis < 2; ++axis) own_[kShape.inbox(magnetic(axis))] = {};
    constexpr int channel_packs = kShape.x_profiles() - kShape.channel(0);
    share<channel_packs>([&](int i) { shared()[kShape.channel(0) + i] = {}; });
    const int ring_packs = kShape.records() * records_[1] / pack_bytes;
    FF_ROLLED for (int i = thread_index(); i < ring_packs; i += kShape.threads) shared()[kShape.ring() + i] = {};
  }

  FF_DEVICE const Stretch& span() const { return span_; }
  /// Along z every thread of the tile has sums.
  FF_DEVICE bool has_sums(int axis) const { return (roles_ >> axis & 1) != 0; }
  /// A bit each for x and y.
  FF_DEVICE unsigned side_layers() const { return roles_ & 3; }
  FF_DEVICE bool owns(int z) const { return ((roles_ & owner) != 0) & span_.owns(z); }
  FF_DEVICE bool at_mur_wall(int axis, int z) const {
    return kMur && (axis == 2 ? pass_.tables.layout.layers[2].at_mur_wall(z) : (roles_ & mur_wall << axis) != 0);
  }

  // ---- Neighbours

  FF_DEVICE Real right_of(const V& value) const {
    const int sub = thread_index() & (kShape.strip_lanes() - 1);
    return shuffle_down(value[0], sub == kShape.strip_lanes() - 1 ? between_strips : 1);
  }
  FF_DEVICE Real left_of(const V& value) const {
    const int sub = thread_index() & (kShape.strip_lanes() - 1);
    return shuffle_up(value[V::width - 1], sub == 0 ? between_strips : 1);
  }
  FF_DEVICE V less_right(const V& value, Real right) const { return value - value.template shifted<1>(right); }
  /// The first lane sees zero. A product with a register, unlike a choice, merges with the subtraction.
  FF_DEVICE V less_left(const V& value, Real left) const {
    return value - value.template shifted<-1>(has_left_ * left);
  }

  /// A channel links two threads, one above the other in y. They use it by turns, each writing only where it has
  /// already read, which halves the memory that two one-way buffers would take.
  FF_DEVICE V& below(int channel) const { return own_[kShape.channel(channel)]; }
  FF_DEVICE V& above(int channel) const { return above_[kShape.channel(channel)]; }
  /// The first row must go on reading zeros from below.
  FF_DEVICE void send_down(int channel, const V& value) const {
    if ((roles_ & first_row) == 0) below(channel) = value;
  }

  // ---- Coefficients and sums

  template <int kAxis>
  FF_DEVICE auto profile(Profile which, int z) const {
    if constexpr (kAxis == 0) return x_profiles_[which * kShape.lanes];
    if constexpr (kAxis == 1) return y_profiles_[which * kShape.rows()];
    if constexpr (kAxis == 2) return z_profiles()[(z - span_.first + kShape.depth) * profile_count + which];
  }

  /// Keeps the factors along x and y in registers for one turn.
  FF_DEVICE void hold_factors() {
    FF_UNROLL for (int electric = 0; electric < 2; ++electric) {
      over_x_[electric] = profile<0>(electric != 0 ? over_dual : over_cell, 0);
      over_y_[electric] = profile<1>(electric != 0 ? over_dual : over_cell, 0);
    }
  }
  template <int kAxis>
  FF_DEVICE auto factor(bool electric, int z) const {
    if constexpr (kAxis == 0) return over_x_[electric];
    if constexpr (kAxis == 1) return over_y_[electric];
    if constexpr (kAxis == 2) return profile<2>(electric ? over_dual : over_cell, z);
  }

  FF_DEVICE V& sum(int axis, int number, int age) const { return in_record(sums_[axis], age)[number * slot_group]; }
  /// For code that allows for the absorbers along z in a plane that may lie outside them.
  FF_DEVICE V sum_or_zero(int number, int age, bool in_z_layer) const {
    return (in_z_layer ? in_record(sums_[2], age) : shared() + kShape.zeros())[number * slot_group];
  }

  template <bool kHeld>
  FF_DEVICE void add_drive(Tag tag, int component, int age, int step, V& field) const {
    const bool electric = is_electric(component);
    const unsigned entry = (tag & ~holds_drives) >> tag_flag_bits;
    const V* held = in_record(shared() + kShape.ring(), age) + entry +
                    (!electric && (tag & has_electric_drive) != 0 ? field_drive_packs : 0);
    const V* sums = kHeld || (tag & holds_drives) != 0 ? held : pass_.drives.at(entry, electric ? 0 : 3, 0);
    V gain{};
    if ((tag & drive_flag(electric)) != 0) gain = sums[component % 3 * DriveSums<Real>::block + step];
    field = field + gain;
  }
  /// The tag for all else.
  FF_DEVICE static Tag without_held_drives(Tag tag) { return (tag & holds_drives) != 0 ? tag & has_drive : tag; }

  FF_DEVICE Coefficients<Real> coefficients(Tag tag) const {
    return is_common(tag) ? common_coefficients() : pass_.tables.coefficients;
  }
  FF_DEVICE static Coefficients<Real> common_coefficients() {
    return {reinterpret_cast<const Real*>(shared() + kShape.responses()),
            reinterpret_cast<const PackRecursions*>(shared() + kShape.recursions()),
            reinterpret_cast<const Real*>(shared() + kShape.circuit_table())};
  }

  FF_DEVICE V* held_states(int row, int age) const {
    return in_record(own_ + kShape.ring() + kShape.state_packs(row), age);
  }
  /// A row in scratch is read a turn after it was written, so it stays in L2.
  FF_DEVICE V* states(int row, int z, int age, bool in_z_layer) const {
    const Room room = this->room();
    if (!in_z_layer && row < room.circuit_rows) return held_states(row, age);
    const unsigned plane =
        (room.scratch + static_cast<unsigned>(z) % kShape.records()) * pass_.tables.layout.most_circuit_rows;
    return pass_.scratch + std::size_t{plane + row} * unsigned(kShape.state_packs(1)) + thread_index();
  }

  /// The next plane takes over the record of the oldest.
  FF_DEVICE void turn_ring() {
    const int oldest = records_[kShape.depth];
    FF_UNROLL for (int age = kShape.depth; age > 0; --age) records_[age] = records_[age - 1];
    records_[0] = oldest;
  }

  // ---- Device memory. What is requested arrives by the next `await_copies`.

  FF_DEVICE Turn turn(int z) const { return {warp_or(turns()[z - span_.first].bits)}; }
  FF_DEVICE V inbox(int component) const { return own_[kShape.inbox(component)]; }
  FF_DEVICE Tag tag_inbox() const { return *tag_inbox_ & pass_.drives.mask(); }

  FF_DEVICE void request(int component, int z) const {
    copy_async(own_ + kShape.inbox(component), pass_.from.fields[component] + field_place(z), loads(z));
  }
  /// A turn is shorter than the wait for memory under load, so planes are called into L2 earlier, a strip a warp.
  FF_DEVICE void announce(int z) const {
    if (strip_packs_ == 0 || z >= span_.end) return;
    FF_UNROLL for (int c = 0; c < component_count; ++c) {
      const int plane = c <= electric(1) ? z : z - 1;
      prefetch_for_warp(pass_.from.fields[c] + (strip_place_ + plane * pass_.field_plane), strip_packs_ * pack_bytes);
    }
  }
  /// Calls into L1 what the update will read of an entry that is not in shared memory.
  FF_DEVICE void announce_entry(Tag tag) const {
    if (is_common(tag) || (tag & (has_electric_medium | has_magnetic_medium | has_record)) == 0) return;
    const Real* losses = pass_.tables.coefficients.losses(tag, 0, V::width);
    prefetch(losses);
    prefetch(losses + (2 * component_count - 1) * V::width);
    if ((tag & has_record) != 0) prefetch(pass_.tables.sites[tag >> tag_flag_bits].slot);
  }
  /// Of the newest plane. A pack in vacuum needs its entry for nothing else, so if there is room for its drives in the
  /// ring, its tag now says where. Which packs find room changes no result.
  FF_DEVICE void request_drives(Tag& tag, bool in_z_layer) const {
    if ((tag & has_drive) == 0) return;
    const V* sums = pass_.drives.at(tag >> tag_flag_bits, (tag & has_electric_drive) != 0 ? 0 : 3, 0);
    const int packs = held_drive_packs(tag) - 1;
    const bool may_hold = (tag & (has_electric_medium | has_magnetic_medium | has_record)) == 0 && !in_z_layer;
    const int place = may_hold ? take_from(drive_count(), held_drive_packs(tag)) : 0;
    const bool holds = may_hold && place + held_drive_packs(tag) <= room().drive_packs;
    V* held = in_record(shared() + kShape.ring(), 0) + place;
    FF_ROLLED for (int first = 0; first < packs; first += field_drive_packs) {
      FF_UNROLL for (int i = 0; i < field_drive_packs; ++i) {
        if (holds && i % DriveSums<Real>::block < kShape.depth) copy_async(held + first + i, sums + first + i, true);
        if (!holds && i % DriveSums<Real>::block == 0) prefetch(sums + first + i);
      }
    }
    if (holds) tag = holds_drives | place << tag_flag_bits | (tag & has_drive);
  }
  /// Between the barriers of each turn, for the next.
  FF_DEVICE void free_drives() const {
    if (thread_index() == 0) drive_count() = 0;
  }
  /// Of the newest plane.
  FF_DEVICE void request_states(Tag tag, int z, bool in_z_layer) const {
    const V* from = pass_.from.circuits + newest_first_state();
    const int rows = circuit_rows(tag), held = in_z_layer ? 0 : smaller(rows, room().circuit_rows);
    FF_ROLLED for (int row = 0; row < held; ++row, from += 3 * group) {
      V* to = held_states(row, 0);
      FF_UNROLL for (int axis = 0; axis < 3; ++axis) copy_async(to + axis * kShape.threads, from + axis * group, true);
    }
    FF_ROLLED for (int row = held; row < rows; ++row, from += 3 * group) {
      const V loaded[] = {from[0], from[group], from[2 * group]};
      FF_UNROLL for (int axis = 0; axis < 3; ++axis) states(row, z, 0, true)[axis * kShape.threads] = loaded[axis];
    }
  }
  FF_DEVICE void request_tag(int z) const { copy_async(tag_inbox_, pass_.tags + field_place(z), loads(z)); }
  /// For the turn in which z is the newest plane.
  FF_DEVICE void request_first_states(int z) const {
    copy_async(&newest_first_state(), pass_.first_states + field_place(z), loads(z));
    const int oldest = z - kShape.depth;
    copy_async(&oldest_first_state(oldest), pass_.first_states + field_place(oldest), owns(oldest));
  }
  /// Of the newest plane.
  FF_DEVICE void request_sums(int axis, int z) const {
    FF_UNROLL for (int number = 0; number < sums_per_axis; ++number) {
      const V* array = holds_mur_factor(number) && at_mur_wall(axis, z) ? pass_.mur_factors[axis][number % 2]
                                                                        : pass_.from.sums[axis][number];
      copy_async(&sum(axis, number, 0), array + sum_place(axis, z), true);
    }
  }

  FF_DEVICE void deliver(int component, int z, V value) const {
    store_passing(pass_.to.fields[component] + field_place(z), value);
  }
  /// Of the oldest plane.
  FF_DEVICE void deliver_states(Tag tag, int z, bool in_z_layer) const {
    V* to = pass_.to.circuits + oldest_first_state(z);
    FF_ROLLED for (int row = 0, rows = circuit_rows(tag); row < rows; ++row, to += 3 * group) {
      const V* from = states(row, z, kShape.depth, in_z_layer);
      const V loaded[] = {from[0], from[kShape.threads], from[2 * kShape.threads]};
      FF_UNROLL for (int axis = 0; axis < 3; ++axis) store_passing(to + axis * group, loaded[axis]);
    }
  }
  /// Of the oldest plane.
  FF_DEVICE void deliver_sums(int axis, int z) const {
    V sums[sums_per_axis];
    FF_UNROLL for (int number = 0; number < sums_per_axis; ++number) sums[number] = sum(axis, number, kShape.depth);
    FF_UNROLL for (int number = 0; number < sums_per_axis; ++number) {
      if (holds_mur_factor(number) && at_mur_wall(axis, z)) continue;
      store_passing(pass_.to.sums[axis][number] + sum_place(axis, z), sums[number]);
    }
  }

 private:
  // Bits of `roles_`, above the three that say on which axes the thread has sums. `mur_wall` is one for x, one for y.
  static constexpr unsigned owner = 8, first_row = 16, mur_wall = 32;

  static constexpr Tag holds_drives = spare_tag_bit;
  static constexpr int group = strip_state_group;

  /// In threads, from the last lane of a strip to the first of the next.
  static constexpr int between_strips = kShape.strip_threads() - kShape.strip_lanes() + 1;

  FF_DEVICE static V* shared() { return reinterpret_cast<V*>(shared_memory()); }
  FF_DEVICE static Real* z_profiles() { return reinterpret_cast<Real*>(shared() + kShape.z_profiles()); }

  FF_DEVICE static Turn* turns() { return reinterpret_cast<Turn*>(shared() + kShape.turns()); }
  FF_DEVICE static Room& room() { return *reinterpret_cast<Room*>(shared() + kShape.room()); }
  FF_DEVICE int circuit_rows(Tag tag) const {
    return (tag & has_circuit) != 0 ? coefficients(tag).recursions_of(tag).rows() : 0;
  }
  FF_DEVICE static int& drive_count() { return *reinterpret_cast<int*>(shared() + kShape.drive_count()); }
  FF_DEVICE V* in_record(V* place, int age) const {
    return reinterpret_cast<V*>(reinterpret_cast<char*>(place) + pick(records_, age));
  }
  FF_DEVICE std::uint32_t& newest_first_state() const { return tag_inbox_[kShape.threads]; }
  FF_DEVICE std::uint32_t& oldest_first_state(int z) const { return tag_inbox_[(2 + (z & 1)) * kShape.threads]; }

  /// Shares kCount items among the threads of the block.
  template <int kCount, class Action>
  FF_DEVICE static void share(Action action) {
    FF_UNROLL for (int first = 0; first < kCount; first += kShape.threads) {
      if (first + thread_index() < kCount) action(first + thread_index());
    }
  }

  FF_DEVICE void stage_coefficients() const {
    const auto stage = [&]<int kAt, int kCount>(const void* table) {
      if (table != nullptr)
        share<kCount>([&](int i) { copy_async(shared() + kAt + i, static_cast<const V*>(table) + i, true); });
    };
    const auto& [responses, recursions, circuit_table] = pass_.tables.coefficients;
    stage.template operator()<kShape.responses(), kShape.recursions() - kShape.responses()>(responses);
    stage.template operator()<kShape.recursions(), common_entries>(recursions);
    stage.template operator()<kShape.circuit_table(), common_rows * 3 * circuit_columns>(circuit_table);
  }

  FF_DEVICE void stage_profiles(const Tile& tile) const {
    const Tables<Real>& tables = pass_.tables;
    const auto at = [&](int axis, int which, int node) {
      return tables.profile(axis, static_cast<Profile>(which)) + node;
    };
    share<profile_count * kShape.lanes>([&](int i) {
      const int pack = tile.along[0].first + i % kShape.lanes;
      copy_async(shared() + kShape.x_profiles() + i,
                 reinterpret_cast<const V*>(at(0, i / kShape.lanes, pack * V::width)), pack < tile.along[0].end);
    });
    share<profile_count * kShape.rows()>([&](int i) {
      const int y = tile.along[1].first + i % kShape.rows();
      copy_async(reinterpret_cast<Real*>(shared() + kShape.y_profiles()) + i, at(1, i / kShape.rows(), y),
                 y < tile.along[1].end);
    });
    share<profile_count * kShape.profile_planes()>([&](int i) {
      const int z = span_.first - kShape.depth + i / profile_count;
      copy_async(z_profiles() + i, at(2, i % profile_count, z), z < span_.end);
    });
  }

  FF_DEVICE bool loads(int z) const { return has_sums(2) & (z < span_.end); }
  FF_DEVICE unsigned field_place(int z) const { return in_plane_ + z * pass_.field_plane; }
  FF_DEVICE unsigned sum_place(int axis, int z) const {
    if (axis == 2) return field_place(pass_.tables.layout.layers[2].rank(z));
    return sums_in_plane_[axis] + z * pass_.sums_plane[axis];
  }

  const FusedArguments<Real>& pass_;
  Stretch span_;
  int records_[kShape.depth + 1];  ///< The offset in bytes of the ring's record for each age.
  unsigned roles_;
  Real has_left_;
  unsigned in_plane_;
  unsigned strip_place_;  ///< The tile's part of the strip that this warp announces.
  int strip_packs_;
  unsigned sums_in_plane_[2];
  V* own_;
  V* above_;
  Tag* tag_inbox_;
  V* sums_[3];
  const V* x_profiles_;
  const Real* y_profiles_;
  V over_x_[2] = {};  ///< For updates of H, then of E.
  Real over_y_[2] = {};
};

}  // namespace fieldfare::fdtd
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
