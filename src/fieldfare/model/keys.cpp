// Every key of a model, declared once. docs/model.md is generated from this file.
#include <algorithm>

#include "fieldfare/model/key.hpp"

namespace fieldfare {
namespace {

using enum Dimension;
using Words = std::span<const std::string_view>;

constexpr Range positive{.low = 0, .low_excluded = true};
constexpr Range not_negative{.low = 0};
constexpr Range absorber_thickness{1, 256};
constexpr std::string_view axes[] = {"x", "y", "z"};

/// `names` are in the order of the enumeration.
template <class Enum>
slot::Choice choice(Enum& value, Words names, Words unsupported = {}) {
  return {names, static_cast<std::size_t>(value), [&value](std::size_t index) { value = static_cast<Enum>(index); },
          unsupported};
}

/// The `kind` of an entry that has only one so far.
slot::Choice sole_kind(Words name, Words unsupported) {
  return {name, 0, [](std::size_t) {}, unsupported};
}

Key required(Key key) {
  key.required = true;
  return key;
}

Key defaulting_to(std::string_view words, Key key) {
  key.otherwise = words;
  return key;
}

Key one_of(std::string_view group, Key key) {
  key.group = group;
  return key;
}

Key written_if(bool written, Key key) {
  key.written = written;
  return key;
}

Key deriving(Key key, std::function<void()> derive) {
  key.derive = std::move(derive);
  return key;
}

Keys declare(Box& box) {
  const auto order_corners = [&box] {
    for (int axis = 0; axis < 3; ++axis) {
      if (box.from[axis] > box.to[axis]) std::swap(box.from[axis], box.to[axis]);
    }
  };
  return {"Box",
          {required({"from", &box.from, "One corner.", length}),
           required(deriving({"to", &box.to, "The opposite corner. A flat box is a sheet.", length}, order_corners))}};
}

Keys declare(Sphere& sphere) {
  return {"Sphere",
          {required({"center", &sphere.center, "The centre.", length}),
           required({"radius", &sphere.radius, "The radius.", length, not_negative})}};
}

Keys declare(Cylinder& cylinder) {
  return {"Cylinder",
          {required({"from", &cylinder.from, "The centre of one end.", length}),
           required({"to", &cylinder.to, "The centre of the other end.", length}),
           required({"radius", &cylinder.radius, "The radius.", length, not_negative})}};
}

Keys declare(Polygon& polygon) {
  return {"Polygon",
          {{"normal", choice(polygon.normal, axes), "The axis across the polygon."},
           {"at", &polygon.at, "Where the polygon lies on that axis.", length},
           {"height", &polygon.height, "How far it is extruded along that axis, either way. Zero is a sheet.", length},
           required({"points", &polygon.points,
                     "The corners, as (x, y) for a normal z, (y, z) for x, and (z, x) for y.", length})}};
}

slot::Table table(Box& box) {
  return {[&box] { return declare(box); }};
}

template <class Body>
Key body(std::string_view name, Geometry& geometry, std::string_view help) {
  const auto open = [&geometry] {
    if (!std::holds_alternative<Body>(geometry)) geometry = Body{};
    return declare(std::get<Body>(geometry));
  };
  return required(one_of("geometry", {name, slot::Table{open, std::holds_alternative<Body>(geometry)}, help}));
}

Keys declare(Study& study) {
  static constexpr std::string_view kinds[] = {"s-parameters", "transient", "resonances"};
  static constexpr std::string_view later_kinds[] = {"scattering", "electrostatics", "magnetostatics",
                                                     "heat",       "elasticity",     "vibration"};
  static constexpr std::string_view methods[] = {"auto", "fdtd"}, later_methods[] = {"fem", "grid"};
  static constexpr std::string_view later[] = {"order", "solver_tolerance", "gravity"};
  return {"[study]",
          {required({"kind", choice(study.kind, kinds, later_kinds), "What to find."}),
           {"method", choice(study.method, methods, later_methods), "The engine. `auto` is FDTD."},
           {"frequencies", slot::Series{&study.frequencies},
            "Where S-parameters are wanted; the band to excite; or where to look for modes.", frequency, not_negative},
           defaulting_to("all in the band",
                         {"count", &study.count, "How many modes to report, from the lowest up.", none, {1}}),
           defaulting_to("until converged",
                         {"steps", &study.steps, "A fixed number of steps for each excitation.", none, {1}}),
           {"tolerance",
            &study.tolerance,
            "When to stop: the error left, absolute for S-parameters and else relative.",
            none,
            {0, 0.5, true}}},
          &study.origin,
          later};
}

Keys declare(Material& material) {
  static constexpr std::string_view later[] = {"reference_frequency",  "debye", "lorentz", "conductor_model",
                                               "thermal_conductivity", "young", "poisson", "density"};
  return {
      "[materials.NAME]",
      {{"permittivity", slot::PerAxis{&material.permittivity}, "Relative permittivity.", none, positive},
       {"permeability", slot::PerAxis{&material.permeability}, "Relative permeability.", none, positive},
       {"conductivity", slot::PerAxis{&material.conductivity}, "Electric conductivity.", conductivity, not_negative},
       {"magnetic_conductivity", slot::PerAxis{&material.magnetic_conductivity}, "Magnetic loss.",
        magnetic_conductivity, not_negative},
       {"loss_tangent", &material.loss_tangent, "Dielectric loss, which adds to `conductivity`.", none, not_negative}},
      &material.origin,
      later};
}

Keys declare(Shape& shape) {
  static constexpr std::string_view later[] = {"path",   "wire",     "import",          "transform",
                                               "repeat", "subtract", "sheet_thickness", "max_size"};
  return {"[[shapes]]",
          {{"name", &shape.name, "Used in messages."},
           required({"material", &shape.material, "`vacuum`, `pec`, or a name from `[materials]`."}),
           body<Box>("box", shape.geometry, "A block, sheet or line along the axes."),
           body<Sphere>("sphere", shape.geometry, "A ball."),
           body<Cylinder>("cylinder", shape.geometry, "A rod in any direction."),
           body<Polygon>("polygon", shape.geometry, "A flat or extruded outline.")},
          &shape.origin,
          later};
}

Keys declare(Wall& wall) {
  static constexpr std::string_view kinds[] = {"open", "pec", "pmc", "mur"};
  static constexpr std::string_view later_kinds[] = {"periodic", "copper", "aluminium", "gold"};
  return {
      .title = "Wall",
      .keys = {{"kind", choice(wall.kind, kinds, later_kinds),
                "An absorbing layer (CPML), metal, a magnetic wall, or Mur's first-order absorbing condition."},
               written_if(wall.kind == WallKind::open, {"absorber_cells", &wall.absorber_cells,
                                                        "The thickness of an open wall.", none, absorber_thickness}),
               defaulting_to("that of the material", {"phase_velocity", &wall.phase_velocity,
                                                      "The speed that a Mur wall absorbs best.", speed, positive})},
      .bare_key = "kind"};
}

using Walls = decltype(Domain::walls);

/// The general keys come first, so that the specific ones win.
Keys declare(Walls& walls) {
  static constexpr std::string_view sides[3][2] = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};
  const auto wall_key = [](std::string_view name, Wall& wall, std::string_view help) {
    return Key{name, slot::Table{[&wall] { return declare(wall); }}, help};
  };
  Keys table{.title = "Walls", .bare_key = "all"};
  table.keys.push_back(written_if(false, deriving(wall_key("all", walls[0][0], "All six walls."),
                                                  [&walls] { walls.fill({walls[0][0], walls[0][0]}); })));
  for (int axis = 0; axis < 3; ++axis) {
    auto& pair = walls[axis];
    table.keys.push_back(written_if(false, deriving(wall_key(axes[axis], pair[0], "Both walls across this axis."),
                                                    [&pair] { pair[1] = pair[0]; })));
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side)
      table.keys.push_back(wall_key(sides[axis][side], walls[axis][side], "One wall."));
  }
  return table;
}

Keys declare(Domain& domain) {
  const slot::Table box{[&domain] { return declare(domain.box ? *domain.box : domain.box.emplace()); },
                        domain.box.has_value()};
  Wall& first = domain.walls[0][0];
  const Key thickness{"absorber_cells", &first.absorber_cells, "The thickness of every open wall.", none,
                      absorber_thickness};
  const Key padding{"padding", &domain.padding, "Space between the shapes and each absorbing wall.", length,
                    not_negative};
  return {"[domain]",
          {defaulting_to("around the shapes",
                         one_of("extent", {"box", box, "The space to solve. Absorbers lie outside it."})),
           defaulting_to("by the wavelength", one_of("extent", written_if(!domain.box, padding))),
           {"background", &domain.background, "The material wherever there is no shape."},
           written_if(false, deriving(thickness, [&] { domain.walls.fill({first, first}); })),
           defaulting_to("`\"open\"`", {"walls", slot::Table{[&domain] { return declare(domain.walls); }},
                                        "One kind for all walls, or a table of them."})},
          &domain.origin};
}

std::vector<Key> line_keys(std::array<std::vector<double>, 3>& lines, std::string_view help,
                           std::string_view otherwise) {
  std::vector<Key> keys;
  keys.reserve(3);
  for (int axis = 0; axis < 3; ++axis) {
    keys.push_back(defaulting_to(otherwise, {axes[axis], slot::Series{&lines[axis]}, help, length}));
  }
  return keys;
}

Keys declare(GridRequest& grid) {
  const slot::Table include{[&grid] { return Keys{"Lines", line_keys(grid.include, "Places on this axis.", "none")}; }};
  Keys table{
      "[grid]",
      {{"cells_per_wavelength", &grid.cells_per_wavelength, "At the top frequency, in each material.", none, {4}},
       defaulting_to("by the wavelength", {"max_cell", &grid.max_cell, "The largest cell.", length, positive}),
       defaulting_to("by the shapes", {"min_cell", &grid.min_cell, "The smallest cell.", length, positive}),
       {"growth", &grid.growth, "The largest ratio of neighbouring cells.", none, {1, 4, true}},
       {"include", include, "Lines that the automatic grid must have."}},
      &grid.origin};
  std::ranges::move(line_keys(grid.lines, "All the lines of this axis, without the absorber.", "automatic"),
                    std::back_inserter(table.keys));
  return table;
}

Keys declare(Port& port) {
  static constexpr std::string_view kind[] = {"lumped"}, later_kinds[] = {"wave"};
  static constexpr std::string_view later[] = {"on", "parts", "modes", "deembed"};
  return {
      "[[ports]]",
      {{"kind", sole_kind(kind, later_kinds), "A source with a resistance, between two conductors."},
       defaulting_to("`port1`, ...", {"name", &port.name, "Used in results."}),
       required({"box", table(port.box), "A line, sheet or block whose ends touch the conductors."}),
       required({"direction", &port.direction, "From the reference conductor to the signal conductor."}),
       {"impedance", &port.impedance, "Its resistance, and the reference of its S-parameters.", resistance, positive},
       {"excite", &port.excite, "If false, the port only terminates and listens, which saves a run."}},
      &port.origin,
      later};
}

Keys declare(Element& element) {
  static constexpr std::string_view topology[] = {"parallel"}, later_topologies[] = {"series"};
  static constexpr std::string_view later[] = {"on", "inductance"};
  return {"[[elements]]",
          {defaulting_to("`element1`, ...", {"name", &element.name, "Used in messages."}),
           required({"box", table(element.box), "A line, sheet or block whose ends touch the conductors."}),
           required({"direction", &element.direction, "The way that the current flows."}),
           {"resistance", &element.resistance, "The resistor.", resistance, not_negative},
           {"capacitance", &element.capacitance, "The capacitor.", capacitance, not_negative},
           {"topology", sole_kind(topology, later_topologies), "How the two are joined."},
           {"end_caps", &element.end_caps, "Whether metal covers both end faces of the box."}},
          &element.origin,
          later};
}

Keys declare(Dipole& dipole) {
  static constexpr std::string_view kind[] = {"dipole"}, later_kinds[] = {"plane-wave", "heat"};
  static constexpr std::string_view later[] = {"polarization", "on", "power"};
  return {"[[sources]]",
          {required({"kind", sole_kind(kind, later_kinds), "A short current element with a peak moment of 1 A m."}),
           defaulting_to("`source1`, ...", {"name", &dipole.name, "Used in messages."}),
           required({"at", &dipole.at, "Where it is.", length}),
           {"direction", slot::UnitVector{&dipole.direction}, "The way that the current flows."}},
          &dipole.origin,
          later};
}

Keys declare(PointMonitor& monitor) {
  static constexpr std::string_view kind[] = {"point"}, later_kinds[] = {"field", "flux", "far-field", "tdr"};
  static constexpr std::string_view later[] = {"box", "port", "rise_time"};
  return {
      "[[monitors]]",
      {required({"kind", sole_kind(kind, later_kinds), "Records E and H at one place."}),
       defaulting_to("`monitor1`, ...", {"name", &monitor.name, "Used in results."}),
       required({"at", &monitor.at, "Where it is.", length}),
       {"frequencies", slot::Series{&monitor.frequencies}, "Where its spectrum is wanted.", frequency, not_negative}},
      &monitor.origin,
      later};
}

template <class Part>
slot::Table section(Part& part) {
  return {[&part] { return declare(part); }};
}

/// New entries are named `stem` and their number, unless the stem is empty.
template <class Entry>
slot::List list(std::vector<Entry>& entries, std::string_view stem, Words skipped_kinds = {}) {
  const auto resize = [&entries, stem](std::size_t size) {
    const std::size_t before = entries.size();
    entries.resize(size);
    for (std::size_t i = before; i < size && !stem.empty(); ++i)
      entries[i].name.append(stem).append(std::to_string(i + 1));
  };
  return {entries.size(), resize, [&entries](std::size_t i) { return declare(entries[i]); }, skipped_kinds};
}

slot::Dictionary dictionary(std::map<std::string, Material>& materials) {
  static constexpr std::string_view built_in[] = {"vacuum", "pec"};
  Names names;
  for (const auto& [name, material] : materials) {
    if (std::ranges::count(built_in, name) == 0) names.push_back(name);
  }
  return {names, [&materials](const std::string& name) { return declare(materials[name]); }, built_in};
}

slot::Choice length_unit(Model& model) {
  static constexpr std::string_view units[] = {"m", "cm", "mm", "um", "nm", "in", "mil"};
  return {units, static_cast<std::size_t>(std::ranges::find(units, model.length_unit) - units),
          [&model](std::size_t index) {
            model.length_unit = units[index];
            model.metres_per_unit = find_unit(units[index])->size();
          }};
}

}  // namespace

Keys keys_of(Model& model) {
  static constexpr std::string_view later[] = {"include", "mesh",       "regions", "boundaries",
                                               "pairs",   "interfaces", "outputs", "sweep"};
  static constexpr std::string_view skipped_monitors[] = {"far-field"};
  return {.title = "Top level",
          .keys = {{"format", &model.format, "The version of this file format.", none, {1, 1}},
                   {"title", &model.title, "Heads the report."},
                   {"length_unit", length_unit(model), "The unit of lengths that carry none."},
                   {"parameters", &model.parameters, "Named numbers for expressions; `--set` overrides them."},
                   required({"study", section(model.study), "What to solve for."}),
                   {"materials", dictionary(model.materials), "Materials besides `vacuum` and `pec`."},
                   {"domain", section(model.domain), "The space and its walls."},
                   {"grid", section(model.grid), "How finely the space is divided."},
                   {"shapes", list(model.shapes, ""), "The structure. A later shape wins."},
                   {"ports", list(model.ports, "port"), "Numbered in file order."},
                   {"elements", list(model.elements, "element"), "Lumped resistors and capacitors."},
                   {"sources", list(model.dipoles, "source"), "Drive a transient or resonances study."},
                   {"monitors", list(model.monitors, "monitor", skipped_monitors), "Record fields."}},
          .unsupported = later};
}

Keys keys_of(Sweep& sweep, const Key& series) {
  static constexpr std::string_view spacings[] = {"linear", "log"};
  return {"Sweep",
          {required({"from", &sweep.from, "The first value.", series.dimension, series.range}),
           defaulting_to("`from` alone", {"to", &sweep.to, "The last value.", series.dimension, series.range}),
           {"points", &sweep.points, "How many values, both ends included.", none, {1, 1e6}},
           {"spacing", choice(sweep.spacing, spacings), "Equal differences, or equal ratios."}}};
}

}  // namespace fieldfare
