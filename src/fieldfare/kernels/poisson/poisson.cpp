#include "fieldfare/kernels/poisson/poisson.hpp"

#include <format>

#include "fieldfare/device/event.hpp"
#include "fieldfare/kernels/poisson/solvability.hpp"
#include "fieldfare/kernels/poisson/solver.hpp"

namespace fieldfare::kernels {

template <std::floating_point Real>
struct Poisson<Real>::Plan {
  /// The check runs beside the solve, so that the host can go on before the solve has ended.
  struct Check {
    Check(Stream& stream, const poisson::Solver<Real, GpuLauncher>& solver)
        : survey(stream, solver.layout(), solver.tables()),
          aside(stream.device(), Priority::urgent),
          mean_known(stream.device()) {}

    poisson::Survey<Real> survey;
    Stream aside;
    Event mean_known;
  };

  Plan(Stream& stream, const PoissonGrid& grid)
      : device(stream.device()),
        cells(poisson::checked_extents(grid)),
        size(fft::count_points(cells)),
        singular(std::ranges::none_of(grid, poisson::has_dirichlet_wall)) {
    if (size == 0) return;
    solver.emplace(stream, fft::schedule_for(device), grid);
    if (singular) check.emplace(stream, *solver);
    stream.wait();
  }

  void require_whole(const Stream& stream, const fft::Array& f, const fft::Array& u) const {
    fft::require_same_device(device, stream);
    fft::require_array(device, f, size);
    fft::require_array(device, u, size);
    fft::require_same_or_apart(f, u);
  }

  [[nodiscard]] Index row() const { return cells[0] + cells[0] % 2; }

  /// How many pieces of that size, and at most `most`, the modes are.
  Index count_pieces(const Stream& stream, const fft::Array& modes, Index piece, Index most, const char* name) const {
    fft::require_same_device(device, stream);
    if (solver && solver->layout().order[2] != 2)
      throw std::invalid_argument("A grid in pieces may be stretched only along z.");
    if (modes.size == 0) return 0;
    if (piece == 0 || modes.size % piece != 0 || modes.size / piece > most) {
      throw std::invalid_argument(
          std::format("`modes` has {} numbers, but must be at most {} {} of {}.", modes.size, most, name, piece));
    }
    fft::require_aligned(device, modes, sizeof(fft::Point<Real>));
    return modes.size / piece;
  }

  Index count_planes(const Stream& stream, const fft::Array& values, const fft::Array& modes) const {
    const Index planes = count_pieces(stream, modes, row() * cells[1], cells[2], "planes");
    fft::require_array(device, values, planes * cells[0] * cells[1]);
    if (row() == cells[0])
      fft::require_same_or_apart(values, modes);
    else
      fft::require_apart(values, modes);
    return planes;
  }

  Device device;
  Extents cells;
  Index size;
  bool singular;
  std::optional<poisson::Solver<Real, GpuLauncher>> solver;  ///< If there are cells.
  std::optional<Check> check;                                ///< If they are singular too.
};

template <std::floating_point Real>
Poisson<Real>::Poisson(Stream& stream, const PoissonGrid& grid) : plan_(std::make_unique<Plan>(stream, grid)) {}
template <std::floating_point Real>
Poisson<Real>::Poisson(Poisson&&) noexcept = default;
template <std::floating_point Real>
Poisson<Real>& Poisson<Real>::operator=(Poisson&&) noexcept = default;
template <std::floating_point Real>
Poisson<Real>::~Poisson() = default;

template <std::floating_point Real>
bool Poisson<Real>::is_singular() const {
  return plan_->singular;
}

template <std::floating_point Real>
void Poisson<Real>::solve(Stream& stream, Span<const Real> f, Span<Real> u) {
  if (!plan_->check) return apply_inverse(stream, f, u);
  plan_->require_whole(stream, {"f", f}, {"u", u});
  auto& [survey, aside, mean_known] = *plan_->check;
  if (f.data() == u.data()) {
    survey.require_solvable(stream, f.data());
    return plan_->solver->apply_inverse(stream, f.data(), u.data());
  }
  Buffer<poisson::Sums> mean;
  plan_->solver->apply_inverse(stream, f.data(), u.data(), [&](Buffer<poisson::Sums> parts) {
    mean = std::move(parts);
    plan_->check->mean_known.record(stream);
  });
  mean_known.hold_back(aside);
  if (!survey.is_clearly_solvable(aside, f.data(), mean)) survey.require_solvable(stream, f.data());
}

template <std::floating_point Real>
void Poisson<Real>::apply_inverse(Stream& stream, Span<const Real> f, Span<Real> u) const {
  plan_->require_whole(stream, {"f", f}, {"u", u});
  if (plan_->solver) plan_->solver->apply_inverse(stream, f.data(), u.data());
}

template <std::floating_point Real>
Index Poisson<Real>::mode_row_size() const {
  return plan_->row();
}

template <std::floating_point Real>
void Poisson<Real>::to_modes(Stream& stream, Span<const Real> f, Span<Real> modes) const {
  const Index planes = plan_->count_planes(stream, {"f", f}, {"modes", modes});
  if (planes > 0) plan_->solver->to_modes(stream, f.data(), modes.data(), planes);
}

template <std::floating_point Real>
void Poisson<Real>::solve_modes(Stream& stream, Index first_row, Span<Real> modes) const {
  const auto [nx, ny, nz] = plan_->cells;
  if (first_row < 0 || first_row > ny)
    throw std::invalid_argument(std::format("There is no row {} among {}.", first_row, ny));
  const Index rows =
      plan_->count_pieces(stream, {"modes", modes}, plan_->row() * nz, ny - first_row, "rows of every plane, each");
  if (rows > 0) plan_->solver->solve_modes(stream, modes.data(), first_row, rows);
}

template <std::floating_point Real>
void Poisson<Real>::from_modes(Stream& stream, Span<Real> modes, Span<Real> u) const {
  const Index planes = plan_->count_planes(stream, {"u", u}, {"modes", modes});
  if (planes > 0) plan_->solver->from_modes(stream, modes.data(), u.data(), planes);
}

template class Poisson<float>;
template class Poisson<double>;

}  // namespace fieldfare::kernels
