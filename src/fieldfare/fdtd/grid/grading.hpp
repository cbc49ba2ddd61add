// The lines of one axis, from what the model asks of it. Nothing here knows of shapes.
#pragma once

#include <limits>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd {

/// Why a place should have a line, from the strongest reason to the weakest. Of near marks the strongest stays.
enum class Reason {
  required,    ///< A wall, or a line that the user asked for. It is never merged.
  sheet,       ///< The plane of a sheet.
  metal_face,  ///< Of a thick conductor.
  wire,        ///< The line or an end of a thin wire.
  port,        ///< An end or the plane of a port or an element.
  metal_edge,  ///< The rim of a sheet, which coefficients can move by part of a cell.
  interface,   ///< Between dielectrics.
  foil,        ///< A face of a conductor so thin that it may become a sheet.
  outline,     ///< Helps to draw a body, and gives way to all else.
};

struct Mark {
  double at = 0;
  Reason reason = Reason::outline;
  double cell = std::numeric_limits<double>::infinity();  ///< The largest cell next to it.
  double leeway = 0;  ///< It may share a line this far away, even beyond the merging distance.
};

/// A stretch in which no cell is larger than `cell`.
struct Zone {
  double from = 0;
  double to = 0;
  double cell = 0;
  double leeway = 0;  ///< That of the marks at its ends.
};

struct AxisDemands {
  double from = 0;
  double to = 0;
  double cell = 0;  ///< The largest anywhere.
  std::vector<Mark> marks;
  std::vector<Zone> zones;
};

/// Adds the zone, with marks at its ends that give way to any line within about a cell.
void add_zone(Zone zone, AxisDemands& demands);

struct Grading {
  double growth = 1.3;        ///< The largest ratio of neighbouring cells, unless that takes a cell below `smallest`.
  double merge_distance = 0;  ///< Marks closer than this share a line.
  double smallest = 0;        ///< No cell is split into parts smaller than this.
};

/// Plans an axis in time and space that grow with its marks and not with its cells.
class AxisPlan {
 public:
  AxisPlan(const AxisDemands& demands, const Grading& grading);

  /// As a real number, since an absurd demand overflows any integer.
  [[nodiscard]] double cell_count() const;
  [[nodiscard]] std::vector<double> lines() const;

 private:
  struct Anchor {
    double at = 0;
    Vec2 limits{};  ///< Of the cells below and above.
  };

  /// The cells between two anchors. They grow from each end by the largest ratio until they reach the plateau.
  struct Span {
    double largest = 0;
    Vec2 ends{};
    double count = 0;
    double plateau = 0;
  };

  void place_anchors(const AxisDemands& demands);
  void apply_zones(const AxisDemands& demands);
  void fill(std::size_t span);
  bool even_out(std::size_t anchor);
  [[nodiscard]] double cell(const Span& span, double index) const;
  [[nodiscard]] double total_length(const Span& span) const;

  Grading grading_;
  std::vector<Anchor> anchors_;
  std::vector<Span> spans_;  ///< Span i lies between anchors i and i + 1.
};

}  // namespace fieldfare::fdtd
