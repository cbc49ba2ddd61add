#pragma once

#include <cmath>

#include "fieldfare/base/pack.hpp"
#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"

namespace fieldfare::fdtd {

struct Strongest {
  double value;
  int node[3];
  int component;

  /// A value that is not finite outdoes all others.
  FF_HD bool outdone_by(double other) const { return std::isfinite(value) && !(std::abs(other) <= std::abs(value)); }
};

/// Each run of `rows_per_item` rows is shared by `spread` items, which take its packs of 16 bytes in turn.
template <class Real>
struct FindStrongest {
  using V = Pack<Real>;

  Layout layout;
  const Real* state;
  int spread;
  Index rows_per_item;
  Span<Strongest> found;

  FF_HD void visit(int x, int y, int z, Strongest& best) const {
    const Real* fields = state + layout.field_at(x, y, z);
    const auto bound = static_cast<Real>(std::abs(best.value));
    int outdone[V::width] = {};
    FF_UNROLL for (int c = 0; c < component_count; ++c) {
      const V field = load_constant<V>(fields + c * layout.fields.component);
      FF_UNROLL for (int i = 0; i < V::width; ++i) outdone[i] |= !(std::abs(field[i]) <= bound);
    }
    FF_UNROLL for (int i = 0; i < V::width; ++i) {
      if (outdone[i] == 0 || x + i >= layout.nodes[0]) continue;
      for (int c = 0; c < component_count; ++c) {
        const double value = fields[c * layout.fields.component + i];
        if (best.outdone_by(value)) best = {value, {x + i, y, z}, c};
      }
    }
  }

  FF_HD void operator()(Index item) const {
    const Index rows = Index{layout.nodes[1]} * layout.nodes[2], first_row = item / spread * rows_per_item;
    const int first_x = static_cast<int>(item % spread) * V::width;
    Strongest best{};
    for (Index row = first_row; row < first_row + rows_per_item && row < rows; ++row) {
      const int y = static_cast<int>(row % layout.nodes[1]), z = static_cast<int>(row / layout.nodes[1]);
      for (int x = first_x; x < layout.nodes[0]; x += spread * V::width) visit(x, y, z, best);
    }
    found[item] = best;
  }
};

}  // namespace fieldfare::fdtd
