// What metal leaves open of the edges and faces of a grid, from where it crosses their sides.
#pragma once

#include "fieldfare/fdtd/discretise/metal_lines.hpp"

namespace fieldfare::fdtd {

/// The four edges around a face, anticlockwise from its node.
std::array<Edge, 4> edges_around(const Edge& face);
/// The face on one side, 0 or 1, of an electric edge, along the axis `turns` after the edge's own.
Edge face_beside(const Edge& edge, int turns, int side);

struct FaceView {
  double open = 1;                 ///< The share of its area.
  double wall = 0;                 ///< The length of the metal's outline across it, in metres.
  int open_arcs = 1;               ///< The parts into which metal breaks its rim.
  int pierced = 0;                 ///< A bit for each side that has metal between open stretches.
  std::array<Vec2, 2> openings{};  ///< The middles of the first two open arcs, on the unit square.
};

class FaceSurvey {
 public:
  FaceSurvey(const YeeGrid& grid, const std::vector<Remainder>& conductors, int threads);

  /// Each edge within which a surface lies, with its last conductor, in order of rank. The shares are not set.
  [[nodiscard]] std::vector<CutEdge> crossed_edges() const;
  [[nodiscard]] bool exists(const Edge& face) const;

  [[nodiscard]] double open_share(const Edge& edge) const;
  /// That of one of the edges around a face, as seen from within the face.
  [[nodiscard]] double open_beside(const Edge& face, int side) const;
  /// At a share of the way along the edge.
  [[nodiscard]] bool has_metal_at(const Edge& edge, double share) const;
  /// Whether its middle lies in a conductor, as in a tilted sheet that the lines a nudge beside it miss.
  [[nodiscard]] bool lies_in_sheet(const Edge& edge) const;
  /// How far its line runs to metal from its lower (0) or upper end, through the edge, in lengths of it. Infinite
  /// beyond `most`.
  [[nodiscard]] double share_to_metal(const Edge& edge, int end, double most) const;
  /// The surface is taken as straight between the points where it crosses the rim.
  [[nodiscard]] FaceView view(const Edge& face) const;
  /// Whether a thin wall parts the face in two, so that its one field would leak through.
  [[nodiscard]] bool is_parted(const Edge& face, const FaceView& view) const;
  /// The sine of the angle between the face and the surface that crosses it.
  [[nodiscard]] double steepness(const Edge& face) const;

 private:
  [[nodiscard]] std::span<const Chord> chords_beside(const Edge& face, int side) const;
  [[nodiscard]] bool has_metal_between(const Edge& face, const std::array<Vec2, 2>& places) const;

  const YeeGrid& grid_;
  const std::vector<Remainder>& conductors_;
  std::vector<MetalLines> lines_;
};

}  // namespace fieldfare::fdtd
