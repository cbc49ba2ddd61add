#include "fieldfare/fdtd/stepping/layout.hpp"

#include <algorithm>

#include "fieldfare/base/error.hpp"

namespace fieldfare::fdtd {
namespace {

Layers find_layers(const Axis& axis, int nodes_per_place) {
  const int cells = static_cast<int>(axis.lines.size()) - 1;
  const auto& [lower, upper] = axis.absorbers;
  FF_ASSERT(lower.thickness() + upper.thickness() <= cells);
  Layers layers{.lower = divide_up(lower.thickness(), nodes_per_place),
                .mur = !lower.mur.empty() || !upper.mur.empty()};
  layers.upper = layers.end = layers.lower;
  if (upper.thickness() > 0) {
    layers.upper = std::max(layers.lower, (cells - upper.thickness()) / nodes_per_place);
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
  const Int3 places{layout.packs, layout.nodes[1], layout.nodes[2]};
  constexpr Index alignment = 32;  // Numbers: a whole line of a GPU's cache.
  for (int axis = 0; axis < 3; ++axis) {
    layout.layers[axis] = find_layers(scheme.axes[axis], axis == 0 ? width : 1);
    const Index count = Index{layout.layers[axis].count()} * places[next_axis(axis)] * places[next_axis(axis, 2)];
    layout.sums_origin[axis] = divide_up(layout.size, alignment) * alignment;
    layout.sums_stride[axis] = divide_up(count * width, alignment) * alignment;
    layout.size = layout.sums_origin[axis] + sums_per_axis * layout.sums_stride[axis];
  }
  return layout;
}

FieldStrides separate_arrays(const Int3& nodes, int width) {
  const Index row = Index{divide_up(nodes[0], width)} * width;
  const Index plane = row * nodes[1];
  const Index component = plane * nodes[2];
  return {.component = component, .row = row, .plane = plane, .size = component_count * component};
}

}  // namespace fieldfare::fdtd
