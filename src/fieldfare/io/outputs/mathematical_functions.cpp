#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/io/outputs/functions.hpp"

namespace fieldfare::io::outputs {
namespace {

Value real_function(const Value& argument, const std::function<double(Complex)>& function, bool keeps_power = false) {
  Value result = combine({&argument, 1}, [function](auto numbers) { return function(numbers[0]); });
  result.complex = false;
  result.power &= keeps_power;
  return result;
}

Function of_complex(double (*function)(Complex), bool keeps_power = false) {
  return {"(x)", 1, 1, [=](Arguments given) { return real_function(given[0], function, keeps_power); }};
}

Value decibels(Arguments given) {
  return real_function(given[0],
                       [factor = given[0].power ? 10 : 20](Complex x) { return factor * std::log10(std::abs(x)); });
}

double standing_wave_ratio(Complex reflection) {
  const double size = std::abs(reflection);
  return size >= 1 ? HUGE_VAL : (1 + size) / (1 - size);
}

const Value& curve_in(Arguments given) {
  if (given[0].is_name()) throw UndefinedName{given[0].name};
  if (given[0].is_curve()) return given[0];
  throw Fault("a curve is needed here, but this is one number.\nLeave out its frequency, as in db(s(1, 1)).");
}

/// The real curve that comes first, within the band that may follow `fixed` arguments.
Value band_of(Arguments given, std::size_t fixed) {
  const Value& curve = curve_in(given);
  if (curve.complex) throw Fault("complex values have no order.\nTake db, abs, phase, real or imag first.");
  if (given.size() == fixed) return curve;
  if (given.size() != fixed + 2) throw Fault("a band needs both its ends.");
  return restrict_to(curve, given[fixed], given[fixed + 1]);
}

Value measured(double number) { return Value{.measured = true}.with(number); }

Function extreme(int sign) {
  return {"(curve[, from, to]) or (a, b, ...)", 1, 100, [sign](Arguments given) {
            if (given[0].is_curve()) {
              const Value curve = band_of(given, 1);
              return curve.with(curve.at(place_of_extreme(curve, sign)));
            }
            for (const Value& value : given) static_cast<void>(value.number("each argument of min and max"));
            return combine(given, [sign](auto numbers) {
              const auto unknown = std::ranges::find_if(numbers, [](Complex x) { return std::isnan(x.real()); });
              return unknown != numbers.end()
                         ? *unknown
                         : std::ranges::max(numbers, {}, [&](Complex x) { return sign * x.real(); });
            });
          }};
}

Function place_of(int sign) {
  return {"(curve[, from, to])", 1, 3,
          [sign](Arguments given) { return measured(place_of_extreme(band_of(given, 1), sign)); }};
}

Function at_level(const std::function<double(const Value& curve, double level)>& find) {
  return {"(curve, level[, from, to])", 2, 4,
          [find](Arguments given) { return measured(find(band_of(given, 2), given[1].number("the level"))); }};
}

double first_crossing(const Value& curve, double level) {
  const std::vector<double> places = crossings(curve, level);
  return places.empty() ? NAN : places.front();
}

Value average(Arguments given) {
  const Value curve = band_of(given, 1);
  return curve.with(mean(curve));
}

}  // namespace

Functions mathematical_functions() {
  return {
      {"abs", of_complex([](Complex x) { return std::abs(x); }, true)},
      {"real", of_complex([](Complex x) { return x.real(); }, true)},
      {"imag", of_complex([](Complex x) { return x.imag(); })},
      {"phase", of_complex([](Complex x) { return std::arg(x) * 180 / pi; })},
      {"vswr", of_complex(standing_wave_ratio)},
      {"db", {"(x)", 1, 1, decibels}},
      {"db10", of_complex([](Complex x) { return 10 * std::log10(std::abs(x)); })},
      {"conj", {"(x)", 1, 1, [](Arguments given) { return combine(given, [](auto x) { return std::conj(x[0]); }); }}},
      {"at", {"(curve, place)", 2, 2, [](Arguments given) { return read_at(curve_in(given), given[1]); }}},
      {"min", extreme(-1)},
      {"max", extreme(1)},
      {"argmin", place_of(-1)},
      {"argmax", place_of(1)},
      {"mean", {"(curve[, from, to])", 1, 3, average}},
      {"crossing", at_level(first_crossing)},
      {"width_below", at_level([](const Value& curve, double level) { return widest_stretch(curve, level, -1); })},
      {"width_above", at_level([](const Value& curve, double level) { return widest_stretch(curve, level, 1); })},
  };
}

}  // namespace fieldfare::io::outputs
