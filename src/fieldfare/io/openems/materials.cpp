#include "fieldfare/io/openems/materials.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/openems/weights.hpp"

namespace fieldfare::openems {
namespace {

bool varies(const MaterialWeights::Weight& weight) { return weight[0] || weight[1] || weight[2]; }

void require_passive(const Node& node, const std::string& name, const Vec3& values, bool may_be_zero) {
  for (const double value : values) {
    if (std::isfinite(value) && (value > 0 || (may_be_zero && value == 0))) continue;
    node.fail(name, std::format("the value is {}, but it must be {} 0, or the run would diverge.", value,
                                may_be_zero ? "at least" : "above"));
  }
}

void require_passive(const Node& node, const Material& material) {
  require_passive(node, "Epsilon", material.permittivity, false);
  require_passive(node, "Mue", material.permeability, false);
  require_passive(node, "Kappa", material.conductivity, true);
  require_passive(node, "Sigma", material.magnetic_conductivity, true);
}

class MaterialReader {
 public:
  MaterialReader(const Node& property, double unit)
      : property_(property), constants_(property.find("Property")), weights_(property.find("Weight")), unit_(unit) {}

  [[nodiscard]] Material read() const {
    MaterialWeights weights;
    Material material{constant("Epsilon", 1, weights.permittivity), constant("Mue", 1, weights.permeability),
                      constant("Kappa", 0, weights.conductivity), constant("Sigma", 0, weights.magnetic_conductivity)};
    require_passive(constants_.value_or(property_), material);
    material.origin = constants_.value_or(property_).origin();
    if (property_.tag() == "DebyeMaterial") material.debye = debye_poles();
    if (property_.tag() == "LorentzMaterial") {
      material.lorentz = lorentz_poles("Epsilon", material.permittivity, weights.permittivity);
      material.magnetic_lorentz = lorentz_poles("Mue", material.permeability, weights.permeability);
    }
    if (varies(weights.permittivity) || varies(weights.permeability) || varies(weights.conductivity) ||
        varies(weights.magnetic_conductivity))
      material.weights = std::move(weights);
    return material;
  }

 private:
  /// On each axis, times its weight. A weight that depends on position goes to `varying` instead.
  Vec3 constant(const char* attribute, double fallback, MaterialWeights::Weight& varying) const {
    const bool isotropic = property_.flag("Isotropy", true);
    std::vector<double> values = constants_ ? constants_->numbers(attribute) : std::vector<double>{};
    values.resize(3, fallback);
    const std::vector<std::string_view> factors =
        weights_ ? weights_->terms(attribute) : std::vector<std::string_view>{};
    Vec3 result{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t place = isotropic ? 0 : axis;
      result[axis] = values[place];
      if (place >= factors.size() || values[place] == 0) continue;
      if (!depends_on_position(factors[place])) {
        result[axis] *= property_.calculator().evaluate(factors[place], weights_->origin(attribute));
      } else {
        varying[axis] = place < axis ? varying[place] : compile_weight(*weights_, attribute, factors[place], unit_);
      }
    }
    return result;
  }

  [[noreturn]] void refuse_weight(const std::string& attribute) const {
    weights_->refuse(attribute, "a pole whose strength or frequency depends on position",
                     "Draw the body as layers of uniform materials.");
  }

  /// The attribute that holds a number of a pole, if there is one. The first pole need not be numbered.
  [[nodiscard]] std::optional<std::string> pole_attribute(const std::string& stem, int pole) const {
    std::string numbered = std::format("{}_{}", stem, pole);
    if (constants_ && !constants_->text(numbered.c_str()).empty()) return numbered;
    if (constants_ && pole == 1 && !constants_->text(stem.c_str()).empty()) return stem;
    return std::nullopt;
  }

  [[nodiscard]] Vec3 pole_constant(const std::string& stem, int pole) const {
    const auto attribute = pole_attribute(stem, pole);
    if (!attribute) return {};
    MaterialWeights::Weight varying;
    const Vec3 values = constant(attribute->c_str(), 0, varying);
    if (varies(varying)) refuse_weight(*attribute);
    require_passive(*constants_, *attribute, values, true);
    return values;
  }

  [[nodiscard]] std::vector<DebyePole> debye_poles() const {
    std::vector<DebyePole> poles;
    for (int number = 1; pole_attribute("EpsilonDelta", number); ++number) {
      DebyePole pole{pole_constant("EpsilonDelta", number), pole_constant("EpsilonRelaxTime", number)};
      const double longest = std::ranges::max(pole.relaxation_time);
      for (int axis = 0; axis < 3; ++axis) {
        if (pole.relaxation_time[axis] > 0) continue;
        pole.strength[axis] = 0;  // openEMS drops such a pole.
        pole.relaxation_time[axis] = longest;
      }
      if (pole.strength != Vec3{}) poles.push_back(pole);
    }
    return poles;
  }

  /// The file's poles are shares of the constant `name`, and ours add to it.
  [[nodiscard]] std::vector<LorentzPole> lorentz_poles(const std::string& name, const Vec3& at_infinity,
                                                       const MaterialWeights::Weight& weight) const {
    std::vector<LorentzPole> poles;
    for (int number = 1;
         pole_attribute("EpsilonPlasmaFrequency", number) || pole_attribute("MuePlasmaFrequency", number); ++number) {
      LorentzPole pole{pole_constant(name + "PlasmaFrequency", number),
                       pole_constant(name + "LorPoleFrequency", number)};
      if (pole.plasma_frequency == Vec3{}) continue;
      if (varies(weight)) refuse_weight(name);
      const Vec3 relaxation_time = pole_constant(name + "RelaxTime", number);
      for (int axis = 0; axis < 3; ++axis) {
        pole.plasma_frequency[axis] *= std::sqrt(at_infinity[axis]);
        if (relaxation_time[axis] > 0) pole.damping[axis] = 1 / (2 * pi * relaxation_time[axis]);
      }
      poles.push_back(pole);
    }
    return poles;
  }

  Node property_;
  std::optional<Node> constants_;
  std::optional<Node> weights_;
  double unit_;
};

}  // namespace

Material read_material(const Node& property, double metres_per_unit) {
  return MaterialReader(property, metres_per_unit).read();
}

Material read_background(const Node& node) {
  const auto constant = [&](const char* attribute, double fallback) {
    const double value = node.number(attribute, fallback);
    return Vec3{value, value, value};
  };
  Material material{constant("Epsilon", 1), constant("Mue", 1), constant("Kappa", 0), constant("Sigma", 0)};
  require_passive(node, material);
  material.origin = node.origin();
  return material;
}

}  // namespace fieldfare::openems
