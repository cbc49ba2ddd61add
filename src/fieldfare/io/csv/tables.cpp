#include "fieldfare/io/csv/tables.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <span>

#include "fieldfare/io/csv/table.hpp"
#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::csv {
namespace {

struct Column {
  std::string heading;
  std::vector<double> values;
};

/// A cell is empty past the end of its column.
std::string format_table(const std::vector<Column>& columns) {
  std::vector<std::string> headings;
  std::size_t rows = 0;
  for (const Column& column : columns) {
    headings.push_back(column.heading);
    rows = std::max(rows, column.values.size());
  }
  Table table(headings);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Column& column : columns) table << (row < column.values.size() ? column.values[row] : NAN);
  }
  return std::move(table).text();
}

Column column_of(std::string heading, std::span<const Complex> values, double (*part)(Complex)) {
  Column column{std::move(heading), std::vector<double>(values.size())};
  std::ranges::transform(values, column.values.begin(), part);
  return column;
}

double real_part(Complex value) { return value.real(); }
double imaginary_part(Complex value) { return value.imag(); }
double phase(Complex value) { return degrees(std::arg(value)); }

}  // namespace

std::string format_s_parameters(const SParameters& network) {
  std::vector<Column> columns{{"frequency (Hz)", network.frequencies}};
  for (const std::size_t from : excited_ports(network)) {
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      const std::vector<Complex> values = s_curve(network, to, from);
      const std::string label = s_label(network, to, from);
      columns.push_back(column_of(label + " real", values, real_part));
      columns.push_back(column_of(label + " imag", values, imaginary_part));
      columns.push_back(column_of(label + " (dB)", values, decibels));
      columns.push_back(column_of(label + " (deg)", values, phase));
    }
  }
  return format_table(columns);
}

std::string format_z_parameters(const SParameters& network) {
  std::vector<Column> columns{{"frequency (Hz)", network.frequencies}};
  for (std::size_t from = 0; from < network.ports.size(); ++from) {
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      const std::vector<Complex> values = s_curve(network, to, from);
      const std::string label = s_label(network, to, from, 'Z');
      columns.push_back(column_of(label + " real (ohm)", values, real_part));
      columns.push_back(column_of(label + " imag (ohm)", values, imaginary_part));
    }
  }
  return format_table(columns);
}

std::string format_port_modes(const std::vector<PortMode>& modes, const std::vector<double>& frequencies) {
  std::vector<Column> columns{{"frequency (Hz)", frequencies}};
  for (const PortMode& mode : modes) {
    columns.push_back(column_of(std::format("impedance real of {} (ohm)", mode.name), mode.impedance, real_part));
    columns.push_back(column_of(std::format("impedance imag of {} (ohm)", mode.name), mode.impedance, imaginary_part));
    columns.push_back(column_of(std::format("alpha of {} (Np/m)", mode.name), mode.propagation, real_part));
    columns.push_back(column_of(std::format("beta of {} (rad/m)", mode.name), mode.propagation, imaginary_part));
    columns.push_back({"effective permittivity of " + mode.name, mode.effective_permittivity});
  }
  return format_table(columns);
}

std::string format_tdrs(const std::vector<Tdr>& tdrs) {
  std::vector<Column> columns;
  for (const Tdr& tdr : tdrs) {
    columns.push_back({std::format("time of {} (s)", tdr.name), tdr.times});
    columns.push_back({std::format("impedance of {} (ohm)", tdr.name), tdr.impedances});
  }
  return format_table(columns);
}

std::string format_outputs(const std::vector<std::pair<std::string, double>>& outputs) {
  std::vector<Column> columns;
  columns.reserve(outputs.size());
  for (const auto& [name, value] : outputs) columns.push_back({name, {value}});
  return format_table(columns);
}

std::string format_modes(const std::vector<Mode>& modes) {
  std::vector<Column> columns{{"mode"}, {"frequency (Hz)"}, {"Q"}};
  for (const Mode& mode : modes) {
    columns[0].values.push_back(static_cast<double>(columns[0].values.size() + 1));
    columns[1].values.push_back(mode.frequency);
    columns[2].values.push_back(mode.q.value_or(NAN));
  }
  for (int axis = 0; axis < 3 && !modes.empty() && modes.front().effective_mass; ++axis) {
    Column& column = columns.emplace_back(std::format("effective mass {} (kg)", "xyz"[axis]));
    for (const Mode& mode : modes) column.values.push_back(mode.effective_mass.value()[axis]);
  }
  return format_table(columns);
}

std::string format_traces(const std::vector<Trace>& traces) {
  std::vector<Column> columns;
  for (const Trace& trace : traces) {
    for (const Channel& channel : trace.channels) {
      const std::string label = std::format("{} at {}", channel.name, record_label(trace));
      columns.push_back({std::format("time of {} (s)", label), sample_times(channel)});
      columns.push_back({std::format("{} ({})", label, unit_of(channel)), channel.samples});
    }
  }
  return format_table(columns);
}

std::string format_spectra(const std::vector<Trace>& traces) {
  std::vector<Column> columns;
  for (const Trace& trace : traces) {
    if (trace.frequencies.empty()) continue;
    columns.push_back({std::format("frequency at {} (Hz)", record_label(trace)), trace.frequencies});
    for (const Channel& channel : trace.channels) {
      const auto heading = [&](std::string_view part) {
        return std::format("{} {} at {}", channel.name, part, record_label(trace));
      };
      columns.push_back(column_of(heading("real"), channel.spectrum, real_part));
      columns.push_back(column_of(heading("imag"), channel.spectrum, imaginary_part));
    }
  }
  return format_table(columns);
}

}  // namespace fieldfare::io::csv
