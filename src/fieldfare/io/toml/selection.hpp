#pragma once

#include <string_view>

#include "fieldfare/model/model.hpp"

namespace fieldfare::io::toml {

/// The box that an `on` names among the model's shapes: "NAME" is a sheet, and "NAME.zmin" a face of a block.
Box selected_box(const Model& model, std::string_view selection, const Origin& origin);

}  // namespace fieldfare::io::toml
