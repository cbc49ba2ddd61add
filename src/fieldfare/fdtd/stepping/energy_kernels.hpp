// A weighted sum of the squared fields, added up in a fixed order so that every run gives the same bits.
#pragma once

#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

/// One item sums `count` packs of 16 bytes, `stride` apart in the order x, y, z, from item * item_stride on.
template <class Real>
struct SumEnergy {
  using V = Pack<Real>;

  Tables<Real> tables;
  const Real* state;
  const Real* weights[3];  ///< [component][node]. An edge's weight is the product over the axes.
  int weight_stride[3];
  bool with_media;
  Index item_stride;
  Index stride;
  int count;
  Span<double> sums;

  /// eps_r or mu_r, recovered from the response. Metal holds no energy.
  FF_HD V relative_constant(Tag tag, int component, int x) const {
    const int width = tables.layout.width;
    const Real* losses = tables.coefficients.losses(tag, component, width) + x % width;
    const V loss = load_constant<V>(losses);
    V result = load_constant<V>(losses + width);
    FF_UNROLL for (int i = 0; i < V::width; ++i) result[i] = result[i] > 0 ? (1 - loss[i] / 2) / result[i] : 0;
    return result;
  }

  /// One component's energy over its volume. An inductor may hold all of it for a moment, so circuits count.
  FF_HD V density(Tag tag, int component, const Int3& node, V field) const {
    const bool electric = is_electric(component);
    const PackRecursions both = (tag & has_circuit) != 0 ? tables.coefficients.recursions_of(tag) : PackRecursions{};
    const Recursions recursions = both.fields[electric ? 0 : 1];
    if (recursions.rows() == 0)
      return tag == 0 ? field * field : relative_constant(tag, component, node[0]) * field * field;
    const Index width = tables.layout.width, lane = node[0] % width;
    const Index stride = tables.layout.fields.state_group * width;
    const Real* states = state + tables.layout.circuits_origin + lane +
                         tables.first_state(static_cast<int>(node[0] / width), node[1], node[2]) * width +
                         (3 * (electric ? 0 : both.fields[0].rows()) + component % 3) * stride;
    const auto column = [&](int row, Index which) {
      const Index place = (Index{recursions.first_row} + row) * 3 + component % 3;
      return load_constant<V>(tables.energy_table + (place * energy_columns + which) * width + lane);
    };
    V sum = column(0, bare_constant) * field * field, next{};
    for (int row = recursions.rows() - 1; row >= 0; --row) {
      const V own = load_constant<V>(states + stride * 3 * row);
      const V root =
          column(row, stored_of_own) * own + column(row, stored_of_next) * next + column(row, stored_of_field) * field;
      sum = sum + root * root;
      next = own;
    }
    return sum;
  }

  FF_HD double of_pack(int x, int y, int z) const {
    const Layout& layout = tables.layout;
    const Real* fields = state + layout.field_at(x, y, z);
    const Tag tag = with_media ? tables.tag(x / layout.width, y, z) : 0;
    V field[component_count], total{};
    FF_UNROLL for (int c = 0; c < component_count; ++c) field[c] =
        load_constant<V>(fields + c * layout.fields.component);
    FF_UNROLL for (int c = 0; c < component_count; ++c) {
      const Real across = weights[1][c * weight_stride[1] + y] * weights[2][c * weight_stride[2] + z];
      total = total +
              across * (load_constant<V>(weights[0] + c * weight_stride[0] + x) * density(tag, c, {x, y, z}, field[c]));
    }
    double sum = 0;
    FF_UNROLL for (int i = 0; i < V::width; ++i) sum += total[i];
    return sum;
  }

  FF_HD void operator()(Index item) const {
    const int* nodes = tables.layout.nodes;
    const int packs = divide_up(nodes[0], V::width);
    const auto split = [&](Index i) {
      return Int3{static_cast<int>(i % packs), static_cast<int>(i / packs % nodes[1]),
                  static_cast<int>(i / packs / nodes[1])};
    };
    const Int3 hop = split(stride);
    auto [pack, y, z] = split(item * item_stride);
    double sum = 0;
    for (int i = 0; i < count && z < nodes[2]; ++i) {
      sum += of_pack(pack * V::width, y, z);
      pack += hop[0], y += hop[1], z += hop[2];
      if (pack >= packs) pack -= packs, ++y;
      if (y >= nodes[1]) y -= nodes[1], ++z;
    }
    sums[item] = sum;
  }
};

/// Item i sums every `totals.size()`-th of the parts, from i on.
struct SumParts {
  Span<const double> parts;
  Span<double> totals;

  FF_HD void operator()(Index item) const {
    double sum = 0;
    for (Index i = item; i < parts.size(); i += totals.size()) sum += parts[i];
    totals[item] = sum;
  }
};

}  // namespace fieldfare::fdtd
