#include "fieldfare/fdtd/discretise/staircases.hpp"

#include <numbers>

#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr int slope_cube = 3;

/// A staircase ends with one face, or with a corner whose flanks find no surface to reach for.
bool ends_staircase(const ExposedRun& run, const Cuts& cuts) {
  const auto is_cut = [&](const Flank& flank) { return flank.open && cuts.find(flank.face) != nullptr; };
  const bool is_corner = run.metal_width(0) > 0 && run.metal_width(1) > 0;
  return run.open_flanks() > 2 || (run.open_flanks() == 2 && is_corner && std::ranges::none_of(run.flanks, is_cut));
}

}  // namespace

Staircases::Staircases(const YeeGrid& grid, const Exposure& exposure, const Cuts& cuts) : cuts_(cuts) {
  using namespace vectors;
  std::map<Place, Vec3> within;
  for (const ExposedRun& whole : exposure.runs) {
    if (!holds(whole)) continue;
    for_parts(whole, true, [&](const ExposedRun& run) {
      Vec3& faces = within[place_of(run, slope_cube)];
      for (const Flank& flank : run.flanks)
        faces[flank.face.component % 3] += flank.open ? 0 : grid.length(run.first) * flank.depth;
      if (ends_staircase(run, cuts)) mark_rim(run);
    });
  }
  for (const auto& [place, own] : within) {
    Vec3& sum = faces_[place];
    for (int i = 0; i < 27; ++i) {
      const auto near = within.find({place[0], place[1] + i % 3 - 1, place[2] + i / 3 % 3 - 1, place[3] + i / 9 - 1});
      if (near != within.end()) sum = sum + near->second;
    }
  }
}

Staircases::Place Staircases::place_of(const ExposedRun& run, int cube) {
  const auto [i, j, k] = run.first.node;
  return {static_cast<int>(run.owner), i / cube, j / cube, k / cube};
}

void Staircases::mark_rim(const ExposedRun& run) {
  const auto [owner, i, j, k] = place_of(run, 1);
  for (int n = 0; n < 125; ++n) {
    const Int3 step{n % 5 - 2, n / 5 % 5 - 2, n / 25 - 2};
    if (step[0] * step[0] + step[1] * step[1] + step[2] * step[2] <= 5)
      near_rims_.insert({owner, i + step[0], j + step[1], k + step[2]});
  }
}

bool Staircases::holds(const ExposedRun& run) const {
  return run.owner - 1 < cuts_.thin_bodies.size() && cuts_.thin_bodies[run.owner - 1];
}

double Staircases::area_share(const ExposedRun& run, int axis) const {
  // A wall that nearly faces the axis has few such faces, and the field at each step is stronger than on the true one.
  constexpr double most = std::numbers::sqrt2;
  const Vec3& faces = faces_.at(place_of(run, slope_cube));
  const double area = vectors::length(faces), along = faces[next_axis(axis)] + faces[next_axis(axis, 2)];
  return along > 0 ? std::min(area / along, most) : 1;
}

}  // namespace fieldfare::fdtd
