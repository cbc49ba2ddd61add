#include "fieldfare/fdtd/discretise/inspection.hpp"

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {
namespace {

/// The nodes from which an edge leads on along an axis; or all, without one.
NodeBox nodes_of(const Scheme& scheme, int axis = -1) {
  NodeBox nodes;
  for (int along = 0; along < 3; ++along) nodes.last[along] = scheme.nodes(along) - (along == axis ? 2 : 1);
  return nodes;
}

}  // namespace

std::vector<Vec3> metal_edges(const Discretisation& discretisation) {
  const std::array<Axis, 3>& axes = discretisation.scheme.axes;
  std::vector<Vec3> ends;
  for (int axis = 0; axis < 3; ++axis) {
    nodes_of(discretisation.scheme, axis).for_each([&](Int3 node) {
      if (!discretisation.filling->is_metal({node, electric(axis)})) return;
      for (int end = 0; end < 2; ++end, ++node[axis])
        ends.push_back({axes[0].lines[node[0]], axes[1].lines[node[1]], axes[2].lines[node[2]]});
    });
  }
  return ends;
}

EdgeConstants edge_constants(const Discretisation& discretisation) {
  EdgeConstants constants;
  for (int axis = 0; axis < 3; ++axis) {
    nodes_of(discretisation.scheme).for_each([&](const Int3& node) {
      const Substance& substance = discretisation.filling->substances.at(node);
      constants.permittivity.push_back(static_cast<float>(substance.permittivity[axis]));
      constants.permeability.push_back(static_cast<float>(substance.permeability[axis]));
      constants.conductivity.push_back(static_cast<float>(substance.conductivity[axis]));
      constants.magnetic_conductivity.push_back(static_cast<float>(substance.magnetic_conductivity[axis]));
    });
  }
  return constants;
}

}  // namespace fieldfare::fdtd
