#include "data/tracking/tracking_data.h"

#include <fmt/format.h>

#include <sstream>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "data/formats/image_pixels.h"
#include "data/io/listing.h"
#include "data/io/storage.h"
#include "data/text/names.h"
#include "data/text/numbers.h"
#include "data/tracking/sequence_split.h"

namespace motesmith {
namespace {

constexpr int kDeepestSequence = 3;
constexpr const char* kSequenceForm =
    "A sequence is a folder with gt/gt.txt, and with frames in img1/ or detections in det/det.txt.";

// Returns a value from seqinfo.ini, or 0 if it is not there.
double sequence_fact(const fs::path& sequence, const std::string& key) {
  if (!is_file(sequence / "seqinfo.ini")) return 0;
  std::istringstream lines(lower_case(read_data(sequence / "seqinfo.ini")));
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](unsigned char c) { return c <= ' '; });
    if (!line.starts_with(key + "=")) continue;
    const double value = parse_number(line.substr(key.size() + 1)).value_or(0);
    if (value > 0 && value <= 1e6) return value;
    throw InputError((sequence / "seqinfo.ini").string(), key + " is not a number from 1 to a million",
                     "Correct or remove that line.");
  }
  return 0;
}

uint64_t with_sequence(uint64_t hash, const Sequence& sequence) {
  const Footage& footage = sequence.footage;
  const bool is_test = sequence.training_frames == 0,
             is_whole = is_test || sequence.training_frames == sequence.length();
  hash = hash_text(
      fmt::format("{}{} {} {}\n{}\n{}{}", is_test, is_whole ? "" : std::to_string(sequence.training_frames),
                  footage.across, footage.down, boxes_text(sequence.truth), boxes_text(sequence.detections),
                  boxes_text(sequence.unscored)),
      hash);
  for (const Bytes& frame : footage.frames) hash = hash_bytes(frame, hash);
  return hash;
}

void add_truth(const fs::path& file, Sequence& sequence) {
  TrueBoxes truth = read_truth(file);
  const size_t frames = sequence.footage.frames.size();
  if (std::ranges::all_of(truth.scored, &std::vector<Box>::empty))
    throw InputError(file.string(), "it has no usable box", "A row whose seventh value is 0 is ignored.");
  if (frames > 0 && truth.scored.size() > frames)
    throw InputError(file.string(),
                     fmt::format("it goes up to frame {}, and there are {}", truth.scored.size(), frames),
                     "Add the missing frames.");
  const size_t length = std::max(truth.scored.size(), sequence.truth.size());
  sequence.truth = std::move(truth.scored);
  sequence.unscored = std::move(truth.unscored);
  for (Boxes* boxes : {&sequence.truth, &sequence.unscored, &sequence.detections}) boxes->resize(length);
}

}  // namespace

std::vector<fs::path> sequence_folders(const fs::path& root) {
  if (!is_folder(root)) return {};
  std::vector<fs::path> folders;
  for (const fs::path& file : list_files(root, {.depth = kDeepestSequence + 2, .skips_unreadable = true})) {
    if (file.filename() == "gt.txt" && file.parent_path().filename() == "gt")
      folders.push_back((root / file).parent_path().parent_path());
  }
  std::ranges::sort(folders);
  return folders;
}

std::string split_of(const Sequence& sequence) {
  if (sequence.training_frames == 0) return "test";
  if (sequence.training_frames == sequence.length()) return "training";
  return fmt::format("training, and test from frame {}", sequence.training_frames + 1);
}

Sequence load_sequence(const fs::path& path, const FrameFormat& format) {
  const bool reads_frames = !format.shape.empty();
  Sequence sequence{.name = path.string(), .rate_hz = sequence_fact(path, "framerate")};
  if (reads_frames) sequence.footage = read_footage(path, format);
  if (!reads_frames && is_folder(path) && !is_file(path / "det/det.txt"))
    throw InputError(
        path.string(), "it has no detections",
        std::string(kSequenceForm) + " To use only some sequences, give their folder as data.path.");
  if (!reads_frames) sequence.detections = read_detections(is_folder(path) ? path / "det/det.txt" : path);
  const size_t length = reads_frames ? sequence.footage.frames.size()
                                     : std::max(sequence.detections.size(),
                                                static_cast<size_t>(sequence_fact(path, "seqlength")));
  for (Boxes* boxes : {&sequence.truth, &sequence.unscored, &sequence.detections}) boxes->resize(length);
  return sequence;
}

TrackingData load_tracking_data(const DataOptions& options, std::optional<bool> reads_frames) {
  const ArchiveUse archives;
  for (const auto& [key, place] : options.places) {
    if (std::ranges::count(std::array{"data.path", "data.shape", "data.rate_hz", "split.test_groups",
                                      "split.test_share", "split.seed"},
                           key) == 0)
      throw InputError(place, "it does not apply to tracking", "Remove it.");
  }
  const std::vector<fs::path> folders = sequence_folders(options.path);
  if (folders.empty()) throw InputError(options.path.string(), "it has no sequence", kSequenceForm);
  const bool has_frames = reads_frames.value_or(!frame_files(folders[0]).empty());
  TrackingData tracking;
  if (has_frames) tracking.shape = frame_shape(options.shape, folders, tracking.warnings);
  for (const fs::path& folder : folders) {
    Sequence& sequence = tracking.sequences.emplace_back(load_sequence(folder, {tracking.shape}));
    sequence.name = folder.lexically_relative(options.path).string();
    if (sequence.name == ".") sequence.name = fs::weakly_canonical(folder).filename().string();
    add_truth(folder / "gt/gt.txt", sequence);
    tracking.rate_hz = options.rate_hz > 0 ? options.rate_hz : std::max(tracking.rate_hz, sequence.rate_hz);
  }
  if (has_frames) tracking.channels = pixel_channel_names(tracking.shape[2]);
  split_sequences(tracking, options);
  tracking.hash = hash_text(fmt::format("{} {}", fmt::join(tracking.shape, " "), tracking.rate_hz));
  for (const Sequence& sequence : tracking.sequences) tracking.hash = with_sequence(tracking.hash, sequence);
  return tracking;
}

}  // namespace motesmith
