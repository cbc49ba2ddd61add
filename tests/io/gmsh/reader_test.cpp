// The files are of two blocks, [0, 1] and [1, 3] along x with a unit section, as Gmsh 4.8.4 saves them in many ways.
#include "fieldfare/io/gmsh/reader.hpp"

#include <format>
#include <random>

#include "fieldfare/io/files.hpp"
#include "support/mesh_measures.hpp"
#include "support/messages.hpp"

namespace fieldfare::io::gmsh {
namespace {

using testing::edited;
using testing::MeasuredMesh;
using testing::says;

std::string saved(const std::string& name) { return read_file(FF_SOURCE_DIR "/tests/io/gmsh/meshes/" + name + ".msh"); }
mesh::Mesh loaded(const std::string& name) { return parse_mesh(saved(name), name); }

std::string refusal_of(std::string_view bytes) {
  return testing::refusal([&] { parse_mesh(bytes, "a.msh"); });
}

/// Such as "2/11 inlet: 4; ".
std::string listed_groups(const MeasuredMesh& blocks) {
  std::string text;
  for (std::size_t place = 0; const mesh::Group& group : blocks.mesh.groups) {
    CHECK(blocks.topology.members[place++].size() == group.elements.size());
    text += std::format("{}/{} {}: {}; ", group.dimension, group.tag, group.name, group.elements.size());
  }
  return text;
}

TEST_CASE("every way of saving the blocks gives the same mesh") {
  const std::string name =
      GENERATE("v22-ascii", "v22-binary", "v22-crlf", "v22-order2", "v22-order3", "v22-partitioned", "v41-ascii",
               "v41-binary", "v41-order2", "v41-parametric", "v41-partitioned", "v41-saveall", "v41-sparse-tags");
  CAPTURE(name);
  const MeasuredMesh blocks(loaded(name));
  CHECK(listed_groups(blocks) == "2/11 inlet: 4; 2/12 outlet: 4; 2/13 interface: 4; 3/1 left: 24; 3/2 right: 44; ");
  CHECK(blocks.mesh.order() == (name.ends_with("order3") ? 3 : name.ends_with("order2") ? 2 : 1));
  // Any node out of its order would bend a cell.
  CHECK(blocks.topology.order == 1);
  CHECK(blocks.topology.vertex_count() == 31);
  CHECK(blocks.topology.warnings.empty());
  CHECK_THAT(blocks.measure(3, "left"), WithinRel(1, 1e-12));
  CHECK_THAT(blocks.measure(3, "right"), WithinRel(2, 1e-12));
  CHECK_THAT(blocks.measure(2, "interface"), WithinRel(1, 1e-12));
}

TEST_CASE("an element in two groups is there once") {
  const MeasuredMesh blocks(loaded(GENERATE("v22-overlapping-groups", "v41-overlapping-groups")));
  CHECK(listed_groups(blocks) ==
        "2/11 inlet: 4; 2/12 outlet: 4; 2/13 interface: 4; 2/14 ends: 8; 3/1 left: 24; 3/2 right: 44; 3/3 all: 68; ");
  CHECK_THAT(blocks.volume(), WithinRel(3, 1e-12));
}

TEST_CASE("groups may have any name or none, and share a tag across dimensions") {
  CHECK(listed_groups(MeasuredMesh(loaded("v41-names-with-spaces"))) ==
        "2/11 port 1: 4; 2/12 port 2 (50 Ohm): 4; 2/13 : 4; 3/1 left block: 24; 3/2 right block, ε=4: 44; ");
  CHECK(listed_groups(MeasuredMesh(loaded("v41-same-tag-each-dim"))) ==
        "0/1 corner: 1; 1/1 edge: 1; 2/1 inlet: 4; 2/2 outlet: 4; 3/1 left: 24; 3/2 right: 44; ");
}

TEST_CASE("a mesh without groups is one body, and says why a name fails") {
  const std::string name = GENERATE("v22-no-groups", "v41-no-groups", "v22-saveall");
  const MeasuredMesh blocks(loaded(name));
  CHECK_THAT(blocks.volume(), WithinRel(3, 1e-12));
  CHECK_THAT(testing::refusal([&] { find_groups(blocks.mesh, "inlet", {2}, {}); }),
             says(name == "v22-saveall" ? "Save without SaveAll, or as MSH 4.1" : "no physical groups"));
}

TEST_CASE("unfused blocks give a warning") {
  const MeasuredMesh blocks(loaded("v41-unfused"));
  CHECK_THAT(blocks.topology.warnings.at(0).message,
             says("two pieces have coincident faces") && says("BooleanFragments"));
}

TEST_CASE("what is no mesh of tetrahedra is refused by name") {
  for (const char* name : {"v41-surface-only", "v41-no-volume-group"})
    CHECK_THAT(refusal_of(saved(name)), says("no volume elements") && says("-3") && says("Physical Volume"));
  for (const char* name : {"v41-mixed", "v41-mixed-order2"})
    CHECK_THAT(refusal_of(saved(name)), says("4 hexahedra") && says("8 prisms") && says("4 pyramids"));
  CHECK_THAT(refusal_of(edited(saved("v41-ascii"), "4.1 0 8", "4 0 8")), says("a.msh:2: version \"4\""));
  CHECK_THAT(refusal_of("$NOD\n0\n$ENDNOD\n"), says("version \"1\""));
  CHECK_THAT(refusal_of("SetFactory(\"OpenCASCADE\");\n"), says("no Gmsh mesh"));
  CHECK_THAT(refusal_of(" \n"), says("empty"));
}

TEST_CASE("units, marks and unknown sections are taken in their stride") {
  const std::string notes = "$Comments\n$Nodes are below\n$EndComments\n";
  const std::string bytes = "\xEF\xBB\xBF" + notes + saved(GENERATE("v22-ascii", "v41-binary")) + notes;
  CHECK_THAT(MeasuredMesh(parse_mesh(bytes, "", {"mm", 1e-3})).volume(), WithinRel(3e-9, 1e-12));
}

TEST_CASE("damage is reported with its line") {
  const std::string text =
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n$EndNodes\n"
      "$Elements\n1\n1 4 2 1 1 1 2 3 4\n$EndElements\n";
  const auto after = [&](const char* before, const char* now) { return refusal_of(edited(text, before, now)); };
  CHECK(refusal_of(text) == "(accepted)");
  CHECK_THAT(after("2 1 0 0", "2 1,5 0 0"), says("a.msh:7: expected a number, but found \"1,5\""));
  CHECK_THAT(after("2 1 0 0", "2 1 0"), says("a.msh:7: expected a number, but found the end of the line"));
  CHECK_THAT(after("2 1 0 0", "2 nan 0 0"), says("a.msh:7: a node has the coordinate nan"));
  CHECK_THAT(after("2 1 0 0", "1 1 0 0"), says("a.msh:7: there is a second node 1"));
  CHECK_THAT(after("2 3 4\n", "2 3 5\n"), says("a.msh:13: an element has node 5"));
  CHECK_THAT(after("$Nodes\n4", "$Nodes\n3"), says("a.msh:9: expected $EndNodes"));
  CHECK_THAT(after("$Nodes\n4", "$Nodes\n4000000000000"), says("a.msh:5: $Nodes announces"));
}

TEST_CASE("a file that is cut off anywhere is an error with its place") {
  const std::string name = GENERATE("v22-ascii", "v22-binary", "v41-ascii", "v41-binary");
  const std::string bytes = saved(name);
  for (std::size_t size = 45; size + 1 < bytes.size(); size += 7) {
    const std::string message = refusal_of(std::string_view(bytes).substr(0, size));
    const bool placed = name.ends_with("binary") ? message.starts_with("a.msh: byte ") : std::isdigit(message[6]) != 0;
    if (!placed) FAIL(name << " cut at " << size << ": " << message);
  }
  CHECK_THAT(refusal_of(std::string_view(bytes).substr(0, bytes.size() - 100)), says("cut off"));
}

TEST_CASE("a changed byte gives a mesh or an input error, and nothing worse") {
  const std::string bytes = saved(GENERATE("v22-order2", "v22-overlapping-groups", "v41-partitioned", "v41-binary"));
  std::mt19937 random(5);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string changed = bytes;
    changed[random() % changed.size()] = static_cast<char>(trial % 2 == 0 ? random() : '0' + random() % 10);
    refused +=
        testing::refusal([&] { const MeasuredMesh blocks(parse_mesh(changed, "a.msh")); }) == "(accepted)" ? 0 : 1;
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace fieldfare::io::gmsh
