#include "fieldfare/io/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::report {

std::string verdict(const RunSummary& run) {
  const bool estimated = run.error_estimate && std::isfinite(*run.error_estimate);
  const std::string error =
      estimated ? fmt::format(" Running longer could change the results by about {:.1g}.", *run.error_estimate) : "";
  return (run.converged ? "Converged." : "Not converged: the run ended before its results had settled.") + error;
}

std::vector<Fact> network_facts(const SParameters& network) {
  std::vector<Fact> facts;
  for (const std::size_t from : excited_ports(network)) {
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      const std::vector<Complex> curve = s_curve(network, to, from);
      const auto [least, most] = std::ranges::minmax_element(curve, {}, decibels);
      const auto reading = [&](auto place) {
        return fmt::format("{:.2f} dB at {}", decibels(*place),
                           with_prefix(network.frequencies[place - curve.begin()], Dimension::frequency));
      };
      facts.push_back(
          {s_label(network, to, from),
           curve.size() == 1 ? reading(least) : fmt::format("lowest {}, highest {}", reading(least), reading(most))});
    }
  }
  return facts;
}

std::vector<Fact> mode_facts(const std::vector<Mode>& modes) {
  if (modes.empty()) return {{"Modes", "none in the band"}};
  std::vector<Fact> facts;
  for (const Mode& mode : modes) {
    const std::string loss = mode.q ? fmt::format("Q {:.4g}", *mode.q) : "no loss";
    facts.push_back({fmt::format("Mode {}", facts.size() + 1),
                     fmt::format("{}, {}", with_prefix(mode.frequency, Dimension::frequency, 6), loss)});
  }
  return facts;
}

std::vector<Fact> run_facts(const Results& results) {
  const RunSummary& run = results.run;
  const std::string processor =
      run.device == "gpu" ? "GPU" : fmt::format("CPU, {} thread{}", run.threads, run.threads == 1 ? "" : "s");
  std::vector<Fact> facts{{"Method", fmt::format("{}, {} precision", run.method, name(run.precision))},
                          {"Device", fmt::format("{} ({})", run.device_name, processor)}};
  if (const auto& grid = results.grid) {
    facts.push_back({"Grid", fmt::format("{} x {} x {} = {} cells", grid->lines[0].size(), grid->lines[1].size(),
                                         grid->lines[2].size(), grid->cells)});
    facts.push_back({"Steps", fmt::format("{} of {}", grid->steps, with_prefix(grid->timestep, Dimension::time, 4))});
    facts.push_back(
        {"Speed", fmt::format("{:.3g} Gcell/s, {} schedule", grid->cells_per_second / 1e9, grid->schedule)});
  }
  facts.push_back({"Memory", describe_bytes(static_cast<double>(run.peak_bytes))});
  facts.push_back({"Time", fmt::format("{:.2f} s, of which set-up {:.2f} s and solve {:.2f} s", run.total_seconds,
                                       run.setup_seconds, run.solve_seconds)});
  return facts;
}

}  // namespace fieldfare::io::report
