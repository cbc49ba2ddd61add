#include "fieldfare/geometry/solids.hpp"

#include <map>
#include <string_view>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

Affine map_of(const Move& move) {
  Affine map = scaling(move.scale);
  if (move.mirror) map = compose(map, reflection(*move.mirror));
  for (int axis = 0; axis < 3; ++axis) map = compose(map, rotation(Affine{}.matrix[axis], move.angles[axis]));
  map = compose(map, rotation(move.axis, move.angle));
  map.offset = move.center - image(map, move.center) + move.translate;
  return map;
}

/// The map of each copy.
std::vector<Affine> maps_of(const Shape& shape) {
  std::vector<Affine> maps(1);
  for (const Move& move : shape.transform) maps[0] = compose(maps[0], map_of(move));
  for (const Repeat& repeat : shape.repeat) {
    const std::size_t before = maps.size();
    for (int copy = 1; copy < repeat.count; ++copy) {
      for (std::size_t i = 0; i < before; ++i) maps.push_back({maps[i].matrix, maps[i].offset + copy * repeat.offset});
    }
  }
  return maps;
}

/// Whether the boxes meet but for rounding, by which a hole drawn in a sheet may miss its plane.
bool meet(Box a, const Box& b) {
  const double slack = 1e-12 * (length(a.from) + length(a.to));
  a.from = a.from - Vec3{slack, slack, slack};
  a.to = a.to + Vec3{slack, slack, slack};
  return overlap(a, b);
}

class Placer {
 public:
  explicit Placer(std::span<const Shape> shapes) {
    for (const Shape& shape : shapes) {
      if (!shape.name.empty()) named_.emplace(shape.name, &shape);
    }
  }

  void place(const Shape& shape, std::vector<Solid>& solids) {
    const auto* imported = std::get_if<Polyhedron>(&shape.geometry);
    const Composite* plain = imported != nullptr ? imported->plain.get() : nullptr;
    for (const Affine& map : maps_of(shape)) {
      if (plain == nullptr) {
        solids.push_back(carve({&shape, transformed(shape.geometry, map)}));
        continue;
      }
      for (const Geometry& part : plain->parts) {
        const auto* holed = std::get_if<Composite>(&part);
        Solid solid{&shape, transformed(holed != nullptr ? holed->parts.front() : part, map)};
        for (std::size_t i = 0; holed != nullptr && i < holed->holes.size(); ++i)
          solid.holes.push_back(transformed(holed->holes[i], map));
        solids.push_back(carve(std::move(solid)));
      }
    }
  }

 private:
  /// Fills in its bounds, and the holes that its shape subtracts.
  Solid carve(Solid solid) {
    solid.bounds = bounds(solid.geometry);
    for (const std::string& name : solid.shape->subtract) {
      for (const Solid& tool : tools(name)) {
        if (meet(solid.bounds, tool.bounds)) solid.holes.push_back(tool.carved());
      }
    }
    return solid;
  }

  const std::vector<Solid>& tools(std::string_view name) {
    const auto [entry, is_new] = tools_.try_emplace(name);
    for (auto [named, end] = named_.equal_range(name); is_new && named != end; ++named) {
      place(*named->second, entry->second);
    }
    return entry->second;
  }

  std::multimap<std::string_view, const Shape*> named_;
  std::map<std::string_view, std::vector<Solid>> tools_;
};

}  // namespace

Geometry Solid::carved() const { return holes.empty() ? geometry : Composite{{geometry}, holes}; }

std::vector<Solid> place_shapes(std::span<const Shape> shapes) {
  Placer placer(shapes);
  std::vector<Solid> solids;
  solids.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    if (!shape.material.empty()) placer.place(shape, solids);
  }
  return solids;
}

}  // namespace fieldfare
