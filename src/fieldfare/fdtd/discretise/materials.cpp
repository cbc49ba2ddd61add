#include "fieldfare/fdtd/discretise/materials.hpp"

#include <atomic>
#include <cmath>

#include "fieldfare/geometry/cover.hpp"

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
  return sampled;
}

/// Gives the samples `begin` to `end` - 1 of a line to a substance.
void paint(Row& line, int begin, int end, std::uint32_t substance, Row& spare) {
  spare.clear();
  auto run = line.begin();
  for (; run->end <= begin; ++run) spare.push_back(*run);
  if (begin > (spare.empty() ? 0 : spare.back().end)) spare.push_back({begin, run->medium});
  extend(spare, end, substance);
  for (; run != line.end(); ++run) {
    if (run->end > end) extend(spare, run->end, run->medium);
  }
  line.swap(spare);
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

Substance average(const Samples& samples, const Vec3& upper_share) {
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
    for (const auto constant : {&Substance::permeability, &Substance::magnetic_conductivity}) {
      (result.*constant)[axis] = harmonic_mean((at(below, middle, middle).*constant)[axis],
                                               (at(above, middle, middle).*constant)[axis], upper_share[axis]);
    }
  }
  return result;
}

/// Makes one plane of nodes: paints the bodies on its lines of samples, then averages where the lines change.
class PlaneFiller {
 public:
  PlaneFiller(const Scene& scene, const std::array<SampledAxis, 3>& axes, int k)
      : scene_(scene),
        axes_(axes),
        k_(k),
        blank_{{static_cast<int>(axes[0].positions.size()), scene.bodies[0].substance}} {
    for (std::vector<Row>& lines : lines_) lines.resize(axes[1].positions.size());
  }

  /// Returns whether the body holds a sample.
  bool add(const Body& body, double slack) {
    bool met = false;
    for (int sample = 0; sample < samples_per_node; ++sample) {
      const double z = axes_[2].positions[k_ * samples_per_node + sample];
      if (!body.reaches(z, slack)) continue;
      for (const Stretch& stretch : cover(body.geometry, axes_[0].positions, axes_[1].positions, z, slack)) {
        Row& line = lines_[sample][stretch.line];
        if (line.empty()) line = blank_;
        paint(line, stretch.begin, stretch.end, body.substance, spare_);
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
  [[nodiscard]] bool repeats_last_row(int j) const {
    return j > 0 && std::ranges::all_of(lines_, [&](const std::vector<Row>& lines) {
             const auto both = std::span(lines).subspan(Index{j - 1} * samples_per_node, Index{2} * samples_per_node);
             return std::ranges::adjacent_find(both, std::not_equal_to{}) == both.end();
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
            samples[x][y][z] = &scene_.substances[run->medium];
            first_change = std::min(first_change, run->end);
          }
        }
      }
      const Substance value =
          average(samples, {axes_[0].upper_share[i], axes_[1].upper_share[j], axes_[2].upper_share[k_]});
      extend(row, std::max(i + 1, first_change / samples_per_node), plane_.values.add(value));
    }
    return row;
  }

  const Scene& scene_;
  const std::array<SampledAxis, 3>& axes_;
  int k_;
  Row blank_;
  Row spare_;
  std::array<std::vector<Row>, samples_per_node> lines_;  ///< [z][y]; empty for the background alone.
  NodeMap<Substance> plane_;
};

}  // namespace

NodeMap<Substance> fill_materials(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                                  std::vector<Warning>& warnings) {
  const Conventions& conventions = model.time_domain.conventions;
  std::array<SampledAxis, 3> axes;
  for (int axis = 0; axis < 3; ++axis)
    axes[axis] = sample_axis(grid[axis], grid.nudge(), conventions.cell_centre_materials);

  std::vector<const Body*> bodies;
  for (const Body& body : scene.bodies) {
    if (body.shape != nullptr && !body.metal && (body.is_volume() || !conventions.strict_conductors))
      bodies.push_back(&body);
  }
  std::vector<std::atomic<bool>> met(bodies.size());
  auto map = NodeMap<Substance>::from_planes(grid.shape(), threads, [&](int k) {
    PlaneFiller filler(scene, axes, k);
    for (std::size_t number = 0; number < bodies.size(); ++number) {
      if (filler.add(*bodies[number], grid.slack())) met[number] = true;
    }
    return filler.finish();
  });

  for (std::size_t number = 0; number < bodies.size(); ++number) {
    if (!met[number] && bodies[number]->is_volume()) warnings.push_back(lost_shape(model, *bodies[number]->shape));
  }
  return map;
}

std::vector<std::uint32_t> sample_materials(const Scene& scene, const std::array<std::vector<double>, 3>& points,
                                            double slack) {
  const auto& [xs, ys, zs] = points;
  std::vector<std::uint32_t> numbers(xs.size() * ys.size() * zs.size(), scene.bodies[0].substance);
  for (const Body& body : std::span(scene.bodies).subspan(1)) {
    for (std::size_t k = 0; k < zs.size() && !body.metal; ++k) {
      if (!body.reaches(zs[k], slack)) continue;
      for (const Stretch& stretch : cover(body.geometry, xs, ys, zs[k], slack)) {
        std::uint32_t* line = &numbers[(k * ys.size() + stretch.line) * xs.size()];
        std::fill(line + stretch.begin, line + stretch.end, body.substance);
      }
    }
  }
  return numbers;
}

}  // namespace fieldfare::fdtd
