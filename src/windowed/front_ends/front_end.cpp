#include "windowed/front_ends/front_end.h"

#include <fmt/core.h>

#include "base/error.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

std::vector<float> scale_for_each(const Task& task, std::vector<float> scales, size_t channels) {
  if (scales.size() == 1) scales.resize(channels, float{scales[0]});
  if (scales.empty() || scales.size() == channels) return scales;
  throw InputError(task.data.place("target.input_scale"),
                   fmt::format("{} scales, but the data has {} channels", scales.size(), channels),
                   "Give one scale for all the channels, or one for each.");
}

}  // namespace

extern const FrontEndFactory kSignalFrontEnd, kAudioFrontEnd, kImageFrontEnd, kTableFrontEnd;

const std::map<Medium, FrontEndFactory>& front_ends() {
  static const std::map<Medium, FrontEndFactory> kAll{{Medium::signal, kSignalFrontEnd},
                                                      {Medium::audio, kAudioFrontEnd},
                                                      {Medium::image, kImageFrontEnd},
                                                      {Medium::table, kTableFrontEnd}};
  return kAll;
}

Value bands_as_floats(const Value& bands) {
  if (bands->type.element == Element::f32) return bands;
  return ops::from_counts(bands, std::vector<float>(bands->type.channels(), 1));
}

Setting augmentation_amount(const char* name, double most_searched, bool is_searched) {
  const Choices searched = is_searched ? reals({0, most_searched / 2, most_searched}) : reals({0});
  return only_with({{name, searched}, RealRange{0, 0.5}}, "training.augment", words({"light", "strong"}));
}

void refuse_input_scale(const Task& task) {
  if (task.input_scale.empty()) return;
  throw InputError(task.data.place("target.input"), "audio is always 16-bit counts, and an image its pixels",
                   "Remove target.input and target.input_scale.");
}

FrontEnd::FrontEnd(const FrontEndTraits& own, const Task& task, const Dataset& data,
                   std::vector<float> count_scales, Arithmetic numbers)
    : traits(own),
      channels{static_cast<int>(data.channels.size()), find_triads(data.channels),
               scale_for_each(task, std::move(count_scales), data.channels.size())},
      arithmetic(numbers) {}

std::vector<Setting> FrontEnd::settings(int /*shortest_window*/) const {
  return {one_of("model.input", words({"raw"}))};
}

Value FrontEnd::window(int rows) const {
  return ops::input("window",
                    {channels.count_scales.empty() ? Element::f32 : Element::i16, {rows, channels.count}});
}

Graph FrontEnd::build(const Point& /*point*/, int window_rows) const {
  const Value samples = window(window_rows);
  return {{samples}, {build_readings(samples, channels, arithmetic)}};
}

Graph FrontEnd::build_differentiable(const Point& /*point*/, int window_rows) const {
  const Value readings = ops::input("readings", floats(window(window_rows)->type.shape));
  if (arithmetic == Arithmetic::floating || channels.count_scales.empty()) return {{readings}, {readings}};
  return {{readings}, {ops::divide(readings, ops::constant(Tensor::of(channels.count_scales)))}};
}

std::vector<Setting> FrontEnd::augmentation_settings(bool is_searched) const {
  const Choices all = words({"none", "light", "strong"});
  if (!is_searched) return {{{"training.augment", words({"none"})}, all}};
  // Expensive media always gain from it in the end, though a short trial may not show that.
  return {{{"training.augment", traits.is_expensive ? words({"light", "strong"}) : all}, all}};
}

}  // namespace motesmith
