#include "fieldfare/mesh/faults.hpp"

#include <format>

#include "fieldfare/device/launch.hpp"

namespace fieldfare::mesh {
namespace {

constexpr std::string_view fusing_advice =
    "Fuse the bodies before meshing: in Gmsh, BooleanFragments{ Volume{:}; Delete; }{ Surface{:}; Delete; }";
constexpr std::string_view curving_advice =
    "Make the mesh finer there, or let Gmsh mend it with Mesh.HighOrderOptimize = 2.";

std::string and_others(int count) { return count > 1 ? std::format(" (and {} more)", count - 1) : ""; }

}  // namespace

Inspector::Inspector(Stream& stream, const Mesh& mesh, Topology& topology)
    : stream_(stream), mesh_(mesh), topology_(topology), tallies_(stream, found_) {}

int Inspector::source_of(int cell) const { return fetch(stream_, topology_.cell_source.data() + cell); }

std::string Inspector::describe(int dimension, int element) const {
  const Elements& elements = mesh_.elements(dimension);
  Vec3 middle{};
  for (int corner = 0; corner <= dimension; ++corner)
    add_scaled(middle, 1.0 / (dimension + 1), mesh_.nodes[elements[element][corner]]);
  return std::format("element {} at {}", elements.number(element), mesh_.unit.describe(middle));
}

std::string Inspector::describe_face(int face) const {
  Vec3 middle{};
  for (const int vertex : fetch(stream_, topology_.face_vertices.data() + face))
    add_scaled(middle, 1.0 / 3, fetch(stream_, topology_.vertices.data() + vertex));
  return mesh_.unit.describe(middle);
}

void Inspector::refuse(const std::string& message) const { throw InputError({mesh_.file}, message); }

void Inspector::check_cells() {
  right_handed_ = Buffer<bool>(stream_, topology_.cell_count(), unset);
  for_each(stream_, topology_.cell_count(),
           CheckCells{topology_.view(), CurvedMap(topology_.order), right_handed_.view(), log()});
  found_ = to_host(tallies_);
  if (const auto [cell, count] = tally(Fault::flat); count > 0) {
    refuse(
        std::format("{}{} is flat: it has no volume. Look for faces or edges of the geometry that nearly coincide "
                    "there, and mesh again.",
                    describe_cell(cell), and_others(count)));
  }
  if (const auto [cell, count] = tally(Fault::repeated); count > 0) {
    refuse(std::format("{}{} is a duplicate of element {}. Remove the volume that is there twice, and mesh again.",
                       describe_cell(cell), and_others(count), mesh_.cells.number(source_of(cell - 1))));
  }
  if (const auto [cell, count] = tally(Fault::inverted); count > 0) {
    refuse(std::format("{}{} is so curved that it is inverted in part. {}", describe_cell(cell), and_others(count),
                       curving_advice));
  }
  if (const auto [cell, count] = tally(Fault::pinched); count > 0) {
    topology_.warnings.push_back(
        {"mesh-pinched", std::format("{}{} is so curved that it is inverted at a corner or an edge, so fields are less "
                                     "accurate there. {}",
                                     describe_cell(cell), and_others(count), curving_advice)});
  }
}

void Inspector::check_faces() {
  for_each(stream_, topology_.face_count(), CheckFaces{topology_.view(), right_handed_.view(), log()});
  found_ = to_host(tallies_);
  if (const auto [face, count] = tally(Fault::crowded_face); count > 0) {
    refuse(std::format("the face at {}{} belongs to more than two cells, so volumes overlap there. {}",
                       describe_face(face), and_others(count), fusing_advice));
  }
  if (const auto [face, count] = tally(Fault::folded_face); count > 0) {
    const Int2 cells = fetch(stream_, topology_.face_cells.data() + face);
    refuse(
        std::format("{} and element {} lie on the same side of the face that they share{}, so one is inverted or "
                    "two volumes overlap. Mesh again. If a volume fills another's hollow, make the hollow with "
                    "BooleanFragments.",
                    describe_cell(cells[0]), mesh_.cells.number(source_of(cells[1])), and_others(count)));
  }
}

void Inspector::check_boundary() {
  const CellSearch search(stream_, topology_.view());
  const Buffer<int>& faces = topology_.boundary_faces;
  Buffer<int> cells_beyond(stream_, faces.size(), unset);
  for_each(stream_, faces.size(), CheckBoundary{search.tree(), faces.view(), cells_beyond.view(), log()});
  found_ = to_host(tallies_);
  // Curved faces that do not match give some of each.
  const bool overlap = tally(Fault::overlapping).count > tally(Fault::touching).count;
  const auto [place, count] = tally(overlap ? Fault::overlapping : Fault::touching);
  if (count == 0) return;

  const int face = fetch(stream_, faces.data() + place);
  const auto piece_of = [&](int cell) { return fetch(stream_, topology_.cell_piece.data() + cell); };
  const bool one_piece = piece_of(fetch(stream_, topology_.face_cells.data() + face)[0]) ==
                         piece_of(fetch(stream_, cells_beyond.data() + place));
  const std::string who = one_piece ? "two parts of the mesh"
                                    : std::format("the mesh is in {} pieces, and two pieces", topology_.pieces.size());
  topology_.warnings.push_back(
      {"mesh-unfused", std::format("{} {} at {} but share no nodes there, so nothing passes between them. {}", who,
                                   overlap ? "overlap" : "have coincident faces", describe_face(face), fusing_advice)});
}

void Inspector::refuse_stray(const Group& group, int first_element, int count) const {
  refuse(
      std::format("{}{} of the {} is on no cell. Put every volume that it bounds in a physical group, or join it to "
                  "the volume around it with BooleanFragments; or take it out of the group.",
                  describe(group.dimension, first_element), and_others(count), group.describe()));
}

}  // namespace fieldfare::mesh
