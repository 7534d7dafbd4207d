#include "search/axis.h"

#include <algorithm>
#include <limits>

#include "base/error.h"

namespace motesmith {
namespace {

// It is always inlined, because as a call it took a twentieth of a proposal's time.
[[gnu::always_inline]] inline std::optional<double> number_in(const ParamValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value); real && !std::isnan(*real)) return *real;
  return std::nullopt;
}

// A file may say 2 where the domain has 2.0.
bool same(const ParamValue& a, const ParamValue& b) {
  return a == b || (a.index() != b.index() && number_in(a) && number_in(a) == number_in(b));
}

int64_t round_into(const IntegerRange& range, double number) {
  if (number <= static_cast<double>(range.low)) return range.low;
  if (number >= static_cast<double>(range.high)) return range.high;
  return std::llround(number);
}

}  // namespace

Axis::Axis(Domain domain) : domain_(std::move(domain)) {
  const auto take_range = [this](const auto& range) {
    ensure(range.low <= range.high && (!range.log || range.low > 0), "a range has values");
    log_ = range.log;
    first_ = scaled(static_cast<double>(range.low));
    last_ = scaled(static_cast<double>(range.high));
  };
  if (const auto* integers = std::get_if<IntegerRange>(&domain_)) {
    take_range(*integers);
  } else if (const auto* reals = std::get_if<RealRange>(&domain_)) {
    take_range(*reals);
  } else {
    std::vector<ParamValue>& values = std::get<Choices>(domain_).values;
    ensure(!values.empty(), "a parameter has a choice");
    for (auto kept = values.begin(); kept != values.end(); ++kept) {
      values.erase(std::remove(kept + 1, values.end(), *kept), values.end());
    }
    ordered_ = std::ranges::all_of(values, [](const ParamValue& v) { return number_in(v).has_value(); });
    if (ordered_) std::ranges::sort(values, {}, [](const ParamValue& v) { return number_in(v); });
    last_ = count() - 1;
  }
}

double Axis::count() const {
  if (const auto* integers = std::get_if<IntegerRange>(&domain_)) {
    return static_cast<double>(static_cast<uint64_t>(integers->high) - static_cast<uint64_t>(integers->low)) +
           1;
  }
  if (const auto* choices = std::get_if<Choices>(&domain_))
    return static_cast<double>(choices->values.size());
  return first_ == last_ ? 1 : std::numeric_limits<double>::infinity();
}

ParamValue Axis::value(int64_t index) const {
  if (const auto* integers = std::get_if<IntegerRange>(&domain_)) return integers->low + index;
  if (const auto* reals = std::get_if<RealRange>(&domain_)) return reals->low;
  return std::get<Choices>(domain_).values[index];
}

bool Axis::has(const ParamValue& value) const {
  const std::optional<ParamValue> valid = nearest(value);
  return valid && same(*valid, value);
}

double Axis::position(const ParamValue& value) const {
  if (first_ == last_) return 0;
  // A stored trial may come from before the domain was narrowed.
  const std::optional<ParamValue> valid = nearest(value);
  if (!valid) return 0;
  if (std::holds_alternative<Choices>(domain_)) return static_cast<double>(index_of(*valid)) / last_;
  // The values are halved, so that the width of the widest range of reals is still finite.
  return (scaled(number_in(*valid).value_or(0)) / 2 - first_ / 2) / (last_ / 2 - first_ / 2);
}

std::optional<ParamValue> Axis::nearest(const ParamValue& requested) const {
  const auto* choices = std::get_if<Choices>(&domain_);
  if (choices && std::ranges::find(choices->values, requested) != choices->values.end()) return requested;
  const std::optional<double> number = number_in(requested);
  if (!number) return std::nullopt;
  if (const auto* reals = std::get_if<RealRange>(&domain_))
    return std::clamp(*number, reals->low, reals->high);
  if (const auto* integers = std::get_if<IntegerRange>(&domain_)) {
    const auto* integer = std::get_if<int64_t>(&requested);
    return integer ? std::clamp(*integer, integers->low, integers->high) : round_into(*integers, *number);
  }
  const ParamValue& closest = *std::ranges::min_element(choices->values, {}, [&](const ParamValue& choice) {
    return std::abs(number_in(choice).value_or(std::numeric_limits<double>::infinity()) - *number);
  });
  return ordered_ || same(closest, requested) ? std::optional(closest) : std::nullopt;
}

ParamValue Axis::sample(Random& random) const {
  if (const auto* choices = std::get_if<Choices>(&domain_))
    return value(random.below(choices->values.size()));
  return quantile(random.uniform());
}

ParamValue Axis::quantile(double share) const {
  if (std::holds_alternative<Choices>(domain_)) return value(static_cast<int64_t>(share * count()));
  const auto* integers = std::get_if<IntegerRange>(&domain_);
  if (!integers) return at(share);
  // Each integer covers the reals that round to it, so that the ends are as likely as the rest.
  const double low = scaled(static_cast<double>(integers->low) - 0.5);
  return at_scaled(low + (scaled(static_cast<double>(integers->high) + 0.5) - low) * share);
}

ParamValue Axis::step(const ParamValue& from, double spread, Random& random) const {
  if (count() == 1) return value(0);
  if (!ordered_) {
    const size_t choices = std::get<Choices>(domain_).values.size();
    return value(static_cast<int64_t>((index_of(from) + 1 + random.below(choices - 1)) % choices));
  }
  const double start = position(from);
  double move = spread * random.normal();
  if ((start <= 0 && move < 0) || (start >= 1 && move > 0)) move = -move;
  return moved(from, move);
}

ParamValue Axis::moved(const ParamValue& from, double shift) const {
  const double start = position(from);
  if (count() == 1 || (shift < 0 ? start <= 0 : start >= 1)) return from;
  ParamValue reached = at(std::clamp(start + shift, 0.0, 1.0));
  if (reached != from || std::holds_alternative<RealRange>(domain_)) return reached;
  const int64_t direction = shift < 0 ? -1 : 1;
  if (std::holds_alternative<Choices>(domain_)) return value(index_of(from) + direction);
  return std::get<int64_t>(from) + direction;
}

int64_t Axis::index_of(const ParamValue& value) const {
  const std::vector<ParamValue>& values = std::get<Choices>(domain_).values;
  return std::ranges::find(values, value) - values.begin();
}

double Axis::scaled(double number) const { return log_ ? std::log(number) : number; }

ParamValue Axis::at_scaled(double place) const {
  if (std::holds_alternative<Choices>(domain_)) return value(std::llround(place));
  const double number = log_ ? std::exp(place) : place;
  if (const auto* integers = std::get_if<IntegerRange>(&domain_)) return round_into(*integers, number);
  const auto& reals = std::get<RealRange>(domain_);
  // The ends are returned exactly, without a round trip through the logarithm.
  return place <= first_  ? reals.low
         : place >= last_ ? reals.high
                          : std::clamp(number, reals.low, reals.high);
}

ParamValue Axis::at(double position) const { return at_scaled(std::lerp(first_, last_, position)); }

bool is_active(const Parameter& parameter, const Point& point) {
  return std::ranges::all_of(parameter.when, [&](const auto& condition) {
    const auto found = point.find(condition.first);
    return found != point.end() &&
           std::ranges::any_of(condition.second, [&](const ParamValue& v) { return same(v, found->second); });
  });
}

}  // namespace motesmith
