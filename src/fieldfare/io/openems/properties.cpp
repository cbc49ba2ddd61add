#include "fieldfare/io/openems/properties.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/io/openems/materials.hpp"
#include "fieldfare/io/openems/primitives.hpp"
#include "fieldfare/io/openems/recorders.hpp"
#include "fieldfare/io/openems/sheet_normal.hpp"
#include "fieldfare/io/openems/sources.hpp"

namespace fieldfare::openems {
namespace {

struct RankedShape {
  double priority = 0;
  Shape shape;
};

class PropertyReader {
 public:
  PropertyReader(const Node& properties, double unit, const ReadOptions& options, Model& model)
      : unit_(unit), model_(model), recorders_(properties, unit, options, model) {}

  void set_background(const Node& node) {
    model_.domain.background = add_material("background", read_background(node));
  }

  void read(const Node& property) {
    const std::string_view tag = property.tag();
    const auto list = property.find("Primitives");
    if (!list || list->children().empty() || tag == "ResBox" || tag == "Unknown") return;
    if (tag == "Metal") return add_shapes(property, "pec");
    if (tag == "Material" || tag == "DebyeMaterial" || tag == "LorentzMaterial")
      return add_shapes(property, add_material(property.text("Name"), read_material(property, unit_)));
    if (tag == "ConductingSheet") return read_conducting_sheet(property);
    if (tag == "AbsorbingBC") return read_absorbing_sheet(property);
    if (tag == "LumpedElement") return read_element(property);
    if (tag == "Excitation") return read_source(property, unit_, model_);
    if (tag == "ProbeBox") return recorders_.read_probes(property);
    if (tag == "DumpBox") return recorders_.read_dumps(property);
    if (tag == "DiscMaterial") {
      property.refuse({}, std::format("the voxel body \"{}\"", property.text("Name")),
                      "Draw it with primitives, or import its surfaces as STL.");
    }
    property.fail({}, "there is no such property.\nCheck its spelling; names are case-sensitive.");
  }

  void finish(const Node& structure) && {
    // The winner must come last, and of equal priorities the earlier in the file wins.
    std::ranges::reverse(shapes_);
    std::ranges::stable_sort(shapes_, {}, &RankedShape::priority);
    for (RankedShape& ranked : shapes_) model_.shapes.push_back(std::move(ranked.shape));
    if (model_.plane_waves.empty() && std::ranges::all_of(model_.time_domain.sources, [](const FieldSource& source) {
          return source.amplitude == Vec3{};
        })) {
      structure.fail(
          {},
          "nothing drives this model.\nAdd an <Excitation> property with a primitive and an Excite that is not zero.");
    }
  }

 private:
  std::vector<Primitive> primitives(const Node& property) { return read_primitives(property, unit_, model_.warnings); }

  /// Returns its key, since a file may use one name for several materials.
  std::string add_material(std::string_view name, Material material) {
    std::string key(name);
    while (model_.materials.contains(key)) key += std::format("_{}", model_.materials.size());
    model_.materials.emplace(key, std::move(material));
    return key;
  }

  void warn(const char* code, const Node& node, const std::string& message) {
    model_.warnings.push_back({code, node.origin().prefix() + message});
  }

  Shape& add_shape(const Node& property, Primitive& primitive, const std::string& material) {
    shapes_.push_back(
        {primitive.priority,
         {std::string(property.text("Name")), material, std::move(primitive.geometry), primitive.node.origin()}});
    return shapes_.back().shape;
  }

  void add_shapes(const Node& property, const std::string& material) {
    for (Primitive& primitive : primitives(property)) add_shape(property, primitive, material);
  }

  void read_conducting_sheet(const Node& property) {
    const std::string_view name = property.text("Name");
    const double conductivity = property.number("Conductivity", 0);
    const double thickness = property.number("Thickness", 0);
    if (conductivity <= 0 || thickness <= 0) {
      warn("sheet-perfect", property,
           std::format("\"{}\" needs a Conductivity and a Thickness above 0, so it is perfect metal, as in openEMS.",
                       name));
      return add_shapes(property, "pec");
    }
    const std::string material = add_material(name, {.conductivity = {conductivity, conductivity, conductivity},
                                                     .origin = property.origin(),
                                                     .conductor_model = ConductorModel::surface});
    bool warned = false;
    for (Primitive& primitive : primitives(property)) {
      if (sheet_normal(bounds(primitive.geometry))) {
        add_shape(property, primitive, material).sheet_thickness = thickness;
        continue;
      }
      add_shape(property, primitive, "pec");
      if (std::exchange(warned, true)) continue;
      warn("sheet-perfect", primitive.node,
           std::format("the parts of \"{}\" that are not flat along one axis are perfect metal, as in openEMS.", name));
    }
  }

  void read_absorbing_sheet(const Node& property) {
    AbsorbingSheet sheet{std::string(property.text("Name"))};
    if (const double type = property.number("AbsorbingBoundaryType", 1); type != 1 && type != 2) {
      property.fail("AbsorbingBoundaryType", std::format("there is no type {}.\nUse 1 or 2.", type));
    }
    if (property.number("PhaseVelocity", 0) != 0) sheet.phase_velocity = property.positive("PhaseVelocity");
    for (const Primitive& primitive : primitives(property)) {
      sheet.box = plain_bounds(primitive);
      const auto normal = sheet_normal(sheet.box);
      if (primitive.node.tag() != "Box" || !normal) {
        primitive.node.fail({}, std::format("the absorber \"{}\" is not a sheet.\n"
                                            "Draw it as a <Box> that is flat along one axis.",
                                            sheet.name));
      }
      sheet.facing = {*normal, property.flag("NormalSignPositive", true) ? 1 : -1};
      sheet.origin = primitive.node.origin();
      model_.absorbing_sheets.push_back(sheet);
    }
  }

  void read_element(const Node& property) {
    const auto value = [&](const char* attribute) {  // A negative value means that there is none.
      const auto number = property.find_number(attribute);
      return number >= 0.0 ? number : std::nullopt;
    };
    const std::string name(property.text("Name"));
    Element element{name, {}, {property.axis("Direction")}, value("R"), value("C"), property.flag("Caps", true)};
    element.inductance = value("L");
    const double type = value("LEtype").value_or(0);
    if (type != 0 && type != 1)
      property.fail("LEtype", std::format("there is no type {}.\nUse 0 (parallel) or 1 (series).", type));
    if (type == 1) element.topology = Topology::series;
    if (element.capacitance == 0.0) element.capacitance.reset();
    if (element.inductance == 0.0) element.inductance.reset();
    if (!element.resistance && !element.capacitance && !element.inductance)
      return warn("element-lost", property, std::format("\"{}\" has no R, L or C, so it is left out.", name));
    if (type == 1 && element.resistance == 0.0 && (element.capacitance || element.inductance))
      element.resistance.reset();
    for (const Primitive& primitive : primitives(property)) {
      if (primitive.node.tag() != "Box")
        primitive.node.fail({}, std::format("the element \"{}\" must be a <Box>.\nDraw it as one.", name));
      element.box = plain_bounds(primitive);
      element.origin = primitive.node.origin();
      model_.elements.push_back(element);
    }
  }

  double unit_;
  Model& model_;
  std::vector<RankedShape> shapes_;
  RecorderReader recorders_;
};

}  // namespace

void read_properties(const Node& structure, double metres_per_unit, const ReadOptions& options, Model& model) {
  const Node properties = structure.child("Properties");
  PropertyReader reader(properties, metres_per_unit, options, model);
  if (const auto background = structure.find("BackgroundMaterial")) reader.set_background(*background);
  for (const Node& property : properties.children()) reader.read(property);
  std::move(reader).finish(structure);
}

}  // namespace fieldfare::openems
