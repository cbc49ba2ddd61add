#include "fieldfare/fem/studies/measures.hpp"

#include <algorithm>
#include <limits>

namespace fieldfare::fem {

std::vector<double> inner_products(Stream& stream, Span<const double> a, int a_count, Span<const double> b,
                                   int b_count) {
  Buffer<double> products(stream, Index{a_count} * b_count, unset);
  sum_each(stream, a.size() / a_count, PairProducts{a, b, a_count, b_count}, products.view());
  return to_host(products);
}

Buffer<double> spread_over_cells(const Problem& problem, const std::vector<double>& of_zones, int width) {
  const Buffer<double> table(problem.stream, of_zones);
  Buffer<double> of_cells(problem.stream, problem.cell_zones.size() * width, unset);
  for_each(problem.stream, of_cells.size(),
           SpreadOverCells{problem.cell_zones.view(), table.view(), width, of_cells.view()});
  return of_cells;
}

Buffer<double> cell_integrals(Stream& stream, const Space& space, Span<const double> field) {
  const auto points = kernels::quadrature<3>(space.order() + 3 * (space.topology().order - 1));
  std::vector<double> values, means(space.nodes_per_cell());
  for (const auto& [at, weight] : points) {
    for (int node = 0; node < space.nodes_per_cell(); ++node) {
      values.push_back(kernels::lagrange_basis<3>(space.order(), node, at).value);
      means[node] += weight * values.back();
    }
  }
  values.append_range(means);
  const Buffer<kernels::QuadraturePoint<3>> rule(stream, points);
  const Buffer<double> basis(stream, values);
  Buffer<double> integrals(stream, 2 * Index{space.cell_count()}, unset);
  for_each(stream, space.cell_count(), CellIntegrals{space.view(), rule.view(), basis.view(), field, integrals.view()});
  return integrals;
}

ZoneIntegrals zone_integrals(const Problem& problem, const Space& space, Span<const double> field) {
  const std::vector<double> pairs =
      sum_by_region(problem.stream, problem.cell_zones.view(), static_cast<int>(problem.zones.size()),
                    cell_integrals(problem.stream, space, field).view(), 2);
  ZoneIntegrals integrals;
  for (std::size_t i = 0; i < pairs.size(); ++i)
    (i % 2 == 0 ? integrals.volumes : integrals.of_field).push_back(pairs[i]);
  return integrals;
}

double total_of(const NamedRegion& region, const std::vector<double>& of_zones, int width, int which) {
  double total = 0;
  for (const Index zone : region.zones) total += of_zones[zone * width + which];
  return total;
}

std::vector<Peak> peaks_by_region(const Problem& problem, Span<const int> cell_places, Span<const double> values,
                                  double sign) {
  Stream& stream = problem.stream;
  const Index cells = problem.cell_zones.size();
  Buffer<std::int64_t> keys(stream, std::vector(problem.zones.size(), std::numeric_limits<std::int64_t>::min()));
  Buffer<int> places(stream, std::vector(problem.zones.size(), std::numeric_limits<int>::max()));
  FindPeaks find{
      problem.cell_zones.view(), cell_places, static_cast<int>(cell_places.size() / cells), values, sign, keys.view()};
  for_each(stream, cells, find);
  find.places = places.view();
  for_each(stream, cells, find);
  const std::vector<std::int64_t> zone_keys = to_host(keys);
  const std::vector<int> zone_places = to_host(places);
  std::vector<Peak> peaks;
  for (const NamedRegion& region : problem.regions) {
    const int best = std::ranges::max(region.zones, {}, [&](int zone) { return zone_keys[zone]; });
    peaks.push_back({sign * std::bit_cast<double>(ordered_bits(zone_keys[best])), zone_places[best]});
  }
  return peaks;
}

Buffer<double> magnitudes(Stream& stream, const Buffer<double>& values, int width) {
  Buffer<double> found(stream, values.size() / width, unset);
  for_each(stream, found.size(), Magnitudes{values.view(), width, found.view()});
  return found;
}

template <class Medium>
std::vector<std::vector<Reading<Medium>>> read_monitors(const Problem& problem, const Space& space,
                                                        const std::vector<Medium>& media, Span<const double> x,
                                                        int count) {
  using Rule = Law<Medium>;
  if (problem.monitor_places.empty()) return {};
  Stream& stream = problem.stream;
  std::vector<mesh::Place> all;
  std::vector<int> first_cells;
  for (const std::vector<mesh::Place>& places : problem.monitor_places) {
    all.append_range(places);
    first_cells.push_back(places.front().cell);
  }
  const int width = Rule::components * count;
  const Buffer<mesh::Place> places(stream, all);
  Buffer<Sample> on_device(stream, places.size() * width, unset);
  for_each(stream, on_device.size(), SampleAt{space.view(), places.view(), x, width, on_device.view()});
  const std::vector<Sample> samples = to_host(on_device);

  std::vector<std::vector<Reading<Medium>>> readings;
  const Sample* first = samples.data();
  for (const int zone : gather(stream, problem.cell_zones, first_cells)) {
    const Index cells = std::ssize(problem.monitor_places[readings.size()]);
    readings.emplace_back(count);
    for (int vector = 0; Reading<Medium>& reading : readings.back()) {
      typename Rule::Gradient gradient{};
      for (Index k = 0; k < cells * Rule::components; ++k) {
        const Sample& sample = first[k * count + vector];
        reading.value[k % Rule::components] += sample.value / static_cast<double>(cells);
        for (int m = 0; m < 3; ++m)
          gradient[k % Rule::components][m] += sample.gradient[m] / static_cast<double>(cells);
      }
      reading.flux = Rule::flux(media[zone], gradient);
      ++vector;
    }
    first += cells * width;
  }
  return readings;
}

template std::vector<std::vector<Reading<kernels::Diffusion>>> read_monitors(const Problem&, const Space&,
                                                                             const std::vector<kernels::Diffusion>&,
                                                                             Span<const double>, int);
template std::vector<std::vector<Reading<kernels::Elasticity>>> read_monitors(const Problem&, const Space&,
                                                                              const std::vector<kernels::Elasticity>&,
                                                                              Span<const double>, int);

}  // namespace fieldfare::fem
