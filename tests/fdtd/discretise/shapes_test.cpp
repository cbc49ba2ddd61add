#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/node_map.hpp"
#include "support/messages.hpp"
#include "support/random_geometry.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace rig;
using testing::refusal;
using testing::says;

Model random_model(unsigned seed) {
  std::mt19937 random(seed);
  Model model = empty_box({1, 1, 1}, WallKind::pec);
  use_openems_conventions(model);
  model.grid.lines = {uneven_lines(11, random), uneven_lines(9, random), uneven_lines(10, random)};
  const auto triple = [&](double low, double high) {
    std::uniform_real_distribution value(low, high);
    return Vec3{value(random), value(random), value(random)};
  };
  for (int number = 0; number < 8; ++number) {
    const std::string name = random() % 3 == 0 ? "pec" : std::to_string(number);
    model.materials.try_emplace(name, Material{triple(1, 9), triple(1, 3), triple(0, 5)});
    model.shapes.push_back({"", name, testing::random_geometry(random, 10 * mm)});
  }
  return model;
}

/// The rules of averaging, asked of every shape for one edge at a time.
struct PlainRasteriser {
  const Model& model;

  [[nodiscard]] const Material& winner(const Vec3& at, bool with_metal) const {
    for (auto shape = model.shapes.rbegin(); shape != model.shapes.rend(); ++shape) {
      const Material& material = model.materials.at(shape->material);
      if ((with_metal || !material.perfect_conductor) && testing::contains(shape->geometry, at)) return material;
    }
    return model.materials.at("vacuum");
  }

  /// From a line to the next below or above, signed; zero beyond the grid.
  [[nodiscard]] double step(const Int3& node, int axis, int side) const {
    const std::vector<double>& lines = model.grid.lines[axis];
    return node[axis] + side < 0 ? 0 : lines[node[axis] + side] - lines[node[axis]];
  }

  [[nodiscard]] Vec3 place(const Int3& node) const {
    return {model.grid.lines[0][node[0]], model.grid.lines[1][node[1]], model.grid.lines[2][node[2]]};
  }

  [[nodiscard]] Response electric_response(const Int3& node, int axis, double timestep) const {
    Vec3 middle = place(node);
    middle[axis] += step(node, axis, 1) / 2;
    if (winner(middle, true).perfect_conductor) return {1, 0};
    const int p = next_axis(axis);
    const int q = next_axis(axis, 2);
    double area = 0;
    double capacity = 0;
    double conductance = 0;
    for (const double along_p : {step(node, p, -1), step(node, p, 1)}) {
      for (const double along_q : {step(node, q, -1), step(node, q, 1)}) {
        Vec3 sample = middle;
        sample[p] += along_p / 4;
        sample[q] += along_q / 4;
        area += std::abs(along_p * along_q);
        capacity += std::abs(along_p * along_q) * winner(sample, false).permittivity[axis];
        conductance += std::abs(along_p * along_q) * winner(sample, false).conductivity[axis];
      }
    }
    const double half_loss = conductance * timestep / (2 * vacuum_permittivity * capacity);
    return {2 * half_loss / (1 + half_loss), area / capacity / (1 + half_loss)};
  }

  [[nodiscard]] double magnetic_gain(const Int3& node, int axis) const {
    Vec3 centre = place(node);
    for (const int across : {next_axis(axis), next_axis(axis, 2)}) centre[across] += step(node, across, 1) / 2;
    double length = 0;
    double reluctance = 0;
    for (const double along : {step(node, axis, -1), step(node, axis, 1)}) {
      Vec3 sample = centre;
      sample[axis] += along / 4;
      length += std::abs(along);
      reluctance += std::abs(along) / winner(sample, false).permeability[axis];
    }
    return reluctance / length;
  }
};

TEST_CASE("every edge gets what a test of each sample against each shape gives it") {
  const Model model = random_model(GENERATE(range(0U, 25U)));
  const Scheme scheme = discretise(model, 2).scheme;
  const PlainRasteriser plain{model};
  double worst = 0;
  NodeBox{{}, {10, 8, 9}}.for_each([&](const Int3& node) {
    const Medium& medium = medium_at(scheme, node);
    for (int axis = 0; axis < 3; ++axis) {
      const Response expected = plain.electric_response(node, axis, scheme.timestep);
      worst = std::max({worst, std::abs(medium[axis].gain - expected.gain), std::abs(medium[axis].loss - expected.loss),
                        std::abs(medium[magnetic(axis)].gain - plain.magnetic_gain(node, axis))});
    }
  });
  CHECK(worst < 1e-9);  // The weights are rounded to 6e-11.
}

TEST_CASE("the scheme does not depend on the threads") {
  const Model model = random_model(GENERATE(range(0U, 5U)));
  const Scheme one = discretise(model, 1).scheme;
  const Scheme many = discretise(model, 5).scheme;
  CHECK(one.timestep == many.timestep);
  CHECK((one.media.media == many.media.media && one.media.rows == many.media.rows &&
         one.media.row_of == many.media.row_of));
}

TEST_CASE("uniform space is one plain medium, whatever its cells and walls") {
  std::mt19937 random(1);
  Model model = empty_box({6, 7, 8}, GENERATE(WallKind::open, WallKind::pec, WallKind::pmc, WallKind::mur));
  model.grid.lines[1] = uneven_lines(7, random);
  CHECK(discretise(model, 1).scheme.media.media == std::vector{Medium{}});
  model.materials["glass"] = isotropic(4.3, 1.1, 0.01);
  model.shapes = {{"", "glass", box({0, 0, 0}, {6, 7, 8})}};
  CHECK(discretise(model, 1).scheme.media.media.size() == 1);
}

TEST_CASE("there is no cap on the number of materials") {
  Model plain = empty_box({42, 42, 42}, WallKind::pec);
  plain.dipoles = {{.at = point(21, 21, 36), .direction = {1, 1, 1}}};
  plain.monitors = {{.name = "top", .at = point(25, 20, 40)}};
  plain.time_domain.timestep = 2e-12;
  // Each cell gets a material of its own. An index that wrapped round would give the top those of the bottom.
  Model many = plain;
  NodeBox{{}, {41, 41, 41}}.for_each([&](const Int3& cell) {
    const std::string name = std::to_string(many.shapes.size());
    many.materials[name] = isotropic((cell[2] < 21 ? 2 : 4) + 1e-8 * static_cast<double>(many.shapes.size()));
    many.shapes.push_back(
        {"", name, Box{point(cell[0], cell[1], cell[2]), point(cell[0] + 1, cell[1] + 1, cell[2] + 1)}});
  });
  plain.materials["bottom"] = isotropic(2);
  plain.materials["top"] = isotropic(4);
  plain.shapes = {{"", "bottom", box({0, 0, 0}, {42, 42, 21})}, {"", "top", box({0, 0, 21}, {42, 42, 42})}};
  const auto field = [](const Discretisation& result) {
    return run(result, 80, result.dipoles[0], monocycle(60e9))[0].samples;
  };
  const Discretisation result = discretise(many, 2);
  CHECK(result.scheme.media.media.size() > 70000);
  CHECK(mismatch(field(result), field(discretise(plain, 1))) < 5e-3);  // The constants differ by up to 2e-4.
}

Model with_shapes(std::vector<Shape> shapes, WallKind walls = WallKind::pec) {
  Model model = empty_box({10, 10, 10}, walls);
  model.materials["glass"] = isotropic(4);
  model.shapes = std::move(shapes);
  return model;
}

/// Whether Ex is metal at each node along y, as text.
std::string metal_across(const Model& model, int i, int k) {
  const Scheme scheme = discretise(model, 1).scheme;
  std::string text;
  for (int j = 0; j < scheme.nodes(1); ++j) text += is_metal(scheme, {i, j, k}, electric(0)) ? '#' : '.';
  return text;
}

TEST_CASE("a sheet survives on the face of a later volume, and is cut by what crosses it or lies in it") {
  const Shape sheet{"", "pec", box({1, 1, 5}, {9, 9, 5})};
  const auto after = [&](std::vector<Shape> later) {
    later.insert(later.begin(), sheet);
    return metal_across(with_shapes(later), 4, 5);
  };
  CHECK(after({{"", "glass", box({0, 0, 2}, {10, 10, 5})}, {"", "glass", box({0, 0, 5}, {10, 10, 7})}}) ==
        ".#########.");
  CHECK(after({{"", "glass", box({0, 3, 4}, {10, 7, 6})}}) == ".###...###.");
  CHECK(after({{"", "vacuum", box({0, 3, 5}, {10, 7, 5})}}) == ".###...###.");
  CHECK(after({{"", "glass", box({0, 3, 4}, {10, 5, 6})}, {"", "vacuum", box({0, 5, 4}, {10, 7, 6})}}) ==
        ".###...###.");
  CHECK(after({{"", "vacuum", box({0, 1, 5}, {10, 4, 5})}}) == "....######.");
  // A step in a prism's side is a face too.
  const Polygon step{
      0,
      0,
      10 * mm,
      {{0, 2 * mm}, {10 * mm, 2 * mm}, {10 * mm, 8 * mm}, {7 * mm, 8 * mm}, {7 * mm, 5 * mm}, {0, 5 * mm}}};
  CHECK(after({{"", "glass", step}}) == ".#######...");
  // So is that of a film too thin for the grid.
  CHECK(after({{"", "glass", box({0, 0, 5}, {10, 10, 5.02})}}) == ".#########.");
}

TEST_CASE("a metal volume keeps its faces, and a bore flush with them leaves no membrane") {
  const Shape block{"", "pec", box({1, 1, 3}, {9, 9, 7})};
  CHECK(metal_across(with_shapes({block, {"", "glass", box({0, 0, 0}, {10, 10, 3})}}), 4, 3) == ".#########.");
  const Model bored = with_shapes({block, {"", "vacuum", Cylinder{point(4.5, 5, 3), point(4.5, 5, 7), 2 * mm}}});
  for (const int k : {3, 5, 7}) CHECK(metal_across(bored, 4, k) == ".###...###.");
  CHECK(medium_at(discretise(bored, 1).scheme, {2, 2, 5})[magnetic(0)] == Response{});
}

TEST_CASE("what touches an open face continues straight through the absorber, and nothing else does") {
  const Model model = with_shapes({{"", "glass", box({0, 0, 0}, {10, 10, 4})},
                                   {"", "pec", box({0, 4, 4}, {9.4, 6, 4})},
                                   {"", "glass", box({10, 0, 6}, {15, 10, 10})}},
                                  WallKind::open);
  const Scheme scheme = discretise(model, 1).scheme;
  CHECK(scheme.shape() == Int3{27, 27, 27});
  CHECK(is_metal(scheme, {0, 13, 12}, electric(0)));
  CHECK(is_metal(scheme, {3, 13, 12}, electric(1)));
  CHECK_FALSE(is_metal(scheme, {20, 13, 12}, electric(0)));
  CHECK(medium_at(scheme, {25, 1, 1})[0].gain == 0.25);
  CHECK(medium_at(scheme, {20, 13, 16}) == Medium{});
}

TEST_CASE("a sheet near a line snaps to it") {
  const auto at = [](double z) { return with_shapes({{"patch", "pec", box({1, 2.01, z}, {9, 7.99, z})}}); };
  for (const double z : {5 + 1e-12, 4.99, 5.15}) CHECK(metal_across(at(z), 4, 5) == "..#######..");
  CHECK(discretise(at(4.99), 1).warnings.empty());
  CHECK(has_warning(discretise(at(5.15), 1), "conductor-moved"));

  Model foreign = at(5.000001);
  use_openems_conventions(foreign);
  CHECK(metal_across(foreign, 4, 5) == "...#####...");  // Only what would vanish is moved.
}

TEST_CASE("a conductor that leaves no edge is named") {
  const Geometry lost =
      GENERATE(Geometry{box({1, 1, 5.3}, {9, 9, 5.3})}, Geometry{Sphere{point(2.5, 2.5, 2.5), 0.4 * mm}},
               Geometry{box({1, 1, 15}, {9, 9, 16})}, Geometry{box({5.3, 5, 1}, {5.3, 5, 8})});
  Model model = with_shapes({{"stray", "pec", lost, {"model.toml", 7, "shapes[0]"}}});
  CHECK_THAT(refusal([&] { discretise(model, 1); }), says("model.toml:7: shapes[0]: the conductor \"stray\""));
  use_openems_conventions(model);
  CHECK(has_warning(discretise(model, 1), "conductor-lost"));
}

TEST_CASE("a plate between lines is lost even if edges pierce it, and so is a buried one") {
  const auto fault = [](std::vector<Shape> shapes) {
    return refusal([&] { discretise(with_shapes(std::move(shapes)), 1); });
  };
  CHECK_THAT(fault({{"", "pec", box({1, 1, 5.4}, {9, 9, 5.6})}}), says("is lost from the grid"));
  CHECK_THAT(fault({{"", "pec", box({2, 2, 5}, {8, 8, 5})}, {"", "glass", box({1, 1, 1}, {9, 9, 9})}}),
             says("takes its place"));
}

TEST_CASE("shapes that the grid cannot honour are told of") {
  const auto warns = [](const Model& model, const char* code) { return has_warning(discretise(model, 1), code); };
  CHECK(warns(with_shapes({{"", "glass", box({1, 1, 5.3}, {9, 9, 5.4})}}), "shape-lost"));
  CHECK(warns(with_shapes({{"", "glass", box({1, 1, 5}, {9, 9, 5})}}), "shape-lost"));
  CHECK(
      warns(with_shapes({{"", "pec", box({1, 1, 5}, {9, 9, 5})}, {"slot", "vacuum", box({2, 4.25, 5}, {8, 4.45, 5})}}),
            "shape-lost"));
  Model drilled = with_shapes({{"", "pec", box({1, 1, 3}, {9, 9, 7})}, {"drill", "", box({4, 4, 5}, {6, 6, 5})}});
  drilled.shapes[0].subtract = {"drill"};
  CHECK(warns(drilled, "subtract-idle"));
}

}  // namespace
}  // namespace fieldfare::fdtd
