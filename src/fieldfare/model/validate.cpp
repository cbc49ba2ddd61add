#include "fieldfare/model/validate.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/model/boundary_keys.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/domain_keys.hpp"
#include "fieldfare/model/material_keys.hpp"
#include "fieldfare/model/method.hpp"
#include "fieldfare/model/monitor_keys.hpp"
#include "fieldfare/model/port_keys.hpp"
#include "fieldfare/model/shape_keys.hpp"

namespace fieldfare {
namespace {

std::optional<double> first_out_of_range(const Key& key) {
  std::optional<double> fault;
  const auto test = [&](std::span<const double> numbers) {
    for (const double number : numbers) {
      if (!fault && !key.range.holds(number)) fault = number;
    }
  };
  std::visit(
      Overloaded{[&](int* value) { test({{static_cast<double>(*value)}}); }, [&](double* value) { test({value, 1}); },
                 [&]<class Number>(std::optional<Number>* value) {
                   if (*value) test({{static_cast<double>(**value)}});
                 },
                 [&](Vec3* value) { test(*value); },
                 [&](std::vector<Vec2>* points) { std::ranges::for_each(*points, test); },
                 [&](std::vector<Vec3>* points) { std::ranges::for_each(*points, test); },
                 [&](const slot::PerAxis& slot) { test(*slot.value); },
                 [&](const slot::OptionalPerAxis& slot) {
                   if (*slot.value) test(**slot.value);
                 },
                 [&](const slot::UnitVector& slot) { test(*slot.value); },
                 [&](const slot::OptionalUnitVector& slot) { test(slot.value->value_or(Vec3{})); },
                 [&](const slot::Angle& slot) { test({slot.value, 1}); },
                 [&](const slot::Series& slot) { test(*slot.values); }, [](const auto&) {}},
      key.slot);
  return fault;
}

void check_ranges(const Model& model, Keys declared, const Origin& path) {
  const Keys table = applicable(std::move(declared), model.study.kind);
  const Origin& origin = table.origin && !table.origin->key.empty() ? *table.origin : path;
  for (const Key& key : table.keys) {
    if (const auto* inner = std::get_if<slot::Table>(&key.slot)) {
      if (inner->present && key.written) check_ranges(model, inner->open(), key_origin(origin, key.name));
    } else if (const auto* list = std::get_if<slot::List>(&key.slot)) {
      const Origin at = key_origin(origin, key.name);
      for (const slot::Entries& entries : list->kinds) {
        for (std::size_t i = 0; i < entries.size; ++i) check_ranges(model, entries.open(i), entry_origin(at, i));
      }
    } else if (const auto* named = std::get_if<slot::Dictionary>(&key.slot)) {
      const Origin at = key_origin(origin, key.name);
      for (const auto name : named->names) check_ranges(model, named->open(std::string(name)), key_origin(at, name));
    } else if (key.written && first_out_of_range(key)) {
      validate_range(model, key, key_origin(origin, key.name));
    }
  }
}

void check_wave_study(const Model& model) {
  const Study& study = model.study;
  if (model.time_domain.signal) return;  // The model brings its own waveform and sources.
  const auto has_band = [](const auto& part) { return !part.frequencies.empty() && part.frequencies.back() > 0; };
  const auto any_band = [&](const auto&... lists) { return (std::ranges::any_of(lists, has_band) || ...); };
  const Origin band = key_origin(study.origin, "frequencies");
  constexpr std::string_view example = R"({ from = "1 GHz", to = "3 GHz" })";
  if (study.kind == StudyKind::resonances) {
    if (study.frequencies.size() < 2 && !study.count) {
      throw InputError(
          band, std::format("there is no band to look for modes in.\nGive one, as {}, or give study.count.", example));
    }
  } else if (!has_band(study) &&
             !(study.kind == StudyKind::transient &&
               any_band(model.monitors, model.field_monitors, model.flux_monitors, model.far_fields))) {
    throw InputError(band, std::format("there is no frequency above 0 Hz.\nGive a band, as {}.", example));
  }
  const bool port_excited = std::ranges::any_of(model.ports, &Port::excite);
  if (study.kind == StudyKind::s_parameters && !port_excited) {
    throw InputError(key_origin(study.origin, "kind"), model.ports.empty()
                                                           ? "S-parameters need a port.\nAdd a [[ports]] entry."
                                                           : "no port is excited.\nSet excite = true on at least one.");
  }
  if (study.kind == StudyKind::transient && !port_excited && model.dipoles.empty() && model.plane_waves.empty() &&
      model.time_domain.sources.empty()) {
    throw InputError(key_origin(study.origin, "kind"),
                     "nothing drives this model.\nAdd a [[sources]] entry or an excited port.");
  }
  if (study.kind == StudyKind::scattering && model.plane_waves.empty()) {
    throw InputError(key_origin(study.origin, "kind"),
                     "there is no wave to scatter.\nAdd a [[sources]] entry with kind = \"plane-wave\".");
  }
}

/// Ports, pairs and monitors are told apart by name in the results.
void check_names(const Model& model) {
  std::set<std::string_view> taken;
  const auto claim = [&](const auto& part) {
    if (part.name.empty())
      throw InputError(key_origin(part.origin, "name"), "the name is empty.\nGive one, or leave the key out.");
    if (part.name == "pulse" && model.study.kind == StudyKind::transient && !model.time_domain.signal) {
      throw InputError(key_origin(part.origin, "name"),
                       "a transient study records its own signal as \"pulse\".\nChoose another name.");
    }
    if (taken.insert(part.name).second) return;
    throw InputError(
        key_origin(part.origin, "name"),
        std::format("another port, pair, wave or monitor is also named \"{}\".\nGive each its own name.", part.name));
  };
  std::ranges::for_each(model.ports, claim);
  std::ranges::for_each(model.pairs, claim);
  if (model.study.kind == StudyKind::scattering) std::ranges::for_each(model.plane_waves, claim);
  std::ranges::for_each(model.monitors, claim);
  std::ranges::for_each(model.field_monitors, claim);
  std::ranges::for_each(model.flux_monitors, claim);
  std::ranges::for_each(model.far_fields, claim);
  std::ranges::for_each(model.tdr_monitors, claim);
}

}  // namespace

void validate_range(const Model& model, const Key& key, const Origin& origin) {
  const auto fault = first_out_of_range(key);
  if (!fault) return;
  if (!std::isfinite(*fault))
    throw InputError(origin, std::format("the value is {}, but it must be a finite number.", *fault));
  if (std::holds_alternative<slot::Angle>(key.slot)) {
    throw InputError(
        origin, std::format("the value is {:.6g} deg, but it must be {}.", *fault * 180 / pi, key.describe_range()));
  }
  const std::string value =
      key.dimension == Dimension::length ? describe_length(model, *fault) : with_prefix(*fault, key.dimension, 9);
  throw InputError(origin, std::format("the value is {}, but it must be {}.", value, key.describe_range()));
}

void validate(const Model& model) {
  Model copy = model;  // Keys bind to members that they could change.
  check_ranges(model, keys_of(copy), {});
  check_method(model, key_origin(model.study.origin, "method"));
  if (has_waves(model.study.kind)) check_wave_study(model);
  check_shapes(model);
  if (!has_waves(model.study.kind)) {
    check_mesh(model);
    check_boundaries(model);
  }
  check_domain(model);
  check_grid(model);
  check_names(model);
  check_ports(model);
  check_monitors(model);
  if (!model.time_domain.conventions.strict_conductors) return;  // Parts that do nothing are then a warning.
  check_materials(model);
  check_elements(model);
  check_sources(model);
}

}  // namespace fieldfare
