// Several steps in one trip through memory.
//
// A block owns a tile of the x-y plane, with a halo as deep as the pass, and marches along z. A thread holds one pack
// of each plane in flight in registers; stage s of the pipeline takes a plane from step s to step s + 1, one plane
// behind stage s - 1. Neighbours along x come by shuffle, along y through shared memory, along z from registers.
//
// Ez and Hz need only the transverse components of their own plane, and the transverse components need nothing of
// other threads but Ez and Hz. So a turn of the march has two phases, each of which runs all stages between two
// barriers: the transverse phase, then the longitudinal one.
//
// A turn must fit the instruction cache of about 2,000 instructions, and one spilled register costs a third of the
// speed. Check both with `nvcc -Xptxas -v` after a change.
#pragma once

#include "fieldfare/fdtd/stepping/gpu/fused_cell.hpp"
#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd {

/// One thread's part of a pass. A plane's age is how far it lies behind the newest, `z_`.
template <class Real, FusedShape kShape, bool kMur>
class March {
  using V = Pack<Real>;
  static constexpr int depth = kShape.depth, last = depth - 1;
  /// The usual pass has code of its own for more sets of needs. In the others that is not worth the time to compile.
  static constexpr bool tuned = sizeof(Real) == 4 && depth == 4;
  static_assert(depth >= 2);

 public:
  FF_DEVICE March(const FusedArguments<Real>& pass, const Tile& tile) : pass_(pass), station_(pass, tile) {}

  FF_DEVICE void run(const Tile& tile) {
    z_ = station_.span().first;
    sides_ = warp_or(station_.side_layers());
    request_next(z_);
    if (pass_.first_states != nullptr) station_.request_first_states(z_);
    station_.furnish(tile);
    await_copies();
    sync_block();
    warps_ = divide_up(tile.along[1].size(), kShape.warp_rows());
    if (uniform(thread_index() / warp_size) >= warps_) return;
    const Stretch& span = station_.span();
    const unsigned in_every_turn = pass_.batch.steps < depth ? needs::unknown : 0;
    FF_ROLLED for (; z_ < span.own_end + depth; ++z_) {
      const Transverse arrived = admit_plane();
      if (!run_whole_turn(turn_.needs() | sides_ | in_every_turn,
                          [&]<unsigned kNeeds>() FF_DEVICE_INLINED { turn<kNeeds>(arrived); })) {
        turn<needs::unknown>(arrived);
      }
    }
  }

 private:
  struct Transverse {
    V ex, ey, hx, hy;
  };

  // The channels that carry Hx up and Ez down, and those that carry Ex down and Hz up. One more takes the newest Ex.
  FF_DEVICE static constexpr int ez_channel(int stage) { return stage; }
  FF_DEVICE static constexpr int hz_channel(int stage) { return depth + 1 + stage; }

  /// A turn whose planes need no more than one of these sets runs without a branch between its stages, several times
  /// as fast. It also runs the stages that have no work: beyond the grid their factors are zero, and in the halo their
  /// results reach nothing that is kept.
  template <class Run>
  FF_DEVICE static bool run_whole_turn(unsigned wanted, Run run) {
    using namespace needs;
    if constexpr (!tuned) {
      return run_first<0, x, y, xy, z, xyz, medium, xy_any_poles>(wanted, run);
    } else if constexpr (kMur) {
      return run_first<0, x, y, xy, z, xyz, medium, xy_medium, drive, xy_any_drive, pole, two_poles, xy_any_poles>(
          wanted, run);
    } else {
      if ((wanted & anything) == 0)
        return run_first<0, x, y, xy, z, xz, yz, xyz, medium, x_medium, y_medium, xy_medium>(wanted, run);
      if ((wanted & circuit) == 0)
        return run_first<drive, x_drive, y_drive, xy_drive, any_drive, xy_any_drive>(wanted, run);
      return run_first<pole, two_poles, x_pole, y_pole, x_two_poles, y_two_poles, any_poles, xy_any_poles>(wanted, run);
    }
  }

  FF_DEVICE unsigned layers_at(int age) const { return sides_ | (turn_.in_z_layer(age) ? needs::z : 0); }

  /// A bit for each stage that has work when plane z is the newest. A plane in the halo below the tile goes through
  /// fewer stages the further out it lies, and one beyond the halo through none.
  FF_DEVICE unsigned stages_at(int z) const {
    const Stretch& span = station_.span();
    const int first = larger(z - span.end, 0);
    const int end = smaller(smaller(z - span.first, (z - span.own_first + depth + 1) >> 1), pass_.batch.steps);
    return ((1U << end) - 1) >> first << first;
  }

  /// What a turn takes of its newest plane at the very start.
  FF_DEVICE void request_next(int z) const {
    station_.request(electric(0), z);
    station_.request(electric(1), z);
    station_.request_tag(z);
  }

  /// Takes Ex and Ey of the newest plane and Hx and Hy of the one before, and asks for all that the turn's end needs.
  FF_DEVICE Transverse admit_plane() {
    const Transverse arrived{station_.inbox(electric(0)), station_.inbox(electric(1)), station_.inbox(magnetic(0)),
                             station_.inbox(magnetic(1))};
    turn_ = station_.turn(z_);
    FF_UNROLL for (int age = depth; age > 0; --age) tags_[age] = tags_[age - 1];
    tags_[0] = station_.tag_inbox();
    request_next(z_ + 1);
    FF_UNROLL for (int c = electric(2); c < component_count; ++c) station_.request(c, z_);
    if constexpr (sizeof(Real) == 4) station_.announce(z_ + 2);  // Double precision waits for arithmetic instead.

    const bool loaded = z_ < station_.span().end;
    if ((turn_.bits & Turn::fetches) != 0) {
      station_.announce_entry(tags_[0]);
      station_.request_states(tags_[0], z_, turn_.in_z_layer(0));
      station_.request_drives(tags_[0], turn_.in_z_layer(0));
    }
    if (pass_.first_states != nullptr) station_.request_first_states(z_ + 1);
    if (loaded) for_each_layer<needs::unknown>(0, [&](int axis) { station_.request_sums(axis, z_); });
    return arrived;
  }

  /// Calls action(axis) for the axes on which this thread has sums in the plane of that age.
  template <unsigned kKnown, class Action>
  FF_DEVICE void for_each_layer(int age, Action action) const {
    const unsigned layers = kKnown & layers_at(age);
    if (layers != 0) {
      FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
        if ((layers >> axis & 1) != 0 && station_.has_sums(axis)) action(axis);
      }
    }
  }

  template <unsigned kKnown>
  FF_DEVICE void turn(const Transverse& arrived) {
    if constexpr (needs::has_spare_registers(kKnown, kMur)) station_.hold_factors();
    transverse_phase<kKnown>(arrived);
    sync_warps(warps_);
    station_.free_drives();
    longitudinal_phase<kKnown>();
    sync_warps(warps_);
    station_.turn_ring();
  }

  /// Calls update(cell) with the cheapest Cell that covers what the plane needs, if it has work. Only a
  /// general Cell can do just a part of that work.
  template <unsigned kKnown, unsigned kRelevant, class Update>
  FF_DEVICE void dispatch(int age, bool has_work, bool is_partial, Update update) {
    const auto run = [&]<unsigned kNeeds>() FF_DEVICE_INLINED {
      FusedCell<Real, kShape, kMur, kNeeds, needs::has_spare_registers(kKnown, kMur)> cell{
          station_, z_ - age, age, layers_at(age), pick(tags_, age), age - 1};
      update(cell);
      cell.store_sums();
    };
    if constexpr (kKnown != needs::unknown) {
      run.template operator()<kKnown>();
    } else if (has_work) {
      const unsigned wanted =
          (layers_at(age) & kRelevant) | needs::of_tags(warp_or(pick(tags_, age))) | (is_partial ? needs::anything : 0);
      using namespace needs;
      // Sites mostly lie outside the absorbers. Code that need not jump over theirs is fetched much faster.
      constexpr unsigned layers = kRelevant & xyz, inner = anything | medium;
      run_first<0, medium, layers, xy_medium, inner, unknown>(wanted, run);
    }
  }

  /// What a stage takes from the threads around it.
  struct Neighbours {
    V above, below;
    Real right, left;
  };

  /// A whole turn has code for each stage, and moving its arrays on only renames registers. Other turns run one copy
  /// of the code in a loop, which keeps them in the instruction cache.
  template <unsigned kKnown, int kCount, class Stage>
  FF_DEVICE static void for_each_stage(Stage stage) {
    if constexpr (kKnown == needs::unknown) {
      FF_ROLLED for (int i = 0; i < kCount; ++i) stage(i);
    } else {
      FF_UNROLL for (int i = 0; i < kCount; ++i) stage(i);
    }
  }

  /// Stage s takes Hx, Hy, Ex and Ey of the plane of age s + 1 a step on. It finds them at the front of the arrays.
  template <unsigned kKnown>
  FF_DEVICE void transverse_phase(const Transverse& arrived) {
    const Tables<Real>& tables = pass_.tables;
    const Batch<Real>& batch = pass_.batch;
    const unsigned stages = stages_at(z_);
    V ex = arrived.ex, ey = arrived.ey, hx = arrived.hx, hy = arrived.hy;
    const auto neighbours = [&](int s, int place) {
      return Neighbours{station_.above(ez_channel(s)), station_.below(hz_channel(s)), station_.right_of(ez_[place]),
                        station_.left_of(hz_[place])};
    };
    // They are loaded a stage ahead to hide the latency, where there are registers for that.
    constexpr bool ahead = needs::has_spare_registers(kKnown, kMur);
    Neighbours next = ahead ? neighbours(0, 0) : Neighbours{};
    station_.send_down(hz_channel(-1), ex);
    for_each_stage<kKnown, depth>([&](int s) FF_DEVICE_INLINED {
      const V ex_above = ex, ey_above = ey, hx_below = hx_[0], hy_below = hy_[0], ez = ez_[0], hz = hz_[0];
      ex = ex_[0], ey = ey_[0];
      if (!ahead) next = neighbours(s, 0);
      const Neighbours near = next;
      if (ahead && s + 1 < depth) next = neighbours(s + 1, 1);
      const auto update = [&](const auto& cell) FF_DEVICE_INLINED {
        V h[] = {hx, hy}, e[] = {ex, ey};
        advance<magnetic(0)>(tables, batch, cell, h,
                             {{ez - near.above, ey - ey_above}, {ex - ex_above, station_.less_right(ez, near.right)}});
        hx = h[0], hy = h[1];
        advance<electric(0)>(tables, batch, cell, e,
                             {{hz - near.below, hy - hy_below}, {hx - hx_below, station_.less_left(hz, near.left)}});
        ex = e[0], ey = e[1];
      };
      dispatch<kKnown, needs::xyz | needs::medium>(s + 1, (stages >> s & 1) != 0, false, update);
      station_.above(ez_channel(s)) = hx;
      if (s + 1 < depth) station_.send_down(hz_channel(s), ex);
      push_back(ex_, ex_above), push_back(ey_, ey_above), push_back(ez_, ez);
      push_back(hx_, hx), push_back(hy_, hy), push_back(hz_, hz);
      hx = hx_below, hy = hy_below;
    });
    if (station_.owns(z_ - depth)) {
      station_.deliver(electric(0), z_ - depth, ex);
      station_.deliver(electric(1), z_ - depth, ey);
      station_.deliver(magnetic(0), z_ - depth, hx_[last]);
      station_.deliver(magnetic(1), z_ - depth, hy_[last]);
    }
  }

  /// The plane of age a takes Ez through stage a - 1 and Hz through stage a, from the back of the arrays. Oldest
  /// first, so that each result can go to a register and a channel that have been read.
  template <unsigned kKnown>
  FF_DEVICE void longitudinal_phase() {
    const Tables<Real>& tables = pass_.tables;
    const Batch<Real>& batch = pass_.batch;
    const auto neighbours = [&](int age) {
      Neighbours near{};
      if (age > 0) near.below = station_.below(ez_channel(age - 1)), near.left = station_.left_of(hy_[last]);
      if (age < depth) near.above = station_.above(hz_channel(age - 1)), near.right = station_.right_of(ey_[last]);
      return near;
    };
    const unsigned stages = stages_at(z_) << 1, next_stages = stages_at(z_ + 1);
    Neighbours next = neighbours(depth);
    for_each_stage<kKnown, depth + 1>([&](int i) FF_DEVICE_INLINED {
      const int age = depth - i;
      const Neighbours near = next;
      const V hx = hx_[last], hy = hy_[last], ex = ex_[last], ey = ey_[last];
      if (age < depth) push_front(ex_, ex), push_front(ey_, ey);
      V ez = ez_[last], hz = hz_[last];
      if (age > 0) {
        push_front(hx_, hx), push_front(hy_, hy);
        next = neighbours(age - 1);
      } else {
        await_copies();
        ez = station_.inbox(electric(2)), hz = station_.inbox(magnetic(2));
      }
      const bool has_ez = (stages >> age & 1) != 0, has_hz = (next_stages >> age & 1) != 0;
      const auto update = [&](auto& cell) FF_DEVICE_INLINED {
        V e[] = {ez}, h[] = {hz};
        if (cell.general ? has_ez : age > 0) {
          advance<electric(2)>(tables, batch, cell, e, {{station_.less_left(hy, near.left), hx - near.below}});
        }
        cell.step = age;
        if (cell.general ? has_hz : age < depth) {
          advance<magnetic(2)>(tables, batch, cell, h, {{station_.less_right(ey, near.right), ex - near.above}});
        }
        ez = e[0], hz = h[0];
      };
      dispatch<kKnown, needs::xy_medium>(age, has_ez || has_hz, age < depth && age == batch.steps, update);
      push_front(ez_, ez), push_front(hz_, hz);
      if (age < depth) {
        station_.send_down(ez_channel(age), ez);
        station_.above(hz_channel(age)) = hz;
      } else if (station_.owns(z_ - depth)) {
        deliver_oldest<kKnown>(ez, hz);
      }
    });
  }

  /// All but its transverse components.
  template <unsigned kKnown>
  FF_DEVICE void deliver_oldest(const V& ez, const V& hz) const {
    station_.deliver(electric(2), z_ - depth, ez);
    station_.deliver(magnetic(2), z_ - depth, hz);
    for_each_layer<kKnown>(depth, [&](int axis) { station_.deliver_sums(axis, z_ - depth); });
    if ((kKnown & needs::circuit) != 0 && (tags_[depth] & has_circuit) != 0) {
      station_.deliver_states(tags_[depth], z_ - depth, turn_.in_z_layer(depth));
    }
  }

  FF_DEVICE static void push_back(V (&planes)[depth], V value) {
    FF_UNROLL for (int i = 0; i < last; ++i) planes[i] = planes[i + 1];
    planes[last] = value;
  }
  FF_DEVICE static void push_front(V (&planes)[depth], V value) {
    FF_UNROLL for (int i = last; i > 0; --i) planes[i] = planes[i - 1];
    planes[0] = value;
  }

  const FusedArguments<Real>& pass_;
  Station<Real, kShape, kMur> station_;
  int warps_ = 0;  ///< Those that have rows.
  int z_ = 0;
  unsigned sides_ = 0;  ///< The warp's needs along x and y, which last.
  Turn turn_{};
  Tag tags_[depth + 1] = {};
  // Between turns, index s holds what stage s takes next. Of Hx and Hy it holds what stage s gave last.
  V ex_[depth] = {}, ey_[depth] = {}, ez_[depth] = {}, hx_[depth] = {}, hy_[depth] = {}, hz_[depth] = {};
};

template <class Real, FusedShape kShape, bool kMur>
struct FusedPass {
  static constexpr FusedShape shape = kShape;
  static constexpr int threads = kShape.threads;
  static constexpr int blocks_per_multiprocessor = 1;

  FusedArguments<Real> arguments;

  FF_DEVICE void operator()() const {
    Tile tile = arguments.tiles[block_index()];
    for (Stretch& along : tile.along) {
      along = {uniform(along.first), uniform(along.own_first), uniform(along.own_end), uniform(along.end)};
    }
    March<Real, kShape, kMur>(arguments, tile).run(tile);
  }
};

}  // namespace fieldfare::fdtd
