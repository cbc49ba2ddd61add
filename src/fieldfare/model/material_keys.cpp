#include "fieldfare/model/material_keys.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/gap_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

/// In S/m, at room temperature.
const std::map<std::string, double> metal_conductivities{{"aluminium", 3.77e7}, {"copper", 5.8e7}, {"gold", 4.1e7}};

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
  static constexpr std::string_view later[] = {"thermal_conductivity", "young", "poisson", "density"};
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
        "Whether a surface impedance stands in for the field inside a conductor."}},
      &material.origin,
      later};
}

Material& find_or_add(std::map<std::string, Material>& materials, const std::string& name) {
  const auto [entry, added] = materials.try_emplace(name);
  const auto metal = metal_conductivities.find(name);
  if (added && metal != metal_conductivities.end()) entry->second.conductivity.fill(metal->second);
  return entry->second;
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
    if (metal_conductivities.contains(name)) find_or_add(model.materials, name);
  };
  use(model.domain.background);
  for (const Shape& shape : model.shapes) use(shape.material);
  for (const auto& pair : model.domain.walls) {
    for (const Wall& wall : pair) {
      if (wall.kind == WallKind::metal) use(wall.material);
    }
  }
}

Names material_names(const Model& model) {
  Names names;
  for (const auto& [name, material] : model.materials) names.push_back(name);
  for (const auto& [name, value] : metal_conductivities) {
    if (!model.materials.contains(name)) names.push_back(name);
  }
  return names;
}

void check_materials(const Model& model) {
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
