// The keys of the studies without waves.
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/io/toml/writer.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;
using namespace fieldfare::io::toml;

namespace {

const std::string hot_block = R"(length_unit = "mm"
parameters = { air = "-40 degC", rise = 10 }
study = { kind = "heat" }
materials.resin = { thermal_conductivity = 0.3 }
shapes = [{ name = "block", material = "resin", box = { from = [0, 0, 0], to = [1, 2, 3] } }]
[[boundaries]]
kind = "convection"
on = "block"
coefficient = 15
ambient = "25 degC"
)";

const std::string bent_block = R"(study = { kind = "elasticity", gravity = [0, 0, "-9.81 m/s^2"], order = 3 }
materials.steel = { young = "210 GPa", poisson = 0.3, density = "7.85 g/cm3" }
shapes = [{ name = "block", material = "steel", box = { from = [0, 0, 0], to = [1, 2, 3] } }]
boundaries = [
  { kind = "fixed", on = ["block.xmin", { box = { from = [0, 0, 0], to = [1, 0, 0] } }], axes = ["x", "z"] },
  { kind = "pressure", on = "block.zmax", value = "2 bar" },
  { kind = "traction", on = "block.zmax", value = ["1 N/mm2", 0, "1000 psi"] }]
)";

Model parsed(const std::string& text) { return parse_model(text, "a.toml"); }

}  // namespace

TEST_CASE("a temperature means the same in any form that has a unit") {
  const auto [text, kelvin] = GENERATE(table<std::string, double>({{"25 degC", 298.15},
                                                                   {"25°C", 298.15},
                                                                   {"298 K", 298},
                                                                   {"20 mK", 0.02},
                                                                   {"-40 degC", 233.15},
                                                                   {"air", 233.15},
                                                                   {"air + 5 K", 238.15},
                                                                   {"0 degC + rise", 283.15},
                                                                   {"max(air, -50 degC)", 233.15},
                                                                   {"30 * rise * 1 K", 300}}));
  CHECK(parsed(edited(hot_block, "25 degC", text)).boundaries[0].ambient == kelvin);
}

TEST_CASE("a thermal unit may be spelt as data sheets do") {
  const std::string unit = GENERATE("W/(m K)", "W/mK", "W/m/K", "W/m-K", "W/(m*K)", "W/(m·K)");
  CHECK(parsed(edited(hot_block, "0.3", "\"2 " + unit + '"')).materials.at("resin").thermal_conductivity ==
        Vec3{2, 2, 2});
  CHECK(parsed(edited(hot_block, "15", "\"2 k" + edited(unit, "m", "m^2") + '"')).boundaries[0].coefficient == 2000);
}

TEST_CASE("supports and loads are read in SI, named by their places, and survive being saved") {
  const std::string saved = format_model(parsed(bent_block));
  const Model model = parsed(saved);
  CHECK(format_model(model) == saved);
  CHECK(model.study.order == 3);
  CHECK(model.study.gravity == Vec3{0, 0, -9.81});
  CHECK(model.materials.at("steel").density == 7850);
  const auto& [support, pressure, traction] = std::tie(model.boundaries[0], model.boundaries[1], model.boundaries[2]);
  CHECK(support.axes == std::array{true, false, true});
  CHECK(support.on[1].box->to == Vec3{1, 0, 0});
  CHECK(pressure.value == 2e5);
  CHECK(traction.traction == Vec3{1e6, 0, 6894757.29});
  CHECK(std::array{support.name, pressure.name, traction.name} ==
        std::array<std::string, 3>{"block.xmin+box", "block.zmax", "block.zmax-2"});
}

TEST_CASE("a mesh is found from the file that names it, and from anywhere once the model is saved") {
  const Scratch folder;
  create_directories(folder / "parts");
  io::write_file(folder / "parts/board.msh", "");
  io::write_file(folder / "parts/board.toml",
                 "mesh.file = \"board.msh\"\nregions = { \"top layer\" = \"copper\", 7 = \"gold\" }");
  io::write_file(folder / "a.toml", R"(include = "parts/board.toml"
study.kind = "heat"
boundaries = [{ kind = "temperature", on = 11, value = "-5 degC" }]
sources = [{ kind = "heat", on = "top layer", power = "250 mW" }])");
  std::set<std::filesystem::path> inputs;
  const Model model = parse_model(format_model(read_model(folder / "a.toml")), "elsewhere/b.toml", {}, &inputs);
  CHECK(inputs == std::set{canonical(folder / "parts/board.msh")});
  CHECK(model.regions[1].group == "top layer");
  CHECK(model.materials.at("copper").thermal_conductivity == Vec3{401, 401, 401});
  CHECK(model.boundaries[0].on[0].name == "11");
  CHECK(model.boundaries[0].value == 268.15);
  CHECK(model.heat_sources[0].power == 0.25);
}

TEST_CASE("a thermal model that is wrong is refused with the reason") {
  const auto [before, after, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"\"25 degC\"", "25", "ambient: the temperature 25 has no unit"},
      {"25 degC", "rise", "has no unit"},
      {"25 degC", "rise * 1 degC", "cannot be scaled"},
      {"25 degC", "air + 10 degC", "a difference in K"},
      {"25 degC", "-300 degC", "must be above 0"},
      {"15", "\"15 W/mK\"", "is a thermal conductivity"},
      {"\"heat\"", "\"heat\", gravity = [0, 0, -1]",
       R"("gravity" does not apply to the study "heat", only to: elasticity)"},
      {"\"heat\"", "\"heat\", method = \"grid\"", R"("grid" cannot solve the study "heat")"},
      {"\"heat\"", "\"transient\"", "finite elements are not supported yet"},
      {"[[boundaries]]", "domain.walls = \"pec\"\n[[boundaries]]", "\"walls\" does not apply"},
      {"[[boundaries]]", "domain.padding = 3\n[[boundaries]]", "the background is vacuum"},
      {"[[boundaries]]", "monitors = [{ kind = \"tdr\" }]\n[[boundaries]]", "\"tdr\" does not apply"},
      {"[[boundaries]]", "regions.block = \"gold\"\n[[boundaries]]", "Give mesh.file"},
      {"[[boundaries]]", "mesh.file = \"absent.msh\"\n[[boundaries]]", "mesh.file: there is no file"},
      {"[[boundaries]]", "[[boundaries]]\nkind = \"fixed\"\non = \"block\"\n[[boundaries]]",
       "temperature, heat-flux, convection"},
      {"[[boundaries]]", "outputs.a = \"max_temperature('blok')\"\n[[boundaries]]", "Did you mean \"block\"?"},
      {"[[boundaries]]", "outputs.a = \"strain_energy()\"\n[[boundaries]]", "finds no strain energy"},
      {"on = \"block\"", "on = \"block.zmx\"", "Did you mean \"block.zmax\"?"},
      {"kind = \"convection\"", "", "the key \"kind\" is missing"},
      {"25 degC", "25 C", "as \"25 degC\""},
      {"on = \"block\"", "on = []", "one place or more"},
      {"coefficient", "value = 1\ncoefficient", "does not apply to the kind \"convection\""},
      {"thermal_conductivity", "conductivity", "\"resin\" has no thermal_conductivity"},
  }));
  CHECK_THAT(refusal([&] { parsed(edited(hot_block, before, after)); }), says("a.toml:") && says(reason));
}

TEST_CASE("a body needs its constants, a support and a load") {
  const auto [before, after, reason] = GENERATE(table<std::string, std::string, std::string>({
      {", density = \"7.85 g/cm3\"", "", "\"steel\" has no density"},
      {"poisson = 0.3", "poisson = 0.5", "at most 0.499"},
      {R"(["x", "z"])", "[]", "no axis is fixed"},
      {"{ kind = \"fixed\"", "# ", "nothing holds the body"},
  }));
  CHECK_THAT(refusal([&] { parsed(edited(bent_block, before, after)); }), says(reason));
}

TEST_CASE("a sheet that cannot conduct heat is not passed over in silence") {
  const std::string foil = edited(
      hot_block, "}]", R"(}, { name = "foil", material = "copper", box = { from = [0, 0, 3], to = [1, 1, 3] } }])");
  CHECK(parsed(foil).warnings.at(0).code == "sheet-idle");
  CHECK(parsed(edited(foil, "on = \"block", "on = \"foil")).warnings.empty());
}

TEST_CASE("constants that are likely to be in another unit earn a warning") {
  CHECK(parsed(bent_block).warnings.empty());
  CHECK(parsed(edited(bent_block, "\"210 GPa\"", "210000")).warnings.at(0).code == "material-doubtful");
  CHECK(parsed(edited(bent_block, "\"7.85 g/cm3\"", "7.85")).warnings.at(0).code == "material-doubtful");
}
