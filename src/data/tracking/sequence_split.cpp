#include "data/tracking/sequence_split.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "data/split/draw.h"
#include "data/split/split_names.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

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

// Returns the names of the sequences that were chosen.
std::vector<std::string> split_by_sequence(std::vector<Sequence>& sequences,
                                           const std::vector<size_t>& firsts, const DataOptions& options) {
  std::vector<std::string> names(sequences.size()), chosen = options.split.test_groups;
  std::ranges::transform(sequences, names.begin(), &Sequence::name);
  if (chosen.empty()) chosen = sequences_to_test(names, firsts, options.split);
  for (Sequence& sequence : sequences) sequence.training_frames = sequence.length();
  for (const std::string& name : chosen) {
    const auto found = std::ranges::find(sequences, name, &Sequence::name);
    if (found == sequences.end())
      throw InputError(options.place("split.test_groups"), "no sequence is called " + in_quotes(name),
                       suggest(name, names));
    for (size_t index = 0; index < firsts.size(); ++index) {
      if (firsts[index] == firsts[found - sequences.begin()]) sequences[index].training_frames = 0;
    }
  }
  return chosen;
}

std::string split_by_time(std::vector<Sequence>& copies, const DataOptions& options) {
  const int length = std::ranges::min_element(copies, {}, &Sequence::length)->length(),
            cut = length - static_cast<int>(std::lround(options.split.test_share * length));
  const auto has_boxes = [&](int first, int end) {
    return !std::ranges::all_of(std::span(copies[0].truth).subspan(first, end - first),
                                &std::vector<Box>::empty);
  };
  if (!has_boxes(0, cut) || !has_boxes(cut, length))
    throw InputError(
        options.path.string(),
        fmt::format("the only sequence is split after frame {} of {}, and one part has no true boxes", cut,
                    length),
        "Change split.test_share, or give more sequences.");
  for (Sequence& copy : copies) copy.training_frames = cut;
  return fmt::format("by time: frames 1 to {} train, and {} to {} test", cut, cut + 1, length);
}

}  // namespace

void split_sequences(TrackingData& tracking, const DataOptions& options) {
  std::vector<Sequence>& sequences = tracking.sequences;
  const std::vector<size_t> firsts = first_copies(sequences);
  std::vector<std::string> chosen;
  if (std::ranges::max(firsts) == 0 && options.split.test_groups.empty()) {
    tracking.split_method = split_by_time(sequences, options);
  } else {
    chosen = split_by_sequence(sequences, firsts, options);
  }
  // A copy's frames add nothing, and would let a detector be validated on what it has learned.
  for (size_t index = firsts.size(); index-- > 0;) {
    if (firsts[index] != index &&
        sequences[index].footage.frames == sequences[firsts[index]].footage.frames && !tracking.shape.empty())
      sequences.erase(sequences.begin() + static_cast<ptrdiff_t>(index));
  }
  if (!tracking.split_method.empty()) return;
  const auto tested = std::ranges::count(sequences, 0, &Sequence::training_frames);
  if (tested == std::ssize(sequences))
    throw InputError(options.place("split.test_groups"), "every sequence is for testing",
                     "Leave some for training. To test on the end of the only one, remove this.");
  tracking.split_method = fmt::format("by sequence: {} train, {} test ({})", std::ssize(sequences) - tested,
                                      tested, first_few(chosen));
}

}  // namespace motesmith
