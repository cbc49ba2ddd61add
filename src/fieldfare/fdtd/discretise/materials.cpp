#include "fieldfare/fdtd/discretise/materials.hpp"

#include <atomic>
#include <cmath>
#include <format>
#include <ranges>
#include <set>

#include "fieldfare/fdtd/discretise/smoothing.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Along each axis a node has three samples: a quarter of a cell to either side, and the middle of the cell above.
enum Sample { below, above, middle, samples_per_node };

struct SampledAxis {
  std::vector<double> positions;    ///< [node * samples_per_node + sample]
  std::vector<double> upper_share;  ///< Of a node's dual width, the part in the cell above.
};

SampledAxis sample_axis(const YeeAxis& axis, double nudge, bool cell_centres) {
  const double offset = cell_centres ? 0.5 : 0.25;
  // An absorber gets what lies just inside the face, not what merely touches it from outside.
  const auto inside = [&](double position) {
    return std::clamp(position, axis.lines[axis.first] + nudge, axis.lines[axis.last] - nudge);
  };
  SampledAxis sampled;
  for (int i = 0; i < axis.nodes(); ++i) {
    const double lower = axis.lines[i] + (i > 0 ? -offset : offset) * axis.cell(i - 1);
    const double upper = i + 1 < axis.nodes() ? axis.lines[i] + offset * axis.cell(i) : lower;
    for (const double position : {lower, upper, axis.middle(i)}) {
      // Only the last node's middle, which belongs to no edge, would be out of order.
      sampled.positions.push_back(std::max(inside(position), i > 0 ? sampled.positions.back() : inside(lower)));
    }
    // Rounded, so that cells which are equal but for their last bits make one medium.
    const double share = axis.cell(i) / (axis.cell(i - 1) + axis.cell(i));
    sampled.upper_share.push_back(std::ldexp(std::round(std::ldexp(share, 34)), -34));
  }
  // openEMS then also counts a cell beyond the last line, which changes its timestep.
  if (cell_centres) std::fill_n(sampled.positions.rbegin(), 2, axis.lines.back() + axis.cell(axis.nodes() - 1) / 2);
  return sampled;
}

/// Exact for equal values, so that a uniform region has one medium whatever its cells.
double mean(double lower, double upper, double upper_share) { return lower + (upper - lower) * upper_share; }

/// A lower value of zero drops out of the sum.
double harmonic_mean(double lower, double upper, double upper_share) {
  if (lower == upper || upper == 0) return upper;
  return 1 / ((lower == 0 ? 0 : (1 - upper_share) / lower) + upper_share / upper);
}

/// The substances at the samples of one node, as [x][y][z].
using Samples =
    std::array<std::array<std::array<const Substance*, samples_per_node>, samples_per_node>, samples_per_node>;

Substance average(const Samples& samples, const Vec3& upper_share, bool consistent_loss) {
  Substance result;
  for (int axis = 0; axis < 3; ++axis) {
    const int p = next_axis(axis);
    const int q = next_axis(axis, 2);
    const auto at = [&](Sample along, Sample along_p, Sample along_q) -> const Substance& {
      Int3 index{};
      index[axis] = along;
      index[p] = along_p;
      index[q] = along_q;
      return *samples[index[0]][index[1]][index[2]];
    };
    for (const auto constant : {&Substance::permittivity, &Substance::conductivity}) {
      const auto across_p = [&](Sample side) {
        return mean((at(middle, below, side).*constant)[axis], (at(middle, above, side).*constant)[axis],
                    upper_share[p]);
      };
      (result.*constant)[axis] = mean(across_p(below), across_p(above), upper_share[q]);
    }
    const Substance& lower = at(below, middle, middle);
    const Substance& upper = at(above, middle, middle);
    const double permeability = harmonic_mean(lower.permeability[axis], upper.permeability[axis], upper_share[axis]);
    const auto loss_of = [&](const Substance& part) {
      return part.magnetic_conductivity[axis] * std::pow(permeability / part.permeability[axis], 2);
    };
    result.permeability[axis] = permeability;
    result.magnetic_conductivity[axis] =
        consistent_loss
            ? mean(loss_of(lower), loss_of(upper), upper_share[axis])
            : harmonic_mean(lower.magnetic_conductivity[axis], upper.magnetic_conductivity[axis], upper_share[axis]);
  }
  return result;
}

/// What the samples are painted with. Bodies that are alike share a paint.
struct Palette {
  struct Paint {
    Substance substance;
    const Material* weighted = nullptr;

    bool operator==(const Paint&) const = default;
  };
  std::vector<Paint> paints;
  std::vector<std::uint32_t> of_bodies;

  Palette(const Scene& scene, const std::vector<Substance>& substances) {
    Pool<Paint> pool;
    for (std::size_t number = 0; number < substances.size(); ++number) {
      const Material* material = scene.bodies[number].material;
      of_bodies.push_back(pool.add({substances[number], material->weights ? material : nullptr}));
    }
    paints = std::move(pool).release();
  }
};

/// The substance at a point of a material whose constants vary.
Substance weighted(const Model& model, Substance substance, const Material& material, const Vec3& point) {
  const auto apply = [&](const char* name, Vec3& values, const MaterialWeights::Weight& weights, bool may_be_zero) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!weights[axis] || values[axis] == 0) continue;
      const double value = values[axis] *= weights[axis](point);
      if (std::isfinite(value) && (value > 0 || (may_be_zero && value == 0))) continue;
      throw InputError(material.origin,
                       std::format("its weight makes the {} {} at {}, so the run would diverge.\nKeep it {} 0 there.",
                                   name, value, describe_point(model, point), may_be_zero ? "at least" : "above"));
    }
  };
  apply("permittivity", substance.permittivity, material.weights->permittivity, false);
  apply("permeability", substance.permeability, material.weights->permeability, false);
  apply("conductivity", substance.conductivity, material.weights->conductivity, true);
  apply("magnetic conductivity", substance.magnetic_conductivity, material.weights->magnetic_conductivity, true);
  return substance;
}

/// Makes one plane of nodes: paints the bodies on its lines of samples, then averages where the lines change.
class PlaneFiller {
 public:
  PlaneFiller(const Model& model, const Palette& palette, const std::array<SampledAxis, 3>& axes, int k)
      : model_(model),
        palette_(palette),
        axes_(axes),
        k_(k),
        blank_{{static_cast<int>(axes[0].positions.size()), palette.of_bodies[0]}} {
    for (std::vector<Row>& lines : lines_) lines.resize(axes[1].positions.size());
  }

  /// Returns whether the body holds a sample.
  bool add(const Body& body, std::uint32_t colour, double slack) {
    bool met = false;
    for (int sample = 0; sample < samples_per_node; ++sample) {
      const double z = position(2, k_, sample);
      if (!body.reaches(z, slack)) continue;
      for (const Stretch& stretch : cover(body.geometry, axes_[0].positions, axes_[1].positions, z, slack)) {
        Row& line = lines_[sample][stretch.line];
        if (line.empty()) line = blank_;
        paint(line, stretch.begin, stretch.end, colour, spare_);
        met = true;
      }
    }
    return met;
  }

  NodeMap<Substance> finish() {
    for (int j = 0; j < static_cast<int>(axes_[1].upper_share.size()); ++j) {
      if (repeats_last_row(j)) {
        plane_.row_of.push_back(plane_.row_of.back());
      } else {
        plane_.append(averaged_row(j));
      }
    }
    return std::move(plane_);
  }

 private:
  [[nodiscard]] double position(int axis, int node, int sample) const {
    return axes_[axis].positions[node * samples_per_node + sample];
  }

  [[nodiscard]] bool repeats_last_row(int j) const {
    return j > 0 && std::ranges::all_of(lines_, [&](const std::vector<Row>& lines) {
             const auto both = std::span(lines).subspan(Index{j - 1} * samples_per_node, Index{2} * samples_per_node);
             const auto varies = [&](const Run& run) { return palette_.paints[run.medium].weighted != nullptr; };
             return std::ranges::adjacent_find(both, std::not_equal_to{}) == both.end() &&
                    std::ranges::none_of(both[0], varies);
           });
  }

  Row averaged_row(int j) {
    std::array<std::array<const Run*, samples_per_node>, samples_per_node> runs{};
    for (int y = 0; y < samples_per_node; ++y) {
      for (int z = 0; z < samples_per_node; ++z) {
        const Row& line = lines_[z][j * samples_per_node + y];
        runs[y][z] = (line.empty() ? blank_ : line).data();
      }
    }
    Row row;
    for (int i = 0; i < static_cast<int>(axes_[0].upper_share.size()); i = row.back().end) {
      Samples samples{};
      int first_change = blank_[0].end;
      for (int y = 0; y < samples_per_node; ++y) {
        for (int z = 0; z < samples_per_node; ++z) {
          const Run*& run = runs[y][z];
          for (int x = 0; x < samples_per_node; ++x) {
            while (run->end <= i * samples_per_node + x) ++run;
            const auto& [substance, material] = palette_.paints[run->medium];
            samples[x][y][z] = &substance;
            first_change = std::min(first_change, material != nullptr ? 0 : run->end);
            // Only samples with one or two middles count.
            if (material == nullptr || ((x == middle) == (y == middle) && (y == middle) == (z == middle))) continue;
            const Vec3 point{position(0, i, x), position(1, j, y), position(2, k_, z)};
            samples[x][y][z] = &(varied_[x][y][z] = weighted(model_, substance, *material, point));
          }
        }
      }
      const Substance value =
          average(samples, {axes_[0].upper_share[i], axes_[1].upper_share[j], axes_[2].upper_share[k_]},
                  model_.time_domain.conventions.strict_conductors);
      extend(row, std::max(i + 1, first_change / samples_per_node), plane_.values.add(value));
    }
    return row;
  }

  const Model& model_;
  const Palette& palette_;
  const std::array<SampledAxis, 3>& axes_;
  int k_;
  Row blank_;
  Row spare_;
  std::array<std::vector<Row>, samples_per_node> lines_;  ///< [z][y]; empty for the background alone.
  NodeMap<Substance> plane_;
  Substance varied_[samples_per_node][samples_per_node][samples_per_node];
};

/// Gives each body of the scene the substance with its number, and notes which bodies hold a sample.
NodeMap<Substance> fill(const Model& model, const YeeGrid& grid, const Scene& scene,
                        const std::vector<Substance>& substances, int threads, std::vector<std::atomic<bool>>& met) {
  const Conventions& conventions = model.time_domain.conventions;
  std::array<SampledAxis, 3> axes;
  for (int axis = 0; axis < 3; ++axis)
    axes[axis] = sample_axis(grid[axis], grid.nudge(), conventions.cell_centre_materials);
  const Palette palette(scene, substances);
  auto map = NodeMap<Substance>::from_planes(grid.shape(), threads, [&](int k) {
    PlaneFiller filler(model, palette, axes, k);
    for (std::size_t number = 1; number < scene.bodies.size(); ++number) {
      const Body& body = scene.bodies[number];
      if (body.metal || (!body.is_volume() && conventions.strict_conductors)) continue;
      if (filler.add(body, palette.of_bodies[number], grid.slack())) met[number] = true;
    }
    return filler.finish();
  });
  if (conventions.strict_conductors) smooth_curved_surfaces(model, grid, scene, substances, map, threads);
  return map;
}

std::vector<Substance> substances_of_bodies(const Scene& scene) {
  std::vector<Substance> substances;
  substances.reserve(scene.bodies.size());
  for (const Body& body : scene.bodies) substances.push_back(scene.substances[body.substance]);
  return substances;
}

}  // namespace

NodeMap<Substance> fill_materials(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                                  std::vector<Warning>& warnings) {
  std::vector<std::atomic<bool>> met(scene.bodies.size());
  NodeMap<Substance> map = fill(model, grid, scene, substances_of_bodies(scene), threads, met);
  std::set<const Shape*> settled;  // A shape of which some copy counts, or that has had its warning.
  for (std::size_t number = 1; number < scene.bodies.size(); ++number) {
    if (met[number]) settled.insert(scene.bodies[number].shape);
  }
  for (const Body& body : std::span(scene.bodies).subspan(1)) {
    if (!body.metal && body.is_volume() && settled.insert(body.shape).second)
      warnings.push_back(lost_shape(model, body));
  }
  return map;
}

/// Each loss is averaged as a small change of its constant would be, so a loss of 1 in the material gives the weights.
NodeMap<Substance> weigh_material(const Model& model, const YeeGrid& grid, const Scene& scene, const Material& material,
                                  int threads) {
  std::vector<Substance> substances = substances_of_bodies(scene);
  for (std::size_t number = 0; number < substances.size(); ++number) {
    const double weight = scene.bodies[number].material == &material ? 1 : 0;
    substances[number].conductivity = substances[number].magnetic_conductivity = {weight, weight, weight};
  }
  std::vector<std::atomic<bool>> met(scene.bodies.size());
  return fill(model, grid, scene, substances, threads, met);
}

SampledMaterials sample_materials(const Model& model, const Scene& scene,
                                  const std::array<std::vector<double>, 3>& points, double slack) {
  const auto& [xs, ys, zs] = points;
  std::vector<std::uint32_t> numbers(xs.size() * ys.size() * zs.size());
  for (const auto& [number, body] : std::views::enumerate(scene.bodies) | std::views::drop(1)) {
    for (std::size_t k = 0; k < zs.size() && !body.metal; ++k) {
      if (!body.reaches(zs[k], slack)) continue;
      for (const Stretch& stretch : cover(body.geometry, xs, ys, zs[k], slack)) {
        std::uint32_t* line = &numbers[(k * ys.size() + stretch.line) * xs.size()];
        std::fill(line + stretch.begin, line + stretch.end, static_cast<std::uint32_t>(number));
      }
    }
  }
  std::vector<Substance> substances = substances_of_bodies(scene);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Material& material = *scene.bodies[numbers[i]].material;
    if (!material.weights) continue;
    const Vec3 point{xs[i % xs.size()], ys[i / xs.size() % ys.size()], zs[i / xs.size() / ys.size()]};
    substances.push_back(weighted(model, substances[numbers[i]], material, point));
    numbers[i] = static_cast<std::uint32_t>(substances.size() - 1);
  }
  return {std::move(substances), std::move(numbers)};
}

}  // namespace fieldfare::fdtd
