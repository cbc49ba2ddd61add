#include "fieldfare/kernels/poisson/poisson.hpp"

#include <numeric>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/kernels/poisson/solver.hpp"
#include "kernels/fft/schedules.hpp"

namespace fieldfare::kernels {
namespace {

using namespace testing;
using enum Wall;
using Field = std::vector<double>;

const std::array<Walls, 5> all_walls{{periodic, dirichlet, neumann, {dirichlet, neumann}, {neumann, dirichlet}}};
constexpr int unstretched = -1;

/// Cells that fill 0 to `length`. A stretched axis has smooth widths that vary threefold, and join up round its ends.
PoissonAxis make_axis(Index cells, double length, Walls walls, bool stretched) {
  if (!stretched) return {cells, length / cells, walls};
  const auto face = [&](Index k) {
    return length * (static_cast<double>(k) / cells + std::sin(2 * pi * k / cells + 1) / (4 * pi));
  };
  Field widths(cells);
  for (Index k = 0; k < cells; ++k) widths[k] = face(k + 1) - face(k);
  return {widths, walls};
}

constexpr Vec3 box{1.0, 1.5, 0.75};

PoissonGrid make_grid(Extents cells, const std::array<Walls, 3>& walls, int stretched = unstretched) {
  PoissonGrid grid;
  for (int axis = 0; axis < 3; ++axis) grid[axis] = make_axis(cells[axis], box[axis], walls[axis], axis == stretched);
  return grid;
}

/// Mix 0 to 124.
std::array<Walls, 3> mix_of_walls(int mix) { return {all_walls[mix % 5], all_walls[mix / 5 % 5], all_walls[mix / 25]}; }

/// The value of `of(cell)` in each cell.
template <class Function>
Field on_cells(const PoissonGrid& grid, const Function& of) {
  Field field;
  for (Index k = 0; k < std::ssize(grid[2].widths); ++k) {
    for (Index j = 0; j < std::ssize(grid[1].widths); ++j) {
      for (Index i = 0; i < std::ssize(grid[0].widths); ++i) field.push_back(of(Extents{i, j, k}));
    }
  }
  return field;
}

bool has_no_ground(const PoissonGrid& grid) {
  return std::ranges::all_of(
      grid, [](const auto& axis) { return axis.walls.low != dirichlet && axis.walls.high != dirichlet; });
}

/// Takes out the mean over the volume, if the grid cannot tell it.
Field centred(const PoissonGrid& grid, Field field) {
  if (!has_no_ground(grid)) return field;
  const Field volumes =
      on_cells(grid, [&](Extents at) { return grid[0].widths[at[0]] * grid[1].widths[at[1]] * grid[2].widths[at[2]]; });
  const double mean = std::inner_product(field.begin(), field.end(), volumes.begin(), 0.0) /
                      std::reduce(volumes.begin(), volumes.end());
  for (double& value : field) value -= mean;
  return field;
}

/// The textbook stencil, with a ghost cell beyond each wall.
Field laplacian(const PoissonGrid& grid, const Field& u) {
  const auto value = [&](Extents at) {
    return u[at[0] + grid[0].widths.size() * (at[1] + grid[1].widths.size() * at[2])];
  };
  return on_cells(grid, [&](Extents at) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto& [widths, walls] = grid[axis];
      for (const int side : {-1, 1}) {
        Extents next = at;
        next[axis] = (at[axis] + side + std::ssize(widths)) % std::ssize(widths);
        const Wall wall = next[axis] == at[axis] + side ? periodic : side < 0 ? walls.low : walls.high;
        if (wall != periodic) next = at;
        const double beyond = wall == dirichlet ? -value(at) : value(next), width = widths[at[axis]];
        sum += (beyond - value(at)) / (width * (width + widths[next[axis]]) / 2);
      }
    }
    return sum;
  });
}

/// Solves for the Laplacian of noise, plus a mean that must be ignored.
template <class Real>
void check_recovery(Extents cells, int mix, int stretched) {
  CAPTURE(sizeof(Real), cells, mix, stretched);
  const PoissonGrid grid = make_grid(cells, mix_of_walls(mix), stretched);
  const Field expected = centred(grid, random_values<double>(cells[0] * cells[1] * cells[2]));
  std::vector<Real> f;
  for (const double value : laplacian(grid, expected))
    f.push_back(static_cast<Real>(value + (has_no_ground(grid) ? 3 : 0)));
  // Rounding of the largest eigenvalue's order is noise, so only one part in sqrt(size) falls on the lowest mode. That
  // mode is at least a quarter wave long.
  double largest = 3;
  for (const PoissonAxis& axis : grid) largest += 4 / std::pow(std::ranges::min(axis.widths), 2);
  const double most_ulps = 10 + 4 * largest / std::pow(pi / 2 / box[1], 2) / std::sqrt(f.size());
  on_every_schedule<Real>([&]<class Launcher>(Stream& stream, const fft::Schedule<Launcher>& schedule) {
    const poisson::Solver<Real, Launcher> solver(stream, schedule, grid);
    Buffer<Real> right_side(stream, f), u = poisoned<Real>(stream, right_side.size());
    const bool in_place = mix % 2 == 1;
    solver.apply_inverse(stream, right_side.data(), (in_place ? right_side : u).data());
    CHECK(error_in_ulps(to_host(in_place ? right_side : u), expected) < most_ulps);
    if (!in_place) CHECK(error_in_ulps(to_host(right_side), f) == 0);
  });
}

void check_both_precisions(Extents cells, int mix, int stretched = unstretched) {
  check_recovery<double>(cells, mix, stretched);
  check_recovery<float>(cells, mix, stretched);
}

/// The root mean square error against a product of the lowest waves that fit the walls.
double manufactured_error(Stream& stream, Index n, int mix, int stretched) {
  const PoissonGrid grid = make_grid({n, n, n}, mix_of_walls(mix), stretched);
  std::array<Field, 3> waves;
  double eigenvalue = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& [widths, walls] = grid[axis];
    const double wavenumber = (walls.low == periodic ? 2 * pi : walls.low == walls.high ? pi : pi / 2) / box[axis];
    const double phase = walls.low == periodic ? 1 : walls.low == neumann ? pi / 2 : 0;
    for (double face = 0; const double width : widths) {
      waves[axis].push_back(std::sin(wavenumber * (face + width / 2) + phase));
      face += width;
    }
    eigenvalue -= wavenumber * wavenumber;
  }
  const Field exact = on_cells(grid, [&](Extents at) { return waves[0][at[0]] * waves[1][at[1]] * waves[2][at[2]]; });
  Field f = exact;
  for (double& value : f) value *= eigenvalue;
  const Buffer<double> right_side(stream, f);
  Buffer<double> u(stream, right_side.size(), unset);
  Poisson<double>(stream, grid).solve(stream, right_side.view(), u.view());
  const Field found = to_host(u);
  double error = 0;
  for (std::size_t i = 0; i < found.size(); ++i) error += std::pow(found[i] - exact[i], 2);
  return std::sqrt(error / static_cast<double>(found.size()));
}

TEST_CASE("every mix of walls converges at second order, with any axis stretched", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  for (int mix = 0; mix < 125; ++mix) {
    for (const int stretched : {unstretched, 0, 1, 2}) {
      CAPTURE(mix, stretched);
      const double coarse = manufactured_error(stream, 12, mix, stretched),
                   fine = manufactured_error(stream, 24, mix, stretched);
      CHECK(fine < 1.3e-2);  // (k h)^2 / 12, for the shortest wave in the widest cells.
      CHECK_THAT(std::log2(coarse / fine), WithinAbs(2.0, 0.1));
    }
  }
}

TEST_CASE("the stencil is inverted for every mix of walls, on seeded random grids", "[card]") {
  std::mt19937 random(3);
  const auto extent = [&] { return static_cast<Index>(1 + random() % 11); };
  for (int mix = 0; mix < 125; ++mix)
    check_both_precisions({extent(), extent(), extent()}, mix, static_cast<int>(random() % 5) - 2);
}

TEST_CASE("the stencil is inverted for each kind of stage along each axis", "[card]") {
  const int walls = GENERATE(range(0, 5)), mix = 31 * walls;
  for (const Index n : {1, 2, 8, 16, 17, 33, 40, 128, 160}) {
    check_both_precisions({n, 3, 2}, mix);
    check_both_precisions({3, n, 2}, mix);
    check_both_precisions({2, 3, n}, mix);
  }
  for (const Index n : {2, 16, 17, 18, 40}) check_both_precisions({5, 2, n}, mix, 2);
}

TEST_CASE("the stencil is inverted through a pipeline of planes, and along long lines", "[card]") {
  const int mix = GENERATE(0, 62, 7);
  check_both_precisions({64, 16, 7}, mix);
  check_both_precisions({33, 7, 15}, mix, 1);
  check_recovery<double>({2048, 1, 2}, mix, unstretched);
  check_recovery<double>({1, 2, 1280}, mix, unstretched);
}

TEST_CASE("a right side with no solution is refused, and one with a solution is not", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const int stretched = GENERATE(as<int>(), unstretched, 0, 2);
  const bool in_place = GENERATE(false, true);
  const PoissonGrid grid = make_grid({24, 20, 16}, {periodic, neumann, neumann}, stretched);
  Poisson<float> poisson(stream, grid);
  REQUIRE(poisson.is_singular());
  const auto is_refused = [&](const Field& field) {
    const std::vector<float> f(field.begin(), field.end());
    Buffer<float> right_side(stream, f), u(stream, std::ssize(f));
    try {
      poisson.solve(stream, right_side.view(), (in_place ? right_side : u).view());
    } catch (const NoSolution&) {
      CHECK(std::memcmp(to_host(right_side).data(), f.data(), f.size() * sizeof(float)) == 0);
      return true;
    }
    return false;
  };
  const Field noise = centred(grid, random_values<double>(Index{24} * 20 * 16));
  Field charges(noise.size()), offset = noise;
  for (double& value : offset) value += 1e-3;
  CHECK_FALSE(is_refused(noise));
  CHECK(is_refused(offset));
  CHECK_FALSE(is_refused(charges));
  charges[5001] = 1e-12;
  CHECK(is_refused(charges));
  charges[5001 - 24] = -1e-12;  // In a cell of the same volume.
  CHECK_FALSE(is_refused(charges));
  for (const double fault : {infinite, std::numeric_limits<double>::quiet_NaN()}) {
    charges[77] = fault;
    CHECK(is_refused(charges));
  }
}

TEST_CASE("passes over pieces of a grid give the whole solution", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const Index nx = GENERATE(6, 7), ny = 5, nz = 4;
  const Poisson<double> poisson(
      stream, make_grid({nx, ny, nz}, {periodic, neumann, neumann}, GENERATE(as<int>(), unstretched, 2)));
  const Index row = poisson.mode_row_size();
  const Buffer<double> f(stream, random_values<double>(nx * ny * nz));
  Buffer<double> whole(stream, f.size()), u(stream, f.size()), modes(stream, row * ny * nz), rows(stream, row * nz);
  poisson.apply_inverse(stream, f.view(), whole.view());

  for (Index z = 0; z < nz; ++z)
    poisson.to_modes(stream, {f.data() + z * nx * ny, nx * ny}, {modes.data() + z * row * ny, row * ny});
  for (Index y = 0; y < ny; ++y) {
    const Index bytes = row * Index{sizeof(double)};
    for (Index z = 0; z < nz; ++z) stream.copy(rows.data() + z * row, modes.data() + (y + z * ny) * row, bytes);
    poisson.solve_modes(stream, y, rows.view());
    for (Index z = 0; z < nz; ++z) stream.copy(modes.data() + (y + z * ny) * row, rows.data() + z * row, bytes);
  }
  poisson.from_modes(stream, modes.view(), u.view());
  CHECK(error_in_ulps(to_host(u), to_host(whole)) < 4);  // The same arithmetic, at most contracted differently.

  CHECK_THROWS_AS(poisson.solve_modes(stream, 1, modes.view()), std::invalid_argument);
  CHECK_THROWS_AS(poisson.to_modes(stream, f.view(), rows.view()), std::invalid_argument);
}

TEST_CASE("single precision works in nanometres and at any address", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const PoissonAxis axis(8, 1e-9, dirichlet);
  const Field expected = random_values<double>(512), field = laplacian({axis, axis, axis}, expected);
  const Buffer<float> f(stream, std::vector<float>(field.begin(), field.end()));
  Buffer<float> u(stream, 513);
  Poisson<float>(stream, {axis, axis, axis}).solve(stream, f.view(), {u.data() + 1, 512});
  std::vector<float> found = to_host(u);
  found.erase(found.begin());
  CHECK(error_in_ulps(found, expected) < 26);  // The condition number.
}

TEST_CASE("an empty grid is no work, and bad grids and arrays are refused") {
  Stream stream(Device::cpu());
  const PoissonAxis good(2, 1, dirichlet), stretched({1, 2}, neumann);
  CHECK_NOTHROW(Poisson<double>(stream, {good, PoissonAxis(0, 1, periodic), good}).solve(stream, {}, {}));
  const auto plan = [&](const PoissonAxis& x, const PoissonAxis& y) { return Poisson<double>(stream, {x, y, good}); };
  CHECK_THROWS_AS(PoissonAxis(-1, 1, periodic), std::invalid_argument);
  for (const double width : {0.0, -1.0, infinite})
    CHECK_THROWS_AS(plan(good, {2, width, neumann}), std::invalid_argument);
  CHECK_THROWS_WITH(plan(good, {2, 1, {periodic, neumann}}), "The y axis is periodic at one end only.");
  CHECK_THROWS_AS(plan(stretched, stretched), std::invalid_argument);

  Field f(8), u(7);
  CHECK_THROWS_WITH(plan(good, good).solve(stream, f, u), "`u` has 7 numbers, but the plan is for 8.");
  CHECK_THROWS_WITH(plan(stretched, good).to_modes(stream, f, f), "A grid in pieces may be stretched only along z.");
}

}  // namespace
}  // namespace fieldfare::kernels
