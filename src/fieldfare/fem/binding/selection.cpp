#include "fieldfare/fem/binding/selection.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <span>
#include <utility>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fem {
namespace {

enum class Specificity { wall, name, side, box };

/// The faces that one place of an `on` asks for.
struct Claim {
  int boundary = 0;
  Specificity specificity = Specificity::name;
  std::vector<int> faces;
};

Specificity specificity_of(const Place& place) {
  if (place.box) return Specificity::box;
  const std::string_view name = place.name;
  const bool is_side =
      name.size() > 5 && name[name.size() - 5] == '.' && (name.ends_with("min") || name.ends_with("max"));
  return is_side ? Specificity::side : Specificity::name;
}

Entities named_entities(const Problem& problem, const Place& place, const std::vector<int>& dimensions) {
  Entities found;
  for (const int group : mesh::find_groups(problem.mesh, place.name, dimensions, place.origin))
    merge_into(found[problem.mesh.groups[group].dimension], problem.topology.members[group]);
  return found;
}

[[noreturn]] void refuse_empty_box(const Problem& problem, const Place& place, std::string_view what) {
  throw InputError(place.origin,
                   std::format("no {} of the mesh lies wholly in this box. The mesh spans {} to {}.\nEnlarge the box, "
                               "or name a group instead.",
                               what, problem.mesh.unit.describe(problem.bounds.from),
                               problem.mesh.unit.describe(problem.bounds.to)));
}

/// A mesh from a file need not follow the box.
void warn_if_ragged(Problem& problem, const Place& place, int dimension, const Box& box) {
  if (problem.model.mesh.file.empty()) return;
  std::vector<int> cut = entities_in(problem.stream, problem.topology, dimension, box, Lying::by_its_middle_only);
  if (dimension == 2) cut = outer_faces(problem.stream, problem.topology, cut);
  if (cut.empty()) return;
  problem.warnings.push_back(
      {"ragged-box",
       std::format("{}the box cuts through {} {}, which are left out. Use a group of the mesh for an exact outline.",
                   place.origin.prefix(), cut.size(), dimension == 2 ? "faces" : "cells")});
}

/// A flat box takes any face in it. A solid one takes only surfaces, and metal.
Entities boxed_entities(Problem& problem, const Place& place, BoundaryKind kind) {
  const Box box = grown(*place.box, problem.rounding());
  const auto inside = [&](int dimension) { return entities_in(problem.stream, problem.topology, dimension, box); };
  Entities found;
  found[2] = inside(2);
  if (std::ranges::none_of(std::array{0, 1, 2},
                           [&](int axis) { return place.box->from[axis] == place.box->to[axis]; })) {
    const std::vector<int> faces = std::exchange(found[2], outer_faces(problem.stream, problem.topology, found[2]));
    if (std::ranges::contains(dimensions_for(kind), 3)) {
      const Entities metal = metal_of(problem);
      std::ranges::set_intersection(faces, metal[2], std::back_inserter(found[2]));
      make_set(found[2]);
      if (!metal[3].empty()) std::ranges::set_intersection(inside(3), metal[3], std::back_inserter(found[3]));
    }
  }
  if (kind == BoundaryKind::fixed && found[2].empty()) {
    found[1] = inside(1);
    if (found[1].empty()) found[0] = inside(0);
  }
  if (found == Entities{})
    refuse_empty_box(problem, place, kind == BoundaryKind::fixed ? "vertex" : "face of the surface");
  if (!found[2].empty()) warn_if_ragged(problem, place, 2, box);
  return found;
}

/// These kinds need a side that is out of the body.
void keep_outer_faces(Problem& problem, const Place& place, BoundaryKind kind, std::vector<int>& faces) {
  using enum BoundaryKind;
  if (kind != pressure && kind != convection && kind != open && kind != pmc) return;
  const std::size_t all = faces.size();
  faces = outer_faces(problem.stream, problem.topology, faces);
  const std::size_t inner = all - faces.size();
  if (faces.empty()) {
    throw InputError(place.origin,
                     "this lies inside the mesh, but a boundary of this kind must be on its surface.\n"
                     "Choose faces that have a cell on one side only.");
  }
  if (inner == 0 || problem.model.mesh.file.empty()) return;
  problem.warnings.push_back({"inner-faces", std::format("{}{} of these faces lie inside the mesh, and are left out.",
                                                         place.origin.prefix(), inner)});
}

/// A mesh made from shapes has a group for each wall.
void claim_walls(const Problem& problem, std::vector<BoundBoundary>& bound, std::vector<Claim>& claims) {
  if (problem.model.study.kind != StudyKind::electrostatics || !problem.model.mesh.file.empty()) return;
  for (int side = 0; side < 6; ++side) {
    const std::string name = std::format("domain.{}{}", "xyz"[side / 2], side % 2 == 0 ? "min" : "max");
    const auto group = std::ranges::find(problem.mesh.groups, name, &mesh::Group::name);
    const WallKind wall = problem.model.domain.walls[side / 2][side % 2].kind;
    const Origin& origin = problem.model.domain.origin;
    if (wall == WallKind::periodic)
      throw InputError(origin, "finite elements have no periodic walls.\nUse pmc walls on the planes of symmetry.");
    if (group == problem.mesh.groups.end() || wall == WallKind::pmc) continue;
    claims.push_back({static_cast<int>(bound.size()), Specificity::wall,
                      problem.topology.members[group - problem.mesh.groups.begin()]});
    bound.push_back(
        {{.name = name, .kind = conducts(wall) ? BoundaryKind::ground : BoundaryKind::open, .origin = origin}});
  }
}

bool add_up(const Boundary& a, const Boundary& b) {
  using enum BoundaryKind;
  if (a.is_ground() && b.is_ground()) return true;
  const auto adds = [](BoundaryKind kind) {
    return kind == heat_flux || kind == convection || kind == fixed || kind == pressure || kind == traction;
  };
  return adds(a.kind) && adds(b.kind);
}

/// Decides which claims get the faces that several ask for.
class Contest {
 public:
  Contest(const Problem& problem, std::vector<BoundBoundary>& bound, const std::vector<Claim>& claims)
      : problem_(problem), bound_(bound), claims_(claims) {
    for (int claim = 0; claim < std::ssize(claims); ++claim) {
      for (const int face : claims[claim].faces) bids_.emplace_back(face, claim);
    }
    std::ranges::sort(bids_);
  }

  void settle() {
    for_each_face([&](std::span<const Bid> bids) {
      if (bids.size() == 1) return;
      for (const Bid& a : bids) {
        for (const Bid& b : bids) shared_[{a.second, b.second}] += 1;
      }
    });
    for_each_face([&](std::span<const Bid> bids) { award(bids); });
  }

 private:
  using Bid = std::pair<int, int>;  ///< A face and a claim.

  template <class Visit>
  void for_each_face(const Visit& visit) const {
    for (auto first = bids_.begin(); first != bids_.end();) {
      const auto end = std::find_if(first, bids_.end(), [&](const Bid& bid) { return bid.first != first->first; });
      visit({std::exchange(first, end), end});
    }
  }

  [[nodiscard]] bool beats(int a, int b) const {
    const Claim &mine = claims_[a], &theirs = claims_[b];
    if (mine.boundary == theirs.boundary) return false;
    const std::size_t shared = shared_.at({a, b});
    const bool nested = shared == mine.faces.size() || shared == theirs.faces.size();
    if (nested && mine.specificity != Specificity::wall && theirs.specificity != Specificity::wall)
      return mine.faces.size() < theirs.faces.size();
    return mine.specificity > theirs.specificity;
  }

  void award(std::span<const Bid> bids) {
    const int face = bids.front().first;
    std::vector<int> winners;
    for (const Bid& bid : bids) {
      if (std::ranges::none_of(bids, [&](const Bid& rival) { return beats(rival.second, bid.second); }))
        winners.push_back(claims_[bid.second].boundary);
    }
    // Three claims can beat one another in a circle.
    if (winners.empty()) refuse(claims_[bids.front().second].boundary, claims_[bids.back().second].boundary, face);
    make_set(winners);
    for (const int winner : winners) {
      if (winner != winners[0] && !add_up(bound_[winners[0]].boundary, bound_[winner].boundary))
        refuse(winners[0], winner, face);
      bound_[winner].where[2].push_back(face);
    }
  }

  [[noreturn]] void refuse(int first, int second, int face) const {
    const int vertex = corners_of(problem_.stream, problem_.topology, 2, {face})[0];
    throw InputError(
        bound_[second].boundary.origin,
        std::format("the boundaries \"{}\" and \"{}\" both lie on the face at {}, and neither is the more "
                    "specific.\nTake the face out of one of them.",
                    bound_[first].boundary.name, bound_[second].boundary.name, problem_.describe_vertex(vertex)));
  }

  const Problem& problem_;
  std::vector<BoundBoundary>& bound_;
  const std::vector<Claim>& claims_;
  std::vector<Bid> bids_;
  std::map<std::pair<int, int>, std::size_t> shared_;  ///< The faces that two claims have in common.
};

}  // namespace

std::vector<BoundBoundary> bind_boundaries(Problem& problem) {
  std::vector<BoundBoundary> bound;
  std::vector<Claim> claims;
  for (const Boundary& boundary : problem.model.boundaries) {
    Entities where;
    for (const Place& place : boundary.on) {
      Entities found = place.box ? boxed_entities(problem, place, boundary.kind)
                                 : named_entities(problem, place, dimensions_for(boundary.kind));
      keep_outer_faces(problem, place, boundary.kind, found[2]);
      claims.push_back({static_cast<int>(bound.size()), specificity_of(place), std::move(found[2])});
      for (const int dimension : {0, 1, 3}) merge_into(where[dimension], found[dimension]);
    }
    bound.push_back({boundary, std::move(where)});
  }
  claim_walls(problem, bound, claims);
  Contest(problem, bound, claims).settle();
  for (std::size_t i = 0; i < problem.model.boundaries.size(); ++i) {
    if (bound[i].where != Entities{}) continue;
    throw InputError(
        bound[i].boundary.origin,
        std::format("more specific boundaries take all the faces of \"{}\".\nRemove it.", bound[i].boundary.name));
  }
  for (const BoundBoundary& each : bound) merge_into(problem.sheets, each.where[2]);
  return bound;
}

std::vector<int> select_cells(Problem& problem, const Selection& selection) {
  std::vector<int> cells;
  for (const Place& place : selection) {
    if (!place.box) {
      merge_into(cells, named_entities(problem, place, {3})[3]);
      continue;
    }
    const Box box = grown(*place.box, problem.rounding());
    const std::vector<int> inside = entities_in(problem.stream, problem.topology, 3, box);
    if (inside.empty()) refuse_empty_box(problem, place, "cell");
    warn_if_ragged(problem, place, 3, box);
    merge_into(cells, inside);
  }
  return cells;
}

Entities metal_of(const Problem& problem) {
  Entities metal;
  if (problem.model.study.kind != StudyKind::electrostatics) return metal;
  for (int place = 0; const mesh::Group& group : problem.mesh.groups) {
    if (group.dimension == 2 && !group.material.empty() && is_metal(problem.model.materials.at(group.material)))
      merge_into(metal[2], problem.topology.members[place]);
    ++place;
  }
  if (std::ranges::none_of(problem.zones, [&](const Zone& zone) { return problem.conducts(zone); })) return metal;
  for (int cell = 0; const int zone : to_host(problem.cell_zones)) {
    if (problem.conducts(problem.zones[zone])) metal[3].push_back(cell);
    ++cell;
  }
  return metal;
}

}  // namespace fieldfare::fem
