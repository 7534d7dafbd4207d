#include "data/alarms/noise.h"

#include <algorithm>

#include "base/error.h"
#include "base/random.h"
#include "data/io/sources.h"
#include "data/io/storage.h"
#include "data/load.h"

namespace motesmith {
namespace {

// With fewer files than this, each is cut into that many blocks of time, so that every side of the split has
// some.
constexpr int kFewestNoiseUnits = 10;

}  // namespace

void add_noise_recordings(Dataset& data, const DataOptions& options) {
  if (options.noise.empty()) return;
  const std::string place = options.place("data.noise");
  if (data.medium != Medium::audio)
    throw InputError(place, "only sound can be mixed with noise",
                     "Remove this, and give recordings of everyday motion a label of their own.");
  const fs::path folder = (data_root(options) / options.noise).lexically_normal();
  if (!is_folder(folder) && !is_file(folder))
    throw InputError(place, folder.string() + " does not exist", "Give a folder, relative to data.path.");
  Dataset noise = load_for_prediction(
      folder, {.channels = data.channels, .resample_hz = data.rate_hz, .windows = {{.rows = 1}}},
      data.channels, data.rate_hz);
  for (const std::string& warning : noise.warnings) data.warnings.push_back("data.noise: " + warning);
  const int blocks = std::ssize(noise.segments) < kFewestNoiseUnits ? kFewestNoiseUnits : 1;
  for (Segment& segment : noise.segments) {
    segment.recording += static_cast<int>(data.recordings.size());
    for (int block = 0; block < blocks; ++block)
      data.noise.push_back(data.part_of(segment, block * (segment.rows / blocks), segment.rows / blocks));
  }
  for (Recording& recording : noise.recordings) {
    recording.name = fs::path(recording.name).lexically_relative(data_root(options).lexically_normal());
    recording.is_auxiliary = true;
    data.recordings.push_back(std::move(recording));
  }
  Random(options.split.seed).shuffle(data.noise);
  for (int index = 0; index < std::ssize(data.noise); ++index) {
    data.noise[index].unit = index;
    data.noise[index].test = index < options.split.test_share * static_cast<double>(data.noise.size());
  }
}

}  // namespace motesmith
