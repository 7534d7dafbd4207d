#include "windowed/describe.h"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "models/backbone.h"

namespace motesmith {

std::string describe_windowed(const Point& point) {
  const std::string& backbone = word_at(point, "model.backbone");
  const int window = integer_at(point, "data.window");
  const std::string& input = word_at(point, "model.input");
  if (point.contains("training.flip")) return fmt::format("{} on {} pixels", backbone, window);
  if (input == "raw")
    return window == 1 ? backbone + " on one row" : fmt::format("{} on {} raw samples", backbone, window);
  if (input == "kernels") {
    const double share = point.contains("model.kept_share") ? real_at(point, "model.kept_share") : 1;
    return fmt::format("{} on {} random kernels of {} samples", backbone,
                       std::ceil(share * integer_at(point, "features.kernels")), window);
  }
  if (input != "features")
    return fmt::format("{} on the {} of {} samples", backbone, input == "log_mel" ? "log-mel" : input,
                       window);
  const auto features = std::ranges::count_if(point, [](const auto& entry) {
    return entry.first.starts_with("features.") && entry.second == ParamValue(true) &&
           entry.first != "features.averaged";
  });
  const int frames = point.contains("features.frames") ? integer_at(point, "features.frames") : 1;
  return fmt::format("{} on {} feature{}{} of {} samples", backbone, features, features == 1 ? "" : "s",
                     frames == 1 ? "" : fmt::format(" x {} frames", frames), window);
}

}  // namespace motesmith
