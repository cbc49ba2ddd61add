#include "fieldfare/fdtd/grid/domain.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// A quarter of the shortest wavelength keeps the absorber out of the strong near field. That of a model much smaller
/// than the wavelength ends sooner, at about the model's own size.
double default_padding(const Model& model, const Box& contents) {
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) size = std::max(size, contents.to[axis] - contents.from[axis]);
  if (counts_modes(model.study)) return size;
  const double frequency = study_band(model).to;
  const double index = refractive_index(model.materials.at(model.domain.background), frequency);
  const double quarter_wave = speed_of_light / (4 * frequency * index);
  return size > 0 ? std::min(quarter_wave, 1.5 * size) : quarter_wave;
}

/// Whether a wave port lies on that face of the contents, with its back to the outside.
bool ends_at_wave_port(const Model& model, const Box& contents, int axis, int side) {
  const double face = side == 0 ? contents.from[axis] : contents.to[axis];
  const double slack = 1e-6 * (contents.to[axis] - contents.from[axis]);
  return std::ranges::any_of(model.ports, [&](const Port& port) {
    const bool looks_in = !port.direction_given || port.direction.sign == (side == 0 ? 1 : -1);
    return port.kind == PortKind::wave && looks_in && std::abs(port.box.from[axis] - face) <= slack &&
           std::abs(port.box.to[axis] - face) <= slack;
  });
}

Box padded_contents(const Model& model) {
  const Box contents = bounds_of_contents(model);
  Box box = contents;
  const Domain& domain = model.domain;
  const bool closed = is_closed(domain);
  if (closed && !domain.padding) return box;
  const double padding = domain.padding ? *domain.padding : default_padding(model, box);
  for (int axis = 0; axis < 3; ++axis) {
    // With no open wall, padding can only mean the distance to a shield.
    const auto is_padded = [&](int side) {
      return (closed || absorbs(domain.walls[axis][side])) && !ends_at_wave_port(model, contents, axis, side);
    };
    if (is_padded(0)) box.from[axis] -= padding;
    if (is_padded(1)) box.to[axis] += padding;
  }
  return box;
}

}  // namespace

Box bounds_of_contents(const Model& model) {
  std::optional<Box> all;
  const auto take = [&](const Box& box) { all = hull(all.value_or(box), box); };
  for (const Solid& solid : place_shapes(model.shapes)) take(solid.bounds);
  for (const Port& port : model.ports) take(port.box);
  for (const Element& element : model.elements) take(element.box);
  for (const Dipole& dipole : model.dipoles) take({dipole.at, dipole.at});
  for (const PointMonitor& monitor : model.monitors) take({monitor.at, monitor.at});
  for (const FluxMonitor& monitor : model.flux_monitors) take(monitor.box);
  const auto take_given = [&](const auto& parts) {
    for (const auto& part : parts) {
      if (part.box) take(*part.box);
    }
  };
  take_given(model.field_monitors);
  take_given(model.far_fields);
  take_given(model.plane_waves);
  for (const FieldSource& source : model.time_domain.sources) take(bounds(source.region));
  for (const FieldProbe& probe : model.time_domain.probes) take(probe.box);
  return all.value_or(Box{});
}

void close_walls_in_metal(Model& model) {
  Domain& domain = model.domain;
  const Material& background = model.materials.at(domain.background);
  const double top = model.study.frequencies.empty() ? 1e9 : model.study.frequencies.back();
  const bool is_given = domain.box || domain.padding || !model.grid.lines[0].empty();
  if (is_given || !is_surface_conductor(background, top)) return;
  for (Wall& wall : domain.walls | std::views::join) {
    if (wall.kind != WallKind::open) continue;
    wall.kind = background.perfect_conductor ? WallKind::pec : WallKind::metal;
    if (wall.kind == WallKind::metal) wall.material = domain.background;
  }
}

Box choose_domain(const Model& model) {
  const auto& lines = model.grid.lines;
  Box box;
  if (std::ranges::any_of(lines, &std::vector<double>::empty)) {
    box = model.domain.box ? *model.domain.box : padded_contents(model);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!lines[axis].empty()) {
      box.from[axis] = lines[axis].front();
      box.to[axis] = lines[axis].back();
    }
    if (box.to[axis] > box.from[axis]) continue;
    throw InputError(model.domain.origin,
                     std::format("the domain has no extent along {0}: all that the model holds lies at {0} = {1}, and "
                                 "there is no padding at a wall that is not open.\nGive domain.box.",
                                 axis_names[axis], describe_length(model, box.from[axis])));
  }
  return box;
}

}  // namespace fieldfare::fdtd
