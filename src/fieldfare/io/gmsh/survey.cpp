#include "fieldfare/io/gmsh/survey.hpp"

#include <algorithm>
#include <format>
#include <limits>
#include <ranges>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::gmsh {
namespace {

using namespace vectors;

constexpr FacetPoint facet_middle{1.0 / 3, 1.0 / 3, 1.0 / 3};

Int3 sorted_corners(Int3 corners) {
  std::ranges::sort(corners);
  return corners;
}

/// Two points close to a patch, one on each side, and one on it.
struct Probe {
  Vec3 on;
  std::array<Vec3, 2> beside;
};

class Surveyor {
 public:
  Surveyor(const Scene& scene, const mesh::Mesh& rough) : scene_(scene), rough_(rough) {}

  std::optional<Survey> survey() && {
    for (int triangle = 0; triangle < rough_.triangles.size(); ++triangle) uses_[corners_of(triangle)];
    for (const mesh::Group& group : rough_.groups) {
      if (group.dimension == 3) add_lump(group);
    }
    for (const mesh::Group& group : rough_.groups) {
      if (group.dimension == 2 && !add_patch(group)) return std::nullopt;
    }
    if (!elect_owners()) return std::nullopt;
    return std::move(survey_);
  }

 private:
  /// A face of a cell.
  struct Use {
    int volume = 0;
    int cell = 0;
    int opposite = 0;
  };

  [[nodiscard]] Int3 corners_of(int triangle) const {
    const int* nodes = rough_.triangles[triangle];
    return sorted_corners({nodes[0], nodes[1], nodes[2]});
  }

  void add_lump(const mesh::Group& group) {
    Lump& lump = survey_.lumps.emplace_back(group.tag);
    for (const int cell : group.elements) {
      const int* nodes = rough_.cells[cell];
      const auto edge = [&](int corner) { return rough_.nodes[nodes[corner]] - rough_.nodes[nodes[0]]; };
      lump.volume += std::abs(dot(edge(1), cross(edge(2), edge(3)))) / 6;
      for (int face = 0; face < 4; ++face) {
        const auto [a, b, c] = mesh::corners_of_face(face);
        const auto found = uses_.find(sorted_corners({nodes[a], nodes[b], nodes[c]}));
        if (found != uses_.end()) found->second.push_back({group.tag, cell, face});
      }
    }
  }

  [[nodiscard]] Facet facet_of(const Use& use) const {
    const int* nodes = rough_.cells[use.cell];
    // Gmsh's cells are right-handed. That holds for a flat sliver too, which geometry could not tell.
    Int3 local = mesh::corners_of_face(use.opposite);
    if (use.opposite % 2 == 1) std::swap(local[1], local[2]);
    Facet facet;
    for (int i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(local[facet_edges[i][0]], local[facet_edges[i][1]]);
      facet.corners[i] = nodes[local[i]];
      facet.nodes[i] = rough_.nodes[facet.corners[i]];
      facet.nodes[3 + i] = rough_.nodes[nodes[4 + mesh::edge_of_corners(low, high)]];
    }
    return facet;
  }

  /// A surface that lies on no cell must be where there are none.
  [[nodiscard]] bool is_outside(const mesh::Group& group) const {
    return std::ranges::any_of(group.elements, [&](int triangle) {
      const auto [a, b, c] = corners_of(triangle);
      const Body* owner = scene_.owner(1.0 / 3 * (rough_.nodes[a] + rough_.nodes[b] + rough_.nodes[c]));
      return owner == nullptr || owner->role != Role::filled;
    });
  }

  bool add_patch(const mesh::Group& group) {
    Patch patch{.tag = group.tag};
    for (const int triangle : group.elements) {
      const std::vector<Use>& uses = uses_.at(corners_of(triangle));
      if (uses.empty()) continue;
      patch.volumes = {uses[0].volume, uses.size() > 1 ? uses[1].volume : 0};
      const Facet& facet = patch.facets.emplace_back(facet_of(uses[0]));
      if (patch.facets.size() == 1) patch.bounds = {facet.nodes[0], facet.nodes[0]};
      for (const Vec3& node : facet.nodes) patch.bounds = hull(patch.bounds, {node, node});
      patch.area += facet.area();
    }
    if (patch.facets.empty()) return group.elements.empty() || is_outside(group);
    if (patch.facets.size() < group.elements.size()) return false;
    const Probe probe = probe_of(patch);
    patch.sides = {scene_.owner(probe.beside[0]), scene_.owner(probe.beside[1])};
    for (const Body& body : scene_.bodies) {
      if (body.role == Role::sheet && lies_in(body, probe)) patch.sheet = &body;
      if (body.role == Role::tool && has_cut(body, patch, probe)) patch.tools.push_back(&body);
    }
    survey_.patches.push_back(std::move(patch));
    return true;
  }

  /// Nodes lie exactly on a curved surface, but only those on an edge between two facets are sure to be within its rim.
  [[nodiscard]] Probe probe_of(const Patch& patch) const {
    const Facet& facet = *std::ranges::max_element(patch.facets, {}, &Facet::area);
    const Vec3 normal = facet.normal(facet_middle);
    const bool flat = std::ranges::all_of(
        facet.nodes, [&](const Vec3& node) { return std::abs(dot(node - facet.nodes[0], normal)) < scene_.slack; });
    Vec3 on = facet.point(facet_middle);
    for (const Vec3& node : std::span(facet.nodes).last(flat ? 0 : 3)) {
      if (std::ranges::count_if(patch.facets,
                                [&](const Facet& other) { return std::ranges::contains(other.nodes, node); }) > 1)
        on = node;
    }
    double step = 20 * scene_.slack;
    // The triangles of a STEP body have only seven digits, and cut its curves short.
    if (!scene_.step_bodies.empty())
      step = std::max(3e-7 * length(scene_.bounds.to - scene_.bounds.from),
                      flat ? step : step_triangle_error * std::min(facet.radius(), 10 * std::sqrt(patch.area)));
    return {on, {on - step * normal, on + step * normal}};
  }

  [[nodiscard]] bool body_holds(const Body& body, const Vec3& point, double slack) const {
    return encloses(grown(body.bounds, scene_.slack), {point, point}) && holds(body.geometry, point, slack);
  }

  /// A sheet survives on the face of a later volume, but not within it.
  [[nodiscard]] bool lies_in(const Body& sheet, const Probe& probe) const {
    return body_holds(sheet, probe.on, scene_.slack) &&
           std::none_of(&sheet + 1, std::to_address(scene_.bodies.end()), [&](const Body& later) {
             return (later.role == Role::filled || later.role == Role::hollow) &&
                    body_holds(later, probe.beside[0], 0) && body_holds(later, probe.beside[1], 0);
           });
  }

  [[nodiscard]] bool has_cut(const Body& tool, const Patch& patch, const Probe& probe) const {
    const auto is_cut = [&](int side) {
      const Body* body = patch.sides[side];
      return body != nullptr && std::ranges::contains(body->shape->subtract, tool.shape->name) &&
             body_holds(tool, probe.beside[1 - side], 0);
    };
    return is_cut(0) || is_cut(1);
  }

  /// Each patch votes by its area for the bodies of the volumes beside it.
  bool elect_owners() {
    std::map<int, std::map<const Body*, double>> votes;
    for (const Patch& patch : survey_.patches) {
      for (int side = 0; side < 2; ++side) votes[patch.volumes[side]][patch.sides[side]] += patch.area;
    }
    std::map<int, const Body*> owners;
    for (Lump& lump : survey_.lumps) {
      const auto& tally = votes[lump.tag];
      if (tally.empty()) return false;
      lump.body = owners[lump.tag] =
          std::ranges::max_element(tally, {}, [](const auto& entry) { return entry.second; })->first;
      if (lump.body == nullptr || lump.body->role != Role::filled) return false;
    }
    for (Patch& patch : survey_.patches) {
      patch.sides[0] = owners.at(patch.volumes[0]);
      if (!patch.is_boundary()) patch.sides[1] = owners.at(patch.volumes[1]);
      // Cells should go on there.
      if (patch.is_boundary() && patch.sides[1] != nullptr && patch.sides[1]->role == Role::filled) return false;
    }
    return true;
  }

  const Scene& scene_;
  const mesh::Mesh& rough_;
  std::map<Int3, std::vector<Use>> uses_;  ///< Of each triangle, by rising volume.
  Survey survey_;
};

/// Adds the surfaces of `patches` that lie in each side of `box`.
void add_sides(const Scene& scene, Survey& survey, const std::string& name, const std::vector<int>& patches,
               const Box& box) {
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    Box plane = box;
    plane.from[axis] = plane.to[axis] = (side % 2 == 0 ? box.from : box.to)[axis];
    NamedPart& part = survey.parts.emplace_back(2, side_name(name, side));
    std::ranges::copy_if(patches, std::back_inserter(part.members), [&](int patch) {
      return encloses(grown(plane, 10 * scene.slack), survey.patches[patch].bounds);
    });
  }
}

void add_surfaces(const Scene& scene, Survey& survey, const Shape& shape) {
  const auto is_own = [&](const Body* body) { return body != nullptr && body->shape == &shape; };
  NamedPart exposed{2, shape.name, shape.material, {}, &shape};
  std::vector<int> all;
  std::optional<Box> box;
  for (int place = 0; place < std::ssize(survey.patches); ++place) {
    const Patch& patch = survey.patches[place];
    const bool borders = is_own(patch.sides[0]) != is_own(patch.sides[1]);
    const bool marks = is_own(patch.sheet) || std::ranges::any_of(patch.tools, is_own);
    if (!borders && !marks) continue;
    all.push_back(place);
    box = hull(box.value_or(patch.bounds), patch.bounds);
    const Body* other = patch.sides[is_own(patch.sides[0]) ? 1 : 0];
    if (marks || patch.is_boundary() || scene.is_background(*other)) exposed.members.push_back(place);
  }
  survey.parts.push_back(std::move(exposed));
  if (&shape != &scene.background) add_sides(scene, survey, shape.name, all, box.value_or(Box{}));
}

void name_parts(const Scene& scene, Survey& survey) {
  for (const Shape& shape : scene.shapes) add_surfaces(scene, survey, shape);
  if (scene.domain) {
    if (scene.bodies[0].role == Role::hollow) add_surfaces(scene, survey, scene.background);
    add_sides(scene, survey, "domain",
              std::views::iota(0, static_cast<int>(survey.patches.size())) | std::ranges::to<std::vector>(),
              *scene.domain);
  }
  for (const Shape* last = nullptr; const Body& body : scene.bodies) {
    if (body.role != Role::filled || std::exchange(last, body.shape) == body.shape) continue;
    NamedPart& part = survey.parts.emplace_back(NamedPart{3, last->name, last->material, {}, last});
    for (int place = 0; place < std::ssize(survey.lumps); ++place) {
      if (survey.lumps[place].body->shape == last) part.members.push_back(place);
    }
  }
}

}  // namespace

Vec3 Facet::point(const FacetPoint& at) const {
  Vec3 sum = nodes[0];
  for (int node = 1; node < 6; ++node)
    sum = sum + kernels::lagrange_basis<2>(2, node, at).value * (nodes[node] - nodes[0]);
  return sum;
}

Vec3 Facet::normal(const FacetPoint& at) const {
  std::array<Vec3, 2> tangents{};
  for (int node = 1; node < 6; ++node) {
    const auto slopes = kernels::lagrange_basis<2>(2, node, at).gradient;
    for (int j = 0; j < 2; ++j) tangents[j] = tangents[j] + slopes[j] * (nodes[node] - nodes[0]);
  }
  return normalised(cross(tangents[0], tangents[1]));
}

double Facet::area() const { return length(cross(nodes[1] - nodes[0], nodes[2] - nodes[0])) / 2; }

double Facet::radius() const {
  double least = std::numeric_limits<double>::infinity();
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 &from = nodes[facet_edges[edge][0]], chord = nodes[facet_edges[edge][1]] - from;
    const double bulge = length(cross(normalised(chord), nodes[3 + edge] - from));
    if (bulge > 1e-6 * length(chord)) least = std::min(least, dot(chord, chord) / (8 * bulge) + bulge / 2);
  }
  return least;
}

std::string side_name(const std::string& name, int side) {
  return std::format("{}.{}{}", name, axis_names[side / 2], side % 2 == 0 ? "min" : "max");
}

std::optional<Survey> survey_of(const Scene& scene, const mesh::Mesh& rough) {
  std::optional<Survey> survey = Surveyor(scene, rough).survey();
  if (survey) name_parts(scene, *survey);
  return survey;
}

}  // namespace fieldfare::io::gmsh
