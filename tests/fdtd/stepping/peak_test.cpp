#include <algorithm>
#include <cmath>

#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/textbook_fdtd.hpp"

using namespace fieldfare;
using namespace fieldfare::fdtd;
using namespace fieldfare::testing;

TEST_CASE("the peak is the strongest value of the snapshot") {
  const Device device = GENERATE(from_range(available_devices()));
  const Precision precision = GENERATE(Precision::float32, Precision::float64);
  const int seed = GENERATE(range(0, 4));
  const auto driven = random_scheme(seed, {.shape = {6 + 23 * seed, 23, 17}});
  const auto stepper = make_stepper(driven.scheme, {device, precision});
  const Snapshot fields = run_stepper(*stepper, driven, 30).fields;

  const Peak peak = stepper->peak();
  CHECK(peak.value == std::ranges::max(fields.values, {}, [](double value) { return std::abs(value); }));
  CHECK(peak.value == fields.at(peak.edge));
}
