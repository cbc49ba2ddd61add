// Small models on millimetre grids, and the means to look at them and run them.
#pragma once

#include <random>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"

namespace fieldfare::fdtd::rig {

inline constexpr double mm = 1e-3;

Vec3 point(double x, double y, double z);
Box box(const Vec3& from, const Vec3& to);
std::vector<double> even_lines(int cells);
/// Cells of random sizes that add up to as many millimetres as there are cells.
std::vector<double> uneven_lines(int cells, std::mt19937& random);
Material isotropic(double permittivity, double permeability = 1, double conductivity = 0);

/// Cells of 1 mm from the origin, with one kind of wall all round and a band of 1 to 10 GHz.
Model empty_box(const Int3& cells, WallKind walls);
/// Metal below and above, magnetic walls at the sides: a line along x whose impedance is that of vacuum.
Model plate_line(int cells);
/// The same, on uneven cells, with a matched port across each end.
Model two_port_line(int cells);
void set_walls(Model& model, int axis, WallKind lower, WallKind upper);
void use_openems_conventions(Model& model);
/// The slope of a Gaussian, whose spectrum is 20 dB down at the given frequency.
Signal monocycle(double top_frequency);

const Medium& medium_at(const Scheme& scheme, const Int3& node);
bool is_metal(const Scheme& scheme, const Int3& node, int component);
bool has_warning(const Discretisation& result, std::string_view code);

/// The values of every probe. Each waveform that the model leaves open is silent, but for `driven`.
std::vector<Recording> run(Discretisation result, Index steps, int driven = -1, const Signal& signal = {});
/// The Fourier integral of samples that start at the given share of a step.
Complex transform(const std::vector<double>& samples, double timestep, double frequency, double first = 0);
/// One column of the scattering matrix, by the power waves that `PlacedPort` describes.
std::vector<Complex> scattered(const Model& model, int from, double frequency, Index steps = 3000);
/// The largest difference, over the peak of `expected`.
double mismatch(const std::vector<double>& found, const std::vector<double>& expected);

}  // namespace fieldfare::fdtd::rig
