// The top level of a model, and its study. Every key is declared once; docs/model.md is generated from them.
#include <algorithm>

#include "fieldfare/model/boundary_keys.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/domain_keys.hpp"
#include "fieldfare/model/material_keys.hpp"
#include "fieldfare/model/method.hpp"
#include "fieldfare/model/monitor_keys.hpp"
#include "fieldfare/model/port_keys.hpp"
#include "fieldfare/model/shape_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

Keys declare_study(Study& study) {
  using enum StudyKind;
  static constexpr std::string_view later_kinds[] = {"magnetostatics"};
  constexpr Studies with_band{s_parameters, transient, resonances, scattering, vibration};
  const auto set_tolerance = [&study] {
    if (!has_waves(study.kind)) study.tolerance = 0.02;
  };
  return {"[study]",
          {required(deriving({"kind", choice(study.kind, study_names, later_kinds), "What to find."}, set_tolerance)),
           {"method", choice(study.method, method_names),
            "The engine. `auto` is `fdtd` for waves, and else `fem`. `grid` is for electrostatics."},
           only_in(with_band, {"frequencies", slot::Series{&study.frequencies},
                               "Where results are wanted; the band to excite; or where to look for modes.", frequency,
                               not_negative}),
           only_in({resonances, vibration},
                   defaulting_to("all in the band; 6 vibrations",
                                 {"count", &study.count, "How many modes to report, from the lowest up.", none, {1}})),
           only_in(with_waves,
                   defaulting_to("until converged",
                                 {"steps", &study.steps, "A fixed number of steps for each excitation.", none, {1}})),
           defaulting_to("`0.001` with waves, else `0.02`",
                         {"tolerance",
                          &study.tolerance,
                          "Absolute for S-parameters, and else relative. With waves, the error left when the run "
                          "stops. Without, the estimated error above which it warns.",
                          none,
                          {0, 0.5, true}}),
           only_in(without_waves, written_if(study.method != Method::grid,
                                             {"order", &study.order, "Of the finite elements.", none, {1, 3}})),
           only_in(without_waves, defaulting_to("by the study", {"solver_tolerance",
                                                                 &study.solver_tolerance,
                                                                 "The relative residual at which the iterations stop.",
                                                                 none,
                                                                 {0, 0.01, true}})),
           only_in({elasticity}, {"gravity", &study.gravity, "Loads the body with its own weight, as `[0, 0, -9.81]`.",
                                  acceleration})},
          &study.origin};
}

void count_vibrations(Study& study) {
  if (study.kind != StudyKind::vibration || study.count) return;
  if (study.frequencies.size() > 1) {
    throw InputError(
        key_origin(study.origin, "frequencies"),
        "a vibration study finds a number of modes above the lowest frequency, not all in a band.\nGive study.count.");
  }
  study.count = default_vibration_modes;
}

slot::Choice length_unit(Model& model) {
  static constexpr std::string_view units[] = {"m", "cm", "mm", "um", "nm", "in", "mil"};
  return {units, static_cast<std::size_t>(std::ranges::find(units, model.length_unit) - units),
          [&model](std::size_t index) {
            model.length_unit = units[index];
            model.metres_per_unit = find_unit(units[index])->size();
          }};
}

}  // namespace

Keys keys_of(Model& model) {
  static constexpr std::string_view later[] = {"interfaces", "sweep"};
  // A reader merges the included files before it reads any key, so a model holds none.
  const Key include{"include", static_cast<std::vector<std::string>*>(nullptr),
                    "Files that are merged in first, so that studies can share a geometry."};
  return {
      .title = "Top level",
      .keys = {{"format", &model.format, "The version of this file format.", none, {1, 1}},
               {"title", &model.title, "Heads the report."},
               {"length_unit", length_unit(model), "The unit of lengths that carry none."},
               defaulting_to("none", written_if(false, include)),
               {"parameters", &model.parameters, "Named numbers for expressions; `--set` overrides them."},
               required({"study", table(model.study, declare_study), "What to solve for."}),
               {"materials", dictionary(model.materials), "Materials besides the built-in ones."},
               {"domain", slot::Table{[&model] { return declare_domain(model); }}, "The space and its walls."},
               only_in(electromagnetic, written_if(model.study.method != Method::fem,
                                                   {"grid", table(model.grid, declare),
                                                    "How finely `fdtd` and `grid` divide the space."})),
               only_in(without_waves, written_if(model.study.method != Method::grid,
                                                 {"mesh", table(model.mesh, declare),
                                                  "The mesh of `fem`: a file, or how finely to divide the shapes."})),
               only_in(without_waves,
                       {"regions", &model.regions,
                        R"(The material of each volume group of the mesh file, as `"left block" = "copper"`.)"}),
               {"shapes", list(model.shapes, declare), "The structure. A later shape wins."},
               only_in(without_waves, {"boundaries", list(model.boundaries, declare),
                                       "Conductors, temperatures, supports and loads."}),
               only_in(with_waves, {"ports", list(model.ports, declare, "port"), "Numbered in file order."}),
               only_in(with_waves, {"pairs", list(model.pairs, declare, "pair"),
                                    "Ports taken two at a time, for mixed-mode results."}),
               only_in(with_waves, {"elements", list(model.elements, declare, "element"),
                                    "Lumped resistors, inductors and capacitors."}),
               {"sources", source_list(model), "Drive a transient, resonances, scattering or heat study."},
               {"monitors", monitor_list(model), "What to record besides the study's own result."},
               {"outputs", &model.outputs, "Named [figures](outputs.md), worked out from the results."}},
      .unsupported = later,
      .finish = [&model] {
        add_used_metals(model);
        name_numbered_ports(model);
        count_vibrations(model.study);
        name_boundaries(model);
        warn_of_idle_sheets(model);
        warn_of_doubtful_materials(model);
      }};
}

Keys keys_of(Sweep& sweep, const Key& series) {
  static constexpr std::string_view spacings[] = {"linear", "log"};
  return {"Sweep",
          {required({"from", &sweep.from, "The first value.", series.dimension, series.range}),
           defaulting_to("`from` alone", {"to", &sweep.to, "The last value.", series.dimension, series.range}),
           {"points", &sweep.points, "How many values, both ends included.", none, {1, 1e6}},
           {"spacing", choice(sweep.spacing, spacings), "Equal differences, or equal ratios."}}};
}

}  // namespace fieldfare
