// Triangles as files give them, and how they join up into closed shells.
#pragma once

#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Files hold six or seven digits. Places closer than this share of the largest coordinate are the same.
inline constexpr double file_rounding = 2e-6;

struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Int3> triangles;
};

/// Makes equal vertices one, and drops the triangles that are then lines and the vertices that none uses.
void weld(Mesh& mesh);

/// The rim of a hole: joined edges that each lack a triangle on one side.
struct Opening {
  Vec3 centre{};
  double width = 0;
  int edges = 0;
};

struct Shells {
  int count = 0;
  std::vector<int> of_triangle;
  std::vector<Opening> openings;  ///< The widest first. The shells are closed if there is none.
};

/// The mesh must be welded. Cracks without width, as at a vertex in the middle of another triangle's edge, are filled.
Shells find_shells(Mesh& mesh);

/// Sets of numbers that can be joined.
class Partition {
 public:
  explicit Partition(std::size_t size);
  /// The least member of the set.
  int root(int member);
  void join(int one, int other);

 private:
  std::vector<int> parents_;
};

}  // namespace fieldfare
