// The checks that model/shape_keys.hpp declares.
#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/shape_keys.hpp"

namespace fieldfare {
namespace {

constexpr double most_copies = 1e6;

void check_geometry(const Shape& shape) {
  const auto require = [&](bool holds, std::string_view key, const std::string& message) {
    if (!holds) throw InputError(key_origin(shape.origin, key), message);
  };
  const auto require_line = [&](const auto& points, std::string_view key) {
    require(std::ranges::adjacent_find(points, std::not_equal_to{}) != points.end(), key,
            "there is no line to follow.\nGive at least two points that differ.");
  };
  std::visit(
      Overloaded{
          [&](const Cylinder& cylinder) {
            require(
                cylinder.from != cylinder.to, "cylinder",
                "from and to are the same point, so there is no axis.\nMove them apart, or draw a disc as a polygon.");
          },
          [&](const Polygon& polygon) {
            require(polygon.points.size() >= 3, "polygon.points", "a polygon needs at least three points.");
          },
          [&](const Path& path) { require_line(path.centre_line.points, "path.points"); },
          [&](const Wire& wire) { require_line(wire.points, "wire.points"); },
          [&](const Polyhedron& body) {
            require(body.surface != nullptr || body.is_step, "import", "the file has not been loaded.");
          },
          [](const auto&) {}},
      shape.geometry);
}

void check_placing(const Shape& shape) {
  for (const Move& move : shape.transform) {
    if (std::isnormal(move.scale[0] * move.scale[1] * move.scale[2])) continue;
    throw InputError(
        key_origin(shape.origin, "transform"),
        "a scale of 0 flattens the shape.\nUse 1 to leave an axis as it is, or draw the flat shape itself.");
  }
  for (const Repeat& repeat : shape.repeat) {
    if (repeat.count == 1 || repeat.offset != Vec3{}) continue;
    throw InputError(key_origin(shape.origin, "repeat"), "the offset is zero, so all copies lie in one place.");
  }
}

void check_copies(const Model& model) {
  double all = 0;
  for (const Shape& shape : model.shapes) {
    double copies = 1;
    for (const Repeat& repeat : shape.repeat) copies *= repeat.count;
    all += copies - 1;
    if (all <= most_copies) continue;
    throw InputError(key_origin(shape.origin, "repeat"),
                     std::format("this brings the copies in the model to {}, and the limit is {}.\n"
                                 "Use fewer, or one cell with periodic walls.",
                                 all, most_copies));
  }
}

/// Follows `subtract` from shape to shape.
class SubtractionChecker {
 public:
  explicit SubtractionChecker(const Model& model) {
    for (const Shape& shape : model.shapes) {
      if (!shape.name.empty()) named_.emplace(shape.name, &shape);
    }
  }

  void follow(const Shape& shape) {
    constexpr std::size_t deepest = 8;
    const Origin origin = key_origin(shape.origin, "subtract");
    if (std::ranges::contains(chain_, &shape)) {
      throw InputError(origin,
                       std::format("\"{}\" is subtracted from itself{}.\nRemove one of these names.", shape.name,
                                   chain_.back() == &shape ? "" : ", by way of \"" + chain_.back()->name + '"'));
    }
    if (chain_.size() > deepest) {
      throw InputError(origin, std::format("subtractions are nested more than {} deep.\nUse fewer levels.", deepest));
    }
    chain_.push_back(&shape);
    for (const std::string& name : shape.subtract) {
      if (!named_.contains(name)) {
        Names known;
        for (const auto& entry : named_) known.push_back(entry.first);
        throw InputError(origin, std::format("there is no shape named \"{}\". {}", name,
                                             known.empty() ? "Give that shape its name." : suggestion(name, known)));
      }
      used_.insert(name);
      for (auto [tool, end] = named_.equal_range(name); tool != end; ++tool) follow(*tool->second);
    }
    chain_.pop_back();
  }

  [[nodiscard]] bool is_used(const Shape& shape) const { return used_.contains(shape.name); }

 private:
  std::multimap<std::string_view, const Shape*> named_;
  std::set<std::string_view> used_;
  std::vector<const Shape*> chain_;
};

void check_thickness(const Shape& shape, const Material& material) {
  if (!shape.sheet_thickness || material.perfect_conductor || std::ranges::min(material.conductivity) > 0) return;
  throw InputError(key_origin(shape.origin, "sheet_thickness"),
                   std::format("only a conductor can be a sheet, and \"{}\" has no conductivity.\n"
                               "Draw the layer with its true thickness.",
                               shape.material));
}

}  // namespace

void check_shapes(const Model& model) {
  SubtractionChecker subtractions(model);
  for (const Shape& shape : model.shapes) subtractions.follow(shape);
  for (const Shape& shape : model.shapes) {
    if (shape.material.empty() && !subtractions.is_used(shape)) {
      throw InputError(shape.origin,
                       "the key \"material\" is missing.\nAdd it, or name this shape in the `subtract` of another.");
    }
    const Material* material =
        shape.material.empty() ? nullptr : &find_material(model, shape.material, shape.origin, "material");
    check_placing(shape);
    if (!model.time_domain.conventions.strict_conductors) continue;  // Shapes that fill nothing are then a warning.
    check_geometry(shape);
    if (material != nullptr) check_thickness(shape, *material);
  }
  check_copies(model);
}

}  // namespace fieldfare
