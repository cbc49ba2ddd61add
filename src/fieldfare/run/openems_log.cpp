#include "fieldfare/run/openems_log.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace fieldfare::run {

OpenemsLog::OpenemsLog(const Model& model) : model_(model) {
  for (const std::vector<double>& lines : model.grid.lines) cells_ *= std::ssize(lines);
}

std::string OpenemsLog::opening(double timestep) const {
  const auto& [x, y, z] = model_.grid.lines;
  const Signal& signal = *model_.time_domain.signal;
  const int nyquist = signal.nyquist_interval(timestep);
  const Index limit = *model_.study.steps;
  const Index length = signal.steps(timestep).value_or(limit);
  return std::format(
      "FDTD simulation size: {}x{}x{} --> {} FDTD cells \n"
      "FDTD timestep is: {:g} s; Nyquist rate: {} timesteps @{:g} Hz\n"
      "Excitation signal length is: {} timesteps ({:g}s)\n"
      "Max. number of timesteps: {} ( --> {:g} * Excitation signal length)\n",
      x.size(), y.size(), z.size(), cells_, timestep, nyquist, 1 / (2 * timestep * nyquist), length,
      static_cast<double>(length) * timestep, limit, static_cast<double>(limit) / static_cast<double>(length));
}

std::string OpenemsLog::progress(const Progress& state) {
  constexpr double seconds_between_lines = 4;
  std::string text;
  if (!stepping_) {
    stepping_.emplace();
    last_step_ = state.steps;
    text = opening(state.timestep);
  }
  const bool line_due = stepping_->seconds() >= last_seconds_ + seconds_between_lines && state.steps > last_step_;
  // The peak may pass between two lines. It is looked for at steps that grow, so that this costs next to nothing.
  constexpr double updates_before_first_line = 5e8;
  const bool ends_before_a_line =
      static_cast<double>(cells_) * static_cast<double>(*model_.study.steps) < updates_before_first_line;
  if (!line_due && (ends_before_a_line || 4 * state.steps < 5 * measured_step_ + 400)) return text;
  const double energy = state.energy();
  measured_step_ = state.steps;
  peak_energy_ = std::max(peak_energy_, energy);
  if (!line_due) return text;

  const double seconds = stepping_->seconds();
  const double seconds_per_step = (seconds - last_seconds_) / static_cast<double>(state.steps - last_step_);
  const double speed = static_cast<double>(cells_) / seconds_per_step;
  last_seconds_ = seconds;
  last_step_ = state.steps;
  rows_ += std::format("{:g}\t{}\t{:g}\t{:g}\n", seconds, state.steps, speed, energy);
  return std::format(
      "[@{:9.0f}s] Timestep: {:12} || Speed: {:6.1f} MC/s ({:.3e} s/TS) || Energy: ~{:.2e} (-{:5.2f}dB)\n", seconds,
      state.steps, speed / 1e6, seconds_per_step, energy, energy > 0 ? 10 * std::log10(peak_energy_ / energy) : 0);
}

std::string OpenemsLog::closing(const Results& results) {
  return std::format("Time for {} iterations with {} cells : {:g} sec\nSpeed: {:g} MCells/s \nDevice: {}\n",
                     results.grid->steps, results.grid->cells, results.run.solve_seconds,
                     results.grid->cells_per_second / 1e6, results.run.device_name);
}

std::string OpenemsLog::statistics(const Results& results) {
  const GridSummary& grid = *results.grid;
  return std::format(
      "{}\t% number of cells\n{}\t% timestep (s)\n{}\t% number of iterations\n{}\t% total numerical time (s)\n"
      "{}\t% simulation time (s)\n{}\t% speed (cells/s)\n",
      grid.cells, grid.timestep, grid.steps, static_cast<double>(grid.steps) * grid.timestep, results.run.solve_seconds,
      grid.cells_per_second);
}

}  // namespace fieldfare::run
