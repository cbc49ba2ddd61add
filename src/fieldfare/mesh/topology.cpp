#include "fieldfare/mesh/topology.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/kernels/sort/sort.hpp"
#include "fieldfare/mesh/faults.hpp"
#include "fieldfare/mesh/numbering_kernels.hpp"
#include "fieldfare/mesh/piece_kernels.hpp"

namespace fieldfare::mesh {
namespace {

/// The host's values where kernels can read them: in place on a CPU, else as a copy.
template <class T>
class Readable {
 public:
  Readable(Stream& stream, const std::vector<T>& values)
      : copy_(stream.device().is_gpu() ? Buffer<T>(stream, values) : Buffer<T>()),
        view_(stream.device().is_gpu() ? std::as_const(copy_).view() : Span<const T>(values)) {}

  [[nodiscard]] Span<const T> view() const { return view_; }

 private:
  Buffer<T> copy_;
  Span<const T> view_;
};

/// The distinct values of `image[element]`, which are below `limit`, rising.
std::vector<int> rising_images(const std::vector<int>& elements, const std::vector<int>& image, int limit) {
  std::vector<std::uint64_t> present(divide_up(limit, 64));
  for (const int element : elements) present[image[element] / 64] |= std::uint64_t{1} << image[element] % 64;
  std::vector<int> images;
  images.reserve(elements.size());
  for (int first = 0; std::uint64_t word : present) {
    for (; word != 0; word &= word - 1) images.push_back(first + std::countr_zero(word));
    first += 64;
  }
  return images;
}

class TopologyBuilder {
 public:
  TopologyBuilder(Stream& stream, const Mesh& mesh)
      : stream_(stream), mesh_(mesh), nodes_(stream, mesh.nodes), cell_nodes_(stream, mesh.cells.nodes) {}

  Topology build() && {
    out_.warnings = mesh_.warnings;
    number_vertices();
    number_cells();
    if (mesh_.order() > 1) gather_curved();
    inspector_.check_cells();
    gather_stars();
    number_edges_and_faces();
    inspector_.check_faces();
    find_pieces_and_boundary();
    inspector_.check_boundary();
    find_members();
    return std::move(out_);
  }

 private:
  template <class T>
  Buffer<T> make(Index size) {
    return {stream_, size, unset};
  }

  /// The marks are 0 or 1, with a spare place at the end. They become their scan.
  Buffer<int> list_marked(Buffer<int>& marks) {
    Buffer<int> list = make<int>(scan_to_total(stream_, marks.view()));
    for_each(stream_, marks.size() - 1, ListMarked{marks.view(), list.view()});
    return list;
  }

  void number_vertices() {
    Buffer<int> marks(stream_, std::ssize(mesh_.nodes) + 1);
    for_each(stream_, cell_count_, MarkCorners{cells_, marks.view()});
    Buffer<int> corner_nodes = list_marked(marks);
    const Index count = corner_nodes.size();

    Extent extent{mesh_.nodes[0], mesh_.nodes[0]};
    for (const Vec3& node : mesh_.nodes) extent.include(node);
    const double side = most(largest_part(difference(extent.high, extent.low)), 1e-100);
    auto keys = make<std::uint64_t>(count);
    for_each(stream_, count,
             HilbertKeys{nodes_.view(), corner_nodes.view(), extent.low, ((1 << HilbertKeys::bits) - 1) / side,
                         keys.view()});
    kernels::sort_pairs(stream_, keys.view(), corner_nodes.view());

    out_.vertices = make<Vec3>(count);
    for_each(stream_, count,
             PlaceVertices{nodes_.view(), corner_nodes.view(), out_.vertices.view(), vertex_after_.view()});
  }

  void number_cells() {
    first_cell_ = Buffer<int>(stream_, out_.vertex_count() + 1);
    Buffer<int> arrivals = make<int>(cell_count_);
    for_each(stream_, cell_count_, CountCells{cells_, vertex_of_, first_cell_.view(), arrivals.view()});
    exclusive_scan(stream_, first_cell_.view());
    out_.cell_vertices = make<Int4>(cell_count_);
    out_.cell_source = make<int>(cell_count_);
    for_each(stream_, cell_count_,
             ScatterCells{cells_, vertex_of_, first_cell_.view(), arrivals.view(), out_.cell_vertices.view(),
                          out_.cell_source.view()});
    for_each(stream_, out_.vertex_count(),
             SortCells{first_cell_.view(), out_.cell_vertices.view(), out_.cell_source.view()});
  }

  void gather_curved() {
    const CurvedMap map(mesh_.order());
    Buffer<int> marks = make<int>(cell_count_ + 1);
    for_each(stream_, cell_count_, MarkCurved{cells_, nodes_.view(), out_.cell_source.view(), map, marks.view()});
    out_.curved_cells = list_marked(marks);
    if (out_.curved_cells.size() == 0) return;
    out_.order = mesh_.order();
    out_.cell_curve = make<int>(cell_count_);
    out_.curved_nodes = make<Vec3>(out_.curved_cells.size() * cells_.width);
    for_each(stream_, cell_count_,
             GatherCurved{cells_, nodes_.view(), vertex_of_, out_.cell_source.view(), marks.view(), map,
                          out_.cell_curve.view(), out_.curved_nodes.view()});
  }

  void gather_stars() {
    out_.star_starts = Buffer<int>(stream_, out_.vertex_count() + 1);
    const Span<int> starts = out_.star_starts.view();
    Buffer<Int3> arrivals = make<Int3>(cell_count_);
    for_each(stream_, cell_count_, CountStars{out_.cell_vertices.view(), starts, arrivals.view()});
    exclusive_scan(stream_, starts);
    for_each(stream_, starts.size(), AddStarts{first_cell_.view(), starts});
    out_.star_cells = make<int>(4 * cell_count_);
    for_each(
        stream_, cell_count_,
        ScatterStars{out_.cell_vertices.view(), arrivals.view(), first_cell_.view(), starts, out_.star_cells.view()});
    for_each(stream_, out_.vertex_count(), SortStars{starts, out_.star_cells.view()});
  }

  void number_edges_and_faces() {
    auto edge_keys = make<int>(PartLists::edges_per_cell * cell_count_);
    auto face_keys = make<std::uint64_t>(PartLists::faces_per_cell * cell_count_);
    out_.first_edge = make<int>(out_.vertex_count() + 1);
    out_.first_face = make<int>(out_.vertex_count() + 1);
    const PartLists lists{out_.view(), first_cell_.view(), edge_keys.view(), face_keys.view()};
    for_each(stream_, out_.vertex_count(), ListParts{lists, out_.first_edge.view(), out_.first_face.view()});

    out_.edge_vertices = make<Int2>(scan_to_total(stream_, out_.first_edge.view()));
    out_.face_vertices = make<Int3>(scan_to_total(stream_, out_.first_face.view()));
    out_.face_cells = make<Int2>(out_.face_count());
    out_.cell_edges = make<Int6>(cell_count_);
    out_.cell_faces = make<Int4>(cell_count_);
    for_each(stream_, out_.vertex_count(),
             NumberParts{lists, out_.edge_vertices.view(), out_.face_vertices.view(), out_.cell_edges.view(),
                         out_.cell_faces.view(), out_.face_cells.view(), inspector_.log()});
  }

  void find_pieces_and_boundary() {
    Buffer<int> parents = make<int>(cell_count_), marks = make<int>(out_.face_count() + 1);
    const Forest forest{parents.view()};
    for_each(stream_, cell_count_, PlantForest{out_.view(), forest});
    for_each(stream_, out_.face_count(), JoinNeighbours{out_.face_cells.view(), forest, marks.view()});
    out_.boundary_faces = list_marked(marks);

    const Span<int> root_marks(marks.data(), cell_count_ + 1);
    out_.cell_piece = make<int>(cell_count_);
    for_each(stream_, cell_count_, FindRoots{forest, out_.cell_piece.view(), root_marks});
    Buffer<Piece> pieces = make<Piece>(scan_to_total(stream_, root_marks));
    for_each(stream_, cell_count_, NumberPieces{out_.view(), root_marks, out_.cell_piece.view(), pieces.view()});
    out_.pieces = to_host(pieces);
  }

  /// The number in the topology of each of the mesh's elements, or `none`.
  std::vector<int> numbers_of(int dimension) {
    const Elements& elements = mesh_.elements(dimension);
    if (dimension == 3) {
      std::vector<int> numbers(cell_count_);
      for (int cell = 0; const int source : to_host(out_.cell_source)) numbers[source] = cell++;
      return numbers;
    }
    const Readable<int> nodes(stream_, elements.nodes);
    Buffer<int> found = make<int>(elements.size());
    for_each(stream_, found.size(),
             FindElements{out_.view(), {nodes.view(), elements.width}, vertex_of_, found.view()});
    return to_host(found);
  }

  void find_members() {
    const Int4 limits{out_.vertex_count(), out_.edge_count(), out_.face_count(), out_.cell_count()};
    std::array<std::vector<int>, 4> numbers_by_dimension;
    for (const Group& group : mesh_.groups) {
      std::vector<int>& numbers = numbers_by_dimension[group.dimension];
      if (numbers.empty()) numbers = numbers_of(group.dimension);
      const auto is_stray = [&](int element) { return numbers[element] == none; };
      if (const auto stray = std::ranges::find_if(group.elements, is_stray); stray != group.elements.end())
        inspector_.refuse_stray(group, *stray, static_cast<int>(std::ranges::count_if(group.elements, is_stray)));
      out_.members.push_back(rising_images(group.elements, numbers, limits[group.dimension]));
    }
  }

  Stream& stream_;
  const Mesh& mesh_;
  Readable<Vec3> nodes_;
  Readable<int> cell_nodes_;
  ElementsView cells_{cell_nodes_.view(), mesh_.cells.width};
  Index cell_count_ = mesh_.cells.size();
  Buffer<int> vertex_after_{stream_, std::ssize(mesh_.nodes)};
  Renumbering vertex_of_{vertex_after_.view()};
  Buffer<int> first_cell_;  ///< Of those that begin at each vertex.
  Topology out_;
  Inspector inspector_{stream_, mesh_, out_};
};

}  // namespace

TopologyView Topology::view() const {
  return {{order, vertices.view(), edge_vertices.view(), face_vertices.view(), cell_vertices.view(), cell_edges.view(),
           cell_faces.view(), face_cells.view(), first_edge.view(), first_face.view(), star_starts.view(),
           star_cells.view(), curved_cells.view(), cell_curve.view(), curved_nodes.view()}};
}

Topology build_topology(Stream& stream, const Mesh& mesh) {
  if (mesh.cells.nodes.empty()) throw InputError({mesh.file}, "the mesh has no volume elements.");
  // Stars and edges are counted in 32 bits.
  if (mesh.cells.size() > std::numeric_limits<int>::max() / 6)
    throw InputError({mesh.file}, "the mesh has more than 357 million cells. Make it coarser.");
  return TopologyBuilder(stream, mesh).build();
}

}  // namespace fieldfare::mesh
