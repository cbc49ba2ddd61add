#include "fieldfare/io/outputs/value.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <memory>

namespace fieldfare::io::outputs {
namespace {

/// Enough halvings, or thirds, to reach rounding.
constexpr int refinements = 80;

/// Newton's form, on the nearest knots first, so that the last term estimates the error.
Complex cubic(const std::vector<double>& knots, const std::vector<Complex>& samples, double place, double& doubt) {
  const auto count = std::min<Index>(4, std::ssize(knots));
  const Index above = std::ranges::lower_bound(knots, place) - knots.begin();
  if (above < std::ssize(knots) && knots[above] == place) return samples[above];
  const Index first = std::clamp<Index>(above - 2, 0, std::ssize(knots) - count);
  std::vector<std::pair<double, Complex>> near;
  double largest = 0;
  for (Index i = first; i < first + count; ++i) {
    near.emplace_back(knots[i], samples[i]);
    largest = std::max(largest, std::abs(samples[i]));
  }
  std::ranges::sort(near, {}, [&](const auto& knot) { return std::abs(knot.first - place); });
  Complex sum = near[0].second, term;
  double product = 1;
  for (Index order = 1; order < count; ++order) {
    for (Index i = count - 1; i >= order; --i) {
      near[i].second = (near[i].second - near[i - 1].second) / (near[i].first - near[i - order].first);
    }
    product *= place - near[order - 1].first;
    term = near[order].second * product;
    sum += term;
  }
  if (largest > 0) doubt = std::max(doubt, std::abs(term) / largest);
  return sum;
}

/// The place as one within the curve, where it is outside by no more than rounding.
double place_on(const Value& curve, const Value& given) {
  const double place = given.number(std::format("{} here", noun(curve.along)));
  const double first = curve.knots.front(), last = curve.knots.back();
  if (std::isnan(place) && given.measured) return place;
  if (std::abs(place - std::clamp(place, first, last)) <= 1e-9 * last) return std::clamp(place, first, last);
  const auto show = [&](double value) { return with_prefix(value, curve.along, 7); };
  throw Fault(std::format("there is no result at {}, only {}.", show(place),
                          first == last ? "at " + show(first) : std::format("from {} to {}", show(first), show(last))));
}

}  // namespace

double Value::number(std::string_view role) const {
  if (is_name()) throw UndefinedName{name};
  if (is_curve()) {
    throw Fault(std::format("{} must be one number, but it is a curve.\nGive {}, or take min, max, argmin or argmax.",
                            role, noun(along)));
  }
  if (complex)
    throw Fault(std::format("{} must be real, but it is complex.\nTake db, abs, phase, real or imag.", role));
  return at(0).real();
}

Value Value::with(Complex number) const {
  return {.at = [number](double) { return number; }, .complex = complex, .power = power, .measured = measured};
}

Value constant(double number) { return Value{}.with(number); }

Value combine(Arguments arguments, const std::function<Complex(std::span<const Complex>)>& function) {
  Value result;
  std::vector<decltype(Value::at)> parts;
  for (const Value& argument : arguments) {
    if (argument.is_name()) throw UndefinedName{argument.name};
    if (argument.is_curve()) {
      if (result.is_curve() && result.knots != argument.knots) {
        throw Fault(
            "curves can be combined only if they have the same frequencies.\nRead each at one frequency first.");
      }
      result.knots = argument.knots;
      result.along = argument.along;
    }
    result.complex |= argument.complex;
    result.power |= argument.power;
    result.measured |= argument.measured;
    parts.push_back(argument.at);
  }
  result.at = [parts = std::move(parts), function](double place) {
    std::vector<Complex> numbers;
    numbers.reserve(parts.size());
    for (const auto& part : parts) numbers.push_back(part(place));
    return function(numbers);
  };
  return result.is_curve() ? result : result.with(result.at(0));
}

Value interpolate(std::vector<double> knots, std::vector<Complex> samples, double& doubt) {
  const auto table =
      std::make_shared<const std::pair<std::vector<double>, std::vector<Complex>>>(knots, std::move(samples));
  return {.at = [table, &doubt](double place) { return cubic(table->first, table->second, place, doubt); },
          .knots = std::move(knots),
          .measured = true};
}

Value read_at(const Value& curve, const Value& place) {
  const double where = place_on(curve, place);
  return curve.with(std::isnan(where) ? Complex(NAN, NAN) : curve.at(where));
}

Value restrict_to(Value curve, const Value& from, const Value& to) {
  const double low = place_on(curve, from), high = place_on(curve, to);
  if (low > high) throw Fault("the band starts above its end.\nSwap the two.");
  if (std::isnan(low + high)) return curve;  // Before the solve.
  std::erase_if(curve.knots, [&](double knot) { return knot <= low || knot >= high; });
  curve.knots.insert(curve.knots.begin(), low);
  if (high > low) curve.knots.push_back(high);
  return curve;
}

double place_of_extreme(const Value& curve, int sign) {
  const std::vector<double>& knots = curve.knots;
  const auto height = [&](double place) { return sign * curve.at(place).real(); };
  const auto best = std::ranges::max_element(knots, {}, height);
  double low = best == knots.begin() ? *best : best[-1], high = best + 1 == knots.end() ? *best : best[1];
  for (int i = 0; i < refinements; ++i) {
    const double left = std::lerp(low, high, 1 / 3.0), right = std::lerp(low, high, 2 / 3.0);
    if (height(left) < height(right)) {
      low = left;
    } else {
      high = right;
    }
  }
  return height(low) > height(*best) ? low : *best;
}

double mean(const Value& curve) {
  const std::vector<double>& knots = curve.knots;
  if (knots.size() == 1) return curve.at(knots[0]).real();
  Complex area;
  for (std::size_t i = 1; i < knots.size(); ++i)
    area += (curve.at(knots[i - 1]) + curve.at(knots[i])) * (knots[i] - knots[i - 1]) / 2.0;
  return area.real() / (knots.back() - knots.front());
}

std::vector<double> crossings(const Value& curve, double level) {
  const auto above = [&](double place) { return curve.at(place).real() > level; };
  std::vector<double> places;
  for (std::size_t i = 1; i < curve.knots.size(); ++i) {
    double low = curve.knots[i - 1], high = curve.knots[i];
    const bool starts_above = above(low);
    if (above(high) == starts_above) continue;
    for (int step = 0; step < refinements; ++step) {
      const double middle = (low + high) / 2;
      (above(middle) == starts_above ? low : high) = middle;
    }
    places.push_back(low);
  }
  return places;
}

double widest_stretch(const Value& curve, double level, int sign) {
  std::vector<double> ends = crossings(curve, level);
  ends.push_back(curve.knots.back());
  double start = curve.knots.front(), widest = 0;
  bool wanted = (curve.at(start).real() > level) == (sign > 0);
  for (const double end : ends) {
    if (wanted) widest = std::max(widest, end - start);
    start = end;
    wanted = !wanted;
  }
  return widest;
}

}  // namespace fieldfare::io::outputs
