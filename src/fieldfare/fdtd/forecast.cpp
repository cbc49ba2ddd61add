#include "fieldfare/fdtd/forecast.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/cost.hpp"
#include "fieldfare/fdtd/discretise/timestep.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// The ports, elements and shapes that are likely to have made a cell narrow along an axis, the likeliest first.
std::vector<std::string> items_near(const Model& model, const Box& cell, int axis) {
  constexpr std::size_t most_named = 2;
  const double width = sides(cell)[axis];
  std::vector<std::pair<Vec2, std::string>> near;
  const auto consider = [&](std::string_view kind, const std::string& name, const Origin& origin, const Box& box,
                            bool curved = false) {
    const double middle = cell.from[axis] + width / 2;
    double apart = std::min(std::abs(box.from[axis] - middle), std::abs(box.to[axis] - middle));
    // A curved body asks for fine cells all across itself, and the finer the smaller it is.
    if (curved && middle > box.from[axis] && middle < box.to[axis]) apart = std::min(apart, sides(box)[axis] / 12);
    if (apart > 3 * width) return;
    std::string item = name.empty() ? describe_item(model, kind, name, box) : std::format("the {} \"{}\"", kind, name);
    if (origin.line > 0) item += std::format(" (line {})", origin.line);
    near.emplace_back(Vec2{std::floor(apart / width + 0.25), distance(box, cell)}, item);
  };
  for (const Port& port : model.ports) {
    for (const Gap& gap : gaps_of(port)) consider("port", port.name, port.origin, gap.box);
  }
  for (const Element& element : model.elements) consider("element", element.name, element.origin, element.box);
  for (const Part& part : gather_parts(model, *model.domain.box, [](const std::string&) { return false; })) {
    consider(part.is_hole ? "holes of the shape" : "shape", part.shape->name, part.shape->origin, part.box,
             !std::holds_alternative<Box>(part.geometry));
  }
  std::ranges::stable_sort(near, {}, [](const auto& entry) { return entry.first; });
  std::vector<std::string> items;
  for (const auto& [apart, item] : near) {
    if (items.size() < most_named && !std::ranges::contains(items, item)) items.push_back(item);
  }
  return items;
}

void explain_timestep(const Model& model, const Filling& filling, int threads, Forecast& result) {
  const YeeGrid grid(result.resolved);
  const FastestCell fastest = limiting_cell(result.resolved, grid, filling, threads);
  Box& cell = result.limiting_cell;
  double in_vacuum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    cell.from[axis] = grid[axis].lines[fastest.node[axis]];
    cell.to[axis] = grid[axis].lines[fastest.node[axis] + 1];
    in_vacuum += 4 / std::pow(sides(cell)[axis], 2);
  }
  if (model.time_domain.timestep) {
    result.timestep_limit = "The model sets its own timestep.";
    return;
  }
  const Vec3 widths = sides(cell);
  const int axis = static_cast<int>(std::ranges::min_element(widths) - widths.begin());
  const std::vector<std::string> items = items_near(result.resolved, cell, axis);
  std::string cause = model.grid.lines[axis].empty() ? "" : ", between lines that the model gives";
  if (cause.empty() && !items.empty()) cause = std::format(", because of {}", joined(items, " and "));
  if (cause.empty()) cause = ", as the wavelength, the size of the domain or the grid's settings ask";
  result.timestep_limit =
      std::format("It is limited by the cell at {}, which is {} wide along {}{}.", describe_point(model, cell.from),
                  describe_length(model, widths[axis]), axis_names[axis], cause);
  if (fastest.spectrum > 1.2 * in_vacuum) {
    result.timestep_limit +=
        std::format(" A wire, a metal edge or a material there leaves it {:.0f}% of its step in vacuum.",
                    100 * std::sqrt(in_vacuum / fastest.spectrum));
  }
}

int count_runs(const Model& model) {
  switch (model.study.kind) {
    case StudyKind::s_parameters: {
      int runs = 0;
      for (const Port& port : model.ports) runs += port.excite ? port.modes : 0;
      return runs;
    }
    case StudyKind::scattering:
      return static_cast<int>(model.plane_waves.size());
    case StudyKind::resonances:
      return model.dipoles.empty() ? 2 : 1;  // The second shows that no mode hides behind another.
    default:
      return 1;
  }
}

/// A run takes its source, and then as long again and a few crossings of the domain for the fields to leave.
void count_steps(const Model& model, Forecast& result) {
  const TimeDomain& settings = model.time_domain;
  double limit = model.study.steps ? static_cast<double>(*model.study.steps) : 1e18;
  if (settings.end_time) limit = std::min(limit, std::ceil(*settings.end_time / result.timestep));
  constexpr double least_energy = 1e-14;  // Of its peak, that single precision can reach.
  const bool is_fixed = limit < 1e18 && settings.end_energy.value_or(0) < least_energy;
  double steps = limit;
  if (!is_fixed && !settings.signal) {
    const Band band = study_band(model);
    steps = 2 * static_cast<double>(Pulse(band, result.timestep).steps()) +
            4 * crossing_steps(model, band, result.timestep);
  } else if (const auto source = settings.signal ? settings.signal->steps(result.timestep) : std::nullopt;
             source && !is_fixed) {
    steps = 5 * static_cast<double>(*source);
  }
  result.runs = count_runs(model);
  const auto in_all = [&](double factor) {
    return static_cast<Index>(std::min(std::min(factor * steps, limit) * result.runs, 1e18));
  };
  // The examples take from 0.72 to 2.8 times as many.
  result.steps = in_all(is_fixed ? 1 : 0.7);
  result.steps_if_ringing = in_all(4);
}

}  // namespace

Forecast forecast(const Model& model, const StepperOptions& options) {
  Forecast result{.resolved = resolve(model, options)};
  const int threads = Device::cpu(options.device.threads()).threads();
  const ProgressSink no_progress;
  const FrameSink no_frames;
  StepperOptions rehearsal = options;
  rehearsal.inspect = [&](const Scheme& scheme) { throw estimate_cost(scheme, options); };
  Model stepped = result.resolved;
  const SlowElements slow_elements(stepped);
  Problem problem{stepped, discretise(stepped, threads), rehearsal, no_progress, no_frames, slow_elements};
  const Discretisation& discretisation = problem.discretisation;
  const Scheme& scheme = discretisation.scheme;
  result.timestep = scheme.timestep;
  result.cells = Index{scheme.nodes(0)} * scheme.nodes(1) * scheme.nodes(2);
  for (int axis = 0; axis < 3; ++axis) result.lines[axis] = scheme.axes[axis].lines;
  explain_timestep(model, *discretisation.filling, threads, result);
  count_steps(stepped, result);
  Results found{.warnings = stepped.warnings};
  found.warnings.append_range(discretisation.warnings);

  // The study makes all its preparations and checks, and is broken off when it asks for a stepper.
  try {
    run_study(problem, found);
  } catch (const Cost& cost) {
    result.peak_bytes = cost.bytes;
    result.seconds_a_step = cost.seconds_a_step;
  }
  result.warnings = std::move(found.warnings);
  return result;
}

}  // namespace fieldfare::fdtd
