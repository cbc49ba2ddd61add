// A small grid that stays on the chip. Each multiprocessor keeps one brick of it in shared memory for a whole batch
// of steps, and only the faces of the bricks travel, through L2.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/resident_seat.hpp"
#include "fieldfare/fdtd/stepping/sweep.hpp"

// Small offsets stay in 32 bits, which saves a GPU registers and instructions.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
namespace fieldfare::fdtd {

/// One thread's part of a batch. kMur and kCircuits say whether the grid has any, since each costs registers.
template <class Real, bool kMur, bool kCircuits>
class Resident {
  using V = Pack<Real>;

 public:
  FF_DEVICE Resident(const ResidentArguments<Real>& run, const Brick& brick) : run_(run), seat_(run, brick) {
    seat_.furnish(brick);
  }

  FF_DEVICE void run(const Brick& brick) const {
    if (kCircuits) sync_block();
    seat_.for_each_plane([&](int plane) { move_in(brick, plane); });
    sync_block();
    FF_ROLLED for (int step = 0; step < run_.batch.steps; ++step) {
      seat_.for_each_plane([&](int plane) { update<false>(plane, step); });
      sync_block();
      seat_.for_each_plane([&](int plane) { update<true>(plane, step); });
      sync_block();
    }
    seat_.for_each_plane([&](int plane) { move<false>(brick, plane); });
  }

 private:
  /// The Cell of yee.hpp. The absorbers are applied beforehand, an axis at a time, which takes fewer branches: for
  /// that it has a slot, and for `advance` it has none.
  template <bool kAbsorbing, Tag kFlags>
  struct Cell {
    const ResidentArguments<Real>& run;
    const Seat<Real>& seat;
    int plane;
    Tag tag = 0;
    int step = 0;
    const V* old_sums = nullptr;
    V* slot = nullptr;
    int state_stride = (kFlags & has_circuit) != 0 ? seat.state_stride(plane) : 0;

    FF_DEVICE bool has(Tag flag) const {
      return (flag & kFlags) != 0 && (flag == has_electric_medium || (tag & flag) != 0);
    }
    FF_DEVICE bool records() const { return true; }
    FF_DEVICE V* states(int row) const { return seat.states(plane) + 3 * row * state_stride; }
    template <int kComponent>
    FF_DEVICE void add_drive(V& field) const {
      field = field + load_constant<V>(run.drives.from(step).at(tag >> tag_flag_bits, kComponent, 0)->lanes);
    }
    template <int kAxis>
    FF_DEVICE auto profile(Profile which) const {
      return seat.template profile<kAxis>(which, plane);
    }
    template <int kAxis, bool kElectric>
    FF_DEVICE auto factor() const {
      return profile<kAxis>(kElectric ? over_dual : over_cell);
    }
    template <int kAxis>
    FF_DEVICE bool absorbs() const {
      return kAbsorbing;
    }
    template <int kAxis>
    FF_DEVICE bool has_mur() const {
      return kMur;
    }
    template <int kAxis>
    FF_DEVICE V mur_factor(int which) const {
      return slot[sum_number(true, which) * slot_group];
    }
    template <int kAxis>
    FF_DEVICE V sum(int number) const {
      return old_sums[number % 2];
    }
    template <int kAxis>
    FF_DEVICE void set_sum(int number, V value) const {
      slot[number * slot_group] = value;
    }
  };

  /// Copies kCount packs onto the chip or off it, with all loads first. `home(i)` is null for one that stays.
  template <bool kIn, int kCount, class Held, class Home>
  FF_DEVICE static void copy(Held held, Home home) {
    V packs[kCount];
    FF_UNROLL for (int i = 0; i < kCount; ++i) packs[i] = *(kIn ? home(i) : held(i));
    FF_UNROLL for (int i = 0; i < kCount; ++i) {
      if (kIn) *held(i) = packs[i];
      if (!kIn && home(i) != nullptr) store_whole(home(i), packs[i]);
    }
  }

  FF_DEVICE int circuit_rows(Tag tag) const {
    return kCircuits && (tag & has_circuit) != 0 ? run_.tables.coefficients.recursions_of(tag).rows() : 0;
  }

  /// All that the thread keeps of one plane, between device memory and the chip.
  template <bool kIn>
  FF_DEVICE void move(const Brick& brick, int plane) const {
    const Layout& layout = run_.tables.layout;
    const Int3 place = seat_.place(brick, plane);
    const auto in_state = [&](Index offset) { return reinterpret_cast<V*>(run_.state + offset); };
    const Index fields = layout.field_at(place[0] * V::width, place[1], place[2]);
    copy<kIn, component_count>([&](int c) { return seat_.field(is_electric(c), plane) + c % 3; },
                               [&](int c) { return in_state(fields + c * layout.fields.component); });
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
      if (!seat_.has_sums(axis, plane)) continue;
      const Index in_layers = layout.in_layers(axis, place[0], place[1], place[2]), stride = layout.sums_stride[axis];
      const auto home = [&](int number) -> V* {
        if (!kMur || !holds_mur_factor(number) || !seat_.at_mur_wall(axis, plane))
          return in_state(layout.sums_origin[axis] + number * stride + in_layers);
        const Real* factors = run_.tables.mur_factors[axis] + number % 2 * stride + in_layers;
        return kIn ? reinterpret_cast<V*>(const_cast<Real*>(factors)) : nullptr;
      };
      copy<kIn, sums_per_axis>([&](int number) { return seat_.slot(axis, plane) + number * slot_group; }, home);
    }
    const int rows = circuit_rows(seat_.tag(plane));
    FF_ROLLED for (int row = 0; row < rows && seat_.holds_states(plane); ++row) {
      copy<kIn, 3>([&](int axis) { return seat_.states(plane) + 3 * row + axis; },
                   [&](int axis) { return seat_.home_of_states(brick, plane) + (3 * row + axis) * strip_state_group; });
    }
  }

  FF_DEVICE void move_in(const Brick& brick, int plane) const {
    const auto [pack, y, z] = seat_.place(brick, plane);
    seat_.tag(plane) = run_.tables.tag(pack, y, z) & run_.drives.mask();
    if (const int rows = circuit_rows(seat_.tag(plane)); rows > 0) seat_.place_states(brick, plane, rows);
    move<true>(brick, plane);
    const V* field = seat_.field(true, plane);
    send_faces<true>(plane, run_.first_stamp, {field[0], field[1], field[2]});
  }

  /// A pack sends its new field across the same faces from which its update took the other.
  template <bool kElectric>
  FF_DEVICE void send_faces(int plane, std::uint32_t stamp, const V (&own)[3]) const {
    constexpr int side = kElectric ? 0 : 1, lane = Stencil<!kElectric, Real>::touching_lane;
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
      if (!seat_.has_mailbox(axis, side, plane)) continue;
      const V &first = own[next_axis(axis)], &second = own[next_axis(axis, 2)];
      if (axis == 0) Parcel<Real, kElectric>::send(seat_.mailbox(0, side, plane), stamp, first[lane], second[lane]);
      if (axis != 0) Parcel<V, kElectric>::send(seat_.mailbox(axis, side, plane), stamp, first, second);
    }
  }

  template <bool kElectric>
  FF_DEVICE Stencil<kElectric, Real> gather(int plane, std::uint32_t stamp) const {
    constexpr int side = kElectric ? 0 : 1;
    Stencil<kElectric, Real> around;
    const V* other = seat_.field(!kElectric, plane);
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) around.here[axis] = other[axis];
    FF_UNROLL for (int which = 0; which < 2; ++which) {
      const auto beside = [&](int axis) { return seat_.beside(other, axis, side, plane) + next_axis(axis, which + 1); };
      around.beside_x[which] = beside(0)->lanes[around.touching_lane];
      around.beside_y[which] = *beside(1);
      around.beside_z[which] = *beside(2);
    }
    const unsigned lanes = lanes_together();
    const auto receive = [&]<class T>(int axis, T(&pair)[2]) {
      if (seat_.has_mailbox(axis, side, plane))
        Parcel<T, !kElectric>::receive(seat_.mailbox(axis, side, plane), stamp, pair);
      rejoin(lanes);
    };
    receive(2, around.beside_z);
    receive(1, around.beside_y);
    receive(0, around.beside_x);
    return around;
  }

  template <bool kElectric>
  FF_DEVICE bool absorbs(int axis, int plane) const {
    return seat_.has_sums(axis, plane) && !(kMur && kElectric && seat_.at_mur_wall(axis, plane));
  }

  template <int kAxis, bool kElectric>
  FF_DEVICE void absorb_along(int plane, const V (&sums)[2], V (&differences)[2]) const {
    if (!absorbs<kElectric>(kAxis, plane)) return;
    const Cell<true, 0> cell{
        .run = run_, .seat = seat_, .plane = plane, .old_sums = sums, .slot = seat_.slot(kAxis, plane)};
    differences[0] = absorb<kAxis, kElectric, 0>(run_.tables, cell, differences[0]);
    differences[1] = absorb<kAxis, kElectric, 1>(run_.tables, cell, differences[1]);
  }

  template <bool kElectric>
  FF_DEVICE void update(int plane, int step) const {
    V sums[3][2];  // Asked for first, since they may have to come from L2.
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
      if (!absorbs<kElectric>(axis, plane)) continue;
      FF_UNROLL for (int which = 0; which < 2; ++which) sums[axis][which] =
          seat_.slot(axis, plane)[sum_number(kElectric, which) * slot_group];
    }
    V* own = seat_.field(kElectric, plane);
    V field[3] = {own[0], own[1], own[2]}, differences[3][2];
    const Tag tag = seat_.tag(plane);
    gather<kElectric>(plane, run_.first_stamp + step).differences(differences);
    absorb_along<0, kElectric>(plane, sums[0], differences[0]);
    absorb_along<1, kElectric>(plane, sums[1], differences[1]);
    absorb_along<2, kElectric>(plane, sums[2], differences[2]);

    constexpr Tag relevant = has_record | drive_flag(kElectric) | medium_flag(kElectric);
    if ((tag & relevant) == 0) {
      advance_field<kElectric>(run_.tables, run_.batch, Cell<false, 0>{run_, seat_, plane}, field, differences);
    } else {
      constexpr Tag flags = relevant | (kCircuits ? has_circuit : 0);
      advance_field<kElectric>(run_.tables, run_.batch, Cell<false, flags>{run_, seat_, plane, tag, step}, field,
                               differences);
    }
    send_faces<kElectric>(plane, run_.first_stamp + step + (kElectric ? 1 : 0), field);
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) own[axis] = field[axis];
  }

  const ResidentArguments<Real>& run_;
  Seat<Real> seat_;
};

template <class Real, bool kMur, bool kCircuits>
struct ResidentRun {
  static constexpr int threads = resident_threads;
  static constexpr int blocks_per_multiprocessor = 1;

  ResidentArguments<Real> arguments;

  FF_DEVICE void operator()() const {
    const Brick& brick = arguments.bricks[block_index()];
    Resident<Real, kMur, kCircuits>(arguments, brick).run(brick);
  }
};

}  // namespace fieldfare::fdtd
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
