#include "fieldfare/model/port_keys.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "fieldfare/base/text.hpp"
#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/declare.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/gap_keys.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

Names port_names(const Model& model) {
  Names names;
  for (const Port& port : model.ports) names.push_back(port.name);
  return names;
}

const Port& port_named(const Model& model, const std::string& name) {
  return *std::ranges::find(model.ports, name, &Port::name);
}

void check_named(const std::string& name, const Names& known, const Origin& origin) {
  if (std::ranges::contains(known, name)) return;
  throw InputError(origin, std::format("there is no port \"{}\". {}", name,
                                       known.empty() ? "Add a [[ports]] entry." : suggestion(name, known)));
}

void make_coaxial(Port& port) {
  if (flat_axes(port.box) != 1 || !port.parts.empty()) {
    throw InputError(
        key_origin(port.origin, "direction"),
        "a radial port lies across the end of a coaxial line.\nGive it one flat box that covers that end.");
  }
  port.kind = PortKind::wave;
  port.direction = {};
  port.direction_given = false;
  port.impedance_given = true;
}

void check_wave_port(const Model& model, const Port& port) {
  const Origin origin = key_origin(port.origin, "box");
  if (model.study.kind == StudyKind::scattering) {
    throw InputError(
        key_origin(port.origin, "kind"),
        "a wave port in a scattering study is not supported yet.\nUse a lumped port, which is then a load.");
  }
  if (flat_axes(port.box) != 1) {
    throw InputError(origin,
                     std::format("the box of the wave port \"{}\" is not a rectangle.\nMake it flat on one axis, "
                                 "across the line or guide.",
                                 port.name));
  }
  const int axis = port.direction.axis;
  if (port.direction_given && port.box.from[axis] != port.box.to[axis]) {
    throw InputError(key_origin(port.origin, "direction"),
                     std::format("{} lies in the plane of \"{}\".\nA wave port's direction points through its box, "
                                 "into the device.",
                                 axis_names[axis], port.name));
  }
  check_inside(model, port.box, port.name, origin);
}

void check_pairs(const Model& model) {
  const Names ports = port_names(model);
  std::set<std::string_view> paired;
  for (const Pair& pair : model.pairs) {
    for (const auto& [key, name] : {std::pair{"positive", &pair.positive}, {"negative", &pair.negative}}) {
      const Origin origin = key_origin(pair.origin, key);
      check_named(*name, ports, origin);
      if (paired.insert(*name).second) continue;
      throw InputError(origin,
                       std::format("\"{}\" is in a pair already.\nGive each pair two ports of its own.", *name));
    }
    const double first = port_named(model, pair.positive).impedance,
                 second = port_named(model, pair.negative).impedance;
    if (first == second) continue;
    throw InputError(pair.origin,
                     std::format("the ports of \"{}\" have impedances of {} and {} ohm.\nGive both the same.",
                                 pair.name, first, second));
  }
}

void check_excited(const Model& model, const TdrMonitor& monitor, const std::string& port) {
  if (port_named(model, port).excite) return;
  throw InputError(key_origin(monitor.origin, "port"),
                   std::format("\"{}\" is not excited, so no step enters it.\nSet excite = true on it.", port));
}

void check_tdr_monitors(const Model& model) {
  Names known = port_names(model);
  for (const Pair& pair : model.pairs) known.push_back(pair.name);
  for (const TdrMonitor& monitor : model.tdr_monitors) {
    check_named(monitor.port, known, key_origin(monitor.origin, "port"));
    const auto pair = std::ranges::find(model.pairs, monitor.port, &Pair::name);
    const bool paired = pair != model.pairs.end();
    check_excited(model, monitor, paired ? pair->positive : monitor.port);
    if (paired) check_excited(model, monitor, pair->negative);
    if (model.study.kind == StudyKind::s_parameters) continue;
    throw InputError(
        monitor.origin,
        "TDR is worked out from S-parameters.\nSet study.kind = \"s-parameters\", or remove this monitor.");
  }
}

}  // namespace

Keys declare(Port& port) {
  static constexpr std::string_view kinds[] = {"lumped", "wave"};
  const auto impedance_given = [&port] { port.impedance_given = true; };
  const auto direction_given = [&port] { port.direction_given = true; };
  const auto given = std::make_shared<std::optional<Direction>>();
  const auto finish = [given, &port] {
    if (port.kind == PortKind::lumped) finish_gaps(port.box, *given, port.parts, port.origin);
    if (port.direction.sign == radial.sign) make_coaxial(port);
    for (int axis = 0; axis < 3 && !port.direction_given; ++axis) {
      if (port.box.from[axis] == port.box.to[axis]) port.direction.axis = axis;
    }
  };
  const Key across{"direction", &port.direction,
                   "From the reference conductor to the signal conductor. `radial`, at the end of a coaxial line, "
                   "makes it a wave port."};
  const Key inwards{"direction", &port.direction, "Through the box, into the device."};
  const Key reference{"impedance", &port.impedance, "What its S-parameters are renormalised to.", resistance, positive};
  return {
      .title = "[[ports]]",
      .keys =
          {deriving({"kind", choice(port.kind, kinds),
                     "A source with a resistance between two conductors, or the modes of a cross-section."},
                    [&port] { port.direction_given = port.kind == PortKind::lumped; }),
           defaulting_to("`port1`, ...", {"name", &port.name, "Used in results."}),
           box_key(port.box, port.parts,
                   "Lumped: a line, sheet or block whose ends touch the conductors. Wave: the flat cross-section."),
           selection_key(),
           only_for("lumped", parts_key(port.parts)),
           {"excite", &port.excite, "If false, the port only terminates and listens, which saves a run."},
           only_for("lumped", defaulting_to("required, unless each part has one",
                                            written_if(port.parts.empty(),
                                                       deriving(across, [given, &port] { *given = port.direction; })))),
           only_for("lumped", {"impedance", &port.impedance, "Its resistance, and the reference of its S-parameters.",
                               resistance, positive}),
           only_for("wave", defaulting_to("inwards, on a face of the domain",
                                          written_if(port.direction_given, deriving(inwards, direction_given)))),
           only_for("wave", defaulting_to("50 for a line; a hollow guide keeps that of its mode",
                                          written_if(port.impedance_given, deriving(reference, impedance_given)))),
           only_for(
               "wave",
               {"modes", &port.modes, "How many modes it carries. Each is a row and a column of S.", none, {1, 16}}),
           only_for("wave",
                    {"deembed", &port.deembed, "Moves the reference plane this far towards the device.", length})},
      .origin = &port.origin,
      .finish = finish};
}

Keys declare(Pair& pair) {
  return {
      "[[pairs]]",
      {defaulting_to("`pair1`, ...", {"name", &pair.name, "Used in results."}),
       required({"positive", slot::PortName{&pair.positive}, "The port that is positive in the differential mode."}),
       required({"negative", slot::PortName{&pair.negative}, "The other port."})},
      &pair.origin};
}

Keys declare(TdrMonitor& monitor) {
  return {
      "TDR monitor",
      {defaulting_to("`monitor1`, ...", {"name", &monitor.name, "Used in results."}),
       required(
           {"port", slot::PortName{&monitor.port}, "The port, or the pair, whose impedance is wanted against time."}),
       defaulting_to("the shortest that the band allows",
                     {"rise_time", &monitor.rise_time, "Of the step, from 10% to 90%.", Dimension::time, positive})},
      &monitor.origin};
}

void name_numbered_ports(Model& model) {
  const auto resolve = [&](std::string& name) {
    if (std::ranges::contains(model.ports, name, &Port::name) || std::ranges::contains(model.pairs, name, &Pair::name))
      return;
    for (std::size_t i = 0; i < model.ports.size(); ++i) {
      if (name != std::to_string(i + 1)) continue;
      name = model.ports[i].name;
      return;
    }
  };
  for (Pair& pair : model.pairs) {
    resolve(pair.positive);
    resolve(pair.negative);
  }
  for (TdrMonitor& monitor : model.tdr_monitors) resolve(monitor.port);
}

void check_ports(const Model& model) {
  for (const Port& port : model.ports) {
    if (port.kind == PortKind::wave) {
      check_wave_port(model, port);
    } else {
      check_gaps(model, gaps_of(port), port.name);
    }
  }
  check_pairs(model);
  check_tdr_monitors(model);
}

}  // namespace fieldfare
