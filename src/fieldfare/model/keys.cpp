// The top level of a model, and its study. Every key is declared once; docs/model.md is generated from them.
#include <algorithm>

#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/domain_keys.hpp"
#include "fieldfare/model/material_keys.hpp"
#include "fieldfare/model/monitor_keys.hpp"
#include "fieldfare/model/port_keys.hpp"
#include "fieldfare/model/shape_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

Keys declare_study(Study& study) {
  static constexpr std::string_view kinds[] = {"s-parameters", "transient", "resonances", "scattering"};
  static constexpr std::string_view later_kinds[] = {"electrostatics", "magnetostatics", "heat", "elasticity",
                                                     "vibration"};
  static constexpr std::string_view methods[] = {"auto", "fdtd"}, later_methods[] = {"fem", "grid"};
  static constexpr std::string_view later[] = {"order", "solver_tolerance", "gravity"};
  return {"[study]",
          {required({"kind", choice(study.kind, kinds, later_kinds), "What to find."}),
           {"method", choice(study.method, methods, later_methods), "The engine. `auto` is FDTD."},
           {"frequencies", slot::Series{&study.frequencies},
            "Where results are wanted; the band to excite; or where to look for modes.", frequency, not_negative},
           only_for("resonances",
                    defaulting_to("all in the band",
                                  {"count", &study.count, "How many modes to report, from the lowest up.", none, {1}})),
           defaulting_to("until converged",
                         {"steps", &study.steps, "A fixed number of steps for each excitation.", none, {1}}),
           {"tolerance",
            &study.tolerance,
            "When to stop: the error left, absolute for S-parameters and else relative.",
            none,
            {0, 0.5, true}}},
          &study.origin,
          later};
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
  static constexpr std::string_view later[] = {"mesh", "regions", "boundaries", "interfaces", "sweep"};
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
               {"domain", table(model.domain, declare), "The space and its walls."},
               {"grid", table(model.grid, declare), "How finely the space is divided."},
               {"shapes", list(model.shapes, declare), "The structure. A later shape wins."},
               {"ports", list(model.ports, declare, "port"), "Numbered in file order."},
               {"pairs", list(model.pairs, declare, "pair"), "Ports taken two at a time, for mixed-mode results."},
               {"elements", list(model.elements, declare, "element"), "Lumped resistors, inductors and capacitors."},
               {"sources", source_list(model), "Drive a transient, resonances or scattering study."},
               {"monitors", monitor_list(model), "What to record besides the study's own result."},
               {"outputs", &model.outputs, "Named [figures](outputs.md), worked out from the results."}},
      .unsupported = later,
      .finish = [&model] {
        add_used_metals(model);
        name_numbered_ports(model);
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
