#include "fieldfare/mesh/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "fieldfare/base/text.hpp"

namespace fieldfare::mesh {
namespace {

constexpr std::array<std::string_view, 4> group_kinds{"point", "curve", "surface", "volume"};

std::vector<int> groups_called(const Mesh& mesh, std::string_view name, const std::vector<int>& dimensions) {
  for (const bool by_tag : {false, true}) {
    for (const int dimension : dimensions) {
      std::vector<int> found;
      for (int place = 0; const Group& group : mesh.groups) {
        if (group.dimension == dimension && !name.empty() && (by_tag ? std::to_string(group.tag) : group.name) == name)
          found.push_back(place);
        ++place;
      }
      if (!found.empty()) return found;
    }
  }
  return {};
}

std::string why_not_found(const Mesh& mesh, std::string_view name, const std::vector<int>& dimensions) {
  const std::string kinds =
      joined(dimensions | std::views::transform([](int dimension) { return group_kinds[dimension]; }), " or ");
  if (const std::vector<int> others = groups_called(mesh, name, {3, 2, 1, 0}); !others.empty()) {
    return std::format("this needs a {} group, but the mesh has only the {}.", kinds,
                       mesh.groups[others[0]].describe());
  }
  std::vector<std::string> labels;
  for (const Group& group : mesh.groups) {
    if (std::ranges::contains(dimensions, group.dimension) && !group.elements.empty())
      labels.push_back(group.name.empty() ? std::to_string(group.tag) : group.name);
  }
  const std::vector<std::string_view> candidates(labels.begin(), labels.end());
  return std::format("the mesh has no {} group \"{}\". {}", kinds, name,
                     labels.empty() ? mesh.why_groups_lack : suggestion(name, candidates));
}

}  // namespace

std::string Group::describe() const {
  return name.empty() ? std::format("{} group {}", group_kinds[dimension], tag)
                      : std::format("{} group \"{}\"", group_kinds[dimension], name);
}

std::string LengthUnit::describe(const Vec3& point) const {
  const double largest = std::max({std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
  const auto shown = [&](int axis) { return std::abs(point[axis]) <= 1e-10 * largest ? 0 : point[axis] / metres; };
  return std::format("({:.6g}, {:.6g}, {:.6g}) {}", shown(0), shown(1), shown(2), name);
}

std::string LengthUnit::describe(double length) const { return std::format("{:.4g} {}", length / metres, name); }

const Elements& Mesh::elements(int dimension) const {
  return *std::array{&points, &lines, &triangles, &cells}[dimension];
}

Elements& Mesh::elements(int dimension) { return *std::array{&points, &lines, &triangles, &cells}[dimension]; }

std::vector<int> find_groups(const Mesh& mesh, std::string_view name, const std::vector<int>& dimensions,
                             const Origin& origin) {
  std::vector<int> found = groups_called(mesh, name, dimensions);
  if (found.empty()) throw InputError(origin, std::string(trim(why_not_found(mesh, name, dimensions))));
  if (std::ranges::all_of(found, [&](int place) { return mesh.groups[place].elements.empty(); })) {
    const std::string message =
        std::format("the {} has no elements. {}", mesh.groups[found[0]].describe(), mesh.why_groups_lack);
    throw InputError(origin, std::string(trim(message)));
  }
  return found;
}

}  // namespace fieldfare::mesh
