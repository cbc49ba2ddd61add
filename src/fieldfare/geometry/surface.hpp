// The body inside closed shells of triangles.
#pragma once

#include <algorithm>

#include "fieldfare/geometry/chords.hpp"
#include "fieldfare/geometry/mesh.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// Winding plays no part. Shells that cross or touch unite, and one that lies wholly within another is a hollow.
class Surface {
 public:
  /// The shells are those of the mesh, and are closed. There is at least one.
  Surface(Mesh mesh, const Shells& shells);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] std::size_t shell_count() const { return signs_.size(); }
  /// Of each triangle.
  [[nodiscard]] const std::vector<int>& shell_of() const { return shell_of_; }
  [[nodiscard]] bool has_hollows() const { return std::ranges::contains(signs_, -1); }
  [[nodiscard]] bool is_hollow(int shell) const { return signs_[shell] < 0; }
  /// So each comes after those around it.
  [[nodiscard]] const std::vector<int>& shells_widest_first() const { return widest_first_; }
  /// A point on each hollow that is wound like the shell around it, and so may be meant as a solid.
  [[nodiscard]] const std::vector<Vec3>& doubtful_hollows() const { return doubtful_hollows_; }

  /// The largest product of a vertex with `way`.
  [[nodiscard]] double reach(const Vec3& way) const;
  /// Appends the chords of the body's image, as `fieldfare::scan` defines them.
  void scan(const Affine& map, std::span<const double> ys, double z, double slack, Chords& chords) const;

 private:
  struct Node {
    Vec3 centre{};
    Vec3 half{-1, -1, -1};  ///< Negative if the node is empty.
  };
  struct Facet {
    std::array<Vec3, 3> corners;
    int shell = 0;
  };
  struct Crossing {
    int line = 0;
    int shell = 0;
    double at = 0;

    auto operator<=>(const Crossing&) const = default;
  };

  void sort_triangles(const std::vector<int>& shell_of);
  void build_tree();
  void find_hollows(int shell_count);

  /// Calls `visit(triangle)` in each leaf that can be reached through nodes for which `enter(node)` holds.
  template <class Enter, class Visit>
  void walk(Enter enter, Visit visit) const;
  /// Visits the images of the triangles that reach into `window` along y and z, and of some beside it along y.
  template <class Visit>
  void for_facets(const Affine& map, const Box& window, Visit visit) const;
  /// Over all facets, each line crosses each shell an even number of times.
  static void cut(const Facet& facet, std::span<const double> ys, double z, std::vector<Crossing>& crossings);
  static void add_touches(const Facet& facet, std::span<const double> ys, double z, double slack, Chords& chords);
  /// The crossings are sorted.
  void add_chords(const std::vector<Crossing>& crossings, double slack, Chords& chords) const;
  [[nodiscard]] std::vector<int> shells_around(const Vec3& point) const;

  Mesh mesh_;
  std::vector<int> shell_of_;  ///< Of each triangle.
  std::vector<int> signs_;     ///< Of each shell: 1 for a solid, -1 for a hollow.
  std::vector<Node> tree_;     ///< Node n has the children 2 n and 2 n + 1. The second half are leaves.
  std::vector<int> widest_first_{0};
  std::vector<Vec3> doubtful_hollows_;
};

}  // namespace fieldfare
