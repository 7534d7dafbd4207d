#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/offsets.h"
#include "data/formats/matrix_series.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/labels/label_arrays.h"
#include "data/text/names.h"

// This reads the .ts files of the UEA and UCR archives, sktime and aeon. They start with tags. After @data,
// each line is one case, with commas within a channel, colons between channels, and the label last. The
// UCR archive's tables have no tags, and each line is a label and then one channel.
namespace motesmith {
namespace {

struct TsCase {
  std::string place, answer;
  int first_row = 0, rows = 0;
};

std::vector<std::string_view> cells_of(std::string_view line) {
  constexpr std::string_view kMarks = ",\t ";
  std::vector<std::string_view> cells;
  for (size_t at = 0; (at = line.find_first_not_of(kMarks, at)) != std::string::npos;
       at += cells.back().size())
    cells.push_back(line.substr(at, line.find_first_of(kMarks, at) - at));
  return cells;
}

// The archive names its tables NAME_TRAIN and NAME_TEST, and their shortest cases have 15 values.
bool is_ucr_table(const fs::path& file, std::string_view start) {
  constexpr size_t kFewestCells = 16;
  const std::string stem = file.stem().string();
  if (!stem.ends_with("_TRAIN") && !stem.ends_with("_TEST")) return false;
  // Other names beside it would be the labels.
  std::error_code none;
  for (const fs::path& other : contents_of(file.parent_path(), none).files) {
    const std::string name = other.stem().string();
    if ((name.ends_with("_TRAIN") || name.ends_with("_TEST")) &&
        name.substr(0, name.rfind('_')) != stem.substr(0, stem.rfind('_')))
      return false;
  }
  const std::vector<std::string_view> cells = cells_of(take_line(start));
  const double label = cells.size() < kFewestCells ? NAN : parse_number(cells[0]).value_or(NAN);
  return label == std::floor(label) && parse_number(cells[1]);
}

class TsReader {
 public:
  explicit TsReader(const ReadRequest& request) : request_(request), path_(request.file.path.string()) {
    const std::string text = read_text(request.file.path);
    const bool is_table = is_ucr_table(request.file.path, text);
    bool in_data = has_label_ = is_table;
    int number = 0;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = trimmed(take_line(rest));
      ++number;
      if (line.empty() || line[0] == '#' || line[0] == '%') continue;
      const std::string place = fmt::format("{}:{}", path_, number);
      if (in_data) {
        add_case(is_table ? as_case(line) : std::string(line), place);
      } else {
        in_data = read_tag(lower_case(line), place);
      }
    }
    if (cases_.empty())
      throw InputError(path_, "no cases follow @data", "Remove the file, or correct its header.");
  }

  Series series() const {
    const bool are_alike =
        !may_differ_ && std::ranges::count(cases_, cases_[0].rows, &TsCase::rows) == std::ssize(cases_);
    Series series = series_from_matrix(
        {.rows = static_cast<int>(values_.size() / width_),
         .names = numbered_names("column", static_cast<int>(width_)),
         .at = [&](size_t index) { return values_[index]; },
         .example_rows = are_alike ? cases_[0].rows : 0,
         .place_of =
             [&](int row) {
               return std::ranges::upper_bound(cases_, row, {}, &TsCase::first_row)[-1].place;
             }},
        request_);
    if (has_times_)
      series.warnings.emplace_back("the times in a .ts file were not used: its rows count as evenly spaced");
    series.spans.clear();
    for (const TsCase& one : cases_) {
      // Cases of different lengths are treated as recordings. Each gets its own group, so that the split
      // keeps it whole.
      series.rows[one.first_row].follows_break = !are_alike;
      series.annotate(one.first_row, one.first_row + one.rows, has_target_ ? "" : one.answer,
                      are_alike ? "" : one.place.substr(one.place.rfind('/') + 1));
    }
    series.has_label_column = has_label_;
    if (has_target_ && !request_.expected) add_targets(series);
    return series;
  }

 private:
  // Returns true when it reaches @data.
  bool read_tag(const std::string& line, const std::string& place) {
    if (line[0] != '@')
      throw InputError(place, "a line before @data is not a tag",
                       "Start a comment with #, and put @data before the cases.");
    const auto is = [&](std::string_view tag, std::string_view value) {
      return line.starts_with(tag) && trimmed(std::string_view(line).substr(tag.size())).starts_with(value);
    };
    has_label_ |= is("@classlabel", "true");
    has_target_ |= is("@targetlabel", "true");
    has_times_ |= is("@timestamps", "true");
    may_differ_ |= is("@equallength", "false");
    return line == "@data";
  }

  // A table pads its shorter cases with NaN.
  std::string as_case(std::string_view line) {
    std::vector<std::string_view> cells = cells_of(line);
    for (; cells.size() > 2 && cells.back() == "NaN"; cells.pop_back()) may_differ_ = true;
    if (cells.empty()) return "";
    const std::optional<double> label = parse_number(cells[0]);
    return fmt::format("{}:{}", fmt::join(cells.begin() + 1, cells.end(), ","),
                       label ? fmt::format("{}", *label) : std::string(cells[0]));
  }

  // Turns "(0,1.5),(1,2)" into "1.5,2". The times may contain colons.
  static std::string without_times(std::string_view line) {
    std::string plain;
    for (size_t open = 0; (open = line.find('(')) != std::string::npos;) {
      const size_t close = line.find(')', open), comma = line.rfind(',', close);
      if (close == std::string::npos || comma == std::string::npos || comma < open) break;
      plain.append(line.substr(0, open)).append(line.substr(comma + 1, close - comma - 1));
      line.remove_prefix(close + 1);
    }
    return plain.append(line);
  }

  static std::vector<std::string_view> parts_of(std::string_view text, char mark) {
    std::vector<std::string_view> parts;
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = text.find(mark, start);
      parts.push_back(trimmed(text.substr(start, end - start)));
    }
    return parts;
  }

  void add_case(std::string_view line, const std::string& place) {
    const std::string text = has_times_ ? without_times(line) : std::string(line);
    std::vector<std::string_view> channels = parts_of(text, ':');
    TsCase made{place};
    if (has_label_ || has_target_) {
      made.answer = checked_name(channels.back(), place);
      channels.pop_back();
    }
    if (cases_.empty()) width_ = channels.size();
    if (channels.empty() || channels.size() != width_)
      throw InputError(place,
                       fmt::format("{}, but the first case has {}", counted(std::ssize(channels), "channel"),
                                   std::max<size_t>(1, width_)),
                       "Put colons between the channels, and before the label.");
    made.first_row = static_cast<int>(values_.size() / width_);
    made.rows = static_cast<int>(std::ranges::count(channels[0], ',') + 1);
    for (const std::string_view channel : channels) {
      if (std::ranges::count(channel, ',') + 1 != made.rows)
        throw InputError(place, "its channels differ in length",
                         "Give each a value for the same moments, with ? for a missing one.");
    }
    values_.resize(values_.size() + made.rows * width_);
    for (size_t channel = 0; channel < width_; ++channel) {
      size_t at = made.first_row * width_ + channel;
      for (const std::string_view cell : parts_of(channels[channel], ',')) {
        values_[at] = parse_number(cell).value_or(NAN);
        at += width_;
      }
    }
    cases_.push_back(made);
  }

  void add_targets(Series& series) const {
    if (request_.options.target_type != TargetType::numbers)
      throw InputError(path_, "its cases have numbers to predict, and no labels",
                       "Set kind = \"regress\" in a task file.");
    series.target_names = array_target_names(path_, 1, request_.options);
    series.targets.clear();
    for (const TsCase& one : cases_) {
      const double target =
          parse_number(one.answer).value_or(NAN) - offset_of(series.target_names[0], request_.options);
      if (!fits_a_float(target))
        throw InputError(one.place, in_quotes(one.answer) + " is not a usable number",
                         "Correct or remove the case.");
      series.targets.insert(series.targets.end(), one.rows, static_cast<float>(target));
    }
  }

  const ReadRequest& request_;
  std::string path_;
  bool has_label_ = false, has_target_ = false, has_times_ = false, may_differ_ = false;
  size_t width_ = 0;
  std::vector<double> values_;  // They are stored row by row.
  std::vector<TsCase> cases_;
};

}  // namespace

bool holds_archive_cases(const ReadRequest& request) {
  const fs::path& file = request.file.path;
  if (extension_of(file) == ".csv" || !request.options.columns.empty() || request.options.asks_for_table())
    return false;
  const std::string start = peek_data(file, 1 << 14), lower = "\n" + lower_case(start);
  return is_ucr_table(file, start) || lower.find("\n@problemname") != std::string::npos;
}

Series read_ts_series(const ReadRequest& request) { return TsReader(request).series(); }

}  // namespace motesmith
