#include <fmt/core.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "base/error.h"
#include "data/formats/matrix_series.h"
#include "data/formats/readers.h"
#include "data/io/storage.h"

namespace motesmith {
namespace {

std::vector<std::string> audio_channel_names(int count) {
  if (count == 1) return {"audio"};
  if (count == 2) return {"left", "right"};
  return numbered_names("audio", count);
}

// Reads block by block, since a damaged header may claim any length.
std::vector<float> read_frames(SNDFILE* file, int channels) {
  constexpr sf_count_t kBlockFrames = 4096;
  std::vector<float> values;
  for (sf_count_t frames = kBlockFrames; frames == kBlockFrames;) {
    const size_t start = values.size();
    values.resize(start + kBlockFrames * channels);
    frames = std::max<sf_count_t>(0, sf_readf_float(file, &values[start], kBlockFrames));
    values.resize(start + frames * channels);
  }
  return values;
}

// Returns true for what may follow the samples: another chunk, a tag, or padding.
bool is_trailer(std::string_view rest) {
  uint32_t size = 0;
  if (rest.size() < 8 || rest.starts_with("ID3") || rest.starts_with("TAG")) return true;
  std::memcpy(&size, &rest[4], sizeof size);
  const bool has_name =
      std::ranges::all_of(rest.substr(0, 4), [](char letter) { return letter >= ' ' && letter < 0x7F; });
  return (has_name && size <= rest.size()) || rest.find_first_not_of('\0') == std::string::npos;
}

// Repairs two faults that libsndfile does not accept. Some recorders write the format chunk last, and one
// that loses power leaves too short a length. Returns true if it corrected the length.
bool repair_header(std::string& bytes) {
  constexpr size_t kFirstChunk = 12, kChunkHeader = 8;
  if (!bytes.starts_with("RIFF")) return false;
  bool follows_samples = false;
  for (size_t at = kFirstChunk; at + kChunkHeader <= bytes.size();) {
    uint32_t size = 0;
    std::memcpy(&size, &bytes[at + 4], sizeof size);
    const size_t end = at + kChunkHeader + size + size % 2;
    const std::string name = bytes.substr(at, 4);
    if (name == "fmt " && follows_samples && end <= bytes.size())
      std::rotate(&bytes[kFirstChunk], &bytes[at], bytes.data() + end);
    // Some writers leave out the byte that pads an odd length.
    if (name == "data" && end < bytes.size() && !is_trailer(std::string_view(bytes).substr(end)) &&
        !is_trailer(std::string_view(bytes).substr(end - size % 2))) {
      for (const size_t field : {size_t{4}, at + 4}) {
        size = static_cast<uint32_t>(bytes.size() - field - sizeof size);
        std::memcpy(&bytes[field], &size, sizeof size);
      }
      return true;
    }
    follows_samples |= name == "data";
    at = end;
  }
  return false;
}

struct AudioBytes {
  std::string bytes;
  sf_count_t at = 0;

  static AudioBytes& of(void* self) { return *static_cast<AudioBytes*>(self); }
  static sf_count_t length(void* self) { return std::ssize(of(self).bytes); }
  static sf_count_t tell(void* self) { return of(self).at; }
  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : length(self);
    return of(self).at = from + std::clamp(offset, -from, length(self) - from);
  }
  static sf_count_t read(void* to, sf_count_t count, void* self) {
    const auto copied =
        static_cast<sf_count_t>(of(self).bytes.copy(static_cast<char*>(to), count, tell(self)));
    of(self).at += copied;
    return copied;
  }
};

// Some programs save 16-bit counts as floats. A mix that passes full scale does so seldom, by far less, and
// not in whole numbers.
bool holds_counts(const SF_INFO& info, const std::vector<float>& values) {
  constexpr float kLoudestMix = 16;
  const int type = info.format & SF_FORMAT_SUBMASK;
  if (type != SF_FORMAT_FLOAT && type != SF_FORMAT_DOUBLE) return false;
  const auto passes = [&](float level) {
    return std::ranges::count_if(
        values, [=](float value) { return std::isfinite(value) && std::abs(value) > level; });
  };
  const bool are_whole = std::ranges::all_of(values, [](float value) { return value == std::floor(value); });
  constexpr int kFewestToJudge = 100;
  const bool is_often_past = values.size() >= kFewestToJudge && passes(1) > std::ssize(values) / 4;
  return is_often_past || passes(are_whole ? 1 : kLoudestMix) > std::ssize(values) / 1000;
}

std::vector<float> mixed_down(const std::vector<float>& values, int channels) {
  std::vector<float> mixed(values.size() / channels);
  for (size_t index = 0; index < values.size(); ++index)
    mixed[index / channels] += values[index] / static_cast<float>(channels);
  return mixed;
}

}  // namespace

Series read_sound_series(const ReadRequest& request) {
  const fs::path& path = request.file.path;
  SF_INFO info{};
  AudioBytes source{read_data(path)};
  const bool was_unfinished = repair_header(source.bytes);
  SF_VIRTUAL_IO access{AudioBytes::length, AudioBytes::seek, AudioBytes::read, nullptr, AudioBytes::tell};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open_virtual(&access, SFM_READ, &info, &source),
                                                         sf_close);
  if (!file) {
    throw InputError(path.string(), fmt::format("cannot read it as audio: {}", sf_strerror(nullptr)),
                     "Save the clip again as WAV or FLAC, or remove it.");
  }
  std::vector<float> values = read_frames(file.get(), info.channels);
  if (values.empty()) throw InputError(path.string(), "the clip has no samples", "Remove the file.");
  if (holds_counts(info, values)) {
    for (float& value : values) value /= 32768;
  }
  if (request.options.channels == audio_channel_names(1) && request.options.columns.empty())
    values = mixed_down(values, std::exchange(info.channels, 1));

  // A file of floats can pass full scale, but the device's 16 bits cannot.
  const auto sample = [&](size_t index) {
    return std::isfinite(values[index]) ? std::clamp(values[index], -1.0F, 32767 / 32768.0F) : values[index];
  };
  Series series = series_from_matrix(
      {static_cast<int>(values.size() / info.channels), audio_channel_names(info.channels), sample}, request);
  series.medium = Medium::audio;
  if (was_unfinished)
    series.warnings.emplace_back("a WAV file whose header gives too short a length was read to its end");
  series.set_even_clock(info.samplerate);
  return series;
}

}  // namespace motesmith
