#include "fieldfare/io/openems/sources.hpp"

#include <cmath>
#include <format>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/io/openems/primitives.hpp"
#include "fieldfare/io/openems/weights.hpp"

namespace fieldfare::openems {
namespace {

double read_delay(const Node& property) {
  const double delay = property.number("Delay", 0);
  if (delay < 0) property.fail("Delay", "a source cannot start before the run.\nDelay the other sources instead.");
  return delay;
}

PlaneWave read_plane_wave(const Node& property, const std::vector<Primitive>& primitives,
                          std::vector<Warning>& warnings) {
  PlaneWave wave{std::string(property.text("Name")), property.triple("PropDir"), property.triple("Excite")};
  if (primitives.size() != 1 || primitives[0].node.tag() != "Box")
    property.fail({}, std::format("the plane wave \"{}\" needs one <Box>.\nDraw it around the scatterer.", wave.name));
  const double length = std::hypot(wave.direction[0], wave.direction[1], wave.direction[2]);
  if (length == 0) property.fail("PropDir", "the wave has no direction.\nGive the vector along which it travels.");
  double along = 0;
  for (int axis = 0; axis < 3; ++axis) along += (wave.direction[axis] /= length) * wave.polarization[axis];
  for (int axis = 0; axis < 3; ++axis) wave.polarization[axis] -= along * wave.direction[axis];
  if (std::hypot(wave.polarization[0], wave.polarization[1], wave.polarization[2]) <= 1e-9 * std::abs(along))
    property.fail("Excite", "the wave has no field across its direction.\nTurn Excite away from PropDir.");
  wave.box = plain_bounds(primitives[0]);
  if (const double frequency = property.number("Frequency", 0); frequency > 0) wave.frequency = frequency;
  if (property.number("Delay", 0) != 0) {
    warnings.push_back({"delay-ignored", property.origin("Delay").prefix() +
                                             "a plane wave takes no delay, as in openEMS. Use a custom waveform."});
  }
  wave.origin = primitives[0].node.origin();
  return wave;
}

}  // namespace

void read_source(const Node& property, double metres_per_unit, Model& model) {
  if (!property.flag("Enabled", true)) return;
  std::vector<Primitive> primitives = read_primitives(property, metres_per_unit, model.warnings);
  const double type = property.number("Type");
  if (type == 10) return model.plane_waves.push_back(read_plane_wave(property, primitives, model.warnings));
  if (type != 0 && type != 1 && type != 2 && type != 3) {
    property.fail("Type", std::format("there is no source type {}.\n"
                                      "Use 0 or 1 (soft or hard E), 2 or 3 (soft or hard H), or 10 (plane wave).",
                                      type));
  }
  FieldSource source{.name = std::string(property.text("Name")),
                     .field = type < 2 ? Field::electric : Field::magnetic,
                     .hard = type == 1 || type == 3,
                     .amplitude = property.triple("Excite"),
                     .delay = read_delay(property),
                     .group = static_cast<int>(model.time_domain.sources.size())};
  for (Primitive& primitive : primitives) {
    source.weights = read_source_weights(property, bounds(primitive.geometry), metres_per_unit);
    source.region = std::move(primitive.geometry);
    source.origin = primitive.node.origin();
    model.time_domain.sources.push_back(source);
  }
}

}  // namespace fieldfare::openems
