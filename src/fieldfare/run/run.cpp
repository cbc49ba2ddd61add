#include "fieldfare/run/run.hpp"

#include <fmt/format.h>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/io/openems/writer.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/model/validate.hpp"
#include "fieldfare/run/output_folder.hpp"
#include "fieldfare/run/solver.hpp"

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
  Model model = openems::read_model(request.model_file, {.parameters = request.parameters});
  validate(model);
  return model;
}

}  // namespace

Outcome run_model(const Request& request, const Listener& listener) {
  const Format format = format_of(request.model_file);
  OutputFolder folder(
      request.output_folder.empty() ? request.model_file.stem().concat("-results") : request.output_folder,
      request.model_file);
  Solver solver(request);
  Model model = read_model(request, format);
  model.study.method = request.method.value_or(model.study.method);
  std::optional<openems::Outputs> openems_outputs;
  if (format == Format::openems) {
    folder.claim(openems::output_names(model));
    openems_outputs.emplace(model, folder.path());
  }

  bool interrupted = false;
  const auto progress = [&](const fdtd::Progress& state) {
    folder.remove_old_results();  // Not before the first steps, since the model may be refused until then.
    interrupted = interrupted || (listener.progress && !listener.progress(state));
    return !interrupted;
  };
  auto [resolved, results] =
      solver.solve(model, {progress, listener.warn}, openems_outputs ? openems_outputs->frames() : FrameSink{});

  folder.remove_old_results();
  folder.create();
  if (openems_outputs) openems_outputs->finish(results);
  folder.write(resolved, results, solver.clock());
  const bool own_limits = format == Format::openems || model.study.steps.has_value();
  const bool finished = results.run.converged || (own_limits && !interrupted);
  return {std::move(results), folder.path(), finished};
}

}  // namespace fieldfare::run
