#include "fieldfare/io/toml/selection.hpp"

#include <algorithm>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/model/checks.hpp"

namespace fieldfare::io::toml {
namespace {

Box box_named(const Model& model, std::string_view name, const Origin& origin) {
  std::vector<std::string_view> names;
  for (const Shape& shape : model.shapes) {
    if (!shape.name.empty()) names.push_back(shape.name);
  }
  const auto count = std::ranges::count(names, name);
  if (count == 0) {
    throw InputError(origin, std::format("there is no shape \"{}\". {}", name,
                                         names.empty() ? "Give `box` instead." : suggestion(name, names)));
  }
  const Shape& shape = *std::ranges::find(model.shapes, name, &Shape::name);
  const auto* box = std::get_if<Box>(&shape.geometry);
  if (count == 1 && box != nullptr && shape.transform.empty() && shape.repeat.empty()) return *box;
  throw InputError(origin,
                   std::format("\"{}\" is not one box without a transform, so its faces are not supported yet.\n"
                               "Give `box` instead.",
                               name));
}

}  // namespace

Box selected_box(const Model& model, std::string_view selection, const Origin& origin) {
  constexpr std::array<std::string_view, 6> faces{".xmin", ".xmax", ".ymin", ".ymax", ".zmin", ".zmax"};
  const auto face = std::ranges::find_if(faces, [&](std::string_view name) { return selection.ends_with(name); });
  if (face == faces.end()) {
    const Box box = box_named(model, selection, origin);
    if (flat_axes(box) > 0) return box;
    throw InputError(origin, std::format("\"{0}\" has six faces.\nName one, as \"{0}.zmin\".", selection));
  }
  Box box = box_named(model, selection.substr(0, selection.size() - face->size()), origin);
  const auto axis = (face - faces.begin()) / 2;
  box.from[axis] = box.to[axis] = (face->ends_with("min") ? box.from : box.to)[axis];
  return box;
}

}  // namespace fieldfare::io::toml
