#include <format>
#include <optional>

#include "fieldfare/io/hdf5/file.hpp"
#include "fieldfare/io/openems/dump_file.hpp"

namespace fieldfare::openems {
namespace {

using io::hdf5::Object;

class Hdf5Dump : public DumpFile {
 public:
  Hdf5Dump(const FieldDump& dump, const FieldMap& map, double metres_per_unit, const std::filesystem::path& folder)
      : dump_(dump), file_(folder / hdf5_name(dump)) {
    const bool in_time = dump.timing.frequencies.empty();
    file_.set("openEMS_HDF5_version", is_version_2() ? 0.2 : 0.3);
    const Object mesh = file_.add_group("Mesh");
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double>& lines = map.coordinates[axis];
      const char* name = std::array{"x", "y", "z"}[axis];
      counts_[axis] = lines.size();
      if (is_version_2()) {
        mesh.add_dataset<float>(name, {lines.size()}, std::vector<float>(lines.begin(), lines.end()));
      } else {
        mesh.add_dataset<double>(name, {lines.size()}, lines);
      }
    }
    data_ = file_.add_group("FieldData").add_group(in_time ? "TD" : "FD");
    if (!in_time) data_->set_list<double>("frequency", dump.timing.frequencies);
    if (is_version_2()) return;
    file_.set("dump_type", static_cast<int>(dump.quantity) + (in_time ? 0 : 10));
    file_.set("dual_mesh", dump.on_dual_lines() ? 1 : 0);
    if (dump.format == DumpFormat::hdf5_v3_legacy) file_.set("legacy_fmt", 1);
    mesh.set("mesh_type", 0);
    mesh.set("mesh_scaling", metres_per_unit);
  }

  void add_frame(Index step, double time, std::span<const float> values) override {
    add_field<float>(std::format("{:08}", step), values, "time", time);
  }

  void add_spectrum(std::size_t frequency, std::span<const std::complex<float>> values) override {
    const double hertz = dump_.timing.frequencies[frequency];
    if (dump_.format == DumpFormat::hdf5_v3)
      return add_field(std::format("f{}", frequency), values, "frequency", hertz);
    std::vector<float> real;
    std::vector<float> imaginary;
    for (const std::complex<float> value : values) {
      real.push_back(value.real());
      imaginary.push_back(value.imag());
    }
    add_field<float>(std::format("f{}_real", frequency), real, "frequency", hertz);
    add_field<float>(std::format("f{}_imag", frequency), imaginary, "frequency", hertz);
  }

  void finish() override {
    data_.reset();
    file_.commit();
  }

 private:
  [[nodiscard]] bool is_version_2() const { return dump_.format == DumpFormat::hdf5_v2; }

  template <class Value>
  [[nodiscard]] std::vector<Value> x_first(std::span<const Value> values) const {
    const auto [nx, ny, nz] = counts_;
    std::vector<Value> result;
    result.reserve(values.size());
    for (std::size_t start = 0; start < values.size(); start += nx * ny * nz) {
      for (std::size_t i = 0; i < nx; ++i) {
        for (std::size_t j = 0; j < ny; ++j) {
          for (std::size_t k = 0; k < nz; ++k) result.push_back(values[start + (k * ny + j) * nx + i]);
        }
      }
    }
    return result;
  }

  template <class Value>
  void add_field(const std::string& name, std::span<const Value> values, const char* attribute, double number) {
    const auto [nx, ny, nz] = counts_;
    const bool z_first = dump_.format != DumpFormat::hdf5_v3;
    const Object field = z_first ? data_->add_dataset(name, {3, nz, ny, nx}, values)
                                 : data_->add_dataset<Value>(name, {3, nx, ny, nz}, x_first(values));
    if (is_version_2()) return field.set(attribute, static_cast<float>(number));
    field.set(attribute, number);
    field.set_text("d_order", z_first ? "NZYX" : "NXYZ");
  }

  const FieldDump& dump_;
  io::hdf5::OutputFile file_;
  std::optional<Object> data_;
  std::array<std::size_t, 3> counts_{};
};

}  // namespace

std::unique_ptr<DumpFile> open_hdf5_dump(const FieldDump& dump, const FieldMap& map, double metres_per_unit,
                                         const std::filesystem::path& folder) {
  return std::make_unique<Hdf5Dump>(dump, map, metres_per_unit, folder);
}

}  // namespace fieldfare::openems
