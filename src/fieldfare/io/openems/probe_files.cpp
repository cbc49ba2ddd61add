#include "fieldfare/io/openems/probe_files.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/text.hpp"

namespace fieldfare::openems {
namespace {

std::string_view title(ProbeKind kind) {
  constexpr std::array titles{"voltage integration",  "current integration",   "electric field probe",
                              "magnetic field probe", "voltage mode matching", "current mode matching"};
  return titles[static_cast<int>(kind)];
}

/// The two files of one probe.
class ProbeText {
 public:
  ProbeText(const TimeDomain& settings, const FieldProbe& probe, const Trace& trace, const GridSummary& grid)
      : settings_(settings), probe_(probe), trace_(trace), grid_(grid) {}

  [[nodiscard]] std::string in_time() const {
    std::string text = heading("time") + "% t/s";
    for (const Channel& channel : trace_.channels) text += '\t' + column(channel);
    text += '\n';
    for (const std::size_t sample : reported(settings_.sample_interval(probe_.timing, grid_.timestep))) {
      std::format_to(std::back_inserter(text), "{:.12g}", time(sample));
      for (const Channel& channel : trace_.channels)
        std::format_to(std::back_inserter(text), "\t{:.12g}", channel.samples[sample]);
      text += '\n';
    }
    return text;
  }

  [[nodiscard]] std::string in_frequency() const {
    std::string text = heading("frequency") + "% f/Hz";
    std::string parts = "%";
    for (const Channel& channel : trace_.channels) {
      text += '\t' + column(channel) + '\t';
      parts += "\treal\timag";
    }
    text += '\n' + parts + '\n';
    for (std::size_t number = 0; number < probe_.timing.frequencies.size(); ++number) {
      text += std::format("{:g}", probe_.timing.frequencies[number]);
      for (const Channel& channel : trace_.channels) {
        // openEMS's spectra are one-sided.
        const Complex value =
            2.0 * (channel.spectrum.empty() ? summed_spectrum(channel, probe_.timing.frequencies[number])
                                            : channel.spectrum[number]);
        text += std::format("\t{:g}\t{:g}", value.real(), value.imag());
      }
      text += '\n';
    }
    return text;
  }

 private:
  [[nodiscard]] std::string heading(std::string_view domain) const {
    const auto place = [&](std::string_view end, const Int3& node) {
      return std::format("% {}-coordinates: ({:g},{:g},{:g}) m -> [{}]\n", end, grid_.lines[0][node[0]],
                         grid_.lines[1][node[1]], grid_.lines[2][node[2]], joined(node, ","));
    };
    return std::format("% {}-domain {} by fieldfare {}\n", domain, title(probe_.kind), FF_VERSION) +
           place("start", trace_.first_node) + place("stop", trace_.last_node);
  }

  [[nodiscard]] std::string column(const Channel& channel) const {
    return channel.name + (probe_.kind == ProbeKind::electric_field   ? "/(V/m)"
                           : probe_.kind == ProbeKind::magnetic_field ? "/(A/m)"
                                                                      : "");
  }

  [[nodiscard]] double time(std::size_t sample) const {
    return trace_.channels[0].first_time + static_cast<double>(sample) * trace_.channels[0].interval;
  }

  /// The samples in the probe's window whose steps are multiples of `interval`.
  [[nodiscard]] std::vector<std::size_t> reported(int interval) const {
    const Channel& channel = trace_.channels[0];
    const Index stride = std::llround(channel.interval / grid_.timestep);
    const Index first = probe_.timing.first_step(grid_.timestep);
    const Index last = probe_.timing.last_step(grid_.timestep);
    std::vector<std::size_t> samples;
    for (std::size_t sample = 0; sample < channel.samples.size(); ++sample) {
      const Index step = static_cast<Index>(sample) * stride;
      if (step % interval == 0 && step >= first && step <= last) samples.push_back(sample);
    }
    return samples;
  }

  [[nodiscard]] Complex summed_spectrum(const Channel& channel, double frequency) const {
    const int interval = settings_.fourier_interval(probe_.timing, grid_.timestep);
    Complex sum;
    for (const std::size_t sample : reported(interval))
      sum += channel.samples[sample] * std::polar(1.0, -2 * pi * frequency * time(sample));
    return sum * (interval * grid_.timestep);
  }

  const TimeDomain& settings_;
  const FieldProbe& probe_;
  const Trace& trace_;
  const GridSummary& grid_;
};

}  // namespace

std::string format_probe(const TimeDomain& settings, const FieldProbe& probe, const Trace& trace,
                         const GridSummary& grid) {
  return ProbeText(settings, probe, trace, grid).in_time();
}

std::string format_probe_spectrum(const TimeDomain& settings, const FieldProbe& probe, const Trace& trace,
                                  const GridSummary& grid) {
  return ProbeText(settings, probe, trace, grid).in_frequency();
}

std::string format_waveform(const Signal& signal, Field field, const GridSummary& grid) {
  Index rows = std::min(grid.steps, signal.steps(grid.timestep).value_or(grid.steps));
  constexpr double most_rows = 1e6;
  if (signal.period) rows = std::llround(std::min(2 * *signal.period / grid.timestep, most_rows));
  if (signal.top_frequency == 0) rows = 2;
  std::string text;
  for (Index step = 0; step < rows; ++step) {
    const double time = (static_cast<double>(step) + (field == Field::magnetic ? 0.5 : 0)) * grid.timestep;
    std::format_to(std::back_inserter(text), "{:g}\t{:g}\n", time, signal.sample(step, grid.timestep, field));
  }
  return text;
}

}  // namespace fieldfare::openems
