#include "fieldfare/fem/binding/conductors.hpp"

#include <algorithm>
#include <format>

#include "fieldfare/base/disjoint_sets.hpp"

namespace fieldfare::fem {
namespace {

/// Follows the metal from the boundaries that touch it.
class Wiring {
 public:
  Wiring(const Problem& problem, const Entities& metal)
      : problem_(problem),
        metal_(metal),
        bodies_(problem.topology.vertex_count()),
        owners_(problem.topology.vertex_count()) {
    for (const int dimension : {2, 3}) {
      corners_[dimension] = corners_of(problem.stream, problem.topology, dimension, metal[dimension]);
      const std::vector<int>& corners = corners_[dimension];
      for (std::size_t i = 0; i < corners.size(); ++i) bodies_.join(corners[i], corners[i - i % (dimension + 1)]);
    }
  }

  void connect(const BoundBoundary& conductor) {
    const Boundary& boundary = conductor.boundary;
    for (const int vertex : vertices_of(problem_.stream, problem_.topology, conductor.where)) {
      const Boundary*& owner = owners_[bodies_.find(vertex)];
      if (owner == nullptr) owner = &boundary;
      if (owner == &boundary || (owner->is_ground() && boundary.is_ground())) continue;
      const Boundary &terminal = boundary.is_ground() ? *owner : boundary,
                     &other = boundary.is_ground() ? boundary : *owner;
      throw InputError(
          terminal.origin,
          std::format("the terminal \"{}\" is shorted to the {} \"{}\": they touch, or metal joins them, at {}.\n"
                      "Leave a gap between them, or make them one conductor.",
                      terminal.name, other.is_ground() ? "ground" : "terminal", other.name,
                      problem_.describe_vertex(vertex)));
    }
  }

  /// Calls take(boundary, dimension, entity) for all the metal.
  template <class Take>
  void distribute(const Take& take) {
    for (const int dimension : {2, 3}) {
      for (std::size_t i = 0; i < metal_[dimension].size(); ++i) {
        const int vertex = corners_[dimension][i * (dimension + 1)];
        const Boundary* owner = owners_[bodies_.find(vertex)];
        if (owner == nullptr) refuse_floating(dimension, metal_[dimension][i], vertex);
        take(*owner, dimension, metal_[dimension][i]);
      }
    }
  }

 private:
  [[noreturn]] void refuse_floating(int dimension, int entity, int vertex) const {
    std::string name = "background";
    for (int place = 0; const mesh::Group& group : problem_.mesh.groups) {
      const bool holds =
          group.dimension == dimension && std::ranges::binary_search(problem_.topology.members[place], entity);
      if (holds && (dimension == 3 || !group.material.empty()))
        name = group.name.empty() ? std::to_string(group.tag) : group.name;
      ++place;
    }
    throw InputError(problem_.model.study.origin,
                     std::format("the conductor \"{}\" at {} is floating: no terminal or ground touches it.\nAdd a "
                                 "[[boundaries]] entry on it, with kind = \"terminal\" or \"ground\".",
                                 name, problem_.describe_vertex(vertex)));
  }

  const Problem& problem_;
  const Entities& metal_;
  Entities corners_;
  DisjointSets bodies_;
  std::vector<const Boundary*> owners_;  ///< Of each body, at the vertex that stands for it.
};

void check_every_piece_is_held(const Problem& problem, const Conductors& conductors) {
  Entities anchors = conductors.ground;
  merge_into(anchors[2], conductors.open_faces);
  if (conductors.terminals.size() == 1 && anchors == Entities{}) {
    throw InputError(problem.model.study.origin,
                     std::format("the terminal \"{}\" has nothing for its field to end on.\nAdd a ground, another "
                                 "terminal, or an open boundary.",
                                 conductors.terminals[0].name));
  }
  for (const Terminal& terminal : conductors.terminals) {
    for (const int dimension : {2, 3}) anchors[dimension].append_range(terminal.where[dimension]);
  }
  const std::vector<bool> held = pieces_with(problem.stream, problem.topology, anchors);
  const auto floating = std::ranges::find(held, false);
  if (floating == held.end()) return;
  throw InputError(
      problem.model.study.origin,
      std::format("{} is floating: it shares no face with the rest of the mesh, and has no terminal or ground.\n"
                  "If the bodies should touch, fuse them with BooleanFragments in Gmsh.",
                  problem.describe_piece(static_cast<int>(floating - held.begin()))));
}

}  // namespace

Conductors find_conductors(Problem& problem) {
  const Entities metal = metal_of(problem);
  std::vector<BoundBoundary> bound = bind_boundaries(problem);
  merge_into(problem.sheets, metal[2]);

  Conductors conductors;
  Wiring wiring(problem, metal);
  for (const BoundBoundary& each : bound) {
    if (each.boundary.kind == BoundaryKind::terminal || each.boundary.is_ground()) wiring.connect(each);
  }
  wiring.distribute([&](const Boundary& owner, int dimension, int entity) {
    std::ranges::find(bound, &owner, [](const BoundBoundary& each) { return &each.boundary; })
        ->where[dimension]
        .push_back(entity);
  });
  for (auto& [boundary, where] : bound) {
    for (std::vector<int>& list : where) make_set(list);
    if (boundary.kind == BoundaryKind::terminal) conductors.terminals.push_back({boundary.name, where});
    if (boundary.kind == BoundaryKind::open)
      std::ranges::set_difference(where[2], metal[2], std::back_inserter(conductors.open_faces));
    if (!boundary.is_ground()) continue;
    for (const int dimension : {2, 3}) merge_into(conductors.ground[dimension], where[dimension]);
  }
  make_set(conductors.open_faces);
  if (conductors.terminals.empty()) throw InputError(problem.model.study.origin, "a capacitance needs a terminal.");
  check_every_piece_is_held(problem, conductors);
  return conductors;
}

}  // namespace fieldfare::fem
