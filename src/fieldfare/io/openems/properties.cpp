#include "fieldfare/io/openems/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fieldfare/io/openems/primitives.hpp"
#include "fieldfare/io/openems/probes.hpp"

namespace fieldfare::openems {
namespace {

struct RankedShape {
  double priority = 0;
  Shape shape;
};

/// A weight, as a function of a point in metres. It sees the coordinates in drawing units.
std::function<double(const Vec3&)> compile_weight(const Node& node, const char* attribute, std::string_view text,
                                                  double unit) {
  const auto function = node.calculator().compile(text, {"x", "y", "z", "rho", "r", "a", "t"}, node.origin(attribute));
  return [=](const Vec3& point) {
    const double x = point[0] / unit;
    const double y = point[1] / unit;
    const double z = point[2] / unit;
    const double rho = std::hypot(x, y);
    return function(std::array{x, y, z, rho, std::hypot(rho, z), std::atan2(y, x), std::atan2(rho, z)});
  };
}

/// One constant of a material on each axis, times its weight.
Vec3 read_constant(const Node& material, const char* attribute, double fallback) {
  const auto constants = material.find("Property");
  const auto weights = material.find("Weight");
  const bool isotropic = material.flag("Isotropy", true);
  std::vector<double> values = constants ? constants->numbers(attribute) : std::vector<double>{};
  values.resize(3, fallback);
  const std::vector<std::string_view> factors = weights ? weights->terms(attribute) : std::vector<std::string_view>{};
  Vec3 result{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t place = isotropic ? 0 : axis;
    result[axis] = values[place];
    if (place >= factors.size() || values[place] == 0) continue;
    try {
      result[axis] *= material.calculator().evaluate(factors[place], weights->origin(attribute));
    } catch (const InputError&) {
      compile_weight(*weights, attribute, factors[place], 1);  // Throws if the text is wrong even with a position.
      weights->refuse(attribute, "a material weight that depends on position",
                      "Draw the body as layers of constant materials.");
    }
  }
  return result;
}

void check_constants(const Node& node, const Material& material) {
  const auto require = [&](const char* name, const Vec3& values, bool may_be_zero) {
    for (const double value : values) {
      if (std::isfinite(value) && (value > 0 || (may_be_zero && value == 0))) continue;
      node.fail(name, fmt::format("the value is {}, but it must be {} 0, or the run would diverge.", value,
                                  may_be_zero ? "at least" : "above"));
    }
  };
  require("Epsilon", material.permittivity, false);
  require("Mue", material.permeability, false);
  require("Kappa", material.conductivity, true);
  require("Sigma", material.magnetic_conductivity, true);
}

class PropertyReader {
 public:
  PropertyReader(double unit, Model& model) : unit_(unit), model_(model) {}

  void read_background(const Node& node) {
    const auto constant = [&](const char* attribute, double fallback) {
      const double value = node.number(attribute, fallback);
      return Vec3{value, value, value};
    };
    model_.domain.background = add_material(
        node, "background", {constant("Epsilon", 1), constant("Mue", 1), constant("Kappa", 0), constant("Sigma", 0)});
  }

  void read(const Node& property) {
    const std::string_view tag = property.tag();
    const auto list = property.find("Primitives");
    if (!list || list->children().empty() || tag == "ResBox" || tag == "Unknown") return;
    if (tag == "Metal") return add_shapes(property, "pec");
    if (tag == "Material") return read_material(property);
    if (tag == "LumpedElement") return read_element(property);
    if (tag == "Excitation") return read_source(property);
    if (tag == "ProbeBox") return probes_.read(property, primitives(property), model_);
    if (tag == "DumpBox") return dumps_.push_back(property);
    property.refuse({}, fmt::format("the property <{}> of \"{}\"", tag, property.text("Name")),
                    "Use Metal, Material, LumpedElement, Excitation or ProbeBox.");
  }

  void finish(const Node& structure) && {
    // The winner must come last, and of equal priorities the earlier in the file wins.
    std::ranges::reverse(shapes_);
    std::ranges::stable_sort(shapes_, {}, &RankedShape::priority);
    for (RankedShape& ranked : shapes_) model_.shapes.push_back(std::move(ranked.shape));
    if (std::ranges::all_of(model_.time_domain.sources,
                            [](const FieldSource& source) { return source.amplitude == Vec3{}; })) {
      structure.fail(
          {},
          "nothing drives this model.\nAdd an <Excitation> property with a primitive and an Excite that is not zero.");
    }
    if (dumps_.empty()) return;
    std::vector<std::string_view> names;
    names.reserve(dumps_.size());
    for (const Node& dump : dumps_) names.push_back(dump.text("Name"));
    model_.warnings.push_back(
        {"dump-skipped", fmt::format("{}field dumps are not supported yet, so no file is written for {}.",
                                     dumps_[0].origin().prefix(), fmt::join(names, ", "))});
  }

 private:
  std::vector<Primitive> primitives(const Node& property) { return read_primitives(property, unit_, model_.warnings); }

  /// Returns its key, since a file may use one name for several materials.
  std::string add_material(const Node& node, std::string_view name, Material material) {
    check_constants(node, material);
    material.origin = node.origin();
    std::string key(name);
    while (model_.materials.contains(key)) key += fmt::format("_{}", model_.materials.size());
    model_.materials.emplace(key, std::move(material));
    return key;
  }

  void add_shapes(const Node& property, const std::string& material) {
    for (Primitive& primitive : primitives(property)) {
      shapes_.push_back(
          {primitive.priority,
           {std::string(property.text("Name")), material, std::move(primitive.geometry), primitive.node.origin()}});
    }
  }

  void read_material(const Node& property) {
    const Material material{read_constant(property, "Epsilon", 1), read_constant(property, "Mue", 1),
                            read_constant(property, "Kappa", 0), read_constant(property, "Sigma", 0)};
    add_shapes(property, add_material(property.find("Property").value_or(property), property.text("Name"), material));
  }

  void read_element(const Node& property) {
    const auto value = [&](const char* attribute) {  // A negative value means that there is none.
      const auto number = property.find_number(attribute);
      return number >= 0.0 ? number : std::nullopt;
    };
    const std::string name(property.text("Name"));
    constexpr std::string_view remedy = "Use R and C in parallel.";
    if (value("L") > 0.0) property.refuse("L", fmt::format("the inductance of \"{}\"", name), remedy);
    if (value("LEtype") > 0.0) property.refuse("LEtype", fmt::format("the series circuit of \"{}\"", name), remedy);
    Element element{name, {}, {property.axis("Direction")}, value("R"), value("C"), property.flag("Caps", true)};
    if (element.capacitance == 0.0) element.capacitance.reset();
    if (!element.resistance && !element.capacitance) {
      model_.warnings.push_back({"element-lost", fmt::format("{}\"{}\" has neither R nor C, so it is left out.",
                                                             property.origin().prefix(), name)});
      return;
    }
    for (const Primitive& primitive : primitives(property)) {
      if (primitive.node.tag() != "Box")
        primitive.node.fail({}, fmt::format("the element \"{}\" must be a <Box>.\nDraw it as one.", name));
      element.box = plain_bounds(primitive);
      element.origin = primitive.node.origin();
      model_.elements.push_back(element);
    }
  }

  void read_source(const Node& property) {
    if (!property.flag("Enabled", true)) return;
    FieldSource source{std::string(property.text("Name"))};
    const double type = property.number("Type");
    if (type == 10)
      property.refuse("Type", fmt::format("the plane wave \"{}\"", source.name), "Use a source of type 0 to 3.");
    if (type != 0 && type != 1 && type != 2 && type != 3) {
      property.fail(
          "Type",
          fmt::format("there is no source type {}.\nUse 0 or 1 (soft or hard E), or 2 or 3 (soft or hard H).", type));
    }
    source.field = type < 2 ? Field::electric : Field::magnetic;
    source.hard = type == 1 || type == 3;
    const std::vector<double> amplitude = property.numbers("Excite");
    if (amplitude.size() != 3) property.fail("Excite", "three numbers are needed here, for x, y and z.");
    std::ranges::copy(amplitude, source.amplitude.begin());
    source.delay = property.number("Delay", 0);
    if (source.delay < 0)
      property.fail("Delay", "a source cannot start before the run.\nDelay the other sources instead.");
    read_weights(property, source);
    source.group = static_cast<int>(model_.time_domain.sources.size());
    for (Primitive& primitive : primitives(property)) {
      source.region = std::move(primitive.geometry);
      source.origin = primitive.node.origin();
      model_.time_domain.sources.push_back(source);
    }
  }

  void read_weights(const Node& property, FieldSource& source) const {
    constexpr std::string_view remedy = "Give the weights as functions of x, y and z in <Weight>.";
    if (!property.text("WeightFile").empty()) property.refuse("WeightFile", "a weight file", remedy);
    if (const auto origin = property.find("WeightOrigin"); origin && origin->point() != Vec3{})
      origin->refuse({}, "a moved weight origin", remedy);
    const auto weights = property.find("Weight");
    constexpr std::array attributes{"X", "Y", "Z"};
    for (int axis = 0; axis < 3 && weights; ++axis) {
      const std::string_view text = weights->text(attributes[axis]);
      if (!text.empty() && io::parse_number(text) != 1.0)
        source.weights[axis] = compile_weight(*weights, attributes[axis], text, unit_);
    }
  }

  double unit_;
  Model& model_;
  std::vector<RankedShape> shapes_;
  ProbeReader probes_;
  std::vector<Node> dumps_;
};

}  // namespace

void read_properties(const Node& structure, double metres_per_unit, Model& model) {
  PropertyReader reader(metres_per_unit, model);
  if (const auto background = structure.find("BackgroundMaterial")) reader.read_background(*background);
  for (const Node& property : structure.child("Properties").children()) reader.read(property);
  std::move(reader).finish(structure);
}

}  // namespace fieldfare::openems
