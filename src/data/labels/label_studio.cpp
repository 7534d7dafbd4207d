// Label Studio exports a list of tasks. In its JSON, a task has the file under `data` and the labels in
// annotations[].result[].value. In its JSON-MIN, both are members of the task.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "data/formats/file_formats.h"
#include "data/formats/json_file.h"
#include "data/labels/label_ranges.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

constexpr const char* kExportFromStudio = "Export the project from Label Studio as JSON or JSON-MIN.";

// An uploaded file's name gets eight hexadecimal digits and a hyphen in front.
std::string recording_of(const Document& task, const std::string& place) {
  const Document& data = member(task, "data").is_object() ? member(task, "data") : task;
  for (const Document& value : data) {
    const std::string address = text_in(value);
    std::string name = address.substr(address.find_last_of("/=") + 1);
    if (!is_readable_format(name)) continue;
    if (address.find("/upload/") != std::string::npos && name.find_first_not_of("0123456789abcdef") == 8 &&
        name[8] == '-')
      name.erase(0, 9);
    return file_key(checked_name(name, place));
  }
  throw InputError(place, "it names no recording", kExportFromStudio);
}

std::vector<const Document*> regions_of(const Document& task) {
  std::vector<const Document*> regions;
  for (const Document& annotation : member(task, "annotations")) {
    if (member(annotation, "was_cancelled") == true) continue;
    for (const Document& result : member(annotation, "result")) regions.push_back(&member(result, "value"));
  }
  for (const Document& list : task) {
    for (size_t i = 0; list.is_array() && i < list.size(); ++i) regions.push_back(&list[i]);
  }
  return regions;
}

}  // namespace

std::vector<LabelRange> read_label_studio(const fs::path& path, const DataOptions& options) {
  const Document tasks = read_document(path);
  std::vector<LabelRange> ranges;
  TimestampReader dates(options.date_order);
  for (size_t index = 0; tasks.is_array() && index < tasks.size(); ++index) {
    const std::string place = fmt::format("{}[{}]", path.string(), index);
    if (!tasks[index].is_object()) throw InputError(place, "not a task", kExportFromStudio);
    for (const Document* region : regions_of(tasks[index])) {
      const Document &of_series = member(*region, "timeserieslabels"), &of_sound = member(*region, "labels");
      const Document& labels = of_series.is_array()  ? of_series
                               : of_sound.is_array() ? of_sound
                                                     : member(*region, "choices");
      if (!labels.is_array() || labels.empty()) continue;
      if (labels.size() > 1)
        throw InputError(place, "a region has several labels", "A row has one label. Remove the others.");
      LabelRange range{.place = place,
                       .file = recording_of(tasks[index], place),
                       .label = checked_name(text_in(labels[0]), place)};
      if (of_series.is_array() || of_sound.is_array()) {
        const Document &start = member(*region, "start"), &end = member(*region, "end");
        const bool are_dates = dates.read(text_in(start)).has_value();
        const auto bound = [&](const Document& value) {
          return are_dates ? static_cast<double>(dates.read(text_in(value)).value_or(NAN)) : number_in(value);
        };
        range.bounds = of_series.is_array() ? LabelRange::Bounds::column_values : LabelRange::Bounds::seconds;
        range.start = bound(start);
        range.end = bound(end);
        dates.check_guess(place);
        if (!std::isfinite(range.start) || !std::isfinite(range.end))
          throw InputError(place, "a region has no start and end", kExportFromStudio);
      }
      ranges.push_back(range);
    }
  }
  if (ranges.empty()) throw InputError(path.string(), "it labels no time series or sound", kExportFromStudio);
  return ranges;
}

}  // namespace motesmith
