#include <algorithm>
#include <cmath>
#include <format>
#include <list>

#include "fieldfare/fdtd/studies/monitors.hpp"
#include "fieldfare/fdtd/studies/port_band.hpp"
#include "fieldfare/fdtd/studies/port_run.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"
#include "fieldfare/post/tdr.hpp"

namespace fieldfare::fdtd {
namespace {

double cut_off_below(const Terminals& terminals, const Band& band) {
  double highest = 0;
  for (Index terminal = 0; terminal < terminals.size(); ++terminal) {
    const double cut_off = terminals[terminal].cut_off.value_or(0);
    if (cut_off < band.from) highest = std::max(highest, cut_off);
  }
  return highest;
}

std::vector<PortPair> port_pairs(const Model& model, const Terminals& terminals) {
  std::vector<PortPair> pairs;
  for (const Pair& pair : model.pairs) {
    const Index positive = terminals.number_of(pair.positive);
    const Index negative = terminals.number_of(pair.negative);
    if (terminals[positive].modal || terminals[negative].modal) {
      throw InputError(
          pair.origin,
          std::format("the pair \"{}\" has a hollow guide for a port.\nPair lines or lumped ports.", pair.name));
    }
    pairs.push_back({pair.name, static_cast<std::size_t>(positive), static_cast<std::size_t>(negative)});
  }
  return pairs;
}

void require_lines_for_tdr(const Model& model, const Terminals& terminals) {
  for (const TdrMonitor& monitor : model.tdr_monitors) {
    const auto pair = std::ranges::find(model.pairs, monitor.port, &Pair::name);
    const Terminal& terminal =
        terminals[terminals.number_of(pair == model.pairs.end() ? monitor.port : pair->positive)];
    if (!terminal.cut_off && !terminal.modal) continue;
    throw InputError(
        monitor.origin,
        std::format(
            "the TDR \"{}\" is at a hollow guide, which a step cannot enter.\nPut it at a line or a lumped port.",
            monitor.name));
  }
}

/// The frequencies at which runs must converge: the study's, then the monitors', then some for each step.
struct Watch {
  std::vector<double> frequencies;
  std::vector<double> importance;

  Watch(const Model& model, const Monitors& monitors, const Band& band) : frequencies(model.study.frequencies) {
    std::ranges::copy(monitors.frequencies(), std::back_inserter(frequencies));
    importance.assign(frequencies.size(), 1);
    for (const TdrMonitor& monitor : model.tdr_monitors) {
      const Step step = step_of(monitor, model);
      for (const double frequency : step.frequencies(0)) {
        frequencies.push_back(frequency);
        importance.push_back(step.importance(frequency));
      }
    }
    frequencies = lift_from_zero(std::move(frequencies), band);
  }
};

class NetworkStudy {
 public:
  NetworkStudy(Problem& problem, Results& results)
      : model_(problem.model),
        discretisation_(problem.discretisation),
        slow_elements_(problem.slow_elements),
        results_(results),
        threads_(Device::cpu(problem.options.device.threads()).threads()),
        band_(pulse_band(model_, discretisation_.scheme.timestep)),
        terminals_(model_, discretisation_, band_, results.warnings),
        pairs_(port_pairs(model_, terminals_)),
        pulse_(band_, discretisation_.scheme.timestep, cut_off_below(terminals_, band_)),
        monitors_(model_, discretisation_, pulse_, band_),
        watch_(model_, monitors_, band_),
        reader_(terminals_, pulse_, watch_.frequencies, threads_),
        simulation_(model_, finish_scheme(), problem.options, problem.progress) {}

  void run() {
    std::vector<Index> waiting;
    for (Index terminal = 0; terminal < terminals_.size(); ++terminal) {
      if (terminals_[terminal].port.excite) waiting.push_back(terminal);
    }
    // The monitors of the model's own ports need the runs of the elements.
    std::ranges::rotate(waiting, waiting.end() - slow_elements_.size());
    for (std::size_t next = 0; next < waiting.size() && !simulation_.cancelled(); ++next) {
      const Waves waves = drive(waiting[next], waiting.size());
      // What an idle terminal sends back can be taken out of S only with a run of its own.
      for (Index terminal = 0; terminal < terminals_.size(); ++terminal) {
        if (std::ranges::contains(waiting, terminal)) continue;
        const double echo = largest_echo(waves, waiting[next], terminal, 0, std::ssize(watch_.frequencies));
        if (echo > model_.study.tolerance) waiting.push_back(terminal);
      }
    }
    simulation_.summarise(results_);
  }

  void report() const {
    const SParameters& network = results_.s_parameters.emplace(
        solve_network(model_.study.frequencies, reader_, [](const PortRun& run) { return run.waves(); }));
    std::ranges::move(check_network(network, model_.study.tolerance + terminals_.uncertainty()),
                      std::back_inserter(results_.warnings));
    results_.z_parameters = z_parameters(network);
    if (!pairs_.empty()) results_.mixed_mode = mixed_mode(network, pairs_);
    for (Index terminal = 0; terminal < terminals_.size(); ++terminal) {
      if (auto mode = terminals_[terminal].mode(lift_from_zero(network.frequencies, band_)))
        results_.port_modes.push_back(std::move(*mode));
    }
    for (const TdrMonitor& monitor : model_.tdr_monitors) {
      if (!simulation_.cancelled()) results_.tdrs.push_back(reflectometry(monitor));
    }
  }

 private:
  const Scheme& finish_scheme() {
    require_lines_for_tdr(model_, terminals_);
    for (const int probe : terminals_.probes())
      discretisation_.scheme.probes[probe].interval = pulse_.fourier_interval();
    results_.run.setup_seconds += setting_up_.seconds();
    return discretisation_.scheme;
  }

  Waves drive(Index terminal, std::size_t runs) {
    const double timestep = simulation_.timestep();
    Excitation excitation{std::format("port {} of {}", runs_.size() + 1, runs), discretisation_.waveforms,
                          pulse_.steps(), 1.0 / static_cast<double>(runs - runs_.size())};
    for (const Feed& feed : terminals_[terminal].feeds)
      excitation.waveforms[feed.waveform] = pulse_.waveform(feed.amplitude, feed.order);
    const SignalRecord signals(std::ssize(terminals_.probes()), pulse_.fourier_interval() * timestep,
                               static_cast<double>(pulse_.steps() + 1) * timestep, band_, threads_);
    PortRun& run = runs_.emplace_back(reader_, terminal, signals, watch_.importance);
    monitors_.restart();
    PortConvergence convergence(run, simulation_, pulse_, model_, crossing_steps(model_, band_, timestep));
    const auto remaining_error = [&](double energy) {
      const double of_monitors =
          terminals_[terminal].port.excite ? monitors_.remaining_error(simulation_.time(), simulation_.stepper()) : 0;
      return std::max(of_monitors, convergence.remaining_error(energy, of_monitors));
    };
    record(run_to_tolerance(simulation_, std::move(excitation), model_, band_, {remaining_error}), results_);
    convergence.finish();
    Waves waves = run.waves();
    if (terminal >= terminals_.size() - slow_elements_.size()) {
      element_runs_.emplace_back(waves, monitors_.read(simulation_.stepper()));
    } else if (terminals_[terminal].port.excite) {
      Readout readout = monitors_.read(simulation_.stepper());
      const Waves joined = join_elements(waves, readout);
      collect_monitors(readout, joined, terminal);
    }
    return waves;
  }

  /// Of the watched frequencies, for one of the monitors'.
  [[nodiscard]] Index column(double frequency) const {
    const auto of_monitors = std::span(watch_.frequencies).subspan(model_.study.frequencies.size());
    const auto distance = [&](double other) { return std::abs(other - frequency); };
    return std::ssize(model_.study.frequencies) +
           (std::ranges::min_element(of_monitors, {}, distance) - of_monitors.begin());
  }

  /// Adds so much of each slow element's run that the waves at its port are those which the element would leave.
  [[nodiscard]] Waves join_elements(Waves waves, Readout& readout) const {
    const Index count = slow_elements_.size(), first = terminals_.size() - count;
    if (count == 0) return waves;
    Matrix weights(count, waves.incident.columns());
    for (Index f = std::ssize(model_.study.frequencies); f < weights.columns(); ++f) {
      const Matrix reflections = slow_elements_.reflections(watch_.frequencies[f]);
      const auto mismatch = [&](const Waves& run, Index i) {
        return run.incident(first + i, f) - reflections(i, i) * run.outgoing(first + i, f);
      };
      Matrix of_elements(count, count), wanted(count, 1);
      for (Index i = 0; i < count; ++i) {
        wanted(i, 0) = -mismatch(waves, i);
        for (Index run = 0; run < count; ++run) of_elements(i, run) = mismatch(element_runs_[run].first, i);
      }
      std::ranges::copy(solve(of_elements, wanted).values(), weights.column(f).begin());
      for (Index run = 0; run < count; ++run) {
        add_scaled(waves.incident.column(f), weights(run, f), element_runs_[run].first.incident.column(f));
        add_scaled(waves.outgoing.column(f), weights(run, f), element_runs_[run].first.outgoing.column(f));
      }
    }
    for (Index run = 0; run < count; ++run)
      monitors_.superpose(readout, element_runs_[run].second, [&](double f) { return weights(run, column(f)); });
    return waves;
  }

  /// The wave that enters at another terminal against that at the driven one, over some of the watched frequencies.
  [[nodiscard]] double largest_echo(const Waves& waves, Index driven, Index other, Index first, Index count) const {
    double largest = 0;
    for (Index f = first; f < first + count; ++f) {
      if (reader_.reading(driven, f).error_weight == 0) continue;
      largest =
          std::max(largest, watch_.importance[f] * std::abs(waves.incident(other, f) / waves.incident(driven, f)));
    }
    return largest;
  }

  void collect_monitors(const Readout& readout, const Waves& waves, Index driven) {
    const std::vector<double> frequencies = monitors_.frequencies();
    const Index first = std::ssize(model_.study.frequencies);
    const auto accepted = [&](double f) {
      return 1 - std::norm(waves.outgoing(driven, column(f)) / waves.incident(driven, column(f)));
    };
    const auto strength = [&](double f) { return waves.incident(driven, column(f)) / std::sqrt(2.0); };
    monitors_.collect(readout, results_, terminals_[driven].name, accepted, strength);

    constexpr double noticeable = 0.05;
    for (Index other = 0; other < terminals_.size() - slow_elements_.size(); ++other) {
      const double echo = other == driven ? 0 : largest_echo(waves, driven, other, first, std::ssize(frequencies));
      if (echo < noticeable) continue;
      results_.warnings.push_back(
          {"port-echo",
           std::format("While port \"{}\" is driven, port \"{}\" sends back {:.0f}% of the incident wave. S is "
                       "corrected for that, but the monitors are not. A wave port is best matched on an outer "
                       "face, with the `impedance` of its line.",
                       terminals_[driven].name, terminals_[other].name, 100 * echo)});
    }
  }

  /// S = B / A, from the waves that leave and enter in each run, so that what a feed reflects does not count.
  template <class WavesOf>
  [[nodiscard]] SParameters solve_network(const std::vector<double>& frequencies, const WaveReader& reader,
                                          WavesOf waves_of) const {
    std::vector<Waves> waves;
    std::vector<Index> driven;
    for (const PortRun& run : runs_) {
      waves.push_back(waves_of(run));
      driven.push_back(run.driven());
    }
    SParameters network = empty_network(frequencies, reader);
    for (Index f = 0; f < std::ssize(frequencies); ++f) {
      Matrix incident, outgoing;
      for (const Waves& run : waves) {
        incident.append(run.incident.column(f));
        outgoing.append(run.outgoing.column(f));
      }
      const Matrix columns = transpose(solve(transpose(incident).columns(driven), transpose(outgoing)));
      for (Index run = 0; run < columns.columns(); ++run) {
        for (Index to = 0; to < columns.rows() && terminals_[driven[run]].port.excite; ++to) {
          network.values[network.index(f, to, driven[run])] =
              frequencies[f] > 0 ? columns(to, run) : columns(to, run).real();
        }
      }
    }
    return slow_elements_.join(std::move(network));
  }

  [[nodiscard]] SParameters empty_network(const std::vector<double>& frequencies, const WaveReader& reader) const {
    std::vector<std::string> names(terminals_.size());
    for (Index terminal = 0; terminal < terminals_.size(); ++terminal) names[terminal] = terminals_[terminal].name;
    SParameters network = unknown_network(frequencies, names, std::vector<double>(names.size()));
    for (Index terminal = 0; terminal < terminals_.size(); ++terminal) {
      if (terminals_[terminal].modal) network.modal.push_back(terminal);
      for (Index f = 0; f < std::ssize(frequencies); ++f)
        network.impedances[f * terminals_.size() + terminal] = reader.reading(terminal, f).reference;
    }
    return network;
  }

  [[nodiscard]] Tdr reflectometry(const TdrMonitor& monitor) const {
    const Step step = step_of(monitor, model_);
    Index samples = 0;
    for (const PortRun& run : runs_) samples = std::max(samples, run.record().size());
    const double duration =
        static_cast<double>(2 * samples * pulse_.fourier_interval() - pulse_.steps()) / 2 * simulation_.timestep();
    const WaveReader reader(terminals_, pulse_, step.frequencies(duration), threads_);
    const SParameters network =
        solve_network(reader.frequencies(), reader, [&](const PortRun& run) { return run.waves(reader); });
    const auto pair = std::ranges::find(pairs_, monitor.port, &PortPair::name);
    Tdr tdr = pair == pairs_.end() ? step_response(network, terminals_.number_of(monitor.port), step)
                                   : step_response(mixed_mode(network, {*pair}), 0, step);
    tdr.name = monitor.name;
    tdr.port = monitor.port;
    return tdr;
  }

  Stopwatch setting_up_;
  const Model& model_;
  Discretisation& discretisation_;
  const SlowElements& slow_elements_;
  Results& results_;
  int threads_;
  Band band_;
  Terminals terminals_;
  std::vector<PortPair> pairs_;
  Pulse pulse_;
  Monitors monitors_;
  Watch watch_;
  WaveReader reader_;
  Simulation simulation_;
  std::list<PortRun> runs_;
  std::vector<std::pair<Waves, Readout>> element_runs_;
};

}  // namespace

void solve_s_parameters(Problem& problem, Results& results) {
  NetworkStudy study(problem, results);
  study.run();
  study.report();
}

}  // namespace fieldfare::fdtd
