#include "fdtd/board.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::bench {
namespace {

constexpr double fine_cell = 0.5e-3;
constexpr int absorber_cells = 8;
constexpr int substrate_cells = 4;

/// Fine in the middle, and twice as coarse from a dozen cells away.
std::vector<double> graded_lines(int count) {
  std::vector<double> lines{0};
  for (int i = 1; i < count; ++i) {
    const int from_middle = std::abs(i - count / 2);
    lines.push_back(lines.back() + fine_cell * std::min(2.0, std::pow(1.1, std::max(0, from_middle - 5))));
  }
  return lines;
}

Signal gaussian_pulse() {
  constexpr double peak_time = 9 / (2 * pi * pulse_frequency);
  const auto value = [](double time) {
    const double phase = 2 * pi * pulse_frequency * (time - peak_time);
    return std::cos(phase) * std::exp(-phase * phase / 9);
  };
  return {value, 2 * pulse_frequency, 2 * peak_time};
}

/// Draws on grid nodes.
class Drawing {
 public:
  Drawing(const Board& board, Model& model)
      : lines_(board.lines),
        model_(model),
        ground_(lines_[2] / 2 - substrate_cells / 2),
        top_(ground_ + substrate_cells),
        feed_{lines_[0] / 2 - 1, lines_[1] / 2} {}

  void add_patch() {
    model_.materials["substrate"] = {.permittivity = {3.66, 3.66, 3.66}, .conductivity = {0.002, 0.002, 0.002}};
    model_.shapes = {{"substrate", "substrate", centred(0.6, ground_, top_)},
                     {"ground", "pec", centred(0.6, ground_, ground_)},
                     {"patch", "pec", centred(0.3, top_, top_)}};
  }

  void add_port() {
    const Box gap = upright(feed_[0], feed_[1]);
    model_.elements.push_back({.name = "load", .box = gap, .resistance = 50});
    add_source("port", gap);
    const Int3 middle{feed_[0], feed_[1], ground_ + substrate_cells / 2};
    model_.time_domain.probes.push_back({"port_current", ProbeKind::current, box(middle, middle)});
  }

  void add_corners() {
    constexpr int in = absorber_cells + 1;
    const Int3 far{lines_[0] - 1 - in, lines_[1] - 1 - in, lines_[2] - 1 - in};
    add_source("lower_corner", box({in, in, in}, {in, in, in + 1}));
    add_source("upper_corner", box({far[0], far[1], far[2] - 1}, far));
  }

  void add_far_field_box() {
    Timing timing;
    for (int i = 1; i <= 20; ++i) timing.frequencies.push_back(pulse_frequency * i / 20);
    for (int face = 0; face < 6; ++face) {
      Box side = near_walls();
      (face < 3 ? side.to : side.from)[face % 3] = (face < 3 ? side.from : side.to)[face % 3];
      for (const DumpQuantity quantity : {DumpQuantity::e, DumpQuantity::h}) {
        const std::string name = "side" + std::to_string(model_.time_domain.dumps.size());
        model_.time_domain.dumps.push_back({name, side, quantity, DumpPoints::nodes, DumpFormat::hdf5_v2});
        model_.time_domain.dumps.back().timing = timing;
      }
    }
  }

  void make_metal_foil() {
    model_.materials["copper"] = {.conductivity = {5.8e7, 5.8e7, 5.8e7}};
    for (Shape& shape : model_.shapes) {
      if (shape.material == "pec") shape.material = "copper", shape.sheet_thickness = 35e-6;
    }
  }

  void make_substrate_dispersive(int poles) {
    for (double time = 3e-11; poles-- > 0; time *= 10)
      model_.materials["substrate"].debye.push_back({{0.4, 0.4, 0.4}, {time, time, time}});
    constexpr double share = 0.8;
    const double area = share * share * (lines_[0] - 2 * absorber_cells) * (lines_[1] - 2 * absorber_cells);
    const double tenth = 0.1 * lines_[0] * lines_[1] * lines_[2];
    model_.shapes.front().geometry = centred(share, top_ - static_cast<int>(std::ceil(tenth / area)), top_);
  }

  void add_plane_wave() {
    model_.plane_waves.push_back({"wave", {0.8, 0.6, 0}, {0, 0, 1}, near_walls(), pulse_frequency});
    const auto tone = [](double time) { return std::sin(2 * pi * pulse_frequency * time); };
    model_.time_domain.signal = {tone, 2 * pulse_frequency};
  }

  void add_parts(int count) {
    std::mt19937 engine(1);
    const Box area = centred(0.55, top_, top_);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(engine); };
    for (int i = 1; i < count; ++i) {
      const double x = between(area.from[0], area.to[0]), y = between(area.from[1], area.to[1]), z = area.to[2];
      const double size = between(2, 8) * fine_cell;
      if (std::hypot(x - point({feed_[0], 0, 0})[0], y - point({0, feed_[1], 0})[1]) < 8 * fine_cell) {
        --i;  // It would short the port.
      } else if (i % 3 == 0) {
        add_metal(Box{{x, y, z}, {x + 10 * size, y + size, z}});
      } else if (i % 3 == 1) {
        add_metal(Polygon{.at = z, .points = {{x, y}, {x + 3 * size, y + size}, {x + size, y + 3 * size}}});
      } else {
        add_metal(Cylinder{{x, y, point({0, 0, ground_})[2]}, {x, y, z}, size / 2});
      }
    }
    const Box via = upright(feed_[0] + 3, feed_[1]);
    add_metal(Cylinder{via.from, via.to, fine_cell});
    model_.time_domain.probes.push_back({"via", ProbeKind::voltage, via});
  }

 private:
  [[nodiscard]] Vec3 point(const Int3& node) const {
    const auto& lines = model_.grid.lines;
    return {lines[0][node[0]], lines[1][node[1]], lines[2][node[2]]};
  }
  [[nodiscard]] Box box(const Int3& from, const Int3& to) const { return {point(from), point(to)}; }
  [[nodiscard]] Box upright(int x, int y) const { return box({x, y, ground_}, {x, y, top_}); }

  [[nodiscard]] Box near_walls() const {
    constexpr int in = absorber_cells + 3;
    return box({in, in, in}, {lines_[0] - 1 - in, lines_[1] - 1 - in, lines_[2] - 1 - in});
  }

  /// Takes that share of the lines between the absorbers, along x and y.
  [[nodiscard]] Box centred(double share, int from_z, int to_z) const {
    const auto half = [&](int axis) {
      return std::max(2, static_cast<int>(share * (lines_[axis] / 2.0 - absorber_cells)));
    };
    return box({lines_[0] / 2 - half(0), lines_[1] / 2 - half(1), from_z},
               {lines_[0] / 2 + half(0), lines_[1] / 2 + half(1), to_z});
  }

  void add_metal(const Geometry& geometry) { model_.shapes.push_back({"part", "pec", geometry}); }

  void add_source(const std::string& name, const Box& gap) {
    model_.time_domain.sources.push_back({.name = name + "_source", .region = gap, .amplitude = {0, 0, 1}});
    model_.time_domain.probes.push_back({name + "_voltage", ProbeKind::voltage, gap});
  }

  Int3 lines_;
  Model& model_;
  int ground_;
  int top_;
  std::array<int, 2> feed_;
};

}  // namespace

Model board_model(const Board& board, Index steps) {
  Model model{.study = {.kind = StudyKind::transient, .method = Method::fdtd, .steps = steps}};
  model.time_domain.signal = gaussian_pulse();
  model.time_domain.conventions = {.timestep_rule = TimestepRule::openems,
                                   .walls_inside_grid = true,
                                   .strict_conductors = false,
                                   .elements_replace_material = true,
                                   .dispersion_at_midpoints = true};
  Box& domain = model.domain.box.emplace();
  for (int axis = 0; axis < 3; ++axis) {
    model.grid.lines[axis] = graded_lines(board.lines[axis]);
    domain.to[axis] = model.grid.lines[axis].back();
    model.domain.walls[axis].fill({board.walls, absorber_cells});
  }
  Drawing drawing(board, model);
  drawing.add_patch();
  drawing.add_port();
  drawing.add_corners();
  if (board.parts > 0) drawing.add_parts(board.parts);
  if (board.feature == Feature::far_field) drawing.add_far_field_box();
  if (board.feature == Feature::sheets) drawing.make_metal_foil();
  if (board.feature == Feature::one_pole) drawing.make_substrate_dispersive(1);
  if (board.feature == Feature::two_poles) drawing.make_substrate_dispersive(2);
  if (board.feature == Feature::plane_wave) drawing.add_plane_wave();
  return model;
}

}  // namespace fieldfare::bench
