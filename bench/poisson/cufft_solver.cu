#include <vector>

#include "fft/cufft.hpp"
#include "fieldfare/base/constants.hpp"
#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/dense/scalar.hpp"
#include "poisson/cufft_solver.hpp"
#include "timing.hpp"

namespace fieldfare::bench::spectral {
namespace {

using kernels::KernelComplex;

/// The half spectrum of a cube.
template <class Real>
struct Spectrum {
  KernelComplex<Real>* modes;
  unsigned n, columns;
  const Real* eigenvalues;  ///< Of minus the second difference, 0 to n.
};

template <class Real>
struct Scale : Spectrum<Real> {
  FF_DEVICE void operator()(unsigned i) const {
    const auto& [modes, n, columns, eigenvalues] = static_cast<const Spectrum<Real>&>(*this);
    const unsigned row = i / columns;
    const Real sum = eigenvalues[i % columns] + eigenvalues[row % n] + eigenvalues[row / n];
    const Real factor = i == 0 ? 0 : -1 / (sum * n * n * n);
    const KernelComplex<Real> mode = modes[i];
    modes[i] = {mode.re * factor, mode.im * factor};
  }
};

/// The link between cells k - 1 and k.
FF_DEVICE double link_below(const Cube& cube, int k) {
  return k > 0 && k < cube.n ? 2 / (cube.heights[k - 1] + cube.heights[k]) : 0;
}

template <class Real>
struct Factorise {
  Spectrum<Real> spectrum;
  Cube cube;
  Real *inverse_pivots, *links;

  FF_DEVICE void operator()(Index column) const {
    const double lateral =
        spectrum.eigenvalues[column % spectrum.columns] + spectrum.eigenvalues[column / spectrum.columns];
    double inverse = 0;
    for (int k = 0; k < cube.n; ++k) {
      const double below = link_below(cube, k), above = link_below(cube, k + 1);
      const bool pinned = column == 0 && k == cube.n - 1;
      inverse = pinned ? 0 : 1 / (lateral * cube.heights[k] + below + above - below * below * inverse);
      inverse_pivots[column + Index{k} * spectrum.columns * cube.n] = inverse;
      if (column == 0) links[k] = above;
    }
  }
};

/// Cells go in batches, so that many loads are in flight. n is a multiple of the batch.
template <class Real>
struct Thomas : Factorise<Real> {
  static constexpr int batch = 8;

  template <bool kUp>
  FF_DEVICE void sweep(Index column) const {
    const int n = this->cube.n;
    const Index plane = Index{this->spectrum.columns} * n;
    const Real scale = Real{-1} / n / n;
    KernelComplex<Real> carried{};
    for (int first = 0; first < n; first += batch) {
      KernelComplex<Real> modes[batch];
      Real inverses[batch];
      const auto cell = [&](int j) { return kUp ? n - 1 - first - j : first + j; };
      FF_UNROLL for (int j = 0; j < batch; ++j) {
        modes[j] = this->spectrum.modes[column + cell(j) * plane];
        inverses[j] = this->inverse_pivots[column + cell(j) * plane];
      }
      FF_UNROLL for (int j = 0; j < batch; ++j) {
        const int k = cell(j);
        const Real own = kUp ? 1 : inverses[j] * scale * static_cast<Real>(__ldg(this->cube.heights + k));
        const Real passed = inverses[j] * __ldg(this->links + (kUp ? k : larger(k - 1, 0)));
        carried = {own * modes[j].re + passed * carried.re, own * modes[j].im + passed * carried.im};
        this->spectrum.modes[column + k * plane] = carried;
      }
    }
  }

  FF_DEVICE void operator()(Index column) const {
    sweep<false>(column);
    sweep<true>(column);
  }
};

/// Makhoul's order along every axis: even cells forward, then odd cells backward. A thread moves two cells.
template <class Real, bool kBack>
struct Reorder {
  unsigned n;
  KernelComplex<Real>* cells;
  Real* folded;

  FF_DEVICE void operator()(unsigned i) const {
    const auto place = [&](unsigned j) { return j % 2 == 0 ? j / 2 : n - 1 - j / 2; };
    const unsigned x = i % (n / 2), row = i / (n / 2);
    Real* line = folded + Index{place(row % n) + n * place(row / n)} * n;
    if constexpr (kBack) {
      cells[i] = {line[x], line[n - 1 - x]};
    } else {
      const KernelComplex<Real> both = cells[i];
      line[x] = both.re, line[n - 1 - x] = both.im;
    }
  }
};

/// The four outputs (kx, +-ky, +-kz) make eight cosine modes, k or n - k along each axis.
template <class Real>
struct TurnAndScale {
  using Number = KernelComplex<Real>;
  Spectrum<Real> spectrum;
  const Number* turns;  ///< exp(-i pi k / 2 n)

  FF_DEVICE static Number conjugate(Number a, bool wanted = true) { return {a.re, wanted ? -a.im : a.im}; }
  /// Leaves the cosine's part in `plus`, and the sine's times -i in `minus`. It is its own inverse, times two.
  FF_DEVICE static void mix(Number& plus, Number& minus) {
    const Number sum = plus + minus;
    minus = plus - minus, plus = sum;
  }
  FF_DEVICE static void mix(Number (&v)[4]) { mix(v[0], v[1]), mix(v[2], v[3]), mix(v[0], v[2]), mix(v[1], v[3]); }

  FF_DEVICE void operator()(unsigned i) const {
    const auto& [modes, n, columns, eigenvalues] = spectrum;
    const unsigned kx = i % columns, ky = i / columns % columns, kz = i / columns / columns;
    Number v[4], turn[4], *at[4];
    FF_UNROLL for (int j = 0; j < 4; ++j) {
      at[j] = modes + kx + Index{columns} * ((j & 1 && ky > 0 ? n - ky : ky) + n * (j & 2 && kz > 0 ? n - kz : kz));
      turn[j] = turns[kx] * conjugate(turns[ky], j & 1) * conjugate(turns[kz], j & 2);
      v[j] = *at[j] * turn[j];
    }
    mix(v);
    FF_UNROLL for (int j = 0; j < 4; ++j) {
      const Real lateral = eigenvalues[j & 1 ? n - ky : ky] + eigenvalues[j & 2 ? n - kz : kz];
      const bool swapped = j == 1 || j == 2;  // By one factor of -i.
      const auto factor = [&](bool sine) {
        const Real sum = lateral + eigenvalues[sine ? n - kx : kx];
        return sum == 0 ? 0 : -1 / (sum * 4 * n * n * n);
      };
      v[j] = {v[j].re * factor(swapped), v[j].im * factor(!swapped)};
    }
    mix(v);
    FF_UNROLL for (int j = 0; j < 4; ++j) * at[j] = v[j] * conjugate(turn[j]);
  }
};

}  // namespace

template <class Real>
double time_cufft_solver(Stream& stream, const Cube& cube, const Real* f, Real* u) {
  const int n = cube.n;
  const unsigned columns = n / 2 + 1;
  std::vector<Real> eigenvalues;
  std::vector<KernelComplex<Real>> turns;
  for (int k = 0; k <= n; ++k) {
    const double angle = pi * k / (2 * n);
    eigenvalues.push_back(std::pow(2 * std::sin(cube.walled == Walled::all ? angle : 2 * angle), 2));
    turns.push_back({static_cast<Real>(std::cos(angle)), static_cast<Real>(-std::sin(angle))});
  }
  const Buffer<Real> eigenvalues_there(stream, eigenvalues);
  Buffer<KernelComplex<Real>> modes(stream, Index{columns} * n * n, unset);
  const Spectrum<Real> spectrum{modes.data(), static_cast<unsigned>(n), columns, eigenvalues_there.data()};
  const bool by_planes = cube.walled == Walled::z;
  const Cufft cufft(stream, std::vector<int>(by_planes ? 2 : 3, n), by_planes ? n : 1, true, precision_of<Real>);
  const auto launch = [&](Index count, const auto& kernel) { cuda::for_each(stream.handle(), count, kernel); };
  const auto solve = [&](const Real* from, Real* to, Index count, const auto& middle) {
    cufft.forward(from, modes.data());
    launch(count, middle);
    cufft.inverse(modes.data(), to);
  };

  if (cube.walled == Walled::none)
    return median_seconds(stream, [&] { solve(f, u, modes.size(), Scale<Real>{spectrum}); });
  if (by_planes) {
    Buffer<Real> inverse_pivots(stream, modes.size(), unset), links(stream, n, unset);
    const Factorise<Real> factors{spectrum, cube, inverse_pivots.data(), links.data()};
    launch(columns * n, factors);
    return median_seconds(stream, [&] { solve(f, u, columns * n, Thomas<Real>{factors}); });
  }
  const Buffer<KernelComplex<Real>> turns_there(stream, turns);
  Buffer<Real> folded(stream, cube.size(), unset);
  const auto pairs = [](const Real* cells) { return reinterpret_cast<KernelComplex<Real>*>(const_cast<Real*>(cells)); };
  return median_seconds(stream, [&] {
    launch(cube.size() / 2, Reorder<Real, false>{spectrum.n, pairs(f), folded.data()});
    solve(folded.data(), folded.data(), columns * columns * columns, TurnAndScale<Real>{spectrum, turns_there.data()});
    launch(cube.size() / 2, Reorder<Real, true>{spectrum.n, pairs(u), folded.data()});
  });
}

template double time_cufft_solver(Stream&, const Cube&, const float*, float*);
template double time_cufft_solver(Stream&, const Cube&, const double*, double*);

}  // namespace fieldfare::bench::spectral

FF_CUDA_KERNEL(fieldfare::bench::spectral::FillRightSide<float>);
FF_CUDA_KERNEL(fieldfare::bench::spectral::FillRightSide<double>);
FF_CUDA_KERNEL(fieldfare::bench::spectral::SumSquares<fieldfare::bench::spectral::Residual<float>>);
FF_CUDA_KERNEL(fieldfare::bench::spectral::SumSquares<fieldfare::bench::spectral::Residual<double>>);
