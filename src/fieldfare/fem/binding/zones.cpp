#include "fieldfare/fem/binding/zones.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "fieldfare/base/text.hpp"

namespace fieldfare::fem {
namespace {

std::string label_of(const mesh::Group& group) { return group.name.empty() ? std::to_string(group.tag) : group.name; }

/// Splits the cells by one volume group after another. Gives the groups of each zone.
std::vector<std::vector<int>> split_by_groups(const mesh::Mesh& mesh, std::vector<int>& cell_zones) {
  std::vector<std::vector<int>> parts(1);
  cell_zones.assign(mesh.cells.size(), 0);
  for (int place = 0; place < std::ssize(mesh.groups); ++place) {
    if (mesh.groups[place].dimension != 3) continue;
    std::vector<int> successors(parts.size(), 0);
    for (const int cell : mesh.groups[place].elements) {
      int& successor = successors[cell_zones[cell]];
      if (successor == 0) {
        successor = static_cast<int>(parts.size());
        parts.push_back(parts[cell_zones[cell]]);
        parts.back().push_back(place);
      }
      cell_zones[cell] = successor;
    }
  }
  std::vector<std::vector<int>> zones;
  std::vector<int> numbers(parts.size(), -1);
  for (int& zone : cell_zones) {
    if (numbers[zone] < 0) {
      numbers[zone] = static_cast<int>(zones.size());
      zones.push_back(std::move(parts[zone]));
    }
    zone = numbers[zone];
  }
  return zones;
}

struct Assignment {
  int group = 0;
  std::string material;
  Origin origin;
};

std::multimap<int, Assignment> assignments_by_group(const Model& model, const mesh::Mesh& mesh) {
  std::multimap<int, Assignment> assignments;
  for (int place = 0; const mesh::Group& group : mesh.groups) {
    if (group.dimension == 3 && !group.material.empty()) assignments.emplace(place, Assignment{place, group.material});
    ++place;
  }
  for (const MeshRegion& region : model.regions) {
    for (const int place : mesh::find_groups(mesh, region.group, {3}, region.origin))
      assignments.emplace(place, Assignment{place, region.material, region.origin});
  }
  return assignments;
}

/// Null if none of the groups has a material.
const Assignment* agreed_assignment(const mesh::Mesh& mesh, const std::multimap<int, Assignment>& assignments,
                                    const std::vector<int>& groups) {
  const Assignment* first = nullptr;
  for (const int group : groups) {
    for (auto [entry, end] = assignments.equal_range(group); entry != end; ++entry) {
      const Assignment& next = entry->second;
      if (first == nullptr) first = &next;
      if (next.material == first->material) continue;
      throw InputError(next.origin,
                       std::format("some cells have two materials: \"{}\" from the {}, and \"{}\" from the {}.\n"
                                   "Give materials only to groups that do not overlap.",
                                   first->material, mesh.groups[first->group].describe(), next.material,
                                   mesh.groups[group].describe()));
    }
  }
  return first;
}

std::set<int> groups_under_boundaries(const Model& model, const mesh::Mesh& mesh) {
  std::set<int> groups;
  for (const Boundary& boundary : model.boundaries) {
    for (const Place& place : boundary.on) {
      if (!place.box)
        groups.insert_range(mesh::find_groups(mesh, place.name, dimensions_for(boundary.kind), place.origin));
    }
  }
  return groups;
}

const Material& complete_material(const Model& model, const std::string& name, const Origin& origin) {
  const auto found = model.materials.find(name);
  if (found == model.materials.end()) throw InputError(origin, std::format("there is no material \"{}\".", name));
  const Material& material = found->second;
  if (name == "vacuum") return material;
  const StudyKind kind = model.study.kind;
  const bool deforms = kind == StudyKind::elasticity || kind == StudyKind::vibration;
  const bool weighs = kind == StudyKind::vibration || (deforms && model.study.gravity != Vec3{});
  for (const auto& [lacks, key] :
       {std::pair{kind == StudyKind::heat && !material.thermal_conductivity, "thermal_conductivity"},
        {deforms && !material.young, "young"},
        {deforms && !material.poisson, "poisson"},
        {weighs && !material.density, "density"}}) {
    if (lacks) throw InputError(material.origin, std::format("this study needs the `{}` of \"{}\".", key, name));
  }
  return material;
}

/// Cells fall to the vacuum when a group is forgotten. That could be meant only in electrostatics.
void check_unassigned(const Model& model, const mesh::Mesh& mesh, const std::vector<std::string>& names,
                      Zoning& zoning) {
  if (names.empty() || model.domain.background != "vacuum") return;
  const bool grouped = std::ranges::any_of(names, [](const std::string& name) { return name != "background"; });
  const std::string which =
      grouped ? "the cells of " + joined(names, ", ", "\"{}\"") : "the cells that are in no volume group";
  if (model.study.kind != StudyKind::electrostatics) {
    throw InputError({.file = model.study.origin.file, .key = "regions"},
                     std::format("{} have no material.{}\nName their groups in [regions], or give the material of all "
                                 "other cells as domain.background.",
                                 which, grouped || mesh.why_groups_lack.empty() ? "" : ' ' + mesh.why_groups_lack));
  }
  if (zoning.zones.size() > 1) {
    zoning.warnings.push_back({"default-material", std::format("No material is given for {}, so they are vacuum. Name "
                                                               "their groups in [regions].",
                                                               which)});
  }
}

void list_regions(const mesh::Mesh& mesh, const std::vector<std::vector<int>>& zone_groups, Zoning& zoning) {
  const int background = static_cast<int>(mesh.groups.size());
  std::map<int, std::vector<int>> zones_of_groups;
  for (int zone = 0; zone < std::ssize(zone_groups); ++zone) {
    if (zoning.zones[zone].is_void) continue;
    if (zone_groups[zone].empty()) zones_of_groups[background].push_back(zone);
    for (const int group : zone_groups[zone]) zones_of_groups[group].push_back(zone);
  }
  std::map<std::string, std::size_t> places;
  for (const auto& [group, zones] : zones_of_groups) {
    const std::string name = group == background ? "background" : label_of(mesh.groups[group]);
    const auto [place, is_new] = places.emplace(name, zoning.regions.size());
    if (is_new) zoning.regions.push_back({name});
    std::vector<int>& all = zoning.regions[place->second].zones;
    all = std::ranges::to<std::vector>(std::set(std::from_range, std::views::join(std::array{all, zones})));
  }
}

/// Rising, and padded with -1.
using CornerSet = std::array<int, 3>;

CornerSet corner_set(const int* corners, unsigned chosen) {
  CornerSet set{-1, -1, -1};
  for (int count = 0; chosen != 0; chosen &= chosen - 1) set.at(count++) = corners[std::countr_zero(chosen)];
  std::ranges::sort(set);
  return set;
}

/// Those faces, edges and corners of the cells that could be among the mesh's triangles, lines and points.
std::set<CornerSet> parts_of_cells(const mesh::Mesh& mesh) {
  std::vector<bool> listed(mesh.nodes.size());
  for (int dimension = 0; dimension < 3; ++dimension) {
    for (const int node : mesh.elements(dimension).nodes) listed[node] = true;
  }
  std::set<CornerSet> parts;
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    unsigned candidates = 0;
    for (int corner = 0; corner < 4; ++corner) candidates |= listed[mesh.cells[cell][corner]] ? 1U << corner : 0;
    for (unsigned chosen = candidates; chosen != 0; chosen = (chosen - 1) & candidates) {
      if (std::popcount(chosen) < 4) parts.insert(corner_set(mesh.cells[cell], chosen));
    }
  }
  return parts;
}

template <class Test>
void keep_elements(mesh::Mesh& mesh, int dimension, const Test& stays) {
  const mesh::Elements& all = mesh.elements(dimension);
  mesh::Elements kept{.width = all.width};
  std::vector<int> places(all.size(), -1);
  for (int element = 0; element < all.size(); ++element) {
    if (!stays(element)) continue;
    places[element] = kept.size();
    kept.nodes.insert(kept.nodes.end(), all[element], all[element + 1]);
    kept.numbers.push_back(all.number(element));
  }
  mesh.elements(dimension) = std::move(kept);
  for (mesh::Group& group : mesh.groups) {
    if (group.dimension != dimension) continue;
    for (int& element : group.elements) element = places[element];
    std::erase(group.elements, -1);
  }
}

}  // namespace

std::vector<int> dimensions_for(BoundaryKind kind) {
  using enum BoundaryKind;
  if (kind == fixed) return {2, 1, 0, 3};
  // On a curve or a point, a potential or a temperature holds nothing once the mesh is fine.
  if (kind == ground || kind == terminal || kind == pec || kind == temperature) return {2, 3};
  return {2};
}

Zoning assign_materials(const Model& model, const mesh::Mesh& mesh) {
  const std::multimap<int, Assignment> assignments = assignments_by_group(model, mesh);
  const std::set<int> held = groups_under_boundaries(model, mesh);
  const bool electric = model.study.kind == StudyKind::electrostatics;
  Zoning zoning;
  const std::vector<std::vector<int>> zone_groups = split_by_groups(mesh, zoning.cell_zones);
  std::vector<std::string> unassigned;
  std::map<std::pair<std::string, bool>, int> media;
  for (const std::vector<int>& groups : zone_groups) {
    const Assignment* given = agreed_assignment(mesh, assignments, groups);
    const std::string& material = given != nullptr ? given->material : model.domain.background;
    const auto size_of = [&](int group) { return mesh.groups[group].elements.size(); };
    const mesh::Group* smallest = groups.empty() ? nullptr : &mesh.groups[std::ranges::min(groups, {}, size_of)];
    Zone zone{.name = smallest != nullptr ? label_of(*smallest) : "background",
              .tag = smallest != nullptr ? smallest->tag : 0,
              .material = &complete_material(model, material, given != nullptr ? given->origin : model.domain.origin),
              .is_void = !electric && material == "vacuum",
              .is_held = std::ranges::any_of(groups, [&](int group) { return held.contains(group); })};
    zone.medium = media.emplace(std::pair{material, zone.is_held}, media.size()).first->second;
    if (given == nullptr && !(electric && zone.is_held)) unassigned.push_back(zone.name);
    zoning.zones.push_back(std::move(zone));
  }
  check_unassigned(model, mesh, unassigned, zoning);
  list_regions(mesh, zone_groups, zoning);
  if (zoning.regions.empty())
    throw InputError(model.study.origin, "all of the mesh is vacuum, so there is no body.\nGive it a material.");
  return zoning;
}

mesh::Mesh without_voids(const mesh::Mesh& mesh, Zoning& zoning) {
  const auto is_void = [&](int zone) { return zoning.zones[zone].is_void; };
  mesh::Mesh solid = mesh;
  keep_elements(solid, 3, [&](int cell) { return !is_void(zoning.cell_zones[cell]); });
  std::erase_if(zoning.cell_zones, is_void);
  const std::set<CornerSet> parts = parts_of_cells(solid);
  for (int dimension = 0; dimension < 3; ++dimension) {
    keep_elements(solid, dimension, [&](int element) {
      return parts.contains(corner_set(mesh.elements(dimension)[element], (2U << dimension) - 1));
    });
  }
  solid.why_groups_lack = "It lies in vacuum, which takes no part in this study.";
  return solid;
}

}  // namespace fieldfare::fem
