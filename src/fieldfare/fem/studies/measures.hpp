// Numbers that are read off a solution. The work is done on the device, with the same bits on every run.
#pragma once

#include <vector>

#include "fieldfare/fem/binding/problem.hpp"
#include "fieldfare/fem/studies/measure_kernels.hpp"

namespace fieldfare::fem {

/// a_j . b_k, at j * b_count + k.
std::vector<double> inner_products(Stream& stream, Span<const double> a, int a_count, Span<const double> b,
                                   int b_count);

/// `width` numbers for each cell, from as many for each zone.
Buffer<double> spread_over_cells(const Problem& problem, const std::vector<double>& of_zones, int width);

/// The volume of each cell, followed by the integral of the scalar field if there is one.
Buffer<double> cell_integrals(Stream& stream, const Space& space, Span<const double> field = {});

struct ZoneIntegrals {
  std::vector<double> volumes, of_field;
};
ZoneIntegrals zone_integrals(const Problem& problem, const Space& space, Span<const double> field = {});

/// Number `which` of the `width` that each zone has, summed over a region.
double total_of(const NamedRegion& region, const std::vector<double>& of_zones, int width = 1, int which = 0);

template <class Integrand>
auto integrate_faces(Stream& stream, const Space& space, Span<const int> faces, const Integrand& integrand,
                     Column field = {}) {
  const Buffer<kernels::QuadraturePoint<2>> rule(stream, kernels::quadrature<2>(2 * space.order() + 2));
  return sum_each(stream, faces.size(), OverFaces<Integrand>{space.view(), faces, rule.view(), field, integrand});
}

struct Peak {
  double value = 0;
  int place = 0;
};

/// For each region, the largest of the values that its cells have at their places; the least if `sign` is -1.
std::vector<Peak> peaks_by_region(const Problem& problem, Span<const int> cell_places, Span<const double> values,
                                  double sign = 1);

Buffer<double> magnitudes(Stream& stream, const Buffer<double>& values, int width);

/// What a point monitor finds of one vector: the means over the cells that touch it.
template <class Medium>
struct Reading {
  std::array<double, Law<Medium>::components> value{};
  typename Law<Medium>::Flux flux{};
};

/// As [monitor][vector], with a medium for each zone.
template <class Medium>
std::vector<std::vector<Reading<Medium>>> read_monitors(const Problem& problem, const Space& space,
                                                        const std::vector<Medium>& media, Span<const double> x,
                                                        int count);

}  // namespace fieldfare::fem
