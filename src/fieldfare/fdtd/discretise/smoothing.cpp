// A bundle of fine lines along x runs through the cells of each row of edges. The lines know exactly where they pass
// from body to body, so a sweep over those places gives each cell its shares, at the cost of the surfaces alone. The
// shares on opposite faces of a cell differ by the projected area of the surface in it, which gives the normal.
#include "fieldfare/fdtd/discretise/smoothing.hpp"

#include <cmath>
#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/surplus.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/scan.hpp"

namespace fieldfare::fdtd {
namespace {

/// What the lines are painted with. Bodies that are alike share a paint.
struct Paint {
  enum Kind : std::uint64_t { plain, curved, metal, unmixed };
  Substance substance;
  Kind kind = plain;

  bool operator==(const Paint&) const = default;
};

struct Layer {
  const Body* body = nullptr;
  std::uint32_t paint = 0;
};

/// From here on a line has this paint.
struct Change {
  double at = 0;
  int line = 0;
  std::uint32_t paint = 0;
};

/// Fine places along an axis, `per_half` in each half of a cell. The half below line i is number 2 i.
struct FineAxis {
  std::vector<double> places;
  std::vector<double> widths;
  int per_half = 0;

  FineAxis(const YeeAxis& axis, int count, double nudge) : per_half(count) {
    for (int half = 0; half <= 2 * axis.nodes(); ++half) {
      const int cell = (half + 1) / 2 - 1;
      const bool exists = cell >= 0 && cell + 1 < axis.nodes();
      const double width = axis.cell(cell) / (2 * count);
      const double start = axis.lines[std::min(half / 2, axis.nodes() - 1)] +
                           (half % 2 == 0 && cell + 1 < axis.nodes() ? -count * width : 0);
      for (int part = 0; part < count; ++part) {
        places.push_back(
            std::clamp(start + (part + 0.5) * width, axis.lines[axis.first] + nudge, axis.lines[axis.last] - nudge));
        widths.push_back(exists ? width : 0);
      }
    }
  }

  /// The first of the 2 `per_half` places in the cell of an edge.
  [[nodiscard]] int first(int node, bool staggered) const { return (2 * node + (staggered ? 1 : 0)) * per_half; }
};

/// The scene as smoothing sees it.
struct Setting {
  const YeeGrid& grid;
  std::vector<Paint> paints;
  std::vector<Layer> layers;  ///< The background first.
  std::vector<FineAxis> axes;
  int components = 3;
};

/// The changes on the fine lines of one fine plane.
struct FinePlane {
  std::vector<Change> changes;
  std::vector<int> starts;   ///< Of each line's changes, and their end.
  std::vector<bool> curved;  ///< Of each line.

  FinePlane(const Setting& setting, const std::vector<Layer>& layers, int first_line, int last_line, double z) {
    struct Step {
      int line;
      double at;
      int layer;  ///< Negative where the line leaves it.
    };
    const auto ys = std::span(setting.axes[1].places).subspan(first_line, last_line - first_line);
    const YeeAxis& along = setting.grid[0];
    const double low = along.lines[along.first] + setting.grid.nudge();
    const double high = along.lines[along.last] - setting.grid.nudge();
    std::vector<Step> steps;
    for (int layer = 1; layer < std::ssize(layers); ++layer) {
      if (!layers[layer].body->reaches(z, 0)) continue;
      for (const Chord& chord : scan(layers[layer].body->geometry, ys, z, 0)) {
        if (chord.to <= std::max(low, chord.from) || chord.from >= high) continue;
        steps.push_back({first_line + chord.line, chord.from <= low ? -HUGE_VAL : chord.from, layer});
        steps.push_back({first_line + chord.line, chord.to >= high ? HUGE_VAL : chord.to, -layer});
      }
    }
    std::sort(steps.begin(), steps.end(),
              [](const Step& a, const Step& b) { return a.line != b.line ? a.line < b.line : a.at < b.at; });
    starts.resize(setting.axes[1].places.size() + 1);
    curved.resize(starts.size());
    std::vector<int> within{0};
    for (const auto& [line, at, layer] : steps) {
      const std::uint32_t before = layers[within.back()].paint;
      const auto place = std::ranges::lower_bound(within, std::abs(layer));
      layer > 0 ? within.insert(place, layer) : within.erase(place);
      const std::uint32_t paint = layers[within.back()].paint;
      if (paint == before) continue;
      changes.push_back({at, line, paint});
      ++starts[line + 1];
      if (setting.paints[paint].kind == Paint::curved) curved[line] = true;
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
  }
};

/// Sweeps the bundles of one plane of nodes.
class Sweeper {
 public:
  Sweeper(const Setting& setting, std::vector<FinePlane> planes, int k)
      : setting_(setting), planes_(std::move(planes)), k_(k) {}

  void add_row(int j, int component, std::vector<MixedRun>& runs) {
    if (!gather(j, component)) return;
    const YeeAxis& along = setting_.grid[0];
    const bool staggered = is_staggered(component, 0);
    const int count = along.nodes() - (staggered ? 1 : 0);
    const auto start_of = [&](int i) {
      return staggered || i == 0 || i == count ? along.lines[std::min(i, along.nodes() - 1)] : along.middle(i - 1);
    };
    next_ = 0;
    for (int i = 0; i < count;) {
      const double to = start_of(i + 1);
      const bool uniform = sweep_cell(start_of(i), along.lines[i], to, component);
      int end = uniform && next_ == changes_.size() ? count : i + 1;
      while (uniform && end < count && start_of(end + 1) - margin_ <= changes_[next_].at) ++end;
      if (const auto found = mixture(component)) {
        const int length = found->surplus.relative > 0 ? 1 : end - i;
        for (; i < end; i += length) runs.push_back({{{i, j, k_}, component}, length, *found});
      }
      i = end;
    }
  }

 private:
  struct Amount {
    double share = 0;
    Vec3 gradient{};
    double line_share = 0;  ///< Of the fine lines that lie next to the edge.
  };
  /// Of one paint: what the bundle's cross-section holds, and the mean of that over the cell so far.
  struct Tally {
    std::uint32_t paint = 0;
    Amount now;
    Amount sums;
    double at_centre = 0;  ///< The line share where an edge across x lies.
  };
  struct Line {
    Amount weight;
    std::uint32_t paint = 0;
  };

  /// The share of each fine place in a cell, and its part in the difference across the cell, and its part in
  /// the value at the centre.
  static Vec3 weights(const FineAxis& axis, int first, int number) {
    const auto widths = std::span(axis.widths).subspan(first, 2Z * axis.per_half);
    const double whole = axis.per_half * (widths.front() + widths.back());
    const int low = widths.front() > 0 ? 0 : axis.per_half;
    const int high = (widths.back() > 0 ? 2 : 1) * axis.per_half - 1;
    if (whole == 0) return {};
    const bool central = widths[number] > 0 && (number == axis.per_half - 1 || number == axis.per_half);
    return {widths[number] / whole, ((number == high) - (number == low)) / (whole - (widths[low] + widths[high]) / 2),
            central ? 1.0 * axis.per_half / (high + 1 - low) : 0};
  }

  /// Sums the tallies over a cell, which holds the grid line `line` unless it is staggered. Returns whether no fine
  /// line changes within it.
  bool sweep_cell(double from, double line, double to, int component) {
    const auto changes_before = [&](double place) { return next_ < changes_.size() && changes_[next_].at < place; };
    while (changes_before(from + margin_)) apply(changes_[next_++]);
    const bool uniform = !changes_before(to - margin_);
    for (Tally& tally : tallies_) tally.sums = {0, {-tally.now.share / (to - from), 0, 0}};
    double at = from;
    const auto sweep_to = [&](double place) {
      for (; changes_before(place - margin_); apply(changes_[next_++])) {
        advance((changes_[next_].at - at) / (to - from));
        at = changes_[next_].at;
      }
    };
    sweep_to(is_staggered(component, 0) ? (from + to) / 2 : line);
    for (Tally& tally : tallies_) tally.at_centre = tally.now.line_share;
    sweep_to(to);
    advance((to - at) / (to - from));
    for (Tally& tally : tallies_) {
      tally.sums.gradient[0] += tally.now.share / (to - from);
      if (component % 3 != 0) tally.sums.line_share = tally.at_centre;
    }
    return uniform;
  }

  /// Returns whether a curved body is among the lines.
  bool gather(int j, int component) {
    const int per_half = setting_.axes[1].per_half;
    const int first_line = setting_.axes[1].first(j, is_staggered(component, 1));
    const int first_plane = is_staggered(component, 2) ? per_half : 0;
    const auto planes = std::span(planes_).subspan(first_plane, 2Z * per_half);
    if (std::ranges::none_of(planes, [&](const FinePlane& plane) {
          return std::count(plane.curved.begin() + first_line, plane.curved.begin() + first_line + 2Z * per_half,
                            true) > 0;
        }))
      return false;
    changes_.clear();
    lines_.clear();
    tallies_.clear();
    for (int z = 0; z < 2 * per_half; ++z) {
      const Vec3 up = weights(setting_.axes[2], setting_.axes[2].first(k_, false) + first_plane, z);
      for (int y = 0; y < 2 * per_half; ++y) {
        const Vec3 across = weights(setting_.axes[1], first_line, y);
        for (int change = planes[z].starts[first_line + y]; change < planes[z].starts[first_line + y + 1]; ++change) {
          changes_.push_back(planes[z].changes[change]);
          changes_.back().line = static_cast<int>(lines_.size());
        }
        const double on_edge = across[component % 3 == 1 ? 0 : 2] * up[component % 3 == 2 ? 0 : 2];
        lines_.push_back(
            {{across[0] * up[0], {0, across[1] * up[0], across[0] * up[1]}, on_edge}, setting_.layers[0].paint});
        count(lines_.back(), 1);
      }
    }
    std::stable_sort(changes_.begin(), changes_.end(), [](const Change& a, const Change& b) { return a.at < b.at; });
    return true;
  }

  static void add(Amount& sum, const Amount& part, double factor) {
    sum.share += factor * part.share;
    sum.line_share += factor * part.line_share;
    for (int axis = 1; axis < 3; ++axis) sum.gradient[axis] += factor * part.gradient[axis];
  }

  void count(const Line& line, double sign) {
    auto tally = std::ranges::find(tallies_, line.paint, &Tally::paint);
    if (tally == tallies_.end()) tally = tallies_.insert(tally, {line.paint});
    add(tally->now, line.weight, sign);
  }

  void apply(const Change& change) {
    Line& line = lines_[change.line];
    count(line, -1);
    line.paint = change.paint;
    count(line, 1);
  }

  void advance(double share) {
    for (Tally& tally : tallies_) add(tally.sums, tally.now, share);
  }

  /// Absent where the plain samples stand.
  std::optional<Mixture> mixture(int component) {
    const int axis = component % 3;
    bool curved = false;
    int present = 0;
    ingredients_.clear();
    for (const Tally& tally : tallies_) {
      if (tally.sums.share < 1e-9) continue;
      ++present;
      const auto& [substance, kind] = setting_.paints[tally.paint];
      if (kind == Paint::unmixed) return std::nullopt;
      if (kind == Paint::metal) continue;
      curved = curved || kind == Paint::curved;
      const Constants constants = is_electric(component)
                                      ? Constants{substance.permittivity[axis], substance.conductivity[axis]}
                                      : Constants{substance.permeability[axis], substance.magnetic_conductivity[axis]};
      ingredients_.push_back({constants, tally.sums.share, tally.sums.line_share, tally.sums.gradient});
    }
    return curved && present > 1 ? std::optional(mix(ingredients_, axis)) : std::nullopt;
  }

  const Setting& setting_;
  std::vector<FinePlane> planes_;  ///< Of the three half cells from that below the node.
  int k_;
  double margin_ = setting_.grid.nudge();
  std::vector<Change> changes_;
  std::size_t next_ = 0;  ///< Of the changes.
  std::vector<Line> lines_;
  std::vector<Tally> tallies_;
  std::vector<Ingredient> ingredients_;
};

std::vector<MixedRun> smooth_plane(const Setting& setting, int k) {
  const FineAxis& fine = setting.axes[2];
  const auto zs = std::span(fine.places).subspan(fine.first(k, false), 3Z * fine.per_half);
  std::vector<Layer> layers{setting.layers[0]};
  std::optional<Box> curved;
  for (const Layer& layer : std::span(setting.layers).subspan(1)) {
    const Box& box = layer.body->bounds;
    if (box.to[2] < zs.front() || box.from[2] > zs.back()) continue;
    layers.push_back(layer);
    if (setting.paints[layer.paint].kind == Paint::curved) curved = hull(curved.value_or(box), box);
  }
  if (!curved) return {};
  const YeeAxis& across = setting.grid[1];
  const int first = curved->from[1] <= across.lines[across.first + 1] ? 0 : across.cell_of(curved->from[1]);
  const int last =
      curved->to[1] >= across.lines[across.last - 1] ? across.nodes() - 1 : across.cell_of(curved->to[1]) + 1;
  std::vector<FinePlane> planes;
  for (const double z : zs)
    planes.emplace_back(setting, layers, 2 * first * fine.per_half, (2 * last + 3) * fine.per_half, z);
  Sweeper sweeper(setting, std::move(planes), k);
  std::vector<MixedRun> runs;
  for (int j = first; j <= last; ++j) {
    for (int component = 0; component < setting.components; ++component) sweeper.add_row(j, component, runs);
  }
  return runs;
}

/// A mean is no guide to a conductor, whose field ends at its surface, or to constants that vary.
Paint::Kind kind_of(const Body& body, const Substance& substance, double frequency) {
  if (body.metal) return Paint::metal;
  const double displacement = 2 * pi * frequency * vacuum_permittivity * std::ranges::min(substance.permittivity);
  if (body.material->weights || std::ranges::max(body.material->conductivity) > 10 * displacement)
    return Paint::unmixed;
  return is_curved(body.geometry) ? Paint::curved : Paint::plain;
}

/// Small bodies need finer lines for the same accuracy, and can afford them.
int lines_per_half_cell(const YeeGrid& grid, const Box& curved) {
  const auto cells = [&](int axis) {
    return grid[axis].cell_of(curved.to[axis]) - grid[axis].cell_of(curved.from[axis]) + 1;
  };
  return std::clamp(static_cast<int>(200 / std::sqrt(1.0 * cells(1) * cells(2))), 2, 4);
}

}  // namespace

void smooth_curved_surfaces(const Model& model, const YeeGrid& grid, const Scene& scene,
                            const std::vector<Substance>& substances, NodeMap<Substance>& map, int threads) {
  const std::optional<LossBand> band = loss_band(model);
  Setting setting{grid};
  Pool<Paint> paints;
  std::optional<Box> curved;
  bool differ = false;
  for (std::size_t number = 0; number < scene.bodies.size(); ++number) {
    const Body& body = scene.bodies[number];
    if (!body.is_volume() || body.thin_wire) continue;
    const Substance& substance = substances[number];
    const Paint::Kind kind = kind_of(body, substance, band ? band->to : 0);
    setting.layers.push_back({&body, paints.add({substance, kind})});
    if (kind == Paint::curved) curved = hull(curved.value_or(body.bounds), body.bounds);
    if (kind == Paint::metal) continue;
    differ = differ || substance != substances[0];
    if (substance.permeability != substances[0].permeability ||
        std::ranges::max(body.material->magnetic_conductivity) > 0 || !body.material->magnetic_lorentz.empty())
      setting.components = component_count;
  }
  if (!curved || !differ) return;
  setting.paints = std::move(paints).release();
  for (int axis = 0; axis < 3; ++axis)
    setting.axes.emplace_back(grid[axis], lines_per_half_cell(grid, *curved), grid.nudge());
  const auto planes = make_each(grid[2].nodes(), threads, [&](int k) { return smooth_plane(setting, k); });
  settle_mixtures(grid, planes, map, threads);
}

}  // namespace fieldfare::fdtd
