#pragma once

#include <filesystem>

#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

/// An openEMS file as a transient study with openEMS's conventions. Throws InputError, with the line, for a file
/// that is wrong or that needs a feature we lack.
Model read_model(const std::filesystem::path& file);

}  // namespace fieldfare::openems
