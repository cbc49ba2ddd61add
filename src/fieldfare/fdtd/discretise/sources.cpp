#include "fieldfare/fdtd/discretise/sources.hpp"

#include <cmath>
#include <format>
#include <limits>
#include <utility>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/curves.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

const Wire* curve_of(const FieldSource& source) {
  const Wire* wire = std::get_if<Wire>(&source.region);
  return wire != nullptr && wire->radius == 0 ? wire : nullptr;
}

class SourcePlacer {
 public:
  SourcePlacer(const Model& model, const YeeGrid& grid, Filling& filling, Discretisation& result)
      : model_(model), grid_(grid), filling_(filling), result_(result), sources_(model.time_domain.sources) {
    for (const FieldSource& source : sources_) {
      regions_.push_back(snap(source.region, grid, model.time_domain.conventions));
      boxes_.push_back(bounds(regions_.back()));
    }
    for (int axis = 0; axis < 3; ++axis) {
      positions_[axis] = {grid[axis].lines, {}};
      for (int i = 0; i + 1 < grid[axis].nodes(); ++i) positions_[axis][1].push_back(grid[axis].middle(i));
    }
  }

  /// Returns whether the source meets an edge in its direction.
  bool place(std::size_t number) {
    const FieldSource& source = sources_[number];
    delay_ = static_cast<Index>(std::min(source.delay / result_.scheme.timestep, 1e18));
    const int waveform = waveform_of(source.field);
    if (const Wire* curve = curve_of(source)) return drive_curve(source, *curve, waveform);
    std::vector<std::size_t> masks;
    for (std::size_t later = number + 1; later < sources_.size(); ++later) {
      if (!source.group || sources_[later].group != source.group) break;
      if (curve_of(sources_[later]) == nullptr && overlap(boxes_[number], boxes_[later])) masks.push_back(later);
    }
    bool met = false;
    for (int axis = 0; axis < 3; ++axis) {
      if (source.amplitude[axis] == 0 && !source.hard) continue;
      const int component = source.field == Field::electric ? electric(axis) : magnetic(axis);
      for (int k = 0; k < static_cast<int>(along(component, 2).size()); ++k) {
        Cover edges = inside(number, component, k);
        if (edges.empty()) continue;
        met = met || source.amplitude[axis] != 0;
        for (const std::size_t later : masks) edges = subtract(edges, inside(later, component, k));
        for (const Stretch& stretch : edges) {
          drive(source, {{stretch.begin, stretch.line, k}, {stretch.end - 1, stretch.line, k}}, component, waveform);
        }
      }
    }
    return met;
  }

 private:
  [[nodiscard]] const std::vector<double>& along(int component, int axis) const {
    return positions_[axis][is_staggered(component, axis)];
  }

  [[nodiscard]] Cover inside(std::size_t number, int component, int k) const {
    const double z = along(component, 2)[k];
    if (z < boxes_[number].from[2] - grid_.slack() || z > boxes_[number].to[2] + grid_.slack()) return {};
    return cover(regions_[number], along(component, 0), along(component, 1), z, grid_.slack());
  }

  /// A signal's step updates E and then H. Ours does H first, so a magnetic source acts in the step after.
  int waveform_of(Field field) {
    const auto [entry, is_new] = waveforms_.try_emplace({field, delay_}, static_cast<int>(result_.waveforms.size()));
    if (!is_new) return entry->second;
    const Signal& signal = *model_.time_domain.signal;
    const double timestep = result_.scheme.timestep;
    const Index lag = delay_ + (field == Field::magnetic ? 1 : 0);
    result_.waveforms.emplace_back([=](Index step) { return signal.sample(step - lag, timestep, field); });
    if (const auto steps = signal.steps(timestep))
      result_.signal_steps = std::max(result_.signal_steps.value_or(0), lag + *steps);
    return entry->second;
  }

  /// A magnetic wall in the middle of the outer cell, if the edge lies on or behind one.
  [[nodiscard]] std::optional<WallSide> magnetic_wall_before(const Edge& edge) const {
    for (int axis = 0; axis < 3 && model_.time_domain.conventions.walls_inside_grid; ++axis) {
      const std::array<int, 2> outermost{0, static_cast<int>(along(edge.component, axis).size()) - 1};
      for (const int side : {0, 1}) {
        if (model_.domain.walls[axis][side].kind == WallKind::pmc && edge.node[axis] == outermost[side])
          return WallSide{axis, side};
      }
    }
    return std::nullopt;
  }

  /// A curve holds no midpoint, so it takes the electric edges that follow it, whichever way it runs along them.
  bool drive_curve(const FieldSource& source, const Wire& curve, int waveform) {
    if (source.field == Field::magnetic) return false;
    bool met = false;
    for (const Edge& edge : edges_as_openems(grid_, curve.points, model_.metres_per_unit)) {
      met = met || source.amplitude[edge.component] != 0;
      drive(source, {edge.node, edge.node}, edge.component, waveform);
    }
    return met;
  }

  void drive(const FieldSource& source, const NodeBox& nodes, int component, int waveform) {
    if (source.hard) filling_.set_metal(nodes, component);
    const double scale = source.amplitude[component % 3] * (is_electric(component) ? 1 : vacuum_impedance);
    nodes.for_each([&](const Int3& node) {
      const Edge edge{node, component};
      const double amplitude = scale == 0 ? 0 : scale * weight(source, edge);
      if (amplitude == 0) return;
      if (const auto wall = magnetic_wall_before(edge)) {
        if (is_electric(component)) return;  // No field there can reach the rest of the grid.
        seal(*wall);
      }
      for (const WallSide wall : grid_.walls_under(edge)) {
        if (grid_.kind(wall) != WallKind::pmc) seal(wall);
        if (grid_.kind(wall) == WallKind::mur && is_electric(component)) postpone(wall);
      }
      result_.scheme.drives.push_back({edge, amplitude, waveform});
    });
  }

  [[nodiscard]] double weight(const FieldSource& source, const Edge& edge) const {
    const auto& function = source.weights[edge.component % 3];
    const double value = function ? function(grid_.centre(edge)) : 1;
    if (std::isfinite(value)) return value;
    throw InputError(source.origin,
                     std::format("the weight of the source \"{}\" is {} at {}.\nKeep it finite within the source.",
                                 source.name, value, describe_point(model_, grid_.centre(edge))));
  }

  /// The factors keep the field on a wall at zero only while nothing drives it.
  void seal(WallSide wall) {
    if (std::exchange(sealed_[wall.axis][wall.side], true)) return;
    for (const int axis : {next_axis(wall.axis), next_axis(wall.axis, 2)}) {
      if (grid_.kind(wall) == WallKind::pmc) {
        filling_.set_metal(grid_.layer(wall, 1 + wall.side), magnetic(axis));
      } else {
        filling_.set_metal(grid_.layer(wall, 1), electric(axis));
      }
    }
  }

  /// A Mur wall would absorb a source that lies on it, so it starts when the signal has ended.
  void postpone(WallSide wall) {
    constexpr Index pause = 11;  // Ten steps, and one for the field on the wall to reach H.
    const Index steps =
        model_.time_domain.signal->steps(result_.scheme.timestep).value_or(std::numeric_limits<Index>::max() / 2);
    Index& first_step = result_.scheme.axes[wall.axis].absorbers[wall.side].mur_first_step;
    first_step = std::max(first_step, delay_ + steps + pause);
  }

  const Model& model_;
  const YeeGrid& grid_;
  Filling& filling_;
  Discretisation& result_;
  const std::vector<FieldSource>& sources_;
  std::vector<Geometry> regions_;
  std::vector<Box> boxes_;
  std::array<std::array<std::vector<double>, 2>, 3> positions_;  ///< [axis][in middles]
  std::map<std::pair<Field, Index>, int> waveforms_;             ///< By field and delay.
  std::array<std::array<bool, 2>, 3> sealed_{};
  Index delay_ = 0;  ///< In steps, of the source that is being placed.
};

}  // namespace

void place_field_sources(const Model& model, const YeeGrid& grid, Filling& filling, Discretisation& result) {
  if (model.time_domain.sources.empty()) return;
  FF_ASSERT(model.time_domain.signal.has_value());
  SourcePlacer placer(model, grid, filling, result);
  const std::vector<FieldSource>& sources = model.time_domain.sources;
  std::vector<const FieldSource*> idle;
  bool driven = !model.plane_waves.empty();
  for (std::size_t number = 0; number < sources.size(); ++number) {
    const bool met = placer.place(number);
    driven = driven || met;
    if (!met && sources[number].amplitude != Vec3{}) idle.push_back(&sources[number]);
  }
  for (const FieldSource* source : idle) {
    const std::string message = std::format(
        "{} meets no edge of the grid in its direction, so it would excite nothing.{}"
        "Let it hold the middle of an edge: put grid lines on its faces, within {}.",
        describe_item(model, "source", source->name, bounds(source->region)), driven ? ' ' : '\n',
        describe_box(model, grid.domain()));
    if (!driven) throw InputError(source->origin, message);
    result.warnings.push_back({"source-lost", source->origin.prefix() + message});
  }
}

/// A dipole is spread with the weights of a point monitor, so that the two are reciprocal.
void place_dipoles(const Model& model, const YeeGrid& grid, const Filling& filling, Discretisation& result) {
  std::vector<Drive>& drives = result.scheme.drives;
  for (const Dipole& dipole : model.dipoles) {
    const std::string item = describe_item(model, "dipole", dipole.name, {dipole.at, dipole.at});
    if (!grid.holds(dipole.at)) throw InputError(dipole.origin, outside_grid(model, grid, item));
    const int waveform = static_cast<int>(result.waveforms.size());
    result.waveforms.emplace_back();
    result.dipoles.push_back(waveform);
    const std::size_t drives_before = drives.size();
    const double norm = std::hypot(dipole.direction[0], dipole.direction[1], dipole.direction[2]);
    for (int axis = 0; axis < 3; ++axis) {
      for (const auto& [edge, weight] : grid.interpolation(dipole.at, electric(axis))) {
        if (dipole.direction[axis] == 0 || filling.is_metal(edge) || grid.is_on_closed_wall(edge)) continue;
        const double density = weight * dipole.direction[axis] / (norm * grid.area(edge) * grid.length(edge));
        drives.push_back({edge, density * filling.response_to_current(edge, result.scheme.timestep), waveform});
      }
    }
    if (drives.size() == drives_before) {
      throw InputError(dipole.origin,
                       item + " lies in metal or along a wall, so it would excite nothing.\nMove it, or turn it.");
    }
  }
}

}  // namespace fieldfare::fdtd
