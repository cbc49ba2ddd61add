#include <sstream>

#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/io/openems/writer.hpp"
#include "support/devices.hpp"
#include "support/messages.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

namespace fieldfare::openems {
namespace {

namespace fs = std::filesystem;
const fs::path cases = FF_SOURCE_DIR "/tests/io/openems/cases";

struct Table {
  std::vector<std::string> heading;  ///< Without the name of the program.
  std::vector<double> axis;
  std::vector<double> values;

  explicit Table(const fs::path& file) {
    std::istringstream text(io::read_file(file));
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with('%')) {
        heading.push_back(line.substr(0, line.find(" by ")));
        continue;
      }
      std::istringstream row(line);
      row >> axis.emplace_back();
      for (double value = 0; row >> value;) values.push_back(value);
    }
  }
};

TEST_CASE("models give the probe files that openEMS gives") {
  // Rounding in single precision leaves under 1e-4, most where a magnetic source builds up a static field.
  // openEMS's own absorber reflects about -50 dB, and ours far less.
  const auto [name, tolerance] = GENERATE(table<std::string, double>(
      {{"materials", 2e-5}, {"conductors", 2e-5}, {"sources", 2e-4}, {"sinusoid", 2e-5}, {"absorbers", 5e-3}}));
  const Device device = GENERATE(from_range(testing::available_devices()));
  const Model model = read_model(cases / name / "model.xml");
  const testing::Scratch folder;
  Outputs outputs(model, folder.path());
  outputs.finish(fdtd::solve(model, {device}, {}, outputs.frames()));

  for (const auto& entry : fs::directory_iterator(cases / name / "expected")) {
    const fs::path& file = entry.path();
    CAPTURE(file);
    const Table expected(file);
    const Table found(folder / file.filename());
    CHECK(found.heading == expected.heading);
    REQUIRE(found.values.size() == expected.values.size());
    CHECK(fdtd::rig::mismatch(found.axis, expected.axis) <
          (expected.heading.empty() ? 1e-5 : 1e-7));  // et has 6 digits.
    CHECK(fdtd::rig::mismatch(found.values, expected.values) < tolerance);
  }
}

TEST_CASE("no output replaces the model") {
  const testing::Scratch folder;
  fs::copy_file(cases / "sinusoid/model.xml", folder / "et");
  const Model model = read_model(folder / "et");
  CHECK_THAT(testing::refusal([&] { const Outputs outputs(model, folder.path()); }),
             testing::says("overwrite the model"));
  CHECK(io::read_file(folder / "et") == io::read_file(cases / "sinusoid/model.xml"));
}

}  // namespace
}  // namespace fieldfare::openems
