#include "fieldfare/fdtd/ports/widening.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

class Widener {
 public:
  Widener(const CrossSection& section, double frequency) : section_(section), frequency_(frequency) {}

  [[nodiscard]] std::optional<PortPlane> widen(int modes) const {
    // A coplanar line keeps to its slots, and a wider space under its grounds would have modes that overtake it.
    if (std::max({rims_on(0, 0), rims_on(0, 1), rims_on(1, 0), rims_on(1, 1)}) > 1) return std::nullopt;
    const auto is_free = [](const Conductor& conductor) { return conductor.drawn && !conductor.on_rim; };
    const std::vector<Conductor>& conductors = section_.guide.conductors;
    if (std::ranges::count_if(conductors, is_free) < modes) return std::nullopt;
    Conductor strips = *std::ranges::find_if(conductors, is_free);
    for (const Conductor& conductor : conductors) {
      for (int along = 0; along < 2 && is_free(conductor); ++along) {
        strips.first[along] = std::min(strips.first[along], conductor.first[along]);
        strips.last[along] = std::max(strips.last[along], conductor.last[along]);
      }
    }
    const std::optional<double> clearance = clearance_of(strips);
    if (!clearance) return std::nullopt;
    PortPlane plane = section_.plane;
    for (const int along : {0, 1}) {
      for (const int side : {0, 1}) {
        const double start = position(section_.plane, side == 0 ? strips.first : strips.last, along);
        while (rims_on(along, side) > 0 && can_move(plane, along, side) &&
               std::abs(position(plane, on_side(plane, along, side, 0), along) - start) < *clearance)
          plane.widen(along, side);
      }
    }
    return plane.spots() > section_.plane.spots() ? std::optional(plane) : std::nullopt;
  }

 private:
  static Spot on_side(const PortPlane& plane, int along, int side, int place) {
    return moved(moved({}, along, side * plane.cells(along)), 1 - along, place);
  }

  [[nodiscard]] double position(const PortPlane& plane, const Spot& spot, int along) const {
    return section_.scheme.axes[plane.axis(along)].lines[plane.line(spot, along)];
  }

  [[nodiscard]] bool is_metal(const Spot& spot) const {
    const PortPlane& plane = section_.plane;
    return acts_as_metal(section_.scheme, plane.edge(spot, electric(plane.normal()), section_.guide.layer), frequency_);
  }

  /// From the strips to the rim, which then misses under 1% of the power. None if no ground reaches the rim.
  [[nodiscard]] std::optional<double> clearance_of(const Conductor& strips) const {
    constexpr double heights = 10;
    const PortPlane& plane = section_.plane;
    const auto apart = [&](const Spot& from, const Spot& to, int along) {
      return position(plane, to, along) - position(plane, from, along);
    };
    double height = std::numeric_limits<double>::infinity();
    for (int number = 0; number < plane.spots(); ++number) {
      const Spot spot = plane.spot(number);
      const int conductor = section_.guide.conductor_at[number];
      if (conductor < 0 || !section_.guide.conductors[conductor].on_rim) continue;
      if (!is_metal(spot)) continue;
      const auto gap = [&](int along) {
        return std::max({apart(spot, strips.first, along), apart(strips.last, spot, along), 0.0});
      };
      height = std::min(height, std::hypot(gap(0), gap(1)));
    }
    if (std::isinf(height)) return std::nullopt;
    const double width = std::max(apart(strips.first, strips.last, 0), apart(strips.first, strips.last, 1));
    // Beyond half a wavelength the box would gain only modes of its own.
    return std::min(heights * height + width, speed_of_light / (2 * frequency_));
  }

  /// The stretches of rim on a side, between which conductors cross it.
  [[nodiscard]] int rims_on(int along, int side) const {
    const PortPlane& plane = section_.plane;
    int count = 0;
    bool before = false;
    for (int place = 0; place < plane.cells(1 - along); ++place) {
      const Spot spot = on_side(plane, along, side, place);
      const bool here = section_.guide.rims[plane.number(spot)][1 - along];
      count += here && (!before || is_metal(spot)) ? 1 : 0;
      before = here;
    }
    return count;
  }

  /// Whether the next line outwards has just the metal of this side, on the port's plane and on both sides of it.
  [[nodiscard]] bool can_move(const PortPlane& plane, int along, int side) const {
    if (plane.room(along, side) == 0 || section_.scheme.axes[plane.axis(along)].periodic) return false;
    for (int place = 0; place <= plane.cells(1 - along); ++place) {
      const Spot spot = on_side(plane, along, side, place);
      for (const int depth : {-1, 0, 1}) {
        for (const int axis : {plane.normal(), plane.axis(1 - along)}) {
          const auto conducts = [&](const Spot& at) {
            return acts_as_metal(section_.scheme, plane.edge(at, electric(axis), plane.layer(depth)), frequency_);
          };
          if (conducts(spot) != conducts(moved(spot, along, 2 * side - 1))) return false;
        }
      }
    }
    return true;
  }

  const CrossSection& section_;
  double frequency_;
};

}  // namespace

std::optional<PortPlane> widened_plane(const CrossSection& section, int modes, double top_frequency) {
  if (!section.guide.open) return std::nullopt;
  return Widener(section, top_frequency).widen(modes);
}

}  // namespace fieldfare::fdtd
