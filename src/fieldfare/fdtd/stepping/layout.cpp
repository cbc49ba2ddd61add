#include "fieldfare/fdtd/stepping/layout.hpp"

#include <algorithm>
#include <bit>

#include "fieldfare/base/error.hpp"
#include "fieldfare/fdtd/stepping/circuits.hpp"

namespace fieldfare::fdtd {
namespace {

Layers find_layers(const Axis& axis, int nodes_per_place) {
  const int cells = static_cast<int>(axis.lines.size()) - 1;
  const auto& [lower, upper] = axis.absorbers;
  FF_ASSERT(lower.thickness() + upper.thickness() <= cells);
  Layers layers{.lower = divide_up(lower.thickness(), nodes_per_place),
                .mur = !lower.mur.empty() || !upper.mur.empty()};
  layers.mur_walls[0] = !lower.mur.empty();
  layers.mur_walls[1] = !upper.mur.empty();
  layers.upper = layers.end = layers.lower;
  if (upper.thickness() > 0) {
    const int first = (cells - upper.thickness()) / nodes_per_place;
    layers.mixed = first < layers.lower && layers.mur_walls[0] != layers.mur_walls[1];
    layers.upper = std::max(layers.lower, first);
    layers.end = divide_up(cells, nodes_per_place);
  }
  return layers;
}

}  // namespace

Layout make_layout(const Scheme& scheme, int width, const FieldStrides& fields) {
  Layout layout{.nodes = {scheme.nodes(0), scheme.nodes(1), scheme.nodes(2)},
                .width = width,
                .packs = divide_up(scheme.nodes(0), width),
                .fields = fields,
                .size = fields.size};
  const int strip_packs =
      fields.sums_strip_shift == FieldStrides::no_strips ? 1 : (1 << fields.sums_strip_shift) / width;
  layout.padded_packs = divide_up(layout.packs, strip_packs) * strip_packs;
  layout.padded_rows = fields.sums_strip_shift == FieldStrides::no_strips ? layout.nodes[1] : fields.strip / fields.row;
  const Int3 places{layout.padded_packs, layout.padded_rows, layout.nodes[2]};
  constexpr Index alignment = 32;  // Numbers: a whole line of a GPU's cache.
  for (int axis = 0; axis < 3; ++axis) {
    layout.layers[axis] = find_layers(scheme.axes[axis], axis == 0 ? width : 1);
    const Index count = Index{layout.layers[axis].count()} * places[next_axis(axis)] * places[next_axis(axis, 2)];
    layout.sums_origin[axis] = divide_up(layout.size, alignment) * alignment;
    layout.sums_stride[axis] = divide_up(count * width, alignment) * alignment;
    layout.size = layout.sums_origin[axis] + sums_per_axis * layout.sums_stride[axis];
  }
  layout.circuits_origin = layout.size;
  const CircuitPlaces circuits = place_circuits(scheme, width, fields.state_group);
  layout.most_circuit_rows = circuits.most;
  layout.size += circuits.total * width;
  return layout;
}

FieldStrides separate_arrays(const Int3& nodes, int width) {
  const Index row = Index{divide_up(nodes[0], width)} * width;
  const Index plane = row * nodes[1];
  const Index component = plane * nodes[2];
  return {.component = component, .row = row, .plane = plane, .size = component_count * component};
}

FieldStrides narrow_strips(const Int3& nodes) {
  const int rows = divide_up(nodes[1], 4) * 4;  // So that every strip starts on 64 bytes.
  FieldStrides strides = separate_arrays({nodes[0], rows, nodes[2]}, narrow_strip_width);
  strides.row = narrow_strip_width;
  strides.state_group = strip_state_group;
  strides.strip = Index{narrow_strip_width} * rows;
  strides.strip_shift = strides.sums_strip_shift = std::countr_zero(static_cast<unsigned>(narrow_strip_width));
  return strides;
}

}  // namespace fieldfare::fdtd
