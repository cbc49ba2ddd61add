#include "fieldfare/fdtd/ports/terminals.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/ports/feed.hpp"
#include "fieldfare/fdtd/ports/mode_terminal.hpp"
#include "fieldfare/fdtd/ports/widening.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"

namespace fieldfare::fdtd {
namespace {

class LumpedTerminal : public Terminal {
 public:
  LumpedTerminal(const Port& its_port, const PlacedPort& placed, double timestep)
      : Terminal(its_port, its_port.name), timestep_(timestep) {
    probes = {placed.voltage};
    feeds = {{placed.waveform, one_watt_source(port)}};
  }

  [[nodiscard]] WaveReading reading(double frequency) const override {
    // The port's resistor sees the mean of two successive voltages.
    return {{power_waves(0, std::cos(pi * frequency * timestep_), port.impedance)},
            power_waves(one_watt_source(port), 0, port.impedance),
            port.impedance};
  }

 private:
  double timestep_;
};

std::string hertz(double frequency) { return with_prefix(frequency, Dimension::frequency, 4); }

void require_wave(const CrossSection& section, const BandModes& modes, const Band& band) {
  const double cut_off = modes.modes.front().cut_off().value_or(0);
  if (cut_off * (1 + cut_off_margin) < band.to) return;
  throw InputError(std::format(
      "{} carries no wave up to {}: it is a hollow guide that is cut off below {}.\nFor a line, the signal conductor "
      "must "
      "run through the port's plane and keep clear of the sides of its box. For a guide, check the size and the band.",
      section.plane.label(), hertz(band.to), hertz(cut_off)));
}

void report_modes(const CrossSection& section, const BandModes& modes, const Band& band,
                  std::vector<Warning>& warnings) {
  const auto warn = [&](const char* code, const std::string& text) {
    warnings.push_back({code, section.plane.label() + text});
  };
  for (std::size_t mode = 0; mode < modes.modes.size(); ++mode) {
    const std::optional<double> cut_off = modes.modes[mode].cut_off();
    if (!cut_off || *cut_off * (1 + cut_off_margin) < band.from) continue;
    warn("cut-off",
         std::format(" has its mode {} cut off below {}. There it carries no power, and within {:g}% of that "
                     "frequency its results are not held to the tolerance.",
                     mode + 1, hertz(*cut_off), 100 * cut_off_margin));
  }
  if (modes.next_cut_off && *modes.next_cut_off < band.to) {
    warn("more-modes",
         std::format(" carries a further mode above {}. Power that reaches it in that mode is missing from S. "
                     "Raise its `modes` to see it.",
                     hertz(*modes.next_cut_off)));
  }
  if (modes.ambiguous) {
    warn("more-modes",
         " holds more signal conductors than it has modes, so some of their power is missing from S. Give it "
         "one mode for each, or give each a port of its own.");
  }
  if (!modes.smooth) {
    warn("port-mode",
         " has a mode that changes abruptly within the band, where it mixes with a mode of the box. Make "
         "the box smaller than half a wavelength.");
  }
  if (modes.beyond_rim > (modes.rimless ? 0.1 : 0.05)) {
    warn("small-port",
         std::format(" is so small that about {:.0f}% of its line's power flows outside it, so its results may "
                     "be wrong by as much. Make its box larger.",
                     100 * modes.beyond_rim));
  }
  if (section.guide.open && !modes.modes.front().is_line()) {
    warn("port-mode",
         " has no signal conductor, and metal does not enclose it. It is taken as a hollow guide whose walls "
         "are the sides of its box. Let the box cover the whole guide or line.");
  }
}

}  // namespace

Terminals::Terminals(const Model& model, Discretisation& discretisation, const Band& band,
                     std::vector<Warning>& warnings) {
  solve_wave_ports(model, discretisation, band);
  if (!wave_ports_.empty()) {
    const Band asked{model.study.frequencies.front(), model.study.frequencies.back()};
    FeedBuilder feeds(discretisation.scheme);
    for (const WavePort& wave : wave_ports_) {
      require_wave(wave.section, *wave.modes, asked);
      report_modes(wave.section, *wave.modes, asked, warnings);
      feeds.add(wave.port, wave.section, *wave.modes, band);
    }
    discretisation.scheme.media = std::move(feeds).release();
  }

  auto lumped = discretisation.ports.begin();
  auto wave = wave_ports_.begin();
  for (const Port& port : model.ports) {
    if (port.kind == PortKind::lumped) {
      terminals_.push_back(std::make_unique<LumpedTerminal>(port, *lumped++, discretisation.scheme.timestep));
      continue;
    }
    for (int mode = 0; mode < port.modes; ++mode) {
      terminals_.push_back(
          std::make_unique<ModeTerminal>(port, port.modes == 1 ? port.name : std::format("{}:{}", port.name, mode + 1),
                                         wave->section, *wave->modes, *wave->line_modes, mode, band, discretisation));
    }
    ++wave;
  }
  for (const auto& terminal : terminals_)
    probes_.insert(probes_.end(), terminal->probes.begin(), terminal->probes.end());
}

const Terminals::Solved& Terminals::solve(CrossSection section, int count, const Band& band) {
  Solved& solved = solved_.emplace_back(Solved{std::move(section), {}});
  const auto twin = std::ranges::find_if(solved_, [&](const Solved& other) {
    return other.modes && std::ssize(other.modes->modes) == count && other.section.matches(solved.section);
  });
  solved.modes =
      twin != solved_.end() ? twin->modes : std::make_shared<BandModes>(solve_modes(solved.section, count, band));
  return solved;
}

void Terminals::solve_wave_ports(const Model& model, const Discretisation& discretisation, const Band& band) {
  const YeeGrid grid(model);
  for (const Port& port : model.ports) {
    if (port.kind != PortKind::wave) continue;
    const CrossSection drawn(PortPlane(model, port, grid, discretisation.scheme), discretisation, band.to);
    const std::optional<PortPlane> wider = widened_plane(drawn, port.modes, band.to);
    const Solved& line = solve(wider ? CrossSection(*wider, discretisation, band.to) : drawn, port.modes, band);
    // Inside the domain the port has a cap, which is part of the structure and must stay as it is drawn.
    const Solved& fed = wider && !drawn.plane.on_outer_face() ? solve(drawn, port.modes, band) : line;
    wave_ports_.push_back({port, fed.section, fed.modes, line.modes});
  }
}

double Terminals::uncertainty() const {
  double largest = 0;
  for (const WavePort& wave : wave_ports_)
    largest = std::max(largest, wave.modes->rimless ? wave.modes->beyond_rim / 4 : 0);
  return largest;
}

Index Terminals::number_of(const std::string& port) const {
  return std::ranges::find_if(terminals_, [&](const auto& terminal) { return terminal->port.name == port; }) -
         terminals_.begin();
}

}  // namespace fieldfare::fdtd
