#include "data/labels/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "data/formats/json_file.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr const char* kExportAgain =
    "Export the data again, or remove info.labels to label the files by name.";

// The uploader's file has only each recording's ranges. This gives it the form of an export's.
Document files_in(const Document& manifest) {
  if (!member(manifest, "structuredLabels").is_object()) return member(manifest, "files");
  Document files = Document::array();
  for (const auto& item : member(manifest, "structuredLabels").items())
    files.push_back({{"path", item.key()}, {"label", {{"labels", item.value()}}}});
  return files;
}

// In a project that detects objects, a file's own label is only a part of its name.
void refuse_boxes(const Document& file, const std::string& label, const std::string& place,
                  const std::string& path) {
  const Document& boxes = member(file, "boundingBoxes");
  const auto has_label = [&](const Document& box) { return text_in(member(box, "label")) == label; };
  if (!boxes.is_array() || boxes.empty() || std::all_of(boxes.begin(), boxes.end(), has_label)) return;
  throw InputError(
      place,
      fmt::format("{} is labelled by bounding boxes, and a search cannot learn those from single images",
                  in_quotes(path)),
      "To classify whole images, put them in a folder for each label, without info.labels.");
}

// Edge Impulse gives this label to a live classification, whose true label is unknown.
void drop_live_samples(std::map<fs::path, ManifestEntry>& entries, std::vector<fs::path>& files,
                       std::vector<std::string>& warnings) {
  const auto is_live = [](const auto& entry) { return entry.second.label == "testing"; };
  std::vector<std::string> names;
  for (const auto& entry : entries) {
    if (is_live(entry) && !entry.second.test) return;
    if (is_live(entry)) names.push_back(in_quotes(entry.first.string()));
  }
  if (names.empty()) return;
  std::erase_if(files,
                [&](const fs::path& file) { return entries.contains(file) && is_live(*entries.find(file)); });
  std::erase_if(entries, is_live);
  warnings.push_back("not read, since \"testing\" marks a live sample with no label: " + first_few(names));
}

ManifestEntry entry_of(const Document& file, const std::string& place, const std::string& path) {
  const Document& label = member(file, "label");
  ManifestEntry entry{.place = place,
                      .label = checked_name(text_in(member(label, "label")), place),
                      .test = parse_split_name(text_in(member(file, "category"))) == Split::test};
  refuse_boxes(file, entry.label, place, path);
  for (const Document& range : member(label, "labels")) {
    const double first = number_in(member(range, "startIndex")), last = number_in(member(range, "endIndex"));
    if (!(first >= 0 && last >= first && last < 2e9))
      throw InputError(place,
                       fmt::format("a range of {} has no startIndex and endIndex in order", in_quotes(path)),
                       kExportAgain);
    entry.ranges.push_back({static_cast<int>(first), static_cast<int>(last) + 1,
                            checked_name(text_in(member(range, "label")), place)});
  }
  std::ranges::stable_sort(entry.ranges, {}, &Span::first_row);
  if (const Document& metadata = member(file, "metadata"); metadata.is_object()) {
    std::vector<std::string> keys;
    for (const auto& item : metadata.items()) keys.push_back(item.key());
    if (const std::optional<int> group = find_group_column(keys))
      entry.group = checked_name(text_in(metadata[keys[*group]]), place);
  }
  return entry;
}

}  // namespace

std::map<fs::path, ManifestEntry> read_manifests(const fs::path& root, std::vector<fs::path>& files,
                                                 std::vector<std::string>& warnings) {
  const auto is_manifest = [](const fs::path& file) {
    return file.filename() == "info.labels" || file.filename() == "structured_labels.labels";
  };
  std::map<fs::path, ManifestEntry> entries;
  if (std::ranges::none_of(files, is_manifest)) return entries;
  std::map<std::string, fs::path> present;
  for (const fs::path& file : files) present[composed(file.string())] = file;
  std::set<std::string> absent;
  for (const fs::path& manifest : files) {
    if (!is_manifest(manifest)) continue;
    const std::string place = (root / manifest).string();
    const Document listed = files_in(read_document(root / manifest));
    if (!listed.is_array()) throw InputError(place, "it has no list of files", kExportAgain);
    for (const Document& file : listed) {
      std::string path = text_in(member(file, "path"));
      std::ranges::replace(path, '\\', '/');
      const std::string name = composed((manifest.parent_path() / path).lexically_normal().string());
      if (present.contains(name)) {
        entries[present.at(name)] = entry_of(file, place, path);
      } else {
        absent.insert(in_quotes(name));
      }
    }
  }
  if (!absent.empty())
    warnings.push_back("info.labels lists files that are not there: " +
                       first_few({absent.begin(), absent.end()}));
  drop_live_samples(entries, files, warnings);
  // A split by group needs a group for every file.
  const bool has_groups =
      std::ranges::none_of(entries, [](const auto& entry) { return entry.second.group.empty(); });
  for (auto& [file, entry] : entries) {
    if (!has_groups) entry.group.clear();
  }
  std::erase_if(files, is_manifest);
  return entries;
}

// Edge Impulse documents the indices as samples in one place and as milliseconds in another. Its ranges cover
// the whole recording, so the end of the last one shows which they are.
std::vector<Span> manifest_spans(const ManifestEntry& entry, const Series& series) {
  const double rows = series.file_rows.empty() ? series.row_count() : series.rows_in_file;
  const double length_ms = series.clock.rate_hz > 0 ? 1000 * series.clock.elapsed_s.back() : 0;
  const double end = std::ranges::max(entry.ranges, {}, &Span::end_row).end_row;
  const bool in_ms =
      std::abs(end - rows) > 2 &&
      std::abs(end - length_ms) <= 0.02 * length_ms + 1000 / std::max(1.0, series.clock.rate_hz);
  if (!in_ms && end > rows + 1)
    throw InputError(entry.place,
                     fmt::format("a range ends at sample {}, but {} has {}", end - 1, series.place, rows),
                     kExportAgain);
  const auto row_of = [&](int index) {
    if (!in_ms) return series.row_from_file(index);
    return static_cast<int>(std::ranges::lower_bound(series.clock.elapsed_s, index / 1000.0 - 1e-6) -
                            series.clock.elapsed_s.begin());
  };
  std::vector<Span> spans;
  for (const Span& range : entry.ranges) {
    const int first = row_of(range.first_row);
    // Some exports end a range on the next one's first sample.
    if (!spans.empty()) spans.back().end_row = std::min(spans.back().end_row, first);
    spans.push_back({first, row_of(range.end_row), range.label});
  }
  std::erase_if(spans, [](const Span& span) { return span.first_row >= span.end_row; });
  return spans;
}

}  // namespace motesmith
