#include "data/tracking/boxes.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr double kMostFrames = 1e6, kLargestBoxValue = 1e9;
constexpr const char* kBoxForm =
    "Each row is: frame, id, left, top, width, height, score. Frames count from 1.";

enum class BoxFile { truth, detections, tracks };

// Since MOT16, a true row has nine values, and the eighth is its class. These classes are a person on a
// vehicle, a static person, a distractor and a reflection.
bool has_distractor_class(Table& table) {
  return table.width() == 9 &&
         std::ranges::count(std::array{2.0, 7.0, 8.0, 12.0}, table.number(7).value_or(0)) > 0;
}

std::array<double, 7> box_values(Table& table) {
  if (const auto width_mismatch = table.width_mismatch())
    throw InputError(table.place(), *width_mismatch, kBoxForm);
  std::array<double, 7> values{0, 0, 0, 0, 0, 0, 1};
  for (int column = 0; column < std::min(table.width(), 7); ++column) {
    const std::optional<double> value = table.number(column);
    if (!value || std::abs(*value) > kLargestBoxValue)
      throw InputError(table.place(), in_quotes(table.cell(column)) + " is not a usable number", kBoxForm);
    values[column] = *value;
  }
  if (values[0] < 1 || values[0] > kMostFrames || values[0] != std::floor(values[0]))
    throw InputError(table.place(),
                     fmt::format("frame {:g} is not a whole number from 1 to a million", values[0]),
                     kBoxForm);
  return values;
}

Boxes read_boxes(const fs::path& file, BoxFile kind) {
  Table table(file);
  if (table.width() < 6)
    throw InputError(table.header_place(), counted(table.width(), "column") + ", and boxes need 6 or more",
                     kBoxForm);
  // Columns in any other order would be misread, so a header must start with the frame.
  if (!table.header().empty() && lower_case(table.header()[0]).find("frame") == std::string::npos)
    throw InputError(table.header_place(), "the first column is not the frame", kBoxForm);
  Boxes boxes;
  bool has_unbounded_scores = false;
  std::set<std::pair<size_t, int>> seen;
  while (table.next()) {
    const auto [frame, id, left, top, width, height, score] = box_values(table);
    boxes.resize(std::max(boxes.size(), static_cast<size_t>(frame)));
    const bool is_unscored = kind == BoxFile::truth && score == 0;
    const Box box{
        static_cast<int>(id), left, top, width, height, score, is_unscored && has_distractor_class(table)};
    if (kind != BoxFile::detections && !is_unscored && !seen.emplace(frame, box.id).second)
      throw InputError(table.place(), fmt::format("id {} appears twice in frame {}", box.id, frame),
                       "Give each object its own id. Detections have none, and are not tracks.");
    boxes[static_cast<size_t>(frame) - 1].push_back(box);
    has_unbounded_scores |= kind == BoxFile::detections && score != -1 && (score < 0 || score > 1);
  }
  // MOTChallenge writes -1 for a value that is not given. Among scores of any size, it is just another.
  for (std::vector<Box>& frame : boxes) {
    for (Box& box : frame) box.score = box.score == -1 && !has_unbounded_scores ? 1 : box.score;
  }
  return boxes;
}

}  // namespace

double overlap_of(const Box& a, const Box& b) {
  const double wide = std::min(a.left + a.width, b.left + b.width) - std::max(a.left, b.left),
               high = std::min(a.top + a.height, b.top + b.height) - std::max(a.top, b.top);
  return wide <= 0 || high <= 0 ? 0 : wide * high / (a.width * a.height + b.width * b.height - wide * high);
}

TrueBoxes read_truth(const fs::path& file) {
  TrueBoxes truth;
  for (const std::vector<Box>& frame : read_boxes(file, BoxFile::truth)) {
    std::ranges::partition_copy(frame, std::back_inserter(truth.scored.emplace_back()),
                                std::back_inserter(truth.unscored.emplace_back()),
                                [](const Box& box) { return box.score != 0; });
  }
  return truth;
}

Boxes read_detections(const fs::path& file) {
  Boxes boxes = read_boxes(file, BoxFile::detections);
  for (std::vector<Box>& frame : boxes) std::ranges::stable_sort(frame, std::greater(), &Box::score);
  return boxes;
}

Boxes read_tracks(const fs::path& file) {
  // A tracker that found nothing writes an empty file.
  if (read_data(file).find_first_not_of(" \t\r\n") == std::string::npos) return {};
  return read_boxes(file, BoxFile::tracks);
}

std::string boxes_text(const Boxes& tracks) {
  std::string text;
  for (size_t frame = 0; frame < tracks.size(); ++frame) {
    for (const Box& box : tracks[frame])
      text += fmt::format("{},{},{:.2f},{:.2f},{:.2f},{:.2f},{:.3f},-1,-1,-1\n", frame + 1, box.id, box.left,
                          box.top, box.width, box.height, box.score);
  }
  return text;
}

}  // namespace motesmith
