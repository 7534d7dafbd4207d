#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/options.h"

namespace motesmith {

// Reads a column of times of day, such as 09:30:00.250, or of dates with times, such as
// 2024-05-17T09:30:00+02:00, 17/05/2024 09:30:00 or May 17, 2024 9:30:00 AM.
class TimestampReader {
 public:
  explicit TimestampReader(DateOrder order = DateOrder::unstated) : order_(order) {}

  // Seconds since midnight, or since 1970. A double would lose the nanoseconds.
  std::optional<long double> read(std::string_view cell);
  // Whether a date such as 01/02/2024 was taken to have its day first, for want of a sign.
  bool has_guessed() const { return has_guessed_; }
  // The guess does not matter while all the times lie in one day. After that, this throws an InputError.
  void check_guess(const std::string& place) const;
  bool guess_matters() const { return has_guessed_ && has_many_dates_; }

 private:
  std::optional<int> days_of(std::string_view date);

  DateOrder order_;
  std::string date_;  // the latest, which most rows repeat
  std::optional<int> days_;
  bool has_guessed_ = false, has_many_dates_ = false;
};

// One cell by itself, so a date that would need a guess gives nothing.
std::optional<double> parse_timestamp(std::string_view cell);

}  // namespace motesmith
