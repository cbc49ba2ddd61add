#include "fieldfare/fdtd/grid/demands.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/curved.hpp"
#include "fieldfare/fdtd/grid/domain.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare::fdtd {
namespace {

// Cells across each kind of feature at the default resolution. All rise in proportion to cells_per_wavelength.
constexpr double cells_across_strip = 3;
constexpr double cells_beside_gap = 2;  // The cell at a rim, against the gap before it.
constexpr double cells_across_layer = 3;
constexpr double cells_along_port = 1.3;
constexpr double cells_over_ground = 1.3;  // The cell at a sheet's rim, against its height over other metal.
constexpr double cells_in_padding = 5;
constexpr double edge_refinement = 1.5;    // Of the cell at a metal edge, against that which the wavelength allows.
constexpr double line_refinement = 1.3;    // Along the dielectric of a line that has a wave port.
constexpr double gaps_in_a_feed_cell = 3;  // Of the cell beside a feed in a thin wire.

int thin_axis_of(const Feature& feature) {
  if (const auto* polygon = std::get_if<Polygon>(&feature.geometry)) return polygon->normal;
  const Vec3 lengths = sides(feature.box);
  return static_cast<int>(std::ranges::min_element(lengths) - lengths.begin());
}

/// The rules for all that is flat and upright.
class FlatRules {
 public:
  FlatRules(const Survey& survey, Demands& demands) : survey_(survey), model_(survey.model), demands_(demands) {}

  void apply() {
    for (const Feature& feature : survey_.features) {
      if (!feature.metal && !(feature.is_hole && feature.cut)) add_dielectric(feature);
      if (feature.metal) add_conductor(feature);
      if (feature.cut) add_hole(feature);
      if (feature.shape->max_size && !feature.is_hole) add_box(feature.box, *feature.shape->max_size);
    }
    for (const Face& face : survey_.faces) add_gap(face);
    for (const Port& port : model_.ports) {
      if (port.kind == PortKind::wave) add_wave_port(port);
    }
    for (const Gap& gap : lumped_gaps(model_)) add_lumped(gap.box, gap.direction.axis);
    for (const AbsorbingSheet& sheet : model_.absorbing_sheets) mark_box(sheet.box, Reason::port);
    for (const FluxMonitor& monitor : model_.flux_monitors) mark_box(monitor.box, Reason::outline);
    if (!model_.far_fields.empty() || !model_.plane_waves.empty()) add_padding();
  }

 private:
  void mark_box(const Box& box, Reason reason) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const double at : {box.from[axis], box.to[axis]}) demands_[axis].marks.push_back({at, reason});
    }
  }

  void add_box(const Box& box, double cell) {
    for (int axis = 0; axis < 3; ++axis) add_zone({box.from[axis], box.to[axis], cell}, demands_[axis]);
  }

  /// Whether the body fills a guide or a periodic cell from side to side, so that every wave has to cross it.
  [[nodiscard]] bool is_slab(const Feature& feature, int axis) const {
    const auto spans = [&](int across) {
      return !survey_.inside_domain(feature.box.from[across], across) &&
             !survey_.inside_domain(feature.box.to[across], across) &&
             std::ranges::none_of(model_.domain.walls[across], absorbs);
    };
    const bool is_crossed =
        model_.study.kind != StudyKind::resonances && sides(feature.box)[axis] < sides(survey_.domain)[axis];
    return is_crossed && std::holds_alternative<Box>(feature.geometry) && spans(next_axis(axis)) &&
           spans(next_axis(axis, 2));
  }

  /// Finer cells across a slab cost little, and keep the error of its phase near 0.004 radians. Where there is no
  /// metal to scatter the wave sideways, the rest of its way gets them too.
  [[nodiscard]] double refine_slab(const Feature& feature, int axis) {
    constexpr double refinement = 2.5;
    const double wavelengths = sides(feature.box)[axis] / feature.wave_cell / model_.grid.cells_per_wavelength;
    if (std::ranges::none_of(survey_.features, &Feature::metal))
      demands_[axis].cell = std::min(demands_[axis].cell, survey_.background_cell / refinement);
    return std::max(feature.wave_cell, feature.bulk_cell / 3) /
           (refinement * std::clamp(std::sqrt(wavelengths), 1.0, 1.6));
  }

  void add_dielectric(const Feature& feature) {
    const bool decays = feature.wave_cell < feature.bulk_cell && !feature.shapes_metal();
    std::vector<Face> faces;
    add_faces(feature.geometry, 0, false, faces);
    for (const Face& face : faces) {
      const double cell = decays && survey_.inside_domain(face.at(), face.axis) ? feature.wave_cell : infinite;
      if (!face.tangent) demands_[face.axis].marks.push_back({face.at(), Reason::interface, cell});
    }
    for (int axis = 0; axis < 3 && !feature.is_hole; ++axis) {
      const double thickness = sides(feature.box)[axis];
      if (thickness <= survey_.touching) continue;
      // A film far thinner than the cells round it keeps its faces, but is not divided.
      const double cells =
          std::clamp(std::round(8 * thickness / feature.bulk_cell), 1.0, cells_across_layer / survey_.scale + 0.5);
      double cell = std::min(feature.bulk_cell, thickness / std::floor(cells));
      if (is_slab(feature, axis)) cell = std::min(cell, refine_slab(feature, axis));
      add_zone({feature.box.from[axis], feature.box.to[axis], cell}, demands_[axis]);
    }
  }

  /// The field at an edge varies over the width of the metal, and over the distance to other metal.
  [[nodiscard]] double rim_cell(const Feature& feature, const Face& rim, int thin_axis) const {
    double cell = std::min(feature.wave_cell / edge_refinement, survey_.cell_for(rim.gap, cells_beside_gap));
    if (rim.width > survey_.touching) cell = std::min(cell, survey_.cell_for(rim.width, cells_across_strip));
    for (const Face* face : feature.faces) {
      if (face->axis != thin_axis || face->gap == infinite) continue;
      // The end of a hole may touch the metal in it, as the short of a coaxial line does its core.
      const double height = std::max(distance(rim.extent, face->across), face->gap);
      cell = std::min(cell, survey_.cell_for(height, cells_over_ground));
    }
    return cell;
  }

  /// A hole has rims in whatever metal it cuts, and needs fine cells on every axis there.
  void add_hole(const Feature& feature) {
    const Vec3 lengths = sides(*feature.cut);
    const int thin_axis = static_cast<int>(std::ranges::min_element(lengths) - lengths.begin());
    for (const Face* face : feature.faces) {
      if (face->tangent || face->hidden || !survey_.inside_domain(face->at(), face->axis)) continue;
      const double cell = rim_cell(feature, *face, thin_axis);
      demands_[face->axis].marks.push_back({face->at(), Reason::metal_face, cell});
      for (const double at : {feature.cut->from[thin_axis], feature.cut->to[thin_axis]}) {
        const bool opens =
            at >= feature.box.from[thin_axis] - survey_.touching && at <= feature.box.to[thin_axis] + survey_.touching;
        if (opens && survey_.inside_domain(at, thin_axis))
          demands_[thin_axis].marks.push_back({at, Reason::outline, cell, cell / 3});
      }
    }
  }

  void add_conductor(const Feature& feature) {
    constexpr double rim_leeway = 0.25;  // Of its cell.
    const int thin_axis = thin_axis_of(feature);
    const double thickness = sides(feature.box)[thin_axis];
    double finest = infinite;
    for (const Face* face : feature.faces) {
      if (face->axis == thin_axis || face->tangent || face->hidden || !survey_.inside_domain(face->at(), face->axis))
        continue;
      const double cell = rim_cell(feature, *face, thin_axis);
      finest = std::min(finest, cell);
      const bool sheet = thickness < cell / 8 && face->width > survey_.touching;
      demands_[face->axis].marks.push_back(sheet ? Mark{face->at(), Reason::metal_edge, cell, rim_leeway * cell}
                                                 : Mark{face->at(), Reason::metal_face, cell});
    }
    const bool foil = thickness < std::min(finest, feature.wave_cell / edge_refinement) / 3 &&
                      (finest == infinite || thickness < survey_.thickest_foil(feature, thin_axis, finest));
    const Reason reason = thickness <= survey_.touching ? Reason::sheet : foil ? Reason::foil : Reason::metal_face;
    for (const Face* face : feature.faces) {
      if (face->axis != thin_axis || face->tangent) continue;
      demands_[thin_axis].marks.push_back({face->at(), reason, finest, foil ? 1.01 * thickness : 0});
    }
  }

  void add_gap(const Face& face) {
    if (face.gap == infinite || face.outwards < 0) return;
    const double cells = std::ceil(cells_across_gap / survey_.scale - 0.01);
    demands_[face.axis].zones.push_back({face.at(), face.at() + face.gap, face.gap / cells});
  }

  /// Whether the port holds nothing but a plane wave, which is the same all across it.
  [[nodiscard]] bool holds_plane_wave(const Port& port) const {
    const std::array across{next_axis(port.direction.axis), next_axis(port.direction.axis, 2)};
    const auto spans = [&](const Box& box) {
      return std::ranges::none_of(across, [&](int axis) {
        return survey_.inside_domain(box.from[axis], axis) || survey_.inside_domain(box.to[axis], axis);
      });
    };
    const auto is_layer = [&](const Feature& feature) {
      return std::holds_alternative<Box>(feature.geometry) && spans(feature.box);
    };
    const auto lies_between = [&](int axis, WallKind kind) {
      return std::ranges::all_of(model_.domain.walls[axis], [&](const Wall& wall) {
        return wall.kind == kind || wall.kind == WallKind::periodic;
      });
    };
    const auto has_e_along = [&](int i) {
      return lies_between(across[i], WallKind::pec) && lies_between(across[1 - i], WallKind::pmc);
    };
    return (has_e_along(0) || has_e_along(1)) && spans(port.box) && std::ranges::all_of(survey_.features, is_layer);
  }

  /// The port's plane is a line. Its sides hold the mode in, and ask for no fine cells.
  void add_wave_port(const Port& port) {
    mark_box(port.box, Reason::interface);
    const int normal = port.direction.axis;
    demands_[normal].marks.push_back({port.box.from[normal], Reason::port});
    if (port.modes == 1 && holds_plane_wave(port)) return;
    for (const int axis : {next_axis(normal), next_axis(normal, 2)})
      demands_[axis].zones.push_back({port.box.from[axis], port.box.to[axis], survey_.cell_across(port)});
    // A line's narrow cells set the timestep, which then offsets none of the lag that its long cells cause.
    for (const Feature& feature : survey_.features) {
      if (!feature.is_hole && feature.bulk_cell < survey_.largest_cell && overlap(feature.box, port.box))
        add_zone({feature.box.from[normal], feature.box.to[normal], feature.bulk_cell / line_refinement},
                 demands_[normal]);
    }
  }

  /// The thin wire that ends on the box or runs through it, if the box is not much wider than that wire.
  [[nodiscard]] const Wire* wire_at(const Box& box, int direction) const {
    const Vec3 lengths = sides(box);
    const double width = std::max(lengths[next_axis(direction)], lengths[next_axis(direction, 2)]);
    for (const Feature& feature : survey_.features) {
      if (!feature.wire || width > 2.01 * feature.wire->radius + survey_.touching) continue;
      const double rounding = std::max(survey_.touching, 0.05 * feature.wire->radius);  // Of an imported rod's end.
      const auto is_on_box = [&](const Vec3& point) { return distance(box, {point, point}) <= rounding; };
      const bool upright =
          feature.wire->points.size() == 2 && axis_of(feature.wire->points[0], feature.wire->points[1]);
      if (std::ranges::any_of(feature.wire->points, is_on_box) || (upright && overlap(feature.box, box)))
        return &*feature.wire;
    }
    return nullptr;
  }

  void add_lumped(Box box, int direction) {
    const double length = sides(box)[direction] > survey_.touching ? sides(box)[direction] : infinite;
    const double wave_cell = survey_.wave_cell_near(box);
    const double cell = std::min(wave_cell / edge_refinement, survey_.cell_for(length, cells_along_port));
    keep_apart(box, std::min(cell, length), length);
    const Wire* wire = wire_at(box, direction);
    for (int axis = 0; axis < 3; ++axis) {
      Mark mark{.reason = Reason::port, .cell = cell};
      if (wire != nullptr) {
        // A gap in a thin wire is one edge of it.
        const double beside =
            std::max(gaps_in_a_feed_cell * survey_.scale * length, radii_in_a_thin_cell * wire->radius);
        mark.cell = std::min(wave_cell, axis == direction ? std::min(survey_.scale, 1.0) * length : beside);
        if (axis != direction) box.from[axis] = box.to[axis] = (box.from[axis] + box.to[axis]) / 2;
      }
      // Its sides may move with the edges of the strip that it feeds.
      if (axis != direction && sides(box)[axis] > survey_.touching) mark.reason = Reason::outline;
      for (const double at : {box.from[axis], box.to[axis]}) demands_[axis].marks.emplace_back(mark).at = at;
    }
  }

  /// Keeps a cell between a port or element and a conductor that it just misses, or merging would join them.
  void keep_apart(const Box& box, double cell, double length) {
    const double rounding = std::max(survey_.touching, length < infinite ? 1e-3 * length : 0);
    std::vector<Box> met;
    std::vector<Box> missed;
    for (const Feature& feature : survey_.features) {
      const double apart = distance(feature.box, box);
      if (feature.metal && apart < cell) (apart <= rounding ? met : missed).push_back(feature.box);
    }
    for (const Face& wall : survey_.faces) {
      const double apart = wall.body < survey_.features.size() ? infinite : distance(wall.extent, box);
      if (apart < cell) (apart <= rounding ? met : missed).push_back(wall.extent);
    }
    for (const Box& other : missed) {
      if (std::ranges::any_of(met, [&](const Box& own) { return distance(own, other) <= survey_.touching; })) continue;
      const Vec3 apart = separation(box, other);
      const auto axis = std::ranges::max_element(apart) - apart.begin();
      const double from = std::min(box.to[axis], other.to[axis]);
      demands_[axis].zones.push_back({from, from + apart[axis], apart[axis]});
      for (const double at : {from, from + apart[axis]}) demands_[axis].marks.push_back({at, Reason::port});
    }
  }

  /// The boxes of far fields and plane waves lie in the cells between the model and its open walls.
  void add_padding() {
    const Box contents = bounds_of_contents(model_);
    const Box& domain = survey_.domain;
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {0, 1}) {
        Zone zone = side == 0 ? Zone{domain.from[axis], contents.from[axis]} : Zone{contents.to[axis], domain.to[axis]};
        zone.cell = (zone.to - zone.from) / cells_in_padding;
        if (absorbs(model_.domain.walls[axis][side]) && zone.cell > survey_.largest_cell / 8 &&
            zone.cell < survey_.largest_cell)
          add_zone(zone, demands_[axis]);
      }
    }
  }

  const Survey& survey_;
  const Model& model_;
  Demands& demands_;
};

}  // namespace

Demands gather_demands(const Survey& survey) {
  Demands demands;
  const Box& domain = survey.domain;
  for (int axis = 0; axis < 3; ++axis) {
    demands[axis] = {domain.from[axis], domain.to[axis], std::min(survey.largest_cell, sides(domain)[axis] / 2)};
    for (const double at : survey.model.grid.include[axis]) demands[axis].marks.push_back({at, Reason::required});
  }
  FlatRules(survey, demands).apply();
  add_curved_demands(survey, demands);
  return demands;
}

}  // namespace fieldfare::fdtd
