// A metal edge stays at zero in the arrays. Its true voltage is the surface impedance times the current beside it, and
// that current is the H of a face that the edge borders. So the voltage enters Faraday's law for that face as a
// magnetic conductivity. Each face has its own, and so the two sides of a sheet carry currents of their own.
#include "fieldfare/fdtd/discretise/skin_loss.hpp"

#include <cmath>
#include <map>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/lossy_metal.hpp"
#include "fieldfare/fdtd/discretise/overlay.hpp"
#include "fieldfare/fdtd/discretise/staircases.hpp"

namespace fieldfare::fdtd {
namespace {

using RunsBySkin = std::map<Skin, std::vector<ShareRun>>;

/// Of the cells that `count` faces along x stand for.
double volume_of(const YeeGrid& grid, const Edge& face, int count) {
  double volume = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const YeeAxis& lines = grid[axis];
    const int first = face.node[axis];
    const int last = first + (axis == 0 ? count - 1 : 0);
    volume *= lines.lines[last] - lines.lines[first] +
              (is_staggered(face.component, axis) ? lines.cell(last) : (lines.dual(first) + lines.dual(last)) / 2);
  }
  return volume;
}

/// In steps of 2%, and without end once it no longer matters, so that like conductors share a fit.
double slab_depth(const Skin& skin, double depth, const LossBand& band) {
  const auto skin_depth = [&](double frequency) {
    return 1 / std::sqrt(pi * frequency * skin.permeability * skin.conductivity);
  };
  const double deep = std::max(4 * skin_depth(band.from), band.holds_zero ? 1000 * skin_depth(band.to) : 0);
  return depth > deep ? Skin{}.size : rounded_share(depth, 6);
}

/// Whether an edge looks like a corner only because a slanted or curved surface passes through it.
bool lies_on_slope(const ExposedRun& run, const Cuts& cuts) {
  const int axis = run.first.component;
  for (int number = 0; number < 4 && run.open_flanks() > 1; ++number) {
    Edge face{run.first.node, magnetic(axis)};
    face.node[next_axis(axis)] -= number % 2;
    face.node[next_axis(axis, 2)] -= number / 2;
    const CutFace* cut = std::ranges::min(face.node) < 0 ? nullptr : cuts.find(face);
    if (cut != nullptr && cut->wall > 0 && cut->body + 1 == run.owner) return true;
  }
  return false;
}

class Loader {
 public:
  Loader(const Model& model, const YeeGrid& grid, const LossyMetal& metal, const Cuts& cuts, const Bearings& rims,
         Filling& filling, int threads)
      : model_(model),
        grid_(grid),
        metal_(metal),
        staircases_(grid, metal.exposure, cuts),
        rims_(rims),
        filling_(filling),
        threads_(threads) {}

  void load_faces(const Cuts& cuts) {
    std::vector<Coat> coats(metal_.conductors.size());
    for (const ExposedRun& run : metal_.exposure.runs) coat_flanks(run, cuts, coats[run.owner]);
    for (const CutFace& face : cuts.faces) coat_cut(face, coats[face.body + 1]);
    RunsBySkin of_skins;
    for (std::size_t owner = 0; owner < coats.size(); ++owner) {
      const Coat& coat = coats[owner];
      if (coat.faces.empty()) continue;
      Skin skin = *metal_.conductors[owner].skin;
      // This depth gives a bar its resistance at 0 Hz.
      const double volume = metal_.exposure.volumes[owner] + std::ranges::max(coat.cut_volumes);
      const double area = coat.area + std::ranges::max(coat.cut_areas);
      if (metal_.conductors[owner].solid && volume > 0 && area > 0)
        skin.size = slab_depth(skin, volume / area, metal_.band);
      of_skins[skin].insert(of_skins[skin].end(), coat.faces.begin(), coat.faces.end());
    }
    for (const auto& [skin, runs] : of_skins)
      load(runs, loading_of(fit_surface_impedance(skin, metal_.band, model_.study), vacuum_permeability));
  }

  /// Where a foil joins a conductor that is none, the joint stays metal.
  void open_foils() {
    constexpr double least_metallic = 1;  // Siemens a square.
    const auto is_own = [&](const Flank& flank) { return flank.open || is_foil(flank.opposite); };
    RunsBySkin of_skins;
    for (const ExposedRun& run : metal_.exposure.runs) {
      if (!is_foil(run.owner) || run.open_flanks() == 4 || !std::ranges::all_of(run.flanks, is_own)) continue;
      for_parts(run, staircases_.holds(run) || may_be_slanted(run), [&](const ExposedRun& part) {
        const double share = foil_share(part);
        of_skins[skin_of(part)].push_back({part.first, part.count, share});
      });
    }
    for (const auto& [skin, runs] : of_skins) {
      const auto [conductance, capacitance] = foil_core(skin);
      const NodeMap<Shares> edges = load(runs, {capacitance / vacuum_permittivity, conductance / vacuum_permittivity});
      release(edges);
      if (conductance < least_metallic) continue;
      filling_.foils =
          overlay(filling_.foils.value_or(uniform_map<MetalMask>(grid_.shape())), edges,
                  [](MetalMask mask, const Shares& shares) -> MetalMask { return mask | mask_of(shares); });
    }
  }

  /// Each sheet is one admittance on its edges, halved along the rim, with the same field on both faces.
  void open_plain_sheets() {
    const NodeBox interior = clear_of_walls();
    RunsBySkin of_skins;
    for (const ExposedRun& run : metal_.exposure.runs) {
      const int normal = metal_.conductors[run.owner].section.normal;
      if (!is_foil(run.owner) || run.first.component == normal) continue;
      const auto is_rim = [&](const Flank& flank) { return flank.open && flank.axis != normal; };
      const double share =
          (std::ranges::any_of(run.flanks, is_rim) ? 0.5 : 1) / grid_[normal].dual(run.first.node[normal]);
      ShareRun part{run.first, run.count, share};
      if (clip(part, interior)) of_skins[skin_of(run)].push_back(part);
    }
    for (const auto& [skin, runs] : of_skins) {
      const Foster fit = fit_sheet_admittance(skin, metal_.band.to);
      Loading loading{.rate = fit.slope / vacuum_permittivity};
      for (const auto& [weight, corner] : fit.poles)
        loading.circuit.push_back({vacuum_permittivity * corner / weight, vacuum_permittivity / (2 * pi * weight)});
      release(load(runs, loading));
    }
  }

 private:
  /// The faces that carry the current of one conductor.
  struct Coat {
    std::vector<ShareRun> faces;
    double area = 0;   ///< Of flat metal with the resistance that its whole cells have.
    Vec3 cut_areas{};  ///< In cut cells, as the faces normal to each axis see it.
    Vec3 cut_volumes{};
  };

  [[nodiscard]] double foil_share(const ExposedRun& run) const {
    if (staircases_.holds(run))
      return rounded_share(run.sheet_share() * staircases_.area_share(run, run.first.component), 5);
    const Bearing* rim = slanted_rim_at(run);
    return rim != nullptr ? rounded_share(slanted_rim_share(run, section_of(run), *rim), 6)
                          : rounded_share(run.sheet_share());
  }

  [[nodiscard]] std::array<double, 4> staircase_weights(const ExposedRun& run) const {
    const double crowding = staircases_.is_near_rim(run) ? tilted_rim_weight(run, section_of(run)) : 1;
    std::array<double, 4> weights{};
    for (int number = 0; number < 4; ++number)
      weights[number] = rounded_share(crowding * staircases_.area_share(run, run.flanks[number].face.component % 3), 5);
    return weights;
  }

  void coat_flanks(const ExposedRun& whole, const Cuts& cuts, Coat& coat) const {
    const std::array<double, 4> weights = flank_weights(whole, section_of(whole));
    for_parts(whole, !cuts.faces.empty() || may_be_slanted(whole), [&](const ExposedRun& run) {
      if (staircases_.holds(run)) return coat_flanks(run, staircase_weights(run), cuts, coat);
      if (const Bearing* rim = slanted_rim_at(run))
        return coat_flanks(run, slanted_rim_weights(run, section_of(run), *rim), cuts, coat);
      coat_flanks(run, lies_on_slope(run, cuts) ? slope_weights(run) : weights, cuts, coat);
    });
  }

  [[nodiscard]] const Section& section_of(const ExposedRun& run) const { return metal_.conductors[run.owner].section; }

  /// Whether it runs along the rim of a sheet, in a model where some rims are slanted.
  [[nodiscard]] bool may_be_slanted(const ExposedRun& run) const {
    const Section& section = section_of(run);
    const auto is_closed_in_plane = [&](const Flank& flank) { return !flank.open && flank.axis != section.normal; };
    return !rims_.empty() && section.thickness > 0 && !metal_.conductors[run.owner].solid &&
           run.first.component != section.normal && run.open_flanks() == 3 &&
           std::ranges::any_of(run.flanks, is_closed_in_plane);
  }

  [[nodiscard]] const Bearing* slanted_rim_at(const ExposedRun& run) const {
    if (!may_be_slanted(run)) return nullptr;
    const int normal = section_of(run).normal;
    const auto found = rims_.find(Spot::under(run.first, normal, run.first.node[normal]));
    return found != rims_.end() ? &found->second : nullptr;
  }

  void coat_flanks(const ExposedRun& run, const std::array<double, 4>& weights, const Cuts& cuts, Coat& coat) const {
    // A cut face counts the shapes that it stands on, but not a wall, of which it may cover a part.
    const bool is_wall = metal_.conductors[run.owner].is_wall;
    const CutEdge* covered = is_wall ? find_cut(cuts.edges, run.first) : nullptr;
    const double bare = covered != nullptr ? covered->open : 1;
    for (int number = 0; number < 4; ++number) {
      const Flank& flank = run.flanks[number];
      if (!flank.open || !flank.in_grid) continue;
      if (const CutFace* cut = cuts.find(flank.face); cut != nullptr && cut->wall > 0 && !is_wall) continue;
      coat.faces.push_back({flank.face, run.count, rounded_share(bare * weights[number] / flank.depth)});
      // Edges cover each surface twice, and only those along the current count.
      const double twice = run.metal_width(1 - number / 2) / (2 * flank.width);
      coat.area += volume_of(grid_, flank.face, run.count) / flank.depth * (1 / weights[number] - twice);
    }
  }

  void coat_cut(const CutFace& face, Coat& coat) const {
    constexpr int digits = 5;  // Each is off by up to 3%, but they err both ways.
    const double volume = volume_of(grid_, face.edge, 1);
    coat.cut_volumes[face.edge.component % 3] += (1 - face.open) * volume;
    if (face.wall == 0) return;
    coat.faces.push_back({face.edge, 1, rounded_share(face.wall, digits)});
    coat.cut_areas[face.edge.component % 3] += face.wall * volume;
  }

  static MetalMask mask_of(const Shares& shares) {
    MetalMask mask = 0;
    for (int axis = 0; axis < 3; ++axis) mask |= shares[electric(axis)] > 0 ? metal_bit(electric(axis)) : 0;
    return mask;
  }

  /// Returns whether anything is left.
  static bool clip(ShareRun& run, const NodeBox& box) {
    Int3& node = run.first.node;
    const int last = std::min(node[0] + run.count - 1, box.last[0]);
    node[0] = std::max(node[0], box.first[0]);
    run.count = last - node[0] + 1;
    const auto holds = [&](int axis) { return box.first[axis] <= node[axis] && node[axis] <= box.last[axis]; };
    return run.count > 0 && holds(1) && holds(2);
  }

  /// The nodes that lie on no outermost line, next to no Mur wall, and in no absorber.
  [[nodiscard]] NodeBox clear_of_walls() const {
    const auto reach = [](const Wall& wall) {
      return wall.kind == WallKind::open ? wall.absorber_cells : (wall.kind == WallKind::mur ? 1 : 0);
    };
    NodeBox nodes;
    for (int axis = 0; axis < 3; ++axis) {
      nodes.first[axis] = reach(model_.domain.walls[axis][0]) + 1;
      nodes.last[axis] = grid_[axis].nodes() - 2 - reach(model_.domain.walls[axis][1]);
    }
    return nodes;
  }

  [[nodiscard]] const Skin& skin_of(const ExposedRun& run) const { return *metal_.conductors[run.owner].skin; }

  [[nodiscard]] bool is_foil(std::uint32_t owner) const {
    const std::optional<Skin>& skin = metal_.conductors[owner].skin;
    return skin && skin->form == Skin::Form::foil;
  }

  NodeMap<Shares> load(const std::vector<ShareRun>& runs, const Loading& loading) {
    std::array<Loading, component_count> loadings;
    loadings.fill(loading);
    NodeMap<Shares> shares = share_map(grid_.shape(), runs, threads_);
    filling_.add(shares, loadings);
    return shares;
  }

  void release(const NodeMap<Shares>& edges) {
    filling_.metal = overlay(filling_.metal, edges,
                             [](MetalMask mask, const Shares& shares) -> MetalMask { return mask & ~mask_of(shares); });
  }

  const Model& model_;
  const YeeGrid& grid_;
  const LossyMetal& metal_;
  Staircases staircases_;
  const Bearings& rims_;
  Filling& filling_;
  int threads_;
};

}  // namespace

void add_skin_loss(const Model& model, const YeeGrid& grid, const Scene& scene, const Bearings& rims, Filling& filling,
                   int threads) {
  const std::optional<LossyMetal> metal = find_lossy_metal(model, grid, scene, threads);
  if (!metal) return;
  Loader loader(model, grid, *metal, scene.cuts, rims, filling, threads);
  if (model.time_domain.conventions.dispersion_at_midpoints) {
    loader.open_plain_sheets();
  } else {
    loader.load_faces(scene.cuts);
    loader.open_foils();
  }
}

}  // namespace fieldfare::fdtd
