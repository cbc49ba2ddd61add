#include "fieldfare/model/validate.hpp"

#include <cmath>

#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

/// Why a valid model is refused after one change.
std::string refusal_after(void (*change)(Model&)) {
  Model model{.length_unit = "mm", .metres_per_unit = 1e-3, .study = {.frequencies = {1e9, 2e9}}};
  model.domain.box = Box{{0, 0, 0}, {0.01, 0.01, 0.01}};
  model.ports = {{.name = "feed", .box = {{0, 0, 0}, {0, 0, 0.001}}}};
  validate(model);
  change(model);
  return refusal([&] { validate(model); });
}

}  // namespace

TEST_CASE("ranges hold for a model that came from no file") {
  CHECK_THAT(refusal_after([](Model& m) { m.ports[0].impedance = 0; }), says("ports[1].impedance: the value is 0 ohm"));
  CHECK_THAT(refusal_after([](Model& m) { m.materials["a"].conductivity[2] = -1; }), says("materials.a.conductivity"));
  CHECK_THAT(refusal_after([](Model& m) { m.domain.walls[1][1].absorber_cells = 0; }),
             says("walls.ymax.absorber_cells"));
  CHECK_THAT(refusal_after([](Model& m) { m.domain.box->to[1] = NAN; }), says("domain.box.to") && says("finite"));
}

TEST_CASE("a study needs a band and something to drive it") {
  CHECK_THAT(refusal_after([](Model& m) { m.study.frequencies = {0}; }), says("no frequency above 0"));
  CHECK_THAT(refusal_after([](Model& m) { m.ports.clear(); }), says("need a port"));
  CHECK_THAT(refusal_after([](Model& m) { m.ports[0].excite = false; }), says("no port is excited"));
  CHECK_THAT(refusal_after([](Model& m) { m.study = {.kind = StudyKind::resonances}; }), says("study.count"));
  CHECK_THAT(refusal_after([](Model& m) {
               m.study.kind = StudyKind::transient;
               m.ports.clear();
             }),
             says("nothing drives"));
}

TEST_CASE("parts lie inside the domain, and messages use the model's unit") {
  CHECK_THAT(refusal_after([](Model& m) { m.monitors = {{.name = "spot", .at = {0, 0, 0.012}}}; }),
             says("z = 12 mm is outside the domain, which spans z = 0 mm to 10 mm.\nMove \"spot\" inside"));
  CHECK(refusal_after([](Model& m) { m.monitors = {{.name = "spot", .at = {0, 0, std::nextafter(0.01, 1)}}}; }) ==
        "(accepted)");
}

TEST_CASE("values that contradict each other are refused") {
  CHECK_THAT(refusal_after([](Model& m) { m.grid.lines[0] = {0, 0.02}; }), says("domain.box spans"));
  CHECK_THAT(refusal_after([](Model& m) { m.grid.lines[0] = {0, 1e-18, 0.01}; }), says("rounding"));
  CHECK_THAT(refusal_after([](Model& m) { m.grid = {.max_cell = 1e-3, .min_cell = 2e-3}; }),
             says("more than max_cell"));
  CHECK_THAT(refusal_after([](Model& m) { m.monitors = {{.name = "feed"}}; }), says("also named \"feed\""));
  CHECK_THAT(refusal_after([](Model& m) {
               m.study.kind = StudyKind::transient;
               m.ports[0].name = "pulse";
             }),
             says("its own signal"));
  CHECK_THAT(refusal_after([](Model& m) { m.elements = {{.box = m.ports[0].box}}; }), says("has no value"));
  CHECK_THAT(refusal_after([](Model& m) { m.shapes = {{"", "pec", Cylinder{}}}; }), says("no axis"));
}
