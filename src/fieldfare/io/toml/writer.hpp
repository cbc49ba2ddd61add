#pragma once

#include <optional>
#include <string>

#include "fieldfare/model/key.hpp"

namespace fieldfare::io::toml {

/// Whether the format can say all that the model does. It has no keys for what is in `Model::time_domain`.
bool can_format(const Model& model);

/// Moves the grid lines and the domain's box by rounding errors, to where they are short numbers in the model's unit.
void round_grid(Model& model);

/// The model with every default written out. It reads back to the same bits.
std::string format_model(Model model);

/// A key's value as it would stand after `=`; nothing if it has none.
std::optional<std::string> format_value(const Key& key, const Unit& length_unit, StudyKind study = {});

}  // namespace fieldfare::io::toml
