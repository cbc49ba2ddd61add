#include "fieldfare/fdtd/grid/demands.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/faces.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

// Cells across each kind of feature at the default resolution. All rise in proportion to cells_per_wavelength.
constexpr double default_resolution = 20;
constexpr double cells_across_domain = 20;
constexpr double cells_across_strip = 4;
constexpr double cells_across_gap = 3;
constexpr double cells_across_layer = 3;
constexpr double cells_along_port = 2;
constexpr double cells_over_ground = 2;  // The cell at a sheet's edge, against its height over other metal.
constexpr double fewest_across_curve = 4;
constexpr double most_across_curve = 24;
constexpr double edge_refinement = 2;  // Of the cell at a metal edge, against that which the wavelength allows.

constexpr double infinite = std::numeric_limits<double>::infinity();

Vec3 sides(const Box& box) { return {box.to[0] - box.from[0], box.to[1] - box.from[1], box.to[2] - box.from[2]}; }

double distance(const Box& a, const Box& b) {
  Vec3 apart{};
  for (int axis = 0; axis < 3; ++axis)
    apart[axis] = std::max({a.from[axis] - b.to[axis], b.from[axis] - a.to[axis], 0.0});
  return std::hypot(apart[0], apart[1], apart[2]);
}

/// The one axis that a cylinder runs along, if it is not slanted.
std::optional<int> axis_of(const Cylinder& cylinder) {
  for (int axis = 0; axis < 3; ++axis) {
    const int p = next_axis(axis);
    const int q = next_axis(axis, 2);
    if (cylinder.from[p] == cylinder.to[p] && cylinder.from[q] == cylinder.to[q]) return axis;
  }
  return std::nullopt;
}

/// Whether the body's bounds along the axis are flat faces of its own.
bool flat_along(const Geometry& geometry, int axis) {
  if (const auto* cylinder = std::get_if<Cylinder>(&geometry)) return axis_of(*cylinder) == axis;
  return !std::holds_alternative<Sphere>(geometry);
}

struct Body {
  const Geometry* geometry = nullptr;
  Box box;
  bool metal = false;
  double wave_cell = 0;  ///< What the wavelength allows in it, or for a metal in the densest material that it touches.
  int thin_axis = 0;
  double rim_cell = infinite;  ///< The finest that any of its edges asks for.
  std::vector<const Face*> faces;
};

class Survey {
 public:
  Survey(const Model& model, double frequency)
      : model_(model),
        frequency_(frequency),
        domain_(*model.domain.box),
        scale_(default_resolution / model.grid.cells_per_wavelength),
        touching_(1e-7 * std::ranges::max(sides(domain_))) {
    largest_cell_ = std::min(model.grid.max_cell.value_or(infinite),
                             scale_ * std::ranges::max(sides(domain_)) / cells_across_domain);
    largest_cell_ = wave_cell(model.domain.background);
    for (int axis = 0; axis < 3; ++axis) {
      demands_[axis] = {domain_.from[axis], domain_.to[axis], std::min(largest_cell_, sides(domain_)[axis] / 2)};
      for (const double at : model.grid.include[axis]) demands_[axis].marks.push_back({at, Reason::required});
    }
    gather_bodies();
    gather_faces();
    for (Body& body : bodies_) {
      if (!body.metal) add_dielectric(body);
      if (!body.faces.empty()) add_conductor(body);
      add_curves(body);
    }
    for (const Face& face : faces_) add_gap(face);
    for (const Port& port : model.ports) add_lumped(port.box, port.direction.axis);
    for (const Element& element : model.elements) add_lumped(element.box, element.direction.axis);
  }

  [[nodiscard]] const std::array<AxisDemands, 3>& demands() const { return demands_; }

 private:
  [[nodiscard]] double wave_cell(const std::string& material) const {
    const double wavelength =
        speed_of_light / (frequency_ * refractive_index(model_.materials.at(material), frequency_));
    return std::min(largest_cell_, wavelength / model_.grid.cells_per_wavelength);
  }

  [[nodiscard]] double wave_cell_near(const Box& box) const {
    double cell = largest_cell_;
    for (const auto& [extent, its_cell] : dielectrics_) {
      if (its_cell < cell && distance(box, extent) < its_cell) cell = its_cell;
    }
    return cell;
  }

  [[nodiscard]] bool inside_domain(double at, int axis) const {
    return at > domain_.from[axis] + touching_ && at < domain_.to[axis] - touching_;
  }

  void gather_bodies() {
    for (const Shape& shape : model_.shapes) {
      const Box box = bounds(shape.geometry);
      if (!overlap(box, domain_)) continue;
      const Vec3 lengths = sides(box);
      const auto* polygon = std::get_if<Polygon>(&shape.geometry);
      const int thin_axis = polygon != nullptr ? polygon->normal : std::ranges::min_element(lengths) - lengths.begin();
      bodies_.push_back({&shape.geometry, box, is_surface_conductor(model_.materials.at(shape.material), frequency_),
                         wave_cell(shape.material), thin_axis});
      if (bodies_.back().wave_cell < largest_cell_) dielectrics_.emplace_back(box, bodies_.back().wave_cell);
    }
    for (Body& body : bodies_) {
      if (body.metal) body.wave_cell = wave_cell_near(body.box);
    }
  }

  /// The bounds of the metal that a dielectric cuts into: the background, or earlier conductors.
  [[nodiscard]] std::optional<Box> metal_cut_by(std::size_t index) const {
    if (is_surface_conductor(model_.materials.at(model_.domain.background), frequency_)) return domain_;
    const Body& body = bodies_[index];
    const bool flat = sides(body.box)[body.thin_axis] <= touching_;
    std::optional<Box> metal;
    for (const Body& earlier : std::span(bodies_).first(index)) {
      bool cuts = earlier.metal && overlap(earlier.box, body.box);
      for (int axis = 0; axis < 3 && cuts && !flat; ++axis) {
        cuts = earlier.box.to[axis] > body.box.from[axis] + touching_ &&
               earlier.box.from[axis] < body.box.to[axis] - touching_;
      }
      if (cuts) metal = hull(metal.value_or(earlier.box), earlier.box);
    }
    return metal;
  }

  /// A hole has faces only where there is metal round it.
  void add_hole(std::size_t index, const Box& metal) {
    std::vector<Face> faces;
    add_faces(*bodies_[index].geometry, index, true, faces);
    for (Face& face : faces) {
      if (face.at() < metal.from[face.axis] + touching_ || face.at() > metal.to[face.axis] - touching_) continue;
      for (int axis = 0; axis < 3; ++axis) {
        for (double* end : {&face.extent.from[axis], &face.extent.to[axis]})
          *end = std::clamp(*end, metal.from[axis], metal.to[axis]);
      }
      faces_.push_back(face);
    }
  }

  void gather_faces() {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      if (bodies_[i].metal) {
        add_faces(*bodies_[i].geometry, i, false, faces_);
      } else if (const std::optional<Box> metal = metal_cut_by(i)) {
        add_hole(i, *metal);
      }
    }
    std::vector<Face> walls;
    add_faces(domain_, bodies_.size(), true, walls);
    for (const Face& wall : walls) {
      if (model_.domain.walls[wall.axis][wall.outwards > 0 ? 0 : 1].kind == WallKind::pec) faces_.push_back(wall);
    }
    measure_faces(faces_, cells_across_strip * largest_cell_ / scale_, touching_);
    for (const Face& face : faces_) {
      if (face.body < bodies_.size()) bodies_[face.body].faces.push_back(&face);
    }
  }

  void add_dielectric(const Body& body) {
    for (int axis = 0; axis < 3; ++axis) {
      const double from = body.box.from[axis];
      const double to = body.box.to[axis];
      const Reason reason = flat_along(*body.geometry, axis) ? Reason::interface : Reason::outline;
      demands_[axis].marks.insert(demands_[axis].marks.end(), {{from, reason}, {to, reason}});
      if (to - from <= touching_) continue;
      // A film far thinner than the cells round it keeps its faces, but is not divided.
      const double cells =
          std::clamp(std::round(8 * (to - from) / body.wave_cell), 1.0, cells_across_layer / scale_ + 0.5);
      demands_[axis].zones.push_back({from, to, std::min(body.wave_cell, (to - from) / std::floor(cells))});
    }
  }

  /// The field at an edge varies over the width of the metal, and over the distance to other metal.
  [[nodiscard]] double rim_cell(const Body& body, const Face& rim) const {
    double cell = std::min(body.wave_cell / edge_refinement, scale_ * rim.gap / cells_across_gap);
    if (rim.width > touching_) cell = std::min(cell, scale_ * rim.width / cells_across_strip);
    for (const Face* face : body.faces) {
      if (face->axis != body.thin_axis || face->gap == infinite) continue;
      cell = std::min(cell, scale_ * distance(rim.extent, face->across) / cells_over_ground);
    }
    return cell;
  }

  void add_conductor(Body& body) {
    const double thickness = sides(body.box)[body.thin_axis];
    for (const Face* face : body.faces) {
      if (face->axis == body.thin_axis || !flat_along(*body.geometry, face->axis)) continue;
      if (face->hidden || !inside_domain(face->at(), face->axis)) continue;
      const double cell = rim_cell(body, *face);
      body.rim_cell = std::min(body.rim_cell, cell);
      // The field of a sheet reaches a third of a cell past its last line, so that line belongs inside the metal.
      const bool sheet = thickness < cell / 2 && face->width > touching_;
      demands_[face->axis].marks.push_back(sheet ? Mark{face->at(), Reason::metal_edge, cell, face->outwards}
                                                 : Mark{face->at(), Reason::metal_face, cell});
    }
    if (!flat_along(*body.geometry, body.thin_axis)) return;
    const bool foil = thickness < std::min(body.rim_cell, body.wave_cell / edge_refinement) / 2;
    const Reason reason = thickness <= touching_ ? Reason::sheet : foil ? Reason::foil : Reason::metal_face;
    for (const double at : {body.box.from[body.thin_axis], body.box.to[body.thin_axis]}) {
      demands_[body.thin_axis].marks.push_back({at, reason, body.rim_cell, 0, foil ? 1.01 * thickness : 0});
    }
  }

  void add_gap(const Face& face) {
    if (face.gap == infinite || face.outwards < 0) return;
    const double cells = std::ceil(cells_across_gap / scale_ - 0.01);
    demands_[face.axis].zones.push_back({face.at(), face.at() + face.gap, face.gap / cells});
  }

  /// The cell that draws a curve of this diameter well enough, without letting a thin wire set a tiny timestep.
  [[nodiscard]] double curve_cell(const Body& body, double diameter) const {
    const double wanted =
        std::clamp(8 * diameter / body.wave_cell, fewest_across_curve / scale_, most_across_curve / scale_);
    const double by_wavelength = diameter / body.wave_cell * (body.faces.empty() ? 1 : edge_refinement);
    return diameter / (2 * std::ceil(std::max(wanted, by_wavelength) / 2 - 0.01));
  }

  void add_curve(const Box& box, int axis, double cell) {
    demands_[axis].marks.insert(demands_[axis].marks.end(), {{box.from[axis]}, {box.to[axis]}});
    demands_[axis].zones.push_back({box.from[axis], box.to[axis], cell});
  }

  void add_curves(const Body& body) {
    double radius = 0;
    if (const auto* sphere = std::get_if<Sphere>(body.geometry)) radius = sphere->radius;
    if (const auto* cylinder = std::get_if<Cylinder>(body.geometry)) radius = cylinder->radius;
    for (int axis = 0; axis < 3 && radius > 0; ++axis) {
      if (!flat_along(*body.geometry, axis)) add_curve(body.box, axis, curve_cell(body, 2 * radius));
    }
    if (const auto* polygon = std::get_if<Polygon>(body.geometry)) add_slanted_sides(body, *polygon);
  }

  void add_slanted_sides(const Body& body, const Polygon& polygon) {
    const std::vector<Vec2>& points = polygon.points;
    double twice_area = 0;
    double perimeter = 0;
    std::array<std::vector<Zone>, 2> stretches;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec2& from = points[i];
      const Vec2& to = points[(i + 1) % points.size()];
      twice_area += from[0] * to[1] - to[0] * from[1];
      perimeter += std::hypot(to[0] - from[0], to[1] - from[1]);
      const bool slanted = std::abs(to[0] - from[0]) > touching_ && std::abs(to[1] - from[1]) > touching_;
      for (const int k : {0, 1}) {
        if (slanted) stretches[k].push_back({std::min(from[k], to[k]), std::max(from[k], to[k])});
        if (!slanted && !body.metal && std::abs(to[k] - from[k]) <= touching_) {
          demands_[next_axis(polygon.normal, k + 1)].marks.push_back({from[k], Reason::interface});
        }
      }
    }
    if (stretches[0].empty()) return;
    // Twice the area over the perimeter is the width of a strip, and the radius of a disc.
    const double width = std::abs(twice_area) / perimeter;
    const double cell = width > touching_ ? curve_cell(body, width) : body.wave_cell;
    for (const int k : {0, 1}) add_stretches(stretches[k], next_axis(polygon.normal, k + 1), cell);
    if (body.metal) demands_[polygon.normal].marks.push_back({polygon.at, Reason::outline, cell});
  }

  /// Joins the stretches that meet, so that the many corners of a curve get no lines of their own.
  void add_stretches(std::vector<Zone>& stretches, int axis, double cell) {
    std::ranges::sort(stretches, {}, &Zone::from);
    for (auto stretch = stretches.begin(); stretch != stretches.end();) {
      Box joined;
      joined.from[axis] = joined.to[axis] = stretch->from;
      for (; stretch != stretches.end() && stretch->from <= joined.to[axis] + cell; ++stretch) {
        joined.to[axis] = std::max(joined.to[axis], stretch->to);
      }
      add_curve(joined, axis, cell);
    }
  }

  void add_lumped(const Box& box, int direction) {
    const Vec3 lengths = sides(box);
    double cell = wave_cell_near(box) / edge_refinement;
    if (lengths[direction] > touching_) cell = std::min(cell, scale_ * lengths[direction] / cells_along_port);
    for (int axis = 0; axis < 3; ++axis) {
      // Its sides may move with the edges of the strip that it feeds.
      const Reason reason = axis == direction || lengths[axis] <= touching_ ? Reason::port : Reason::outline;
      demands_[axis].marks.insert(demands_[axis].marks.end(),
                                  {{box.from[axis], reason, cell}, {box.to[axis], reason, cell}});
    }
  }

  const Model& model_;
  double frequency_;
  Box domain_;
  double scale_;     ///< Of every cell, against the default resolution.
  double touching_;  ///< Distances below this are rounding errors.
  double largest_cell_ = infinite;
  std::vector<Body> bodies_;
  std::vector<std::pair<Box, double>> dielectrics_;  ///< Those that shorten the wave, each with its cell.
  std::vector<Face> faces_;
  std::array<AxisDemands, 3> demands_;
};

}  // namespace

std::array<AxisDemands, 3> gather_demands(const Model& model, double frequency) {
  return Survey(model, frequency).demands();
}

}  // namespace fieldfare::fdtd
