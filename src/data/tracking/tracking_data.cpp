#include "data/tracking/tracking_data.h"

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "data/formats/image_pixels.h"
#include "data/formats/readers.h"
#include "data/io/listing.h"
#include "data/io/storage.h"
#include "data/split/draw.h"
#include "data/split/split_names.h"
#include "data/text/name_words.h"
#include "data/text/names.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

constexpr int kDeepestSequence = 3;
constexpr const char* kSequenceForm =
    "A sequence is a folder with gt/gt.txt, and with frames in img1/ or detections in det/det.txt.";

// Returns the frames in the order of their numbers, however those are padded.
std::vector<fs::path> frame_files(const fs::path& sequence) {
  const fs::path folder = is_folder(sequence / "img1") ? sequence / "img1" : sequence;
  std::vector<fs::path> files;
  std::error_code no_frames;
  for (const fs::path& file : contents_of(folder, no_frames).files) {
    const bool is_picture =
        std::ranges::count(std::array{".png", ".jpg", ".jpeg", ".bmp"}, extension_of(file)) > 0;
    if (is_picture && !file.filename().string().starts_with('.')) files.push_back(file);
  }
  std::ranges::sort(files, {},
                    [](const fs::path& file) { return std::pair(file.stem().string().size(), file); });
  return files;
}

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

void read_frames(const fs::path& folder, std::vector<int>& shape, Sequence& sequence) {
  const std::vector<fs::path> files = frame_files(folder);
  if (files.empty())
    throw InputError(folder.string(), "it has no frames, which the detector needs", kSequenceForm);
  const ImageSize stored = stored_size(read_data(files[0]), files[0].string());
  if (shape.empty()) shape = {stored.height, stored.width};
  if (shape.size() == 2) shape.push_back(stored.depth < 3 ? 1 : 3);
  sequence.down = 1.0 * stored.height / shape[0];
  sequence.across = 1.0 * stored.width / shape[1];
  const DataOptions options{.shape = shape};
  for (const fs::path& file : files) {
    Series image = read_image_series({{file}, options, {}});
    // A tracker takes 8-bit pixels.
    std::vector<float>& pixels = image.samples;
    for (float& pixel : pixels) pixel /= image.pixel_bits == 16 ? 256 : 1;
    sequence.frames.push_back(to_bytes(std::vector<uint8_t>(pixels.begin(), pixels.end())));
  }
}

// Returns the sequences in a test folder, or else a share of them all.
std::vector<std::string> sequences_to_test(const std::vector<std::string>& names,
                                           const std::vector<size_t>& firsts, const SplitOptions& split) {
  std::vector<fs::path> files(names.size());
  std::ranges::transform(names, files.begin(), [](const std::string& name) { return fs::path(name) / "gt"; });
  const std::vector<SplitPath> stripped = strip_split_names(files);
  LabelShares shares(1);
  std::vector<double> draws(names.size());
  std::set<int> tested;
  for (int index = 0; index < std::ssize(names); ++index) {
    shares.add(static_cast<int>(firsts[index]), 0, 1);
    draws[index] = draw_by_name(plain_parts(names[index]), split.seed);
    if (stripped[index].test) tested.insert(index);
  }
  if (tested.empty()) tested = choose_test_units(shares.by_unit(), draws, split.test_share);
  std::vector<std::string> chosen(tested.size());
  std::ranges::transform(tested, chosen.begin(), [&](int index) { return names[index]; });
  return chosen;
}

// MOT17 has each video three times, with the detections of three detectors. Returns each sequence's first
// copy.
std::vector<size_t> first_copies(const std::vector<Sequence>& sequences) {
  std::map<uint64_t, size_t> firsts;
  std::vector<size_t> copies;
  copies.reserve(sequences.size());
  for (const Sequence& sequence : sequences) {
    Boxes truth = sequence.truth;
    while (!truth.empty() && truth.back().empty()) truth.pop_back();
    copies.push_back(firsts.emplace(hash_text(boxes_text(truth)), copies.size()).first->second);
  }
  return copies;
}

void split_sequences(TrackingData& tracking, const DataOptions& options) {
  std::vector<Sequence>& sequences = tracking.sequences;
  std::vector<std::string> names(sequences.size()), chosen = options.split.test_groups;
  std::ranges::transform(sequences, names.begin(), &Sequence::name);
  const std::vector<size_t> firsts = first_copies(sequences);
  if (chosen.empty()) chosen = sequences_to_test(names, firsts, options.split);
  for (const std::string& name : chosen) {
    const auto found = std::ranges::find(sequences, name, &Sequence::name);
    if (found == sequences.end())
      throw InputError(options.place("split.test_groups"), "no sequence is called " + in_quotes(name),
                       suggest(name, names));
    for (size_t index = 0; index < firsts.size(); ++index)
      sequences[index].test |= firsts[index] == firsts[found - sequences.begin()];
  }
  // A copy's frames add nothing, and would let a detector be validated on what it has learned.
  for (size_t index = firsts.size(); index-- > 0;) {
    if (firsts[index] != index && sequences[index].frames == sequences[firsts[index]].frames &&
        !tracking.shape.empty())
      sequences.erase(sequences.begin() + static_cast<ptrdiff_t>(index));
  }
  const auto training = std::ranges::count(sequences, false, &Sequence::test);
  if (training == 0)
    throw InputError(options.place("split.test_groups"), "every sequence is for testing",
                     "Leave some for training.");
  tracking.split_method = fmt::format("by sequence: {} train, {} test ({})", training,
                                      std::ssize(sequences) - training, first_few(chosen));
}

uint64_t with_sequence(uint64_t hash, const Sequence& sequence) {
  hash = hash_text(fmt::format("{} {} {}\n{}\n{}", sequence.test, sequence.across, sequence.down,
                               boxes_text(sequence.truth), boxes_text(sequence.detections)),
                   hash);
  for (const Bytes& frame : sequence.frames) hash = hash_bytes(frame, hash);
  return hash;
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

Sequence load_sequence(const fs::path& path, bool reads_frames, std::vector<int>& shape) {
  Sequence sequence{.name = path.string(), .rate_hz = sequence_fact(path, "framerate")};
  if (reads_frames) read_frames(path, shape, sequence);
  if (!reads_frames && is_folder(path) && !is_file(path / "det/det.txt"))
    throw InputError(
        path.string(), "it has no detections",
        std::string(kSequenceForm) + " To use only some sequences, give their folder as data.path.");
  if (!reads_frames)
    sequence.detections = read_boxes(is_folder(path) ? path / "det/det.txt" : path, BoxFile::detections);
  const size_t length = reads_frames ? sequence.frames.size()
                                     : std::max(sequence.detections.size(),
                                                static_cast<size_t>(sequence_fact(path, "seqlength")));
  sequence.truth.resize(length);
  sequence.detections.resize(length);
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
  if (folders.size() < 2)
    throw InputError(
        options.path.string(),
        fmt::format("it has {}, and a search needs two or more", counted(std::ssize(folders), "sequence")),
        kSequenceForm);
  const bool has_frames = reads_frames.value_or(!frame_files(folders[0]).empty());
  TrackingData tracking{.shape = has_frames ? options.shape : std::vector<int>()};
  for (const fs::path& folder : folders) {
    Sequence& sequence = tracking.sequences.emplace_back(load_sequence(folder, has_frames, tracking.shape));
    sequence.name = folder.lexically_relative(options.path).string();
    Boxes truth = read_boxes(folder / "gt/gt.txt", BoxFile::truth);
    if (std::ranges::all_of(truth, &std::vector<Box>::empty))
      throw InputError((folder / "gt/gt.txt").string(), "it has no usable box",
                       "A row whose seventh value is 0 is ignored.");
    if (has_frames && truth.size() > sequence.frames.size())
      throw InputError(
          (folder / "gt/gt.txt").string(),
          fmt::format("it goes up to frame {}, and there are {}", truth.size(), sequence.frames.size()),
          "Add the missing frames.");
    truth.resize(std::max(truth.size(), sequence.truth.size()));
    sequence.detections.resize(truth.size());
    sequence.truth = std::move(truth);
    tracking.rate_hz = options.rate_hz > 0 ? options.rate_hz : std::max(tracking.rate_hz, sequence.rate_hz);
  }
  if (has_frames) tracking.channels = pixel_channel_names(tracking.shape[2]);
  split_sequences(tracking, options);
  tracking.hash = hash_text(fmt::format("{} {}", fmt::join(tracking.shape, " "), tracking.rate_hz));
  for (const Sequence& sequence : tracking.sequences) tracking.hash = with_sequence(tracking.hash, sequence);
  return tracking;
}

}  // namespace motesmith
