#include "fieldfare/run/run.hpp"

#include <fmt/format.h>

#include <future>
#include <set>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/io/openems/writer.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/io/toml/writer.hpp"
#include "fieldfare/model/validate.hpp"
#include "fieldfare/run/output_folder.hpp"

namespace fieldfare::run {
namespace {

enum class Format { toml, openems };

Format format_of(const std::filesystem::path& file) {
  const Origin origin{file.string()};
  std::error_code failure;
  if (!is_regular_file(file, failure)) {
    throw InputError(origin,
                     fmt::format("cannot read this model: {}.", failure ? failure.message() : "it is not a file"));
  }
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".toml") return Format::toml;
  if (extension == ".xml") return Format::openems;
  throw InputError(
      origin,
      fmt::format("{}.\nGive a fieldfare model that ends in .toml, or an openEMS file that ends in .xml.",
                  extension == ".json" ? "Palace files are not supported yet" : "this kind of file is not known"));
}

Model read_model(const Request& request, Format format) {
  if (format == Format::toml) return io::toml::read_model(request.model_file, request.parameters);
  if (!request.parameters.empty()) {
    throw InputError({.key = "--set"}, "this is not supported yet for openEMS files.\nChange the value in the file.");
  }
  Model model = openems::read_model(request.model_file);
  validate(model);
  return model;
}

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
      fmt::format("no GPU can be used: {}.\nUse --device cpu, or leave the choice to fieldfare.", gpus.why_none));
}

struct Solution {
  Model resolved;
  Results results;
};

Solution solve(const Model& model, const fdtd::StepperOptions& options, const fdtd::ProgressSink& progress,
               const Stopwatch& clock) {
  Solution solution{fdtd::resolve(model, options)};
  if (io::toml::can_format(model)) io::toml::round_grid(solution.resolved);
  const double before_engine = clock.seconds();
  solution.results = fdtd::solve(solution.resolved, options, progress);
  solution.results.run.setup_seconds += before_engine;
  return solution;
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

Solution solve_where_it_fits(const Model& model, const Request& request, const Device& device,
                             const fdtd::ProgressSink& progress, const Stopwatch& clock, WarningLog& log) {
  try {
    return solve(model, {device, request.precision, request.schedule, request.device_memory}, progress, clock);
  } catch (const MemoryError& error) {
    if (!device.is_gpu() || request.device == DeviceChoice::gpu || request.schedule) throw;
    const std::string_view reason = error.what();
    log.add({{"moved-to-cpu",
              fmt::format("{} Trying the CPU instead, which is much slower.", reason.substr(0, reason.find('\n')))}});
  }
  return solve(model, {Device::cpu(request.threads), request.precision}, progress, clock);
}

}  // namespace

Outcome run_model(const Request& request, const Listener& listener) {
  const Stopwatch clock;
  const Format format = format_of(request.model_file);
  OutputFolder folder(
      request.output_folder.empty() ? request.model_file.stem().concat("-results") : request.output_folder,
      request.model_file);
  // The driver takes a few tenths of a second to start, so it does that while the model is read.
  std::future<GpuSurvey> gpus =
      may_use_gpu(request) ? std::async(std::launch::async, survey_gpus) : std::future<GpuSurvey>{};

  Model model = read_model(request, format);
  model.study.method = request.method.value_or(model.study.method);
  if (format == Format::openems) folder.claim(openems::output_names(model));
  WarningLog log(listener);
  log.add(model.warnings);

  bool interrupted = false;
  const auto progress = [&](const fdtd::Progress& state) {
    folder.remove_old_results();  // Not before the first steps, since the model may be refused until then.
    interrupted = interrupted || (listener.progress && !listener.progress(state));
    return !interrupted;
  };
  const Device device = choose_device(request, gpus.valid() ? gpus.get() : GpuSurvey{});
  auto [resolved, results] = solve_where_it_fits(model, request, device, progress, clock, log);
  log.add(results.warnings);
  results.warnings = log.all();

  folder.remove_old_results();
  folder.create();
  if (format == Format::openems) openems::write_outputs(resolved, results, folder.path());
  folder.write(resolved, results, clock);
  const bool own_limits = format == Format::openems || model.study.steps.has_value();
  const bool finished = results.run.converged || (own_limits && !interrupted);
  return {std::move(results), folder.path(), finished};
}

}  // namespace fieldfare::run
