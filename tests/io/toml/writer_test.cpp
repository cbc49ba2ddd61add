#include "fieldfare/io/toml/writer.hpp"

#include <random>

#include "fieldfare/io/files.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/io/toml/reference.hpp"
#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;
using namespace fieldfare::io::toml;

TEST_CASE("every key survives being saved") {
  const std::string original = R"(title = "a \"b\" \\ é\n"
length_unit = "mil"
[study]
kind = "resonances"
method = "fdtd"
frequencies = { from = 1e6, to = 1e9, points = 7, spacing = "log" }
count = 2
steps = 5e9
tolerance = 1e-5
[materials."FR 4.x"]
permittivity = [2, 3, 4]
permeability = 5
conductivity = 6
magnetic_conductivity = 7
loss_tangent = 0.02
[domain]
padding = 8
background = "FR 4.x"
walls = { x = { absorber_cells = 9 }, y = "pmc", zmax = { kind = "mur", phase_velocity = 1e8 } }
[grid]
cells_per_wavelength = 11
max_cell = 12
min_cell = 0.5
growth = 1.5
include = { y = [1, 2] }
z = { from = -100, to = 100, points = 21 }
[[shapes]]
material = "pec"
cylinder = { from = [1, 2, 3], to = [4, 5, 6], radius = 7 }
[[shapes]]
name = "fin"
material = "FR 4.x"
polygon = { normal = "y", at = 1, height = -2, points = [[0, 0], [3, 0], [0, 4]] }
[[ports]]
box = { from = [0, 0, 0], to = [0, 1, 0] }
direction = [0, -2, 0]
impedance = "1 kohm"
excite = false
[[elements]]
box = { from = [0, 0, 0], to = [1, 0, 0] }
direction = "+x"
resistance = 13
capacitance = "14 pF"
end_caps = false
[[sources]]
kind = "dipole"
at = [1, 1, 1]
direction = [3, 0, 4]
[[monitors]]
kind = "point"
at = [2, 2, 2]
frequencies = [5e8]
)";
  const std::string saved = format_model(parse_model(original, ""));
  const Model model = parse_model(saved, "");
  CHECK(format_model(model) == saved);
  CHECK(model.title == "a \"b\" \\ é\n");
  const char* line = GENERATE(
      "count = 2\nsteps = 5000000000\ntolerance = 1e-05",
      "permittivity = [2, 3, 4]\npermeability = 5\nconductivity = 6\nmagnetic_conductivity = 7\nloss_tangent = 0.02",
      "padding = 8\nbackground = \"FR 4.x\"",
      "xmax = { kind = \"open\", absorber_cells = 9 }\nymin = { kind = \"pmc\" }", "phase_velocity = 100000000",
      "max_cell = 12\nmin_cell = 0.5\ngrowth = 1.5", "y = [1, 2]",
      "cylinder = { from = [1, 2, 3], to = [4, 5, 6], radius = 7 }",
      "{ normal = \"y\", at = 1, height = -2, points = [[0, 0], [3, 0], [0, 4]] }",
      "excite = false\ndirection = \"-y\"\nimpedance = 1000", "resistance = 13\ncapacitance = 1.4e-11",
      "end_caps = false", "direction = [0.6, 0, 0.8]", "frequencies = [500000000]");
  CHECK_THAT(saved, says(line));
}

TEST_CASE("the keys of every kind survive being saved") {
  const std::string saved = format_model(parse_model(R"x(length_unit = "mm"
parameters = { s = -2, f0 = "1 GHz" }
study = { kind = "s-parameters", frequencies = [1e9, 2e9] }
domain.walls = { x = "periodic", y = "copper" }
materials.water = { debye = { strength = 75, relaxation_time = "9 ps" }, lorentz = [{ plasma_frequency = 3 }] }
ports = [{ kind = "wave", box = { from = [0, 0, 0], to = [1, 1, 0] }, modes = 2, deembed = 3 },
         { box = { from = [0, 0, 0], to = [0, 0, 1] }, direction = "z", impedance = 75 },
         { kind = "wave", box = { from = [0, 0, 9], to = [1, 1, 9] }, direction = "-z", impedance = 75 }]
pairs = [{ positive = 3, negative = 2 }]
monitors = [{ kind = "tdr", port = "pair1", rise_time = "1 ns" }, { kind = "far-field", symmetry = "z", angle_step = "3 deg" }]
[outputs]
"my match" = "s * db(s(1, 'port2', f0 + 1 MHz))"
)x",
                                                     ""));
  CHECK(format_model(parse_model(saved, "")).ends_with(saved.substr(saved.find("format"))));
  const char* line = GENERATE(
      "ymax = { kind = \"copper\" }", "[materials.copper]", "debye = [{ strength = 75, relaxation_time = 9e-12 }]",
      "excite = true\nmodes = 2\ndeembed = 3", "direction = \"-z\"\nimpedance = 75", "negative = \"port2\"",
      "kind = \"tdr\"\nname = \"monitor1\"", "angle_step = \"3 deg\"", "symmetry = [\"z\"]",
      "\"my match\" = \"(-2) * db(s(1, 'port2', 1000000000 + 1000000))\"");
  CHECK_THAT(saved, says(line));
}

TEST_CASE("any lengths read back to the same bits, in any unit") {
  Model model{.length_unit = GENERATE("m", "cm", "mm", "um", "nm", "in", "mil"),
              .study = {.kind = StudyKind::resonances, .count = 1}};
  std::mt19937_64 random(7);
  std::uniform_real_distribution<double> place(-1, 1);
  std::vector<double>& lines = model.grid.include[0];
  for (int i = 0; i < 2000; ++i) lines.push_back(std::ldexp(place(random), -(i % 30)));
  std::ranges::sort(lines);
  CHECK(parse_model(format_model(model), "").grid.include[0] == lines);

  model.grid.lines[1] = {-1.0 / 3, 0.001524, 0.1 + 0.2};
  model.grid.include[0].clear();
  round_grid(model);
  CHECK_THAT(format_model(model), !says(" m\""));
  CHECK(model.grid.lines[1][1] == 0.001524);
}

TEST_CASE("docs/model.md has a valid example and the current keys") {
  const std::string path = FF_SOURCE_DIR "/docs/model.md", page = io::read_file(path);
  const std::size_t example = page.find("```toml\n") + 8;
  CHECK(parse_model(page.substr(example, page.find("```", example) - example), path).shapes.size() == 3);

  const std::string current = page.substr(0, page.find("-->\n") + 4) + key_reference();
  if (std::getenv("FIELDFARE_UPDATE_DOCS")) io::write_file(path, current);
  INFO("To refresh the page, run this test with FIELDFARE_UPDATE_DOCS=1.");
  CHECK((io::read_file(path) == current));
}
