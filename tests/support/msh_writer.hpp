// A mesh as an MSH 4.1 file, for tests and benchmarks that start from a file.
#pragma once

#include <charconv>
#include <format>
#include <ranges>
#include <string>

#include "fieldfare/io/gmsh/element_types.hpp"
#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::testing {

class MshWriter {
 public:
  MshWriter(const mesh::Mesh& mesh, bool binary) : mesh_(mesh), binary_(binary) {}

  std::string write() && {
    bytes_ = binary_ ? std::string("$MeshFormat\n4.1 1 8\n\1\0\0\0\n", 25) : "$MeshFormat\n4.1 0 8\n";
    bytes_ += std::format("$EndMeshFormat\n$PhysicalNames\n{}\n", mesh_.groups.size());
    for (const mesh::Group& group : mesh_.groups)
      bytes_ += std::format("{} {} \"{}\"\n", group.dimension, group.tag, group.name);
    bytes_ += "$EndPhysicalNames\n$Entities\n";
    write_entities();
    bytes_ += "\n$EndEntities\n$Nodes\n";
    write_nodes();
    bytes_ += "\n$EndNodes\n$Elements\n";
    write_elements();
    return std::move(bytes_) + "\n$EndElements\n";
  }

 private:
  template <class... Numbers>
  void put(Numbers... numbers) {
    const auto one = [&](auto number) {
      char text[32];
      if (binary_) {
        bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
      } else {
        bytes_.append(text, std::to_chars(text, std::end(text), number).ptr) += ' ';
      }
    };
    (one(numbers), ...);
  }

  template <class... Numbers>
  void line(Numbers... numbers) {
    put(numbers...);
    if (!binary_) bytes_.back() = '\n';
  }

  void write_entities() {
    for (int dimension = 0; dimension < 4; ++dimension)
      line(Index{std::ranges::count(mesh_.groups, dimension, &mesh::Group::dimension)});
    for (const mesh::Group& group : mesh_.groups) {
      put(group.tag, 0.0, 0.0, 0.0);
      group.dimension == 0 ? line(Index{1}, group.tag) : line(0.0, 0.0, 0.0, Index{1}, group.tag, Index{0});
    }
  }

  void write_nodes() {
    const Index count = std::ssize(mesh_.nodes);
    line(Index{1}, count, Index{1}, count);
    line(3, mesh_.groups.back().tag, 0, count);
    for (Index tag = 1; tag <= count; ++tag) line(tag);
    for (const auto& [x, y, z] : mesh_.nodes) line(x, y, z);
  }

  void write_elements() {
    Index count = 0, number = 0;
    for (const mesh::Group& group : mesh_.groups) count += std::ssize(group.elements);
    line(Index{std::ssize(mesh_.groups)}, count, Index{1}, count);
    const std::array codes{15, 1, 2, std::array{4, 11, 29}[mesh_.order() - 1]};
    const auto places = io::gmsh::tetrahedron_places(mesh_.order());
    for (const mesh::Group& group : mesh_.groups) {
      const mesh::Elements& elements = mesh_.elements(group.dimension);
      line(group.dimension, group.tag, codes[group.dimension], Index{std::ssize(group.elements)});
      for (const int element : group.elements) {
        put(++number);
        for (int node = 0; node < elements.width; ++node) put(Index{elements[element][places[node]]} + 1);
        if (!binary_) bytes_.back() = '\n';
      }
    }
  }

  const mesh::Mesh& mesh_;
  bool binary_;
  std::string bytes_;
};

/// In metres. Only the elements of groups are written, and the groups must not overlap.
inline std::string to_msh(const mesh::Mesh& mesh, bool binary) { return MshWriter(mesh, binary).write(); }

}  // namespace fieldfare::testing
