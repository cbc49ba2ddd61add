#include "fieldfare/fdtd/grid/curved.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/clearances.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/thickness.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

// Cells across each kind of feature at the default resolution.
constexpr double fewest_across_curve = 4;
constexpr double fewest_across_round_metal = 6;
constexpr double most_across_curve = 12;
constexpr double most_across_bore = 56;  // Within a thin wall.
constexpr double cells_across_clearance = 3;
constexpr double cells_across_ring = 3;
constexpr double cells_across_bent_wire = 10;
constexpr double cells_along_tilted_sheet = 60;
constexpr double cells_across_tilted_sheet = 5;
constexpr double slant_refinement = 1.5;

/// What lines along the axes find in a body of any kind.
struct Soundings {
  std::vector<double> chords;
  std::vector<double> gaps;  ///< Between two chords of one line.
  Vec3 shadows{};            ///< Its area as seen along each axis. At least that which one line stands for.

  Soundings(const Geometry& geometry, double touching) {
    constexpr int lines = 24;
    for (int axis = 0; axis < 3; ++axis) {
      const auto unit = Affine{}.matrix;
      const Geometry turned = transformed(geometry, {{unit[axis], unit[next_axis(axis)], unit[next_axis(axis, 2)]}});
      const Box box = bounds(turned);
      const auto at = [&](int across, int line) {
        // Off the diagonal, where a tilted sheet would hold whole lines and pass for a thick body.
        return std::lerp(box.from[across], box.to[across], (line + (across == 1 ? 0.5 : 0.47)) / lines);
      };
      std::vector<double> ys(lines);
      for (int line = 0; line < lines; ++line) ys[line] = at(1, line);
      const std::size_t before = chords.size() - gaps.size();
      for (int plane = 0; plane < lines; ++plane) add(scan(turned, ys, at(2, plane), touching), touching);
      const auto hits = static_cast<double>(std::max(chords.size() - gaps.size() - before, 1UZ));
      shadows[axis] = hits * sides(box)[1] * sides(box)[2] / (lines * lines);
    }
  }

  void add(std::vector<Chord> found, double touching) {
    std::ranges::sort(found, {}, [](const Chord& chord) { return std::pair(chord.line, chord.from); });
    for (auto chord = found.begin(); chord != found.end();) {
      Chord whole = *chord;
      for (; chord != found.end() && chord->line == whole.line && chord->from <= whole.to + touching; ++chord)
        whole.to = std::max(whole.to, chord->to);
      chords.push_back(whole.to - whole.from);
      if (chord != found.end() && chord->line == whole.line) gaps.push_back(chord->from - whole.to);
    }
  }

  /// The diameter of a sphere with the same mean chord.
  [[nodiscard]] double diameter() const {
    return chords.empty() ? 0 : 1.5 * std::reduce(chords.begin(), chords.end()) / static_cast<double>(chords.size());
  }
  /// The lower quartile, since a line that grazes a hollow finds a gap of any size.
  [[nodiscard]] double narrow_gap() {
    constexpr std::size_t fewest = 8;
    std::ranges::sort(gaps);
    return gaps.size() < fewest ? infinite : gaps[gaps.size() / 4];
  }
};

/// The centre line and radius of a sphere, a cylinder or a wire.
std::optional<Wire> as_round(const Geometry& geometry) {
  if (const auto* sphere = std::get_if<Sphere>(&geometry))
    return Wire{{sphere->center, sphere->center}, sphere->radius};
  if (const auto* rod = std::get_if<Cylinder>(&geometry)) return Wire{{rod->from, rod->to}, rod->radius};
  if (const auto* wire = std::get_if<Wire>(&geometry)) return *wire;
  return std::nullopt;
}

class CurveRules {
 public:
  CurveRules(const Survey& survey, Demands& demands) : survey_(survey), demands_(demands) {}

  void apply() {
    for (std::size_t i = 0; i < survey_.features.size(); ++i) add_feature(i);
    const std::vector<Clearance> clearances = measure_clearances(survey_, struts_);
    for (std::size_t i = 0; i < struts_.size(); ++i) add_clearance(struts_[i], clearances[i]);
    for (int axis = 0; axis < 3; ++axis) {
      for (auto& [level, stretches] : stretches_[axis]) join_stretches(stretches, axis);
    }
  }

 private:
  /// The cell that draws a curve of this diameter well enough, without letting a small body set a tiny timestep.
  [[nodiscard]] double curve_cell(const Feature& feature, double diameter, double fewest) const {
    const double wanted =
        std::clamp(4 * diameter / feature.wave_cell, fewest / survey_.scale, most_across_curve / survey_.scale);
    return diameter / (2 * std::ceil(std::max(wanted, diameter / feature.wave_cell) / 2 - 0.01));
  }

  /// The rims of a tilted sheet are staircases, which lengthen it by about half a cell.
  [[nodiscard]] double tilted_sheet_cell(const Feature& feature, double area) const {
    const double size = length(sides(feature.box));
    const double along = std::max(survey_.cell_for(size, cells_along_tilted_sheet), feature.wave_cell / 5);
    return std::min(
        {feature.wave_cell / slant_refinement, along, survey_.cell_for(area / size, cells_across_tilted_sheet)});
  }

  void add_feature(std::size_t index) {
    const Feature& feature = survey_.features[index];
    if (feature.wire) return add_thin_wire(index, *feature.wire);
    if (const std::optional<Wire> round = as_round(feature.geometry)) return add_round(index, *round);
    if (const auto* polygon = std::get_if<Polygon>(&feature.geometry)) return add_polygon(index, *polygon);
    if (!std::holds_alternative<Box>(feature.geometry)) add_freeform(feature);
  }

  /// A round wall that is thinner than the cells becomes a staircase, which moves a cut-off or a resonance by 2% or 3%.
  /// The bore of a plated via holds no field, and its wall needs no cells.
  [[nodiscard]] double cell_for_wall(const Feature& feature, const Wire& bore, double cell) const {
    const double finest = survey_.cell_for(2 * bore.radius, most_across_bore);
    const bool is_ring =
        !std::holds_alternative<Sphere>(feature.geometry) && std::ranges::min(sides(*feature.cut)) < cell;
    if (finest >= cell || is_ring) return cell;
    constexpr double cells_in_a_guide = 5;  // A quarter of a wavelength.
    bool holds_field = survey_.cell_for(2 * bore.radius, cells_in_a_guide) > feature.wave_cell ||
                       std::ranges::any_of(survey_.model.ports, [&](const Port& port) {
                         return port.kind == PortKind::wave && overlap(port.box, feature.box);
                       });
    double wall = 0;
    for (const Feature& other : survey_.features) {
      if (!other.metal || !overlap(other.box, feature.box)) continue;
      const std::optional<Wire> round = as_round(other.geometry);
      if (!round) continue;
      holds_field = holds_field || round->radius < bore.radius;
      const double thickness = round->radius - bore.radius;
      if (thickness > survey_.touching && (wall == 0 || thickness < wall) && &other < &feature) wall = thickness;
    }
    return holds_field && wall > 0 ? std::clamp(survey_.scale * wall, finest, cell) : cell;
  }

  void add_round(std::size_t index, const Wire& body) {
    const Feature& feature = survey_.features[index];
    if (body.radius <= 0) return;
    double cell =
        curve_cell(feature, 2 * body.radius, feature.shapes_metal() ? fewest_across_round_metal : fewest_across_curve);
    const bool is_large_disc = feature.metal && body.radius > feature.wave_cell &&
                               std::ranges::min(sides(feature.box)) < feature.wave_cell / 2;
    for (const Face* face : feature.faces) {
      // The gap inside a bore goes all the way round.
      if (face->tangent && face->across_is_bore)
        cell = std::min(cell, survey_.cell_for(face->gap, cells_across_clearance));
      // So does the strip of a flat ring, unless that is the mere pad of a via.
      if (face->tangent && is_large_disc) cell = std::min(cell, survey_.cell_for(face->width, cells_across_ring));
    }
    if (feature.cut) cell = cell_for_wall(feature, body, cell);
    const std::optional<int> normal = axis_of(body.points.front(), body.points.back());
    if (is_large_disc && normal) add_plate(feature, *normal, cell);
    for (std::size_t i = 1; i < body.points.size(); ++i) {
      const Strut strut{body.points[i - 1], body.points[i], body.radius, index, reach_of(cell)};
      add_thick(strut, cell);
      if (feature.metal) struts_.push_back(strut);
    }
  }

  void add_thick(const Strut& strut, double cell) {
    const Feature& feature = survey_.features[strut.feature];
    const bool capped = std::holds_alternative<Wire>(feature.geometry);
    const Box box = capped ? bounds(Wire{{strut.from, strut.to}, strut.radius}) : feature.box;
    const std::optional<int> upright = axis_of(strut.from, strut.to);
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != upright) {
        add_stretch(box.from[axis], box.to[axis], axis, cell);
      } else if (capped) {
        add_stretch(box.from[axis], box.from[axis] + strut.radius, axis, cell);
        add_stretch(box.to[axis] - strut.radius, box.to[axis], axis, cell);
      }
    }
  }

  /// An upright piece gets lines to run on. Any other follows the nearest lines, and needs only cells that show its
  /// bends.
  void add_thin_wire(std::size_t index, const Wire& wire) {
    const Feature& feature = survey_.features[index];
    const double least = radii_in_a_thin_cell * wire.radius;
    const double cell = feature.wave_cell;
    double bent_cell = feature.wave_cell / slant_refinement;
    if (wire.points.size() > 2)
      bent_cell = std::min(bent_cell, survey_.cell_for(std::ranges::max(sides(feature.box)), cells_across_bent_wire));
    bent_cell = std::max(bent_cell, least);
    for (std::size_t i = 1; i < wire.points.size(); ++i) {
      const Vec3& from = wire.points[i - 1];
      const Vec3& to = wire.points[i];
      const bool upright = axis_of(from, to).has_value();
      for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax(from[axis], to[axis]);
        if (!upright && high - low > survey_.touching) {
          add_stretch(low, high, axis, bent_cell);
          continue;
        }
        for (const double at : {low, high})
          demands_[axis].marks.push_back({at, Reason::wire, upright ? cell : bent_cell});
      }
      add_pieces({from, to, wire.radius, index, reach_of(upright ? cell : bent_cell)});
    }
  }

  void add_polygon(std::size_t index, const Polygon& polygon) {
    const Feature& feature = survey_.features[index];
    double perimeter = 0;
    std::vector<Strut> slanted;
    for (std::size_t i = 0; i < polygon.points.size(); ++i) {
      const Vec2& from = polygon.points[i];
      const Vec2& to = polygon.points[(i + 1) % polygon.points.size()];
      perimeter += length(to - from);
      if (std::abs(to[0] - from[0]) <= survey_.touching || std::abs(to[1] - from[1]) <= survey_.touching) continue;
      slanted.push_back(
          {in_space(from, polygon.normal, polygon.at), in_space(to, polygon.normal, polygon.at), 0, index});
    }
    const double width = strip_width(polygon);
    double cell = feature.wave_cell / (feature.shapes_metal() ? slant_refinement : 1);
    if (width > survey_.touching) cell = std::min(cell, survey_.cell_for(width, fewest_across_curve));
    if (feature.metal && !slanted.empty() && std::abs(polygon.height) > 8 * width + survey_.touching)
      cell = add_tilted_plate(feature, polygon, perimeter / 2, width);
    for (Strut& side : slanted) {
      for (const int turns : {1, 2}) {
        const int axis = next_axis(polygon.normal, turns);
        add_stretch(std::min(side.from[axis], side.to[axis]), std::max(side.from[axis], side.to[axis]), axis, cell);
      }
      side.reach = reach_of(cell);
      if (feature.shapes_metal()) add_pieces(side);
    }
    if (!feature.metal || slanted.empty()) return;
    demands_[polygon.normal].marks.push_back({polygon.at, Reason::outline, cell});
    add_plate(feature, polygon.normal, cell);
  }

  /// A polygon that is far higher than thick. It is a sheet if its cells dwarf that thickness, and else needs only to
  /// fill them. Returns the cell across it.
  double add_tilted_plate(const Feature& feature, const Polygon& polygon, double run, double thickness) {
    constexpr double thickest_sheet = 0.25, cells_in_a_plate = 1.5;
    double cell = tilted_sheet_cell(feature, run * std::abs(polygon.height));
    if (thickness > thickest_sheet * cell) cell = std::min(cell, survey_.cell_for(thickness, cells_in_a_plate));
    for (const double at : {polygon.at, polygon.at + polygon.height})
      demands_[polygon.normal].marks.push_back({at, Reason::outline, cell});
    return cell;
  }

  /// A plate that is too thick to act as a foil in the cells beside it needs a line on each face.
  void add_plate(const Feature& feature, int normal, double cell) {
    if (sides(feature.box)[normal] < survey_.thickest_foil(feature, normal, cell)) return;
    for (const double at : {feature.box.from[normal], feature.box.to[normal]})
      demands_[normal].marks.push_back({at, Reason::metal_face});
  }

  /// A body of triangles, a body of revolution, or one that a transform has tilted.
  void add_freeform(const Feature& feature) {
    constexpr double finest_for_a_wall = 4;  // Against the wavelength's cell: a thin wall need only be tight.
    Soundings soundings(feature.geometry, survey_.touching);
    const double size = std::ranges::max(sides(feature.box));
    double cell = curve_cell(feature, size, fewest_across_round_metal);
    const double diameter = soundings.diameter();
    if (diameter > 100 * survey_.touching) {
      cell = std::max(std::min(cell, survey_.cell_for(diameter, fewest_across_curve)), cell / finest_for_a_wall);
    }
    if (feature.metal && diameter < 2 * cell)
      cell = std::min(cell, tilted_sheet_cell(feature, length(soundings.shadows)));
    if (feature.shapes_metal()) cell = std::min(cell, survey_.cell_for(soundings.narrow_gap(), cells_across_clearance));
    for (int axis = 0; axis < 3; ++axis) add_stretch(feature.box.from[axis], feature.box.to[axis], axis, cell);
  }

  [[nodiscard]] double reach_of(double cell) const { return cells_across_clearance * cell / survey_.scale; }

  /// Short pieces keep the fine cells of a narrow place from spreading all along a slanted line.
  void add_pieces(const Strut& whole) {
    constexpr double most_pieces = 256;
    const Vec3 way = whole.to - whole.from;
    const double pieces =
        axis_of(whole.from, whole.to) ? 1 : std::min(std::ceil(length(way) / whole.reach), most_pieces);
    for (int piece = 0; piece < pieces; ++piece) {
      Strut& strut = struts_.emplace_back(whole);
      strut.from = whole.from + piece / pieces * way;
      strut.to = whole.from + (piece + 1) / pieces * way;
    }
  }

  void add_clearance(const Strut& strut, const Clearance& clearance) {
    if (clearance.width == infinite) return;
    const Feature& feature = survey_.features[strut.feature];
    const double cell = survey_.cell_for(clearance.width, cells_across_clearance);
    const bool upright = axis_of(strut.from, strut.to) || strut.from == strut.to;
    const Box box = upright ? clearance.gap : hull(clearance.gap, bounds(Wire{{strut.from, strut.to}, strut.radius}));
    for (int axis = 0; axis < 3; ++axis) {
      if (sides(box)[axis] > clearance.width / 4) add_stretch(box.from[axis], box.to[axis], axis, cell);
    }
    const bool beside = !upright || sides(box)[axis_of(strut.from, strut.to).value_or(0)] < clearance.width / 2;
    for (int axis = 0; axis < 3 && feature.wire && upright; ++axis) {
      if (axis != axis_of(strut.from, strut.to))
        demands_[axis].marks.push_back({strut.from[axis], Reason::wire, 1.3 * cell});
    }
    if (feature.wire && beside && radii_in_a_thin_cell * strut.radius > 1.3 * cell)
      add_thick(strut, std::min(cell, survey_.cell_for(2 * strut.radius, fewest_across_round_metal)));
  }

  void add_stretch(double from, double to, int axis, double cell) {
    constexpr double levels_in_a_doubling = 2;
    stretches_[axis][std::lround(levels_in_a_doubling * std::log2(cell))].push_back({from, to, cell});
  }

  /// Joins the stretches of like cells that nearly meet, so that the many corners of a curve get no lines of their own.
  void join_stretches(std::vector<Zone>& stretches, int axis) {
    std::ranges::sort(stretches, {}, &Zone::from);
    for (auto stretch = stretches.begin(); stretch != stretches.end();) {
      Zone joined = *stretch;
      for (; stretch != stretches.end() && stretch->from <= joined.to + 2 * joined.cell; ++stretch) {
        joined.to = std::max(joined.to, stretch->to);
        joined.cell = std::min(joined.cell, stretch->cell);
      }
      add_zone(joined, demands_[axis]);
    }
  }

  const Survey& survey_;
  Demands& demands_;
  std::vector<Strut> struts_;
  std::array<std::map<long, std::vector<Zone>>, 3> stretches_;  ///< By axis and the size of their cells.
};

}  // namespace

void add_curved_demands(const Survey& survey, Demands& demands) { CurveRules(survey, demands).apply(); }

}  // namespace fieldfare::fdtd
