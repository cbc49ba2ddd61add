#include "fieldfare/fdtd/studies/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Between progress reports: about a second on a CPU, and enough on a GPU to hide the cost of a call.
constexpr double updates_between_reports = 1e9;

double largest_sample(const Waveform& waveform, Index steps) {
  constexpr Index samples = 257;
  double largest = 0;
  for (Index i = 0; waveform && i < std::min(steps, samples); ++i) {
    largest = std::max({largest, std::abs(waveform(i)), std::abs(waveform(i * steps / samples))});
  }
  return largest;
}

}  // namespace

Index whole_passes(double steps) {
  constexpr Index pass = 12;
  return pass * static_cast<Index>(std::ceil(std::min(steps, 1e18) / pass));
}

Simulation::Simulation(const Model& model, const Scheme& scheme, const StepperOptions& options,
                       const ProgressSink& progress)
    : model_(model),
      scheme_(scheme),
      progress_(progress),
      stepper_(make_stepper(scheme, options)),
      setup_seconds_(running_.seconds()),
      cells_(Index{scheme.nodes(0)} * scheme.nodes(1) * scheme.nodes(2)) {}

void Simulation::start(Excitation excitation) {
  excitation_ = std::move(excitation);
  peak_energy_ = 0;
  lowest_energy_.reset();
  running_ = {};
  stepper_->start(excitation_.waveforms);
}

bool Simulation::advance_to(Index target, double expected_end) {
  const Index stride = whole_passes(updates_between_reports / static_cast<double>(cells_));
  while (step() < target && !cancelled_) {
    stepper_->advance(std::min(stride, target - step()));
    if (progress_ && step() < target) stepper_->wait();  // Or a GPU's queue would run far ahead of its work.
    const double of_run = static_cast<double>(step()) / std::max(expected_end, static_cast<double>(target));
    done_ = std::max(done_, done_before_ + (1 - done_before_) * excitation_.share * of_run);
    if (progress_) cancelled_ = !progress_({excitation_.stage, finished_steps_ + step(), done_});
  }
  return !cancelled_;
}

void Simulation::finish() {
  stepper_->wait();
  seconds_ += running_.seconds();
  finished_steps_ += step();
  done_before_ += (1 - done_before_) * excitation_.share;
}

double Simulation::energy() {
  // The sum takes E and H half a step apart, and leaves out what absorbers hold, so it may rise a little, most of all
  // when little is left. An instability passes both bounds soon enough.
  constexpr double growth = 10;
  constexpr double share_of_peak = 1e-2;
  const double energy = stepper_->energy(EnergyMeasure::physical);
  if (!std::isfinite(energy)) fail_diverged("are no longer finite");
  if (lowest_energy_ && energy > growth * *lowest_energy_ && energy > share_of_peak * peak_energy_) {
    fail_diverged(
        std::format("have gained {:.0f} dB of energy with no source", 10 * std::log10(energy / *lowest_energy_)));
  }
  if (!lowest_energy_) peak_energy_ = std::max(peak_energy_, energy);
  if (source_has_ended()) lowest_energy_ = std::min(energy, lowest_energy_.value_or(energy));
  return energy;
}

void Simulation::require_bounded_fields() {
  constexpr double focusing = 1e4;  // More than any change of cell size or material concentrates a field.
  std::vector<double> largest;
  largest.reserve(excitation_.waveforms.size());
  for (const Waveform& waveform : excitation_.waveforms) largest.push_back(largest_sample(waveform, step()));
  double added_each_step = 0;
  for (const Drive& drive : scheme_.drives) {
    if (drive.waveform < std::ssize(largest)) added_each_step += std::abs(drive.amplitude) * largest[drive.waveform];
  }
  const double strongest = std::abs(stepper_->peak().value);
  if (!std::isfinite(strongest)) fail_diverged("are no longer finite");
  if (added_each_step > 0 && strongest > focusing * added_each_step * static_cast<double>(step())) {
    fail_diverged("are far stronger than the sources can have made them");
  }
}

std::string Simulation::describe_peak() {
  const Int3 node = stepper_->peak().edge.node;
  Vec3 point{};
  std::string wall;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = scheme_.axes[axis];
    point[axis] = along.lines[node[axis]];
    const bool lower = node[axis] < along.absorbers[0].thickness();
    const bool upper =
        along.absorbers[1].thickness() > 0 && node[axis] >= scheme_.nodes(axis) - 1 - along.absorbers[1].thickness();
    if (lower || upper) wall = std::format(", in the absorber at {}{}", axis_names[axis], lower ? "min" : "max");
  }
  return describe_point(model_, point) + wall;
}

void Simulation::fail_diverged(const std::string& symptom) {
  const char* remedy = model_.time_domain.timestep
                           ? "The model sets its own timestep: remove it, or make it smaller."
                           : "Look there for a material with gain or for a sudden change of cell size. At an absorbing "
                             "wall, move the wall away from the shapes, or let them run straight into it. A layer "
                             "of negative permittivity must end short of it.";
  throw SolveError(std::format("The run diverged: by step {} the fields {}. They are strongest at {}.\n{}", step(),
                               symptom, describe_peak(), remedy));
}

void Simulation::summarise(Results& results) const {
  results.run.setup_seconds += setup_seconds_;
  results.run.solve_seconds += seconds_;
  results.run.peak_bytes = std::max(results.run.peak_bytes, stepper_->device_bytes());
  GridSummary grid{.cells = cells_,
                   .steps = finished_steps_ + (results.grid ? results.grid->steps : 0),
                   .timestep = scheme_.timestep,
                   .schedule = std::string(name(stepper_->schedule()))};
  for (int axis = 0; axis < 3; ++axis) grid.lines[axis] = scheme_.axes[axis].lines;
  grid.cells_per_second = static_cast<double>(cells_) * static_cast<double>(grid.steps) / results.run.solve_seconds;
  results.grid = std::move(grid);
}

}  // namespace fieldfare::fdtd
