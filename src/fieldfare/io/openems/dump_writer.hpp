#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <vector>

#include "fieldfare/io/openems/dump_file.hpp"

namespace fieldfare::openems {

/// Writes the dumps of a model. Frames are written by a thread of its own, so that the stepping need not wait.
/// An HDF5 file appears only in `finish`.
class DumpWriter {
 public:
  /// The model must outlive it. The folder is made when there is something to write.
  DumpWriter(const Model& model, std::filesystem::path folder);
  DumpWriter(const DumpWriter&) = delete;

  /// Waits only while too much is queued. Throws what the writing of an earlier frame has thrown.
  void add(const Frame& frame);
  /// Takes a map for each dump.
  void finish(const std::vector<FieldMap>& maps);

 private:
  struct Queued {
    std::size_t dump = 0;
    Index step = 0;
    double time = 0;
    std::size_t size = 0;
  };

  /// Two are filled and written in turn, since fresh memory costs more than the disk does.
  struct Batch {
    std::vector<Queued> frames;
    std::vector<float> values;
  };

  DumpFile& file(std::size_t dump, const FieldMap& map);
  void hand_over();

  const Model& model_;
  std::filesystem::path folder_;
  std::vector<std::optional<FieldMap>> maps_;  ///< Each is set before its first frame is handed over.
  std::vector<std::unique_ptr<DumpFile>> files_;
  Batch filling_;
  Batch handed_over_;
  std::future<void> writing_;  ///< It is last, so that it is awaited before the rest goes.
};

}  // namespace fieldfare::openems
