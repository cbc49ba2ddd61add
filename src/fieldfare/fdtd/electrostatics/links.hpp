// The scene as a network of capacitors. Each row of cells is a tube of flux, and along the line through its centres a
// link joins each centre or conductor to the next. So metal and dielectrics end where they are drawn, not at a cell.
#pragma once

#include <algorithm>
#include <vector>

#include "fieldfare/fdtd/electrostatics/cells.hpp"

namespace fieldfare::fdtd::statics {

/// The part of a line that one body has. That of a sheet has no length.
struct Piece {
  double from = 0;
  double to = 0;
  int body = 0;
};

/// Both lists rise. Dielectrics cover the whole line, under metal too.
struct Profile {
  std::vector<Piece> dielectrics;
  std::vector<Piece> metal;
};

/// A cell's number, or a conductor's as a negative one.
using Station = Index;
constexpr Station station_of(int conductor) { return -1 - conductor; }
constexpr int conductor_at(Station station) { return static_cast<int>(-1 - station); }

struct Link {
  Station low = 0;
  Station high = 0;
  double from = 0;
  double to = 0;
  double area = 0;
  double elastance = 0;  ///< Its length over its relative permittivity, and for an open wall that of the space beyond.
  bool is_open = false;  ///< It leaves through an open wall, to ground at infinity.

  /// In units of the vacuum's permittivity.
  [[nodiscard]] double capacitance() const { return area / elastance; }
};

class Links {
 public:
  /// Throws InputError if two conductors turn out to touch.
  Links(const Model& model, const Scene& scene, const Cells& cells, int threads);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Cells& cells() const { return cells_; }
  /// The cell itself, or the conductor that holds its centre.
  [[nodiscard]] Station station(Index cell) const { return holders_[cell] < 0 ? cell : station_of(holders_[cell]); }

  /// The lines along an axis come in planes, whose cells no other plane has.
  [[nodiscard]] int planes(int axis) const { return cells_.count(next_axis(axis, 2)); }
  [[nodiscard]] int rows(int axis) const { return cells_.count(next_axis(axis)); }
  [[nodiscard]] const Profile& profile(int axis, int plane, int row) const {
    return profiles_[axis][Index{plane} * rows(axis) + row];
  }
  /// Replaces `links` by those of one line, from low to high.
  void find(int axis, int plane, int row, std::vector<Link>& links) const;

  /// The potential that open walls assume beyond them, but for a factor.
  [[nodiscard]] double far_potential(const Vec3& point) const;
  [[nodiscard]] Vec3 point(int axis, int plane, int row, double at) const;

 private:
  void find_holders();
  void check_conductors(const Model& model) const;
  void add_open_link(int axis, int side, Link link, const Profile& line, const Vec3& wall_point,
                     std::vector<Link>& links) const;

  const Scene& scene_;
  const Cells& cells_;
  std::array<std::vector<Profile>, 3> profiles_;
  std::vector<int> holders_;
  Vec3 centre_{};  ///< Of the charges and their images.
  int decay_ = 1;  ///< Far from there, the potential falls as this power of the distance.
};

/// Calls visit(body, length) for the dielectrics between two places on a line.
template <class Visit>
void for_dielectrics(const Profile& line, double from, double to, Visit visit) {
  auto piece = std::ranges::upper_bound(line.dielectrics, from, {}, &Piece::to);
  for (; piece != line.dielectrics.end() && piece->from < to; ++piece)
    visit(piece->body, std::min(piece->to, to) - std::max(piece->from, from));
}

inline int dielectric_at(const Profile& line, double at) {
  return std::ranges::upper_bound(line.dielectrics, at, {}, &Piece::to)->body;
}

}  // namespace fieldfare::fdtd::statics
