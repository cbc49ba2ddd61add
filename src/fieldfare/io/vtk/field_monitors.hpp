#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::vtk {

/// Gives `put` a file for each field monitor, excitation and frequency, such as `field-slice-port1-2.4GHz.vtr`.
/// It holds the vectors E_real and E_imag, the scalar E_abs, and the same for H, on coordinates in metres.
/// A study without waves has one file for each monitor, with all its excitations: `field-slice.vtu` or `.vtr`.
void format_field_monitors(const Model& model, const Results& results,
                           const std::function<void(std::string_view name, const std::string& bytes)>& put);

}  // namespace fieldfare::io::vtk
