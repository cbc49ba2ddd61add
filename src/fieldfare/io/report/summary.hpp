// A run in a few lines of plain text, for the report and for the terminal.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io::report {

struct Fact {
  std::string label;
  std::string value;
};

/// One sentence on whether the results have converged.
std::string verdict(const RunSummary& run);
/// The range of each S-parameter over the band.
std::vector<Fact> network_facts(const SParameters& network);
std::vector<Fact> mode_facts(const std::vector<Mode>& modes);
/// The grid, the device and the time taken.
std::vector<Fact> run_facts(const Results& results);

}  // namespace fieldfare::io::report
