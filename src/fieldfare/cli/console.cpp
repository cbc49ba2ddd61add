#include "fieldfare/cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/report/summary.hpp"
#include "fieldfare/run/output_folder.hpp"
#include "fieldfare/run/progress_line.hpp"

namespace fieldfare::cli {
namespace {

using io::report::Fact;

constexpr double seconds_between_bars = 0.1, seconds_between_lines = 10;
constexpr std::size_t most_facts = 24;

/// One less than the width, since a full line would wrap.
int usable_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1 : 79;
}

void print(const std::vector<Fact>& facts) {
  for (std::size_t i = 0; i < std::min(facts.size(), most_facts); ++i)
    fmt::print("{:<9}{}\n", facts[i].label, facts[i].value);
  if (facts.size() > most_facts) fmt::print("and {} more in the report\n", facts.size() - most_facts);
}

std::string describe(const Device& device) {
  return fmt::format("{}, {} free", device.name(), describe_bytes(static_cast<double>(device.free_bytes())));
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::show(const fdtd::Progress& progress) {
  if (!stepping_) {
    stepping_.emplace();
    first_done_ = progress.done;
  }
  const double now = stepping_->seconds();
  if (quiet_ || now - last_shown_ < (terminal_ ? seconds_between_bars : seconds_between_lines)) return;
  last_shown_ = now;
  bar_showing_ = terminal_;
  const std::string line = run::progress_line(progress, now, first_done_, usable_columns());
  std::fputs((terminal_ ? '\r' + line + "\x1b[K" : line + '\n').c_str(), stderr);
}

void Console::warn(const Warning& warning) {
  clear_bar();
  fmt::print(stderr, "warning: {}\n", warning.message);
}

void Console::clear_bar() {
  if (bar_showing_) std::fputs("\r\x1b[K", stderr);
  bar_showing_ = false;
}

void print_summary(const run::Outcome& outcome) {
  const Results& results = outcome.results;
  fmt::print("{}\n", io::report::verdict(results.run));
  if (results.s_parameters) print(io::report::network_facts(*results.s_parameters));
  if (results.modes) print(io::report::mode_facts(*results.modes));
  print(io::report::run_facts(results));
  print({{"Report", (outcome.output_folder / run::report_file).string()}});
}

void print_info() {
  const Device cpu = Device::cpu();
  std::vector<Fact> facts{
      {"Version", "fieldfare " FF_VERSION}, {"CPU", describe(cpu)}, {"Threads", std::to_string(cpu.threads())}};
  const GpuSurvey gpus = survey_gpus();
  if (gpus.count == 0) facts.push_back({"GPU", "not in use: " + gpus.why_none});
  for (int i = 0; i < gpus.count; ++i) facts.push_back({fmt::format("GPU {}", i), describe(Device::gpu(i))});
  print(facts);
}

}  // namespace fieldfare::cli
