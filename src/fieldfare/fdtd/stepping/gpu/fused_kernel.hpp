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
  static constexpr int depth = kShape.depth;
  /// The usual pass has code of its own for more sets of needs. In the others that is not worth the time to compile.
  static constexpr bool tuned = sizeof(Real) == 4 && depth == 4;
  static_assert(depth >= 2 && (depth + 1) * needs::bits <= 32);

 public:
  FF_DEVICE March(const FusedArguments<Real>& pass, const Tile& tile) : pass_(pass), station_(pass, tile) {}

  FF_DEVICE void run(const Tile& tile) {
    z_ = station_.span().first;
    sides_ = warp_or(station_.side_layers());
    // A block whose warps all run the same code keeps it in the instruction cache.
    if ((sides_ & needs::x) != 0 && tile.along[1].in_layers(pass_.tables.layout.layers[1]) > 0) sides_ |= needs::y;
    request_next(z_);
    station_.furnish(tile);
    await_copies();
    sync_block();
    warps_ = divide_up(tile.along[1].size(), kShape.warp_rows());
    if (uniform(thread_index() / warp_size) >= warps_) return;
    station_.hold_factors();
    const Stretch& span = station_.span();
    // From here to the end of the span, every stage has work.
    const int steady = pass_.batch.steps < depth ? span.end : larger(span.first, span.own_first - 1) + depth;
    FF_ROLLED for (; z_ < span.own_end + depth; ++z_) {
      const Transverse arrived = admit_plane();
      // A turn in which all planes need the same, or a common superset, runs without a branch between its stages.
      using namespace needs;
      const unsigned common = (z_ >= steady) & (z_ < span.end) ? needs_of_all_planes() : unknown;
      const auto run = [&]<unsigned kNeeds>() { turn<kNeeds>(arrived); };
      if (run_exact<0, x, y, xy, medium>(common, run)) continue;
      if constexpr (tuned) {
        if (run_exact < drive, x | drive, y | drive, xy | drive > (common, run)) continue;
      }
      turn<unknown>(arrived);
    }
  }

 private:
  struct Transverse {
    V ex, ey, hx, hy;
  };

  // The channels that carry Hx up and Ez down, and those that carry Ex down and Hz up. One more takes the newest Ex.
  FF_DEVICE static constexpr int ez_channel(int stage) { return stage; }
  FF_DEVICE static constexpr int hz_channel(int stage) { return depth + 1 + stage; }

  FF_DEVICE unsigned needs_at(int age) const { return needs_ >> age * needs::bits & needs::unknown; }
  FF_DEVICE unsigned needs_of_all_planes() const {
    unsigned any = 0;
    FF_UNROLL for (int age = 0; age <= depth; ++age) any |= needs_ >> age * needs::bits;
    return any & needs::unknown;
  }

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
    FF_UNROLL for (int age = depth; age > 0; --age) tags_[age] = tags_[age - 1];
    tags_[0] = station_.tag_inbox();
    request_next(z_ + 1);
    FF_UNROLL for (int c = electric(2); c < component_count; ++c) station_.request(c, z_);
    if constexpr (sizeof(Real) == 4) station_.announce(z_ + 2);  // Double precision waits for arithmetic instead.

    const bool loaded = z_ < station_.span().end;
    const bool in_z_layer = loaded & pass_.tables.layout.layers[2].contains(z_);
    const Tag flags = warp_or(tags_[0]);
    needs_ = needs_ << needs::bits | sides_ | (in_z_layer ? needs::z : 0) | needs::of_tags(flags);
    if ((flags & (has_drive | has_circuit)) != 0) station_.announce_extras(tags_[0], z_);
    if (loaded) for_each_layer<needs::unknown>(0, [&](int axis) { station_.request_sums(axis, z_); });
    return arrived;
  }

  /// Calls action(axis) for the axes on which this thread has sums in the plane of that age.
  template <unsigned kKnown, class Action>
  FF_DEVICE void for_each_layer(int age, Action action) const {
    const unsigned layers = (kKnown == needs::unknown ? needs_at(age) : kKnown) & needs::xyz;
    if (layers != 0) {
      FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
        if ((layers >> axis & 1) != 0 && station_.has_sums(axis)) action(axis);
      }
    }
  }

  template <unsigned kKnown>
  FF_DEVICE void turn(const Transverse& arrived) {
    transverse_phase<kKnown>(arrived);
    sync_warps(warps_);
    longitudinal_phase<kKnown>();
    sync_warps(warps_);
    station_.turn_ring();
  }

  /// Calls update(cell) with the cheapest Cell that covers what the plane needs, if it has work. Only a
  /// general Cell can do just a part of that work.
  template <unsigned kKnown, unsigned kRelevant, class Update>
  FF_DEVICE void dispatch(int age, bool has_work, bool is_partial, Update update) {
    const auto run = [&]<unsigned kNeeds>() {
      FusedCell<Real, kShape, kMur, kNeeds> cell{station_, z_ - age, age, needs_at(age), tags_[age], age - 1};
      update(cell);
      cell.store_sums();
    };
    if constexpr (kKnown != needs::unknown) {
      run.template operator()<kKnown>();
    } else if (has_work) {
      const unsigned wanted = (needs_at(age) & (kRelevant | needs::anything)) | (is_partial ? needs::anything : 0);
      using namespace needs;
      if (run_exact<0, x, y, medium, xy, x_medium, y_medium, xy_medium>(wanted, run)) return;
      if constexpr ((kRelevant & z) != 0) {
        if (run_exact<z, xz, yz, xyz>(wanted, run)) return;
      }
      if constexpr (tuned) {
        if (run_exact < medium | circuit > (wanted, run) || run_exact < xy_medium | circuit > (wanted | xy, run))
          return;
      }
      // Sites mostly lie outside the absorbers. Code that need not jump over theirs is fetched much faster.
      if (!run_exact<anything>(wanted & ~medium, run)) run.template operator()<unknown>();
    }
  }

  /// What a stage takes from the threads around it.
  struct Neighbours {
    V above, below;
    Real right, left;
  };

  /// Stage s takes Hx, Hy, Ex and Ey of the plane of age s + 1 a step on.
  template <unsigned kKnown>
  FF_DEVICE void transverse_phase(const Transverse& arrived) {
    const Tables<Real>& tables = pass_.tables;
    const Batch<Real>& batch = pass_.batch;
    const unsigned stages = stages_at(z_);
    V ex = arrived.ex, ey = arrived.ey, hx = arrived.hx, hy = arrived.hy;
    const auto neighbours = [&](int s) {
      return Neighbours{station_.above(ez_channel(s)), station_.below(hz_channel(s)), station_.right_of(ez_[s]),
                        station_.left_of(hz_[s])};
    };
    Neighbours next = neighbours(0);
    station_.send_down(hz_channel(-1), ex);
    FF_UNROLL for (int s = 0; s < depth; ++s) {
      const V ex_above = ex, ey_above = ey, hx_below = hx_[s], hy_below = hy_[s];
      const V &ez = ez_[s], &hz = hz_[s];
      ex = ex_[s], ey = ey_[s];
      const Neighbours near = next;  // Loaded a stage ahead, to hide the latency.
      if (s + 1 < depth) next = neighbours(s + 1);
      const auto update = [&](const auto& cell) {
        V drawn[2];
        advance_circuits<magnetic(0)>(tables, cell, {hx, hy}, drawn);
        hx = advance<magnetic(0)>(tables, batch, cell, hx, ez - near.above, ey - ey_above, drawn[0]);
        hy =
            advance<magnetic(1)>(tables, batch, cell, hy, ex - ex_above, station_.less_right(ez, near.right), drawn[1]);
        advance_circuits<electric(0)>(tables, cell, {ex, ey}, drawn);
        ex = advance<electric(0)>(tables, batch, cell, ex, hz - near.below, hy - hy_below, drawn[0]);
        ey = advance<electric(1)>(tables, batch, cell, ey, hx - hx_below, station_.less_left(hz, near.left), drawn[1]);
      };
      dispatch<kKnown, needs::xyz | needs::medium>(s + 1, (stages >> s & 1) != 0, false, update);
      station_.above(ez_channel(s)) = hx;
      if (s + 1 < depth) station_.send_down(hz_channel(s), ex);
      ex_[s] = ex_above, ey_[s] = ey_above, hx_[s] = hx, hy_[s] = hy;
      hx = hx_below, hy = hy_below;
    }
    if (station_.owns(z_ - depth)) {
      station_.deliver(electric(0), z_ - depth, ex);
      station_.deliver(electric(1), z_ - depth, ey);
      station_.deliver(magnetic(0), z_ - depth, hx_[depth - 1]);
      station_.deliver(magnetic(1), z_ - depth, hy_[depth - 1]);
    }
  }

  /// The plane of age a takes Ez through stage a - 1 and Hz through stage a. Oldest first, so that each result can
  /// go to a register and a channel that have been read.
  template <unsigned kKnown>
  FF_DEVICE void longitudinal_phase() {
    const Tables<Real>& tables = pass_.tables;
    const Batch<Real>& batch = pass_.batch;
    const auto neighbours = [&](int age) {
      Neighbours near{};
      if (age > 0) near.below = station_.below(ez_channel(age - 1)), near.left = station_.left_of(hy_[age - 1]);
      if (age < depth) near.above = station_.above(hz_channel(age - 1)), near.right = station_.right_of(ey_[age]);
      return near;
    };
    const unsigned stages = stages_at(z_), next_stages = stages_at(z_ + 1);
    Neighbours next = neighbours(depth);
    FF_UNROLL for (int age = depth; age >= 0; --age) {
      const int before = larger(age - 1, 0), own = smaller(age, depth - 1);
      const Neighbours near = next;
      if (age > 0) next = neighbours(age - 1);
      V ez = ez_[before], hz = hz_[before];
      if (age == 0) {
        await_copies();
        ez = station_.inbox(electric(2)), hz = station_.inbox(magnetic(2));
      }
      const V &hx = hx_[before], &hy = hy_[before], &ex = ex_[own], &ey = ey_[own];
      const bool has_ez = age > 0 && (stages >> before & 1) != 0;
      const bool has_hz = age < depth && (next_stages >> age & 1) != 0;
      const auto update = [&](auto& cell) {
        V drawn[1];
        if (cell.general ? has_ez : age > 0) {
          advance_circuits<electric(2)>(tables, cell, {ez}, drawn);
          ez = advance<electric(2)>(tables, batch, cell, ez, station_.less_left(hy, near.left), hx - near.below,
                                    drawn[0]);
        }
        cell.step = age;
        if (cell.general ? has_hz : age < depth) {
          advance_circuits<magnetic(2)>(tables, cell, {hz}, drawn);
          hz = advance<magnetic(2)>(tables, batch, cell, hz, station_.less_right(ey, near.right), ex - near.above,
                                    drawn[0]);
        }
      };
      dispatch<kKnown, needs::xy_medium>(age, has_ez || has_hz, age < depth && age == batch.steps, update);
      if (age < depth) {
        ez_[own] = ez, hz_[own] = hz;
        station_.send_down(ez_channel(age), ez);
        station_.above(hz_channel(age)) = hz;
      } else if (station_.owns(z_ - depth)) {
        station_.deliver(electric(2), z_ - depth, ez);
        station_.deliver(magnetic(2), z_ - depth, hz);
        for_each_layer<kKnown>(depth, [&](int axis) { station_.deliver_sums(axis, z_ - depth); });
      }
    }
  }

  const FusedArguments<Real>& pass_;
  Station<Real, kShape, kMur> station_;
  int warps_ = 0;  ///< Those that have rows.
  int z_ = 0;
  unsigned sides_ = 0;  ///< The warp's needs along x and y, which last.
  unsigned needs_ = 0;  ///< A group of bits for each age.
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
