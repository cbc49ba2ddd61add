#include "fieldfare/run/solver.hpp"

#include <format>
#include <set>
#include <utility>

#include "fieldfare/model/method.hpp"

namespace fieldfare::run {
namespace {

bool may_use_gpu(const Request& request) {
  using enum fdtd::ScheduleKind;
  const bool cpu_schedule = request.schedule == plain || request.schedule == wavefront;
  return request.device == DeviceChoice::gpu || (request.device == DeviceChoice::automatic && !cpu_schedule);
}

/// Some options are FDTD's alone.
void check_options(const Request& request, Method method, const std::function<void(const Warning&)>& warn) {
  if (method == Method::fdtd) return;
  if (request.schedule) throw InputError({.key = "--schedule"}, "only FDTD has schedules.\nLeave this option out.");
  if (request.precision != Precision::float32) return;
  warn({"precision-double",
        "--precision single is for FDTD. This study is solved in double precision, since its residual could not reach "
        "the tolerance in single."});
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

Device choose_device(DeviceChoice choice, int threads, const GpuSurvey& gpus) {
  if (gpus.count > 0) return Device::gpu(0, threads);
  if (choice != DeviceChoice::gpu) return Device::cpu(threads);
  throw InputError(
      {.key = "--device gpu"},
      std::format("no GPU can be used: {}.\nUse --device cpu, or leave the choice to fieldfare.", gpus.why_none));
}

Solver::Solver(Request request) : request_(std::move(request)) {
  if (may_use_gpu(request_)) gpus_ = std::async(std::launch::async, survey_gpus);
}

template <class Work, class Warn>
auto Solver::where_it_fits(const Model& model, const Listener& listener, Work work, Warn warn) {
  const Method method = choose_method(model).method;
  check_options(request_, method, warn);
  if (method == Method::fem && model.mesh.file.empty() && listener.announce) listener.announce("meshing the shapes");
  const std::unique_ptr<Engine> engine = prepare_engine(model, request_, clock_);
  const Device first_choice =
      choose_device(request_.device, request_.threads, gpus_.valid() ? gpus_.get() : GpuSurvey{});
  try {
    return work(*engine, {first_choice, request_.device_memory});
  } catch (const MemoryError& error) {
    if (!first_choice.is_gpu() || request_.device == DeviceChoice::gpu || request_.schedule) throw;
    const std::string_view reason = error.what();
    warn({"moved-to-cpu",
          std::format("{} Trying the CPU instead, which is much slower.", reason.substr(0, reason.find('\n')))});
  }
  return work(*engine, {Device::cpu(request_.threads)});
}

Solution Solver::solve(const Model& model, const Listener& listener, const FrameSink& frames) {
  WarningLog log(listener);
  log.add(model.warnings);
  Solution solution = where_it_fits(
      model, listener,
      [&](Engine& engine, const Placement& placement) { return engine.solve(placement, listener.progress, frames); },
      [&](const Warning& warning) { log.add({warning}); });
  log.add(solution.results.warnings);
  solution.results.warnings = log.all();
  return solution;
}

io::report::Preview Solver::forecast(const Model& model, const Listener& listener) {
  WarningLog log(listener);
  log.add(model.warnings);
  io::report::Preview preview = where_it_fits(
      model, listener, [](Engine& engine, const Placement& placement) { return engine.forecast(placement); },
      [&](const Warning& warning) { log.add({warning}); });
  log.add(preview.warnings);
  preview.warnings = log.all();
  return preview;
}

}  // namespace fieldfare::run
