// The Yee update of one pack. Every schedule on every processor calls `advance`; they differ only in the order of
// the calls and in where the operands come from. V is any vector of Real with lane-wise arithmetic.
//
// A schedule describes the pack to `advance` by a Cell, which has:
//   pack, y, z, tag           where it is, and what it is made of
//   step                      within the batch
//   has(flag)                 whether to follow that flag of the tag; a medium may be followed when it is not set
//   records()                 false for a copy of the pack in another tile's halo
//   factor<axis, electric>()  c dt over the spacing
//   absorbs<axis>()           whether to apply the layers' recursion, which changes nothing outside them
//   has_mur<axis>()           whether it must allow for a Mur wall
//   sum<axis>(number), set_sum<axis>(number, value)
//   states()                  where the states of its circuits come from and go to
// and, if it has a quicker way to them than through the tables, profile<axis>(which), mur_factor<axis>(which) and
// drive<component>().
#pragma once

#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

template <class V, class Real>
inline constexpr int lanes_of = sizeof(V) / sizeof(Real);

/// A profile at a pack: one number a lane along x, and one for all lanes along y and z.
template <int kAxis, class V, class Real, class Cell>
FF_HD auto profile_at(const Tables<Real>& tables, const Cell& cell, Profile which) {
  if constexpr (requires { cell.template profile<kAxis>(which); }) {
    return cell.template profile<kAxis>(which);
  } else if constexpr (kAxis == 0) {
    return load_constant<V>(tables.profile(kAxis, which) + cell.pack * lanes_of<V, Real>);
  } else {
    return load_constant<Real>(tables.profile(kAxis, which) + (kAxis == 1 ? cell.y : cell.z));
  }
}

template <int kAxis, class V, class Real, class Cell>
FF_HD V mur_factor_at(const Tables<Real>& tables, const Cell& cell, int which) {
  if constexpr (requires { cell.template mur_factor<kAxis>(which); }) {
    return cell.template mur_factor<kAxis>(which);
  } else {
    const Layout& layout = tables.layout;
    return load_constant<V>(tables.mur_factors[kAxis] + which * layout.sums_stride[kAxis] +
                            layout.in_layers(kAxis, cell.pack, cell.y, cell.z));
  }
}

/// What an absorber makes of a difference across it.
///
/// CPML adds a running sum (Roden and Gedney's recursive convolution). First-order Mur says that the field on the
/// wall is w' = e + k (e' - w), with e the field one cell inside. The arrays hold zero on the wall, so the difference
/// is e' itself; the sum remembers k w - e, and the true difference is e' - w'.
template <int kAxis, bool kElectric, int kWhich, class V, class Real, class Cell>
FF_HD V absorb(const Tables<Real>& tables, const Cell& cell, const V& difference) {
  if (!cell.template absorbs<kAxis>()) return difference;
  constexpr int number = sum_number(kElectric, kWhich);
  const V old = cell.template sum<kAxis>(number);
  const V sum = profile_at<kAxis, V>(tables, cell, kElectric ? electric_keep : magnetic_keep) * old +
                profile_at<kAxis, V>(tables, cell, kElectric ? electric_feed : magnetic_feed) * difference;
  if (kElectric || !cell.template has_mur<kAxis>()) {
    cell.template set_sum<kAxis>(number, sum);
    return difference + sum;
  }
  const V k = mur_factor_at<kAxis, V>(tables, cell, kWhich);
  const V wall = profile_at<kAxis, V>(tables, cell, mur_open) * (k * difference - old);
  cell.template set_sum<kAxis>(number, sum + k * wall);
  return difference - wall + profile_at<kAxis, V>(tables, cell, cpml_share) * sum;
}

/// What all drives add to one component of a site in one step.
template <class V, class Real>
FF_HD V sum_drives(const Tables<Real>& tables, const Batch<Real>& batch, const Site& site, int component, int step) {
  V sum{};
  const int end = batch.waveforms == nullptr ? 0 : load_constant<int>(&site.first_drive[component + 1]);
  FF_ROLLED for (int i = load_constant<int>(&site.first_drive[component]); i < end; ++i) {
    const LaneDrive<Real> drive = tables.drives[i];
    const Real* values = batch.waveforms + drive.index + step;
    add_to_lane(sum, drive.lane,
                drive.now * load_constant<Real>(values) + drive.earlier * load_constant<Real>(values - 1));
  }
  return sum;
}

template <int kComponent, class V, class Real, class Cell>
FF_HD V drive_at(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell) {
  if constexpr (requires { cell.template drive<kComponent>(); }) {
    return cell.template drive<kComponent>();
  } else {
    return sum_drives<V>(tables, batch, tables.sites[cell.tag >> tag_flag_bits], kComponent, cell.step);
  }
}

template <int kComponent, class V, class Real, class Cell>
FF_HD void record(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, const V& value) {
  const int slot = load_constant<int>(&tables.sites[cell.tag >> tag_flag_bits].slot[kComponent]);
  if (slot >= 0 && cell.records()) {
    store(batch.records + Index{cell.step} * batch.record_size + slot * lanes_of<V, Real>, value);
  }
}

/// The states of a pack's circuits, as [row][axis], before a step and after it. They may be the same.
template <class V>
struct States {
  const V* from;
  V* to;
  unsigned from_stride = 1;
  unsigned to_stride = 1;

  FF_HD V get(unsigned i) const { return from[i * from_stride]; }
  FF_HD void set(unsigned i, V value) const { to[i * to_stride] = value; }
  FF_HD void skip(unsigned count) { from += count * from_stride, to += count * to_stride; }
};

/// Takes the circuits on kCount components of one field, from kFirst on, a step on, and gives what they draw from
/// each; circuits.cpp derives the recursions. They depend only on the field before the step. All loads of a row
/// come first, so that a GPU waits for them once.
template <int kFirst, int kCount, class V, class Real, class Cell>
FF_HD void advance_circuits(const Tables<Real>& tables, const Cell& cell, const V (&fields)[kCount],
                            V (&drawn)[kCount]) {
  constexpr bool electric = is_electric(kFirst);
  constexpr int width = lanes_of<V, Real>, row_size = 3 * circuit_columns * width;
  FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) drawn[i] = V{};
  if (!cell.has(has_circuit) || !cell.has(medium_flag(electric))) return;
  const Recursions recursions = tables.recursions_of(cell.tag, electric);
  States<V> states = cell.states();
  states.skip(kFirst % 3 + (electric ? 0 : 3 * tables.recursions_of(cell.tag, true).rows()));
  const Real* table =
      tables.circuit_table + std::size_t{recursions.first_row} * row_size + kFirst % 3 * circuit_columns * width;
  const auto change = [&](int row, int i, const V& output) FF_INLINED {
    const Real* columns = table + row * row_size + i * circuit_columns * width;
    return load_constant<V>(columns + feed * width) * fields[i] - load_constant<V>(columns + decay * width) * output;
  };
  FF_ROLLED for (int single = 0; single < recursions.singles; ++single) {
    V output[kCount];
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) output[i] = states.get(i);
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) {
      drawn[i] = drawn[i] + output[i];
      states.set(i, output[i] + change(0, i, output[i]));
    }
    states.skip(3), table += row_size;
  }
  FF_ROLLED for (int pair = 0; pair < recursions.pairs; ++pair) {
    V output[kCount], rate[kCount];
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) output[i] = states.get(i), rate[i] = states.get(3 + i);
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) {
      drawn[i] = drawn[i] + output[i];
      states.set(i, output[i] + (rate[i] + change(0, i, output[i])));
      states.set(3 + i, rate[i] + change(1, i, output[i]));
    }
    states.skip(6), table += 2 * row_size;
  }
}

/// One component, one step on. With p and q the next two axes, `plus` is the difference along p of the other field's
/// q component, and `minus` that along q of its p component. A difference is the value at this node less that at the
/// neighbour, which lies below for an update of E and above for one of H; so one formula serves both curl equations.
/// `drawn` comes from `advance_circuits`. A site records E as it was before the step, and H as it is after it.
template <int kComponent, class V, class Real, class Cell>
FF_HD V advance(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, const V& field, V plus, V minus,
                const V& drawn) {
  constexpr bool electric = is_electric(kComponent);
  constexpr int p = next_axis(kComponent, 1);
  constexpr int q = next_axis(kComponent, 2);
  plus = absorb<p, electric, 0>(tables, cell, plus);
  minus = absorb<q, electric, 1>(tables, cell, minus);
  const auto over_p = cell.template factor<p, electric>();
  const auto over_q = cell.template factor<q, electric>();
  V next;
  if (cell.has(medium_flag(electric))) {
    const Real* losses = tables.losses(cell.tag, kComponent, lanes_of<V, Real>);
    const V gain = load_constant<V>(losses + lanes_of<V, Real>);
    const V lost = load_constant<V>(losses) * field;
    next = field + (gain * (over_p * plus - over_q * minus) - (cell.has(has_circuit) ? lost + drawn : lost));
  } else {
    next = field + over_p * plus - over_q * minus;
  }
  if (cell.has(drive_flag(electric))) next = next + drive_at<kComponent, V>(tables, batch, cell);
  if (cell.has(has_record)) record<kComponent>(tables, batch, cell, electric ? field : next);
  return next;
}

/// All three components of one field. `differences[axis][which]` is along that axis, of the other field's component
/// along the next axis (0) or the one after (1).
template <bool kElectric, class V, class Real, class Cell>
FF_HD void advance_field(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, V (&field)[3],
                         const V (&differences)[3][2]) {
  constexpr int first = kElectric ? 0 : 3;
  V drawn[3];
  advance_circuits<first>(tables, cell, field, drawn);
  field[0] = advance<first>(tables, batch, cell, field[0], differences[1][0], differences[2][1], drawn[0]);
  field[1] = advance<first + 1>(tables, batch, cell, field[1], differences[2][0], differences[0][1], drawn[1]);
  field[2] = advance<first + 2>(tables, batch, cell, field[2], differences[0][0], differences[1][1], drawn[2]);
}

/// The states that lie in a copy of the stepper's state, so many triples on.
template <class V, class Real>
FF_HD States<V> states_in_place(const Layout& layout, Real* state, std::uint32_t first) {
  V* place = reinterpret_cast<V*>(state + layout.circuits_origin) + std::size_t{first} * 3;
  return {place, place};
}

/// The Cell of schedules that update the state where it lies, deciding everything at run time.
template <class V, class Real>
struct StoredCell {
  const Tables<Real>& tables;
  Real* state;
  int pack, y, z;
  Tag tag;
  int step;

  FF_HD bool has(Tag flag) const { return (tag & flag) != 0; }
  FF_HD bool records() const { return true; }
  FF_HD States<V> states() const { return states_in_place<V>(tables.layout, state, tables.first_state(pack, y, z)); }
  template <int kAxis, bool kElectric>
  FF_HD auto factor() const {
    return profile_at<kAxis, V>(tables, *this, kElectric ? over_dual : over_cell);
  }
  template <int kAxis>
  FF_HD bool absorbs() const {
    return tables.layout.layers[kAxis].contains(kAxis == 0 ? pack : (kAxis == 1 ? y : z));
  }
  template <int kAxis>
  FF_HD bool has_mur() const {
    return tables.layout.layers[kAxis].mur;
  }
  template <int kAxis>
  FF_HD V sum(int number) const {
    return load<V>(state + tables.layout.sum_at(kAxis, number, pack, y, z));
  }
  template <int kAxis>
  FF_HD void set_sum(int number, const V& value) const {
    store(state + tables.layout.sum_at(kAxis, number, pack, y, z), value);
  }
};

}  // namespace fieldfare::fdtd
