#include <sstream>

#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/hdf5/file.hpp"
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

/// The dumps of the cases are of step 40, or of two frequencies if their names say so.
void check_dump(const fs::path& found, const fs::path& expected, double tolerance) {
  std::vector<std::string> datasets{"/FieldData/TD/00000040"};
  if (expected.stem().string().ends_with("_f")) datasets = {"/FieldData/FD/f0_real", "/FieldData/FD/f1_imag"};
  datasets.insert(datasets.end(), {"/Mesh/x", "/Mesh/y", "/Mesh/z"});
  for (const std::string& dataset : datasets) {
    CAPTURE(dataset);
    const io::hdf5::Array ours = io::hdf5::read_array(found, dataset);
    const io::hdf5::Array theirs = io::hdf5::read_array(expected, dataset);
    REQUIRE(ours.shape == theirs.shape);
    CHECK(fdtd::rig::mismatch(ours.values, theirs.values) < tolerance);
  }
}

TEST_CASE("models give the files that openEMS gives") {
  // Rounding in single precision leaves under 1e-4, most where a magnetic source builds up a static field.
  // openEMS's own absorber reflects about -50 dB, and ours far less.
  // Poles are of second order in both, by rules some (2 pi f dt)^2 / 12 = 1.5e-3 apart.
  const auto [name, tolerance] = GENERATE(table<std::string, double>({{"materials", 2e-5},
                                                                      {"conductors", 2e-5},
                                                                      {"sources", 2e-4},
                                                                      {"sinusoid", 2e-5},
                                                                      {"wires", 2e-5},
                                                                      {"graded_wall", 2e-5},
                                                                      {"losses", 2e-3},
                                                                      {"plane_wave", 1e-4},
                                                                      {"absorbers", 5e-3},
                                                                      {"recorders", 1e-4}}));
  const Device device = GENERATE(from_range(testing::available_devices()));
  const Model model = read_model(cases / name / "model.xml");
  const testing::Scratch folder;
  Outputs outputs(model, folder.path());
  outputs.finish(fdtd::solve(model, {device}, {}, outputs.frames()));

  for (const auto& entry : fs::directory_iterator(cases / name / "expected")) {
    const fs::path& file = entry.path();
    CAPTURE(file);
    if (file.extension() == ".h5") {
      check_dump(folder / file.filename(), file, tolerance);
      continue;
    }
    const Table expected(file);
    const Table found(folder / file.filename());
    CHECK(found.heading == expected.heading);
    REQUIRE(found.values.size() == expected.values.size());
    CHECK(fdtd::rig::mismatch(found.axis, expected.axis) <
          (expected.heading.empty() ? 1e-5 : 1e-7));  // et has 6 digits.
    CHECK(fdtd::rig::mismatch(found.values, expected.values) < tolerance);
  }
}

TEST_CASE("the later layout of dumps holds the same field with x first") {
  const auto dump = [](bool legacy_hdf5) {
    const Model model = read_model(cases / "recorders/model.xml", {Release::v0_37, legacy_hdf5});
    const testing::Scratch folder;
    Outputs outputs(model, folder.path());
    outputs.finish(fdtd::solve(model, {Device::cpu(1)}, {}, outputs.frames()));
    return io::hdf5::read_array(folder / "e_nodes.h5", "/FieldData/TD/00000040");
  };
  const io::hdf5::Array z_first = dump(true);
  const io::hdf5::Array x_first = dump(false);
  REQUIRE(z_first.shape == std::vector<std::size_t>{3, 6, 7, 8});
  REQUIRE(x_first.shape == std::vector<std::size_t>{3, 8, 7, 6});
  const double value = z_first.values[((1 * 6 + 2) * 7 + 3) * 8 + 4];
  CHECK(value != 0);
  CHECK(x_first.values[((1 * 8 + 4) * 7 + 3) * 6 + 2] == value);
}

TEST_CASE("a run that does not finish leaves no HDF5 file") {
  const testing::Scratch folder;
  {
    Model model = read_model(cases / "recorders/model.xml");
    model.time_domain.dumps.resize(1);
    model.time_domain.dumps[0].timing = {};
    model.study.steps = 1000;
    Outputs outputs(model, folder / "out");
    fdtd::solve(model, {Device::cpu(1)}, {}, outputs.frames());
  }
  CHECK(fs::is_empty(folder / "out"));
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
