#include "fieldfare/io/openems/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/openems/properties.hpp"
#include "fieldfare/io/openems/settings.hpp"

namespace fieldfare::openems {
namespace {

void require_cartesian(const Node& node) {
  if (node.number("CoordSystem", 0) == 1) node.refuse("CoordSystem", "a cylindrical grid", "Use a Cartesian grid.");
}

/// Sorted, without repeats, and in metres.
std::vector<double> read_lines(const Node& node, double unit) {
  std::vector<double> lines = node.listed_numbers();
  for (double& line : lines) line *= unit;
  std::ranges::sort(lines);
  const double rounding = lines.empty() ? 0 : 1e-11 * std::max(std::abs(lines.front()), std::abs(lines.back()));
  const auto repeats = std::ranges::unique(lines, [&](double a, double b) { return std::abs(b - a) <= rounding; });
  lines.erase(repeats.begin(), repeats.end());
  if (lines.size() < 3) {
    node.fail(
        {},
        fmt::format("an axis needs at least 3 different lines, but this has {}.\nList more, with commas between them.",
                    lines.size()));
  }
  return lines;
}

/// Returns the drawing unit in metres.
double read_grid(const Node& grid, Model& model) {
  require_cartesian(grid);
  const double unit = grid.text("DeltaUnit").empty() ? 1 : grid.positive("DeltaUnit");
  for (const char* name : {"cm", "mm", "um", "nm", "in", "mil"}) {
    const double metres = find_unit(name)->size();
    if (std::abs(metres / unit - 1) > 1e-9) continue;
    model.length_unit = name;
    model.metres_per_unit = metres;
  }
  constexpr std::array tags{"XLines", "YLines", "ZLines"};
  Box& box = model.domain.box.emplace();
  for (int axis = 0; axis < 3; ++axis) {
    model.grid.lines[axis] = read_lines(grid.child(tags[axis]), unit);
    box.from[axis] = model.grid.lines[axis].front();
    box.to[axis] = model.grid.lines[axis].back();
  }
  model.grid.origin = grid.origin();
  return unit;
}

void read_parameters(const Node& set) {
  for (const Node& parameter : set.children()) {
    set.calculator().define(std::string(parameter.text("name")), parameter.number("value"), parameter.origin("name"));
  }
}

}  // namespace

Model read_model(const std::filesystem::path& file) {
  Document document(file);
  const auto root = document.top().find("openEMS");
  if (!root) {
    throw InputError(
        Origin{file.string()},
        document.top().find("ContinuousStructure")
            ? "this file holds geometry only, with no <FDTD> settings.\nRun the file whose root is <openEMS>."
            : "this is not an openEMS model: its root is not <openEMS>.");
  }
  // Some writers leave the structure beside the root, as a second one.
  const auto beside = document.top().find("ContinuousStructure");
  const Node structure = beside && !root->find("ContinuousStructure") ? *beside : root->child("ContinuousStructure");
  if (const auto parameters = structure.find("ParameterSet")) read_parameters(*parameters);

  Model model;
  model.title = file.stem().string();
  read_settings(root->child("FDTD"), model);
  require_cartesian(structure);
  const double unit = read_grid(structure.child("RectilinearGrid"), model);
  read_properties(structure, unit, model);
  return model;
}

}  // namespace fieldfare::openems
