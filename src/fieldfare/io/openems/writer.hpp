#pragma once

#include <filesystem>

#include "fieldfare/io/openems/dump_writer.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::openems {

/// Writes what openEMS would for a model from `read_model`: probes, their spectra, dumps, `et` and `ht`.
class Outputs {
 public:
  /// The model must outlive it. Throws InputError if an output would overwrite the model's file.
  Outputs(const Model& model, const std::filesystem::path& folder);

  /// For the engine. It must not outlive this.
  [[nodiscard]] FrameSink frames();
  void finish(const Results& results);
  /// All that a run without steps leaves.
  void write_waveforms(const GridSummary& grid) const;

 private:
  const TimeDomain& settings_;
  std::filesystem::path folder_;
  DumpWriter dumps_;
};

/// The files that `Outputs` may write, but for the series of VTK dumps.
std::vector<std::string> output_names(const Model& model);

}  // namespace fieldfare::openems
