#include "fieldfare/fdtd/ports/enclosure.hpp"

#include <algorithm>
#include <ranges>

#include "fieldfare/fdtd/discretise/face_survey.hpp"
#include "fieldfare/fdtd/grid/domain.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"
#include "fieldfare/fdtd/ports/cross_section.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {
namespace {

/// Spares an open line the trial: from the middle of each wave port, metal must lie towards every open wall beside it.
bool may_be_closed(const Model& model) {
  const Box& domain = *model.domain.box;
  const std::vector<Part> parts = gather_parts(model, domain, [&](const std::string& name) {
    return is_surface_conductor(model.materials.at(name), model.study.frequencies.back());
  });
  for (const Port& port : model.ports) {
    for (int way = 0; way < 6 && port.kind == PortKind::wave; ++way) {
      const int axis = way / 2, side = way % 2;
      if (axis == port.direction.axis || model.domain.walls[axis][side].kind != WallKind::open) continue;
      Box ray;
      for (int i = 0; i < 3; ++i) ray.from[i] = ray.to[i] = (port.box.from[i] + port.box.to[i]) / 2;
      (side == 0 ? ray.from : ray.to)[axis] = (side == 0 ? domain.from : domain.to)[axis];
      const auto blocks = [&](const Part& part) {
        return part.metal && distance(part.box, ray) <= touching_distance(domain);
      };
      if (std::ranges::none_of(parts, blocks)) return false;
    }
  }
  return true;
}

/// Returns the walls that it has moved.
std::vector<WallSide> close_in(Model& model) {
  const Box contents = bounds_of_contents(model);
  Box& domain = *model.domain.box;
  const double slack = touching_distance(domain);
  std::vector<WallSide> moved_walls;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double>& lines = model.grid.lines[axis];
    const auto close = [&](int side, auto first, auto last) {
      if (model.domain.walls[axis][side].kind != WallKind::open) return;
      lines.erase(first, last);
      model.domain.walls[axis][side] = {WallKind::pec};
      moved_walls.push_back({axis, side});
    };
    // One whole cell is kept beyond the contents, in which a leak shows.
    const auto above = std::ranges::lower_bound(lines, contents.to[axis] - slack);
    if (lines.end() - above >= 2) close(1, above + 2, lines.end());
    const auto inside = std::ranges::upper_bound(lines, contents.from[axis] + slack);
    if (inside - lines.begin() >= 2) close(0, lines.begin(), inside - 2);
    domain.from[axis] = lines.front();
    domain.to[axis] = lines.back();
  }
  return moved_walls;
}

/// The electric edges that a field beside some walls can spread to, from face to face.
class Outside {
 public:
  Outside(const Scheme& scheme, const YeeGrid& grid, const std::vector<WallSide>& walls)
      : scheme_(scheme), shape_(grid.shape()), met_(Index{3} * shape_[0] * shape_[1] * shape_[2]) {
    for (const WallSide& wall : walls) {
      // Only the edges that stand on the wall lead on from these nodes.
      grid.layer(wall, 1 + wall.side).for_each([&](const Int3& node) { spread_from({node, electric(wall.axis)}); });
    }
  }

  [[nodiscard]] bool holds(const Edge& edge) const {
    return exists(edge) && met_[number(edge)] && !is_shorted(scheme_, edge);
  }

 private:
  [[nodiscard]] bool exists(const Edge& edge) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return edge.node[axis] >= 0 && edge.node[axis] < shape_[axis] - (axis == edge.component ? 1 : 0);
    });
  }
  [[nodiscard]] Index number(const Edge& edge) const {
    return ((Index{edge.node[2]} * shape_[1] + edge.node[1]) * shape_[0] + edge.node[0]) * 3 + edge.component;
  }

  void meet(const Edge& edge) {
    if (!exists(edge) || met_[number(edge)]) return;
    met_[number(edge)] = true;
    if (!is_shorted(scheme_, edge)) front_.push_back(edge);
  }

  void spread_from(const Edge& start) {
    for (meet(start); !front_.empty();) {
      const Edge edge = front_.back();
      front_.pop_back();
      for (int face = 0; face < 4; ++face) {
        for (const Edge& next : edges_around(face_beside(edge, 1 + face / 2, face % 2))) meet(next);
      }
    }
  }

  const Scheme& scheme_;
  Int3 shape_;
  std::vector<bool> met_;
  std::vector<Edge> front_;
};

bool is_sealed(const Model& model, const std::vector<WallSide>& walls, int threads) {
  const Discretisation discretisation = discretise(model, threads);
  const Scheme& scheme = discretisation.scheme;
  const YeeGrid grid(model);
  const Outside outside(scheme, grid, walls);
  const auto leaks = [&](const Port& port) {
    if (port.kind != PortKind::wave) return false;
    const CrossSection section(PortPlane(model, port, grid, scheme), discretisation, model.study.frequencies.back());
    const PortPlane& plane = section.plane;
    return section.guide.open || std::ranges::any_of(section.edges, [&](const SectionEdge& edge) {
             const int component = electric(plane.axis(edge.along));
             return outside.holds(plane.edge(edge.spot, component, plane.layer(0))) ||
                    outside.holds(plane.edge(edge.spot, component, plane.layer(1)));
           });
  };
  const auto is_outside = [&](const Drive& drive) {
    return !is_electric(drive.edge.component) || outside.holds(drive.edge);
  };
  return std::ranges::none_of(model.ports, leaks) && std::ranges::none_of(scheme.drives, is_outside);
}

}  // namespace

void drop_dead_padding(Model& model, int threads) {
  const bool has_guide = std::ranges::contains(model.ports, PortKind::wave, &Port::kind);
  const bool wraps = std::ranges::contains(model.domain.walls | std::views::join, WallKind::periodic, &Wall::kind);
  if (!has_guide || wraps || !model.far_fields.empty() || !model.plane_waves.empty()) return;
  Model closed = model;
  const std::vector<WallSide> walls = close_in(closed);
  if (!walls.empty() && may_be_closed(model) && is_sealed(closed, walls, threads)) model = std::move(closed);
}

}  // namespace fieldfare::fdtd
