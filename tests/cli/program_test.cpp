// The program as a user meets it: its options, its files and its exit statuses.
#include "cli/shell.hpp"
#include "support/devices.hpp"

using namespace fieldfare::testing;

namespace {

/// A strip over the floor of a small metal box, with a port at each end.
const std::string line = R"(length_unit = "mil"
[parameters]
height = 40
[study]
kind = "s-parameters"
frequencies = { from = "1 GHz", to = "5 GHz", points = 9 }
[domain]
box = { from = [-200, -120, 0], to = [200, 120, 120] }
walls = "pec"
[[shapes]]
name = "strip"
material = "pec"
box = { from = [-160, -60, "height"], to = [160, 60, "height"] }
[[ports]]
name = "in"
box = { from = [-160, -60, 0], to = [-160, 60, "height"] }
direction = "z"
[[ports]]
name = "out"
box = { from = [160, -60, 0], to = [160, 60, "height"] }
direction = "z"
impedance = 75
[[monitors]]
name = "spot"
kind = "point"
at = [0, 0, 20]
frequencies = ["2 GHz"]
)";

/// A lossless metal box, which rings for ever.
const std::string openems_box = R"(<openEMS>
<FDTD NumberOfTimesteps="3000" endCriteria="1e-5">
  <Excitation Type="0" f0="30e9" fc="30e9"/>
  <BoundaryCond xmin="PEC" xmax="PEC" ymin="PEC" ymax="PEC" zmin="PEC" zmax="PEC"/>
</FDTD>
<ContinuousStructure CoordSystem="0">
  <RectilinearGrid DeltaUnit="1e-3" CoordSystem="0">
    <XLines>0,1,2,3,4,5,6</XLines><YLines>0,1,2,3,4,5,6</YLines><ZLines>0,1,2,3,4,5,6</ZLines>
  </RectilinearGrid>
  <Properties>
    <Excitation Name="source" Type="0" Excite="0,0,1">
      <Primitives><Box Priority="0"><P1 X="2" Y="2" Z="2"/><P2 X="2" Y="2" Z="3"/></Box></Primitives>
    </Excitation>
    <ProbeBox Name="ut" Type="0">
      <Primitives><Box Priority="0"><P1 X="4" Y="3" Z="0"/><P2 X="4" Y="3" Z="6"/></Box></Primitives>
    </ProbeBox>
  </Properties>
</ContinuousStructure>
</openEMS>)";

}  // namespace

TEST_CASE("a run writes its files, and its resolved model gives the same bits") {
  const Shell shell;
  const Reply reply = shell.solve(line, "--set height=1.1mm --threads 1");
  INFO(reply.errors);
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.out, says("Converged") && says("S21") && says("out/report.html"));
  for (const char* name : {"report.html", "network.s2p", "s-parameters.csv", "traces.csv", "spectra.csv"}) {
    CHECK(shell.has(std::string("out/") + name));
  }
  const auto first = shell.results();
  CHECK(first["run"]["threads"] == 1);
  CHECK(first["s_parameters"]["ports"] == nlohmann::json{"in", "out"});
  CHECK(first["monitors"]["spot"]["Ez"]["real"].size() == 2);
  const auto& seconds = first["run"]["seconds"];
  CHECK(seconds["setup"].get<double>() + seconds["solve"].get<double>() <= seconds["total"].get<double>());

  const std::string resolved = shell.read("out/resolved.toml") + "# The user's own note.\n";
  shell.write("out/resolved.toml", resolved);
  const Reply again = shell.fieldfare("run out/resolved.toml -o out --threads 1 --quiet");
  REQUIRE(again.status == 0);
  CHECK(again.out.empty());
  CHECK(shell.results()["s_parameters"] == first["s_parameters"]);
  CHECK(shell.results()["monitors"] == first["monitors"]);
  CHECK(shell.read("out/resolved.toml") == resolved);
}

TEST_CASE("check forecasts the grid that a run then has, draws it, and solves nothing") {
  const Shell shell;
  const std::string name = GENERATE("model.toml", "box.xml");
  shell.write("model.toml", line);
  shell.write("box.xml", openems_box);
  const Reply reply = shell.fieldfare("check -o out " + name);
  REQUIRE(reply.status == 0);
  CHECK_FALSE(shell.has("out/results.json"));
  CHECK_THAT(shell.read("out/check.html"),
             says("Seen along z") && says("Section at x") && says(name == "box.xml" ? ">ut<" : ">spot<"));
  REQUIRE(shell.fieldfare("run -o out " + name).status == 0);
  CHECK_THAT(reply.out, says(std::format("= {} cells", shell.results()["grid"]["cells"].get<int>())) &&
                            says("Timestep") && says("Memory"));
  REQUIRE(shell.fieldfare("check -o out " + name).status == 0);
  CHECK(shell.has("out/results.json"));
}

TEST_CASE("a section through a tilted plate shows it as a line") {
  const Shell shell;
  shell.write("model.toml", R"(study = { kind = "resonances", count = 1 }
domain = { box = { from = [-2, -2, -2], to = [2, 2, 2] }, walls = "pec" }
[[shapes]]
material = "pec"
box = { from = [-1, 0.3, -1], to = [1, 0.3, 1] }
transform = { rotate = { x = "20 deg" } })");
  REQUIRE(shell.fieldfare("check model.toml -o out --threads 1").status == 0);
  const std::string page = shell.read("out/check.html");
  const std::size_t start = page.find("Section at z");
  CHECK_THAT(page.substr(start, page.find("</figure>", start) - start), says("v-1H"));  // One pixel high.
}

TEST_CASE("outputs are printed and saved, and an included file is safe in the output folder") {
  const Shell shell;
  shell.write("resolved.toml", line);
  shell.write("study.toml", "include = 'resolved.toml'\n[outputs]\nreflection = 'real(s(1, 1, height * 0.05 GHz))'");
  const Reply reply = shell.fieldfare("run study.toml -o .");
  REQUIRE(reply.status == 0);
  CHECK_THAT(reply.out, says("reflection "));
  CHECK(shell.results(".")["outputs"]["reflection"] == shell.results(".")["s_parameters"]["real"][2][0][0]);
  CHECK(shell.read("resolved.toml") == line);
}

TEST_CASE("old results go before a new run, and other files stay") {
  const Shell shell;
  REQUIRE(shell.solve(line + "[[monitors]]\nkind = 'field'\nname = 'E'").status == 0);
  REQUIRE(shell.has("out/field-E-in-3GHz.vtr"));
  shell.write("out/network.s4p", "! A measurement\n");
  REQUIRE(shell.solve(edited(line, "impedance = 75", "excite = false")).status == 0);
  CHECK(shell.has("out/network.s1p"));
  CHECK_FALSE(shell.has("out/network.s2p"));
  CHECK_FALSE(shell.has("out/z-parameters.csv"));
  CHECK_FALSE(shell.has("out/field-E-in-3GHz.vtr"));
  CHECK(shell.has("out/network.s4p"));
}

TEST_CASE("a user's file with the name of a result is never lost") {
  const Shell shell;
  shell.write("model.toml", line);
  const std::array names{"flux.csv", "results.json", "report.html", "network.s2p", "check.html"};
  for (const char* name : names) shell.write(name, "mine");
  for (const bool first : {true, false}) {
    for (const std::string command : {"run", "check"}) {
      const Reply reply = shell.fieldfare(command + " model.toml -o . --threads 1");
      REQUIRE(reply.status == 0);
      CHECK(reply.errors.contains("is kept as") == first);
    }
  }
  CHECK(shell.read("flux.csv") == "mine");
  for (const std::string name : std::span(names).subspan(1)) CHECK(shell.read(name + ".bak") == "mine");
}

TEST_CASE("a dump in time removes its old frames, but not those of another program") {
  const Shell shell;
  const std::string model = edited(openems_box, "</Properties>", R"(<DumpBox Name="Et"><Primitives>
    <Box Priority="0"><P1 X="0" Y="0" Z="3"/><P2 X="6" Y="6" Z="3"/></Box></Primitives></DumpBox></Properties>)");
  shell.write("box.xml", edited(model, "3000", "9"));
  REQUIRE(shell.fieldfare("openems box.xml").status == 0);
  REQUIRE(shell.has("Et_0000000008.vtr"));
  shell.write("Et_0000000100.vtr", "<VTKFile/>");
  shell.write("box.xml", edited(model, "3000", "4"));
  REQUIRE(shell.fieldfare("openems box.xml").status == 0);
  CHECK_FALSE(shell.has("Et_0000000008.vtr"));
  CHECK(shell.has("Et_0000000100.vtr"));
}

TEST_CASE("a model that is refused, however late, leaves the old results") {
  const Shell shell;
  REQUIRE(shell.solve(line).status == 0);
  const std::string results = shell.read("out/results.json");
  CHECK(shell.solve(edited(line, "kind", "knid")).status == 2);
  CHECK(shell.solve(edited(line, "to = [160, 60, \"height\"]", "to = [100, 60, \"height\"]")).status == 2);
  CHECK(shell.solve(line, "--device cpu --device-memory 1kB").status == 2);
  CHECK(shell.read("out/results.json") == results);
  CHECK(shell.has("out/network.s2p"));
}

TEST_CASE("a wrong model ends with status 2, a remedy and no folder") {
  const auto [before, after, message] = GENERATE(table<std::string, std::string, std::string>({
      {"impedance", "impedence",
       "model.toml:22: ports[2].impedence: unknown key \"impedence\". Did you mean \"impedance\"?"},
      {"[160, -60, 0], to = [160, 60, \"height\"]", "[180, 0, 70], to = [180, 0, 90]", "\"out\""},
      {"[[ports]]",
       "[[shapes]]\nname = \"lost\"\nmaterial = \"pec\"\nsphere = { center = [0, 0, 900], radius = 1 }\n[[ports]]",
       "\"lost\""},
      {"[domain]", "[grid]\nmax_cell = 0.01\n[domain]", "memory"},
  }));
  const Shell shell;
  const Reply reply = shell.solve(edited(line, before, after));
  CHECK(reply.status == 2);
  CHECK_THAT(reply.errors, says("error: ") && says(message));
  CHECK(reply.out.empty());
  CHECK_FALSE(shell.has("out"));
}

TEST_CASE("a wrong command line ends with status 2") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"", "--help"},
      {"rnu model.toml", "Did you mean \"run\"?"},
      {"compare model.toml", "not supported yet"},
      {"check model.toml --set height=-40", "model.toml:"},
      {"run absent.toml", "No such file"},
      {"run stdout", "ends in .toml"},
      {"run model.toml --device gpu", "no GPU can be used"},
      {"run model.toml --device cpu --device-memory 1KiB", "memory"},
      {"run model.toml --device-memory lots", "not a size"},
      {"run model.toml --method fem", "not supported yet"},
      {"run model.toml --precision half", "single, double"},
      {"run model.toml --threads 0", "--threads"},
      {"run model.toml --set height", "NAME=VALUE"},
      {"run model.toml --set hieght=1", "Did you mean \"height\"?"},
      {"run model.toml -o model.toml/out", "is a file"},
  }));
  CAPTURE(arguments);
  const Shell shell;
  shell.write("model.toml", line);
  const Reply reply = shell.fieldfare(arguments, "CUDA_VISIBLE_DEVICES=");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.errors, says(message));
}

TEST_CASE("a model too large for the GPU moves to the CPU, unless the GPU was asked for") {
  const Shell shell;
  CHECK(shell.solve(line, "--device gpu --device-memory 1kB").status == 2);
  const Reply reply = shell.solve(line, "--device-memory 1kB");
  if (available_devices().back().is_gpu()) {
    REQUIRE(reply.status == 0);
    CHECK(shell.results()["run"]["device"] == "cpu");
    CHECK(shell.results()["warnings"][0]["code"] == "moved-to-cpu");
  } else {
    CHECK(reply.status == 2);  // The limit is then the CPU's.
  }
}

TEST_CASE("a model's own step limit is status 0, with a warning") {
  const Shell shell;
  shell.write("model.toml", edited(line, "[domain]", "steps = 24\n[domain]"));
  shell.write("box.xml", openems_box);
  const std::string name = GENERATE("model.toml", "box.xml");
  const Reply reply = shell.fieldfare("run --precision double --schedule plain " + name);
  CHECK(reply.status == 0);
  CHECK_THAT(reply.errors, says("warning: "));
  const auto results = shell.results(name.substr(0, name.find('.')) + "-results");
  CHECK(results["run"]["converged"] == false);
  CHECK(results["run"]["precision"] == "double");
  CHECK(results["grid"]["schedule"] == "plain");
  CHECK_FALSE(results["warnings"].empty());
}

TEST_CASE("a diverging run ends with status 3 and leaves no results") {
  const Shell shell;
  shell.write("box.xml", openems_box);
  REQUIRE(shell.fieldfare("run box.xml -o out").status == 0);
  REQUIRE(shell.has("out/ut"));
  CHECK_FALSE(shell.has("out/resolved.toml"));

  shell.write("box.xml",
              edited(openems_box, "endCriteria", "TimeStep=\"3e-12\" endCriteria"));  // The limit is 1.9e-12.
  CHECK(shell.fieldfare("run box.xml -o out").status == 3);
  CHECK_FALSE(shell.has("out/ut"));
  CHECK_FALSE(shell.has("out/results.json"));
}

TEST_CASE("Ctrl-C keeps the results so far, with status 3") {
  const Shell shell;
  shell.write("model.toml", edited(line, "[domain]", "steps = 1e8\n[domain]"));
  const Reply reply = shell.fieldfare("run model.toml -o out --device cpu --threads 1",
                                      "timeout --foreground --preserve-status -s INT 1");
  CHECK(reply.status == 3);
  CHECK_THAT(reply.errors, says("interrupted"));
  CHECK(shell.results()["run"]["converged"] == false);
}

TEST_CASE("the search for modes keeps to the threads that it was given") {
  const Shell shell;
  shell.write("model.toml", R"(study = { kind = "resonances", count = 2 }
domain = { box = { from = [0, 0, 0], to = [3, 2, 1] }, walls = "pec" })");
  const Reply reply = shell.fieldfare("run model.toml --device cpu --threads 1",
                                      "OMP_NUM_THREADS=2 OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team of %N'");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.errors, !says("team of 2"));
}

TEST_CASE("info and --version say what is here") {
  const Shell shell;
  CHECK(shell.fieldfare("--version").out == "fieldfare " FF_VERSION "\n");
  const Reply reply = shell.fieldfare("info", "CUDA_VISIBLE_DEVICES=");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.out, says(FF_VERSION) && says("CPU") && says("not in use: "));
}
