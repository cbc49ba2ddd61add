#include "fieldfare/io/csv/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::csv {
namespace {

/// A heading starts with a word of ours, so no spreadsheet takes a user's name in it for a formula.
struct Column {
  std::string heading;
  std::vector<double> values;
};

std::string quote(const std::string& text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// A cell is empty past the end of its column, and where the value is not finite.
std::string format_table(const std::vector<Column>& columns) {
  std::string text;
  std::size_t rows = 0;
  for (const Column& column : columns) {
    text.append(quote(column.heading)).push_back(&column == &columns.back() ? '\n' : ',');
    rows = std::max(rows, column.values.size());
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Column& column : columns) {
      if (row < column.values.size() && std::isfinite(column.values[row])) {
        char digits[32];
        text.append(digits, std::to_chars(digits, std::end(digits), column.values[row]).ptr);
      }
      text += &column == &columns.back() ? '\n' : ',';
    }
  }
  return text;
}

Column column_of(std::string heading, std::span<const Complex> values, double (*part)(Complex)) {
  Column column{std::move(heading), std::vector<double>(values.size())};
  std::ranges::transform(values, column.values.begin(), part);
  return column;
}

double real_part(Complex value) { return value.real(); }
double imaginary_part(Complex value) { return value.imag(); }
double degrees(Complex value) { return std::arg(value) * 180 / pi; }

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
      columns.push_back(column_of(label + " (deg)", values, degrees));
    }
  }
  return format_table(columns);
}

std::string format_modes(const std::vector<Mode>& modes) {
  std::vector<Column> columns{{"mode"}, {"frequency (Hz)"}, {"Q"}};
  for (const Mode& mode : modes) {
    columns[0].values.push_back(static_cast<double>(columns[0].values.size() + 1));
    columns[1].values.push_back(mode.frequency);
    columns[2].values.push_back(mode.q.value_or(NAN));
  }
  return format_table(columns);
}

std::string format_traces(const std::vector<Trace>& traces) {
  std::vector<Column> columns;
  for (const Trace& trace : traces) {
    for (const Channel& channel : trace.channels) {
      const std::string label = fmt::format("{} at {}", channel.name, trace_label(trace));
      columns.push_back({fmt::format("time of {} (s)", label), sample_times(channel)});
      columns.push_back({fmt::format("{} ({})", label, unit_of(channel)), channel.samples});
    }
  }
  return format_table(columns);
}

std::string format_spectra(const std::vector<Trace>& traces) {
  std::vector<Column> columns;
  for (const Trace& trace : traces) {
    if (trace.frequencies.empty()) continue;
    columns.push_back({fmt::format("frequency at {} (Hz)", trace_label(trace)), trace.frequencies});
    for (const Channel& channel : trace.channels) {
      const auto heading = [&](std::string_view part) {
        return fmt::format("{} {} at {}", channel.name, part, trace_label(trace));
      };
      columns.push_back(column_of(heading("real"), channel.spectrum, real_part));
      columns.push_back(column_of(heading("imag"), channel.spectrum, imaginary_part));
    }
  }
  return format_table(columns);
}

}  // namespace fieldfare::io::csv
