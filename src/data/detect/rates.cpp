#include "data/detect/rates.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/statistics.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// One long file may hold labels or people that were recorded at different rates. A span that is too short to
// measure gets the file's rate.
double rate_of_span(const Series& series, const Span& span) {
  constexpr int kFewestRows = 128;
  const int rows = span.end_row - span.first_row;
  if (series.rate_in_file_hz > 0) return series.rate_in_file_hz;
  if (series.clock.rate_hz == 0 || rows < kFewestRows || rows == series.row_count())
    return series.clock.rate_hz;
  const auto times = series.clock.elapsed_s.begin();
  const double step_s = typical_step({times + span.first_row, times + span.end_row});
  return step_s > 0 ? 1 / step_s : series.clock.rate_hz;
}

}  // namespace

void RateSurvey::add(const std::string& recording, const Series& series, const std::vector<Span>& spans) {
  for (const Span& span : spans) {
    const Stretch stretch{recording, span.label, rate_of_span(series, span)};
    if (stretch.rate_hz > 0) stretches_.push_back(stretch);
  }
}

double RateSurvey::common_hz(const DataOptions& options, std::vector<std::string>& warnings) const {
  std::vector<double> all;
  std::map<std::string, std::vector<double>> by_label;
  for (const Stretch& stretch : stretches_)
    all.push_back(by_label[stretch.label].emplace_back(stretch.rate_hz));
  if (all.empty()) return 0;
  const double usual_hz = median(all, Middle::upper);
  const auto is_stray = [&](double rate_hz) { return rates_differ(rate_hz, usual_hz); };
  if (std::ranges::none_of(all, is_stray)) return 0;

  const auto stray_share = [&](const auto& label) {
    return static_cast<double>(std::ranges::count_if(label.second, is_stray)) /
           static_cast<double>(label.second.size());
  };
  const auto [steady, odd] = std::ranges::minmax_element(by_label, {}, stray_share);
  const double lead = stray_share(*odd) - stray_share(*steady);
  if (lead > 0.5 || (lead > 0.3 && std::ranges::count_if(odd->second, is_stray) >= 3)) {
    const Stretch& example = *std::ranges::find_if(stretches_, [&, label = odd->first](const Stretch& one) {
      return one.label == label && is_stray(one.rate_hz);
    });
    const std::string cause =
        fmt::format("the sample rate depends on the label: {} has {} at {:.4g} Hz, and {} is at {:.4g} Hz",
                    example.recording, in_quotes(odd->first), example.rate_hz, in_quotes(steady->first),
                    median(steady->second, Middle::upper));
    if (options.resample_hz == 0) {
      throw InputError(options.path.string(), cause,
                       "A model would learn the rate. Set data.resample_hz to the device's, or record every "
                       "label at one. If only the time stamps are off, set data.rate_hz and data.max_gap = "
                       "\"none\".");
    }
    warnings.push_back(cause +
                       "; resampling leaves traces that a model can learn, so the score may be too high");
  }
  return options.resample_hz > 0 || options.rate_hz > 0 ? 0 : usual_hz;
}

bool strays_from(const Series& series, double rate_hz) {
  return std::ranges::any_of(
      series.spans, [&](const Span& span) { return rates_differ(rate_of_span(series, span), rate_hz); });
}

}  // namespace motesmith
