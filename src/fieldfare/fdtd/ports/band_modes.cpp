#include "fieldfare/fdtd/ports/band_modes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

/// Lagrange's, as a column.
Matrix interpolation(const std::vector<double>& nodes, double at) {
  at = std::clamp(at, std::ranges::min(nodes), std::ranges::max(nodes));
  Matrix weights(std::ssize(nodes), 1);
  for (Index i = 0; i < weights.rows(); ++i) {
    double weight = 1;
    for (const double other : nodes) weight *= other == nodes[i] ? 1 : (at - other) / (nodes[i] - other);
    weights(i, 0) = weight;
  }
  return weights;
}

/// Solves at Chebyshev's points of a band, twice as many each time, until the new ones hold no surprise.
class BandSweep {
 public:
  BandSweep(const CrossSection& section, const ModeChoice& choice, int count)
      : section_(section),
        choice_(choice),
        first_(section, {choice.frequency},
               {choice.profiles.electric.columns(0, 1), choice.profiles.magnetic.columns(0, 1)},
               !choice.signals.empty()),
        by_mode_(count) {}

  /// Returns whether the profiles can be interpolated.
  bool run(const Band& band) {
    constexpr int most_intervals = 8;
    constexpr double surprise = 0.04;  // The new points then make it far smaller, and its square is what counts.
    const double from = std::max(band.from, band.to / 1000);
    if (section_.is_homogeneous()) {
      keep(band.to, choice_.profiles);
      return true;
    }
    keep(from, follow(from));
    if (band.to < 1.001 * from) return true;
    keep(band.to, follow(band.to));
    for (int intervals = 2; intervals <= most_intervals; intervals *= 2) {
      double largest = 0;
      std::vector<std::pair<double, Profiles>> found;
      for (int point = 1; point < intervals; point += 2) {
        const double frequency = from + (band.to - from) * (1 - std::cos(pi * point / intervals)) / 2;
        found.emplace_back(frequency, follow(frequency));
        largest = std::max(largest, deviation(frequency, found.back().second));
      }
      for (const auto& [frequency, profiles] : found) keep(frequency, profiles);
      if (blur_ < wide_blur && box_resonates()) return run_with_wide_blur(band);
      if (largest < (intervals < most_intervals ? surprise : 3 * surprise)) return true;
    }
    return false;
  }

  [[nodiscard]] SampledMode mode(Index number, bool rimless) const {
    const Profiles& samples = by_mode_[number];
    return {section_, frequencies_, samples, number < std::ssize(choice_.signals),
            rimless ? std::optional(without_rim(section_, choice_.signals, samples, std::ranges::max(frequencies_)))
                    : std::nullopt};
  }

 private:
  /// A line that leaks into its substrate is overtaken by one mode of the box after another, though the model has none
  /// of them. Its profile then follows none that propagates.
  static constexpr double wide_blur = 1;

  /// Whether a mode of the box has mixed with that of an open line. The line's own only draws in as the frequency
  /// rises.
  [[nodiscard]] bool box_resonates() const {
    if (!section_.guide.open || choice_.signals.empty()) return false;
    const double at_rest = share_beyond_rim(section_, choice_.profiles.magnetic.column(0));
    const Matrix& samples = by_mode_.front().magnetic;
    for (Index sample = 0; sample < samples.columns(); ++sample) {
      if (share_beyond_rim(section_, samples.column(sample)) > 1.5 * at_rest + 0.005) return true;
    }
    return false;
  }

  bool run_with_wide_blur(const Band& band) {
    blur_ = wide_blur;
    frequencies_.clear();
    std::ranges::fill(by_mode_, Profiles{});
    return run(band);
  }

  [[nodiscard]] Profiles follow(double frequency) const {
    const LineConstants estimate = first_.constants(frequency);
    Profiles found =
        follow_modes(section_, frequency, estimate.series * estimate.shunt, choice_.profiles, choice_.clusters, blur_);
    normalise(found, section_, choice_.signals);
    return found;
  }

  void keep(double frequency, const Profiles& profiles) {
    frequencies_.push_back(frequency);

    for (Index mode = 0; mode < std::ssize(by_mode_); ++mode) {
      by_mode_[mode].electric.append(profiles.electric.column(mode));
      by_mode_[mode].magnetic.append(profiles.magnetic.column(mode));
    }
  }

  [[nodiscard]] double deviation(double frequency, const Profiles& profiles) const {
    double largest = 0;
    for (Index mode = 0; mode < std::ssize(by_mode_); ++mode) {
      for (const auto field : {&Profiles::electric, &Profiles::magnetic}) {
        const Matrix exact = (profiles.*field).columns(mode, 1);
        const Matrix error = by_mode_[mode].*field * interpolation(frequencies_, frequency) - exact;
        largest = std::max(largest, length(error.values()) / length(exact.values()));
      }
    }
    return largest;
  }

  const CrossSection& section_;
  const ModeChoice& choice_;
  SampledMode first_;  ///< As it was chosen.
  double blur_ = 0.2;
  std::vector<double> frequencies_;
  std::vector<Profiles> by_mode_;  ///< With a column for each frequency.
};

}  // namespace

class SampledMode::FormSums {
 public:
  /// With `inverse`, the form is to be divided by the constant.
  explicit FormSums(bool inverse) : inverse_(inverse) {}

  /// `value(sample)` is the field on the edge.
  template <class Value>
  void add(Response response, bool in_conductor, Index samples, Value value) {
    double factor = 1;
    if (response.circuit == 0 && response.gain > 0) {
      factor = inverse_ ? response.gain : 1 / response.gain;
      response.gain = 1;
    }
    const auto [entry, is_new] =
        numbers_.try_emplace({response.loss, response.gain, response.circuit, in_conductor}, forms_.size());
    if (is_new) forms_.push_back({response, in_conductor, Matrix(samples, samples)});
    values_.resize(samples);
    for (Index sample = 0; sample < samples; ++sample) values_[sample] = value(sample);
    for (Index sample = 0; sample < samples; ++sample) {
      add_scaled(forms_[entry->second].products.column(sample), factor * values_[sample], values_);
    }
  }

  std::vector<Form> release() && { return std::move(forms_); }

 private:
  bool inverse_;
  std::map<std::tuple<double, double, Index, bool>, std::size_t> numbers_;
  std::vector<Form> forms_;
  std::vector<Complex> values_;
};

Complex LineConstants::propagation() const {
  const Complex root = std::sqrt(series * shunt);
  return root.real() + root.imag() < 0 ? -root : root;
}

SampledMode::SampledMode(const CrossSection& section, std::vector<double> frequencies, Profiles samples, bool is_line,
                         std::optional<Rimless> rimless)
    : section_(&section),
      frequencies_(std::move(frequencies)),
      samples_(std::move(samples)),
      is_line_(is_line),
      rimless_(std::move(rimless)),
      power_(bilinear(samples_.electric, samples_.magnetic)) {
  // The rim's current lowers an open line's inductance by about as much as doing without it raises it. The change goes
  // with the square of the difference in the profile, so this much of that is half way.
  if (rimless_)
    add_scaled(samples_.magnetic.values(), std::sqrt(0.5), (rimless_->magnetic - samples_.magnetic).values());
  sum_forms();
  if (rimless_) samples_.magnetic = std::move(rimless_->magnetic);

  if (!is_line) cut_off_ = find_cut_off();
  if (cut_off_) return;
  // Where a line's axial fields are negligible, what rounding and interpolation leave of them would not be.
  const double lowest = std::ranges::min(frequencies_);
  static_below_ = speed_of_light / (200 * section.size * section.largest_index(std::ranges::max(frequencies_)));
  if (!section.is_homogeneous()) static_below_ = std::max(static_below_, 0.9 * lowest);
}

void SampledMode::sum_forms() {
  const CrossSection& section = *section_;
  const Index count = std::ssize(frequencies_);
  FormSums electric(false), magnetic(false), axial_electric(true), axial_magnetic(true);
  for (Index i = 0; i < std::ssize(section.edges); ++i) {
    electric.add(section.edges[i].electric, false, count, [&](Index sample) { return samples_.electric(i, sample); });
    magnetic.add(section.edges[i].magnetic, false, count, [&](Index sample) { return samples_.magnetic(i, sample); });
  }
  for (const AxialField& node : section.nodes) {
    axial_electric.add(node.response, node.in_conductor, count,
                       [&](Index sample) { return node.of(samples_.magnetic.column(sample)); });
  }
  for (const AxialField& cell : section.cells) {
    axial_magnetic.add(cell.response, false, count,
                       [&](Index sample) { return cell.of(samples_.electric.column(sample)); });
  }
  power_of_forms_ = bilinear(samples_.electric, samples_.magnetic);
  electric_ = std::move(electric).release();
  magnetic_ = std::move(magnetic).release();
  axial_electric_ = std::move(axial_electric).release();
  axial_magnetic_ = std::move(axial_magnetic).release();
}

Matrix SampledMode::weights(double frequency) const {
  Matrix weights = interpolation(frequencies_, frequency);
  scale(weights.values(), 1.0 / std::sqrt(bilinear(weights, power_ * weights)(0, 0)));
  return weights;
}

LineConstants SampledMode::constants(double frequency) const { return constants(frequency, frequency < static_below_); }

LineConstants SampledMode::constants(double frequency, bool is_static) const {
  const Matrix at = weights(frequency);
  const Matrix pairs = at * transpose(at);
  const auto value = [&](const Matrix& products) { return bilinear(pairs.values(), products.values()); };
  const Complex rate(0, section_->wavenumber(frequency));
  const auto sum = [&](const std::vector<Form>& transverse, const std::vector<Form>& axial) {
    Complex total = 0;
    for (const Form& form : transverse)
      total += value(form.products) * rate * section_->constant(form.response, frequency);
    for (const Form& form : axial) {
      if (is_static && !form.in_conductor) continue;
      total += value(form.products) / (rate * section_->constant(form.response, frequency));
    }
    return total;
  };
  Complex series = sum(magnetic_, axial_electric_);
  double of_rim = 0;
  if (rimless_) {
    const Complex excess = rate * value(rimless_->excess);
    of_rim = rimless_->electric_ratio * std::abs(excess / (series - excess));
    series += (rimless_->magnetic_ratio - 1) * excess;
  }
  return {series * vacuum_impedance,
          sum(electric_, axial_magnetic_) / ((1 + of_rim) * vacuum_impedance * std::pow(value(power_of_forms_), 2))};
}

/// The source differs from the open line's mode by loops of current about the rim. For a line and its image in a round
/// rim, those have the inductance of 4 / (3 pi) radii of the excess.
Complex SampledMode::source_impedance(double frequency) const {
  if (!rimless_) return 0;
  const Matrix at = weights(frequency);
  const double turn = section_->wavenumber(frequency) * rimless_->radius;
  const double reactance = 4 / (3 * pi) * turn / (1 + 0.4 * turn * turn);  // Loops a wavelength wide radiate instead.
  return Complex(0, reactance * vacuum_impedance) * bilinear(at, rimless_->excess * at)(0, 0);
}

/// The squared propagation constant is nearly linear in the squared frequency, so the secant method needs few steps.
std::optional<double> SampledMode::find_cut_off() const {
  const auto square_at = [&](double frequency) {
    const LineConstants line = constants(frequency, false);
    return (line.series * line.shunt).real();
  };
  const double lowest = speed_of_light / (200 * section_->size);
  const double highest = 0.25 / section_->scheme.timestep;
  const double start = std::ranges::max(frequencies_);
  const double at_start = square_at(start);
  double frequency = start / 2;
  for (int step = 0; step < 6 && std::abs(frequency - start) > 1e-6 * start; ++step) {
    const double share = at_start / (at_start - square_at(frequency));
    const double square = start * start + share * (frequency * frequency - start * start);
    if (square < lowest * lowest) return std::nullopt;
    frequency = std::min(std::sqrt(square), highest);
  }
  return frequency;
}

BandModes solve_modes(const CrossSection& section, int count, const Band& band) {
  const ModeChoice choice = choose_modes(section, count, band.centre());
  BandSweep sweep(section, choice, count);
  BandModes result{.ambiguous = choice.ambiguous, .smooth = sweep.run(band)};
  const Index signals = std::ssize(choice.signals);
  if (section.guide.open && signals > 0) {
    const bool has_ground = std::ranges::count_if(section.guide.conductors, &Conductor::drawn) > signals;
    result.rimless = signals == count && has_ground;
    result.beyond_rim = share_beyond_rim(section, choice.profiles.magnetic.column(0));
  }
  for (Index mode = 0; mode < count; ++mode) result.modes.push_back(sweep.mode(mode, result.rimless));
  result.runs_on = section.plane.on_outer_face() && (result.rimless || result.modes.front().cut_off());
  if (choice.next) result.next_cut_off = SampledMode(section, {choice.frequency}, *choice.next, false).cut_off();
  return result;
}

}  // namespace fieldfare::fdtd
