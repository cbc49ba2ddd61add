#include "fieldfare/model/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/key.hpp"

namespace fieldfare {
namespace {

/// Places closer than this share of the domain differ by rounding alone.
constexpr double rounding = 1e-9;

std::optional<double> first_out_of_range(const Key& key) {
  std::optional<double> fault;
  const auto test = [&](std::span<const double> numbers) {
    for (const double number : numbers) {
      if (!fault && !key.range.holds(number)) fault = number;
    }
  };
  std::visit(
      Overloaded{[&](const int* value) { test({{static_cast<double>(*value)}}); },
                 [&](const double* value) { test({value, 1}); },
                 [&]<class Number>(std::optional<Number>* value) {
                   if (*value) test({{static_cast<double>(**value)}});
                 },
                 [&](const Vec3* value) { test(*value); },
                 [&](const std::vector<Vec2>* points) { std::ranges::for_each(*points, test); },
                 [&](const slot::PerAxis& slot) { test(*slot.value); },
                 [&](const slot::UnitVector& slot) { test(*slot.value); },
                 [&](const slot::Series& slot) { test(*slot.values); }, [](const bool*) {}, [](const std::string*) {},
                 [](const Direction*) {}, [](const slot::Parameters) {}, [](const slot::Choice&) {},
                 [](const slot::Table&) {}, [](const slot::List&) {}, [](const slot::Dictionary&) {}},
      key.slot);
  return fault;
}

void check_ranges(const Model& model, const Keys& table, const Origin& path) {
  const Origin& origin = table.origin && !table.origin->key.empty() ? *table.origin : path;
  for (const Key& key : table.keys) {
    if (const auto* inner = std::get_if<slot::Table>(&key.slot)) {
      if (inner->present && key.written) check_ranges(model, inner->open(), key_origin(origin, key.name));
    } else if (const auto* list = std::get_if<slot::List>(&key.slot)) {
      const Origin at = key_origin(origin, key.name);
      for (std::size_t i = 0; i < list->size; ++i) check_ranges(model, list->open(i), entry_origin(at, i));
    } else if (const auto* named = std::get_if<slot::Dictionary>(&key.slot)) {
      const Origin at = key_origin(origin, key.name);
      for (const auto name : named->names) check_ranges(model, named->open(std::string(name)), key_origin(at, name));
    } else if (key.written && first_out_of_range(key)) {
      validate_range(model, key, key_origin(origin, key.name));
    }
  }
}

const Material& find_material(const Model& model, const std::string& name, const Origin& table, std::string_view key) {
  if (const auto found = model.materials.find(name); found != model.materials.end()) return found->second;
  const Origin origin = key_origin(table, key);
  if (name == "copper" || name == "aluminium" || name == "gold") {
    throw InputError(
        origin, fmt::format("the built-in metal \"{}\" is not supported yet.\nUse \"pec\", which has no loss.", name));
  }
  Names known;
  for (const auto& entry : model.materials) known.push_back(entry.first);
  throw InputError(origin, fmt::format("there is no material \"{}\". {}", name, suggestion(name, known)));
}

void check_study(const Model& model) {
  const Study& study = model.study;
  if (model.time_domain.signal) return;  // The model brings its own waveform and sources.
  const auto has_band = [](const auto& part) { return !part.frequencies.empty() && part.frequencies.back() > 0; };
  const Origin band = key_origin(study.origin, "frequencies");
  constexpr std::string_view example = R"({ from = "1 GHz", to = "3 GHz" })";
  if (study.kind == StudyKind::resonances) {
    if (study.frequencies.size() < 2 && !study.count) {
      throw InputError(
          band, fmt::format("there is no band to look for modes in.\nGive one, as {}, or give study.count.", example));
    }
  } else if (!has_band(study) &&
             !(study.kind == StudyKind::transient && std::ranges::any_of(model.monitors, has_band))) {
    throw InputError(band, fmt::format("there is no frequency above 0 Hz.\nGive a band, as {}.", example));
  }
  const bool port_excited = std::ranges::any_of(model.ports, &Port::excite);
  if (study.kind == StudyKind::s_parameters && !port_excited) {
    throw InputError(key_origin(study.origin, "kind"), model.ports.empty()
                                                           ? "S-parameters need a port.\nAdd a [[ports]] entry."
                                                           : "no port is excited.\nSet excite = true on at least one.");
  }
  if (study.kind == StudyKind::transient && !port_excited && model.dipoles.empty() &&
      model.time_domain.sources.empty()) {
    throw InputError(key_origin(study.origin, "kind"),
                     "nothing drives this model.\nAdd a [[sources]] entry or an excited port.");
  }
}

void check_shapes(const Model& model) {
  for (const Shape& shape : model.shapes) {
    find_material(model, shape.material, shape.origin, "material");
    if (!model.time_domain.conventions.strict_conductors) continue;  // Shapes that fill nothing are then a warning.
    if (const auto* cylinder = std::get_if<Cylinder>(&shape.geometry); cylinder && cylinder->from == cylinder->to) {
      throw InputError(
          key_origin(shape.origin, "cylinder"),
          "from and to are the same point, so there is no axis.\nMove them apart, or draw a disc as a polygon.");
    }
    if (const auto* polygon = std::get_if<Polygon>(&shape.geometry); polygon && polygon->points.size() < 3) {
      throw InputError(key_origin(shape.origin, "polygon.points"), "a polygon needs at least three points.");
    }
  }
}

void check_domain(const Model& model) {
  const Domain& domain = model.domain;
  if (find_material(model, domain.background, domain.origin, "background").perfect_conductor) {
    throw InputError(
        key_origin(domain.origin, "background"),
        "the background cannot be a perfect conductor.\nUse walls = \"pec\", or draw the metal as a shape.");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.box && domain.box->from[axis] >= domain.box->to[axis]) {
      throw InputError(
          key_origin(domain.origin, "box"),
          fmt::format("the domain has no extent along {}.\nGive it a size on every axis.", axis_names[axis]));
    }
  }
}

void check_lines_match_box(const Model& model, int axis, const Origin& origin) {
  if (!model.domain.box) return;
  const double low = model.domain.box->from[axis], high = model.domain.box->to[axis];
  const std::vector<double>& lines = model.grid.lines[axis];
  if (std::max(std::abs(lines.front() - low), std::abs(lines.back() - high)) <= rounding * (high - low)) return;
  throw InputError(origin, fmt::format("the lines span {} to {}, but domain.box spans {} to {}.\n"
                                       "Make them agree. Absorbers need no lines: they are added outside.",
                                       describe_length(model, lines.front()), describe_length(model, lines.back()),
                                       describe_length(model, low), describe_length(model, high)));
}

void check_grid(const Model& model) {
  const GridRequest& grid = model.grid;
  if (grid.min_cell && grid.max_cell && *grid.min_cell > *grid.max_cell) {
    throw InputError(key_origin(grid.origin, "min_cell"),
                     fmt::format("{} is more than max_cell, {}.", describe_length(model, *grid.min_cell),
                                 describe_length(model, *grid.max_cell)));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& lines = grid.lines[axis];
    if (lines.empty()) continue;
    const Origin origin = key_origin(grid.origin, axis_names[axis]);
    if (lines.size() < 2)
      throw InputError(origin, "one line makes no cell.\nGive all the lines, or put this one in grid.include.");
    check_lines_match_box(model, axis, origin);
    const double least = rounding * (lines.back() - lines.front());
    const auto pair = std::ranges::adjacent_find(lines, [&](double a, double b) { return b - a <= least; });
    if (pair != lines.end()) {
      throw InputError(origin, fmt::format("two lines at {} differ by rounding alone.\nRemove one of them.",
                                           describe_length(model, *pair)));
    }
  }
}

/// Where the model fixes the domain's extent along an axis, by its grid lines or its box.
std::optional<Vec2> fixed_span(const Model& model, int axis) {
  if (const auto& lines = model.grid.lines[axis]; !lines.empty()) return Vec2{lines.front(), lines.back()};
  if (const auto& box = model.domain.box) return Vec2{box->from[axis], box->to[axis]};
  return std::nullopt;
}

void check_inside(const Model& model, const Vec3& point, const std::string& name, const Origin& origin) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto span = fixed_span(model, axis);
    if (!span) continue;
    const auto [low, high] = *span;
    if (std::abs(point[axis] - std::clamp(point[axis], low, high)) <= rounding * (high - low)) continue;
    throw InputError(origin, fmt::format("{0} = {1} is outside the domain, which spans {0} = {2} to {3}.\n"
                                         "Move \"{4}\" inside, or enlarge the domain.",
                                         axis_names[axis], describe_length(model, point[axis]),
                                         describe_length(model, low), describe_length(model, high), name));
  }
}

template <class Lumped>
void check_lumped(const Model& model, const Lumped& part) {
  const int axis = part.direction.axis;
  if (part.box.from[axis] >= part.box.to[axis]) {
    throw InputError(key_origin(part.origin, "box"),
                     fmt::format("\"{}\" has no length along its direction, {}.\nStretch its box from one conductor to "
                                 "the other, or change its direction.",
                                 part.name, axis_names[axis]));
  }
  for (const Vec3& corner : {part.box.from, part.box.to})
    check_inside(model, corner, part.name, key_origin(part.origin, "box"));
}

void check_parts(const Model& model) {
  for (const Port& port : model.ports) check_lumped(model, port);
  for (const Dipole& dipole : model.dipoles)
    check_inside(model, dipole.at, dipole.name, key_origin(dipole.origin, "at"));
  for (const PointMonitor& monitor : model.monitors) {
    check_inside(model, monitor.at, monitor.name, key_origin(monitor.origin, "at"));
  }
  if (!model.time_domain.conventions.strict_conductors) return;
  for (const Element& element : model.elements) {
    check_lumped(model, element);
    if (!element.resistance && !element.capacitance) {
      throw InputError(element.origin,
                       fmt::format("\"{}\" has no value.\nGive it a resistance, a capacitance or both.", element.name));
    }
  }
}

/// Ports and monitors are told apart by name in the results.
void check_names(const Model& model) {
  std::set<std::string_view> taken;
  const auto claim = [&](const auto& part) {
    if (part.name.empty())
      throw InputError(key_origin(part.origin, "name"), "the name is empty.\nGive one, or leave the key out.");
    if (part.name == "pulse" && model.study.kind == StudyKind::transient && !model.time_domain.signal) {
      throw InputError(key_origin(part.origin, "name"),
                       "a transient study records its own signal as \"pulse\".\nChoose another name.");
    }
    if (taken.insert(part.name).second) return;
    throw InputError(key_origin(part.origin, "name"),
                     fmt::format("another port or monitor is also named \"{}\".\nGive each its own name.", part.name));
  };
  std::ranges::for_each(model.ports, claim);
  std::ranges::for_each(model.monitors, claim);
}

}  // namespace

void validate_range(const Model& model, const Key& key, const Origin& origin) {
  const auto fault = first_out_of_range(key);
  if (!fault) return;
  if (!std::isfinite(*fault))
    throw InputError(origin, fmt::format("the value is {}, but it must be a finite number.", *fault));
  const std::string value =
      key.dimension == Dimension::length ? describe_length(model, *fault) : with_prefix(*fault, key.dimension, 9);
  throw InputError(origin, fmt::format("the value is {}, but it must be {}.", value, key.range.describe()));
}

void validate(const Model& model) {
  Model copy = model;  // Keys bind to members that they could change.
  check_ranges(model, keys_of(copy), {});
  check_study(model);
  check_shapes(model);
  check_domain(model);
  check_grid(model);
  check_parts(model);
  check_names(model);
}

}  // namespace fieldfare
