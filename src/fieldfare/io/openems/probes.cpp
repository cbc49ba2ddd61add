#include "fieldfare/io/openems/probes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare::openems {
namespace {

ProbeKind read_kind(const Node& property) {
  constexpr std::array kinds{ProbeKind::voltage, ProbeKind::current, ProbeKind::electric_field,
                             ProbeKind::magnetic_field};
  const double type = property.number("Type", 0);
  if (type == 0 || type == 1 || type == 2 || type == 3) return kinds[static_cast<int>(type)];
  constexpr std::string_view remedy = "Use type 0 (voltage), 1 (current), 2 (E) or 3 (H).";
  if (type == 10 || type == 11)
    property.refuse("Type", fmt::format("the mode probe \"{}\"", property.text("Name")), remedy);
  property.fail("Type", fmt::format("there is no probe type {}.\n{}", type, remedy));
}

FieldProbe read_settings(const Node& property) {
  FieldProbe probe{.kind = read_kind(property), .weight = property.number("Weight", 1)};
  if (const double own = property.number("OverSampling", 0); own >= 2)
    probe.timing.oversampling = static_cast<int>(std::min(own, 1e9));
  if (const auto samples = property.find("FD_Samples")) probe.timing.frequencies = samples->listed_numbers();
  probe.timing.start_time = std::max(property.number("StartTime", 0), 0.0);
  if (const double stop = property.number("StopTime", 0); stop > 0) probe.timing.stop_time = stop;
  if (probe.timing.stop_time && *probe.timing.stop_time < probe.timing.start_time) {
    property.fail("StopTime", "the probe would stop before it starts.\nMake StopTime later than StartTime.");
  }
  return probe;
}

/// That of NormDir, or else the one direction in which the loop is flat.
int loop_normal(const Node& property, const Primitive& primitive, const Box& box) {
  std::vector<int> flat;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.from[axis] == box.to[axis]) flat.push_back(axis);
  }
  if (property.number("NormDir", -1) >= 0) {
    if (const int normal = property.axis("NormDir"); std::ranges::count(flat, normal) > 0) return normal;
  } else if (flat.size() == 1) {
    return flat[0];
  }
  primitive.node.fail({}, fmt::format("the current probe \"{}\" is not a loop in one plane.\n"
                                      "Make its box flat along its normal, and name that axis in NormDir.",
                                      property.text("Name")));
}

bool runs_downwards(const Node& primitive) {
  return primitive.tag() == "Box" && primitive.child("P1").point() > primitive.child("P2").point();
}

}  // namespace

void ProbeReader::read(const Node& property, const std::vector<Primitive>& primitives, Model& model) {
  FieldProbe probe = read_settings(property);
  for (std::size_t number = 0; number < primitives.size(); ++number) {
    const Primitive& primitive = primitives[number];
    probe.name = property.text("Name");
    if (primitives.size() > 1) probe.name += fmt::format("_{}", number);
    probe.box = plain_bounds(primitive);
    probe.origin = primitive.node.origin();
    if (probe.kind == ProbeKind::current) probe.normal = loop_normal(property, primitive, probe.box);
    if (!overlap(probe.box, *model.domain.box)) {
      model.warnings.push_back(
          {"probe-outside", fmt::format("{}the probe \"{}\" is outside the grid, so it writes no file.",
                                        probe.origin.prefix(), probe.name)});
      continue;
    }
    if (probe.kind == ProbeKind::voltage && runs_downwards(primitive.node)) {
      model.warnings.push_back(
          {"probe-sign",
           fmt::format("{}the voltage \"{}\" is taken towards the larger coordinate, as in openEMS 0.0.35. "
                       "Later versions go from P1 to P2: if the file was made for one, negate its Weight.",
                       probe.origin.prefix(), probe.name)});
    }
    claim_file(property, probe.name);
    if (!probe.timing.frequencies.empty()) claim_file(property, probe.name + "_FD");
    model.time_domain.probes.push_back(probe);
  }
}

void ProbeReader::claim_file(const Node& property, const std::string& name) {
  constexpr std::size_t longest = 200;
  const auto is_special = [](unsigned char letter) { return letter == '/' || letter == '\\' || letter < ' '; };
  if (name.empty() || name == "." || name == ".." || name.size() > longest || std::ranges::any_of(name, is_special)) {
    property.fail("Name",
                  fmt::format("\"{}\" cannot be the name of the probe's file.\nUse 1 to {} characters, with no slash.",
                              name, longest));
  }
  if (name == std::filesystem::path(property.origin().file).filename() || !files_.insert(name).second) {
    property.fail(
        "Name",
        fmt::format(
            "the probe's file \"{}\" would overwrite the model or another output.\nGive the probe a name of its own.",
            name));
  }
}

}  // namespace fieldfare::openems
