#include "windowed/front_ends/feature_library.h"

#include <algorithm>
#include <cmath>

#include "ops/features/summary.h"
#include "ops/ops.h"
#include "ops/rules/symbolic.h"
#include "ops/signal/signal_ops.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {
namespace {

using namespace ops;

constexpr int kShortestFrame = 4;
constexpr int kMostUnnamedChannels = 6;

// These say which features of a signal are computed together. By default, each has ops of its own, which have
// gradients and fixed-point forms.
struct Fusion {
  int statistics = 0;  // These come from one summary.
  bool uses_periodogram = false;
  bool keeps_bins = false;  // Some feature reads more of the spectrum than its peak.
};

// A signal, whole or cut into frames, with the steps that several features share.
class Source {
 public:
  Source(const Value& signal, std::string prefix, const Point& point, const Fusion& fusion)
      : point_(point),
        fusion_(fusion),
        prefix_(std::move(prefix)),
        frames_(integer_at(point, "features.frames")),
        length_(signal->type.rows() / frames_),
        signal_(signal) {
    if (frames_ == 1) return;
    // The oldest rows are the ones left over.
    const Value used = slice_rows(signal, signal->type.rows() - frames_ * length_, frames_ * length_);
    signal_ = reshape(used, {frames_, length_, signal->type.channels()});
  }

  using Function = std::function<Value(const Value&)>;
  Value each(const Value& x, const Function& function) const {
    return frames_ == 1 ? function(x) : map_rows(x, function);
  }
  // Each frame gets its own fixed-point scale, so that a loud frame does not coarsen a quiet one.
  void fix(const std::vector<float>& count_scales, const std::vector<int>& axes) {
    signal_ = named(of([&](const Value& x) { return fixed_signal(x, count_scales, axes); }),
                    prefix_ + "fixed_point");
  }
  Value log(const Value& x) const {
    return signal_->type.element == Element::f32 ? compress(x) : compress_fixed(x);
  }
  Value of(const Function& function) const { return each(signal_, function); }
  Value shared(const std::string& name, const Function& function) {
    Value& value = shared_[name];
    return value ? value : value = named(of(function), prefix_ + name);
  }

  // Returns a row of the summary if there is one, or else the statistic's own op.
  Value statistic(int wanted, const Function& alone) {
    return fusion_.statistics != 0 ? summarised(wanted) : of(alone);
  }
  Value extreme(bool is_maximum) {
    if (fusion_.statistics == 0) return is_maximum ? shared("maximum", maximum) : shared("minimum", minimum);
    return summarised(MS_WANT_EXTREMES, is_maximum ? 1 : 0);
  }
  Value quartile(int index) {
    if (fusion_.statistics != 0) return summarised(MS_WANT_LOWER_QUARTILE << index);
    return row_of(shared("quartiles", quartiles), index);
  }
  Value log_range() { return log(subtract(extreme(true), extreme(false))); }
  Value log_mean_deviation() { return log(statistic(MS_WANT_MEAN_DEVIATION, mean_deviation)); }
  Value log_deviation() { return scaled(log_variance(), 0.5F); }
  Value log_variance() {
    Value& value = shared_["variance"];
    return value ? value : value = named(log(statistic(MS_WANT_VARIANCE, variance)), prefix_ + "variance");
  }

  Value of_spectrum(const Function& function) {
    const auto fused = [&](const Value& x) { return periodogram(x, means_of(x)); };
    return each(has_periodogram() ? shared("fft", fused) : shared("fft", spectrum), function);
  }
  Value peak_power() {
    if (!has_periodogram() || fusion_.keeps_bins) return of_spectrum(max_power);
    return shared("fft", [&](const Value& x) { return periodogram_peak(x, means_of(x)); });
  }

  Value finish(const Value& x, const std::string& name) const {
    Value values = frames_ == 1 ? flatten(x) : reshape(x, {frames_, x->type.count() / frames_});
    if (frames_ > 1 && is_on(point_, "features.averaged")) values = mean(values);
    return values->name.empty() ? named(values, prefix_ + name) : values;
  }
  // Subtracts each channel's value from all of its rows.
  Value less(const Value& rows, const Value& row) const {
    if (frames_ == 1) return subtract(rows, row);
    return scan({.steps = frames_, .sequences = {rows, row}},
                [](const std::vector<Value>& in) { return std::vector{subtract(in[0], in[1])}; });
  }
  int setting(const char* name) const { return integer_at(point_, name); }
  int length() const { return length_; }

 private:
  Value row_of(const Value& rows, int row) const {
    return each(rows, [&](const Value& x) { return flatten(slice_rows(x, row, 1)); });
  }
  Value summarised(int wanted, int rows_after = 0) {
    const Value all = shared("statistics", [&](const Value& x) { return summary(x, fusion_.statistics); });
    return row_of(all, summary_row(fusion_.statistics, wanted) + rows_after);
  }
  bool has_periodogram() const { return fusion_.uses_periodogram && length_ >= kShortestPeriodogram; }
  // A step over frames reads only its own frame, so it cannot share the summary's means.
  Value means_of(const Value& x) {
    return frames_ == 1 && summary_has(fusion_.statistics, MS_WANT_MEAN) ? summarised(MS_WANT_MEAN) : mean(x);
  }

  const Point& point_;
  Fusion fusion_;
  std::string prefix_;
  int frames_, length_;
  Value signal_;
  std::map<std::string, Value> shared_;
};

// The logarithm of the power in bands above 0 Hz. `edge` gives where a share of the bands ends, in rows.
Value bands(Source& source, int count, double (*edge)(double share, int rows)) {
  return source.log(source.of_spectrum([&](const Value& power) {
    const int rows = extent_of(power->type).length;
    std::vector<int> edges{1};
    for (int band = 1; band <= count && edges.back() < rows; ++band) {
      const auto end = static_cast<int>(std::lround(edge(static_cast<double>(band) / count, rows)));
      edges.push_back(std::max(end, edges.back() + 1));
    }
    return band_sums(power, edges);
  }));
}

struct Feature {
  const char* name;
  Value (*build)(Source& source);
  int statistics = 0;  // It needs these from a summary.
  bool reads_bins = false;
  bool is_for_machines = false;  // It is searched only in long windows.
};

Value mean_of(const Value& x) { return mean(x); }
Value skew_of(const Value& x) { return standard_moment(x, 3); }
Value kurtosis_of(const Value& x) { return standard_moment(x, 4); }

template <int wanted, Value (*alone)(const Value&)>
constexpr Feature plain(const char* name) {
  return {name, [](Source& s) { return s.statistic(wanted, alone); }, wanted};
}

template <int wanted, Value (*alone)(const Value&)>
constexpr Feature logarithmic(const char* name) {
  return {name, [](Source& s) { return s.log(s.statistic(wanted, alone)); }, wanted};
}

constexpr Feature spectral(const char* name, Value (*build)(Source& source)) {
  return {.name = name, .build = build, .reads_bins = true};
}

// Spreads and powers are logarithms: they span orders of magnitude, and must survive 8 bits.
constexpr Feature kFeatures[] = {
    plain<MS_WANT_MEAN, mean_of>("mean"),
    {"minimum", [](Source& s) { return s.extreme(false); }, MS_WANT_EXTREMES},
    {"maximum", [](Source& s) { return s.extreme(true); }, MS_WANT_EXTREMES},
    {"peak_to_peak", [](Source& s) { return s.log_range(); }, MS_WANT_EXTREMES},
    {"median", [](Source& s) { return s.quartile(1); }, MS_WANT_MEDIAN},
    {"iqr", [](Source& s) { return s.log(subtract(s.quartile(2), s.quartile(0))); },
     MS_WANT_LOWER_QUARTILE | MS_WANT_UPPER_QUARTILE},
    {"variance", [](Source& s) { return s.log_variance(); }, MS_WANT_VARIANCE},
    logarithmic<MS_WANT_MEAN_DEVIATION, mean_deviation>("mad"),
    logarithmic<MS_WANT_MEAN_CHANGE, mean_change>("mean_change"),
    logarithmic<MS_WANT_ENERGY, energy>("energy"),
    plain<MS_WANT_ENTROPY, entropy>("entropy"),
    plain<MS_WANT_ZERO_CROSSINGS, zero_crossings>("zero_crossings"),
    plain<MS_WANT_SKEW, skew_of>("skew"),
    logarithmic<MS_WANT_KURTOSIS, kurtosis_of>("kurtosis"),
    {"autocorrelation",
     [](Source& s) {
       return s.of([&](const Value& x) {
         return autocorrelation(x, std::min(s.setting("features.lag"), s.length() / 2));
       });
     }},
    spectral("spectrum",
             [](Source& s) {
               return bands(s, s.setting("features.spectrum_bins"),
                            [](double share, int rows) { return 1 + share * (rows - 1); });
             }),
    spectral("band_powers",
             [](Source& s) {
               return bands(s, s.setting("features.bands"),
                            [](double share, int rows) { return std::pow(rows, share); });
             }),
    spectral("fundamental", [](Source& s) { return s.of_spectrum(fundamental); }),
    {"max_power", [](Source& s) { return subtract(s.log(s.peak_power()), s.log_variance()); },
     MS_WANT_VARIANCE},
    spectral("centroid", [](Source& s) { return s.of_spectrum(centroid); }),
    {"crest_factor", [](Source& s) { return subtract(s.log_range(), s.log_deviation()); },
     MS_WANT_EXTREMES | MS_WANT_VARIANCE, false, true},
    {"impulse_factor", [](Source& s) { return subtract(s.log_range(), s.log_mean_deviation()); },
     MS_WANT_EXTREMES | MS_WANT_MEAN_DEVIATION, false, true},
    {"shape_factor", [](Source& s) { return subtract(s.log_deviation(), s.log_mean_deviation()); },
     MS_WANT_VARIANCE | MS_WANT_MEAN_DEVIATION, false, true},
};

// A damaged bearing strikes resonances above this share of the sample rate, at a rate below the second share.
constexpr double kResonanceCutoff = 0.125, kHighestStrikeRate = 1.0 / 16;

// Returns the lowest bands of the spectrum of the rectified high frequencies, as shares of their variance.
Value envelope_spectrum(const Value& signal, const Channels& channels, bool is_fixed, const Point& point) {
  const Value high = is_fixed
                         ? butterworth_fixed(signal, channels.count_scales, Pass::high, kResonanceCutoff, 2)
                         : butterworth(signal, Pass::high, kResonanceCutoff, 2);
  Source source(named(absolute(named(high, "envelope_filter")), "envelope"), "envelope_", point,
                {.uses_periodogram = !is_fixed, .keeps_bins = true});
  if (is_fixed) source.fix({}, {});
  const Value powers = bands(source, source.setting("features.envelope_bins"), [](double share, int rows) {
    return 1 + share * 2 * kHighestStrikeRate * rows;
  });
  const Value relative = source.each(source.log(source.of_spectrum([](const Value& power) {
    return band_sums(power, {1, extent_of(power->type).length});
  })),
                                     flatten);
  return source.finish(source.less(powers, relative), "spectrum");
}

// Pairs the axes of each sensor with one another. If no names show sensors, it pairs the first few channels.
std::vector<int> correlated_pairs(const Channels& channels) {
  std::vector<int> pairs;
  for (const Triad& triad : channels.triads) {
    const auto [x, y, z] = triad.channels;
    pairs.insert(pairs.end(), {x, y, x, z, y, z});
  }
  for (int b = 1; channels.triads.empty() && b < std::min(channels.count, kMostUnnamedChannels); ++b) {
    for (int a = 0; a < b; ++a) pairs.insert(pairs.end(), {a, b});
  }
  return pairs;
}

std::string key(const char* name) { return std::string("features.") + name; }

Fusion fusion_at(const Point& point) {
  Fusion fusion{.uses_periodogram = true};
  for (const Feature& feature : kFeatures) {
    if (!is_on(point, key(feature.name))) continue;
    fusion.statistics |= feature.statistics;
    fusion.keeps_bins |= feature.reads_bins;
  }
  // One simple statistic shares no pass with another, and its own kernel is much smaller.
  constexpr std::array kSimple{MS_WANT_MEAN, MS_WANT_ENERGY, MS_WANT_MEAN_CHANGE};
  if (std::ranges::count(kSimple, fusion.statistics) > 0) fusion.statistics = 0;
  return fusion;
}

Value features_of(const Value& window, const Channels& channels, Arithmetic arithmetic, const Point& point,
                  const Fusion& fusion) {
  const bool fixed = arithmetic == Arithmetic::fixed;
  const Value signal =
      fixed && !channels.count_scales.empty() ? window : build_readings(window, channels, arithmetic);
  std::vector<Value> parts;
  const auto add_features = [&](Source& source) {
    for (const Feature& feature : kFeatures) {
      if (is_on(point, key(feature.name)))
        parts.push_back(source.finish(feature.build(source), feature.name));
    }
  };
  Source axes(signal, "", point, fusion);
  if (fixed) axes.fix(channels.count_scales, {});
  add_features(axes);
  if (is_on(point, key("envelope"))) parts.push_back(envelope_spectrum(signal, channels, fixed, point));
  if (is_on(point, key("correlation"))) {
    const auto correlate = [&](const Value& x) { return correlation(x, correlated_pairs(channels)); };
    parts.push_back(axes.finish(axes.of(correlate), "correlation"));
  }
  if (is_on(point, key("magnitude"))) {
    std::vector<int> numbers;
    for (const Triad& triad : channels.triads)
      numbers.insert(numbers.end(), triad.channels.begin(), triad.channels.end());
    Source magnitudes(fixed ? signal : named(magnitude(signal, numbers), "magnitude"), "magnitude_", point,
                      fusion);
    if (fixed) magnitudes.fix(channels.count_scales, numbers);
    add_features(magnitudes);
  }
  return named(concat(parts), "features");
}

}  // namespace

std::vector<std::string> feature_switches(const Channels& channels) {
  std::vector<std::string> names;
  for (const Feature& feature : kFeatures) names.push_back(key(feature.name));
  names.push_back(key("envelope"));
  if (channels.count > 1) names.push_back(key("correlation"));
  return names;
}

bool is_feature_without_gradient(const std::string& setting) {
  constexpr std::array kNames{"median",   "iqr",         "entropy",       "zero_crossings",
                              "spectrum", "band_powers", "fundamental",   "max_power",
                              "centroid", "envelope",    "random_kernels"};
  return std::ranges::count(kNames, setting, key) > 0;
}

std::vector<Setting> feature_settings(const Channels& channels, int shortest_window) {
  const int most_frames = std::max(1, shortest_window / kShortestFrame);
  std::vector<int> frames{1, 2, 3, 4, 6, 8, 12};
  std::erase_if(frames, [&](int count) { return count > most_frames; });
  std::vector<Setting> settings{{{key("frames"), integers(frames)}, IntegerRange{1, most_frames}}};
  const bool is_long = shortest_window >= kFewestMachineRows;
  const Choices for_machines = is_long ? booleans() : Choices{{false}};
  settings.push_back({{key("averaged"), for_machines}, booleans()});
  for (const std::string& name : feature_switches(channels)) {
    const auto* feature =
        std::ranges::find(kFeatures, name, [](const Feature& one) { return key(one.name); });
    const bool is_for_machines =
        feature == std::end(kFeatures) ? name == key("envelope") : feature->is_for_machines;
    settings.push_back({{name, is_for_machines ? for_machines : booleans()}, booleans()});
  }
  if (!channels.triads.empty()) settings.push_back(one_of(key("magnitude"), booleans()));
  const auto add = [&](const char* name, const char* feature, const std::vector<int>& values, int most) {
    settings.push_back(only_with(counted(key(name), values, values[2], 1, most), key(feature), {{true}}));
  };
  add("lag", "autocorrelation", {1, 2, 4, 8, 16}, 4096);
  add("spectrum_bins", "spectrum", is_long ? std::vector{4, 8, 16, 32, 64, 128} : std::vector{4, 8, 16, 32},
      4096);
  add("envelope_bins", "envelope", {8, 16, 32, 64}, 4096);
  add("bands", "band_powers", {3, 4, 6, 8}, 64);
  return settings;
}

Value build_readings(const Value& window, const Channels& channels, Arithmetic arithmetic) {
  if (channels.count_scales.empty()) return named(clean(window), "readings");
  const std::vector<float> ones(channels.count, 1);
  return named(from_counts(window, arithmetic == Arithmetic::fixed ? ones : channels.count_scales),
               "readings");
}

Value build_features(const Value& window, const Channels& channels, Arithmetic arithmetic,
                     const Point& point) {
  return features_of(
      window, channels, arithmetic, point,
      arithmetic == Arithmetic::fixed || is_on(point, kSmallCodeSetting) ? Fusion{} : fusion_at(point));
}

Value build_differentiable_features(const Value& readings, const Channels& channels, const Point& point) {
  return features_of(readings, {channels.count, channels.triads}, Arithmetic::floating, point, {});
}

}  // namespace motesmith
