// The sections of the report, as HTML. Each is empty if the results have nothing for it.
#pragma once

#include <string>

#include "fieldfare/post/results.hpp"

namespace fieldfare::io::report {

/// S-parameters, mixed mode, TDR and the modes of wave ports.
std::string network_sections(const Results& results);
/// Far fields and flux.
std::string radiation_sections(const Results& results);

}  // namespace fieldfare::io::report
