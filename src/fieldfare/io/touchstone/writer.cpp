#include "fieldfare/io/touchstone/writer.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "fieldfare/base/decimal.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/labels.hpp"

namespace fieldfare::io::touchstone {
namespace {

using Ports = std::vector<std::size_t>;

/// The format is ASCII, and a comment ends with its line.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return !std::isprint(letter); }, '_');
  return text;
}

bool is_modal(const SParameters& network, std::size_t port) { return std::ranges::contains(network.modal, port); }

/// The format has one real reference a port. As in other solvers' files, a modal one is given as a nominal 50 ohms.
double reference_impedance(const SParameters& network, std::size_t port) {
  constexpr double nominal = 50;
  return is_modal(network, port) ? nominal : network.impedances[port].real();
}

std::string comments(const SParameters& network, const Ports& ports, bool converged) {
  std::string text = std::format("! fieldfare {}: S-parameters of power waves, time factor exp(+jwt)\n", FF_VERSION);
  if (!converged) text += "! NOT CONVERGED: the run ended before these values had settled.\n";
  for (std::size_t port = 0; port < network.ports.size(); ++port) {
    const std::string name = printable(network.ports[port]);
    const auto place = std::ranges::find(ports, port);
    if (place == ports.end()) {
      text += std::format(
          "! Left out, since it was not excited: \"{}\", which ends in {}.\n", name,
          is_modal(network, port) ? "a matched load" : std::format("{} ohm", reference_impedance(network, port)));
      continue;
    }
    text += std::format("! Port[{}] = {}\n", place - ports.begin() + 1, name);
    if (is_modal(network, port)) {
      text += "! It is not renormalised: it keeps the modal reference of its guide, given after each frequency.\n";
    }
  }
  return text;
}

/// The comment from which scikit-rf and others read references that vary with frequency.
std::string impedance_line(const SParameters& network, const Ports& ports, std::size_t frequency) {
  std::string text = "! Port Impedance";
  for (const std::size_t port : ports) {
    const Complex impedance = network.impedances[frequency * network.ports.size() + port];
    text += std::format(" {:.9g} {:.9g}", impedance.real(), impedance.imag());
  }
  return text + '\n';
}

/// Two ports go on one line, column by column. More go row by row, at most four values a line.
std::string data_lines(const SParameters& network, const Ports& ports, std::size_t frequency) {
  std::string text = decimal(network.frequencies[frequency]);
  const bool two_port = ports.size() == 2;
  for (std::size_t row = 0; row < ports.size(); ++row) {
    for (std::size_t column = 0; column < ports.size(); ++column) {
      if (!two_port && column % 4 == 0 && row + column > 0) text += "\n ";
      const std::size_t to = ports[two_port ? column : row], from = ports[two_port ? row : column];
      const Complex value = network.values[network.index(frequency, to, from)];
      text += std::format(" {: .12e} {: .12e}", value.real(), value.imag());
    }
  }
  return text + '\n';
}

}  // namespace

std::string extension(const SParameters& network) { return std::format(".s{}p", excited_ports(network).size()); }

std::string format_network(const SParameters& network, bool converged) {
  const Ports ports = excited_ports(network);
  FF_ASSERT(!ports.empty());
  std::vector<double> references;
  for (const std::size_t port : ports) references.push_back(reference_impedance(network, port));
  const bool modal = std::ranges::any_of(ports, [&](std::size_t port) { return is_modal(network, port); });
  const bool version_2 = std::ranges::count(references, references.front()) != std::ssize(references);

  std::string text = comments(network, ports, converged);
  if (version_2) text += "[Version] 2.0\n";
  text += std::format("# Hz S RI R {}\n", decimal(references.front()));
  if (version_2) {
    text += std::format("[Number of Ports] {}\n", ports.size());
    if (ports.size() == 2) text += "[Two-Port Data Order] 21_12\n";
    text += std::format("[Number of Frequencies] {}\n[Reference] {}\n[Network Data]\n", network.frequencies.size(),
                        joined(references | std::views::transform(decimal), " "));
  }
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    text += data_lines(network, ports, f);
    if (modal) text += impedance_line(network, ports, f);
  }
  return version_2 ? text + "[End]\n" : text;
}

}  // namespace fieldfare::io::touchstone
