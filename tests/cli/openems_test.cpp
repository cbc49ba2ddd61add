// The program in the place of the openEMS executable.
#include <format>
#include <set>

#include "cli/shell.hpp"
#include "fieldfare/io/hdf5/file.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

namespace fs = std::filesystem;

const std::string cavity = R"(<openEMS>
<FDTD NumberOfTimesteps="24" endCriteria="1e-30">
<Excitation Type="0" f0="1e10" fc="1e10"/>
<BoundaryCond xmin="0" xmax="0" ymin="0" ymax="0" zmin="0" zmax="0"/>
</FDTD>
<ContinuousStructure>
<Properties>
<Metal Name="block"><Primitives>
<Box Priority="1"><P1 X="2.9" Y="0.9" Z="0.9"/><P2 X="4.1" Y="2.1" Z="2.1"/></Box></Primitives></Metal>
<Excitation Name="feed" Type="0" Excite="0,0,1"><Weight Z="2"/><Primitives>
<Box Priority="5"><P1 X="1" Y="2" Z="0"/><P2 X="1" Y="2" Z="1"/></Box></Primitives></Excitation>
<ProbeBox Name="ut" Type="0"><Primitives>
<Box Priority="1"><P1 X="2" Y="2" Z="0"/><P2 X="2" Y="2" Z="2"/></Box></Primitives></ProbeBox>
<DumpBox Name="Et" DumpMode="1" StartTime="4e-11"><Primitives>
<Box Priority="1"><P1 X="0" Y="0" Z="1"/><P2 X="5" Y="4" Z="1"/></Box></Primitives></DumpBox>
<DumpBox Name="Ht" DumpType="1" DumpMode="1" FileType="1"><Primitives>
<Box Priority="1"><P1 X="0" Y="2" Z="0"/><P2 X="5" Y="2" Z="3"/></Box></Primitives></DumpBox>
</Properties>
<RectilinearGrid DeltaUnit="0.001">
<XLines>0,1,2,3,4,5</XLines><YLines>0,1,2,3,4</YLines><ZLines>0,1,2,3</ZLines>
</RectilinearGrid>
</ContinuousStructure>
</openEMS>)";

using Names = std::set<std::string>;

/// A folder with a model, and the program beside it under openEMS's name.
class Workplace {
 public:
  explicit Workplace(const std::string& model = cavity, const std::string& program = "openEMS") : program_(program) {
    fs::create_symlink(FF_PROGRAM, root_ / program);
    fs::create_directory(root_ / "work");
    write("model.xml", model);
  }

  [[nodiscard]] Reply run(const std::string& arguments, const std::string& prefix = "") const {
    const int status = run_in_shell(std::format("cd '{}/work' && FIELDFARE_DEVICE=cpu {} ../{} {} >../out 2>../errors",
                                                root_.path().string(), prefix, program_, arguments));
    return {status, io::read_file(root_ / "out"), io::read_file(root_ / "errors")};
  }

  [[nodiscard]] fs::path path(const std::string& name) const { return root_ / "work" / name; }
  void write(const std::string& name, const std::string& text) const { io::write_file(path(name), text); }
  [[nodiscard]] std::string read(const std::string& name) const { return io::read_file(path(name)); }
  [[nodiscard]] Names files() const {
    Names names;
    for (const auto& entry : fs::directory_iterator(path("."))) names.insert(entry.path().filename());
    return names;
  }

 private:
  Scratch root_;
  std::string program_;
};

TEST_CASE("under each of openEMS's names the program leaves openEMS's files and lines") {
  const auto [program, command] =
      GENERATE(table<std::string, std::string>({{"openEMS", ""}, {"openEMS.sh", ""}, {"fieldfare", "openems "}}));
  const Workplace place(cavity, program);
  place.write("Et_notes.vtr", "the user's");
  const Reply reply = place.run(command + "model.xml --engine=fastest --numThreads=1 --unheard-of --dump-statistics");
  CHECK(reply.status == 0);
  CHECK(place.files() == Names{"model.xml", "et", "ht", "ut", "Ht.h5", "Et_0000000021.vtr", "Et_0000000024.vtr",
                               "Et_notes.vtr", "openEMS_stats.txt", "openEMS_run_stats.txt"});
  for (const char* line : {"\nFDTD simulation size: 6x5x4 --> 120 FDTD cells", "\nFDTD timestep is: 1.92583e-12 s; ",
                           "\nTime for 24 iterations with 120 cells : ", "\nSpeed: ", "--engine has no effect"})
    CHECK_THAT(reply.out, says(line));
  CHECK_THAT(reply.errors, says("--unheard-of"));
  CHECK(place.read("openEMS_stats.txt").starts_with("120\t% number of cells\n1.92583"));
}

TEST_CASE("options choose what is written") {
  const Workplace place;
  CHECK(place.run("model.xml --no-simulation --debug-PEC --debug-material").status == 1);
  CHECK(place.files() == Names{"model.xml", "et", "ht", "PEC_dump.vtp", "material_dump.vtr"});
  CHECK_THAT(place.read("PEC_dump.vtp"), says(R"(NumberOfLines="12")"));  // The edges of one cell.
  CHECK(place.run("--disable-dumps --numThreads 1 model.xml").status == 0);
  CHECK(place.files() == Names{"model.xml", "et", "ht", "ut", "PEC_dump.vtp", "material_dump.vtr"});

  const auto shape = [&](const std::string& options, const std::string& prefix = "") {
    CHECK(place.run("model.xml " + options, prefix).status == 0);
    return io::hdf5::read_array(place.path("Ht.h5"), "/FieldData/TD/00000024").shape;
  };
  CHECK(shape("") == std::vector<std::size_t>{3, 4, 1, 6});
  CHECK(shape("--legacyHDF5Dumps --exact-endcriteria") == std::vector<std::size_t>{3, 4, 1, 6});
  CHECK(shape("", "FIELDFARE_OPENEMS_VERSION=0.37") == std::vector<std::size_t>{3, 6, 1, 4});
}

TEST_CASE("exit statuses tell an unreadable file from a refused model and a diverged run") {
  const auto [model, arguments, status] = GENERATE(table<std::string, std::string, int>({
      {cavity, "", 255},
      {cavity, "--help", 0},
      {cavity, "missing.xml", 255},
      {cavity.substr(0, 300), "model.xml", 255},
      {cavity, "model.xml --numThreads=many", 2},
      {edited(cavity, "<FDTD ", R"(<FDTD CylinderCoords="1" )"), "model.xml", 2},
      {edited(edited(cavity, R"("24")", R"("900" TimeStep="4e-12")"), "4e-11", "1"), "model.xml", 3},
  }));
  const Workplace place(model);
  CHECK(place.run(arguments).status == status);
  CHECK(place.files() == Names{"model.xml"});
}

TEST_CASE("a file called ABORT, or an interrupt, ends the run and keeps its files") {
  const Workplace place(edited(cavity, R"("24")", R"("1e9")"));
  const bool by_file = GENERATE(true, false);
  if (by_file) place.write("ABORT", "");
  const Reply reply = place.run("model.xml --numThreads=1 --disable-dumps",
                                by_file ? "timeout 60" : "timeout --foreground --preserve-status -s INT 1");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.errors, says("stopped at step"));
  CHECK(place.files().contains("ut"));
}

TEST_CASE("a sheet a rounding error off its line is kept, and a leftover shape is a warning that names it") {
  const auto with_sheet = [](const std::string& z) {
    return edited(cavity, "</Properties>",
                  std::format(R"(<Metal Name="lid"><Primitives><Box Priority="1"><P1 X="1" Y="1" Z="{0}"/>)"
                              R"(<P2 X="3" Y="3" Z="{0}"/></Box></Primitives></Metal></Properties>)",
                              z));
  };
  const auto voltage = [](const std::string& model, bool lost) {
    const Workplace place(model);
    const Reply reply = place.run("model.xml --numThreads=1");
    CHECK(reply.status == 0);
    CHECK(reply.errors.contains("\"lid\"") == lost);
    return place.read("ut");
  };
  const std::string without = voltage(cavity, false);
  const std::string on_line = voltage(with_sheet("2"), false);
  CHECK(on_line != without);
  CHECK(voltage(with_sheet("2.0000003"), false) == on_line);
  CHECK(voltage(with_sheet(GENERATE("2.3", "70")), true) == without);
}

TEST_CASE("a file with the oddities of real ones gives the clean file's results") {
  std::string odd = edited(cavity, "0,1,2,3,4,5", "5,0,2,1,2,4,3,0") + "\r\n<Viewer/>";
  odd = edited(odd, R"(Z="2"/><Prim)", R"x(Z="term:if(x<3,2,0)"/><Prim)x");
  odd = edited(odd, R"(<P1 X="0" Y="2" Z="0"/><P2 X="5" Y="2" Z="3"/>)",
               R"(<P1 X="-99" Y="2" Z="-9"/><P2 X="99" Y="2" Z="9"/>)");
  odd = edited(odd, R"(<Box Priority="1"><P1 X="2.9" Y="0.9" Z="0.9"/><P2 X="4.1" Y="2.1" Z="2.1"/></Box>)",
               R"(<PolyhedronReader Priority="1" FileType="STL" FileName="C:\Users\me\block.stl"/>)");
  std::string block = "solid block\n";
  for (const std::string_view corners :
       {"021", "123", "456", "576", "014", "154", "263", "367", "042", "246", "135", "375"}) {
    block += "facet normal 0 0 0\nouter loop\n";
    for (const unsigned char bits : corners)
      block += std::format("vertex {} {} {}\n", bits & 1 ? 4.1 : 2.9, bits & 2 ? 2.1 : 0.9, bits & 4 ? 2.1 : 0.9);
    block += "endloop\nendfacet\n";
  }
  const Workplace real(odd);
  real.write("block.stl", block + "endsolid block\n");
  const Workplace clean;
  const Reply reply = real.run("model.xml");
  REQUIRE(reply.status == 0);
  REQUIRE(clean.run("model.xml").status == 0);
  CHECK_THAT(reply.errors, says("block.stl"));
  CHECK(real.read("ut") == clean.read("ut"));
  CHECK(io::hdf5::read_array(real.path("Ht.h5"), "/FieldData/TD/00000024").values ==
        io::hdf5::read_array(clean.path("Ht.h5"), "/FieldData/TD/00000024").values);
}

}  // namespace
