// The studies without waves, from the command line to the files.
#include "cli/shell.hpp"
#include "fieldfare/base/constants.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

/// Blocks of 1 and 2 m in series, 1 m2 across. Every order holds their exact fields.
const std::string two_blocks = R"(mesh.file = "blocks.msh"
regions = { left = "soft", right = "hard" }
materials.soft = { permittivity = 1, thermal_conductivity = 1, young = 1e9, poisson = 0 }
materials.hard = { permittivity = 4, thermal_conductivity = 4, young = 4e9, poisson = 0 }
monitors = [{ kind = "point", name = "spot", at = [0.5, 0.3, 0.4] }, { kind = "field", name = "all" }]
)";

const std::string charged_blocks = two_blocks + R"x(study.kind = "electrostatics"
boundaries = [{ kind = "terminal", on = "inlet" }, { kind = "terminal", name = "<out>", on = 12 }]
outputs = { mutual = "capacitance(1, '<out>')", share = "participation('left', 1)", volts = "potential('spot', 2)" }
)x";

constexpr double solver_error = 1e-6;

class MeshShell : public Shell {
 public:
  MeshShell() { write("blocks.msh", io::read_file(FF_SOURCE_DIR "/tests/io/gmsh/meshes/v41-binary.msh")); }
};

void check_near(const nlohmann::json& found, double expected) {
  CHECK_THAT(found.get<double>(), WithinRel(expected, solver_error));
}

}  // namespace

TEST_CASE("a mesh gives its capacitance in every file, and its saved model gives the same again") {
  const MeshShell shell;
  const Reply reply = shell.solve(charged_blocks);
  INFO(reply.errors);
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.out, says("fem (since the model has a mesh), double precision") && says("5.9028 pF"));
  const auto results = shell.results();
  check_near(results["capacitance"]["matrix"][0][0], vacuum_permittivity * 2 / 3);
  check_near(results["energies"]["right"][1], vacuum_permittivity / 9);
  check_near(results["monitors"]["spot"]["potential"], 2.0 / 3);
  check_near(results["outputs"]["mutual"], -vacuum_permittivity * 2 / 3);
  check_near(results["outputs"]["share"], 2.0 / 3);
  check_near(results["outputs"]["volts"], 1.0 / 3);
  CHECK(results["mesh"]["elements"] == 68);
  CHECK_THAT(shell.read("out/capacitance.csv"), says("terminal,inlet (F),<out> (F)\ninlet,5.90279"));
  CHECK_THAT(shell.read("out/field-all.vtu"), says("potential_inlet") && says("NumberOfCells=\"68\""));
  CHECK_THAT(shell.read("out/report.html"), says("data:image/png") && !says("<out>"));

  REQUIRE(shell.fieldfare("run out/resolved.toml -o again").status == 0);
  CHECK(shell.results("again")["capacitance"] == results["capacitance"]);
}

TEST_CASE("heat flows and temperatures are saved in SI, and printed in degrees Celsius") {
  const MeshShell shell;
  const Reply reply = shell.solve(two_blocks + R"x(study.kind = "heat"
boundaries = [{ kind = "heat-flux", on = "inlet", value = 20 }, { kind = "temperature", on = "outlet", value = "5 degC" }]
outputs = { rise = "max_temperature() - 5 degC", spot = "temperature()", lost = "heat_flow('outlet')" }
)x");
  INFO(reply.errors);
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.out, says("max 35 degC, mean 25 degC, min 15 degC") && says("20 W out of the body"));
  const auto results = shell.results();
  check_near(results["temperatures"]["right"]["mean"], 283.15);
  check_near(results["heat_flows"]["inlet"], 20);
  check_near(results["outputs"]["rise"], 30);
  check_near(results["outputs"]["spot"], 298.15);
  check_near(results["outputs"]["lost"], -20);
}

TEST_CASE("a pressed bar gives its reaction, stress and displacement") {
  const MeshShell shell;
  const Reply reply = shell.solve(two_blocks + R"x(study.kind = "elasticity"
boundaries = [{ kind = "fixed", on = "inlet" }, { kind = "pressure", on = "outlet", value = "2 MPa" }]
outputs = { force = "reaction('inlet', 'x')", stress = "stress('spot', 'xx')", end = "max_displacement()" }
)x");
  INFO(reply.errors);
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.out, says("reaction (2, 0, 0) MN"));
  const auto results = shell.results();
  check_near(results["strain_energy"], 3000);
  check_near(results["monitors"]["spot"]["displacement"][0], -1e-3);
  check_near(results["outputs"]["force"], 2e6);
  check_near(results["outputs"]["stress"], -2e6);
  check_near(results["outputs"]["end"], 3e-3);
}

TEST_CASE("options that a mesh cannot follow are refused or warned of") {
  const auto [options, status, message] = GENERATE(table<std::string, int, std::string>({
      {"--method grid", 2, "this model has a mesh"},
      {"--method fdtd", 2, "cannot solve the study"},
      {"--schedule plain", 2, "only FDTD"},
      {"--device cpu --device-memory 1KiB", 2, "memory"},
      {"--precision single", 0, "solved in double precision"},
  }));
  const MeshShell shell;
  const Reply reply = shell.solve(charged_blocks, options);
  CHECK(reply.status == status);
  CHECK_THAT(reply.errors, says(message));
  CHECK(shell.has("out") == (status == 0));
}

TEST_CASE("a mesh is checked and drawn without a solve") {
  const MeshShell shell;
  shell.write("model.toml", charged_blocks);
  CHECK_THAT(shell.fieldfare("check model.toml -o out").out, says("68 tetrahedra of order 2, 157 unknowns"));
  CHECK_THAT(shell.read("out/check.html"), says("data:image/png"));
  CHECK_FALSE(shell.has("out/results.json"));
  shell.write("model.toml", edited(charged_blocks, "\"inlet\"", "\"inlt\""));
  CHECK_THAT(shell.fieldfare("check model.toml -o out").errors, says("Did you mean \"inlet\"?"));
  shell.write("model.toml", edited(charged_blocks, "name = \"all\"", "box = { from = [4, 0, 0], to = [5, 1, 1] }"));
  CHECK_THAT(shell.fieldfare("check model.toml -o out").errors, says("outside the mesh"));
}

TEST_CASE("a mesh that has the name of an earlier result is left alone") {
  const MeshShell shell;
  REQUIRE(shell.solve(charged_blocks).status == 0);
  shell.write("out/points.csv", shell.read("blocks.msh"));
  REQUIRE(shell.solve(edited(charged_blocks, "blocks.msh", "out/points.csv")).status == 0);
  CHECK(shell.read("out/points.csv") == shell.read("blocks.msh"));
}
