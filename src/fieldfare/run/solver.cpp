#include "fieldfare/run/solver.hpp"

#include <format>
#include <set>
#include <utility>

#include "fieldfare/io/toml/writer.hpp"

namespace fieldfare::run {
namespace {

bool may_use_gpu(const Request& request) {
  using enum fdtd::ScheduleKind;
  const bool cpu_schedule = request.schedule == plain || request.schedule == wavefront;
  return request.device == DeviceChoice::gpu || (request.device == DeviceChoice::automatic && !cpu_schedule);
}

Device choose_device(const Request& request, const GpuSurvey& gpus) {
  if (gpus.count > 0) return Device::gpu(0, request.threads);
  if (request.device != DeviceChoice::gpu) return Device::cpu(request.threads);
  throw InputError(
      {.key = "--device gpu"},
      std::format("no GPU can be used: {}.\nUse --device cpu, or leave the choice to fieldfare.", gpus.why_none));
}

/// Passes each warning to the listener once, and keeps them all for the results.
class WarningLog {
 public:
  explicit WarningLog(const Listener& listener) : listener_(listener) {}

  void add(const std::vector<Warning>& warnings) {
    for (const Warning& warning : warnings) {
      if (!seen_.insert(warning.message).second) continue;
      all_.push_back(warning);
      if (listener_.warn) listener_.warn(warning);
    }
  }
  [[nodiscard]] const std::vector<Warning>& all() const { return all_; }

 private:
  const Listener& listener_;
  std::set<std::string> seen_;
  std::vector<Warning> all_;
};

}  // namespace

Solver::Solver(Request request) : request_(std::move(request)) {
  if (may_use_gpu(request_)) gpus_ = std::async(std::launch::async, survey_gpus);
}

fdtd::StepperOptions Solver::options() {
  return {choose_device(request_, gpus_.valid() ? gpus_.get() : GpuSurvey{}), request_.precision, request_.schedule,
          request_.device_memory};
}

template <class Work, class Warn>
auto Solver::where_it_fits(Work work, Warn warn) {
  const fdtd::StepperOptions first_choice = options();
  try {
    return work(first_choice);
  } catch (const MemoryError& error) {
    if (!first_choice.device.is_gpu() || request_.device == DeviceChoice::gpu || request_.schedule) throw;
    const std::string_view reason = error.what();
    warn({"moved-to-cpu",
          std::format("{} Trying the CPU instead, which is much slower.", reason.substr(0, reason.find('\n')))});
  }
  return work({Device::cpu(request_.threads), request_.precision});
}

Solution Solver::solve(const Model& model, const Listener& listener, const FrameSink& frames) {
  WarningLog log(listener);
  log.add(model.warnings);
  const auto solve_with = [&](const fdtd::StepperOptions& chosen) {
    Solution solution{fdtd::resolve(model, chosen)};
    if (io::toml::can_format(model)) io::toml::round_grid(solution.resolved);
    const double before_engine = clock_.seconds();
    solution.results = fdtd::solve(solution.resolved, chosen, listener.progress, frames);
    solution.results.run.setup_seconds += before_engine;
    log.add(solution.results.warnings);
    solution.results.warnings = log.all();
    return solution;
  };
  return where_it_fits(solve_with, [&](const Warning& warning) { log.add({warning}); });
}

std::pair<fdtd::Forecast, Device> Solver::forecast(const Model& model) {
  std::vector<Warning> warnings;
  auto found = where_it_fits(
      [&](const fdtd::StepperOptions& chosen) { return std::pair{fdtd::forecast(model, chosen), chosen.device}; },
      [&](const Warning& warning) { warnings.push_back(warning); });
  found.first.warnings.insert_range(found.first.warnings.begin(), warnings);
  return found;
}

}  // namespace fieldfare::run
