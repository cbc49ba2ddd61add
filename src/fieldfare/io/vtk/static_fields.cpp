#include "fieldfare/io/vtk/static_fields.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/io/vtk/appendix.hpp"
#include "fieldfare/mesh/tetrahedron.hpp"

namespace fieldfare::io::vtk {
namespace {

constexpr std::uint8_t linear_tetrahedron = 10, lagrange_tetrahedron = 71;

/// Our number for each of VTK's nodes, where its corner i is our `corners[i]`.
std::vector<int> vtk_node_order(int order, const mesh::Int4& corners) {
  constexpr mesh::Int2 edges[] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
  constexpr int opposite_faces[] = {2, 0, 1, 3};
  std::vector<int> nodes(corners.begin(), corners.end());
  for (const auto& [from, to] : edges) {
    for (int step = 1; step < order; ++step) {
      mesh::Int4 point{};
      point[corners[from]] = order - step;
      point[corners[to]] = step;
      nodes.push_back(mesh::node_at(order, point));
    }
  }
  if (order < 3) return nodes;
  for (const int corner : opposite_faces) {
    mesh::Int4 point{1, 1, 1, 1};
    point[corners[corner]] = 0;
    nodes.push_back(mesh::node_at(order, point));
  }
  return nodes;
}

bool is_right_handed(const std::vector<Vec3>& places, std::span<const int> cell) {
  using namespace vectors;
  const Vec3& apex = places[cell[0]];
  return dot(cross(places[cell[1]] - apex, places[cell[2]] - apex), places[cell[3]] - apex) > 0;
}

bool reaches_into(const Box& box, const std::vector<Vec3>& places, std::span<const int> cell) {
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return std::ranges::any_of(cell, [&](int node) { return places[node][axis] >= box.from[axis]; }) &&
           std::ranges::any_of(cell, [&](int node) { return places[node][axis] <= box.to[axis]; });
  });
}

/// Some cells, and the nodes that they use.
struct Piece {
  std::vector<Index> cells, nodes;  ///< Their numbers in the whole.
  std::vector<int> connectivity;    ///< In VTK's order, right-handed, and by the numbers in the piece.
};

Piece cut_piece(const MeshFields& fields, const std::optional<Box>& box) {
  const std::vector<int> direct = vtk_node_order(fields.order, {0, 1, 2, 3}),
                         mirrored = vtk_node_order(fields.order, {0, 2, 1, 3});
  Piece piece;
  std::vector<int> renumbered(fields.nodes.size(), -1);
  for (std::size_t first = 0; first < fields.cells.size(); first += direct.size()) {
    const auto cell = std::span(fields.cells).subspan(first, direct.size());
    if (box && !reaches_into(*box, fields.nodes, cell)) continue;
    piece.cells.push_back(static_cast<Index>(first / direct.size()));
    for (const int local : is_right_handed(fields.nodes, cell) ? direct : mirrored) {
      int& number = renumbered[cell[local]];
      if (number < 0) {
        number = static_cast<int>(piece.nodes.size());
        piece.nodes.push_back(cell[local]);
      }
      piece.connectivity.push_back(number);
    }
  }
  return piece;
}

/// Such as `potential_top`. Excitations whose names differ only in signs that are not safe get numbers.
std::string add_fields(Appendix& appendix, const std::vector<FieldArray>& arrays, const std::vector<Index>& rows) {
  std::string elements;
  std::set<std::string> taken;
  for (const FieldArray& array : arrays) {
    std::string name = array.quantity + (array.excitation.empty() ? "" : '_' + safe_name(array.excitation));
    while (!taken.insert(name).second) name += std::format("_{}", taken.size());
    elements += appendix.add_rows<float>("Float32", name, array.components, array.values, rows);
  }
  return elements;
}

/// The first line and the one after the last.
std::pair<Index, Index> lines_around(const std::vector<double>& lines, double from, double to) {
  const Index first = std::ranges::upper_bound(lines, from) - lines.begin() - 1;
  const Index last = std::ranges::lower_bound(lines, to) - lines.begin();
  return {std::max<Index>(first, 0), std::min(last + 1, std::ssize(lines))};
}

}  // namespace

std::string format_fields(const MeshFields& fields, const std::optional<Box>& box) {
  const Piece piece = cut_piece(fields, box);
  std::vector<Index> ends(piece.cells.size());
  for (Index cell = 0; cell < std::ssize(ends); ++cell) ends[cell] = (cell + 1) * mesh::nodes_of_order(fields.order);
  const std::vector<std::uint8_t> types(piece.cells.size(),
                                        fields.order == 1 ? linear_tetrahedron : lagrange_tetrahedron);
  const std::span coordinates(fields.nodes.front().data(), 3 * fields.nodes.size());

  Appendix appendix;
  std::string body =
      std::format("<UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<PointData>\n",
                  piece.nodes.size(), piece.cells.size());
  body += add_fields(appendix, fields.at_nodes, piece.nodes) + "</PointData>\n<CellData>\n";
  body += appendix.add_rows<int>("Int32", "region", 1, fields.regions, piece.cells);
  body += add_fields(appendix, fields.in_cells, piece.cells) + "</CellData>\n<Points>\n";
  body += appendix.add_rows<double>("Float64", "points", 3, coordinates, piece.nodes) + "</Points>\n<Cells>\n";
  body += appendix.add<int>("Int32", "connectivity", 1, piece.connectivity);
  body += appendix.add<Index>("Int64", "offsets", 1, ends);
  body += appendix.add<std::uint8_t>("UInt8", "types", 1, types);
  return appendix.file("UnstructuredGrid", body + "</Cells>\n</Piece>\n</UnstructuredGrid>\n");
}

std::string format_fields(const GridFields& fields, const std::optional<Box>& box) {
  std::array<std::pair<Index, Index>, 3> kept;
  std::array<std::vector<double>, 3> coordinates;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& lines = fields.coordinates[axis];
    kept[axis] = box ? lines_around(lines, box->from[axis], box->to[axis]) : std::pair{Index{0}, std::ssize(lines)};
    coordinates[axis].assign(lines.begin() + kept[axis].first, lines.begin() + kept[axis].second);
  }
  std::vector<Index> nodes;
  for (Index k = kept[2].first; k < kept[2].second; ++k) {
    for (Index j = kept[1].first; j < kept[1].second; ++j) {
      const Index row = (k * std::ssize(fields.coordinates[1]) + j) * std::ssize(fields.coordinates[0]);
      for (Index i = kept[0].first; i < kept[0].second; ++i) nodes.push_back(row + i);
    }
  }
  Appendix appendix;
  const std::string point_data = add_fields(appendix, fields.at_nodes, nodes);
  return rectilinear_file(appendix, coordinates, point_data);
}

}  // namespace fieldfare::io::vtk
