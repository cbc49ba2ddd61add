// Far fields and flux as CSV. Each row starts with the names of its monitor and its excitation.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::csv {

/// A row for each frequency.
std::string format_far_fields(const std::vector<FarField>& fields);
/// A row for each frequency and direction. A monitor that took many frequencies from its study keeps to the planes
/// xz and yz.
std::string format_patterns(const Model& model, const std::vector<FarField>& fields);
std::string format_fluxes(const std::vector<Flux>& fluxes);

}  // namespace fieldfare::io::csv
