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
// and, if it has a quicker way to them than through the tables, profile<axis>(which) and mur_factor<axis>(which).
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

/// Adds a site's drives to the updated field, and records E as it was before the step and H as it is after it.
template <int kComponent, class V, class Real, class Cell>
FF_HD V visit_site(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, const V& before, V field) {
  constexpr int width = lanes_of<V, Real>;
  const Site& site = tables.sites[cell.tag >> tag_flag_bits];
  const int slot = load_constant<int>(&site.slot[kComponent]);
  const int end = load_constant<int>(&site.first_drive[kComponent + 1]);
  FF_ROLLED for (int drive = load_constant<int>(&site.first_drive[kComponent]); drive < end; ++drive) {
    const int waveform = load_constant<int>(tables.drive_waveforms + drive);
    const Real value = load_constant<Real>(batch.waveforms + cell.step * batch.waveform_count + waveform);
    field = field + value * load_constant<V>(tables.drive_amplitudes + Index{drive} * width);
  }
  if (slot >= 0 && cell.records()) {
    store(batch.records + Index{cell.step} * batch.record_size + slot * width,
          is_electric(kComponent) ? before : field);
  }
  return field;
}

/// One component, one step on. With p and q the next two axes, `plus` is the difference along p of the other field's
/// q component, and `minus` that along q of its p component. A difference is the value at this node less that at the
/// neighbour, which lies below for an update of E and above for one of H; so one formula serves both curl equations.
template <int kComponent, class V, class Real, class Cell>
FF_HD V advance(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, const V& field, V plus,
                V minus) {
  constexpr bool electric = is_electric(kComponent);
  constexpr int p = next_axis(kComponent, 1);
  constexpr int q = next_axis(kComponent, 2);
  plus = absorb<p, electric, 0>(tables, cell, plus);
  minus = absorb<q, electric, 1>(tables, cell, minus);
  const auto over_p = cell.template factor<p, electric>();
  const auto over_q = cell.template factor<q, electric>();
  V next;
  if (cell.has(electric ? has_electric_medium : has_magnetic_medium)) {
    const Real* losses = tables.losses(cell.tag, kComponent, lanes_of<V, Real>);
    const V gain = load_constant<V>(losses + lanes_of<V, Real>);
    next = field + (gain * (over_p * plus - over_q * minus) - load_constant<V>(losses) * field);
  } else {
    next = field + over_p * plus - over_q * minus;
  }
  return cell.has(has_site) ? visit_site<kComponent>(tables, batch, cell, field, next) : next;
}

/// All three components of one field. `differences[axis][which]` is along that axis, of the other field's component
/// along the next axis (0) or the one after (1).
template <bool kElectric, class V, class Real, class Cell>
FF_HD void advance_field(const Tables<Real>& tables, const Batch<Real>& batch, const Cell& cell, V (&field)[3],
                         const V (&differences)[3][2]) {
  constexpr int first = kElectric ? 0 : 3;
  field[0] = advance<first>(tables, batch, cell, field[0], differences[1][0], differences[2][1]);
  field[1] = advance<first + 1>(tables, batch, cell, field[1], differences[2][0], differences[0][1]);
  field[2] = advance<first + 2>(tables, batch, cell, field[2], differences[0][0], differences[1][1]);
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
