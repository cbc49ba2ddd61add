#include "fieldfare/io/openems/writer.hpp"

#include <format>
#include <ranges>

#include "fieldfare/io/files.hpp"
#include "fieldfare/io/openems/probe_files.hpp"

namespace fieldfare::openems {

Outputs::Outputs(const Model& model, const std::filesystem::path& folder)
    : settings_(model.time_domain), folder_(folder), dumps_(model, folder) {
  for (const std::string& name : output_names(model)) {
    FF_ASSERT(std::filesystem::path(name).filename() == name);
    std::error_code absent;
    if (!equivalent(folder / name, model.study.origin.file, absent)) continue;
    throw InputError(std::format("the output \"{}\" would overwrite the model.\nRename the model's file.", name));
  }
}

FrameSink Outputs::frames() {
  return [this](const Frame& frame) { dumps_.add(frame); };
}

void Outputs::finish(const Results& results) {
  FF_ASSERT(results.grid && results.traces.size() >= settings_.probes.size());
  dumps_.finish(results.field_maps);
  write_waveforms(*results.grid);
  for (const auto& [probe, trace] : std::views::zip(settings_.probes, results.traces)) {
    if (trace.channels.empty()) continue;
    io::write_file(folder_ / probe.name, format_probe(settings_, probe, trace, *results.grid));
    if (probe.timing.frequencies.empty()) continue;
    io::write_file(folder_ / (probe.name + "_FD"), format_probe_spectrum(settings_, probe, trace, *results.grid));
  }
}

void Outputs::write_waveforms(const GridSummary& grid) const {
  create_directories(folder_);
  io::write_file(folder_ / "et", format_waveform(*settings_.signal, Field::electric, grid));
  io::write_file(folder_ / "ht", format_waveform(*settings_.signal, Field::magnetic, grid));
}

std::vector<std::string> output_names(const Model& model) {
  std::vector<std::string> names{"et", "ht"};
  for (const FieldProbe& probe : model.time_domain.probes) {
    names.push_back(probe.name);
    if (!probe.timing.frequencies.empty()) names.push_back(probe.name + "_FD");
  }
  for (const FieldDump& dump : model.time_domain.dumps) {
    if (dump.format != DumpFormat::vtk) names.push_back(hdf5_name(dump));
  }
  return names;
}

}  // namespace fieldfare::openems
