#include "fieldfare/io/gmsh/sizes.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <limits>
#include <ranges>
#include <set>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/mesh.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::gmsh {
namespace {

using namespace vectors;

constexpr double unlimited = std::numeric_limits<double>::infinity();
// What Gmsh makes of a unit volume and a unit area with a size of 1.
constexpr double cells_per_volume = 4.7, triangles_per_area = 2.3;

struct SizeRules {
  double cells;           ///< In the whole volume, where nothing else refines it.
  double around;          ///< Cells in a full circle.
  double by_thickness;    ///< The size in a thin part, over its thickness.
  double most_triangles;  ///< That the rules for faces may ask for.
  double most_segments;   ///< That the rule for edges may ask for.
};

SizeRules rules_for(StudyKind kind) {
  if (kind == StudyKind::electrostatics) return {1000, 20, unlimited, 20'000, 2500};
  if (kind == StudyKind::heat) return {3000, 16, 8, 15'000, 600};
  return {3000, 24, 3, 15'000, 600};
}

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 along = to - from;
  return length(point - from - std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) * along);
}

double distance_to_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  const auto is_within = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (is_within(a, b) && is_within(b, c) && is_within(c, a)) return std::abs(dot(point - a, normalised(normal)));
  return std::min(
      {distance_to_segment(point, a, b), distance_to_segment(point, b, c), distance_to_segment(point, c, a)});
}

double squared_distance_to_box(const Vec3& point, const Box& box) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double apart = std::max({box.from[axis] - point[axis], point[axis] - box.to[axis], 0.0});
    sum += apart * apart;
  }
  return sum;
}

FacetPoint halfway(const FacetPoint& a, const FacetPoint& b) { return 0.5 * (a + b); }

/// An edge of a facet.
struct Rim {
  int patch = 0;
  const Facet* facet = nullptr;
  int edge = 0;

  [[nodiscard]] FacetPoint end(int which) const { return kernels::node_weights<2>(2, facet_edges[edge][which]); }
  [[nodiscard]] Vec3 normal() const { return facet->normal(halfway(end(0), end(1))); }
  /// Across the edge and along the facet, into it.
  [[nodiscard]] Vec3 inwards() const {
    const Vec3 along = normalised(facet->nodes[facet_edges[edge][1]] - facet->nodes[facet_edges[edge][0]]);
    return cross(normal(), edge == 1 ? -1.0 * along : along);
  }
};

/// What the rules ask of a patch.
struct PatchTraits {
  bool is_held = false;  ///< The potential, temperature or displacement is given on it.
  int conductor = 0;     ///< The same for held patches that touch.
  double width = 0;      ///< Twice its area over its perimeter: that of a strip, and the radius of a disc.
  std::set<int> touching;
  std::vector<Box> facet_bounds;
};

class Sizer {
 public:
  Sizer(const Scene& scene, const Survey& survey) : scene_(scene), survey_(survey), traits_(survey.patches.size()) {
    find_held();
    find_contacts();
    measure_patches();
  }

  Sizes choose() && {
    choose_largest();
    within_budget(rules_.most_triangles, [&] { seed_faces(); });
    within_budget(rules_.most_segments, [&] { seed_edges(); });
    for (const Shape& shape : scene_.shapes) {
      if (shape.max_size && *shape.max_size < sizes_.largest) seed_shape(shape, *shape.max_size);
    }
    return std::move(sizes_);
  }

 private:
  using SizeAt = std::function<double(const Vec3& point)>;

  void find_held() {
    const Model& model = scene_.model;
    std::set<std::string> names;
    for (const Boundary& boundary : model.boundaries) {
      using enum BoundaryKind;
      if (!std::ranges::contains(std::array{ground, terminal, pec, temperature, fixed}, boundary.kind)) continue;
      for (const Place& place : boundary.on) {
        names.insert(place.name);
        for (auto [patch, traits] : std::views::zip(survey_.patches, traits_)) {
          if (!place.box || !encloses(grown(*place.box, 10 * scene_.slack), patch.bounds)) continue;
          traits.is_held |= patch.is_boundary() || is_sheet(*place.box);
        }
      }
    }
    for (int side = 0; side < 6 && scene_.is_electrostatic(); ++side) {
      if (conducts(model.domain.walls[side / 2][side % 2].kind)) names.insert(side_name("domain", side));
    }
    for (const NamedPart& part : survey_.parts) {
      const bool is_conductor =
          scene_.is_electrostatic() && !part.material.empty() && is_metal(model.materials.at(part.material));
      if (part.dimension != 2 || (!is_conductor && !names.contains(part.name))) continue;
      for (const int patch : part.members) traits_[patch].is_held = true;
    }
  }

  void find_contacts() {
    std::map<int, std::set<int>> patches_at;
    for (int patch = 0; patch < std::ssize(traits_); ++patch) {
      for (const Facet& facet : survey_.patches[patch].facets) {
        for (int i = 0; i < 3; ++i) {
          patches_at[facet.corners[i]].insert(patch);
          rims_[std::minmax(facet.corners[facet_edges[i][0]], facet.corners[facet_edges[i][1]])].push_back(
              {patch, &facet, i});
        }
      }
    }
    Partition conductors(traits_.size());
    for (const std::set<int>& patches : patches_at | std::views::values) {
      for (const auto [one, other] : std::views::cartesian_product(patches, patches)) {
        traits_[one].touching.insert(other);
        if (traits_[one].is_held && traits_[other].is_held) conductors.join(one, other);
      }
    }
    for (int patch = 0; PatchTraits& traits : traits_) traits.conductor = conductors.root(patch++);
  }

  void measure_patches() {
    std::vector<double> perimeters(traits_.size());
    for (const std::vector<Rim>& rims : rims_ | std::views::values) {
      for (const Rim& rim : rims) {
        if (std::ranges::count(rims, rim.patch, &Rim::patch) == 1)
          perimeters[rim.patch] += length(rim.facet->point(rim.end(0)) - rim.facet->point(rim.end(1)));
      }
    }
    for (auto [patch, traits, perimeter] : std::views::zip(survey_.patches, traits_, perimeters)) {
      traits.width = std::min(2 * patch.area / perimeter, std::sqrt(patch.area));
      for (const Facet& facet : patch.facets) {
        Box& box = traits.facet_bounds.emplace_back(facet.nodes[0], facet.nodes[0]);
        for (const Vec3& node : facet.nodes) box = hull(box, {node, node});
      }
      for (const Body* body : {patch.sides[0], patch.sides[1], patch.sheet}) {
        if (body == nullptr || (patch.sides[0] == patch.sides[1] && body != patch.sheet)) continue;
        body_areas_[body] += patch.area;
        body_widths_[body] = std::max(body_widths_[body], traits.width);
      }
    }
  }

  void refuse_if_too_many(double size, double volume, double area, const Origin& origin) const {
    const double final_size = size / scene_.model.mesh.refinement;
    const double cells =
        (cells_per_volume * volume / final_size + triangles_per_area * area) / (final_size * final_size);
    if (cells < 1e8) return;
    throw InputError(
        origin, std::format("a size of {} makes about {:.1g} cells, which is too many.\nGive a larger max_size, or "
                            "less refinement.",
                            describe_length(scene_.model, final_size), cells));
  }

  void choose_largest() {
    double volume = 0, area = 0;
    for (const Lump& lump : survey_.lumps) volume += lump.volume;
    for (const Patch& patch : survey_.patches) area += patch.area;
    const double usual = std::max(std::cbrt(cells_per_volume * volume / rules_.cells),
                                  std::sqrt(triangles_per_area * area / rules_.most_triangles));
    sizes_.largest =
        std::min(scene_.model.mesh.max_size.value_or(usual), length(scene_.bounds.to - scene_.bounds.from));
    refuse_if_too_many(sizes_.largest, volume, area, scene_.model.mesh.origin);
  }

  /// To the nearest of the patches that count, or `limit` if that is less.
  template <class Counts>
  [[nodiscard]] double clearance(const Vec3& point, double limit, const Counts& counts) const {
    constexpr Int3 quarters[] = {{0, 3, 4}, {1, 5, 3}, {2, 4, 5}, {3, 5, 4}};
    for (int other = 0; other < std::ssize(traits_); ++other) {
      const Patch& patch = survey_.patches[other];
      if (squared_distance_to_box(point, patch.bounds) >= limit * limit || !counts(other)) continue;
      for (const auto& [facet, box] : std::views::zip(patch.facets, traits_[other].facet_bounds)) {
        if (squared_distance_to_box(point, box) >= limit * limit) continue;
        for (const auto& [a, b, c] : quarters)
          limit = std::min(limit, distance_to_triangle(point, facet.nodes[a], facet.nodes[b], facet.nodes[c]));
      }
    }
    return std::max(limit, 100 * scene_.slack);
  }

  /// Through the cells, to a patch that this one does not touch.
  [[nodiscard]] double thickness(int patch, const Vec3& point, double limit) const {
    const mesh::Int2 own = survey_.patches[patch].volumes;
    return clearance(point, limit, [&](int other) {
      const auto is_shared = [&](int volume) { return volume != 0 && std::ranges::contains(own, volume); };
      return std::ranges::any_of(survey_.patches[other].volumes, is_shared) && !traits_[patch].touching.contains(other);
    });
  }

  /// Coarsens all that `seed` asks for until it costs no more than the budget.
  void within_budget(double budget, const std::function<void()>& seed) {
    const auto before = sizes_.seeds;
    for (coarsening_ = 1;; coarsening_ *= 1.3) {
      budget_ = budget;
      seed();
      if (budget_ >= 0) break;
      sizes_.seeds = before;
    }
    budget_ = unlimited;
  }

  /// Gmsh searches each kind of seed on its own, so sizes are rounded to a few.
  [[nodiscard]] double rounded(double size) const {
    return sizes_.largest *
           std::exp2(std::min(std::round(2 * std::log2(coarsening_ * size / sizes_.largest)) / 2, 0.0));
  }

  /// Halves a part of a facet until one seed covers it.
  void cover_facet(const Facet& facet, std::array<FacetPoint, 3> part, const SizeAt& size_at) {
    if (budget_ < 0) return;
    const auto side = [&](int i) { return facet.point(part[next_axis(i)]) - facet.point(part[i]); };
    const std::array sides{side(0), side(1), side(2)};
    const auto longest = std::ranges::max_element(sides, {}, [](const Vec3& a) { return dot(a, a); });
    const Vec3 middle = facet.point(1.0 / 3 * (part[0] + part[1] + part[2]));
    const double size = size_at(middle);
    if (length(*longest) > 2.5 * size) {
      std::ranges::rotate(part, part.begin() + (longest - sides.begin()));
      cover_facet(facet, {part[0], halfway(part[0], part[1]), part[2]}, size_at);
      cover_facet(facet, {halfway(part[0], part[1]), part[1], part[2]}, size_at);
    } else if (size < sizes_.largest) {
      sizes_.seeds[{size, size}].push_back(middle);
      // A narrow strip still takes a triangle for each step along it.
      budget_ -=
          std::max(triangles_per_area * length(cross(sides[0], sides[1])) / 2 / size, length(*longest) / 4) / size;
    }
  }

  void cover_facet(const Facet& facet, const SizeAt& size_at) {
    cover_facet(facet, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, size_at);
  }

  void seed_faces() {
    constexpr double triangles_per_body = 100;
    for (int place = 0; place < std::ssize(traits_); ++place) {
      const Patch& patch = survey_.patches[place];
      double usual = sizes_.largest;
      for (const Body* body : {patch.sides[0], patch.sides[1], patch.sheet}) {
        if (body_areas_.contains(body))
          usual = std::min(usual, std::sqrt(triangles_per_area * body_areas_.at(body) / triangles_per_body));
      }
      for (const Facet& facet : patch.facets) {
        // The rim of a flat face is curved for the sake of its neighbour, which then sets the size.
        const bool bends = dot(facet.normal({1, 0, 0}), facet.normal({0, 0.5, 0.5})) < 1 - 1e-9;
        const double radius = bends ? facet.radius() : unlimited;
        cover_facet(facet, [&](const Vec3& point) { return rounded(size_on_face(place, point, usual, radius)); });
      }
    }
  }

  [[nodiscard]] double size_on_face(int patch, const Vec3& point, double usual, double radius) const {
    const double size = std::min(usual, 2 * pi * radius / rules_.around);
    // In a thin curved layer, fields vary over the mean of radius and thickness, and cells this large bulge by a
    // sixteenth of the thickness.
    const double limit = std::max(size / rules_.by_thickness, 2 * size * size / radius);
    if (limit == 0) return size;
    const double layer = thickness(patch, point, limit);
    const double least = std::min(size, radius / 16);
    return std::min(
        {size, std::max(rules_.by_thickness * layer, size / 16), std::max(std::sqrt(radius * layer / 2), least)});
  }

  /// How finely to divide the scale of the field near the edge where these meet; zero where the field is smooth.
  [[nodiscard]] double sharpness(const std::vector<Rim>& walls) const {
    constexpr double knife = 32, corner = 16;
    if (walls.size() == 1) return knife;
    if (walls.size() != 2) return 0;
    const Vec3 along = walls[0].inwards(), other = walls[1].inwards();
    double angle = std::acos(std::clamp(dot(along, other), -1.0, 1.0)) * 180 / pi;
    if (!survey_.patches[walls[0].patch].is_boundary() || dot(other, walls[0].normal()) > 0) angle = 360 - angle;
    const int held = int{traits_[walls[0].patch].is_held} + int{traits_[walls[1].patch].is_held};
    if (held == 0 && scene_.is_electrostatic()) return 0;
    // By reflection, a wedge with one side held is half of one with both held.
    if (held == 1) angle *= 2;
    // A clamped edge is singular even where it is square.
    if (held == 1 && !scene_.is_electrostatic() && scene_.model.study.kind != StudyKind::heat) return corner;
    return angle > 320 ? knife : angle > 215 ? corner : 0;
  }

  [[nodiscard]] double size_on_edge(const std::vector<Rim>& walls, const Vec3& point, double divisions) const {
    if (!scene_.is_electrostatic()) {
      double layer = 2 * sizes_.largest;
      for (const Rim& wall : walls) layer = thickness(wall.patch, point, layer);
      return std::min(sizes_.largest, layer) * 8 / divisions;
    }
    double width = 0;
    int conductor = 0;
    for (const Rim& wall : walls) {
      if (!traits_[wall.patch].is_held) continue;
      const Patch& patch = survey_.patches[wall.patch];
      const Body* body = patch.sheet != nullptr ? patch.sheet : patch.is_boundary() ? patch.sides[1] : nullptr;
      // The rim of a foil is narrow, but the field follows the width of the foil.
      const double foil = body == nullptr ? 0 : body_widths_.at(body) / 4;
      width = std::max(width, std::min(std::max(traits_[wall.patch].width, foil), 2 * wall.facet->radius()));
      conductor = traits_[wall.patch].conductor;
    }
    const double gap = clearance(
        point, width, [&](int other) { return traits_[other].is_held && traits_[other].conductor != conductor; });
    // The narrower the gap, the more of the energy lies away from the edge.
    return std::sqrt(width * gap) / divisions;
  }

  void cover_edge(const Facet& facet, const FacetPoint& from, const FacetPoint& to, const SizeAt& size_at) {
    if (budget_ < 0) return;
    const FacetPoint middle = halfway(from, to);
    const double size = size_at(facet.point(middle)), span = length(facet.point(to) - facet.point(from));
    if (span > size) {
      cover_edge(facet, from, middle, size_at);
      cover_edge(facet, middle, to, size_at);
    } else if (size < sizes_.largest) {
      sizes_.seeds[{size, size / 2}].push_back(facet.point(middle));
      budget_ -= span / size;
    }
  }

  void seed_edges() {
    for (std::vector<Rim> walls : rims_ | std::views::values) {
      const auto is_inner = [&](const Rim& rim) { return !survey_.patches[rim.patch].is_boundary(); };
      const bool on_boundary = !std::ranges::all_of(walls, is_inner);
      std::erase_if(walls,
                    [&](const Rim& rim) { return is_inner(rim) && (on_boundary || !traits_[rim.patch].is_held); });
      if (walls.size() == 2 && walls[0].patch == walls[1].patch) continue;
      const double divisions = sharpness(walls);
      if (divisions == 0) continue;
      cover_edge(*walls[0].facet, walls[0].end(0), walls[0].end(1),
                 [&](const Vec3& point) { return rounded(size_on_edge(walls, point, divisions)); });
    }
  }

  void seed_shape(const Shape& shape, double size) {
    const auto is_own = [&](const Body* body) { return body != nullptr && body->shape == &shape; };
    const auto lies_on = [&](const Patch& patch) {
      return std::ranges::any_of(patch.sides, is_own) || is_own(patch.sheet) ||
             std::ranges::any_of(patch.tools, is_own);
    };
    double volume = 0, area = 0;
    for (const Lump& lump : survey_.lumps) volume += is_own(lump.body) ? lump.volume : 0;
    for (const Patch& patch : survey_.patches) area += lies_on(patch) ? patch.area : 0;
    refuse_if_too_many(size, volume, area, shape.origin);
    for (const Patch& patch : survey_.patches | std::views::filter(lies_on)) {
      for (const Facet& facet : patch.facets) cover_facet(facet, [&](const Vec3&) { return size; });
    }
    for (const Body& body : scene_.bodies) {
      if (is_own(&body) && body.role == Role::filled) fill(body, size);
    }
  }

  /// With a lattice of seeds, whose reach is half the diagonal between them.
  void fill(const Body& body, double size) {
    std::array<std::vector<double>, 3> lines;
    for (int axis = 0; axis < 3; ++axis) {
      const double from = std::max(body.bounds.from[axis], scene_.bounds.from[axis]),
                   to = std::min(body.bounds.to[axis], scene_.bounds.to[axis]);
      for (int i = 1; from + i * size < to; i += 2) lines[axis].push_back(from + i * size);
      if (lines[axis].empty()) return;
    }
    for (const double z : lines[2]) {
      for (const auto& [line, begin, end] : cover(body.geometry, lines[0], lines[1], z, 0)) {
        for (int i = begin; i < end; ++i)
          sizes_.seeds[{size, std::sqrt(3) * size}].push_back({lines[0][i], lines[1][line], z});
      }
    }
  }

  const Scene& scene_;
  const Survey& survey_;
  SizeRules rules_ = rules_for(scene_.model.study.kind);
  std::vector<PatchTraits> traits_;
  std::map<std::pair<int, int>, std::vector<Rim>> rims_;  ///< By the nodes at their ends.
  std::map<const Body*, double> body_areas_;
  std::map<const Body*, double> body_widths_;  ///< Of its widest patch.
  Sizes sizes_;
  double coarsening_ = 1;
  double budget_ = unlimited;
};

}  // namespace

Sizes choose_sizes(const Scene& scene, const Survey& survey) { return Sizer(scene, survey).choose(); }

}  // namespace fieldfare::io::gmsh
