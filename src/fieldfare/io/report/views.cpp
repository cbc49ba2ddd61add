#include "fieldfare/io/report/views.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/io/report/html.hpp"
#include "fieldfare/io/report/solid_drawing.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"
#include "fieldfare/model/domain_keys.hpp"

namespace fieldfare::io::report {
namespace {

constexpr double wide = 820, narrow = 330;
constexpr int view_order[] = {2, 1, 0};
constexpr std::size_t most_marks = 500, most_named_materials = 24;

constexpr std::string_view metal_colours[] = {"#c9822b", "#8c6d46", "#b8a12a"};
constexpr std::string_view dielectric_colours[] = {"#6fbf8f", "#7db7dd", "#b79fd6", "#b5c95c", "#6cc5c0", "#d9a0b5"};
constexpr std::string_view port_colour = "#d02020", element_colour = "#8a2be2", monitor_colour = "#0072b2",
                           limit_colour = "#e0109a", domain_colour = "#888888";

/// Something that is not a shape.
struct Mark {
  Box box;
  std::string name;
  std::string_view colour;
  bool surrounds = false;  ///< It is drawn as a dashed outline, and the close view need not hold it.
};

std::vector<Mark> marks_of(const Model& model) {
  std::vector<Mark> marks;
  marks.reserve(model.ports.size() + model.dipoles.size());
  for (const Port& port : model.ports) {
    for (const Gap& gap : gaps_of(port)) marks.push_back({gap.box, port.name, port_colour});
  }
  for (const Dipole& dipole : model.dipoles) marks.push_back({{dipole.at, dipole.at}, dipole.name, port_colour});
  for (const FieldSource& source : model.time_domain.sources)
    marks.push_back({bounds(source.region), source.name, port_colour});
  for (const Element& element : model.elements) {
    for (const Gap& gap : gaps_of(element)) marks.push_back({gap.box, element.name, element_colour});
  }
  for (const PointMonitor& monitor : model.monitors)
    marks.push_back({{monitor.at, monitor.at}, monitor.name, monitor_colour});
  const auto add_outlines = [&](const auto& parts, std::string_view colour) {
    for (const auto& part : parts) {
      if (const std::optional<Box> box = part.box) marks.push_back({*box, part.name, colour, true});
    }
  };
  add_outlines(model.plane_waves, port_colour);
  add_outlines(model.absorbing_sheets, element_colour);
  add_outlines(model.field_monitors, monitor_colour);
  add_outlines(model.flux_monitors, monitor_colour);
  add_outlines(model.far_fields, monitor_colour);
  add_outlines(model.time_domain.probes, monitor_colour);
  add_outlines(model.time_domain.dumps, monitor_colour);
  if (marks.size() > most_marks) marks.resize(most_marks);
  return marks;
}

Box with_margin(Box box) {
  const double margin = 0.04 * std::max({box.to[0] - box.from[0], box.to[1] - box.from[1], box.to[2] - box.from[2]});
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] -= margin;
    box.to[axis] += margin;
  }
  return box;
}

Vec3 middle_of(const Box& box) {
  return {(box.from[0] + box.to[0]) / 2, (box.from[1] + box.to[1]) / 2, (box.from[2] + box.to[2]) / 2};
}

class Drawing {
 public:
  Drawing(const Model& model, const Box& domain, const fdtd::Forecast* forecast = nullptr)
      : model_(model),
        forecast_(forecast),
        domain_(domain),
        solids_(place_shapes(model.shapes)),
        marks_(marks_of(model)) {
    const double top = model.study.frequencies.empty() ? 1e9 : model.study.frequencies.back();
    std::size_t metals = 0, dielectrics = 0;
    for (const Solid& solid : solids_) {
      const std::string& name = solid.shape->material;
      if (paints_.contains(name) || name == model.domain.background) continue;
      const bool metal = is_surface_conductor(model.materials.at(name), top);
      paints_[name] = {metal ? metal_colours[metals++ % std::size(metal_colours)]
                             : dielectric_colours[dielectrics++ % std::size(dielectric_colours)],
                       metal};
    }
  }

  [[nodiscard]] std::string legend() const {
    std::string html;
    std::size_t count = 0;
    for (const auto& [name, paint] : paints_) {
      if (++count <= most_named_materials) html += swatch(paint.colour, name);
    }
    for (const auto& [colour, name] :
         {std::pair{port_colour, "ports and sources"}, {element_colour, "elements"}, {monitor_colour, "monitors"}}) {
      if (std::ranges::contains(marks_, colour, &Mark::colour)) html += swatch(colour, name);
    }
    if (forecast_) html += swatch(limit_colour, "the cell that limits the timestep");
    return std::format("<figure><figcaption>{}</figcaption></figure>\n", html);
  }

  /// Around what is drawn inside the domain; the whole domain if that is next to nothing.
  [[nodiscard]] Box close_window() const {
    std::optional<Box> all;
    const auto add = [&](const Box& box) {
      if (overlap(box, domain_)) all = hull(all.value_or(box), box);
    };
    for (const Solid& solid : solids_) add(solid.bounds);
    for (const Mark& mark : marks_) {
      if (!mark.surrounds) add(mark.box);
    }
    if (!all || all->from == all->to) return with_margin(domain_);
    for (int axis = 0; axis < 3; ++axis) {
      const auto& walls = model_.domain.walls[axis];
      all->from[axis] = conducts(walls[0].kind) ? domain_.from[axis] : std::max(all->from[axis], domain_.from[axis]);
      all->to[axis] = conducts(walls[1].kind) ? domain_.to[axis] : std::min(all->to[axis], domain_.to[axis]);
    }
    return with_margin(*all);
  }

  /// Metal is drawn last, so that dielectrics do not veil it.
  [[nodiscard]] std::string shadows(int normal, const Box& window, double width) const {
    Canvas canvas(normal, window, width);
    for (const bool metal : {false, true}) {
      for (std::size_t i = 0; i < solids_.size() && !canvas.full(); ++i) {
        const auto paint = paints_.find(solids_[i].shape->material);
        if (paint == paints_.end()) {
          if (metal) draw_shadow(canvas, solids_[i], domain_colour, 0.15);
        } else if (paint->second.metal == metal) {
          draw_shadow(canvas, solids_[i], paint->second.colour, metal ? 0.4 : 0.35);
        }
      }
    }
    overlay(canvas, [](const Box&) { return true; });
    return canvas.finish(model_, std::format("Seen along {}", axis_names[normal]));
  }

  /// Sheets are drawn last, since they survive on the faces of later volumes.
  [[nodiscard]] std::string section(int normal, const Box& window, double level) const {
    Canvas canvas(normal, window, wide);
    for (const bool sheets : {false, true}) {
      for (std::size_t i = 0; i < solids_.size() && !canvas.full(); ++i) {
        const auto flat = [&](int axis) { return solids_[i].bounds.from[axis] == solids_[i].bounds.to[axis]; };
        if ((flat(0) || flat(1) || flat(2)) != sheets) continue;
        const auto paint = paints_.find(solids_[i].shape->material);
        draw_section(canvas, solids_[i], level, paint == paints_.end() ? "Canvas" : paint->second.colour);
      }
    }
    const double slack = 1e-6 * canvas.pixel_size();
    overlay(canvas,
            [&](const Box& box) { return box.from[normal] - slack <= level && level <= box.to[normal] + slack; });
    return canvas.finish(model_, std::format("Section at {} = {}", axis_names[normal], describe_length(model_, level)));
  }

 private:
  struct Paint {
    std::string_view colour;
    bool metal = false;
  };

  void draw_grid(Canvas& canvas) const {
    std::string path;
    for (const int axis : {canvas.across(), canvas.up()}) {
      Box line = extent_of(forecast_->lines);
      double last = -HUGE_VAL;
      for (const double place : forecast_->lines[axis]) {
        line.from[axis] = line.to[axis] = place;
        if (!canvas.sees(line) || place - last < 0.3 * canvas.pixel_size()) continue;
        path += canvas.line(std::array{line.from, line.to});
        last = place;
      }
    }
    canvas.draw(path, R"(class="grid")");
  }

  template <class Shown>
  void overlay(Canvas& canvas, Shown shown) const {
    const auto outline = [](std::string_view kind, std::string_view colour) {
      return std::format(R"(class="{0}" fill="{1}" stroke="{1}")", kind, colour);
    };
    if (forecast_) draw_grid(canvas);
    canvas.draw(canvas.rectangle(domain_), outline("open", domain_colour));
    for (const Mark& mark : marks_) {
      if (!shown(mark.box) || !canvas.sees(mark.box)) continue;
      const Vec2 from = canvas.pixel(mark.box.from), to = canvas.pixel(mark.box.to);
      const bool speck = std::hypot(from[0] - to[0], from[1] - to[1]) < 4;
      canvas.draw(speck ? canvas.circle(middle_of(mark.box), 3 * canvas.pixel_size()) : canvas.rectangle(mark.box),
                  outline(mark.surrounds ? "open" : "mark", mark.colour));
      canvas.write(mark.box.to, mark.name, mark.colour);
    }
    if (forecast_ && shown(forecast_->limiting_cell)) {
      canvas.draw(canvas.circle(middle_of(forecast_->limiting_cell), 8 * canvas.pixel_size()),
                  outline("mark", limit_colour));
    }
  }

  const Model& model_;
  const fdtd::Forecast* forecast_;
  Box domain_;
  std::vector<Solid> solids_;
  std::vector<Mark> marks_;
  std::map<std::string, Paint> paints_;  ///< Of all materials but the background.
};

std::string three_shadows(const Drawing& drawing, const Box& window, double width) {
  std::string html;
  for (const int normal : view_order) html += drawing.shadows(normal, window, width);
  return html;
}

std::vector<Fact> wall_facts(const Domain& domain) {
  std::vector<Fact> facts;
  facts.reserve(4);
  for (int axis = 0; axis < 3; ++axis) {
    facts.push_back({std::format("Walls across {}", axis_names[axis]),
                     std::format("{}, {}", wall_name(domain.walls[axis][0]), wall_name(domain.walls[axis][1]))});
  }
  facts.push_back({"Background", domain.background});
  return facts;
}

}  // namespace

Box extent_of(const std::array<std::vector<double>, 3>& lines) {
  return {{lines[0].front(), lines[1].front(), lines[2].front()}, {lines[0].back(), lines[1].back(), lines[2].back()}};
}

std::string draw_model(const Model& model, const Box& domain) {
  const Drawing drawing(model, domain);
  return "<h2>Model</h2>\n" + drawing.legend() + side_by_side(three_shadows(drawing, drawing.close_window(), narrow)) +
         table(wall_facts(model.domain));
}

std::string draw_model_on_grid(const fdtd::Forecast& forecast) {
  const Model& model = forecast.resolved;
  const Drawing drawing(model, model.domain.box.value(), &forecast);
  const Box window = drawing.close_window();
  const auto feed = std::ranges::find(model.ports, PortKind::lumped, &Port::kind);
  const Vec3 centre = middle_of(feed == model.ports.end() ? window : feed->box);
  std::string html = "<h2>The structure on its grid</h2>\n" + drawing.legend() + three_shadows(drawing, window, wide);
  html += "<h2>Sections</h2>\n";
  for (const int normal : view_order) html += drawing.section(normal, window, centre[normal]);
  return html + "<h2>The whole domain</h2>\n<p>Its box is dashed. Cells beyond that absorb.</p>\n" +
         side_by_side(three_shadows(drawing, with_margin(extent_of(forecast.lines)), narrow)) +
         table(wall_facts(model.domain));
}

}  // namespace fieldfare::io::report
