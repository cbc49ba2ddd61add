#include <cstdio>
#include <format>
#include <functional>
#include <print>
#include <utility>

#include "fieldfare/cli/arguments.hpp"
#include "fieldfare/cli/console.hpp"
#include "fieldfare/cli/interrupt.hpp"
#include "fieldfare/cli/openems.hpp"

namespace fieldfare::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, wrong_input = 2, untrustworthy = 3 };

run::Listener listener_of(Console& console) {
  const auto progress = [&console, solving = false](const Progress& state) mutable {
    if (!std::exchange(solving, true)) catch_interrupt();  // Before this there is nothing to keep.
    console.show(state);
    return !interrupted();
  };
  return {progress, std::bind_front(&Console::warn, &console), std::bind_front(&Console::announce, &console)};
}

/// The console is gone, and its line clear, when this returns.
template <class Work>
auto with_console(const RunCommand& command, Work work) {
  Console console(command.quiet);
  return work(command.request, listener_of(console));
}

/// Unlike std::print, it cannot throw.
ExitStatus fail(ExitStatus status, std::string_view message) {
  std::fprintf(stderr, "error: %.*s\n", static_cast<int>(message.size()), message.data());
  return status;
}

ExitStatus execute(const RunCommand& command) {
  const run::Outcome outcome = with_console(command, run::run_model);
  if (!command.quiet) print_summary(outcome);
  if (outcome.finished) return done;
  std::fflush(stdout);
  return fail(untrustworthy,
              std::format("the run {}, so the results in {} cannot be trusted.",
                          interrupted() ? "was interrupted" : "did not converge", outcome.output_folder.string()));
}

ExitStatus execute(const CheckCommand& command) {
  const run::Checked checked = with_console(command, run::check_model);
  if (!command.quiet) print_forecast(checked);
  return done;
}

ExitStatus execute(const SolveCommand& command) {
  const run::SystemOutcome outcome = [&] {
    Console console(command.quiet);
    run::Listener listener = listener_of(console);
    listener.progress = [&](const Progress& state) {  // There is nothing to keep, so Ctrl-C ends it at once.
      console.show(state);
      return true;
    };
    return run::solve_system(command.request, listener);
  }();
  if (!command.quiet) print_solution(command.request, outcome);
  return done;
}

ExitStatus execute(const InfoCommand&) {
  print_info();
  return done;
}

ExitStatus execute(const PrintCommand& command) {
  std::print("{}", command.text);
  return done;
}

}  // namespace
}  // namespace fieldfare::cli

int main(int count, char** arguments) {
  using namespace fieldfare;
  using namespace fieldfare::cli;
  try {
    if (is_openems_call(count, arguments)) return openems_main(count, arguments);
    return std::visit([](const auto& command) { return execute(command); }, parse_arguments(count, arguments));
  } catch (const InputError& error) {
    return fail(wrong_input, error.what());
  } catch (const SolveError& error) {
    return fail(untrustworthy, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failed, "the machine ran out of memory.\nClose other programs, or make the grid or mesh coarser.");
  } catch (const std::exception& error) {
    return fail(failed, error.what());
  }
}
