#include "fieldfare/fdtd/studies/monitors.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/radiation/plane_wave.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"
#include "fieldfare/post/far_field.hpp"

namespace fieldfare::fdtd {
namespace {

using Values = std::span<const std::complex<float>>;

/// As seldom as aliasing allows, on steps at which passes end anyway.
int view_interval(const Pulse& pulse) { return quick_interval(pulse.fourier_interval()); }

std::vector<double> frequencies_of(const Model& model, const FluxMonitor& monitor, const Band& band) {
  std::vector<double> frequencies =
      above_zero(monitor.frequencies.empty() ? model.study.frequencies : monitor.frequencies);
  return frequencies.empty() ? std::vector{band.centre()} : frequencies;
}

std::vector<double> frequencies_of(const Model& model, const FarFieldMonitor& monitor, const Band& band) {
  const std::vector<double>& study = model.study.frequencies;
  if (!monitor.frequencies.empty()) return above_zero(monitor.frequencies);
  if (model.study.kind == StudyKind::scattering) return above_zero(study);
  return {study.empty() ? band.centre() : Band{study.front(), study.back()}.centre()};
}

void require_pattern_in_reach(const FarFieldMonitor& monitor, std::size_t frequencies) {
  constexpr std::size_t most_values = 30'000'000;  // A gigabyte.
  if (frequencies == 0) throw InputError(monitor.origin, "a far field needs a frequency above 0 Hz.");
  const std::size_t directions =
      pattern_angles(monitor.angle_step, pi).size() * pattern_angles(monitor.angle_step, 2 * pi).size();
  if (directions * frequencies <= most_values) return;
  throw InputError(monitor.origin,
                   std::format("the far field \"{}\" has {} directions at each of {} frequencies, and the limit is {} "
                               "in all.\nGive a far-field monitor with fewer frequencies or a larger angle_step.",
                               monitor.name, directions, frequencies, most_values));
}

/// The scheme's power is H times the mean of E before and after it, and so is that of a port.
double step_factor(double frequency, double timestep) { return std::cos(pi * frequency * timestep); }

Values at_frequency(Values spectra, std::size_t frequency, std::size_t count) {
  const std::size_t size = spectra.size() / count;
  return spectra.subspan(frequency * size, size);
}

/// The pulse's spectrum over that of a static field of its height. Rounding leaves such a field behind, so this says
/// how far phasors stand above rounding. It is 1 or more within the band, but for a band that reaches far down.
double margin_over_static(const Pulse& pulse, double frequency) {
  return 2 * pi * frequency * std::abs(pulse.spectrum(frequency));
}

/// Phasors in V/m, in groups that are each judged against the strength of their own field.
class Readings {
 public:
  /// The field of the sources is at least this strong.
  explicit Readings(double least) : least_(least) {}

  void add(Complex value) { values_.push_back(value); }
  void end_group(double strength, double margin = 1) { groups_.push_back({values_.size(), strength, margin}); }
  /// A field in a null or a shadow is judged against a share of the strongest in its family, or it would never
  /// converge.
  void end_family() {
    constexpr double weakest = 2e-2;
    double strongest = least_;
    for (const Group& group : groups_) strongest = std::max(strongest, group.strength);
    for (const Group& group : groups_) {
      const double floor = weakest * strongest / std::min(group.margin, 1.0);
      weights_.resize(group.end, floor > 0 ? 1 / std::max(group.strength, floor) : 0);
    }
    groups_.clear();
  }

  [[nodiscard]] const std::vector<Complex>& values() const { return values_; }
  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

 private:
  struct Group {
    std::size_t end = 0;
    double strength = 0;
    double margin = 1;
  };
  double least_;
  std::vector<Complex> values_;
  std::vector<Group> groups_;
  std::vector<double> weights_;
};

void read_point(const PlacedProbe& monitor, const Scheme& scheme, const std::vector<Recording>& recordings,
                const Pulse& pulse, Readings& readings) {
  const std::vector<double>& frequencies = scheme.probes[monitor.channels.front().probe].frequencies;
  for (std::size_t f = 0; f < frequencies.size(); ++f) {
    const Complex per_source = 1.0 / pulse.spectrum(frequencies[f]);
    double square = 0;
    for (const PlacedProbe::Channel& channel : monitor.channels) {
      const double to_volts = channel.field == Field::magnetic ? vacuum_impedance : 1;
      readings.add(to_volts * per_source * recordings[channel.probe].spectrum[f]);
      square += std::norm(readings.values().back());
    }
    readings.end_group(std::sqrt(square), margin_over_static(pulse, frequencies[f]));
  }
}

/// A few values from all over the view stand for it.
void read_view(int number, const View& view, Stepper& stepper, const Pulse& pulse, Readings& readings) {
  constexpr Index values_read = 100;
  Index size = 0;
  for (const Sampling& part : view.parts) size += part.size();
  const std::vector<std::complex<float>> spectra = stepper.spectra(number, size / values_read | 1);
  for (std::size_t f = 0; f < view.frequencies.size(); ++f) {
    const Complex per_source = 1.0 / pulse.spectrum(view.frequencies[f]);
    double square = 0;
    for (const Complex value : at_frequency(spectra, f, view.frequencies.size())) {
      readings.add(per_source * value);
      square = std::max(square, std::norm(readings.values().back()));
    }
    readings.end_group(std::sqrt(square), margin_over_static(pulse, view.frequencies[f]));
  }
}

std::optional<Warning> check_power(const FarField& far_field) {
  constexpr double most = 1.03;
  for (std::size_t f = 0; f < far_field.frequencies.size(); ++f) {
    const Pattern& pattern = far_field.patterns[f];
    if (!pattern.total_efficiency || pattern.radiation_efficiency.value_or(2 * most) <= most) continue;
    return Warning{
        "far-field-power",
        std::format("At {} the far field \"{}\" carries more power than the port \"{}\" accepts, so its gain "
                    "and radiation efficiency cannot be trusted. If the port reflects nearly everything, lower "
                    "study.tolerance; otherwise refine the grid or add padding.",
                    with_prefix(far_field.frequencies[f], Dimension::frequency), far_field.name, far_field.excitation)};
  }
  return std::nullopt;
}

}  // namespace

bool has_monitors(const Model& model) {
  return !model.monitors.empty() || !model.field_monitors.empty() || !model.flux_monitors.empty() ||
         !model.far_fields.empty();
}

Monitors::Monitors(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band)
    : model_(model),
      scheme_(discretisation.scheme),
      points_(discretisation.monitors),
      pulse_(pulse),
      fields_(model, discretisation.scheme, band, view_interval(pulse)),
      views_(fields_.views()) {
  Scheme& scheme = discretisation.scheme;
  for (std::size_t i = 0; i < model.monitors.size(); ++i) {
    for (const PlacedProbe::Channel& channel : points_[i].channels) {
      Probe& probe = scheme.probes[channel.probe];
      probe.interval = pulse.trace_interval();
      probe.frequencies = lift_from_zero(model.monitors[i].frequencies, band);
      probe.fourier_interval = pulse.fourier_interval();
    }
  }

  const YeeGrid grid(model);
  const auto add_view = [&](const std::vector<Sampling>& parts, std::vector<double> frequencies) {
    scheme.views.push_back({parts, view_interval(pulse), std::move(frequencies)});
    return views_.emplace_back(static_cast<int>(scheme.views.size()) - 1);
  };
  for (const FluxMonitor& monitor : model.flux_monitors) {
    Viewed<FluxSurface>& flux = fluxes_.emplace_back(Viewed<FluxSurface>{{model, grid, monitor}});
    flux.view = add_view(flux.surface.parts(), frequencies_of(model, monitor, band));
  }
  for (const FarFieldMonitor& monitor : model.far_fields) {
    const std::vector<double> frequencies = frequencies_of(model, monitor, band);
    require_pattern_in_reach(monitor, frequencies.size());
    FarFieldSurface surface(model, grid, scheme.media, monitor, std::ranges::max(frequencies), warnings_);
    const int view = add_view(surface.parts(), frequencies);
    far_fields_.push_back({std::move(surface), view});
  }
  for (const PlaneWave& wave : model.plane_waves) check_monitors_against(model, grid, wave, warnings_);
}

std::vector<double> Monitors::frequencies() const {
  std::vector<double> all;
  const auto take = [&](const std::vector<double>& own) { all.insert(all.end(), own.begin(), own.end()); };
  for (const PlacedProbe& monitor : points_) take(scheme_.probes[monitor.channels.front().probe].frequencies);
  for (const int view : views_) take(scheme_.views[view].frequencies);
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

Trace Monitors::trace(std::size_t monitor, const Readout& readout, const Scale& scale) const {
  Trace trace = read_trace(points_[monitor], scheme_, readout.probes);
  for (std::size_t f = 0; f < trace.frequencies.size(); ++f) {
    const Complex factor = scale(trace.frequencies[f]);
    for (Channel& channel : trace.channels) channel.spectrum[f] *= factor;
  }
  trace.frequencies = model_.monitors[monitor].frequencies;
  return trace;
}

Flux Monitors::flux(std::size_t monitor, const Readout& readout, const Scale& scale) const {
  const auto& [surface, view] = fluxes_[monitor];
  Flux flux{.name = model_.flux_monitors[monitor].name, .frequencies = scheme_.views[view].frequencies};
  const Values spectra = readout.views.at(view);
  for (std::size_t f = 0; f < flux.frequencies.size(); ++f) {
    const double factor = std::norm(scale(flux.frequencies[f])) * step_factor(flux.frequencies[f], scheme_.timestep);
    flux.power.push_back(factor * surface.power(at_frequency(spectra, f, flux.frequencies.size())));
  }
  return flux;
}

FarField Monitors::pattern(std::size_t monitor, const Readout& readout, const Scale& scale, const Acceptance& accepted,
                           int threads) const {
  const FarFieldSurface& surface = far_fields_[monitor].surface;
  const int view = far_fields_[monitor].view;
  const double step = model_.far_fields[monitor].angle_step;
  FarField result{.name = model_.far_fields[monitor].name,
                  .frequencies = scheme_.views[view].frequencies,
                  .theta = pattern_angles(step, pi),
                  .phi = pattern_angles(step, 2 * pi)};
  surface.name_mirrors(result);
  std::vector<Complex> scales;
  std::vector<Feed> feeds;
  for (const double frequency : result.frequencies) {
    scales.push_back(scale(frequency) * std::sqrt(step_factor(frequency, scheme_.timestep)));
    Feed& feed = feeds.emplace_back();
    if (accepted) feed.accepted = accepted(frequency);
    if (model_.study.kind == StudyKind::scattering) feed.incidence = travel_direction(model_.plane_waves.front());
  }

  const Values spectra = readout.views.at(view);
  const auto count = static_cast<int>(result.frequencies.size());
  const bool side_by_side = 2 * count > threads;
  result.patterns.resize(count);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (side_by_side)
  for (int f = count - 1; f >= 0; --f) {  // The highest take longest.
    const auto sides = surface.radiators(at_frequency(spectra, f, count), result.frequencies[f], scales[f]);
    const auto pattern_of = [&](const Radiator& side) {
      return far_field(side, feeds[f], result.theta, result.phi, side_by_side ? 1 : threads);
    };
    result.patterns[f] =
        sides.size() == 1 ? pattern_of(sides[0]) : both_sides(pattern_of(sides[0]), pattern_of(sides[1]));
  }
  return result;
}

Readout Monitors::read(Stepper& stepper) const {
  Readout readout;
  if (!points_.empty()) readout.probes = stepper.recordings();
  for (const int view : views_) readout.views[view] = stepper.spectra(view);
  return readout;
}

void Monitors::superpose(Readout& sum, const Readout& other, const std::function<Complex(double)>& weight) const {
  for (const PlacedProbe& monitor : points_) {
    for (const PlacedProbe::Channel& channel : monitor.channels) {
      Recording& recording = sum.probes[channel.probe];
      recording.samples.clear();
      for (const auto& [f, frequency] : std::views::enumerate(scheme_.probes[channel.probe].frequencies))
        recording.spectrum[f] += weight(frequency) * other.probes[channel.probe].spectrum[f];
    }
  }
  for (auto& [view, spectra] : sum.views) {
    const std::vector<double>& frequencies = scheme_.views[view].frequencies;
    auto total = spectra.begin();
    for (const auto& [f, frequency] : std::views::enumerate(frequencies)) {
      const std::complex<float> factor(weight(frequency));
      for (const auto value : at_frequency(other.views.at(view), f, frequencies.size())) *total++ += factor * value;
    }
  }
}

void Monitors::collect(const Readout& readout, Results& results, const std::string& excitation,
                       const Acceptance& accepted, const Strength& strength) const {
  const Scale scale = [&](double frequency) {
    return 1.0 / (pulse_.spectrum(frequency) * (strength ? strength(frequency) : 1.0));
  };
  for (const Warning& warning : warnings_) {
    if (!std::ranges::contains(results.warnings, warning.message, &Warning::message))
      results.warnings.push_back(warning);
  }
  for (std::size_t i = 0; i < points_.size(); ++i)
    results.traces.emplace_back(trace(i, readout, scale)).excitation = excitation;
  for (std::size_t i = 0; i < fluxes_.size(); ++i)
    results.fluxes.emplace_back(flux(i, readout, scale)).excitation = excitation;
  fields_.collect(readout.views, results, excitation, scale);
  const int threads = Device::cpu(results.run.threads).threads();
  for (std::size_t i = 0; i < far_fields_.size(); ++i) {
    results.far_fields.emplace_back(pattern(i, readout, scale, accepted, threads)).excitation = excitation;
    if (const auto warning = check_power(results.far_fields.back())) results.warnings.push_back(*warning);
  }
}

double Monitors::remaining_error(double time, Stepper& stepper) {
  Readings readings(model_.plane_waves.empty() ? 0 : 1);
  for (const PlacedProbe& monitor : points_) read_point(monitor, scheme_, stepper.recordings(), pulse_, readings);
  readings.end_family();
  for (const int view : views_) {
    read_view(view, scheme_.views[view], stepper, pulse_, readings);
    readings.end_family();
  }
  if (readings.values().empty()) return 0;
  history_.add(time, readings.values());
  return history_.remaining_error(readings.weights());
}

}  // namespace fieldfare::fdtd
