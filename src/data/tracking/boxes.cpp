#include <fmt/core.h>

#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/text/names.h"
#include "data/tracking/tracking_data.h"

namespace motesmith {
namespace {

constexpr double kMostFrames = 1e6, kLargestBoxValue = 1e9;
constexpr const char* kBoxForm =
    "Each row is: frame, id, left, top, width, height, score. Frames count from 1.";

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

}  // namespace

Boxes read_boxes(const fs::path& file, BoxFile kind) {
  // A tracker that found nothing writes an empty file.
  if (kind == BoxFile::tracks && read_data(file).find_first_not_of(" \t\r\n") == std::string::npos) return {};
  Table table(file);
  if (table.width() < 6)
    throw InputError(table.header_place(), counted(table.width(), "column") + ", and boxes need 6 or more",
                     kBoxForm);
  // Columns in any other order would be misread, so a header must start with the frame.
  if (!table.header().empty() && lower_case(table.header()[0]).find("frame") == std::string::npos)
    throw InputError(table.header_place(), "the first column is not the frame", kBoxForm);
  Boxes boxes;
  std::set<std::pair<size_t, int>> seen;
  while (table.next()) {
    const auto [frame, id, left, top, width, height, score] = box_values(table);
    boxes.resize(std::max(boxes.size(), static_cast<size_t>(frame)));
    if (kind == BoxFile::truth && score == 0) continue;
    // MOTChallenge writes -1 for a value that is not given.
    const Box box{static_cast<int>(id), left, top, width, height, score == -1 ? 1 : score};
    if (kind == BoxFile::detections && (box.score < 0 || box.score > 1))
      throw InputError(table.place(), fmt::format("a score of {:g}", score),
                       "Scale the scores to lie from 0 to 1.");
    if (kind != BoxFile::detections && !seen.emplace(frame, box.id).second)
      throw InputError(table.place(), fmt::format("id {} appears twice in frame {}", box.id, frame),
                       "Give each object its own id. Detections have none, and are not tracks.");
    boxes[static_cast<size_t>(frame) - 1].push_back(box);
  }
  for (std::vector<Box>& frame : boxes) {
    if (kind == BoxFile::detections) std::ranges::stable_sort(frame, std::greater(), &Box::score);
  }
  return boxes;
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
