#include "fieldfare/run/run.hpp"

#include <algorithm>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/openems/reader.hpp"
#include "fieldfare/io/openems/writer.hpp"
#include "fieldfare/io/outputs/outputs.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/model/method.hpp"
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
                     std::format("cannot read this model: {}.", failure ? failure.message() : "it is not a file"));
  }
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".toml") return Format::toml;
  if (extension == ".xml") return Format::openems;
  throw InputError(
      origin,
      std::format("{}.\nGive a fieldfare model that ends in .toml, or an openEMS file that ends in .xml.",
                  extension == ".json" ? "Palace files are not supported yet" : "this kind of file is not known"));
}

OutputFolder folder_for(const Request& request) {
  return {request.output_folder.empty() ? request.model_file.stem().concat("-results") : request.output_folder,
          request.model_file};
}

/// Also tells the folder which files the model reads and writes.
Model read_model(const Request& request, Format format, OutputFolder& folder) {
  Model model;
  if (format == Format::toml) {
    std::set<std::filesystem::path> inputs;
    model = io::toml::read_model(request.model_file, request.parameters, &inputs);
    folder.protect(inputs);
  } else {
    model = openems::read_model(request.model_file, {.parameters = request.parameters});
    validate(model);
    folder.claim(openems::output_names(model));
  }
  if (request.method) {
    model.study.method = *request.method;
    check_method(model, {.key = "--method"});
  }
  return model;
}

}  // namespace

Outcome run_model(const Request& request, const Listener& listener) {
  const Format format = format_of(request.model_file);
  OutputFolder folder = folder_for(request);
  Solver solver(request);
  const Model model = read_model(request, format, folder);
  std::optional<openems::Outputs> openems_files;
  FrameSink frames;
  if (format == Format::openems) {
    frames = [&, write = openems_files.emplace(model, folder.path()).frames()](const Frame& frame) {
      folder.remove_old_results();
      write(frame);
    };
  }

  bool interrupted = false;
  const auto progress = [&](const Progress& state) {
    folder.remove_old_results();  // Not before the solve starts, since the model may be refused until then.
    interrupted = interrupted || (listener.progress && !listener.progress(state));
    return !interrupted;
  };
  Solution solution = solver.solve(model, {progress, listener.warn, listener.announce}, frames);
  Results& results = solution.results;
  for (const Warning& warning : io::outputs::evaluate(model, results)) {
    results.warnings.push_back(warning);
    if (listener.warn) listener.warn(warning);
  }

  folder.remove_old_results();
  folder.create();
  if (openems_files) openems_files->finish(results);
  folder.write(solution, solver.clock());
  if (listener.warn) std::ranges::for_each(folder.warnings(), listener.warn);
  const bool own_limits = format == Format::openems || model.study.steps.has_value();
  const bool finished = results.run.converged || (own_limits && !interrupted);
  return {std::move(solution.resolved), choose_method(model).reason, std::move(results), folder.path(), finished};
}

Checked check_model(const Request& request, const Listener& listener) {
  const Format format = format_of(request.model_file);
  OutputFolder folder = folder_for(request);
  Solver solver(request);
  const Model model = read_model(request, format, folder);
  io::report::Preview preview = solver.forecast(model, listener);
  const auto [method, reason] = choose_method(model);
  preview.facts.insert(preview.facts.begin(),
                       io::report::method_fact(method_names[std::to_underlying(method)], reason));
  folder.create();
  folder.write_drawing(io::report::format_check_page(model, preview, request.model_file.filename().string()));
  if (listener.warn) std::ranges::for_each(folder.warnings(), listener.warn);
  return {std::move(preview), folder.path() / check_file};
}

}  // namespace fieldfare::run
