#include "fieldfare/io/openems/reader.hpp"

#include "fieldfare/io/files.hpp"
#include "fieldfare/io/hdf5/file.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/validate.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

namespace fieldfare::openems {
namespace {

using testing::edited;
using testing::says;

const std::string plain = R"(<openEMS>
<FDTD NumberOfTimesteps="1e3">
<Excitation Type="0" f0="1e9" fc="1e9"/>
<BoundaryCond xmin="PEC" xmax="1" ymin="MUR" ymax="2" zmin="PML_4" zmax="3"/>
</FDTD>
<ContinuousStructure>
<Properties>
<Material Name="board"><Property Epsilon="3,1,1"/><Primitives>
<Box Priority="0"><P1 X="4" Y="0" Z="0"/><P2 X="0" Y="4" Z="1"/></Box>
</Primitives></Material>
<Excitation Name="feed" Type="0" Excite="0,0,1"><Primitives>
<Box Priority="5"><P1 X="2" Y="2" Z="0"/><P2 X="2" Y="2" Z="1"/></Box></Primitives></Excitation>
<ProbeBox Name="ut" Type="0"><Primitives>
<Box Priority="1"><P1 X="1" Y="2" Z="0"/><P2 X="1" Y="2" Z="1"/></Box></Primitives></ProbeBox>
</Properties>
<RectilinearGrid DeltaUnit="0.001">
<XLines>0,1,2,4</XLines><YLines>0,2,4</YLines><ZLines>0,1,2</ZLines>
</RectilinearGrid>
</ContinuousStructure>
</openEMS>)";

Model read_text(const std::string& text, const ReadOptions& options = {}) {
  const testing::Scratch folder;
  io::write_file(folder / "model.xml", text);
  Model model = read_model(folder / "model.xml", options);
  validate(model);
  return model;
}

std::string with_property(const std::string& tag, const std::string& attributes, int priority = 0,
                          const std::string& corner = R"(X="1" Y="2" Z="1")") {
  return edited(plain, "</Properties>",
                "<" + tag + R"( Name="extra" )" + attributes + R"(><Primitives><Box Priority=")" +
                    std::to_string(priority) + R"("><P1 X="0" Y="0" Z="0"/><P2 )" + corner +
                    R"(/></Box></Primitives></)" + tag + "></Properties>");
}

/// The plain file, with its voltage probe renamed and drawn from top to bottom.
std::string downwards(const std::string& name, int weight) {
  return edited(edited(plain, R"(<P1 X="1" Y="2" Z="0"/>)", R"(<P1 X="1" Y="2" Z="2"/>)"), R"(Name="ut")",
                "Name=\"" + name + "\" Weight=\"" + std::to_string(weight) + '"');
}

/// The text of `with_property`, with elements inside the property.
std::string holding(const std::string& text, const std::string& children) {
  return edited(text, R"(<Primitives><Box Priority="0">)", children + R"(<Primitives><Box Priority="0">)");
}

TEST_CASE("a file becomes a transient study in SI units") {
  const Model model = read_text(plain);
  CHECK(model.study.kind == StudyKind::transient);
  CHECK(model.study.steps == 1000);
  CHECK(model.time_domain.end_energy == 1e-6);
  CHECK(model.length_unit == "mm");
  CHECK(model.materials.at("board").permittivity == Vec3{3, 3, 3});
  CHECK(std::get<Box>(model.shapes.at(0).geometry).to == Vec3{0.004, 0.004, 0.001});
  CHECK(model.domain.walls[0][1].kind == WallKind::pmc);
  CHECK(model.domain.walls[2][0].absorber_cells == 4);
  CHECK(model.domain.walls[2][1].absorber_cells == 8);
  CHECK(model.warnings.empty());
}

TEST_CASE("the highest priority comes last, and of equals the earlier") {
  CHECK(read_text(with_property("Metal", "", 1)).shapes.back().name == "extra");
  CHECK(read_text(with_property("Metal", "", 0)).shapes.back().name == "board");
}

TEST_CASE("files as real tools write them give the clean file's model") {
  std::string text = "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<!-- note -->\r\n" + plain + "\r\n<Viewer zoom=\"2\"/>";
  text = edited(text, "0,1,2,4", " 4, 1,\r\n0,2,1.0000000000000002e+00,2,");
  text = edited(text, "<Properties>",
                R"(<ParameterSet><Parameter name="w" value="2"/></ParameterSet>)"
                R"(<Properties><DebyeMaterial Name="unused"><Primitives/></DebyeMaterial>)");
  text = edited(text, R"(<P1 X="4")", R"x(<P1 X="if(w<3,2*w,0)")x");
  text = edited(text, "<Property ", R"(<Weight Epsilon="term:1,1,1" Kappa="1.000000e+00"/><Property )");
  text = edited(text, R"(Excite="0,0,1">)", R"x(Excite="0,0,1"><Weight X="1" Y="1" Z="term:(x<3)&(rho>1)"/>)x");
  const Model model = read_text(text);
  const Model clean = read_text(plain);
  CHECK(model.grid.lines == clean.grid.lines);
  CHECK(model.materials.at("board").permittivity == Vec3{3, 3, 3});
  CHECK(std::get<Box>(model.shapes.at(0).geometry).to == std::get<Box>(clean.shapes.at(0).geometry).to);
  CHECK(model.time_domain.sources.at(0).weights[2]({0.002, 0, 0}) == 1);
  CHECK(model.time_domain.sources.at(0).weights[2]({0.004, 0, 0}) == 0);

  const Model lumped =
      read_text(with_property("LumpedElement", R"(Direction="2" R="50" C="-nan" L="1.#QNAN0e+000" LEtype="0")"));
  CHECK(lumped.elements.at(0).resistance == 50);
  CHECK_FALSE(lumped.elements.at(0).capacitance);
}

TEST_CASE("waveforms have the samples that the format gives them") {
  const auto signal = [](const char* attributes) {
    return *read_text(edited(plain, R"(Type="0" f0="1e9" fc="1e9")", attributes)).time_domain.signal;
  };
  const Signal impulse = signal(R"(Type="2")");
  CHECK((impulse.sample(0, 1e-12, Field::electric) == 0 && impulse.sample(1, 1e-12, Field::magnetic) == 1 &&
         impulse.sample(2, 1e-12, Field::electric) == 0));
  CHECK(signal(R"(Type="3")").sample(99999, 1e-12, Field::electric) == 1);
  const Signal custom = signal(R"(Type="10" f0="2e10" Function="t*1e12")");
  CHECK_THAT(custom.sample(3, 1e-12, Field::magnetic), WithinRel(3.5, 1e-12));
  CHECK(custom.nyquist_interval(1.1e-12) == 22);
  const Signal pulse = signal(R"(Type="0" f0="4.5e9" fc="2.5e9")");
  CHECK(pulse.steps(2.85647e-12) == 402);
  CHECK(pulse.sample(402, 2.85647e-12, Field::electric) == 0);
}

TEST_CASE("dispersive materials have the permittivity that the format gives them") {
  const double frequency = 3e9;
  const Complex jw(0, 2 * pi * frequency);
  const auto material = [](const char* tag, const std::string& constants) {
    return read_text(holding(with_property(tag, ""), "<Property " + constants + "/>")).materials.at("extra");
  };
  const Material debye = material(
      "DebyeMaterial",
      R"(Epsilon="2" EpsilonDelta="3" EpsilonRelaxTime="4e-11" EpsilonDelta_2="1" EpsilonRelaxTime_2="1e-10")");
  CHECK(std::abs(permittivity(debye, 1, frequency) - (2.0 + 3.0 / (1.0 + jw * 4e-11) + 1.0 / (1.0 + jw * 1e-10))) <
        1e-12);

  const Material lorentz =
      material("LorentzMaterial",
               R"(Epsilon="2" EpsilonPlasmaFrequency_1="5e9" )"
               R"(EpsilonLorPoleFrequency_1="4e9" EpsilonRelaxTime_1="1e-9" Mue="3" MuePlasmaFrequency_1="1e9")");
  const auto square = [](double hertz) { return std::pow(2 * pi * hertz, 2); };
  CHECK(std::abs(permittivity(lorentz, 2, frequency) -
                 2.0 * (1.0 - square(5e9) / (square(frequency) - square(4e9) - jw / 1e-9))) < 1e-12);
  CHECK(std::abs(permeability(lorentz, 0, frequency) - 3 * (1 - square(1e9) / square(frequency))) < 1e-12);
}

TEST_CASE("a port that runs downwards has one sign, whichever front end drew it") {
  const auto weight = [](const std::string& text, const ReadOptions& options = {}) {
    const Model model = read_text(text, options);
    CHECK(model.warnings.empty());
    return model.time_domain.probes.at(0).weight;
  };
  const int drawn = GENERATE(1, -1);
  CHECK(weight(downwards("port_ut1", drawn)) == 1);
  CHECK(weight(downwards("port_ut_12B", drawn)) == -1);
  CHECK(weight(downwards("ut", drawn), {.release = Release::v0_0_35}) == drawn);
  CHECK(weight(downwards("ut", drawn), {.release = Release::v0_0_36}) == -drawn);
  CHECK(weight(edited(downwards("ut", drawn), R"(Name="feed")", R"(Name="feed" Enabled="1")")) == -drawn);
}

TEST_CASE("modes and weights are counted from their origins, in expressions and in files") {
  const testing::Scratch folder;
  {
    io::hdf5::OutputFile file(folder / "mode.h5");
    file.add_dataset<double>("x", {2}, std::array{0.0, 2.0});
    file.add_dataset<double>("y", {3}, std::array{0.0, 1.0, 3.0});
    file.add_dataset<double>("Vx", {2, 3}, std::array{0.0, 1.0, 3.0, 20.0, 21.0, 23.0});  // 10 x + y
    file.add_dataset<double>("Vy", {2, 3}, std::array{0.0, 0.0, 0.0, 0.0, 2.0, 6.0});     // x y
    file.commit();
  }
  const std::string file = '"' + (folder / "mode.h5").string() + '"';
  const std::string plane = R"(X="4" Y="0" Z="2")";  // Its axes are z and then x.
  const auto function = [&](const std::string& tag, const std::string& attributes, const std::string& children) {
    const TimeDomain settings = read_text(holding(with_property(tag, attributes, 0, plane), children)).time_domain;
    return tag == "ProbeBox" ? settings.probes.back().mode : settings.sources.back().weights;
  };
  const std::string zero = R"(Origin X="1" Y="0" Z="0.5"/>)";
  const std::string formulas = R"( X="z*x" Z="10*z+x"/>)";
  const std::string source = R"(Type="0" Excite="1,1,1")";
  const VectorFunction from_file = function("ProbeBox", R"(Type="10" ModeFile=)" + file, "<Mode" + zero);
  const std::array modes{from_file, function("ProbeBox", R"(Type="11")", "<Mode" + zero + "<ModeFunction" + formulas),
                         function("Excitation", source + " WeightFile=" + file, "<Weight" + zero),
                         function("Excitation", source, "<Weight" + zero + "<Weight" + formulas)};
  for (const VectorFunction& mode : modes) {
    CHECK_THAT(mode[2]({0.003, 0, 0.002}), WithinRel(17, 1e-12));
    CHECK_THAT(mode[0]({0.003, 0, 0.002}), WithinRel(3, 1e-12));
  }
  CHECK(from_file[2]({1, 0, 1}) == 23);
  CHECK_THAT(testing::refusal([&] { function("ProbeBox", R"(Type="10" ModeFile="none.h5")", ""); }),
             says(":15: ProbeBox.ModeFile: cannot read the dataset /x"));
}

TEST_CASE("a parameter may be replaced") {
  const std::string text = edited(edited(plain, "3,1,1", "2*w"), "<Properties>",
                                  R"(<ParameterSet><Parameter name="w" value="2"/></ParameterSet><Properties>)");
  CHECK(read_text(text, {.parameters = {{"w", "1+2"}}}).materials.at("board").permittivity[0] == 6);
  CHECK_THAT(testing::refusal([&] { read_text(text, {.parameters = {{"v", "1"}}}); }), says("has no \"v\""));
}

TEST_CASE("what is left out or ambiguous is told of") {
  const auto [text, code] = GENERATE(table<std::string, std::string>({
      {with_property("DumpBox", R"(DumpType="10")"), "dump-skipped"},
      {with_property("ProbeBox", R"(Type="1" NormDir="0")", 0, R"(X="4" Y="2" Z="1")"), "probe-skipped"},
      {with_property("ConductingSheet", R"(Conductivity="5e7" Thickness="2e-5")"), "sheet-perfect"},
      {with_property("LumpedElement", R"(Direction="2")"), "element-lost"},
      {edited(plain, R"(Priority="0")", ""), "primitive-dropped"},
      {downwards("ut", 1), "probe-sign"},
      {with_property("Excitation", R"(Type="10" Excite="1,0,0" PropDir="0,0,1" Delay="1e-9")"), "delay-ignored"},
      {edited(plain, R"(Z="0"/><P2 X="1" Y="2" Z="1"/>)", R"(Z="7"/><P2 X="1" Y="2" Z="8"/>)"), "probe-outside"},
  }));
  CHECK(read_text(text).warnings.at(0).code == code);
}

TEST_CASE("what is wrong or not supported is refused with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {with_property("DiscMaterial", ""), ":15: DiscMaterial: the voxel body \"extra\" is not supported"},
      {with_property("DumpBox", R"(DumpType="21")"), ":15: DumpBox.DumpType: the SAR dump \"extra\" is not supported"},
      {edited(plain, "<FDTD ", R"(<FDTD CylinderCoords="1" )"), ":2: FDTD.CylinderCoords"},
      {edited(plain, "3,1,1", "-3"), ":8: Property.Epsilon: the value is -3"},
      {edited(plain, "PML_4", "PML"), ":4: BoundaryCond.zmin: \"PML\" is no kind of wall"},
      {edited(plain, "0,2,4", "0,4,4"), ":17: YLines: an axis needs at least 3"},
      {edited(plain, R"(X="4")", R"(X="4,5")"), ":9: P1.X"},
      {edited(plain, R"(X="4")", R"(x="4")"), ":9: P1.X: a number is needed"},
      {edited(plain, R"(fc="1e9")", R"(fc="0")"), ":3: Excitation.fc"},
      {edited(plain, "0,0,1", "0,0,0"), "nothing drives"},
      {plain.substr(0, 400), "not well-formed XML"},
      {"<ContinuousStructure/>", "geometry only"},
      {"", "not well-formed XML"},
  }));
  CHECK_THAT(testing::refusal([text = text] { read_text(text); }), says(message));
}

TEST_CASE("a probe's name cannot leave the folder or take another file's") {
  const std::string name = GENERATE("../up", "/tmp/elsewhere", "a\\b", "..", "", "model.xml", "et", "results.json");
  CHECK_THAT(testing::refusal([&] { read_text(edited(plain, R"(Name="ut")", "Name=\"" + name + '"')); }),
             says(":13: ProbeBox.Name"));
}

TEST_CASE("two probes cannot share a file") {
  const std::string text = edited(with_property("ProbeBox", R"(Type="2")"), "extra", "ut");
  CHECK_THAT(testing::refusal([&] { read_text(text); }), says("a name of its own"));
}

}  // namespace
}  // namespace fieldfare::openems
