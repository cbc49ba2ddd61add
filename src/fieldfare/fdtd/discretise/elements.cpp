#include "fieldfare/fdtd/discretise/elements.hpp"

#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/bundle.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

void report_walls(const YeeGrid& grid, const Bundle& bundle, const std::string& item, std::vector<Warning>& warnings) {
  const NodeBox edges = bundle.edges();
  if (grid.is_on_closed_wall({edges.first, bundle.axis()}) || grid.is_on_closed_wall({edges.last, bundle.axis()})) {
    warnings.push_back(
        {"element-shorted", item + " runs along a wall, which shorts that part of it. Move it off the wall."});
  }
  if (grid.is_in_absorber(bundle.nodes())) {
    warnings.push_back(
        {"element-in-absorber",
         item +
             " reaches into a PML, where it does not have its value. Move it inwards, or add grid lines outside it."});
  }
}

/// The grid would cut it short, and the rest would not come back in through the opposite wall.
void refuse_crossing(const Model& model, const YeeGrid& grid, const Element& element, const Box& snapped,
                     const std::string& item) {
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.kind({axis, 0}) != WallKind::periodic) continue;
    if (grid[axis].holds(snapped.from[axis]) && grid[axis].holds(snapped.to[axis])) continue;
    throw InputError(element.origin,
                     std::format("{} reaches through a periodic wall of the domain, which spans {}.\nShift the domain "
                                 "along {} so that it holds the whole element.",
                                 item, describe_box(model, grid.domain()), axis_names[axis]));
  }
}

/// The element in siemens and farads, over the permittivity of vacuum. Absent if it is a short.
std::optional<Loading> admittance_of(const Element& element) {
  const double resistance = element.resistance.value_or(0) * vacuum_permittivity;
  const double inductance = element.inductance.value_or(0) * vacuum_permittivity;
  const double capacitance = element.capacitance.value_or(0) / vacuum_permittivity;
  if (element.topology == Topology::parallel) {
    if (element.resistance == 0.0 || element.inductance == 0.0) return std::nullopt;
    return Loading{capacitance, resistance > 0 ? 1 / resistance : 0,
                   inductance > 0 ? Circuit{{.inductance = inductance}} : Circuit{}};
  }
  if (element.capacitance == 0.0) return Loading{};
  if (inductance > 0 || (resistance > 0 && capacitance > 0))
    return Loading{.circuit = {{resistance, inductance, capacitance > 0 ? 1 / capacitance : 0}}};
  if (resistance == 0 && capacitance == 0) return std::nullopt;
  return Loading{capacitance, resistance > 0 ? 1 / resistance : 0};
}

/// Takes out of the edges what the element is to replace. They cannot have less capacitance than vacuum.
void make_room(const Element& element, const std::string& item, const Bundle& bundle, double spread, Loading& loading,
               Filling& filling, std::vector<Warning>& warnings) {
  if (loading.constant > 0 && loading.constant * spread < 1) {
    warnings.push_back({"capacitance-skipped",
                        std::format("{}the capacitance of {} is left out, since its cells alone have more: {:.3g} F. "
                                    "Make the cells around it narrower.",
                                    element.origin.prefix(), item, vacuum_permittivity / spread)});
    loading.constant = 0;
  }
  filling.substances.edit(bundle.edges(), [&](Substance& substance) {
    if (loading.constant > 0) substance.permittivity[bundle.axis()] = 0;
    if (loading.rate > 0) substance.conductivity[bundle.axis()] = 0;
  });
}

void place_element(const Model& model, const YeeGrid& grid, const Element& element, Filling& filling,
                   std::vector<Warning>& warnings) {
  const Conventions& conventions = model.time_domain.conventions;
  const bool replaces = conventions.elements_replace_material;
  const int axis = element.direction.axis;
  const Bundle bundle(grid, element.box, axis, replaces);
  const std::string item = describe_item(model, "element", element.name, element.box);
  const Box snapped = bounds(snap(element.box, grid, conventions));
  refuse_crossing(model, grid, element, snapped, item);
  const bool in_grid = overlap(snapped, grid.domain());
  if (!in_grid || bundle.is_empty()) {
    const std::string fault = in_grid ? too_short(item, axis) : outside_grid(model, grid, item);
    if (conventions.strict_conductors) throw InputError(element.origin, fault);
    warnings.push_back(
        {"element-lost", element.origin.prefix() + fault + " The results are those of a model without it."});
    return;
  }
  report_walls(grid, bundle, element.origin.prefix() + item, warnings);

  // What turns a lumped value into the constant of a material: the same in each cell, or on each edge.
  const bool edges_alike = replaces && (element.inductance || element.topology == Topology::series);
  const auto spread = [&](const Int3& node) {
    if (!edges_alike) return bundle.length() * bundle.density(node);
    return bundle.edges_in_series() * grid.length({node, axis}) / (bundle.columns() * grid.area({node, axis}));
  };
  std::optional<Loading> loading = admittance_of(element);
  if (loading && replaces && element.topology == Topology::parallel) {
    double least = spread(bundle.nodes().first);
    bundle.edges().for_each([&](const Int3& node) { least = std::min(least, spread(node)); });
    make_room(element, item, bundle, least, *loading, filling, warnings);
  }
  if (loading) filling.add(bundle.edges(), axis, *loading, spread);
  filling.set_metal(bundle.edges(), axis, !loading);
  if (element.end_caps) bundle.cap_ends(filling);
}

}  // namespace

void place_elements(const Model& model, const YeeGrid& grid, Filling& filling, std::vector<Warning>& warnings) {
  // Before any is placed, since its own end caps would pass for a conductor.
  for (const Element& element : model.elements) {
    if (!model.time_domain.conventions.strict_conductors) break;
    const Bundle bundle(grid, element.box, element.direction.axis, false);
    if (const auto fault = loose_end(model, grid, filling, element.box, bundle)) {
      warnings.push_back(
          {"element-loose", std::format("{}{} {}. Let it run from one conductor to another.", element.origin.prefix(),
                                        describe_item(model, "element", element.name, element.box), *fault)});
    }
  }
  for (const Element& element : model.elements) place_element(model, grid, element, filling, warnings);
}

}  // namespace fieldfare::fdtd
