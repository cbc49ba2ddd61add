#include "fieldfare/io/openems/settings.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::openems {
namespace {

/// The front ends write zero for what is not set.
std::optional<double> find_setting(const Node& node, const char* attribute) {
  return node.number(attribute, 0) == 0 ? std::nullopt : std::optional(node.positive(attribute));
}

Signal gaussian(const Node& node) {
  const double centre = std::abs(node.number("f0", 0));
  const double half_width = node.positive("fc");
  const double peak_time = 9 / (2 * pi * half_width);
  const auto value = [=](double time) {
    const double phase = 2 * pi * (time - peak_time);
    return std::cos(centre * phase) * std::exp(-std::pow(half_width * phase / 3, 2));
  };
  return {value, centre + half_width, 2 * peak_time};
}

Signal sinusoid(const Node& node) {
  const double frequency = node.positive("f0");
  return {[=](double time) { return std::sin(2 * pi * frequency * time); }, frequency, std::nullopt, 1 / frequency};
}

Signal custom(const Node& node) {
  const Origin origin = node.origin("Function");
  const auto function = node.calculator().compile(node.text("Function"), {"t"}, origin);
  const auto value = [=](double time) {
    const double result = function({&time, 1});
    if (std::isfinite(result)) return result;
    throw InputError(origin,
                     std::format("the waveform is {} at t = {:.6g} s.\nKeep it finite throughout.", result, time));
  };
  value(0);
  return {value, node.positive("f0")};
}

Signal read_signal(const Node& node) {
  const double type = node.number("Type");
  if (type == 0) return gaussian(node);
  if (type == 1) return sinusoid(node);
  if (type == 2) return {.duration = 0};
  if (type == 3) return {[](double) { return 1.0; }};
  if (type == 10) return custom(node);
  node.fail(
      "Type",
      std::format("there is no waveform {}.\nUse 0 (Gaussian), 1 (sinusoid), 2 (impulse), 3 (step) or 10 (custom).",
                  type));
}

Wall read_wall(const Node& node, const std::string& face) {
  constexpr std::string_view layer_mark = "PML_";
  constexpr int most_cells = 256;
  const std::string_view word = node.text(face.c_str());
  const auto number = io::parse_number(word);
  if (word == "PEC" || number == 0.0) return {WallKind::pec};
  if (word == "PMC" || number == 1.0) return {WallKind::pmc};
  if (word == "MUR" || number == 2.0) {
    const auto own_speed = find_setting(node, ("MUR_PhaseVelocity_" + face).c_str());
    return {.kind = WallKind::mur, .phase_velocity = own_speed ? own_speed : find_setting(node, "MUR_PhaseVelocity")};
  }
  if (number == 3.0) return {WallKind::open, 8};
  const double cells = word.starts_with(layer_mark) ? io::parse_number(word.substr(layer_mark.size())).value_or(0) : 0;
  if (cells >= 1 && cells <= most_cells && cells == std::floor(cells)) return {WallKind::open, static_cast<int>(cells)};
  node.fail(face, std::format("\"{}\" is no kind of wall; openEMS would take it as metal.\n"
                              "Write PEC, PMC, MUR, or PML_n with 1 to {} cells, such as PML_8.",
                              word, most_cells));
}

}  // namespace

void read_settings(const Node& fdtd, Model& model) {
  if (fdtd.flag("CylinderCoords", false)) fdtd.refuse("CylinderCoords", "a cylindrical grid", "Use a Cartesian grid.");
  TimeDomain& settings = model.time_domain;
  settings.conventions = {
      .timestep_rule = fdtd.number("TimeStepMethod", 3) == 3 ? TimestepRule::openems : TimestepRule::openems_simple,
      .walls_inside_grid = true,
      .strict_conductors = false,
      .elements_replace_material = true,
      .cell_centre_materials = fdtd.flag("CellConstantMaterial", false),
      .dispersion_at_midpoints = true};
  settings.signal = read_signal(fdtd.child("Excitation"));
  settings.end_energy = find_setting(fdtd, "endCriteria").value_or(1e-6);
  settings.end_time = find_setting(fdtd, "MaxTime");
  settings.timestep = find_setting(fdtd, "TimeStep");
  settings.timestep_factor = find_setting(fdtd, "TimeStepFactor").value_or(1);
  if (settings.timestep_factor > 1)
    fdtd.fail("TimeStepFactor", "a factor above 1 would make the run unstable.\nUse at most 1.");
  if (const double asked = fdtd.number("OverSampling", 0); asked >= 2)
    settings.oversampling = static_cast<int>(std::min(asked, 1e9));

  model.study.kind = StudyKind::transient;
  model.study.method = Method::fdtd;
  model.study.steps = static_cast<Index>(std::clamp(find_setting(fdtd, "NumberOfTimesteps").value_or(1e9), 1.0, 1e15));
  model.study.origin = fdtd.origin();

  const Node walls = fdtd.child("BoundaryCond");
  model.domain.origin = walls.origin();
  for (int axis = 0; axis < 3; ++axis) {
    model.domain.walls[axis] = {read_wall(walls, std::format("{}min", axis_names[axis])),
                                read_wall(walls, std::format("{}max", axis_names[axis]))};
  }
}

}  // namespace fieldfare::openems
