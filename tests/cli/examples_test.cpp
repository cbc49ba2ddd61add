#include <cmath>

#include "cli/shell.hpp"
#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/results.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

nlohmann::json solve_example(const std::string& name) {
  const Shell shell;
  const Reply reply = shell.solve(io::read_file(FF_SOURCE_DIR "/examples/" + name));
  CHECK(reply.errors.find("warning") == std::string::npos);
  INFO(reply.errors);
  REQUIRE(reply.status == 0);
  return shell.results();
}

/// The frequency at which the wave from port 1 to `port` is weakest, and its size there.
std::pair<double, double> notch(const nlohmann::json& network, int port) {
  std::pair<double, double> deepest{0, HUGE_VAL};
  for (std::size_t f = 0; f < network["frequencies"].size(); ++f) {
    const double size =
        std::hypot(network["real"][f][port - 1][0].get<double>(), network["imag"][f][port - 1][0].get<double>());
    if (size < deepest.second) deepest = {network["frequencies"][f], size};
  }
  return deepest;
}

}  // namespace

TEST_CASE("the patch is matched where it is half a wave long") {
  const auto [frequency, reflection] = notch(solve_example("patch.toml")["s_parameters"], 1);
  // Hammerstad: an effective permittivity of 3.176, and 0.73 mm of fringe at each end. Good to about 3%.
  CHECK_THAT(frequency, WithinRel(speed_of_light / (2 * 33.46e-3 * std::sqrt(3.176)), 0.04));
  CHECK(reflection < 0.32);  // -10 dB
}

TEST_CASE("the filter has its notch where the stub is a quarter wave long") {
  const auto [frequency, transmission] = notch(solve_example("filter.toml")["s_parameters"], 2);
  // The open end and the junction each move the length by a few tenths of a millimetre.
  CHECK_THAT(frequency, WithinRel(speed_of_light / (4 * 9e-3 * std::sqrt(2.85)), 0.05));
  CHECK(transmission < 0.1);
}

TEST_CASE("the cavity has the modes that its comment gives") {
  const auto modes = solve_example("cavity.toml")["modes"];
  const Mode expected[] = {{3.3116e9, 386.9}, {4.0210e9, 469.8}, {4.3099e9, 503.5}};
  REQUIRE(modes.size() == 3);
  for (int i = 0; i < 3; ++i) {
    // At 20 cells a wavelength, the grid slows a wave by less than 0.4%.
    CHECK_THAT(modes[i]["frequency"].get<double>(), WithinRel(expected[i].frequency, 0.004));
    CHECK_THAT(modes[i]["q"].get<double>(), WithinRel(*expected[i].q, 0.01));
  }
}
