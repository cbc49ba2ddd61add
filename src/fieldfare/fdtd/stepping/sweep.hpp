// Half a step in place, with every operand read from where it lies: the plain update, and a GPU's cached one.
#pragma once

#include "fieldfare/fdtd/stepping/yee.hpp"

namespace fieldfare::fdtd {

/// The other field around one pack, and the differences that an update takes of it.
template <bool kElectric, class Real>
struct Stencil {
  using V = Pack<Real>;
  /// The side on which the neighbours lie.
  static constexpr int toward = kElectric ? -1 : 1;
  /// The lane of the next pack along x that touches this one.
  static constexpr int touching_lane = kElectric ? V::width - 1 : 0;

  V here[3];
  Real beside_x[2];  ///< The y and z components.
  V beside_y[2];     ///< The z and x components.
  V beside_z[2];     ///< The x and y components.

  /// As `advance_field` takes them.
  FF_HD void differences(V (&result)[3][2]) const {
    FF_UNROLL for (int which = 0; which < 2; ++which) {
      const V& for_x = here[next_axis(0, which + 1)];
      result[0][which] = for_x - for_x.template shifted<toward>(beside_x[which]);
      result[1][which] = here[next_axis(1, which + 1)] - beside_y[which];
      result[2][which] = here[next_axis(2, which + 1)] - beside_z[which];
    }
  }
};

template <bool kElectric, class Real>
struct Sweep {
  using V = Pack<Real>;
  using Around = Stencil<kElectric, Real>;

  Tables<Real> tables;
  Batch<Real> batch;
  Real* state;
  int step;

  FF_HD bool inside(int pack, int y, int z) const {
    const Layout& layout = tables.layout;
    return pack >= 0 && pack < layout.packs && y >= 0 && y < layout.nodes[1] && z >= 0 && z < layout.nodes[2];
  }

  /// A component of the field that is not being updated: a pack, or one lane of it. Zero outside the grid.
  template <class T = V>
  FF_HD T other(int axis, int pack, int y, int z, int lane = 0) const {
    if (!inside(pack, y, z)) return {};
    const Layout& layout = tables.layout;
    const int component = kElectric ? magnetic(axis) : electric(axis);
    return load_constant<T>(state + component * layout.fields.component + layout.field_at(pack * V::width, y, z) +
                            lane);
  }

  FF_HD Around gather(int pack, int y, int z) const {
    constexpr int toward = Around::toward;
    Around around;
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) around.here[axis] = other(axis, pack, y, z);
    FF_UNROLL for (int which = 0; which < 2; ++which) {
      around.beside_x[which] = other<Real>(next_axis(0, which + 1), pack + toward, y, z, Around::touching_lane);
      around.beside_y[which] = other(next_axis(1, which + 1), pack, y + toward, z);
      around.beside_z[which] = other(next_axis(2, which + 1), pack, y, z + toward);
    }
    return around;
  }

  FF_HD void update(int pack, int y, int z, const Around& around) const {
    const Index stride = tables.layout.fields.component;
    Real* own = state + (kElectric ? 0 : 3 * stride) + tables.layout.field_at(pack * V::width, y, z);
    V field[3] = {load<V>(own), load<V>(own + stride), load<V>(own + 2 * stride)};
    V differences[3][2];
    around.differences(differences);
    const StoredCell<V, Real> cell{tables, state, pack, y, z, tables.tag(pack, y, z), step};
    advance_field<kElectric>(tables, batch, cell, field, differences);
    FF_UNROLL for (int axis = 0; axis < 3; ++axis) store(own + axis * stride, field[axis]);
  }

  FF_HD void update(int pack, int y, int z) const { update(pack, y, z, gather(pack, y, z)); }
};

}  // namespace fieldfare::fdtd
