#include "fieldfare/model/shape_keys.hpp"

#include <memory>
#include <variant>

#include "fieldfare/model/declare.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

Keys declare(Sphere& sphere) {
  return {"Sphere",
          {required({"center", &sphere.center, "The centre.", length}),
           required({"radius", &sphere.radius, "The radius.", length, not_negative})}};
}

Keys declare(Cylinder& cylinder) {
  return {"Cylinder",
          {required({"from", &cylinder.from, "The centre of one end.", length}),
           required({"to", &cylinder.to, "The centre of the other end.", length}),
           required({"radius", &cylinder.radius, "The radius.", length, not_negative})}};
}

Keys declare(Polygon& polygon) {
  return {"Polygon",
          {{"normal", choice(polygon.normal, axis_words), "The axis across the polygon."},
           {"at", &polygon.at, "Where the polygon lies on that axis.", length},
           {"height", &polygon.height, "How far it is extruded along that axis, either way. Zero is a sheet.", length},
           required({"points", &polygon.points,
                     "The corners, as (x, y) for a normal z, (y, z) for x, and (z, x) for y.", length})}};
}

Keys declare(Path& path) {
  Polygon& line = path.centre_line;
  return {"Path",
          {{"normal", choice(line.normal, axis_words), "The axis across the path."},
           {"at", &line.at, "Where the path lies on that axis.", length},
           {"height", &line.height, "How far it is extruded along that axis, either way. Zero is a sheet.", length},
           required({"width", &path.width, "The width of the strip.", length, positive}),
           required({"points", &line.points, "Its centre line, given like the corners of a polygon.", length})}};
}

Keys declare(Wire& wire) {
  return {"Wire",
          {required({"points", &wire.points, "Its ends and bends, in order.", length}),
           required({"radius", &wire.radius, "The radius, which may be far below a cell.", length, not_negative})}};
}

Keys declare(Polyhedron& body) {
  return {.title = "Import",
          .keys = {required({"file", &body.file,
                             "An STL or PLY file, or for `fem` a STEP file, from the folder of the model."}),
                   defaulting_to("`length_unit`; a STEP file's own",
                                 {"unit", &body.unit, "The unit of the numbers in the file."})},
          .bare_key = "file"};
}

Keys declare_rotation(Move& move) {
  struct Reading {
    Origin origin;
    bool has_angle = false;
  };
  const auto reading = std::make_shared<Reading>();
  const auto angle = [&](std::string_view name, double& value, std::string_view help) {
    return written_if(value != 0,
                      deriving({name, slot::Angle{&value}, help}, [reading] { reading->has_angle = true; }));
  };
  const auto check_centre = [reading, &move] {
    if (move.scale == Move{}.scale && !move.mirror) return;
    throw InputError(reading->origin,
                     "this step also scales or mirrors, and a step has one centre.\nMake `transform` a list of steps.");
  };
  return {.title = "Rotation",
          .keys = {angle("angle", move.angle, "Right-handed about `axis`, as `\"90 deg\"`."),
                   written_if(move.angle != 0, {"axis", slot::UnitVector{&move.axis}, "The direction of the axis."}),
                   angle("x", move.angles[0], "An angle about x, which is turned first."),
                   angle("y", move.angles[1], "An angle about y, which is turned next."),
                   angle("z", move.angles[2], "An angle about z, which is turned before `angle`."),
                   written_if(false, deriving({"center", &move.center, "A point on the axis.", length}, check_centre))},
          .origin = &reading->origin,
          .bare_key = "angle",
          .finish = [reading] {
            if (!reading->has_angle)
              throw InputError(reading->origin, "there is no angle.\nAdd angle = \"90 deg\", say.");
          }};
}

Keys declare_move(Move& move) {
  const slot::Table rotation{[&move] { return declare_rotation(move); }, move.angle != 0 || move.angles != Vec3{}};
  const auto unless_zero = [](Vec3& value, std::string_view name, std::string_view help) {
    return written_if(value != Vec3{}, {name, &value, help, length});
  };
  return {
      "Transform",
      {written_if(move.scale != Move{}.scale, {"scale", slot::PerAxis{&move.scale}, "Stretches it, first."}),
       defaulting_to("none", {"mirror", slot::OptionalUnitVector{&move.mirror}, "Then flips it along this direction."}),
       defaulting_to("none", {"rotate", rotation, "Then turns it: an angle, or a table."}),
       written_if(false, {"axis", slot::UnitVector{&move.axis}, "That of `rotate`, where that is only an angle."}),
       unless_zero(move.center, "center", "The point that those three leave in its place."),
       unless_zero(move.translate, "translate", "Moves it, last.")}};
}

Keys declare_repeat(Repeat& repeat) {
  return {"Repeat",
          {required({"count", &repeat.count, "How many there are in all, with the first.", none, {1}}),
           required({"offset", &repeat.offset, "From each to the next.", length})}};
}

template <class Body>
Key body(std::string_view name, Geometry& geometry, std::string_view help) {
  const auto open = [&geometry] {
    if (!std::holds_alternative<Body>(geometry)) geometry = Body{};
    return declare(std::get<Body>(geometry));
  };
  return required(one_of("geometry", {name, slot::Table{open, std::holds_alternative<Body>(geometry)}, help}));
}

}  // namespace

Keys declare(Shape& shape) {
  return {"[[shapes]]",
          {{"name", &shape.name, "Used in messages and results, and by `on` and `subtract`."},
           defaulting_to("none: it is only subtracted",
                         written_if(!shape.material.empty(), {"material", &shape.material,
                                                              "A built-in material, or a name from `[materials]`."})),
           body<Box>("box", shape.geometry, "A block, sheet or line along the axes."),
           body<Sphere>("sphere", shape.geometry, "A ball."),
           body<Cylinder>("cylinder", shape.geometry, "A rod in any direction."),
           body<Polygon>("polygon", shape.geometry, "A flat or extruded outline."),
           body<Path>("path", shape.geometry, "A strip along a line, such as a trace."),
           body<Wire>("wire", shape.geometry, "A round wire from point to point."),
           body<Polyhedron>("import", shape.geometry, "A body from a file."),
           {"transform", list(shape.transform, declare_move), "One step, or a list of steps in order."},
           {"repeat", list(shape.repeat, declare_repeat), "Then makes a row of copies, or with a list an array."},
           defaulting_to("none", written_if(!shape.subtract.empty(), {"subtract", &shape.subtract,
                                                                      "Then cuts out the shapes with these names."})),
           only_in(with_waves,
                   defaulting_to("many skin depths", {"sheet_thickness", &shape.sheet_thickness,
                                                      "That of a flat conductor with loss.", length, positive})),
           defaulting_to("by the grid or mesh",
                         {"max_size", &shape.max_size, "The largest cell or element on it.", length, positive})},
          &shape.origin};
}

}  // namespace fieldfare
