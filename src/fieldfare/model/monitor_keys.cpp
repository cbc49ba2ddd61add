#include "fieldfare/model/monitor_keys.hpp"

#include <cmath>
#include <format>
#include <numeric>

#include "fieldfare/model/boundary_keys.hpp"
#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/port_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

double dot(const Vec3& a, const Vec3& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

bool polarised_along_travel(const PlaneWave& wave) {
  return std::abs(dot(wave.polarization, wave.direction)) >
         (1 - 1e-9) * std::sqrt(dot(wave.polarization, wave.polarization));
}

/// Leaves a unit vector across the direction of travel.
void square_polarization(PlaneWave& wave) {
  const double along = dot(wave.polarization, wave.direction);
  if (std::abs(along) < 1e-12 || polarised_along_travel(wave)) return;
  for (int axis = 0; axis < 3; ++axis) {
    wave.polarization[axis] = (wave.polarization[axis] - along * wave.direction[axis]) / std::sqrt(1 - along * along);
  }
}

Key source_name(std::string& name) { return defaulting_to("`source1`, ...", {"name", &name, "Used in messages."}); }
Key monitor_name(std::string& name) { return defaulting_to("`monitor1`, ...", {"name", &name, "Used in results."}); }

Key frequencies_key(std::vector<double>& frequencies, std::string_view otherwise) {
  return defaulting_to(otherwise,
                       {"frequencies", slot::Series{&frequencies}, "Where it is wanted.", frequency, positive});
}

Keys declare_dipole(Dipole& dipole) {
  return {"Dipole source",
          {source_name(dipole.name),
           required({"at", &dipole.at, "Where the short current element is. Its peak moment is 1 A m.", length}),
           {"direction", slot::UnitVector{&dipole.direction}, "The way that the current flows."}},
          &dipole.origin};
}

Keys declare_plane_wave(PlaneWave& wave) {
  return {
      .title = "Plane-wave source",
      .keys = {source_name(wave.name),
               {"direction", slot::UnitVector{&wave.direction}, "The way that the wave travels."},
               {"polarization", slot::UnitVector{&wave.polarization},
                "The way that its electric field of 1 V/m points. Only the part across `direction` counts."},
               defaulting_to("around the shapes", {"box", table(wave.box),
                                                   "Where the wave exists. Outside is only what the model scatters."})},
      .origin = &wave.origin,
      .finish = [&wave] { square_polarization(wave); }};
}

Keys declare_point(PointMonitor& monitor) {
  return {
      "Point monitor",
      {monitor_name(monitor.name), required({"at", &monitor.at, "Where the fields of the study are recorded.", length}),
       only_in(with_waves, {"frequencies", slot::Series{&monitor.frequencies}, "Where its spectrum is wanted.",
                            frequency, not_negative})},
      &monitor.origin};
}

Keys declare_field(FieldMonitor& monitor) {
  return {"Field monitor",
          {monitor_name(monitor.name),
           defaulting_to("the whole domain",
                         {"box", table(monitor.box), "Where the fields are saved for ParaView. It may be flat."}),
           only_in(with_waves, frequencies_key(monitor.frequencies, "the centre of the band"))},
          &monitor.origin};
}

Keys declare_flux(FluxMonitor& monitor) {
  return {"Flux monitor",
          {monitor_name(monitor.name),
           required({"box", table(monitor.box),
                     "Power is counted through a flat box along its positive axis, or out of a solid one."}),
           frequencies_key(monitor.frequencies, "those of the study")},
          &monitor.origin};
}

Keys declare_far_field(FarFieldMonitor& monitor) {
  return {
      "Far-field monitor",
      {monitor_name(monitor.name),
       defaulting_to("around all that radiates",
                     {"box", table(monitor.box), "The surface whose fields are carried to infinity."}),
       frequencies_key(monitor.frequencies, "those of a scattering study, else the centre of the band"),
       defaulting_to(
           "none",
           {"symmetry", &monitor.symmetry,
            "The axes whose `pec` wall is a plane of symmetry, and not a ground plane. A `pmc` wall always is one."}),
       {"angle_step",
        slot::Angle{&monitor.angle_step},
        "Of the pattern, in theta and in phi.",
        none,
        {pi / 720, pi / 2}}},
      &monitor.origin};
}

template <class Part>
void check_optional_box(const Model& model, const Part& part) {
  if (part.box) check_inside(model, *part.box, part.name, key_origin(part.origin, "box"));
}

void check_driven(const Model& model, const Origin& monitor) {
  if (model.study.kind != StudyKind::resonances) return;
  throw InputError(monitor,
                   "a resonances study gives no power to measure.\nRemove this monitor, or change study.kind.");
}

void check_source_kinds(const Model& model) {
  const StudyKind kind = model.study.kind;
  if (!model.plane_waves.empty() && kind != StudyKind::scattering && kind != StudyKind::transient) {
    throw InputError(model.plane_waves.front().origin,
                     "a plane wave drives only a scattering or transient study.\nRemove it, or change study.kind.");
  }
  if (!model.dipoles.empty() && kind == StudyKind::scattering) {
    throw InputError(model.dipoles.front().origin,
                     "a scattering study is driven by plane waves alone.\nRemove this dipole, or change study.kind.");
  }
}

}  // namespace

slot::List source_list(Model& model) {
  return {{only_in(with_waves, entries("dipole", model.dipoles, declare_dipole, "source")),
           only_in(with_waves, entries("plane-wave", model.plane_waves, declare_plane_wave, "source")),
           only_in({StudyKind::heat}, entries("heat", model.heat_sources, declare, "source"))}};
}

slot::List monitor_list(Model& model) {
  return {{entries("point", model.monitors, declare_point, "monitor"),
           entries("field", model.field_monitors, declare_field, "monitor"),
           only_in(with_waves, entries("flux", model.flux_monitors, declare_flux, "monitor")),
           only_in(with_waves, entries("far-field", model.far_fields, declare_far_field, "monitor")),
           only_in(with_waves, entries("tdr", model.tdr_monitors, declare, "monitor"))}};
}

void check_sources(const Model& model) {
  check_source_kinds(model);
  for (const Dipole& dipole : model.dipoles)
    check_inside(model, dipole.at, dipole.name, key_origin(dipole.origin, "at"));
  for (const PlaneWave& wave : model.plane_waves) {
    check_optional_box(model, wave);
    if (!polarised_along_travel(wave)) continue;
    throw InputError(
        key_origin(wave.origin, "polarization"),
        std::format(
            "the electric field of \"{}\" points along its direction of travel.\nGive a polarization across it.",
            wave.name));
  }
}

void check_monitors(const Model& model) {
  for (const PointMonitor& monitor : model.monitors) {
    check_inside(model, monitor.at, monitor.name, key_origin(monitor.origin, "at"));
  }
  for (const FieldMonitor& monitor : model.field_monitors) check_optional_box(model, monitor);
  for (const FarFieldMonitor& monitor : model.far_fields) {
    check_driven(model, monitor.origin);
    check_optional_box(model, monitor);
  }
  for (const FluxMonitor& monitor : model.flux_monitors) {
    check_driven(model, monitor.origin);
    const Origin origin = key_origin(monitor.origin, "box");
    check_inside(model, monitor.box, monitor.name, origin);
    if (flat_axes(monitor.box) < 2) continue;
    throw InputError(
        origin, std::format("\"{}\" has no area for power to pass through.\nGive its box a size on at least two axes.",
                            monitor.name));
  }
}

}  // namespace fieldfare
