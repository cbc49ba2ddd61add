#include "fieldfare/run/linear_system.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <future>
#include <span>

#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/matrix_market/reader.hpp"
#include "fieldfare/io/matrix_market/writer.hpp"
#include "fieldfare/run/solver.hpp"

namespace fieldfare::run {
namespace {

namespace market = io::matrix_market;

/// A CPU solves a smaller system in the time that a GPU's driver takes to start.
constexpr std::size_t least_file_bytes_for_gpu = 16 << 20;

/// Before the solve, so that its time is not lost.
void check_solution_file(const SystemRequest& request) {
  const std::filesystem::path& file = request.solution_file;
  const auto refuse = [&](std::string_view why) { throw InputError({.key = "-o " + file.string()}, std::string(why)); };
  std::error_code missing;
  if (equivalent(file, request.matrix_file, missing) || equivalent(file, request.sides_file, missing)) {
    refuse("this file is an input. Give the solution another name.");
  }
  if (exists(file, missing) && !is_regular_file(file)) refuse("this is not a plain file. Name one, such as X.mtx.");
  const std::filesystem::path folder = absolute(file).parent_path();
  if (!is_directory(folder, missing) || access(folder.c_str(), W_OK) != 0) {
    refuse("its folder does not exist, or cannot be written.");
  }
}

class SystemRun {
 public:
  SystemRun(const SystemRequest& request, const Listener& listener)
      : request_(request), listener_(listener), threads_(Device::cpu(request.threads).threads()) {}

  SystemOutcome run() {
    if (!request_.solution_file.empty()) check_solution_file(request_);
    read_matrix();
    if (!request_.sides_file.empty()) read_sides();
    check_sizes();
    return matrix_.complex  ? solve<Complex, Complex>()
           : sides_.complex ? solve<double, Complex>()
                            : solve<double, double>();
  }

 private:
  void warn(const std::vector<Warning>& warnings) const {
    if (listener_.warn) std::ranges::for_each(warnings, listener_.warn);
  }

  market::Entries parse(const std::string& text, const std::filesystem::path& file) const {
    market::Entries entries = market::parse(text, file.string(), threads_);
    warn(entries.warnings);
    return entries;
  }

  void read_matrix() {
    const std::string text = io::read_file(request_.matrix_file);
    if (request_.device == DeviceChoice::gpu ||
        (request_.device == DeviceChoice::automatic && text.size() >= least_file_bytes_for_gpu)) {
      gpus_ = std::async(std::launch::async, survey_gpus);
    }
    matrix_ = parse(text, request_.matrix_file);
    if (matrix_.rows != matrix_.columns || matrix_.rows == 0) {
      throw InputError({request_.matrix_file.string()},
                       std::format("the matrix is {} x {}, but it must be square and not empty.\nThe matrix comes "
                                   "first, and then the right sides.",
                                   matrix_.rows, matrix_.columns));
    }
  }

  void read_sides() {
    sides_ = parse(io::read_file(request_.sides_file), request_.sides_file);
    if (sides_.rows != matrix_.rows || sides_.columns == 0) {
      throw InputError(
          {request_.sides_file.string()},
          std::format("this is {} x {}, but the right sides must be columns of {} rows, as the matrix has.",
                      sides_.rows, sides_.columns, matrix_.rows));
    }
  }

  /// Before any memory goes to what the headers claim.
  void check_sizes() const {
    if (matrix_.listed() * (matrix_.symmetry == market::Symmetry::general ? 1 : 2) < matrix_.rows) {
      throw SolveError(
          std::format("the matrix is singular: it has {} rows, but too few entries to fill them.", matrix_.rows));
    }
    constexpr double copies = 8;
    const double needed = copies * sides_.rows * sides_.columns * (sides_.complex || matrix_.complex ? 16 : 8);
    if (needed > Device::cpu().free_bytes()) {
      throw MemoryError({request_.sides_file.string()},
                        std::format("{} right sides need about {}, more than is free. Solve fewer at a time.",
                                    sides_.columns, describe_bytes(needed)));
    }
  }

  /// With the bytes of the matrix's values, and of those of B.
  Device device_for(double matrix_bytes, double side_bytes) {
    constexpr double matrix_copies = 6, side_copies = 24;  // Generous, for multigrid and the Krylov vectors.
    const Device device = choose_device(request_.device, request_.threads, gpus_.valid() ? gpus_.get() : GpuSurvey{});
    const double needed = matrix_copies * matrix_bytes + side_copies * side_bytes;
    if (!device.is_gpu() || request_.device == DeviceChoice::gpu || needed <= device.free_bytes()) return device;
    warn({{"moved-to-cpu", std::format("the system may need {}, more than the GPU has free. Using the CPU instead.",
                                       describe_bytes(needed))}});
    return Device::cpu(request_.threads);
  }

  [[nodiscard]] solvers::LinearOptions options() const {
    solvers::LinearOptions options = request_.options;
    if (!listener_.progress) return options;
    options.progress = [this](const std::string& method, const solvers::Progress& progress) {
      if (progress.iteration == 0 && listener_.announce) return listener_.announce("setting up " + method);
      const double done = std::log(progress.residual) / std::log(request_.options.tolerance);
      listener_.progress({.stage = method, .done = done, .iterations = progress.iteration});
    };
    return options;
  }

  /// The matrix holds `T`, and B and X hold `Side`. To a real matrix a complex right side is two real ones.
  template <class T, class Side>
  SystemOutcome solve() {
    const Index order = matrix_.rows;
    kernels::HostCsr<T> matrix = market::compress<T>(std::exchange(matrix_, {}), threads_);
    std::vector<T> b =
        recast<T>(sides_.rows > 0 ? market::to_dense<Side>(std::exchange(sides_, {})) : std::vector<Side>(order, 1));
    SystemOutcome outcome{order, std::ssize(matrix.values), std::ssize(b) / order / (std::is_same_v<T, Side> ? 1 : 2)};
    outcome.device = device_for(matrix.values.size() * sizeof(T), b.size() * sizeof(T));
    Stream stream(outcome.device);
    outcome.read_seconds = clock_.seconds();

    auto [x, report] = solve_linear(stream, std::move(matrix), std::move(b), options());
    warn(report.warnings);
    outcome.report = std::move(report);
    if (request_.solution_file.empty()) return outcome;
    const Stopwatch writing;
    io::write_file(request_.solution_file,
                   market::format_array(recast<Side>(std::move(x)), order, outcome.sides, threads_));
    outcome.write_seconds = writing.seconds();
    return outcome;
  }

  /// The same bytes as other numbers.
  template <class To, class From>
  static std::vector<To> recast(std::vector<From> values) {
    if constexpr (std::is_same_v<To, From>) {
      return values;
    } else {
      std::vector<To> others(values.size() * sizeof(From) / sizeof(To));
      std::ranges::copy(std::as_bytes(std::span(values)), std::as_writable_bytes(std::span(others)).begin());
      return others;
    }
  }

  const SystemRequest& request_;
  const Listener& listener_;
  int threads_;
  Stopwatch clock_;
  std::future<GpuSurvey> gpus_;
  market::Entries matrix_, sides_;
};

}  // namespace

SystemOutcome solve_system(const SystemRequest& request, const Listener& listener) {
  return SystemRun(request, listener).run();
}

}  // namespace fieldfare::run
