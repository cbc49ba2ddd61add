#include "fieldfare/io/toml/reader.hpp"

#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;
using io::toml::parse_model;

namespace {

const std::string patch = R"(length_unit = "mm"
[parameters]
half = "width / 2"
width = 32
height = "60 mil"
[study]
kind = "s-parameters"
frequencies = { from = "1.5 GHz", to = "3.5 GHz", points = 5 }
[materials.laminate]
permittivity = 3.38
[[shapes]]
material = "laminate"
box = { from = ["half", 20, "height"], to = ["-half", -20, 0] }
[[ports]]
kind = "lumped"
box = { from = [-6, 0, 0], to = [-6, 0, 1.524] }
direction = "-z"
)";

Model read(const std::string& text, const io::toml::Overrides& overrides = {}) {
  return parse_model(text, "a.toml", overrides);
}

std::string refusal_of(const std::string& text, const io::toml::Overrides& overrides = {}) {
  return refusal([&] { read(text, overrides); });
}

}  // namespace

TEST_CASE("a model is read into SI, with defaults") {
  const Model model = read(patch);
  CHECK(model.metres_per_unit == 1e-3);
  CHECK(model.study.frequencies == std::vector{1.5e9, 2e9, 2.5e9, 3e9, 3.5e9});
  CHECK(model.materials.at("laminate").permittivity == Vec3{3.38, 3.38, 3.38});
  const Box& box = std::get<Box>(model.shapes.at(0).geometry);
  CHECK(box.from == Vec3{-0.016, -0.02, 0});
  CHECK(box.to == Vec3{0.016, 0.02, 0.001524});
  const Port& port = model.ports.at(0);
  CHECK(port.box.to[2] == box.to[2]);
  CHECK(port.name == "port1");
  CHECK(port.impedance == 50);
  CHECK((port.direction.axis == 2 && port.direction.sign == -1));
  CHECK(port.origin.prefix() == "a.toml:14: ports[1]: ");
}

TEST_CASE("a length may be written in many ways") {
  const std::string text =
      GENERATE(R"("1.524")", R"("1524um")", R"(" 0.06 in ")", R"("1.524e-3 m")", R"("1524 µm")", R"("1.5 + 24 um")",
               R"("height")", R"("1.6 \u2212 76\u00a0um")", R"x("3 * (height / 3)")x", R"("1.224 + 0.1 + 0.2")");
  CAPTURE(text);
  CHECK(read(edited(patch, "1.524]", text + "]")).ports[0].box.to[2] == 0.001524);
}

TEST_CASE("a model saved on Windows reads the same") {
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : patch) text += letter == '\n' ? "\r\n" : std::string(1, letter);
  CHECK(read(text).ports.at(0).origin.line == 14);
}

TEST_CASE("--set replaces a definition before those that use it are evaluated") {
  CHECK(std::get<Box>(read(patch, {{"width", "2 cm + 2*height"}}).shapes[0].geometry).to[0] == 0.011524);
  CHECK_THAT(refusal_of(patch, {{"widht", "1"}}), says("--set widht: ") && says("Did you mean \"width\"?"));
  CHECK_THAT(refusal_of(patch, {{"width", "half"}}), says("half -> width -> half"));
}

TEST_CASE("frequencies are one value, a list or a sweep") {
  const auto frequencies = [](const char* text) {
    return read(edited(patch, R"({ from = "1.5 GHz", to = "3.5 GHz", points = 5 })", text)).study.frequencies;
  };
  CHECK(frequencies(R"("2.4 GHz")") == std::vector{2.4e9});
  CHECK(frequencies(R"([3e9, "1 GHz", 3000000000])") == std::vector{1e9, 3e9});
  CHECK(frequencies("{ from = 0, to = 2, points = 3 }") == std::vector{0.0, 1.0, 2.0});
  CHECK(frequencies(R"({ from = 1, to = 100, points = 3, spacing = "log" })") == std::vector{1.0, 10.0, 100.0});
}

TEST_CASE("the more specific wall wins") {
  const auto walls = read(patch + R"([domain]
absorber_cells = 12
walls = { xmax = "open", x = "pmc", all = "pec", zmin = { kind = "mur", phase_velocity = "2e8 m/s" } })")
                         .domain.walls;
  CHECK(walls[0][0].kind == WallKind::pmc);
  CHECK(walls[0][1].kind == WallKind::open);
  CHECK(walls[0][1].absorber_cells == 12);
  CHECK(walls[1][1].kind == WallKind::pec);
  CHECK(walls[2][0].phase_velocity == 2e8);
  CHECK(read(patch + "[domain]\nwalls = \"mur\"").domain.walls[2][1].kind == WallKind::mur);
}

TEST_CASE("each entry goes where its kind says, and is named by its place in the list") {
  const Model model = read(patch + R"([[monitors]]
kind = "far-field"
symmetry = ["y"]
angle_step = "2 deg"
[[monitors]]
kind = "point"
at = [0, 0, 1]
[[monitors]]
kind = "tdr"
port = 1)");
  CHECK(model.far_fields.at(0).symmetry == std::array{false, true, false});
  CHECK(model.far_fields.at(0).angle_step == pi / 90);
  CHECK(model.monitors.at(0).origin.key == "monitors[2]");
  CHECK(model.monitors[0].name == "monitor2");
  CHECK(model.tdr_monitors.at(0).port == "port1");
}

TEST_CASE("a port has parts, and the faces of a list are one box or else parts") {
  const std::string left = "{ from = [0, 0, 0], to = [0, 1, 1] }", right = "{ from = [0, 1, 0], to = [0, 2, 1] }";
  const auto with_port = [&](const std::string& keys) {
    return std::format("{}[[shapes]]\nname = 'left'\nbox = {}\nmaterial = 'vacuum'\n[[ports]]\n{}", patch, left, keys);
  };
  const Port parted =
      read(with_port(std::format("direction = 'y'\nparts = ['left', {{ box = {}, direction = '-y' }}]", right)))
          .ports[1];
  REQUIRE(parted.parts.size() == 2);
  CHECK((parted.parts[0].direction.axis == 1 && parted.parts[1].direction.sign == -1));
  CHECK(parted.box.to == Vec3{0, 2e-3, 1e-3});

  const Port whole = read(with_port(std::format("kind = 'wave'\non = ['left', {{ box = {} }}]", right))).ports[1];
  CHECK((whole.parts.empty() && whole.box.to == parted.box.to));
  const std::string apart = "on = ['left', { box = { from = [0, 3, 0], to = [0, 4, 1] } }]\n";
  CHECK(read(with_port(apart + "direction = 'z'")).ports[1].parts.size() == 2);

  CHECK_THAT(refusal_of(with_port(apart + "kind = 'wave'")), says("do not fill one rectangle"));
  CHECK_THAT(refusal_of(with_port("parts = [{ on = 'left' }]")), says("parts[1]") && says("\"direction\" is missing"));
  CHECK_THAT(refusal_of(with_port("direction = 'z'\nparts = []")), says("one part or more"));
  CHECK_THAT(refusal_of(with_port("direction = 'z'\nparts = ['left', 'left']")), says("twice"));
}

TEST_CASE("a plane wave's field is made square to its direction") {
  const std::string text = edited(patch, "s-parameters", "scattering") + "[[sources]]\nkind = \"plane-wave\"\n";
  CHECK(std::abs(read(text + "direction = [1, 0, 1]").plane_waves.at(0).polarization[2] + std::sqrt(0.5)) < 1e-15);
  CHECK_THAT(refusal_of(text + "direction = \"-x\""), says("along its direction of travel"));
}

TEST_CASE("a built-in metal keeps its conductivity unless it is given another law") {
  const std::string text = edited(patch, "= \"laminate\"", "= \"gold\"");
  const auto gold = [&](const std::string& keys) { return read(text + keys).materials.at("gold"); };
  CHECK(gold("").conductivity[0] == 4.1e7);
  CHECK(gold("[materials.gold]\nconductor_model = \"volume\"").conductivity[1] == 4.1e7);
  CHECK(gold("[materials.gold]\nconductivity = 2e7").conductivity[2] == 2e7);
  const Material optical = gold("[materials.gold]\nlorentz = { strength = 4, resonance_frequency = \"1 THz\" }");
  CHECK(optical.conductivity == Vec3{});
  CHECK(optical.lorentz.at(0).plasma_frequency[0] == 2e12);
}

TEST_CASE("included files come first, once each, and keep their own lines") {
  const Scratch scratch;
  create_directory(scratch / "parts");
  io::write_file(scratch / "parts/patch.toml", patch);
  io::write_file(scratch / "parts/lid.toml", R"(include = "patch.toml"
[[shapes]]
material = "pec"
sphere = { center = [0, 0, 9], radius = "width / 32" })");
  const std::string study = R"(include = ["parts/lid.toml", "parts/patch.toml"]
[parameters]
width = 64
[study]
frequencies = { from = 1e9, to = 2e9 })";
  const auto read_here = [&](const std::string& text) { return parse_model(text, scratch / "study.toml"); };
  const Model model = read_here(study);
  REQUIRE(model.shapes.size() == 2);
  CHECK(std::get<Sphere>(model.shapes[1].geometry).radius == 0.002);
  CHECK(model.study.frequencies.size() == 201);
  CHECK_THAT(model.shapes[0].origin.prefix(), says("parts/patch.toml:11: shapes[1]"));
  CHECK_THAT(model.shapes[1].origin.prefix(), says("parts/lid.toml:2: shapes[1]"));
  CHECK_THAT(refusal([&] { read_here(edited(study, "64", "-64")); }), says("lid.toml:4: shapes[1].sphere.radius"));
  CHECK_THAT(refusal([&] { read_here(edited(study, "2e9", "-1")); }), says("study.toml:5: study.frequencies.to"));
  CHECK_THAT(refusal([&] { read_here("length_unit = \"um\"\n" + study); }), says("share one unit"));
  CHECK_THAT(refusal([&] { read_here(edited(study, "lid", "lad")); }), says("study.toml:1: include: there is no file"));
  io::write_file(scratch / "parts/patch.toml", "include = \"../parts/lid.toml\"");
  CHECK_THAT(refusal([&] { read_here(study); }), says("patch.toml:1: include: a file includes itself"));
}

TEST_CASE("outputs keep the order in which they were written, and none hides a parameter") {
  const Scratch scratch;
  io::write_file(scratch / "z.toml", patch + "[outputs]\nlast = 1");
  const std::string study = "include = 'z.toml'\noutputs.second = '2 * last'\noutputs.first = 'second + width'\n";
  const Model model = parse_model(study, scratch / "a.toml");
  CHECK(joined(model.outputs | std::views::transform(&Output::name), " ") == "last second first");
  CHECK_THAT(refusal_of(patch + "[outputs]\nwidth = 1\ntwice = '2 * width'"), says("both a parameter and an earlier"));
}

TEST_CASE("a fault is named with its line, its key and a remedy") {
  const auto [before, after, place, advice] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"permittivity", "permitivity", ":10: materials.laminate.permitivity: ", "Did you mean \"permittivity\"?"},
      {"[[ports]]", "[[port]]", ":14: port: ", "Did you mean \"ports\"?"},
      {"[[ports]]", "[ports]", ":14: ports: ", "double brackets"},
      {"s-parameters", "s_parameters", ":7: study.kind: ", "Did you mean \"s-parameters\"?"},
      {"= \"laminate\"", "= \"laminat\"", "shapes[1].material: ", "Did you mean \"laminate\"?"},
      {"3.38", "-1", ":10: materials.laminate.permittivity: ", "above 0"},
      {"\"1.5 GHz\"", "\"height\"", ":8: ", "height = \"60 mil\" is a length"},
      {"3.38", "\"2**2\"", ":10: ", "a^b"},
      {"3.38", "3.38\ninclude = 'b.toml'", ":11: ", "before the first heading"},
      {"width = 32", "width = 32\nlength_unit = 'mm'", ":5: ", "before the first heading"},
      {"3.38", "nan", ":10: ", "finite"},
      {"3.38", "\"1/0\"", ":10: ", "finite"},
      {"3.38", "\"3 mm\"", ":10: ", "is a length"},
      {"3.38", "\"3,38\"", ":10: ", "decimal point"},
      {"3.38", "3,38", ":10: ", "Decimals take a point"},
      {"3.38", "\u00a03.38", ":10: ", "no-break space"},
      {"3.38", "3.38\rpermeability = 1", ":10: ", "carriage return"},
      {"3.38", "3.38 # 35 \xb5m", "a.toml: ", "Save the model as UTF-8"},
      {"\"-z\"", "\u201c-z\u201d", ":17: ", "curly quotes"},
      {"3.38", "[3, 3]", ":10: ", "a list of 2"},
      {"\"1.5 GHz\"", "1.5 GHz", ":8: ", "straight quotes"},
      {"1.5 GHz", "1.5 ghz", ":8: study.frequencies.from: ", "Did you mean \"GHz\"?"},
      {"1.5 GHz", "1.5 mm", ":8: ", "takes a frequency"},
      {"1.5 GHz", "4.5 GHz", ":8: ", "Swap them"},
      {"to = \"3.5 GHz\", ", "", ":8: ", "\"to\" is missing"},
      {"points = 5", "points = 5.5", ":8: ", "whole number"},
      {"points = 5", "points = 2000000", ":8: ", "from 1 to 1000000"},
      {"width / 2", "2 width", ":3: parameters.half: ", "2*width"},
      {"width / 2", "wdith / 2", ":3: parameters.half: ", "Did you mean \"width\"?"},
      {"direction = \"-z\"", "", ":14: ports[1]: ", "\"direction\" is missing"},
      {"\"-z\"", "\"x\"", "ports[1].box: ", "no length along its direction"},
      {"[[ports]]", "sphere = { center = [0, 0, 0], radius = 1 }\n[[ports]]",
       ":11: shapes[1]: ", "only one of: box, sphere"},
      {"materials.laminate", "materials.pec", ":9: ", "built in"},
      {"length_unit", "format = 2\nlength_unit", ":1: format: ", "must be 1"},
      {"3.38", "3.38\ndebye = { tau = 1e-9 }", ":11: materials.laminate.debye.tau: ", "strength, relaxation_time"},
      {"3.38", "3.38\nlorentz = [{ strength = 2 }]", "materials.laminate.lorentz[1]: ", "resonance_frequency"},
      {"\"lumped\"", "\"lumped\"\nmodes = 2", ":16: ports[1].modes: ", "does not apply to the kind \"lumped\""},
      {"\"lumped\"", "\"wave\"", "ports[1].box: ", "not a rectangle"},
      {"[[ports]]", "[[monitors]]\nkind = \"field\"\nat = [0, 0, 0]\n[[ports]]", ":16: monitors[1].at: ", "box"},
      {"[[ports]]", "[[monitors]]\nkind = \"far-field\"\nangle_step = 1\n[[ports]]", ":16: ", "has no unit"},
      {"[[ports]]", "[[pairs]]\npositive = 1\nnegative = \"port1\"\n[[ports]]",
       "pairs[1].negative: ", "in a pair already"},
      {"[[ports]]", "[domain]\nwalls = { xmin = \"periodic\" }\n[[ports]]", "walls.xmin: ", "another opposite"},
      {"[[ports]]", "[domain]\nwalls = \"coper\"\n[[ports]]", "walls.xmin: ", "Did you mean \"copper\"?"},
      {"s-parameters", "scattering", "study.kind: ", "plane-wave"},
  }));
  CHECK_THAT(refusal_of(edited(patch, before, after)), says("a.toml:") && says(place) && says(advice));
}

TEST_CASE("what this version lacks is refused by name, and not as a misspelling") {
  const auto [before, after, name] = GENERATE(table<std::string, std::string, std::string>({
      {"s-parameters", "magnetostatics", "magnetostatics"},
      {"[[ports]]", "[sweep]\nwidth = [1, 2]\n[[ports]]", "sweep"},
      {"[[ports]]", "[[interfaces]]\n[[ports]]", "interfaces"},
  }));
  CHECK_THAT(refusal_of(edited(patch, before, after)),
             says('"' + name + "\" is not supported yet") && !says("Did you mean"));
}

TEST_CASE("a port or an element may lie on a face of a box") {
  const auto with = [](const std::string& place) {
    return edited(edited(patch, "[[shapes]]", "[[shapes]]\nname = \"board\""), "[[ports]]",
                  "[[elements]]\nresistance = 5\ndirection = \"z\"\n" + place + "\n[[ports]]\nkind = \"wave\"\n" +
                      place + "\n[[ports]]");
  };
  const std::string place =
      GENERATE(R"(on = "board.xmax")", R"(on = { box = { from = [16, 20, 0], to = [16, -20, "height"] } })");
  const Model model = read(with(place));
  const Model by_box = read(with(R"(box = { from = [16, -20, 0], to = [16, 20, "height"] })"));
  for (const Box& box : {model.ports.at(0).box, model.elements.at(0).box})
    CHECK((box.from == by_box.ports[0].box.from && box.to == by_box.ports[0].box.to));
  CHECK(model.ports[0].direction.axis == 0);
  CHECK_THAT(refusal_of(with(R"(on = "baord.xmax")")), says("Did you mean \"board\""));
  CHECK_THAT(refusal_of(with(R"(on = "board")")), says("six faces"));
}

TEST_CASE("a fault in the last of many shapes is placed exactly") {
  std::string text = patch;
  for (int i = 0; i < 20'000; ++i) {
    text += std::format("[[shapes]]\nmaterial = \"pec\"\nsphere = {{ center = [\"half + {}\", 0, 0], radius = {} }}\n",
                        i, 19'998 - i);
  }
  CHECK_THAT(refusal_of(text), says("a.toml:60017: shapes[20001].sphere.radius: the value is -1 mm"));
}
