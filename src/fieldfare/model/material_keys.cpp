#include "fieldfare/model/material_keys.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/gap_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

Material metal(double siemens, double thermal, double young, double poisson, double kilograms) {
  return {.conductivity = {siemens, siemens, siemens},
          .thermal_conductivity = Vec3{thermal, thermal, thermal},
          .young = young,
          .poisson = poisson,
          .density = kilograms};
}

/// Pure, and at room temperature.
const std::map<std::string, Material> metals{{"aluminium", metal(3.77e7, 237, 70e9, 0.35, 2700)},
                                             {"copper", metal(5.8e7, 401, 120e9, 0.34, 8960)},
                                             {"gold", metal(4.1e7, 318, 79e9, 0.42, 19300)}};

Keys declare_debye(DebyePole& pole) {
  return {"Debye",
          {required({"strength", slot::PerAxis{&pole.strength},
                     "What the pole adds to the permittivity at 0 Hz: static less infinite-frequency.", none,
                     not_negative}),
           required({"relaxation_time", slot::PerAxis{&pole.relaxation_time},
                     "The pole adds strength / (1 + j 2 pi f relaxation_time).", Dimension::time, positive})}};
}

Keys declare_lorentz(LorentzPole& pole) {
  const auto strength_to_frequency = [&pole] {
    for (int axis = 0; axis < 3; ++axis) {
      pole.plasma_frequency[axis] = pole.resonance_frequency[axis] * std::sqrt(pole.plasma_frequency[axis]);
    }
  };
  const Key strength{"strength", slot::PerAxis{&pole.plasma_frequency}, "What the pole adds at 0 Hz: (fp / f0)^2.",
                     none, not_negative};
  return {
      "Lorentz",
      {{"resonance_frequency", slot::PerAxis{&pole.resonance_frequency}, "f0. Zero makes a Drude term.", frequency,
        not_negative},
       required(one_of("weight", {"plasma_frequency", slot::PerAxis{&pole.plasma_frequency},
                                  "fp. The pole adds fp^2 / (f0^2 - f^2 + j f damping).", frequency, not_negative})),
       required(one_of("weight", written_if(false, deriving(strength, strength_to_frequency)))),
       {"damping", slot::PerAxis{&pole.damping}, "The width of the line: a collision rate in 1/s, divided by 2 pi.",
        frequency, not_negative}}};
}

Keys declare_material(Material& material) {
  static constexpr std::string_view models[] = {"auto", "surface", "volume"};
  // A built-in metal that is given a dielectric law of its own loses its conductivity, which is read afterwards.
  const auto law = [&material](Key key) {
    return deriving(std::move(key), [&material] { material.conductivity = {}; });
  };
  return {
      "[materials.NAME]",
      {law({"permittivity", slot::PerAxis{&material.permittivity},
            "Relative permittivity. With poles, that at infinite frequency.", none, positive}),
       law({"debye", list(material.debye, declare_debye), "Relaxations that add to the permittivity."}),
       law({"lorentz", list(material.lorentz, declare_lorentz),
            "Resonances and Drude terms that add to the permittivity."}),
       {"permeability", slot::PerAxis{&material.permeability}, "Relative permeability.", none, positive},
       {"magnetic_lorentz", list(material.magnetic_lorentz, declare_lorentz),
        "Resonances and Drude terms that add to the permeability."},
       {"conductivity", slot::PerAxis{&material.conductivity}, "Electric conductivity.", conductivity, not_negative},
       {"magnetic_conductivity", slot::PerAxis{&material.magnetic_conductivity}, "Magnetic loss.",
        magnetic_conductivity, not_negative},
       {"loss_tangent", &material.loss_tangent, "Dielectric loss, which adds to `conductivity`.", none, not_negative},
       defaulting_to("across the band",
                     {"reference_frequency", &material.reference_frequency,
                      "Where `permittivity` and `loss_tangent` hold. With it they follow a wideband Debye law.",
                      frequency, positive}),
       {"conductor_model", choice(material.conductor_model, models),
        "Whether a surface impedance stands in for the field inside a conductor."},
       defaulting_to("needed for heat", {"thermal_conductivity", slot::OptionalPerAxis{&material.thermal_conductivity},
                                         "Thermal conductivity.", thermal_conductivity, positive}),
       defaulting_to("needed for elasticity and vibration",
                     {"young", &material.young, "Young's modulus.", pressure, positive}),
       defaulting_to("likewise", {"poisson", &material.poisson, "Poisson's ratio.", none, {-1, 0.499, true}}),
       defaulting_to("needed for gravity and vibration",
                     {"density", &material.density, "Mass density.", density, positive})},
      &material.origin};
}

Material& find_or_add(std::map<std::string, Material>& materials, const std::string& name) {
  const auto built_in = metals.find(name);
  return materials.try_emplace(name, built_in == metals.end() ? Material{} : built_in->second).first->second;
}

/// A material's name, and where it is given.
struct Use {
  const std::string& name;
  Origin origin;
};

std::vector<Use> uses_of_materials(const Model& model) {
  std::vector<Use> uses{{model.domain.background, key_origin(model.domain.origin, "background")}};
  for (const Shape& shape : model.shapes) {
    if (!shape.material.empty()) uses.push_back({shape.material, key_origin(shape.origin, "material")});
  }
  for (const MeshRegion& region : model.regions) uses.push_back({region.material, region.origin});
  return uses;
}

/// The keys that a study needs and a material lacks.
Names missing_constants(const Study& study, const Material& material) {
  const bool mechanical = study.kind == StudyKind::elasticity || study.kind == StudyKind::vibration;
  Names missing;
  if (study.kind == StudyKind::heat && !material.thermal_conductivity) missing.emplace_back("thermal_conductivity");
  if (mechanical && !material.young) missing.emplace_back("young");
  if (mechanical && !material.poisson) missing.emplace_back("poisson");
  if ((study.kind == StudyKind::vibration || study.gravity != Vec3{}) && !material.density)
    missing.emplace_back("density");
  return missing;
}

void check_use(const Model& model, const Use& use) {
  const Material& material = find_material(model, use.name, use.origin, {});
  const Names missing = missing_constants(model.study, material);
  if (missing.empty() || use.name == "vacuum") return;
  throw InputError(use.origin,
                   std::format("\"{}\" has no {}, which this study needs.\n{}", use.name, joined(missing, " and no "),
                               use.name == "pec" ? "Use a real metal, such as \"copper\"."
                                                 : std::format("Complete [materials.{}].", use.name)));
}

/// Empty if there is none.
std::string doubt_about(const Material& material, StudyKind kind) {
  constexpr double softest_solid = 1e6, lightest_solid = 25;  // Pa and kg/m3. Steel in MPa, or gold in g/cm3, is less.
  const auto is_drude = [](const LorentzPole& pole) { return std::ranges::min(pole.resonance_frequency) == 0; };
  const bool conducts = std::ranges::max(material.conductivity) > 0 || std::ranges::any_of(material.lorentz, is_drude);
  if (kind == StudyKind::electrostatics && conducts && !is_metal(material))
    return "conducts, but has not the conductivity of a metal, so it is solved as a dielectric without loss.";
  if (kind != StudyKind::elasticity && kind != StudyKind::vibration) return {};
  if (material.young && *material.young < softest_solid)
    return std::format(R"(is as soft as a gel, with young = {} Pa. Write other units out, as "210 GPa".)",
                       *material.young);
  if (material.density && *material.density < lightest_solid)
    return std::format(R"(is as light as a foam, with density = {} kg/m3. Write other units out, as "7.85 g/cm3".)",
                       *material.density);
  return {};
}

void check_poles(const std::vector<LorentzPole>& poles, const Origin& origin) {
  for (std::size_t i = 0; i < poles.size(); ++i) {
    if (poles[i].plasma_frequency != Vec3{}) continue;
    throw InputError(entry_origin(origin, i),
                     "this pole adds nothing.\nGive a plasma_frequency, or both a strength and a resonance_frequency.");
  }
}

}  // namespace

slot::Dictionary dictionary(std::map<std::string, Material>& materials) {
  static constexpr std::string_view fixed[] = {"vacuum", "pec"};
  Names names;
  for (const auto& [name, material] : materials) {
    if (!std::ranges::contains(fixed, name)) names.push_back(name);
  }
  return {names, [&materials](const std::string& name) { return declare_material(find_or_add(materials, name)); },
          fixed};
}

Keys declare(Element& element) {
  static constexpr std::string_view topologies[] = {"parallel", "series"};
  const auto given = std::make_shared<std::optional<Direction>>();
  const Key direction{"direction", &element.direction, "The way that the current flows."};
  return {.title = "[[elements]]",
          .keys = {defaulting_to("`element1`, ...", {"name", &element.name, "Used in messages."}),
                   box_key(element.box, element.parts, "A line, sheet or block whose ends touch the conductors."),
                   selection_key(),
                   parts_key(element.parts),
                   defaulting_to("required, unless each part has one",
                                 written_if(element.parts.empty(),
                                            deriving(direction, [given, &element] { *given = element.direction; }))),
                   {"resistance", &element.resistance, "The resistor.", resistance, not_negative},
                   {"inductance", &element.inductance, "The inductor.", inductance, not_negative},
                   {"capacitance", &element.capacitance, "The capacitor.", capacitance, not_negative},
                   {"topology", choice(element.topology, topologies), "How those that are given are joined."},
                   {"end_caps", &element.end_caps, "Whether metal covers both end faces of the box."}},
          .origin = &element.origin,
          .finish = [given, &element] { finish_gaps(element.box, *given, element.parts, element.origin); }};
}

void add_used_metals(Model& model) {
  const auto use = [&](const std::string& name) {
    if (metals.contains(name)) find_or_add(model.materials, name);
  };
  for (const Use& used : uses_of_materials(model)) use(used.name);
  for (const auto& pair : model.domain.walls) {
    for (const Wall& wall : pair) {
      if (wall.kind == WallKind::metal) use(wall.material);
    }
  }
}

Names material_names(const Model& model) {
  Names names;
  for (const auto& [name, material] : model.materials) names.push_back(name);
  for (const auto& [name, material] : metals) {
    if (!model.materials.contains(name)) names.push_back(name);
  }
  return names;
}

void warn_of_doubtful_materials(Model& model) {
  const std::vector<Use> uses = uses_of_materials(model);
  for (const auto& [name, material] : model.materials) {
    const std::string doubt = doubt_about(material, model.study.kind);
    if (doubt.empty() || !std::ranges::contains(uses, name, [](const Use& use) { return use.name; })) continue;
    model.warnings.push_back({"material-doubtful", std::format("{}\"{}\" {}", material.origin.prefix(), name, doubt)});
  }
}

void check_materials(const Model& model) {
  if (!has_waves(model.study.kind)) {
    for (const Use& use : uses_of_materials(model)) check_use(model, use);
  }
  for (const auto& [name, material] : model.materials) {
    check_poles(material.lorentz, key_origin(material.origin, "lorentz"));
    check_poles(material.magnetic_lorentz, key_origin(material.origin, "magnetic_lorentz"));
    if (material.conductor_model == ConductorModel::surface && std::ranges::min(material.conductivity) <= 0) {
      throw InputError(
          key_origin(material.origin, "conductor_model"),
          std::format("\"{}\" does not conduct, so it has no surface impedance.\nGive it a conductivity.", name));
    }
  }
}

void check_elements(const Model& model) {
  for (const Element& element : model.elements) {
    check_gaps(model, gaps_of(element), element.name);
    if (element.resistance || element.inductance || element.capacitance) continue;
    throw InputError(
        element.origin,
        std::format("\"{}\" has no value.\nGive it a resistance, an inductance or a capacitance.", element.name));
  }
}

}  // namespace fieldfare
