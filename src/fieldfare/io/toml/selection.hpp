#pragma once

#include <string_view>

#include "fieldfare/model/model.hpp"

namespace fieldfare::io::toml {

/// The box that an `on` names among the model's shapes: "NAME" is a sheet, and "NAME.zmin" a face of a block.
Box selected_box(const Model& model, std::string_view selection, const Origin& origin);

/// The box that these fill side by side, if there is one.
std::optional<Box> filled_box(const std::vector<Box>& boxes);

}  // namespace fieldfare::io::toml
