#include "fieldfare/io/gmsh/collector.hpp"

#include <bit>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>

#include "fieldfare/base/text.hpp"

namespace fieldfare::io::gmsh {
namespace {

/// Moves the first of each set of equal elements to the front, and gives every element's new place.
std::vector<int> keep_distinct(mesh::Elements& elements) {
  const auto bytes = [&](int element) {
    return std::string_view(reinterpret_cast<const char*>(elements[element]), elements.width * sizeof(int));
  };
  std::vector<int> table(std::bit_ceil(std::size_t{2} * elements.size() + 1), -1), places(elements.size());
  int kept = 0;
  for (int element = 0; element < std::ssize(places); ++element) {
    std::size_t slot = std::hash<std::string_view>{}(bytes(element)) & (table.size() - 1);
    while (table[slot] >= 0 && bytes(table[slot]) != bytes(element)) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] < 0) {
      std::memmove(&elements.nodes[Index{kept} * elements.width], elements[element], bytes(element).size());
      elements.numbers[kept] = elements.numbers[element];
      table[slot] = kept++;
    }
    places[element] = table[slot];
  }
  elements.nodes.resize(Index{kept} * elements.width);
  elements.numbers.resize(kept);
  return places;
}

std::string why_groups_lack(const std::vector<mesh::Group>& groups, bool old_format) {
  if (groups.empty()) {
    return "The file has no physical groups. Define them in Gmsh, as in Physical Surface(\"name\") = {...};" +
           std::string(old_format ? " and save without Mesh.SaveAll (-save_all), or as MSH 4.1." : "");
  }
  const auto is_empty = [](const mesh::Group& group) { return group.elements.empty(); };
  if (old_format && std::ranges::all_of(groups, is_empty)) {
    return "The file names groups but puts no element in them, as Gmsh does with Mesh.SaveAll (-save_all) in MSH 2.2. "
           "Save without SaveAll, or as MSH 4.1.";
  }
  return "Check the physical groups in Gmsh: a Boolean operation may have renumbered their entities.";
}

}  // namespace

Collector::Collector(Cursor& cursor, const std::string& file, const mesh::LengthUnit& unit)
    : cursor_(cursor), mesh_{.file = file, .unit = unit} {}

mesh::Group& Collector::group(int dimension, int tag) {
  if (dimension < 0 || dimension > 3) cursor_.fail_as_damaged(std::format("{} is no dimension", dimension));
  // A negative tag only reverses the elements.
  const int plain = tag == std::numeric_limits<int>::min() ? 0 : std::abs(tag);
  return groups_.try_emplace({dimension, plain}, mesh::Group{.dimension = dimension, .tag = plain}).first->second;
}

void Collector::expect_nodes(Index count) {
  const Index total = tagged_ + std::min(count, cursor_.room_for(4));
  if (total > std::numeric_limits<int>::max()) cursor_.fail("the mesh has more than 2^31 nodes. Make it coarser.");
  mesh_.nodes.reserve(total);
  if (tagged_ == 0) node_of_tag_.assign(2 * total + 1, -1);
}

void Collector::read_node_tag() {
  const Index tag = cursor_.tag();
  const bool is_new = tag >= 0 && tag < std::ssize(node_of_tag_) ? std::exchange(node_of_tag_[tag], tagged_) < 0
                                                                 : node_of_large_.emplace(tag, tagged_).second;
  if (!is_new) cursor_.fail_as_damaged(std::format("there is a second node {}", tag));
  ++tagged_;
}

void Collector::read_position() {
  for (double& coordinate : mesh_.nodes.emplace_back()) {
    coordinate = cursor_.real() * mesh_.unit.metres;
    if (!(std::abs(coordinate) < 1e50))
      cursor_.fail_as_damaged(std::format("a node has the coordinate {}", coordinate));
  }
}

inline int Collector::read_node() {
  const Index tag = cursor_.tag();
  if (tag >= 0 && tag < std::ssize(node_of_tag_) && node_of_tag_[tag] >= 0) return node_of_tag_[tag];
  const auto found = node_of_large_.find(tag);
  if (found == node_of_large_.end())
    cursor_.fail_as_damaged(std::format("an element has node {}, which is not in $Nodes", tag));
  return found->second;
}

const ElementType& Collector::set_type(int code, Index at_most) {
  if (type_ != nullptr && type_->code == code) return *type_;
  type_ = find_element_type(code);
  if (type_ == nullptr) {
    cursor_.fail(
        std::format("elements of Gmsh's type {} are not supported. Mesh with tetrahedra of order 1 to 3.", code));
  }
  if (!type_->usable) return *type_;
  places_ = tetrahedron_places(type_->dimension == 3 ? type_->order : 1);
  if (type_->dimension < 3) return *type_;
  mesh::Elements& cells = mesh_.cells;
  if (cells.nodes.empty()) {
    cells.width = type_->nodes;
    cells.numbers.reserve(std::min(at_most, cursor_.room_for(cells.width)));
    cells.nodes.reserve(cells.numbers.capacity() * cells.width);
  } else if (cells.width != type_->nodes) {
    cursor_.fail(
        std::format("the mesh has tetrahedra of both order {} and order {}. Give all one order, with SetOrder in Gmsh.",
                    mesh_.order(), type_->order));
  }
  return *type_;
}

void Collector::read_element(Index number, std::span<mesh::Group* const> groups) {
  int node = 0;
  if (type_->usable) {
    mesh::Elements& elements = mesh_.elements(type_->dimension);
    for (mesh::Group* group : groups) group->elements.push_back(static_cast<int>(elements.numbers.size()));
    elements.numbers.push_back(number);
    decltype(places_) nodes;
    for (; node < elements.width; ++node) nodes[places_[node]] = read_node();
    elements.nodes.append_range(std::span(nodes).first(elements.width));
  } else {
    ++unusable_[type_];
  }
  for (; node < type_->nodes; ++node) cursor_.tag();
}

void Collector::merge_repeats(int dimension) {
  const std::vector<int> places = keep_distinct(mesh_.elements(dimension));
  for (mesh::Group& group : groups_ | std::views::values) {
    if (group.dimension != dimension) continue;
    for (int& element : group.elements) element = places[element];
    if (!std::ranges::is_sorted(group.elements)) std::ranges::sort(group.elements);
    group.elements.erase(std::ranges::unique(group.elements).begin(), group.elements.end());
  }
}

void Collector::refuse_unless_tetrahedra() const {
  if (!unusable_.empty()) {
    std::vector<std::string> kinds;
    kinds.reserve(unusable_.size());
    for (const auto& [type, count] : unusable_)
      kinds.push_back(std::format("{} {} of order {}", count, type->plural, type->order));
    throw InputError({mesh_.file},
                     std::format("the mesh has {}. Only tetrahedra of order 1 to 3 are supported: mesh "
                                 "without Recombine, at such an order, and without Mesh.SecondOrderIncomplete.",
                                 joined(kinds, ", ")));
  }
  if (mesh_.cells.nodes.empty()) {
    throw InputError({mesh_.file},
                     "the mesh has no volume elements. Either only its surfaces were meshed (run gmsh with -3), or no "
                     "volume is in a physical group, so that Gmsh did not save them (add a Physical Volume).");
  }
}

mesh::Mesh Collector::finish(bool old_format) && {
  refuse_unless_tetrahedra();
  mesh_.groups.assign_range(groups_ | std::views::values | std::views::as_rvalue);
  mesh_.why_groups_lack = why_groups_lack(mesh_.groups, old_format);
  return std::move(mesh_);
}

}  // namespace fieldfare::io::gmsh
