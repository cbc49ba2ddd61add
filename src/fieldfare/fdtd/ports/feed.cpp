#include "fieldfare/fdtd/ports/feed.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr Response metal{.loss = 1, .gain = 0};

/// For each spot, the responses that replace those of a layer.
using Stencil = std::vector<std::array<std::optional<Response>, component_count>>;

/// The edges and nodes of the guide's cells.
Stencil all_metal(const CrossSection& section) {
  const PortPlane& plane = section.plane;
  Stencil stencil(plane.spots());
  for (const AxialField& cell : section.cells) {
    for (const int along : {0, 1}) {
      for (const int side : {0, 1}) {
        const Spot start = moved(cell.spot, 1 - along, side);
        stencil[plane.number(start)][electric(plane.axis(along))] = metal;
        for (const Spot& end : {start, moved(start, along)})
          stencil[plane.number(end)][electric(plane.normal())] = metal;
      }
    }
  }
  return stencil;
}

Stencil copy_of(const CrossSection& section) {
  const PortPlane& plane = section.plane;
  Stencil stencil = all_metal(section);
  for (const SectionEdge& edge : section.edges) {
    stencil[plane.number(edge.spot)][electric(plane.axis(edge.along))] = edge.electric;
    stencil[plane.number(edge.spot)][magnetic(plane.axis(1 - edge.along))] = edge.magnetic;
  }
  for (const AxialField& node : section.nodes)
    stencil[plane.number(node.spot)][electric(plane.normal())] = node.response;
  for (const AxialField& cell : section.cells)
    stencil[plane.number(cell.spot)][magnetic(plane.normal())] = cell.response;
  return stencil;
}

/// At low frequencies an absorber makes a line seem endless. With loss it would then charge for ever.
Stencil without_loss(const CrossSection& section, double frequency) {
  Stencil stencil = copy_of(section);
  for (auto& responses : stencil) {
    for (std::optional<Response>& response : responses) {
      if (!response || response->gain == 0) {
        response.reset();
        continue;
      }
      const Complex constant = section.constant(*response, frequency);
      const double at_once = (1 - response->loss / 2) / response->gain;
      response = -constant.imag() > conductor_loss ? metal : Response{.gain = 1 / std::max(constant.real(), at_once)};
    }
  }
  return stencil;
}

/// What the box holds beside the guide is part of the wall that the port lies in.
void close_rest(const PortPlane& plane, Stencil& stencil) {
  for (int number = 0; number < plane.spots(); ++number) {
    for (const int along : {0, 1}) {
      std::optional<Response>& response = stencil[number][electric(plane.axis(along))];
      if (!response && plane.spot(number)[along] < plane.cells(along)) response = metal;
    }
  }
}

/// The frequency at which a mode's load and source are exact: the centre of the band, but well above any cut-off.
double working_frequency(const SampledMode& mode, const Band& band) {
  return std::max(band.centre(), 1.1 * mode.cut_off().value_or(0));
}

/// The conductance per square on each edge, over that of vacuum. One mode alone can be matched edge by edge.
std::vector<double> sheet_conductances(const CrossSection& section, const BandModes& modes, const Band& band,
                                       double load) {
  const SampledMode& mode = modes.modes.front();
  const double frequency = working_frequency(mode, band);
  const Matrix x = mode.samples().electric * mode.weights(frequency);
  const Matrix y = mode.samples().magnetic * mode.weights(frequency);
  const auto taken_by = [&](const std::vector<double>& conductances) {
    double sum = 0;
    for (Index i = 0; i < x.rows(); ++i) sum += conductances[i] * std::norm(x(i, 0));
    return sum;
  };
  std::vector<double> conductances;
  conductances.reserve(section.edges.size());
  for (const SectionEdge& edge : section.edges) conductances.push_back(edge.magnetic.gain);
  const double level = 1 / taken_by(conductances);
  const double faint = 1e-6 * length(x.values()) / std::sqrt(static_cast<double>(x.rows()));
  for (Index i = 0; i < x.rows(); ++i) {
    const double even = conductances[i] *= level;
    if (modes.modes.size() == 1 && std::abs(x(i, 0)) > faint)
      conductances[i] = std::clamp((y(i, 0) / x(i, 0)).real(), even / 3, 3 * even);
  }
  const double factor = vacuum_impedance / load / taken_by(conductances);
  for (double& conductance : conductances) conductance *= factor;
  return conductances;
}

/// An even sheet that is cut off from the rim carries just the current of a rimless profile.
std::vector<double> rimless_conductances(const CrossSection& section, const SampledMode& mode, const Band& band,
                                         double load) {
  const Matrix y = mode.samples().magnetic * mode.weights(band.centre());
  std::vector<double> conductances;
  double resistance = 0;
  for (const auto& [i, edge] : std::views::enumerate(section.edges)) {
    conductances.push_back(meets_rim(section, edge) ? 0 : edge.magnetic.gain);
    if (conductances.back() > 0) resistance += std::norm(y(i, 0)) / conductances.back();
  }
  for (double& conductance : conductances) conductance *= resistance * vacuum_impedance / load;
  return conductances;
}

/// The port's plane with its load. A magnetic wall behind it leaves the plane the cell in front alone to stand for.
Stencil loaded_plane(const CrossSection& section, const std::vector<double>& conductances) {
  constexpr double kept = 0.6;  // Of that cell. Half would be exact, but at the limit of stability.
  const PortPlane& plane = section.plane;
  const Axis& axis = section.scheme.axes[plane.normal()];
  const double over_dual = axis.over_dual[plane.layer(0).line];
  const double share = std::min(kept * over_dual / axis.over_cell[plane.layer(0).cell], 1.0);
  Stencil stencil = copy_of(section);
  for (std::size_t i = 0; i < section.edges.size(); ++i) {
    const SectionEdge& edge = section.edges[i];
    Response& response = *stencil[plane.number(edge.spot)][electric(plane.axis(edge.along))];
    const double conduction = share * response.loss / response.gain + over_dual * conductances[i];
    response.gain = 1 / (share * (1 - response.loss / 2) / response.gain + conduction / 2);
    response.loss = conduction * response.gain;
  }
  for (const AxialField& cell : section.cells)
    stencil[plane.number(cell.spot)][magnetic(plane.normal())]->gain *= share;
  return stencil;
}

Stencil cap(const CrossSection& section) {
  Stencil stencil = all_metal(section);
  for (const SectionEdge& edge : section.edges) {
    stencil[section.plane.number(edge.spot)][magnetic(section.plane.axis(1 - edge.along))] = metal;
  }
  return stencil;
}

}  // namespace

FeedBuilder::FeedBuilder(const Scheme& scheme) : scheme_(scheme), media_{scheme.shape()} {
  std::vector<std::uint32_t> medium_numbers, row_numbers;
  for (const Medium& medium : scheme.media.media) medium_numbers.push_back(media_.values.add(medium));
  for (Row row : scheme.media.rows) {
    for (Run& run : row) run.medium = medium_numbers[run.medium];
    row_numbers.push_back(media_.rows.add(row));
  }
  for (const std::uint32_t number : scheme.media.row_of) media_.row_of.push_back(row_numbers[number]);
}

void FeedBuilder::add(const Port& port, const CrossSection& section, const BandModes& modes, const Band& band) {
  const PortPlane& plane = section.plane;
  const int line = plane.layer(0).line;
  Stencil on_plane, behind;
  int end = plane.layer(-1).line;
  const int wall = plane.sign() > 0 ? 0 : scheme_.nodes(plane.normal()) - 1;
  if (modes.runs_on && modes.rimless) {
    on_plane = Stencil(plane.spots());
    behind = band.reaches_low() ? without_loss(section, band.centre()) : on_plane;
    end = wall;
  } else if (modes.runs_on) {
    on_plane = behind = copy_of(section);
    end = wall;
  } else {
    const double load = load_of(port, modes, 0, band);
    on_plane = loaded_plane(section, modes.rimless ? rimless_conductances(section, modes.modes.front(), band, load)
                                                   : sheet_conductances(section, modes, band, load));
    behind = cap(section);
  }
  if (plane.on_outer_face() && section.guide.walled) close_rest(plane, on_plane);
  media_.edit(plane.nodes(line, end), [&](Medium& medium, const Int3& node) {
    const int spot = plane.number(plane.spot_of(node));
    for (int component = 0; component < component_count; ++component) {
      // In half cells.
      const int place = 2 * node[plane.normal()] + (is_staggered(component, plane.normal()) ? 1 : 0);
      if (place < 2 * std::min(line, end) || place > 2 * std::max(line, end)) continue;
      medium[component] = (place == 2 * line ? on_plane : behind)[spot][component].value_or(medium[component]);
    }
  });
}

MediumMap FeedBuilder::release() && {
  return {std::move(media_.values).release(), std::move(media_.rows).release(), std::move(media_.row_of),
          scheme_.media.circuits};
}

double load_of(const Port& port, const BandModes& modes, int number, const Band& band) {
  const SampledMode& mode = modes.modes[number];
  return mode.is_line() && !modes.runs_on ? port.impedance
                                          : std::abs(mode.constants(working_frequency(mode, band)).impedance());
}

}  // namespace fieldfare::fdtd
