// The integrals over a list of faces, straight or curved, by quadrature.
#pragma once

#include <optional>

#include "fieldfare/fem/assembly/rows.hpp"
#include "fieldfare/kernels/integrate/quadrature.hpp"

namespace fieldfare::fem::assembly {

/// A node, above the place of a face in the list. Sorted, they put the faces at each node together.
using FaceKey = std::uint64_t;

/// A face as its first cell sees it.
struct Side {
  int cell;
  int local;

  FF_HD Side(const mesh::TopologyView& mesh, int face)
      : cell(mesh.face_cells[face][0]), local(mesh.local_face(cell, face)) {}
};

/// A node on one face of the list.
struct FaceNode {
  Index place;       ///< Of the face.
  const int* nodes;  ///< Of its cell.
  int local;         ///< Among those.
  /// Of the cell, at [point][node].
  const double* basis;
};

struct FacesView {
  SpaceView space;
  Span<const int> faces;
  Span<const FaceKey> keys;
  Index points;                ///< Of each face.
  Span<const double> basis;    ///< At [side][point][node of the cell].
  Span<const double> weights;  ///< At [face][point][number]: what FaceWeight says.

  FF_HD Index node_of(Index key) const { return static_cast<Index>(keys[key] >> 32); }
  /// The first of a node's keys gathers for them all.
  FF_HD bool leads(Index key) const { return key == 0 || node_of(key - 1) != node_of(key); }

  template <class Visit>
  FF_HD void for_faces_from(Index first_key, const Visit& visit) const {
    const Index node = node_of(first_key);
    for (Index key = first_key; key < keys.size() && node_of(key) == node; ++key) {
      const Index place = static_cast<std::uint32_t>(keys[key]);
      const Side side(space.mesh, faces[place]);
      const int* nodes = space.nodes_of(side.cell);
      int local = 0;
      while (nodes[local] != node) ++local;
      visit(FaceNode{place, nodes, local, &basis[side.local * points * space.nodes_per_cell]});
    }
  }
};

/// What each point's share of the area is multiplied by.
struct FaceWeight {
  enum Kind { one, radial, inward_normal } kind = one;
  Vec3 centre{};  ///< `radial` is n . r / r^2, with r from here.

  FF_HD int width() const { return kind == inward_normal ? 3 : 1; }
};

class Faces {
 public:
  Faces(Stream& stream, const Space& space, Span<const int> faces, const FaceWeight& weight);

  [[nodiscard]] const FacesView& view() const { return view_; }

 private:
  Buffer<FaceKey> keys_;
  Buffer<double> basis_;
  Buffer<double> weights_;
  FacesView view_;
};

struct ListFaceNodes {
  SpaceView space;
  Span<const int> faces;
  Span<FaceKey> keys;

  FF_HD void operator()(Index place) const {
    const Side side(space.mesh, faces[place]);
    Index key = place * kernels::lagrange_nodes<2>(space.order);
    for (int local = 0; local < space.nodes_per_cell; ++local) {
      if (kernels::lattice_coordinate<3>(space.order, local, side.local) > 0) continue;
      keys[key++] = static_cast<FaceKey>(space.nodes_of(side.cell)[local]) << 32 | place;
    }
  }
};

struct WeighFacePoints {
  mesh::TopologyView mesh;
  Span<const int> faces;
  Span<const kernels::QuadraturePoint<2>> rule;
  FaceWeight weight;
  Span<double> weights;

  FF_HD void operator()(Index i) const {
    const Side side(mesh, faces[i / rule.size()]);
    const kernels::QuadraturePoint<2> point = rule[i % rule.size()];
    const FaceMap map = face_map(mesh, side.cell, side.local, point.at);
    const double area = point.weight * map.area;
    if (weight.kind == FaceWeight::one) {
      weights[i] = area;
    } else if (weight.kind == FaceWeight::radial) {
      Vec3 r = map.cell.position;
      FF_ALWAYS_UNROLL for (int p = 0; p < 3; ++p) r[p] -= weight.centre[p];
      weights[i] = area * kernels::combine<3>(map.normal.data(), r.data()) / kernels::combine<3>(r.data(), r.data());
    } else {
      FF_ALWAYS_UNROLL for (int p = 0; p < 3; ++p) weights[3 * i + p] = -area * map.normal[p];
    }
  }
};

template <int kComponents, class Row>
struct GatherFaceMass {
  FacesView faces;
  Span<const double> coefficients;
  typename Row::Target target;

  FF_HD void operator()(Index key) const {
    if (!faces.leads(key)) return;
    Row sum(target, faces.node_of(key));
    const int nodes = faces.space.nodes_per_cell;
    faces.for_faces_from(key, [&](const FaceNode& at) {
      for (int column = 0; column < nodes; column += 2) {
        Pair mass{};
        for (Index point = 0; point < faces.points; ++point) {
          const double* basis = at.basis + point * nodes;
          mass = mass + faces.weights[at.place * faces.points + point] * basis[at.local] *
                            Pair{basis[column], basis[column + 1]};
        }
        Blocks<kComponents> blocks{};
        FF_ALWAYS_UNROLL for (int p = 0; p < kComponents; ++p) blocks[p][p] = coefficients[at.place] * mass;
        sum.add(blocks, at.nodes + column);
      }
    });
  }
};

/// Either the weights or the densities have `width` numbers, and the others one.
struct GatherFaceLoad {
  FacesView faces;
  Span<const double> densities;
  int width;
  bool wide_weights;
  Span<double> load;

  FF_HD void operator()(Index key) const {
    if (!faces.leads(key)) return;
    faces.for_faces_from(key, [&](const FaceNode& at) {
      for (int j = 0; j < width; ++j) {
        double share = 0;
        for (Index point = 0; point < faces.points; ++point) {
          const Index i = at.place * faces.points + point;
          share +=
              faces.weights[wide_weights ? i * width + j : i] * at.basis[point * faces.space.nodes_per_cell + at.local];
        }
        load[faces.node_of(key) * width + j] += share * densities[wide_weights ? at.place : at.place * width + j];
      }
    });
  }
};

}  // namespace fieldfare::fem::assembly
