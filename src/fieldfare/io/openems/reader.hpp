#pragma once

#include <filesystem>

#include "fieldfare/io/openems/options.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

/// The file is missing, is not XML, or holds no openEMS model.
class UnreadableFile : public InputError {
 public:
  using InputError::InputError;
};

/// An openEMS file as a transient study with openEMS's conventions. Throws InputError, with the line, for a file
/// that is wrong or that needs a feature we lack.
Model read_model(const std::filesystem::path& file, ReadOptions options = {});

}  // namespace fieldfare::openems
