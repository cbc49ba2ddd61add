#include "fieldfare/cli/arguments.hpp"

#include <format>

#include <CLI/CLI.hpp>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/expression.hpp"
#include "fieldfare/model/method.hpp"

namespace fieldfare::cli {
namespace {

using Words = std::vector<std::string_view>;

constexpr int most_threads = 4096;

/// Adds an option that takes one of `names`, which are in the order of the enumeration.
template <class Enum, class Target>
void add_choice(CLI::App& app, const std::string& flag, Target& target, const Words& names, const std::string& help) {
  const auto choose = [=, &target](const std::string& word) {
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) {
      throw InputError({.key = flag}, std::format("unknown value \"{}\". {}", word, suggestion(word, names)));
    }
    target = static_cast<Enum>(found - names.begin());
  };
  app.add_option_function<std::string>(flag, choose, help)->type_name(joined(names, "|"));
}

/// "8GB", "1.5 GiB", "500M", or bytes.
Index parse_size(const std::string& text) {
  const std::size_t split = text.find_last_of("0123456789.") + 1;
  const std::string unit = lower_case(trim(std::string_view(text).substr(split)));
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit.front()) + 1;
  const std::string rest = unit.substr(power > 0 ? 1 : 0);
  const bool binary = power > 0 && rest == "ib";
  const double bytes = io::parse_number(text.substr(0, split)).value_or(0) * std::pow(binary ? 1024 : 1000, power);
  if ((binary || rest == "b" || rest.empty()) && bytes >= 1 && bytes < 1e18) return static_cast<Index>(bytes);
  throw InputError({.key = "--device-memory"},
                   std::format("\"{}\" is not a size. Write one as 8GB, 512MiB or 1.5G.", text));
}

std::map<std::string, std::string> parse_settings(const std::vector<std::string>& settings) {
  std::map<std::string, std::string> parameters;
  for (const std::string_view setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw InputError({.key = "--set"}, std::format("\"{}\" has no value. Write it as NAME=VALUE.", setting));
    }
    parameters[std::string(trim(setting.substr(0, equals)))] = setting.substr(equals + 1);
  }
  return parameters;
}

Words schedule_names() {
  Words names;
  for (int kind = 0; kind <= static_cast<int>(fdtd::ScheduleKind::resident); ++kind) {
    names.push_back(name(static_cast<fdtd::ScheduleKind>(kind)));
  }
  return names;
}

void add_threads(CLI::App& app, int& threads) {
  app.add_option("--threads", threads, "CPU threads (default: one for each core)")
      ->check(CLI::Range(1, most_threads).description(""))
      ->type_name("N");
}

void add_run_options(CLI::App& app, RunCommand& command) {
  run::Request& request = command.request;
  app.add_option("MODEL", request.model_file, "A fieldfare .toml model or an openEMS .xml file")
      ->required()
      ->type_name("FILE");
  app.add_option("-o,--output", request.output_folder,
                 "The folder for the results (default: NAME-results for NAME.toml)")
      ->type_name("DIR");
  add_choice<run::DeviceChoice>(app, "--device", request.device, {"auto", "cpu", "gpu"},
                                "Where to solve (default: a GPU if the model fits one)");
  add_choice<Precision>(app, "--precision", request.precision, {"single", "double"},
                        "Of FDTD's fields (default: single). All else is double");
  add_threads(app, request.threads);
  add_choice<Method>(app, "--method", request.method, {std::from_range, method_names}, "Overrides study.method");
  app.add_option_function<std::vector<std::string>>(
         "--set", [&request](const auto& settings) { request.parameters = parse_settings(settings); },
         "Overrides a parameter of the model; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  app.add_option_function<std::string>(
         "--device-memory", [&request](const std::string& text) { request.device_memory = parse_size(text); },
         "The most memory to use on the device, such as 8GB (default: what is free)")
      ->type_name("SIZE");
  add_choice<fdtd::ScheduleKind>(app, "--schedule", request.schedule, schedule_names(),
                                 "The order of the FDTD update (default: the fastest that fits)");
  app.add_flag("-q,--quiet", command.quiet, "Prints only warnings and errors");
}

double parse_tolerance(const std::string& text) {
  const double tolerance = io::parse_number(text).value_or(0);
  if (tolerance > 0 && tolerance < 1) return tolerance;
  throw InputError({.key = "--tolerance"}, std::format("\"{}\" is not a number between 0 and 1, such as 1e-10.", text));
}

void add_solve_options(CLI::App& app, SolveCommand& command) {
  run::SystemRequest& request = command.request;
  app.add_option("A", request.matrix_file, "The square matrix")->required()->type_name("FILE");
  app.add_option("B", request.sides_file, "The right sides, a column each (default: one of ones)")->type_name("FILE");
  app.add_option("-o,--output", request.solution_file, "Where to save X (default: nowhere)")->type_name("FILE");
  add_choice<run::DeviceChoice>(app, "--device", request.device, {"auto", "cpu", "gpu"},
                                "Where to solve (default: a GPU if the system is large and fits one)");
  add_threads(app, request.threads);
  add_choice<solvers::LinearMethod>(app, "--method", request.options.method,
                                    {"auto", "cg", "cocg", "gmres", "bicgstab", "direct"},
                                    "(default: chosen from the matrix, with others to fall back on)");
  app.add_option_function<std::string>(
         "--tolerance", [&request](const std::string& text) { request.options.tolerance = parse_tolerance(text); },
         "For |b - A x| / |b| (default: 1e-8)")
      ->type_name("NUMBER");
  app.add_option("--max-iterations", request.options.max_iterations, "Of each method (default: 10000)")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""))
      ->type_name("N");
  app.add_flag("-q,--quiet", command.quiet, "Prints only warnings and errors");
}

void check_command(std::string_view word) {
  const Words commands{"run", "check", "solve", "openems", "info"}, unsupported{"compare"};
  if (word.starts_with('-') || std::ranges::contains(commands, word)) return;
  if (std::ranges::contains(unsupported, word)) {
    throw InputError(
        std::format("the command \"{}\" is not supported yet. This version has: {}.", word, joined(commands, ", ")));
  }
  const bool is_file = word.contains('.');
  throw InputError(
      std::format("unknown command \"{}\". {}", word,
                  is_file ? std::format("To solve it, use: fieldfare run {}", word) : suggestion(word, commands)));
}

}  // namespace

Command parse_arguments(int count, const char* const* arguments) {
  CLI::App app("fieldfare solves for electromagnetic fields, heat and stress, on an NVIDIA GPU or the CPU.",
               "fieldfare");
  app.set_version_flag("--version", "fieldfare " FF_VERSION, "Print the version and exit");
  app.require_subcommand(1);
  RunCommand command;
  CLI::App& run = *app.add_subcommand("run", "Solve a model and write its results");
  add_run_options(run, command);
  run.footer("Exit status: 0 done; 2 the input is wrong; 3 no trustworthy result; 1 anything else.");
  CLI::App& check =
      *app.add_subcommand("check", "Grid or mesh a model, forecast memory and time, and draw it; solve nothing");
  add_run_options(check, command);
  SolveCommand system;
  CLI::App& solve = *app.add_subcommand("solve", "Solve a sparse system A X = B in Matrix Market files");
  add_solve_options(solve, system);
  solve.footer(run.get_footer());
  app.add_subcommand("openems", "Take the place of the openEMS program, with its options and its files");
  app.add_subcommand("info", "Show the version and the devices, and why a GPU is not in use");

  if (count > 1) check_command(arguments[1]);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return PrintCommand{text.str()};
  } catch (const CLI::ParseError& error) {
    throw InputError(std::format("{}\nSee: fieldfare {}--help", error.what(),
                                 run.parsed()     ? "run "
                                 : check.parsed() ? "check "
                                 : solve.parsed() ? "solve "
                                                  : ""));
  }
  if (solve.parsed()) return system;
  if (check.parsed()) return CheckCommand{command};
  return run.parsed() ? Command{command} : InfoCommand{};
}

}  // namespace fieldfare::cli
