// Results as CSV: one row of headings, which carry the units, and then the values.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io::csv {

/// The columns of ports that were not excited are left out.
std::string format_s_parameters(const SParameters& network);
std::string format_z_parameters(const SParameters& network);
std::string format_port_modes(const std::vector<PortMode>& modes, const std::vector<double>& frequencies);
std::string format_tdrs(const std::vector<Tdr>& tdrs);
std::string format_outputs(const std::vector<std::pair<std::string, double>>& outputs);
std::string format_modes(const std::vector<Mode>& modes);
/// Each channel has its own column of times, since E and H are sampled half a step apart.
std::string format_traces(const std::vector<Trace>& traces);
std::string format_spectra(const std::vector<Trace>& traces);

}  // namespace fieldfare::io::csv
