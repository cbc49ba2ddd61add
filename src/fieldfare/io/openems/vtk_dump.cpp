#include <algorithm>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/openems/dump_file.hpp"
#include "fieldfare/io/vtk/formats.hpp"

namespace fieldfare::openems {
namespace {

namespace fs = std::filesystem;

class VtkDump : public DumpFile {
 public:
  VtkDump(const FieldDump& dump, const FieldMap& map, fs::path folder)
      : dump_(dump), coordinates_(map.coordinates), array_{map.quantity + "-Field"}, folder_(std::move(folder)) {
    if (!dump.timing.frequencies.empty()) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (is_frame(entry.path().filename().string()) && io::vtk::is_our_file(entry)) fs::remove(entry);
    }
  }

  void add_frame(Index step, double /*time*/, std::span<const float> values) override {
    array_.values.assign(values.begin(), values.end());
    write(std::format("{:0{}}", step, step_digits));
  }

  void add_spectrum(std::size_t frequency, std::span<const std::complex<float>> values) override {
    const auto write_part = [&](const std::string& name, auto part) {
      array_.values.resize(values.size());
      std::ranges::transform(values, array_.values.begin(), part);
      write(std::format("f={:f}_{}", dump_.timing.frequencies[frequency], name));
    };
    write_part("abs", [](std::complex<float> value) { return std::abs(value); });
    write_part("arg", [](std::complex<float> value) { return std::arg(value); });
    constexpr int phases = 21;
    for (int phase = 0; phase < phases; ++phase) {
      const std::complex<float> turn(std::polar(1.0, 2 * pi * phase / phases));
      // openEMS rounds 120 and 240 degrees down.
      write_part(std::format("p={:03}", std::max(0, 360 * phase - 1) / phases),
                 [&](std::complex<float> value) { return value.real() * turn.real() - value.imag() * turn.imag(); });
    }
  }

  void finish() override {}

 private:
  static constexpr std::size_t step_digits = 10;
  static constexpr std::string_view extension = ".vtr";

  [[nodiscard]] bool is_frame(std::string_view file) const {
    const std::size_t start = dump_.name.size() + 1;
    return file.size() == start + step_digits + extension.size() && file.starts_with(dump_.name + '_') &&
           file.ends_with(extension) && file.find_first_not_of("0123456789", start) == start + step_digits;
  }

  void write(const std::string& label) const {
    io::write_file(folder_ / std::format("{}_{}{}", dump_.name, label, extension),
                   io::vtk::format_rectilinear(coordinates_, {&array_, 1}));
  }

  const FieldDump& dump_;
  std::array<std::vector<double>, 3> coordinates_;
  io::vtk::PointArray array_;
  fs::path folder_;
};

}  // namespace

std::unique_ptr<DumpFile> open_vtk_dump(const FieldDump& dump, const FieldMap& map, const fs::path& folder) {
  return std::make_unique<VtkDump>(dump, map, folder);
}

}  // namespace fieldfare::openems
