#include "fieldfare/model/boundary_keys.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/declare.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

constexpr std::string_view boundary_kinds[] = {"ground",    "terminal",   "pec",   "pmc",      "open",    "temperature",
                                               "heat-flux", "convection", "fixed", "pressure", "traction"};

std::string_view name_of(BoundaryKind kind) { return boundary_kinds[std::to_underlying(kind)]; }

std::vector<BoundaryKind> kinds_in(StudyKind study) {
  using enum BoundaryKind;
  switch (study) {
    case StudyKind::electrostatics:
      return {terminal, ground, pec, pmc, open};
    case StudyKind::heat:
      return {BoundaryKind::temperature, BoundaryKind::heat_flux, convection};
    case StudyKind::elasticity:
      return {fixed, BoundaryKind::pressure, traction};
    case StudyKind::vibration:
      return {fixed};
    default:
      return {};
  }
}

void check_kind(const Boundary& boundary, StudyKind study) {
  const std::vector<BoundaryKind> kinds = kinds_in(study);
  if (std::ranges::contains(kinds, boundary.kind)) return;
  Names names;
  for (const BoundaryKind kind : kinds) names.push_back(name_of(kind));
  throw InputError(key_origin(boundary.origin, "kind"),
                   std::format("\"{}\" does not apply to the study \"{}\".\nRemove this boundary, or use one of: {}.",
                               name_of(boundary.kind), name_of(study), joined(names, ", ")));
}

/// What an `on` may name in a model of shapes.
std::vector<std::string> place_names(const Model& model, bool volumes) {
  std::vector<std::string> bodies{volumes ? "background" : "domain"};
  for (const Shape& shape : model.shapes) {
    if (!shape.name.empty() && !std::ranges::contains(bodies, shape.name)) bodies.push_back(shape.name);
  }
  if (volumes) return bodies;
  std::vector<std::string> names(bodies.begin() + 1, bodies.end());
  for (const std::string& body : bodies) {
    for (const std::string_view axis : axis_words) {
      for (const char* end : {"min", "max"}) names.push_back(std::format("{}.{}{}", body, axis, end));
    }
  }
  return names;
}

/// The groups of a mesh file are left to the engine, which has read it.
void check_selection(const Model& model, const Selection& selection, bool volumes) {
  if (!model.mesh.file.empty()) return;
  const std::vector<std::string> known = place_names(model, volumes);
  for (const Place& place : selection) {
    if (place.box || std::ranges::contains(known, place.name)) continue;
    throw InputError(place.origin, std::format("there is no {} \"{}\". {}", volumes ? "shape" : "shape or face",
                                               place.name, suggestion(place.name, Names(known.begin(), known.end()))));
  }
}

/// Without these the study has no answer, or only zeros.
void check_needed_kinds(const Model& model) {
  using enum BoundaryKind;
  const auto has = [&](auto... kinds) {
    return (std::ranges::contains(model.boundaries, kinds, &Boundary::kind) || ...);
  };
  const auto require = [&](bool holds, const char* message) {
    if (!holds) throw InputError(key_origin(model.study.origin, "kind"), message);
  };
  if (model.study.kind == StudyKind::electrostatics) {
    require(has(terminal),
            "a capacitance needs a terminal.\nAdd a [[boundaries]] entry with kind = \"terminal\" for each conductor.");
  } else if (model.study.kind == StudyKind::heat) {
    require(has(BoundaryKind::temperature, convection),
            "nothing sets the level of the temperature.\nAdd a [[boundaries]] entry with kind = \"temperature\" or "
            "\"convection\".");
  } else if (model.study.kind == StudyKind::elasticity) {
    require(has(fixed), "nothing holds the body.\nAdd a [[boundaries]] entry with kind = \"fixed\".");
    require(has(BoundaryKind::pressure, traction) || model.study.gravity != Vec3{},
            "nothing loads the body.\nAdd a [[boundaries]] entry with kind = \"pressure\" or \"traction\", or "
            "study.gravity.");
  }
}

void check_meshed_shapes(const Model& model) {
  if (!model.regions.empty()) {
    throw InputError(
        model.regions.front().origin,
        "regions are the groups of a mesh file, and there is none.\nGive mesh.file, or give each shape its material.");
  }
  if (model.shapes.empty() && !model.domain.box) {
    throw InputError(key_origin(model.study.origin, "kind"),
                     "there is nothing to solve on.\nAdd [[shapes]], or a Gmsh file as mesh.file.");
  }
  if (electromagnetic.has(model.study.kind) || model.domain.background != "vacuum") return;
  if (!model.domain.box && !model.domain.padding) return;
  throw InputError(key_origin(model.domain.origin, model.domain.box ? "box" : "padding"),
                   "this study solves only the shapes, since the background is vacuum.\nRemove this key, or give "
                   "domain.background a material.");
}

void check_mesh_file(const Model& model) {
  const auto refuse_if = [](bool given, const Origin& origin) {
    if (given)
      throw InputError(origin, "this has no effect on a mesh that comes from a file.\nRemove it, or remove mesh.file.");
  };
  const Domain& domain = model.domain;
  if (!model.shapes.empty()) refuse_if(true, model.shapes.front().origin);
  refuse_if(model.mesh.max_size.has_value(), key_origin(model.mesh.origin, "max_size"));
  refuse_if(model.mesh.refinement != 1, key_origin(model.mesh.origin, "refinement"));
  refuse_if(domain.box.has_value(), key_origin(domain.origin, "box"));
  refuse_if(domain.padding.has_value(), key_origin(domain.origin, "padding"));
  for (const auto& [lower, upper] : domain.walls)
    refuse_if(lower.kind != WallKind::open || upper.kind != WallKind::open, key_origin(domain.origin, "walls"));
}

bool is_sheet(const Geometry& geometry) {
  return std::visit(
      Overloaded{[](const Box& box) { return flat_axes(box) > 0; },
                 [](const Polygon& polygon) { return polygon.height == 0; },
                 [](const Path& path) { return path.centre_line.height == 0; }, [](const auto&) { return false; }},
      geometry);
}

}  // namespace

Keys declare(Boundary& boundary) {
  static constexpr std::string_view later[] = {"current"};
  return {"[[boundaries]]",
          {required({"kind", choice(boundary.kind, boundary_kinds, later),
                     "What holds there: see [studies](studies.md#boundaries)."}),
           defaulting_to("its `on`", {"name", &boundary.name, "Used in results."}),
           required({"on", &boundary.on, "Where it is: see [places](studies.md#places)."}),
           only_for("temperature",
                    required({"value", &boundary.value, "The temperature, with its unit.", temperature, positive})),
           only_for("heat-flux", required({"value", &boundary.value, "The heat flux into the body.", heat_flux})),
           only_for("pressure", required({"value", &boundary.value, "The pressure onto the body.", pressure})),
           only_for("traction", required({"value", &boundary.traction, "The force on each unit of area.", pressure})),
           only_for("convection",
                    required({"coefficient", &boundary.coefficient,
                              "The heat flux that leaves for each kelvin above `ambient`.", heat_transfer, positive})),
           only_for("convection", required({"ambient", &boundary.ambient,
                                            "The temperature of the fluid, with its unit.", temperature, positive})),
           only_for("fixed", {"axes", &boundary.axes, "Along which it cannot move."})},
          &boundary.origin};
}

Keys declare(HeatSource& source) {
  return {"Heat source",
          {defaulting_to("`source1`, ...", {"name", &source.name, "Used in messages."}),
           required({"on", &source.on, "The volumes that it heats: groups of the mesh, shapes, or boxes."}),
           required({"power", &source.power, "In all. It is spread evenly over them.", power})},
          &source.origin};
}

Keys declare(MeshRequest& mesh) {
  return {
      "[mesh]",
      {defaulting_to(
           "the shapes are meshed",
           {"file", &mesh.file, "A Gmsh `.msh` file, from the folder of the model. Its numbers are in `length_unit`."}),
       defaulting_to("by the shapes", {"max_size", &mesh.max_size, "The largest element.", length, positive}),
       written_if(mesh.file.empty(), {"refinement",
                                      &mesh.refinement,
                                      "Divides every element size. Raise it to see how much the results still change.",
                                      none,
                                      {0.1, 100}})},
      &mesh.origin};
}

void name_boundaries(Model& model) {
  for (Boundary& boundary : model.boundaries) {
    if (!boundary.name.empty()) continue;
    Names places;
    for (const Place& place : boundary.on) places.push_back(place.box ? std::string_view("box") : place.name);
    const std::string stem = joined(places, "+");
    std::string name = stem;
    for (int copy = 2; std::ranges::contains(model.boundaries, name, &Boundary::name); ++copy)
      name = std::format("{}-{}", stem, copy);
    boundary.name = name;
  }
}

void warn_of_idle_sheets(Model& model) {
  if (has_waves(model.study.kind)) return;
  for (const Shape& shape : model.shapes) {
    const auto material = model.materials.find(shape.material);
    if (material == model.materials.end() || !is_sheet(shape.geometry)) continue;
    if (model.study.kind == StudyKind::electrostatics && is_metal(material->second)) continue;
    const auto names_it = [&](const Boundary& boundary) {
      return !shape.name.empty() && std::ranges::contains(boundary.on, shape.name, &Place::name);
    };
    if (std::ranges::any_of(model.boundaries, names_it)) continue;
    model.warnings.push_back({"sheet-idle", std::format("{}this sheet of \"{}\" has no thickness, so it takes no part "
                                                        "in the study. Draw it with its true thickness.",
                                                        shape.origin.prefix(), shape.material)});
  }
}

void check_boundaries(const Model& model) {
  std::set<std::string_view> taken;
  for (const Boundary& boundary : model.boundaries) {
    check_kind(boundary, model.study.kind);
    check_selection(model, boundary.on, false);
    if (!taken.insert(boundary.name).second) {
      throw InputError(
          key_origin(boundary.origin, "name"),
          std::format("another boundary is also named \"{}\".\nGive each its own name, or give one a list as its `on`.",
                      boundary.name));
    }
    if (boundary.kind == BoundaryKind::fixed && !std::ranges::contains(boundary.axes, true))
      throw InputError(key_origin(boundary.origin, "axes"),
                       "no axis is fixed.\nName one or more, or leave the key out to fix all.");
  }
  for (const HeatSource& source : model.heat_sources) check_selection(model, source.on, true);
  check_needed_kinds(model);
}

void check_mesh(const Model& model) { model.mesh.file.empty() ? check_meshed_shapes(model) : check_mesh_file(model); }

}  // namespace fieldfare
