#include "fieldfare/io/toml/selection.hpp"

#include <algorithm>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/checks.hpp"

namespace fieldfare::io::toml {
namespace {

/// Whether the sides of the geometry's bounds that lie across an axis are faces of it. A negative axis asks for all.
bool has_flat_ends(const Geometry& geometry, int axis) {
  const auto* rod = std::get_if<Cylinder>(&geometry);
  if (rod == nullptr || axis < 0) return std::holds_alternative<Box>(geometry);
  return std::ranges::all_of(std::array{next_axis(axis), next_axis(axis, 2)},
                             [&](int across) { return rod->from[across] == rod->to[across]; });
}

Box box_named(const Model& model, std::string_view name, int axis, const Origin& origin) {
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
  if (count == 1 && has_flat_ends(shape.geometry, axis) && shape.transform.empty() && shape.repeat.empty())
    return bounds(shape.geometry);
  throw InputError(origin,
                   std::format("\"{}\" is not one box or upright cylinder without a transform, so that face is not "
                               "supported yet.\n"
                               "Give `box` instead.",
                               name));
}

}  // namespace

Box selected_box(const Model& model, std::string_view selection, const Origin& origin) {
  constexpr std::array<std::string_view, 6> faces{".xmin", ".xmax", ".ymin", ".ymax", ".zmin", ".zmax"};
  const auto face = std::ranges::find_if(faces, [&](std::string_view name) { return selection.ends_with(name); });
  if (face == faces.end()) {
    const Box box = box_named(model, selection, -1, origin);
    if (flat_axes(box) > 0) return box;
    throw InputError(origin, std::format("\"{0}\" has six faces.\nName one, as \"{0}.zmin\".", selection));
  }
  const auto axis = static_cast<int>(face - faces.begin()) / 2;
  Box box = box_named(model, selection.substr(0, selection.size() - face->size()), axis, origin);
  box.from[axis] = box.to[axis] = (face->ends_with("min") ? box.from : box.to)[axis];
  return box;
}

std::optional<Box> filled_box(const std::vector<Box>& boxes) {
  const Box whole = std::ranges::fold_left(boxes, boxes.front(), hull);
  const auto share = [&](const Box& one, const Box& other) {
    double common = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double run = std::min(one.to[axis], other.to[axis]) - std::max(one.from[axis], other.from[axis]);
      if (whole.from[axis] < whole.to[axis]) common *= std::max(run, 0.0) / (whole.to[axis] - whole.from[axis]);
    }
    return common;
  };
  double filled = 0;
  for (const Box& box : boxes) {
    if (share(box, whole) == 1) return whole;
    filled += share(box, whole);
    for (const Box& earlier : std::span(boxes.data(), &box)) filled -= share(box, earlier);
  }
  return filled >= 1 - place_rounding ? std::optional(whole) : std::nullopt;
}

}  // namespace fieldfare::io::toml
