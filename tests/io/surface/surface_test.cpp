#include <cstring>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/io/toml/writer.hpp"
#include "support/meshes.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

namespace fieldfare::io {
namespace {

using testing::edited;
using testing::refusal;
using testing::says;

template <class Number>
std::string bytes_of(Number number, bool reversed = false) {
  std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
  if (reversed) std::ranges::reverse(bytes);
  return bytes;
}

/// A row of plates with gaps between them.
Mesh plates(int count) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) testing::add_box(mesh, {2.0 * i, 0, 0}, {2.0 * i + 1, 3, 1.524});
  return mesh;
}

std::string text_stl(const Mesh& mesh) {
  std::string text = "solid one vertex of many\r\n";
  for (const Int3& corners : mesh.triangles) {
    text += " facet normal 0 0 0\r\n  outer loop\r\n";
    for (const int corner : corners)
      text += std::format("\tVERTEX {}\r\n", joined(mesh.vertices[corner], " ", "{:+e}"));
    text += "  endloop\r\n endfacet\r\n";
  }
  return text + "endsolid";
}

std::string binary_stl(const Mesh& mesh, std::uint32_t stated) {
  std::string bytes = std::format("{:80}", "solid, but binary") + bytes_of(stated);
  for (const Int3& corners : mesh.triangles) {
    bytes.append(12, '\0');
    for (const int corner : corners) {
      for (const double part : mesh.vertices[corner]) bytes += bytes_of(static_cast<float>(part));
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

std::string ply(const Mesh& mesh, const std::string& format) {
  std::string bytes = std::format(
      "ply\nformat {} 1.0\ncomment element 5\nelement vertex {}\nproperty uchar red\nproperty float x\n"
      "property float y\nproperty float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, mesh.vertices.size(), mesh.triangles.size());
  const auto put = [&](auto number) {
    bytes += format == "ascii" ? std::format("{} ", +number) : bytes_of(number, format == "binary_big_endian");
  };
  for (const Vec3& vertex : mesh.vertices) {
    put(std::uint8_t{10});
    for (const double part : vertex) put(static_cast<float>(part));
  }
  for (const Int3& corners : mesh.triangles) {
    put(std::uint8_t{3});
    for (const int corner : corners) put(corner);
  }
  return bytes;
}

struct Folder : testing::Scratch {
  Model read(const std::string& shapes) const {
    write_file(*this / "model.toml",
               "length_unit = 'mm'\n[study]\nkind = 'resonances'\ncount = 1\n[[shapes]]\n" + shapes);
    return toml::read_model(*this / "model.toml");
  }

  Model import(const std::string& bytes, const std::string& keys = "'part.stl'") const {
    write_file(*this / "part.stl", bytes);
    return read("material = 'pec'\nimport = " + keys);
  }

  Geometry primitive(const std::string& element) const {
    write_file(*this / "model.xml", R"(<openEMS><FDTD NumberOfTimesteps="1"><Excitation Type="0" f0="1e9" fc="1e9"/>
<BoundaryCond xmin="0" xmax="0" ymin="0" ymax="0" zmin="0" zmax="0"/></FDTD><ContinuousStructure><Properties>
<Excitation Name="feed" Type="0" Excite="0,0,1"><Primitives><Point Priority="0" X="1" Y="1" Z="0.5"/></Primitives>
</Excitation><Metal Name="part"><Primitives>)" +
                                        element + R"(</Primitives></Metal></Properties>
<RectilinearGrid DeltaUnit="0.001"><XLines>0,1,2</XLines><YLines>0,1,2</YLines><ZLines>0,1,2</ZLines></RectilinearGrid>
</ContinuousStructure></openEMS>)");
    return openems::read_model(*this / "model.xml").shapes.at(0).geometry;
  }
};

bool holds_mm(const Geometry& body, double x, double y, double z) {
  return holds(body, {x * 1e-3, y * 1e-3, z * 1e-3}, 1e-15);
}

TEST_CASE("a file of many shells is the same body in every format") {
  const Mesh mesh = plates(50);
  const std::string bytes = GENERATE_REF(text_stl(mesh), binary_stl(mesh, 600), binary_stl(mesh, 0),
                                         binary_stl(mesh, ~0U), binary_stl(mesh, 600) + "\n", ply(mesh, "ascii"),
                                         ply(mesh, "binary_little_endian"), ply(mesh, "binary_big_endian"));
  const Model model = Folder().import(bytes);
  const Geometry& body = model.shapes[0].geometry;
  CHECK_THAT(bounds(body).to[2], WithinRel(1.524e-3, 1e-15));  // Not the nearest number of single precision.
  int right = 0;
  for (int x = 0; x < 100; ++x) right += holds_mm(body, x + 0.5, 1.5, 1.524) == (x % 2 == 0);
  CHECK(right == 100);
  CHECK(model.warnings.empty());
}

TEST_CASE("a broken file is refused with its fault") {
  const Folder folder;
  const auto fault = [&](const std::string& bytes) { return refusal([&] { folder.import(bytes); }); };
  Mesh mesh = plates(2);
  CHECK_THAT(fault(binary_stl(mesh, 24).substr(0, 500)), says("part.stl: its header promises 24 triangles"));
  CHECK_THAT(fault(edited(text_stl(mesh), "+3.0", "+3,0")), says("line 5: \"+3,000000e+00\""));
  CHECK_THAT(fault(edited(text_stl(mesh), "+3.000000e+00", "nan")), says("a vertex lies at"));
  CHECK_THAT(fault(text_stl(mesh).substr(0, 170)), says("cut short"));
  CHECK_THAT(fault(""), says("no triangles"));
  CHECK_THAT(fault(edited(ply(mesh, "binary_little_endian"), "vertex 16", "vertex 99999999999")), says("cut short"));
  CHECK_THAT(fault(edited(ply(mesh, "ascii"), "3 0 2 3", "3 0 2 16")), says("a face uses vertex 16"));
  CHECK_THAT(refusal([&] { folder.import("", "{ file = 'part.stl', unit = 'Hz' }"); }), says("not a unit of length"));
  CHECK_THAT(refusal([&] { folder.import("", "'other.stl'"); }), says("there is no file \"other.stl\""));
  mesh.triangles.resize(22);
  CHECK_THAT(fault(text_stl(mesh)), says("1 hole: at (3, 1.5, 0.762) with 4 edges"));
}

TEST_CASE("a file that is missing from its path is found beside the model") {
  const Folder folder;
  const Model model = folder.import(text_stl(plates(1)), R"({ file = 'C:\Users\me\part.stl', unit = 'in' })");
  CHECK(model.warnings.at(0).code == "import-found-by-name");
  CHECK_THAT(bounds(model.shapes[0].geometry).to[0], WithinRel(0.0254, 1e-15));
  CHECK(
      holds_mm(folder.primitive(R"(<PolyhedronReader Priority="0" FileName="D:\part.stl" FileType="STL"/>)"), 1, 2, 1));
}

TEST_CASE("the saved model places the same solids from any folder") {
  const Folder folder;
  const Model model = folder.import(text_stl(plates(1)), R"('part.stl'
transform = [{ scale = 2 }, { rotate = "90 deg" }, { mirror = "z" }, { translate = [10, 0, 0] }]
[[shapes]]
material = "pec"
path = { width = 1, points = [[0, 0], [4, 0], [4, 4]] }
transform = { rotate = { axis = "x", angle = "90 deg", center = [0, 1, 0] } }
repeat = [{ count = 2, offset = [9, 0, 0] }, { count = 2, offset = [0, 9, 0] }]
subtract = "drill"
[[shapes]]
name = "drill"
wire = { points = [[2, 0, -1], [2, 2, -1]], radius = 0.2 })");
  const Model again = toml::parse_model(toml::format_model(model), "elsewhere/resolved.toml");
  for (const Model* version : {&model, &again}) {
    const std::vector<Solid> solids = place_shapes(version->shapes);
    REQUIRE(solids.size() == 5);
    CHECK(holds_mm(solids[0].geometry, 4.1, 1.9, -3));
    CHECK(holds_mm(solids[1].carved(), 1, 1, -1));
    CHECK_FALSE(holds_mm(solids[1].carved(), 2, 1, -1));
    CHECK(holds_mm(solids[4].carved(), 13, 10, 2.9));
  }
}

TEST_CASE("faults in the keys of shapes are named") {
  const auto fault = [](const std::string& keys) {
    return refusal([&] { Folder().read("name = 'a'\nsphere = { center = [0, 0, 0], radius = 1 }\n" + keys); });
  };
  CHECK_THAT(fault(""), says("\"material\" is missing"));
  const auto of_metal = [&](const std::string& keys) { return fault("material = 'pec'\n" + keys); };
  CHECK_THAT(of_metal("subtract = 'b'"), says("no shape named \"b\""));
  CHECK_THAT(of_metal("subtract = 'a'"), says("subtracted from itself"));
  CHECK_THAT(of_metal("transform = { rotate = 90 }"), says("deg"));
  CHECK_THAT(of_metal("transform = { rotate = { axis = 'x' } }"), says("there is no angle"));
  CHECK_THAT(of_metal("transform = { scale = [1, 0, 1] }"), says("a scale of 0"));
  CHECK_THAT(of_metal("transform = { scale = 2, rotate = { z = '9 deg', center = [1, 0, 0] } }"), says("one centre"));
  CHECK_THAT(of_metal("repeat = { count = 2000000000, offset = [1, 0, 0] }"), says("the limit is"));
  CHECK_THAT(fault("material = 'vacuum'\nsheet_thickness = 1"), says("only a conductor"));
}

TEST_CASE("primitives hold the points that openEMS finds in them") {
  // The pictures are of the plane z = 1 from -3 to 3, as the geometry library of openEMS 0.0.35 answers.
  const auto picture = [](const std::string& element) {
    const Geometry body = Folder().primitive(element);
    std::string rows;
    for (int y = 3; y >= -3; --y, rows += ' ') {
      for (int x = -3; x <= 3; ++x) rows += holds_mm(body, x, y, 1) ? '#' : '.';
    }
    return rows;
  };
  CHECK(picture(R"(<Polygon Priority="0" NormDir="2" Elevation="1"><Vertex X1="3" X2="0"/><Vertex X1="0" X2="3"/>)"
                R"(<Vertex X1="-3" X2="0"/><Vertex X1="0" X2="-3"/></Polygon>)") ==
        "...#... ..###.. .#####. ####### .#####. ..###.. ....... ");
  CHECK(picture(R"(<Polygon Priority="0" NormDir="2" Elevation="1"><Vertex X1="0" X2="-3"/><Vertex X1="-3" X2="0"/>)"
                R"(<Vertex X1="0" X2="3"/><Vertex X1="3" X2="0"/></Polygon>)") ==
        "...#... ...#... ..###.. .#####. ..###.. ...#... ....... ");
  CHECK(picture(R"(<LinPoly Priority="0" NormDir="1" Elevation="-1" Length="2"><Vertex X1="0" X2="-3"/>)"
                R"(<Vertex X1="-3" X2="0"/><Vertex X1="0" X2="3"/><Vertex X1="3" X2="0"/></LinPoly>)") ==
        "....... ....... ..###.. ..###.. ..###.. ....... ....... ");
  CHECK(picture(R"(<SphericalShell Priority="0" Radius="2" ShellWidth="2"><Center X="0" Y="0" Z="1"/>)"
                R"(</SphericalShell>)") == "....... .#####. .##.##. .#...#. .##.##. .#####. ....... ");
  CHECK(picture(R"(<CylindricalShell Priority="0" Radius="2" ShellWidth="2"><P1 X="0" Y="0" Z="0"/>)"
                R"(<P2 X="0" Y="0" Z="1"/></CylindricalShell>)") ==
        "...#... .#####. .#####. ###.### .#####. .#####. ...#... ");
  CHECK(picture(R"(<RotPoly Priority="0" NormDir="0" RotAxisDir="2"><Vertex X1="1.2" X2="0"/>)"
                R"(<Vertex X1="3.3" X2="0"/><Vertex X1="3.3" X2="2"/><Vertex X1="1.2" X2="2"/>)"
                R"(<Angles Start="5" Stop="1"/></RotPoly>)") ==
        "..###.. .#####. ..#.### ....... ....... ....... ....... ");
  CHECK(picture(R"(<Box Priority="0" CoordSystem="1"><P1 X="1.2" Y="4" Z="1"/><P2 X="3.3" Y="2" Z="1"/></Box>)") ==
        "....... .##.... ###.... ##..... ###.... .#..... ....... ");
  CHECK(
      picture(R"(<Wire Priority="0" WireRadius="1"><Vertex X="-2" Y="0" Z="1"/><Vertex X="2" Y="1" Z="1"/></Wire>)") ==
      "....... ....... .#####. .#####. ....... ....... ....... ");
  CHECK(picture(R"(<Sphere Priority="0" Radius="1.1"><Center X="0" Y="0" Z="1"/><Transformation>)"
                R"(<Scale3 Argument="3,1,1"/><Rotate_Z Argument="0.7"/></Transformation></Sphere>)") ==
        "....... .....#. ...###. ..###.. .###... .#..... ....... ");
  CHECK(picture(R"(<UserDefined Priority="0" CoordSystem="1"><CoordShift X="1" Y="0" Z="0"/>)"
                R"(<Function>(r&lt;2.1)&amp;(a&gt;0)</Function></UserDefined>)") ==
        "....... ....#.. ...###. ..##... ....... ....... ....... ");
}

}  // namespace
}  // namespace fieldfare::io
