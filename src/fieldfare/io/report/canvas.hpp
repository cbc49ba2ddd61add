// A view of a part of space along one axis, as SVG.
#pragma once

#include <span>
#include <string>
#include <unordered_set>

#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::io::report {

class Canvas {
 public:
  /// The window is drawn to scale, as large as fits `width` pixels.
  Canvas(int normal, const Box& window, double width);

  [[nodiscard]] int normal() const { return normal_; }
  /// The axes that point right and up.
  [[nodiscard]] int across() const { return normal_ == 0 ? 1 : 0; }
  [[nodiscard]] int up() const { return normal_ == 2 ? 1 : 2; }
  [[nodiscard]] const Box& window() const { return window_; }
  /// In metres.
  [[nodiscard]] double pixel_size() const { return pixel_size_; }
  [[nodiscard]] Vec2 pixel(const Vec3& point) const;
  /// The middles of the pixels along `across` or `up`.
  [[nodiscard]] const std::vector<double>& middles(int axis) const { return middles_[axis == up() ? 1 : 0]; }
  [[nodiscard]] bool sees(const Box& box) const;

  /// These give the data of an SVG path.
  [[nodiscard]] std::string rectangle(const Box& box) const;
  [[nodiscard]] std::string circle(const Vec3& centre, double radius) const;
  [[nodiscard]] std::string line(std::span<const Vec3> points) const;
  /// From stretches of pixels, whose lines count upwards.
  [[nodiscard]] std::string pixels(const Cover& cover) const;

  /// What has been drawn just so already is left out.
  void draw(const std::string& path, std::string_view attributes);
  void write(const Vec3& place, std::string_view text, std::string_view colour);
  /// Whether the drawing is as large as a page should hold.
  [[nodiscard]] bool full() const;

  /// An HTML figure, with scales in the model's unit.
  [[nodiscard]] std::string finish(const Model& model, std::string_view title) const;

 private:
  [[nodiscard]] std::string scales(const Model& model) const;

  int normal_;
  Box window_;
  double width_;
  double pixel_size_;
  Vec2 size_{};
  std::array<std::vector<double>, 2> middles_;
  std::string svg_;
  std::unordered_set<std::string> drawn_;
  std::vector<Vec2> labels_;
};

}  // namespace fieldfare::io::report
