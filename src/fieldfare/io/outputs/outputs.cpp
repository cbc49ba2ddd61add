#include "fieldfare/io/outputs/outputs.hpp"

#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/outputs/blank_results.hpp"
#include "fieldfare/io/outputs/evaluator.hpp"

namespace fieldfare::io::outputs {
namespace {

/// The estimated error of interpolation, as a share of the values nearby, that earns a warning.
constexpr double most_doubt = 0.02;

Functions all_functions(const Results& results, double& doubt) {
  Functions functions = mathematical_functions();
  functions.merge(result_functions(results, doubt));
  functions.merge(static_functions(results));
  return functions;
}

/// Defines the output for those that follow. Throws InputError.
double work_out(const Model& model, const Output& output, Evaluator& evaluator) {
  const auto failure = [&](std::string_view reason) {
    return InputError(output.origin, std::format("cannot evaluate \"{}\": {}", output.expression, reason));
  };
  try {
    const Value value = evaluator.evaluate(output.expression);
    const double number = value.number("an output");
    if (!value.measured && !std::isfinite(number)) throw failure("it is not a finite number.");
    evaluator.define(output.name, value);
    return number;
  } catch (const Fault& fault) {
    throw failure(fault.what());
  } catch (const UndefinedName& undefined) {
    std::vector<std::string_view> known = evaluator.names();
    for (const auto& parameter : model.parameters) known.push_back(parameter.first);
    throw failure(std::format("\"{}\" is neither a parameter nor an earlier output. {}", undefined.name,
                              suggestion(undefined.name, known)));
  }
}

}  // namespace

void check(const Model& model) {
  if (model.outputs.empty()) return;
  const Results blanks = blank_results(model);
  double doubt = 0;
  Evaluator evaluator(all_functions(blanks, doubt), true);
  for (const Output& output : model.outputs) work_out(model, output, evaluator);
}

std::vector<Warning> evaluate(const Model& model, Results& results) {
  std::vector<Warning> warnings;
  double doubt = 0;
  Evaluator evaluator(all_functions(results, doubt), false);
  for (const Output& output : model.outputs) {
    double& number = results.outputs.emplace_back(output.name, NAN).second;
    doubt = 0;
    try {
      number = work_out(model, output, evaluator);
    } catch (const InputError& error) {
      evaluator.define(output.name, Value{.measured = true}.with(NAN));
      warnings.push_back({"output-unknown", error.what()});
      continue;
    }
    if (std::isnan(number)) {
      warnings.push_back(
          {"output-unknown", output.origin.prefix() + "the results give this no value. A level may never be crossed."});
    } else if (doubt > most_doubt) {
      warnings.push_back({"output-interpolated", std::format("{}this is read between samples that lie far apart, and "
                                                             "may be off by {:.0f}%.\nAsk for more frequencies.",
                                                             output.origin.prefix(), 100 * doubt)});
    }
  }
  return warnings;
}

}  // namespace fieldfare::io::outputs
