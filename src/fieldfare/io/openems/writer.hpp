#pragma once

#include <filesystem>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::openems {

/// Writes what openEMS would for a model from `read_model`: a file for each probe, its spectrum, `et` and `ht`.
/// The folder must exist.
void write_outputs(const Model& model, const Results& results, const std::filesystem::path& folder);

/// The files that `write_outputs` may write.
std::vector<std::string> output_names(const Model& model);

}  // namespace fieldfare::openems
