#include "windowed/front_ends/feature_library.h"

#include <algorithm>
#include <cmath>

#include "ops/ops.h"

namespace motesmith {
namespace {

using namespace ops;

constexpr int kShortestFrame = 4;
constexpr int kMostUnnamedChannels = 6;

// A signal, whole or cut into frames, with the steps that several features share.
class Source {
 public:
  Source(const Value& signal, std::string prefix, const Point& point)
      : point_(point),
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

  Value quartile(int index) {
    return each(shared("quartiles", quartiles),
                [&](const Value& x) { return flatten(slice_rows(x, index, 1)); });
  }
  Value of_spectrum(const Function& function) { return each(shared("fft", spectrum), function); }
  Value log_variance() {
    return shared("variance", [&](const Value& x) { return log(variance(x)); });
  }

  Value finish(const Value& x, const std::string& name) const {
    const Value values = frames_ == 1 ? flatten(x) : reshape(x, {frames_, x->type.count() / frames_});
    return values->name.empty() ? named(values, prefix_ + name) : values;
  }
  int setting(const char* name) const { return integer_at(point_, name); }
  int length() const { return length_; }

 private:
  const Point& point_;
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
};

// Spreads and powers are logarithms: they span orders of magnitude, and must survive 8 bits.
constexpr Feature kFeatures[] = {
    {"mean", [](Source& s) { return s.of([](const Value& x) { return mean(x); }); }},
    {"minimum", [](Source& s) { return s.shared("minimum", minimum); }},
    {"maximum", [](Source& s) { return s.shared("maximum", maximum); }},
    {"peak_to_peak",
     [](Source& s) { return s.log(subtract(s.shared("maximum", maximum), s.shared("minimum", minimum))); }},
    {"median", [](Source& s) { return s.quartile(1); }},
    {"iqr", [](Source& s) { return s.log(subtract(s.quartile(2), s.quartile(0))); }},
    {"variance", [](Source& s) { return s.log_variance(); }},
    {"mad", [](Source& s) { return s.log(s.of(mean_deviation)); }},
    {"mean_change", [](Source& s) { return s.log(s.of(mean_change)); }},
    {"energy", [](Source& s) { return s.log(s.of(energy)); }},
    {"entropy", [](Source& s) { return s.of(entropy); }},
    {"zero_crossings", [](Source& s) { return s.of(zero_crossings); }},
    {"skew", [](Source& s) { return s.of([](const Value& x) { return standard_moment(x, 3); }); }},
    {"kurtosis", [](Source& s) { return s.log(s.of([](const Value& x) { return standard_moment(x, 4); })); }},
    {"autocorrelation",
     [](Source& s) {
       return s.of([&](const Value& x) {
         return autocorrelation(x, std::min(s.setting("features.lag"), s.length() / 2));
       });
     }},
    {"spectrum",
     [](Source& s) {
       return bands(s, s.setting("features.spectrum_bins"),
                    [](double share, int rows) { return 1 + share * (rows - 1); });
     }},
    {"band_powers",
     [](Source& s) {
       return bands(s, s.setting("features.bands"),
                    [](double share, int rows) { return std::pow(rows, share); });
     }},
    {"fundamental", [](Source& s) { return s.of_spectrum(fundamental); }},
    {"max_power", [](Source& s) { return subtract(s.log(s.of_spectrum(max_power)), s.log_variance()); }},
    {"centroid", [](Source& s) { return s.of_spectrum(centroid); }},
};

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

}  // namespace

std::vector<std::string> feature_switches(const Channels& channels) {
  std::vector<std::string> names;
  for (const Feature& feature : kFeatures) names.push_back(key(feature.name));
  if (channels.count > 1) names.push_back(key("correlation"));
  return names;
}

bool is_feature_without_gradient(const std::string& setting) {
  constexpr std::array kNames{"median",      "iqr",         "entropy",   "zero_crossings", "spectrum",
                              "band_powers", "fundamental", "max_power", "centroid"};
  return std::ranges::count(kNames, setting, key) > 0;
}

std::vector<Setting> feature_settings(const Channels& channels, int shortest_window) {
  const int most_frames = std::max(1, shortest_window / kShortestFrame);
  std::vector<int> frames{1, 2, 3, 4, 6, 8, 12};
  std::erase_if(frames, [&](int count) { return count > most_frames; });
  std::vector<Setting> settings{{{key("frames"), integers(frames)}, IntegerRange{1, most_frames}}};
  for (const std::string& name : feature_switches(channels)) settings.push_back(one_of(name, booleans()));
  if (!channels.triads.empty()) settings.push_back(one_of(key("magnitude"), booleans()));
  const auto add = [&](const char* name, const char* feature, const std::vector<int>& values, int most) {
    settings.push_back(only_with(counted(key(name), values, values[2], 1, most), key(feature), {{true}}));
  };
  add("lag", "autocorrelation", {1, 2, 4, 8, 16}, 4096);
  add("spectrum_bins", "spectrum", {4, 8, 16, 32}, 4096);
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
  Source axes(signal, "", point);
  if (fixed) axes.fix(channels.count_scales, {});
  add_features(axes);
  if (is_on(point, key("correlation"))) {
    const auto correlate = [&](const Value& x) { return correlation(x, correlated_pairs(channels)); };
    parts.push_back(axes.finish(axes.of(correlate), "correlation"));
  }
  if (is_on(point, key("magnitude"))) {
    std::vector<int> numbers;
    for (const Triad& triad : channels.triads)
      numbers.insert(numbers.end(), triad.channels.begin(), triad.channels.end());
    Source magnitudes(fixed ? signal : named(magnitude(signal, numbers), "magnitude"), "magnitude_", point);
    if (fixed) magnitudes.fix(channels.count_scales, numbers);
    add_features(magnitudes);
  }
  return named(concat(parts), "features");
}

}  // namespace motesmith
