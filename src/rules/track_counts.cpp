#include "graph/kernels.h"
#include "ops/estimation/tracking_ops.h"
#include "rules/translation.h"

namespace motesmith::rules {

void Translation::add_track_names() {
  outputs_ = ops::input("outputs", floats({vocabulary_.tracks * MS_REPORT}));
  const Value ids = ops::rearrange(outputs_, {vocabulary_.tracks, 1}, {MS_REPORT, 1});
  given_["objects"] = {
      ops::quoted(ops::sum_rows(ops::compare(ids, ops::zeros({1}), MS_GREATER)), "objects", false),
      Type::number, Stage::stream};
}

Term Translation::counted_tracks(const Expression& call, const std::vector<Term>& arguments) {
  const bool is_line = call.word == "crossed";
  if (is_line && arguments.size() != 4)
    throw RuleError{call.extent, "crossed takes 4 values",
                    "Give x and y for each end of the line, in pixels."};
  if (arguments.size() < 4 || arguments.size() % 2 != 0)
    throw RuleError{
        call.extent, "inside takes x and y for two corners or more",
        "Give a rectangle's left, top, right and bottom, or each corner of a polygon, in pixels."};
  std::vector<Value> numbers;
  numbers.reserve(arguments.size());
  for (const Term& argument : arguments) numbers.push_back(as_one_value(as_number(argument)).value);
  if (!is_line && numbers.size() == 4)
    numbers = {numbers[0], numbers[1], numbers[2], numbers[1],
               numbers[2], numbers[3], numbers[0], numbers[3]};
  const auto [across, down] = vocabulary_.pixel_scales;
  const Value corners =
      ops::multiply(ops::reshape(ops::concat(numbers), {static_cast<int>(numbers.size()) / 2, 2}),
                    ops::constant(Tensor::of<float>({across, down})));
  const Value reports = ops::reshape(outputs_, {vocabulary_.tracks, MS_REPORT});
  return {is_line ? ops::crossings(new_state_name(), reports, ops::flatten(corners))
                  : ops::inside(reports, corners),
          Type::number, Stage::stream};
}

}  // namespace motesmith::rules
