#include "fieldfare/io/openems/reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>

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
        std::format("an axis needs at least 3 different lines, but this has {}.\nList more, with commas between them.",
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

void read_parameters(const Node& structure, std::map<std::string, std::string> replacements, Model& model) {
  io::Calculator& calculator = structure.calculator();
  const auto set = structure.find("ParameterSet");
  for (const Node& parameter : set ? set->children() : std::vector<Node>{}) {
    const std::string name(parameter.text("name"));
    const auto replacement = replacements.extract(name);
    const double value =
        replacement ? calculator.evaluate(replacement.mapped(), {.key = "--set " + name}) : parameter.number("value");
    calculator.define(name, value, parameter.origin("name"));
    model.parameters[name] = value;
  }
  if (replacements.empty()) return;
  throw InputError({.key = "--set"},
                   std::format("the file's <ParameterSet> has no \"{}\".\nChange the value in the file.",
                               replacements.begin()->first));
}

/// FIELDFARE_OPENEMS_VERSION reaches the runs of a script that cannot be given options.
std::optional<Release> release_in_environment() {
  constexpr const char* variable = "FIELDFARE_OPENEMS_VERSION";
  const char* text = std::getenv(variable);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const std::map<std::string, Release> releases{
      {"0.0.35", Release::v0_0_35}, {"0.0.36", Release::v0_0_36}, {"0.37", Release::v0_37}};
  if (releases.contains(text)) return releases.at(text);
  throw InputError({.key = variable}, std::format("\"{}\" is not known.\nUse 0.0.35, 0.0.36 or 0.37.", text));
}

Document open(const std::filesystem::path& file) {
  try {
    return Document(file);
  } catch (const InputError& error) {
    throw UnreadableFile(error.what());
  }
}

}  // namespace

Model read_model(const std::filesystem::path& file, ReadOptions options) {
  if (const auto release = release_in_environment()) options.release = release;
  Document document = open(file);
  const auto root = document.top().find("openEMS");
  if (!root) {
    throw UnreadableFile(
        Origin{file.string()},
        document.top().find("ContinuousStructure")
            ? "this file holds geometry only, with no <FDTD> settings.\nRun the file whose root is <openEMS>."
            : "this is not an openEMS model: its root is not <openEMS>.");
  }
  // Some writers leave the structure beside the root, as a second one.
  const auto beside = document.top().find("ContinuousStructure");
  const Node structure = beside && !root->find("ContinuousStructure") ? *beside : root->child("ContinuousStructure");

  Model model;
  model.title = file.stem().string();
  read_parameters(structure, options.parameters, model);
  read_settings(root->child("FDTD"), model);
  require_cartesian(structure);
  const double unit = read_grid(structure.child("RectilinearGrid"), model);
  read_properties(structure, unit, options, model);
  return model;
}

}  // namespace fieldfare::openems
