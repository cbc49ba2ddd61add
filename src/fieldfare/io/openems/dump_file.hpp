// What one dump writes: an HDF5 file, or a series of VTK files.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/field_map.hpp"

namespace fieldfare::openems {

class DumpFile {
 public:
  virtual ~DumpFile() = default;

  /// The values are [component][k][j][i].
  virtual void add_frame(Index step, double time, std::span<const float> values) = 0;
  /// One-sided, as openEMS's spectra are.
  virtual void add_spectrum(std::size_t frequency, std::span<const std::complex<float>> values) = 0;
  virtual void finish() = 0;
};

/// Of the map they take the coordinates and the quantity. The dump must outlive the file.
std::unique_ptr<DumpFile> open_hdf5_dump(const FieldDump& dump, const FieldMap& map, double metres_per_unit,
                                         const std::filesystem::path& folder);
/// Removes the frames that an earlier run left, since a shorter run would not replace them all.
std::unique_ptr<DumpFile> open_vtk_dump(const FieldDump& dump, const FieldMap& map,
                                        const std::filesystem::path& folder);

/// The one file of an HDF5 dump.
inline std::string hdf5_name(const FieldDump& dump) { return dump.name + ".h5"; }

}  // namespace fieldfare::openems
