// A conductor that runs into the absorbers all round is a ground plane without end, as a pec wall is.
#pragma once

#include "fieldfare/fdtd/radiation/open_space.hpp"

namespace fieldfare::fdtd {

/// A part of space, and the surface that closes it off together with the mirrors.
struct RadiatingSpace {
  Enclosure surface;
  std::vector<Mirror> mirrors;
  Contents contents;
};

/// The open sides of such a ground, or the whole if there is none. Slots within the surface may join the sides.
std::vector<RadiatingSpace> part_at_ground(const YeeGrid& grid, const MediumMap& media, const RadiatingSpace& whole);

}  // namespace fieldfare::fdtd
