// Where the lines of a grid run through metal.
#pragma once

#include "fieldfare/fdtd/discretise/remainders.hpp"
#include "fieldfare/geometry/chords.hpp"

namespace fieldfare::fdtd {

/// The lines along one axis. Each is scanned a nudge off its place, to all four sides, so that a line which lies in a
/// flat surface is metal as an edge, but open as the side of a face that stands on that surface.
class MetalLines {
 public:
  /// With `middles`, the lines through the centres of the cells.
  MetalLines(const YeeGrid& grid, const std::vector<Remainder>& conductors, int axis, bool middles, int threads);

  /// Those chords of the line through a node that reach from `low` to `high`.
  [[nodiscard]] std::span<const Chord> along(const Int3& node, double low, double high) const;
  /// The same, as seen from the face that lies on the given side, -1 or 1, of the line along the axis `towards`.
  [[nodiscard]] std::span<const Chord> beside(const Int3& node, int towards, int side, double low, double high) const;

  /// The edges within which a conductor's surface lies, perhaps repeated. Their shares are not set.
  [[nodiscard]] std::vector<CutEdge> crossed_edges() const;

 private:
  struct ByLine {
    Chords chords;
    std::vector<std::uint32_t> starts;  ///< Of the chords of each line up to the last that has any, and their end.

    void merge_and_index();
  };
  struct Plane {
    ByLine whole;
    std::array<std::array<ByLine, 2>, 2> sides;  ///< [across lines, across planes][below, above]
    std::vector<CutEdge> crossed;
  };
  struct Turned;

  [[nodiscard]] Plane scan_plane(const std::vector<Turned>& conductors, int plane) const;
  [[nodiscard]] std::array<Chords, 2> scan_line_sides(const Turned& conductor, int plane, int plane_side) const;
  /// What its cutters leave of the conductor's chords.
  [[nodiscard]] Chords carve(const Turned& conductor, Chords chords, int plane, int line_side, int plane_side) const;
  [[nodiscard]] Chords scan_piece(const Piece& piece, const Geometry& turned, int plane, int line_side,
                                  int plane_side) const;
  void note_crossings(const Chords& chords, int plane, std::uint32_t body, std::vector<CutEdge>& crossed) const;
  [[nodiscard]] std::span<const Chord> select(const ByLine& lines, const Int3& node, double low, double high) const;

  const YeeGrid& grid_;
  int axis_;
  int line_axis_;                                    ///< Along which the lines of a plane follow each other.
  int plane_axis_;                                   ///< Along which the planes do.
  std::array<std::vector<double>, 3> line_places_;   ///< [side + 1]
  std::array<std::vector<double>, 3> plane_places_;  ///< [side + 1]
  std::vector<double> paired_places_;                ///< Below and above each line in turn.
  std::vector<Plane> planes_;
};

}  // namespace fieldfare::fdtd
