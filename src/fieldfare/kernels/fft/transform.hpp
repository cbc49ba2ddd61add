// A 3-D transform as passes along its axes. x and y go together, plane by plane; z follows.
#pragma once

#include <stdexcept>

#include "fieldfare/kernels/fft/arguments.hpp"
#include "fieldfare/kernels/fft/fourier_passes.hpp"
#include "fieldfare/kernels/fft/schedule.hpp"

namespace fieldfare::kernels::fft {

enum class Values { complex, real };

/// Arrays are given as their real numbers, and are not checked.
template <class Real, class Launcher>
class Transform {
 public:
  Transform(Stream& stream, const Schedule<Launcher>& schedule, Values values, Extents extents, AxisSet axes)
      : schedule_(schedule), real_(values == Values::real), points_(count_points(extents)) {
    if (real_ && !axes[0]) throw std::invalid_argument("A real transform must include the x axis.");
    if (points_ == 0) return;
    // An axis of one point changes nothing, and would leave lanes and tiles empty, so the later axes move up.
    for (int from = 0, to = 0; from < 3; ++from) {
      const bool halved = real_ && from == 0;
      if (extents[from] == 1 && !halved) continue;
      extents_[to] = extents[from];
      if (axes[from]) {
        plans_[to] = schedule.template plan<Real>(stream, extents[from], halved ? Mirror::whole : Mirror::none);
        scale_ /= static_cast<double>(extents[from]);
      }
      ++to;
    }
    stream.wait();  // Other streams may now read the tables.
  }

  [[nodiscard]] Index points() const { return points_; }
  [[nodiscard]] Index frequencies() const { return points_ == 0 ? 0 : columns() * extents_[1] * extents_[2]; }

  void forward(Stream& stream, const Real* values, Real* spectrum) const {
    if (points_ == 0) return;
    constexpr Course course = Course::forward;
    auto* from = const_cast<Real*>(values);  // A pass has one type for the arrays that it reads and writes.
    if (real_)
      run_planes(stream, real_rows<course>(from, spectrum), spectrum);
    else if (plans_[0])
      run_planes(stream, along<course>(0, from, spectrum), spectrum);
    else
      return run_without_x<course>(stream, from, spectrum);
    if (plans_[2]) schedule_.run(stream, along<course>(2, spectrum, spectrum));
  }

  /// A real transform overwrites the spectrum.
  void inverse(Stream& stream, const Real* spectrum, Real* values) const {
    if (points_ == 0) return;
    constexpr Course course = Course::backward;
    auto* from = const_cast<Real*>(spectrum);
    if (!plans_[0]) return run_without_x<course>(stream, from, values);
    Real* work = real_ ? from : values;
    if (plans_[2]) schedule_.run(stream, along<course>(2, std::exchange(from, work), work));
    const auto finish = [&](auto rows) {
      rows.scale = static_cast<Real>(scale_);
      if (plans_[1])
        schedule_.run(stream, along<course>(1, from, work), rows);
      else
        schedule_.run(stream, rows);
    };
    Real* row_spectra = plans_[1] ? work : from;
    if (real_)
      finish(real_rows<course>(values, row_spectra));
    else
      finish(along<course>(0, row_spectra, values));
  }

 private:
  [[nodiscard]] Index columns() const { return real_ ? extents_[0] / 2 + 1 : extents_[0]; }

  /// Of an array of the spectrum's shape.
  [[nodiscard]] Lines<Real> lines_along(int axis, Real* data) const {
    const Index row = 2 * columns(), plane = row * extents_[1];
    if (axis == 0) return {data, 2, row, extents_[1], plane};
    if (axis == 1) return {data, row, 2, columns(), plane};
    return {data, plane, 2, plane / 2};
  }

  template <Course kCourse>
  [[nodiscard]] ComplexPass<Real, kCourse> along(int axis, Real* from, Real* to) const {
    if (kCourse == Course::backward) std::swap(from, to);
    return {*plans_[axis], {lines_along(axis, from)}, {lines_along(axis, to)}, axis < 2 ? extents_[2] : 1};
  }

  template <Course kCourse>
  [[nodiscard]] RealPass<Real, kCourse> real_rows(Real* values, Real* spectrum) const {
    const auto [nx, ny, nz] = extents_;
    return {*plans_[0], {{values, 1, nx, ny, nx * ny}}, {lines_along(0, spectrum)}, nz};
  }

  template <class Rows>
  void run_planes(Stream& stream, const Rows& rows, Real* spectrum) const {
    if (plans_[1])
      schedule_.run(stream, rows, along<Course::forward>(1, spectrum, spectrum));
    else
      schedule_.run(stream, rows);
  }

  template <Course kCourse>
  void run_without_x(Stream& stream, Real* from, Real* to) const {
    for (const int axis : {1, 2}) {
      if (!plans_[axis]) continue;
      auto pass = along<kCourse>(axis, std::exchange(from, to), to);
      pass.scale = static_cast<Real>(1 / static_cast<double>(extents_[axis]));
      schedule_.run(stream, pass);
    }
    if (from != to) stream.copy(to, from, points_ * Index{sizeof(Point<Real>)});
  }

  Schedule<Launcher> schedule_;
  bool real_;
  Index points_;
  Extents extents_{1, 1, 1};
  double scale_ = 1;
  std::optional<LinePlan<Real>> plans_[3];
};

}  // namespace fieldfare::kernels::fft
