#include "fieldfare/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <print>
#include <span>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/summary.hpp"
#include "fieldfare/run/output_folder.hpp"
#include "fieldfare/run/progress_line.hpp"

namespace fieldfare::cli {
namespace {

using io::report::Fact;

constexpr double seconds_between_bars = 0.1, seconds_between_lines = 10;
constexpr std::size_t most_facts = 24, least_label_width = 10;

/// One less than the width, since a full line would wrap.
int usable_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1 : 79;
}

void print(const std::vector<Fact>& facts, std::size_t most = most_facts) {
  const std::span shown = std::span(facts).first(std::min(facts.size(), most));
  std::size_t width = least_label_width;
  for (const Fact& fact : shown) width = std::max(width, fact.label.size());
  for (const Fact& fact : shown) std::println("{:<{}} {}", fact.label, width, fact.value);
  if (facts.size() > most) std::println("and {} more in the report", facts.size() - most);
}

std::vector<Fact> far_field_facts(const std::vector<FarField>& fields) {
  std::vector<Fact> facts;
  for (const FarField& field : fields) {
    facts.push_back({"Far field", io::record_label(field)});
    facts.append_range(io::report::far_field_facts(field));
  }
  return facts;
}

std::string describe(const Device& device) {
  return std::format("{}, {} free", device.name(), describe_bytes(static_cast<double>(device.free_bytes())));
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::show(const Progress& progress) {
  if (!solving_) {
    solving_.emplace();
    first_done_ = progress.done;
  }
  const double now = solving_->seconds();
  if (quiet_ || now - last_shown_ < (terminal_ ? seconds_between_bars : seconds_between_lines)) return;
  last_shown_ = now;
  bar_showing_ = terminal_;
  const std::string line = run::progress_line(progress, now, first_done_, usable_columns());
  std::fputs((terminal_ ? '\r' + line + "\x1b[K" : line + '\n').c_str(), stderr);
}

void Console::announce(std::string_view work) {
  if (quiet_ || !terminal_) return;
  bar_showing_ = true;
  std::print(stderr, "\r{}...\x1b[K", work);
}

void Console::warn(const Warning& warning) {
  clear_bar();
  std::println(stderr, "warning: {}", warning.message);
}

void Console::clear_bar() {
  if (bar_showing_) std::fputs("\r\x1b[K", stderr);
  bar_showing_ = false;
}

void print_summary(const run::Outcome& outcome) {
  const Results& results = outcome.results;
  std::println("{}", io::report::verdict(results.run));
  if (const auto& network = results.s_parameters) {
    print(io::report::network_facts(results.mixed_mode ? *results.mixed_mode : *network));
    print(io::report::port_mode_facts(results.port_modes, network->frequencies));
  }
  print(io::report::tdr_facts(results.tdrs));
  print(far_field_facts(results.far_fields));
  print(io::report::flux_facts(results.fluxes));
  for (const io::report::Section& section : io::report::static_sections(outcome.model, results)) print(section.facts);
  if (results.modes) print(io::report::mode_facts(*results.modes, results.mass));
  print(io::report::output_facts(results.outputs), results.outputs.size());
  print(io::report::run_facts(results, outcome.method_reason));
  print({{"Report", (outcome.output_folder / run::report_file).string()}});
}

void print_forecast(const run::Checked& checked) {
  std::println("The model is valid. Nothing was solved.");
  print(checked.preview.facts);
  print({{"Drawing", checked.page.string()}});
}

void print_solution(const run::SystemRequest& request, const run::SystemOutcome& outcome) {
  const solvers::LinearReport& report = outcome.report;
  std::vector<Fact> facts{
      {"Matrix", std::format("{0} x {0}, {1} entries, {2}", outcome.unknowns, outcome.entries, report.structure)},
      {"Sides", request.sides_file.empty() ? "1, of ones" : std::to_string(outcome.sides)}};
  for (const std::string& failure : report.given_up) facts.push_back({"Given up", failure});
  facts.append_range(std::vector<Fact>{{"Method", report.method},
                                       {"Device", (report.on_host ? Device::cpu() : outcome.device).name()},
                                       {"Iterations", std::to_string(report.iterations)},
                                       {"Residual", std::format("{:.2e}", report.residual)}});
  if (report.condition) facts.push_back({"Condition", std::format("about {:.0e}", *report.condition)});
  facts.push_back(
      {"Seconds", std::format("read {:.3f}, set-up {:.3f}, solve {:.3f}, write {:.3f}", outcome.read_seconds,
                              report.setup_seconds, report.solve_seconds, outcome.write_seconds)});
  facts.push_back(
      {"Solution", request.solution_file.empty() ? "not saved; add -o X.mtx" : request.solution_file.string()});
  print(facts);
}

void print_info() {
  const Device cpu = Device::cpu();
  std::vector<Fact> facts{
      {"Version", "fieldfare " FF_VERSION}, {"CPU", describe(cpu)}, {"Threads", std::to_string(cpu.threads())}};
  const GpuSurvey gpus = survey_gpus();
  if (gpus.count == 0) facts.push_back({"GPU", "not in use: " + gpus.why_none});
  for (int i = 0; i < gpus.count; ++i) facts.push_back({std::format("GPU {}", i), describe(Device::gpu(i))});
  print(facts);
}

}  // namespace fieldfare::cli
