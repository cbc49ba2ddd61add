#include "fieldfare/run/openems.hpp"

#include <unistd.h>

#include "fieldfare/fdtd/discretise/inspection.hpp"
#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/io/openems/writer.hpp"
#include "fieldfare/io/vtk/formats.hpp"
#include "fieldfare/model/validate.hpp"
#include "fieldfare/run/openems_log.hpp"
#include "fieldfare/run/solver.hpp"

namespace fieldfare::run {
namespace {

void write_debug_files(const OpenemsRequest& request, const Model& model, const fdtd::Discretisation& discretisation) {
  if (request.debug_metal) io::write_file("PEC_dump.vtp", io::vtk::format_segments(fdtd::metal_edges(discretisation)));
  if (!request.debug_materials) return;
  fdtd::EdgeConstants constants = fdtd::edge_constants(discretisation);
  const std::array<io::vtk::PointArray, 4> arrays{{{"epsilon", std::move(constants.permittivity)},
                                                   {"mue", std::move(constants.permeability)},
                                                   {"kappa", std::move(constants.conductivity)},
                                                   {"sigma", std::move(constants.magnetic_conductivity)}}};
  io::write_file("material_dump.vtr", io::vtk::format_rectilinear(model.grid.lines, arrays));
}

fdtd::Discretisation set_up(const OpenemsRequest& request, const Model& model) {
  const Device cpu = Device::cpu(request.run.threads);
  fdtd::Discretisation discretisation = fdtd::discretise(fdtd::resolve(model, {cpu}), cpu.threads());
  write_debug_files(request, model, discretisation);
  return discretisation;
}

void only_set_up(const OpenemsRequest& request, const Model& model, const OpenemsListener& listener) {
  const openems::Outputs outputs(model, ".");
  for (const Warning& warning : model.warnings) listener.warn(warning);
  const fdtd::Discretisation discretisation = set_up(request, model);
  for (const Warning& warning : discretisation.warnings) listener.warn(warning);
  const double timestep = discretisation.scheme.timestep;
  listener.print(OpenemsLog(model).opening(timestep));
  constexpr Index most_rows = 1'000'000;  // Of a waveform that never ends.
  outputs.write_waveforms({.steps = std::min(*model.study.steps, most_rows), .timestep = timestep});
}

Model read(const OpenemsRequest& request) {
  Model model = openems::read_model(request.run.model_file, request.reading);
  validate(model);
  if (access(".", W_OK) != 0)
    throw InputError("the working directory is not writable, and all output goes there.\nChange to another.");
  return model;
}

}  // namespace

void run_openems(const OpenemsRequest& request, const OpenemsListener& listener) {
  if (!request.simulate) return only_set_up(request, read(request), listener);
  Solver solver(request.run);
  const Model model = read(request);
  openems::Outputs outputs(model, ".");
  if (request.debug_metal || request.debug_materials) set_up(request, model);

  OpenemsLog log(model);
  const auto progress = [&](const Progress& state) {
    const bool go_on = !listener.interrupted() && access("ABORT", F_OK) != 0;
    if (const std::string lines = log.progress(state); !lines.empty()) listener.print(lines);
    return go_on;
  };
  const Results results = solver.solve(model, {progress, listener.warn}, outputs.frames()).results;
  outputs.finish(results);
  if (request.statistics) {
    io::write_file("openEMS_run_stats.txt", log.run_statistics());
    io::write_file("openEMS_stats.txt", OpenemsLog::statistics(results));
  }
  listener.print(OpenemsLog::closing(results));
}

}  // namespace fieldfare::run
