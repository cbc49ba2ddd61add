#include "fieldfare/model/domain_keys.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/material_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

constexpr Range absorber_thickness{1, 256};
constexpr std::string_view wall_kinds[] = {"open", "pec", "pmc", "mur", "periodic"};
constexpr std::string_view sides[3][2] = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};

Keys declare(Wall& wall) {
  slot::Choice kind = choice(wall.kind, wall_kinds);
  kind.other = &wall.material;
  return {
      .title = "Wall",
      .keys =
          {{"kind", kind,
            "An absorbing layer (CPML), an electric or magnetic wall, Mur's first-order absorbing condition, a join "
            "to the opposite wall, or the name of a metal with loss."},
           only_in(with_waves, only_for("open", {"absorber_cells", &wall.absorber_cells, "The thickness of the layer.",
                                                 none, absorber_thickness})),
           only_for("mur",
                    defaulting_to("that of the material", {"phase_velocity", &wall.phase_velocity,
                                                           "The speed that the wall absorbs best.", speed, positive}))},
      .bare_key = "kind"};
}

using Walls = decltype(Domain::walls);

/// The general keys come first, so that the specific ones win.
Keys declare(Walls& walls) {
  const auto wall_key = [](std::string_view name, Wall& wall, std::string_view help) {
    return Key{name, slot::Table{[&wall] { return declare(wall); }}, help};
  };
  Keys table{.title = "Walls", .bare_key = "all"};
  table.keys.push_back(written_if(false, deriving(wall_key("all", walls[0][0], "All six walls."),
                                                  [&walls] { walls.fill({walls[0][0], walls[0][0]}); })));
  for (int axis = 0; axis < 3; ++axis) {
    auto& pair = walls[axis];
    table.keys.push_back(written_if(false, deriving(wall_key(axis_words[axis], pair[0], "Both walls across this axis."),
                                                    [&pair] { pair[1] = pair[0]; })));
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side)
      table.keys.push_back(wall_key(sides[axis][side], walls[axis][side], "One wall."));
  }
  return table;
}

std::vector<Key> line_keys(std::array<std::vector<double>, 3>& lines, std::string_view help,
                           std::string_view otherwise) {
  std::vector<Key> keys;
  keys.reserve(3);
  for (int axis = 0; axis < 3; ++axis) {
    keys.push_back(defaulting_to(otherwise, {axis_words[axis], slot::Series{&lines[axis]}, help, length}));
  }
  return keys;
}

void check_metal_wall(const Model& model, const std::string& name, const Origin& origin) {
  const auto found = model.materials.find(name);
  if (found == model.materials.end()) {
    Names known(std::begin(wall_kinds), std::end(wall_kinds));
    for (const auto material : material_names(model)) {
      if (material != "pec" && material != "vacuum") known.push_back(material);
    }
    throw InputError(origin,
                     std::format("\"{}\" is neither a kind of wall nor a metal. {}", name, suggestion(name, known)));
  }
  if (std::ranges::min(found->second.conductivity) > 0) return;
  throw InputError(origin,
                   std::format("\"{}\" does not conduct, so it cannot be a wall.\nGive it a conductivity, or use "
                               "one of: {}.",
                               name, joined(wall_kinds, ", ")));
}

void check_walls(const Model& model, int axis) {
  const auto& pair = model.domain.walls[axis];
  for (int side = 0; side < 2; ++side) {
    const Origin origin = key_origin(key_origin(model.domain.origin, "walls"), sides[axis][side]);
    if (pair[side].kind == WallKind::metal) check_metal_wall(model, pair[side].material, origin);
    if (pair[side].kind != WallKind::periodic || pair[1 - side].kind == WallKind::periodic) continue;
    throw InputError(
        origin,
        std::format("a periodic wall needs another opposite it.\nWrite {} = \"periodic\" for both.", axis_words[axis]));
  }
}

void check_lines_match_box(const Model& model, int axis, const Origin& origin) {
  if (!model.domain.box) return;
  const double low = model.domain.box->from[axis], high = model.domain.box->to[axis];
  const std::vector<double>& lines = model.grid.lines[axis];
  if (std::max(std::abs(lines.front() - low), std::abs(lines.back() - high)) <= place_rounding * (high - low)) return;
  throw InputError(origin, std::format("the lines span {} to {}, but domain.box spans {} to {}.\n"
                                       "Make them agree. Absorbers need no lines: they are added outside.",
                                       describe_length(model, lines.front()), describe_length(model, lines.back()),
                                       describe_length(model, low), describe_length(model, high)));
}

}  // namespace

Keys declare_domain(Model& model) {
  Domain& domain = model.domain;
  Wall& first = domain.walls[0][0];
  const Key thickness{"absorber_cells", &first.absorber_cells, "The thickness of every open wall.", none,
                      absorber_thickness};
  const Key padding{"padding", &domain.padding, "Space between the shapes and each open wall.", length, not_negative};
  return {"[domain]",
          {defaulting_to("around the shapes",
                         one_of("extent", {"box", table(domain.box), "The space to solve. Absorbers lie outside it."})),
           defaulting_to("by the wavelength, or the shapes", one_of("extent", written_if(!domain.box, padding))),
           {"background", &domain.background,
            "The material wherever there is no shape, or no region. Vacuum takes no part in heat, elasticity or "
            "vibration."},
           only_in(with_waves, written_if(false, deriving(thickness, [&] { domain.walls.fill({first, first}); }))),
           only_in(electromagnetic,
                   written_if(
                       model.mesh.file.empty(),
                       defaulting_to("`\"open\"`", {"walls", slot::Table{[&domain] { return declare(domain.walls); }},
                                                    "One kind for all walls, or a table of them."})))},
          &domain.origin};
}

Keys declare(GridRequest& grid) {
  const slot::Table include{[&grid] { return Keys{"Lines", line_keys(grid.include, "Places on this axis.", "none")}; }};
  Keys table{
      "[grid]",
      {only_in(
           with_waves,
           {"cells_per_wavelength", &grid.cells_per_wavelength, "At the top frequency, in each material.", none, {4}}),
       defaulting_to("by the wavelength, or the shapes",
                     {"max_cell", &grid.max_cell, "The largest cell.", length, positive}),
       defaulting_to("by the shapes", {"min_cell", &grid.min_cell, "The smallest cell.", length, positive}),
       only_in(with_waves, {"growth", &grid.growth, "The largest ratio of neighbouring cells.", none, {1, 4, true}}),
       only_in(with_waves, {"include", include, "Lines that the automatic grid must have."})},
      &grid.origin};
  for (const Key& key : line_keys(grid.lines, "All the lines of this axis, without the absorber.", "automatic"))
    table.keys.push_back(only_in(with_waves, key));
  return table;
}

std::string_view wall_name(const Wall& wall) {
  return wall.kind == WallKind::metal ? wall.material : wall_kinds[static_cast<int>(wall.kind)];
}

void check_domain(const Model& model) {
  const Domain& domain = model.domain;
  find_material(model, domain.background, domain.origin, "background");
  for (int axis = 0; axis < 3; ++axis) {
    check_walls(model, axis);
    if (domain.box && domain.box->from[axis] >= domain.box->to[axis]) {
      throw InputError(
          key_origin(domain.origin, "box"),
          std::format("the domain has no extent along {}.\nGive it a size on every axis.", axis_names[axis]));
    }
  }
}

void check_grid(const Model& model) {
  const GridRequest& grid = model.grid;
  if (grid.min_cell && grid.max_cell && *grid.min_cell > *grid.max_cell) {
    throw InputError(key_origin(grid.origin, "min_cell"),
                     std::format("{} is more than max_cell, {}.", describe_length(model, *grid.min_cell),
                                 describe_length(model, *grid.max_cell)));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& lines = grid.lines[axis];
    if (lines.empty()) continue;
    const Origin origin = key_origin(grid.origin, axis_names[axis]);
    if (lines.size() < 2)
      throw InputError(origin, "one line makes no cell.\nGive all the lines, or put this one in grid.include.");
    check_lines_match_box(model, axis, origin);
    const double least = place_rounding * (lines.back() - lines.front());
    const auto pair = std::ranges::adjacent_find(lines, [&](double a, double b) { return b - a <= least; });
    if (pair != lines.end()) {
      throw InputError(origin, std::format("two lines at {} differ by rounding alone.\nRemove one of them.",
                                           describe_length(model, *pair)));
    }
  }
}

}  // namespace fieldfare
