#include "fdtd/cases.hpp"

#include <algorithm>
#include <format>
#include <memory>

#include "fdtd/openems_peer.hpp"
#include "fdtd/trial.hpp"

#include "fieldfare/base/text.hpp"

namespace fieldfare::bench {
namespace {

using fdtd::ScheduleKind;
using fdtd::StepperOptions;

constexpr Board small{{101, 101, 100}}, middling{{258, 257, 256}}, large{{514, 511, 513}};

constexpr Board assorted[] = {{{37, 38, 36}},
                              {{61, 59, 58}},
                              {{83, 79, 77}},
                              {{113, 115, 110}},
                              {{127, 129, 123}},
                              {{161, 157, 159}},
                              {{203, 199, 197}},
                              {{251, 253, 250}},
                              {{181, 179, 33}},
                              {{523, 497, 35}},
                              {{1501, 41, 39}},
                              {{41, 1501, 39}},
                              {{41, 39, 1501}},
                              {{47, 45, 31}, WallKind::mur},
                              {{101, 101, 100}, WallKind::mur},
                              {{203, 199, 197}, WallKind::mur}};

constexpr std::pair<Feature, const char*> features[] = {{Feature::far_field, "far field"},
                                                        {Feature::sheets, "sheets"},
                                                        {Feature::one_pole, "one pole"},
                                                        {Feature::two_poles, "two poles"},
                                                        {Feature::plane_wave, "plane wave"}};

std::string describe(const Board& board, Precision precision = Precision::float32) {
  return std::format("{}{}{}{}", joined(board.lines, "x"), precision == Precision::float32 ? "" : " double",
                     board.walls == WallKind::mur   ? " Mur"
                     : board.walls == WallKind::pec ? " metal"
                                                    : "",
                     board.parts > 0 ? std::format(" {} shapes", board.parts) : "");
}

/// A few tenths of a second on a GPU, and about a second on a CPU. It depends on no timing, so runs can be compared.
Index steps_for(const Board& board, const StepperOptions& options) {
  const bool gpu = options.device.is_gpu();
  double updates = gpu ? 1.4e10 : 7e8 * options.device.threads();
  if (options.precision == Precision::float64) updates /= 2;
  if (options.schedule == ScheduleKind::plain) updates /= 8;
  if (options.schedule == ScheduleKind::cached || options.schedule == ScheduleKind::tiled) updates /= 2;
  constexpr Index pass = 12;
  return pass * static_cast<Index>(std::clamp(updates / board.cells() / pass, gpu ? 16.0 : 6.0, 2000.0));
}

/// The floor is that of one sweep for each step, which reads and writes every field. Fusing steps can beat it.
Measurement stepping(const Results& results, const Machine& machine) {
  const GridSummary& grid = *results.grid;
  const double number_bytes = results.run.precision == Precision::float32 ? sizeof(float) : sizeof(double);
  const double updates = static_cast<double>(grid.cells) * static_cast<double>(grid.steps);
  const double rate = updates / results.run.solve_seconds;
  return {.seconds = results.run.solve_seconds,
          .floor_seconds = updates * 2 * fdtd::component_count * number_bytes / machine.bytes_per_second,
          .figure = Figure{"cells_per_second", rate, std::format("{:#.3g} Gcell/s", rate / 1e9)},
          .method = grid.schedule};
}

/// The kinds of row. They share their references, and the peer's runs.
class Rows {
 public:
  /// The faster of two runs, beside openEMS on a CPU.
  Measurement with_peer(const Board& board, bool whole_run, const Machine& machine) {
    const auto seconds = [&](const Results& one) { return whole_run ? one.run.total_seconds : one.run.solve_seconds; };
    const Results results =
        std::ranges::min({solve(board, {machine.device}), solve(board, {machine.device})}, {}, seconds);
    Measurement measurement = whole_run ? Measurement{.seconds = seconds(results), .method = results.grid->schedule}
                                        : stepping(results, machine);
    if (machine.device.is_gpu()) return measurement;
    if (!peers_.contains(board)) peers_[board] = run_openems(board, results.grid->steps, machine.device.threads());
    if (const auto& times = peers_[board]) measurement.peer = {"openEMS", whole_run ? times->whole : times->stepping};
    return measurement;
  }

  Measurement by_default(const Board& board, Precision precision, const Machine& machine) {
    return stepping(solve(board, {machine.device, precision}), machine);
  }

  /// The peer is the plain board of that size.
  Measurement with_feature(const Board& board, const Machine& machine) {
    if (!plain_seconds_.contains(board.lines))
      plain_seconds_[board.lines] = solve({board.lines}, {machine.device}).run.solve_seconds;
    Measurement measurement = by_default(board, Precision::float32, machine);
    measurement.peer = {"plain", plain_seconds_[board.lines]};
    return measurement;
  }

  std::optional<Measurement> by_schedule(const Board& board, Precision precision, ScheduleKind schedule,
                                         const Machine& machine) {
    try {
      return stepping(solve(board, {machine.device, precision, schedule}), machine);
    } catch (const InputError&) {
      return {};
    }
  }

  /// Too little memory for a second copy of the fields.
  Measurement in_little_memory(const Board& board, const Machine& machine) {
    constexpr double allowed_bytes_per_cell = 32;
    const auto limit = static_cast<Index>(allowed_bytes_per_cell * board.cells());
    const Results results = solve(board, {.device = machine.device, .memory_limit = limit});
    Measurement measurement = stepping(results, machine);
    const double bytes = static_cast<double>(results.run.peak_bytes) / board.cells();
    measurement.figure = {"bytes_per_cell", bytes, std::format("{:.1f} bytes/cell", bytes)};
    return measurement;
  }

  static Measurement set_up(const Board& board, const Machine& machine) {
    const Results results = fdtd::solve(board_model(board, 12), {machine.device});
    check_via(results);
    return {.seconds = results.run.setup_seconds, .method = results.grid->schedule};
  }

 private:
  Results solve(const Board& board, const StepperOptions& options) {
    return trials_.solve_and_check(board, steps_for(board, options), options);
  }

  Trials trials_;
  std::map<Board, std::optional<PeerTimes>> peers_;
  std::map<Int3, double> plain_seconds_;
};

}  // namespace

std::vector<Case> fdtd_cases(const Device& device) {
  const bool gpu = device.is_gpu();
  const auto rows = std::make_shared<Rows>();
  const std::vector boards = gpu ? std::vector{small, middling, large} : std::vector{small, middling};
  const std::vector schedules =
      gpu ? std::vector{ScheduleKind::cached, ScheduleKind::tiled, ScheduleKind::fused, ScheduleKind::resident}
          : std::vector{ScheduleKind::plain, ScheduleKind::wavefront};
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, const std::string& label, auto measure, auto... arguments) {
    cases.push_back({name, label, [=](const Machine& machine) { return (*rows.*measure)(arguments..., machine); }});
  };
  for (const Board& board : boards) add("fdtd", describe(board), &Rows::with_peer, board, false);
  for (const Board& board : {small, middling}) add("fdtd-whole", describe(board), &Rows::with_peer, board, true);
  for (const Board& board : boards) {
    add("fdtd-double", describe(board), &Rows::by_default, board, Precision::float64);
  }
  for (const ScheduleKind schedule : schedules) {
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      for (const Board& board : {small, middling}) {
        add(std::format("fdtd-{}", name(schedule)), describe(board, precision), &Rows::by_schedule, board, precision,
            schedule);
      }
    }
  }
  for (const Board& board : assorted) add("fdtd-sizes", describe(board), &Rows::by_default, board, Precision::float32);
  const Int3 lines = (gpu ? middling : small).lines;
  for (const auto& [feature, label] : features) {
    const Board board{.lines = lines, .feature = feature};
    add("fdtd-features", describe(board) + " " + label, &Rows::with_feature, board);
  }
  add("fdtd-features", describe({lines, WallKind::mur}), &Rows::with_feature, Board{lines, WallKind::mur});
  constexpr Board closed{middling.lines, WallKind::pec}, crowded{{1003, 997, 101}, WallKind::open, 1000};
  add("fdtd-memory", describe(closed), &Rows::in_little_memory, closed);
  cases.push_back(
      {"fdtd-setup", describe(crowded), [=](const Machine& machine) { return Rows::set_up(crowded, machine); }});
  return cases;
}

}  // namespace fieldfare::bench
