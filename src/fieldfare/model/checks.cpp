#include "fieldfare/model/checks.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/key.hpp"
#include "fieldfare/model/material_keys.hpp"

namespace fieldfare {
namespace {

std::optional<Vec2> fixed_span(const Model& model, int axis) {
  if (const auto& lines = model.grid.lines[axis]; !lines.empty()) return Vec2{lines.front(), lines.back()};
  if (const auto& box = model.domain.box) return Vec2{box->from[axis], box->to[axis]};
  return std::nullopt;
}

}  // namespace

const Material& find_material(const Model& model, const std::string& name, const Origin& table, std::string_view key) {
  if (const auto found = model.materials.find(name); found != model.materials.end()) return found->second;
  throw InputError(key_origin(table, key),
                   std::format("there is no material \"{}\". {}", name, suggestion(name, material_names(model))));
}

void check_inside(const Model& model, const Vec3& point, const std::string& name, const Origin& origin) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto span = fixed_span(model, axis);
    if (!span) continue;
    const auto [low, high] = *span;
    if (std::abs(point[axis] - std::clamp(point[axis], low, high)) <= place_rounding * (high - low)) continue;
    throw InputError(origin, std::format("{0} = {1} is outside the domain, which spans {0} = {2} to {3}.\n"
                                         "Move \"{4}\" inside, or enlarge the domain.",
                                         axis_names[axis], describe_length(model, point[axis]),
                                         describe_length(model, low), describe_length(model, high), name));
  }
}

void check_inside(const Model& model, const Box& box, const std::string& name, const Origin& origin) {
  for (const Vec3& corner : {box.from, box.to}) check_inside(model, corner, name, origin);
}

void check_gaps(const Model& model, const std::vector<Gap>& gaps, const std::string& name) {
  for (const Gap& gap : gaps) {
    const Origin origin = key_origin(gap.origin, "box");
    const int axis = gap.direction.axis;
    if (gap.box.from[axis] >= gap.box.to[axis]) {
      throw InputError(origin, std::format("\"{}\" has no length along its direction, {}.\nStretch its box from one "
                                           "conductor to the other, or change its direction.",
                                           name, axis_names[axis]));
    }
    check_inside(model, gap.box, name, origin);
    const auto repeats = [&](const Gap& other) { return other.box.from == gap.box.from && other.box.to == gap.box.to; };
    if (std::any_of(gaps.data(), &gap, repeats))
      throw InputError(origin, std::format("\"{}\" has this part twice.\nRemove one, or move it.", name));
  }
}

int flat_axes(const Box& box) {
  return (box.from[0] == box.to[0]) + (box.from[1] == box.to[1]) + (box.from[2] == box.to[2]);
}

}  // namespace fieldfare
