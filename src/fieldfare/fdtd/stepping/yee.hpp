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
//   states(row)               a row of its circuits' states, `state_stride` apart for each axis
// and, if it has a quicker way to them than through the tables, profile<axis>(which), mur_factor<axis>(which),
// coefficients() and add_drive<component>(field).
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

/// Adds what a stretch of the drives gives in successive steps.
template <int kSteps, class V, class Real>
FF_HD void sum_drives(const Tables<Real>& tables, const Batch<Real>& batch, int first, int end, int step,
                      V (&sums)[kSteps]) {
  FF_ROLLED for (int i = first; i < end; ++i) {
    const LaneDrive<Real> drive = tables.drives[i];
    const Real* values = batch.waveforms + drive.index + step;
    FF_UNROLL for (int n = 0; n < kSteps; ++n) {
      add_to_lane(sums[n], drive.lane,
                  drive.now * load_constant<Real>(values + n) + drive.earlier * load_constant<Real>(values + n - 1));
    }
  }
}

template <int kComponent, class V, class Real, class Cell>
FF_HD void add_drive(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, V& field) {
  if constexpr (requires { cell.template add_drive<kComponent>(field); }) {
    cell.template add_drive<kComponent>(field);
  } else if (batch.waveforms != nullptr) {
    const int* first = tables.sites[cell.tag >> tag_flag_bits].first_drive + kComponent;
    V sum[1] = {};
    sum_drives(tables, batch, first[0], first[1], cell.step, sum);
    field = field + sum[0];
  }
}

template <int kComponent, class V, class Real, class Cell>
FF_HD void record(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, const V& value) {
  const int slot = load_constant<int>(&tables.sites[cell.tag >> tag_flag_bits].slot[kComponent]);
  if (slot >= 0 && cell.records()) {
    store(batch.records + Index{cell.step} * batch.record_size + slot * lanes_of<V, Real>, value);
  }
}

/// Those of the Cell may lie in any kind of memory, so they are read by ordinary loads.
template <class Real, class Cell>
FF_HD Coefficients<Real> coefficients_at(const Tables<Real>& tables, const Cell& cell) {
  if constexpr (requires { cell.coefficients(); }) {
    return cell.coefficients();
  } else {
    return tables.coefficients;
  }
}

template <class V, class Cell, class Real>
FF_HD V coefficient(const Real* from) {
  return requires(const Cell& cell) { cell.coefficients(); } ? load<V>(from) : load_constant<V>(from);
}

template <class Cell>
inline constexpr int most_circuit_rows = 0;
template <class Cell>
  requires(Cell::most_circuit_rows > 0)
inline constexpr int most_circuit_rows<Cell> = Cell::most_circuit_rows;

/// Takes the circuits on kCount components of one field, from kFirst on, a step on, and adds what they draw to
/// `drawn`; circuits.cpp derives the recursions. They depend only on the field before the step.
///
/// Rows go two at a time, a pair or two singles, with all loads before the stores so that a GPU waits for them once.
/// A Cell whose `most_circuit_rows` is 1 or 2 needs no loop, and may have no circuit at all.
template <int kFirst, int kCount, class V, class Real, class Cell>
FF_HD void advance_circuits(const Tables<Real>& tables, const Cell& cell, const V (&fields)[kCount],
                            V (&drawn)[kCount]) {
  constexpr int width = lanes_of<V, Real>, row_size = 3 * circuit_columns * width;
  const Coefficients<Real> coefficients = coefficients_at(tables, cell);
  const PackRecursions both = coefficients.recursions_of(cell.tag);
  const Recursions recursions = both.fields[kFirst / 3];
  const int first_state = is_electric(kFirst) ? 0 : both.fields[0].rows();
  constexpr int most_rows = most_circuit_rows<Cell>;
  const auto advance_two = [&](int row) FF_INLINED {
    const bool paired = row < 2 * recursions.pairs;
    const bool exists[] = {row < recursions.rows(), most_rows != 1 && row + 1 < recursions.rows()};
    const Real* table = coefficients.circuit_table + std::size_t{recursions.first_row + row} * row_size;
    V* const states[] = {cell.states(first_state + row), cell.states(first_state + row + 1)};
    V next[kCount][2] = {};
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) {
      const int axis = kFirst % 3 + i;
      const auto state = [&](int j) FF_INLINED {
        V value{};
        if (exists[j]) value = states[j][axis * cell.state_stride];
        return value;
      };
      const auto stepped = [&](int j, const V& start, const V& output) FF_INLINED {
        const Real* columns = table + (exists[j] ? j : 0) * row_size + axis * circuit_columns * width;
        return start + coefficient<V, Cell>(columns + feed * width) * fields[i] -
               coefficient<V, Cell>(columns + decay * width) * output;
      };
      const V first = state(0);
      drawn[i] = drawn[i] + first;
      if constexpr (most_rows == 1) {
        next[i][0] = stepped(0, first, first);
      } else {
        const V second = state(1);
        const Real link = paired ? 1 : 0;
        drawn[i] = drawn[i] + (1 - link) * second;
        next[i][0] = stepped(0, first + link * second, first);
        V output = second;
        if (paired) output = first;
        next[i][1] = stepped(1, second, output);
      }
    }
    FF_ALWAYS_UNROLL for (int i = 0; i < 2 * kCount; ++i) {
      if (exists[i % 2]) states[i % 2][(kFirst % 3 + i / 2) * cell.state_stride] = next[i / 2][i % 2];
    }
  };
  if constexpr (most_rows > 0) {
    advance_two(0);
  } else {
    FF_ROLLED for (int row = 0; row < recursions.rows(); row += 2) advance_two(row);
  }
}

/// Calls action<component>(i) for kCount components from kFirst on.
template <int kFirst, int kCount, class Action>
FF_HD void for_components(Action action) {
  action.template operator()<kFirst>(0);
  if constexpr (kCount > 1) action.template operator()<kFirst + 1>(1);
  if constexpr (kCount > 2) action.template operator()<kFirst + 2>(2);
}

/// With p and q the two axes after a component's own, `plus` is the difference along p of the other field's q
/// component, and `minus` that along q of its p component. A difference is the value at this node less that at the
/// neighbour, which lies below for an update of E and above for one of H; so one formula serves both curl equations.
template <class V>
struct Curl {
  V plus, minus;
};

/// kCount components of one field, from kFirst on, one step on. A site records E as it was before the step, and H as
/// it is after it.
template <int kFirst, int kCount, class V, class Real, class Cell>
FF_HD void advance(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, V (&fields)[kCount],
                   const Curl<V> (&curls)[kCount]) {
  constexpr bool electric = is_electric(kFirst);
  const auto record_all = [&]() FF_INLINED {
    for_components<kFirst, kCount>([&]<int kComponent>(int i)
                                       FF_INLINED { record<kComponent>(tables, batch, cell, fields[i]); });
  };
  if (electric && cell.has(has_record)) record_all();
  V plus[kCount], minus[kCount];
  for_components<kFirst, kCount>([&]<int kComponent>(int i) FF_INLINED {
    plus[i] = absorb<next_axis(kComponent, 1), electric, 0>(tables, cell, curls[i].plus);
    minus[i] = absorb<next_axis(kComponent, 2), electric, 1>(tables, cell, curls[i].minus);
  });
  if (cell.has(medium_flag(electric))) {
    constexpr int width = lanes_of<V, Real>;
    const Real* losses = coefficients_at(tables, cell).losses(cell.tag, kFirst, width);
    V drawn[kCount];
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) drawn[i] =
        coefficient<V, Cell>(losses + 2 * i * width) * fields[i];
    // Circuits save an addition by going first, but a loop over them needs the registers that the curls take.
    constexpr bool circuits_first = most_circuit_rows<Cell> > 0;
    if (circuits_first && cell.has(has_circuit)) advance_circuits<kFirst>(tables, cell, fields, drawn);
    for_components<kFirst, kCount>([&]<int kComponent>(int i) FF_INLINED {
      const V increment = cell.template factor<next_axis(kComponent, 1), electric>() * plus[i] -
                          cell.template factor<next_axis(kComponent, 2), electric>() * minus[i];
      drawn[i] = drawn[i] - coefficient<V, Cell>(losses + (2 * i + 1) * width) * increment;
    });
    if (!circuits_first && cell.has(has_circuit)) advance_circuits<kFirst>(tables, cell, fields, drawn);
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) fields[i] = fields[i] - drawn[i];
  } else {
    for_components<kFirst, kCount>([&]<int kComponent>(int i) FF_INLINED {
      fields[i] = fields[i] + cell.template factor<next_axis(kComponent, 1), electric>() * plus[i] -
                  cell.template factor<next_axis(kComponent, 2), electric>() * minus[i];
    });
  }
  if (cell.has(drive_flag(electric))) {
    for_components<kFirst, kCount>([&]<int kComponent>(int i)
                                       FF_INLINED { add_drive<kComponent>(tables, batch, cell, fields[i]); });
  }
  if (!electric && cell.has(has_record)) record_all();
}

/// All three components of one field. `differences[axis][which]` is along that axis, of the other field's component
/// along the next axis (0) or the one after (1).
template <bool kElectric, class V, class Real, class Cell>
FF_HD void advance_field(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, V (&field)[3],
                         const V (&differences)[3][2]) {
  advance<kElectric ? 0 : 3>(tables, batch, cell, field,
                             {{differences[1][0], differences[2][1]},
                              {differences[2][0], differences[0][1]},
                              {differences[0][0], differences[1][1]}});
}

/// A place among the circuits' states, in a copy of the stepper's state.
template <class V, class Real>
FF_HD V* states_in_place(const Layout& layout, Real* state, std::uint32_t place) {
  return reinterpret_cast<V*>(state + layout.circuits_origin) + place;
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
  static constexpr int state_stride = 1;
  FF_HD V* states(int row) const {
    return states_in_place<V>(tables.layout, state, tables.first_state(pack, y, z) + 3 * row);
  }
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
