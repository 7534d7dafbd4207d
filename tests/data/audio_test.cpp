#include <sndfile.h>

#include <cmath>
#include <numeric>

#include "data/inspect.h"
#include "data/load.h"
#include "tests/data/binary_files.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

class Audio : public testing::Test {
 protected:
  fs::path clip(const std::string& name, int rows = 16000, WavForm form = {}) {
    return scratch.write(name, wav(raw(std::vector<int16_t>(rows, ++level)), form));
  }

  void add_words() {
    for (int take = 0; take < 10; ++take) clip(fmt::format("words/{}/{}.wav", take % 2 ? "yes" : "no", take));
  }

  std::vector<float> samples_of(const std::string& bytes, WavForm form) const {
    return load_dataset({.path = scratch.write("one.wav", wav(bytes, form)), .windows = {{.rows = 1}}})
        .recordings[0]
        .samples;
  }

  Scratch scratch;
  DataOptions words{.path = scratch.path() / "words"};
  int16_t level = 0;
};

TEST_F(Audio, EveryDepthIsAShareOfFullScale) {
  const std::vector<float> expected{0.5F, -1, 0};
  EXPECT_EQ(samples_of(raw<uint8_t>({192, 0, 128}), {.bits = 8}), expected);
  EXPECT_EQ(samples_of(raw<int16_t>({16384, -32768, 0}), {}), expected);
  EXPECT_EQ(samples_of(raw<uint8_t>({0, 0, 0x40, 0, 0, 0x80, 0, 0, 0}), {.bits = 24}), expected);
  EXPECT_EQ(samples_of(raw<int32_t>({1 << 30, INT32_MIN, 0}), {.bits = 32}), expected);
  EXPECT_THAT(samples_of(raw<float>({0.5F, -3, 2}), {.bits = 32, .is_float = true}),
              testing::ElementsAre(0.5F, -1, 32767 / 32768.0F));
}

TEST_F(Audio, OneSideOfStereoCanBeChosen) {
  DataOptions options{.path = scratch.write("a.wav", wav(raw<int16_t>({1, 8192, 2, 16384}), {.channels = 2})),
                      .windows = {{.rows = 2}}};
  EXPECT_THAT(load_dataset(options).channels, testing::ElementsAre("left", "right"));
  options.channels = {"right"};
  EXPECT_THAT(load_dataset(options).recordings[0].samples, testing::ElementsAre(0.25, 0.5));
}

TEST_F(Audio, AClipIsAWindowAndShortOnesArePadded) {
  add_words();
  const fs::path cut = clip("words/yes/cut.wav", 12000);
  clip("words/no/cut.wav", 9000);
  const Dataset data = load_dataset(words);
  EXPECT_EQ(data.medium, Medium::audio);
  EXPECT_EQ(data.rate_hz, 16000);
  EXPECT_THAT(data.labels, testing::ElementsAre("no", "yes"));
  const WindowShape shape = window_shapes(words, data).at(0);
  EXPECT_EQ(shape.length, 16000);
  EXPECT_EQ(cut_windows(data, shape, Split::train).size() + cut_windows(data, shape, Split::test).size(), 12);
  EXPECT_THAT(inspect(words).warnings, testing::ElementsAre(testing::HasSubstr("padded 2 short clips")));

  const Dataset heard = load_for_prediction(cut, prediction_options(words, data), data.channels, 16000);
  ASSERT_EQ(heard.segments.at(0).rows, 16000);
  EXPECT_EQ(*heard.row(heard.segments[0], 11999), 11 / 32768.0F);
  EXPECT_EQ(*heard.row(heard.segments[0], 12000), 0);
  EXPECT_THAT(heard.warnings, mentions("padded 1 short clip"));
}

TEST_F(Audio, FloatsOnTheScaleOfCountsAreCounts) {
  EXPECT_THAT(samples_of(raw<float>({16384.5F, -8192, 0}), {.bits = 32, .is_float = true}),
              testing::ElementsAre(16384.5F / 32768, -0.25F, 0));
  EXPECT_THAT(samples_of(raw<float>({4, -2, 0}), {.bits = 32, .is_float = true}),
              testing::ElementsAre(0x1p-13F, -0x1p-14F, 0));
}

TEST_F(Audio, CompressedClipsLoadBesideWavFiles) {
  add_words();
  const std::map<std::string, int> formats{{"flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
                                           {"ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
                                           {"opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
                                           {"mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};
  std::vector<float> tone(16000);
  for (size_t i = 0; i < tone.size(); ++i) tone[i] = 0.5F * std::sin(0.2F * static_cast<float>(i));
  for (const auto& [extension, format] : formats) {
    SF_INFO info{.samplerate = 16000, .channels = 1, .format = format};
    SNDFILE* file = sf_open(scratch.write("words/stop/tone." + extension, "").c_str(), SFM_WRITE, &info);
    ASSERT_NE(file, nullptr) << extension;
    sf_write_float(file, tone.data(), std::ssize(tone));
    sf_close(file);
  }
  const Dataset data = load_dataset(words);
  EXPECT_THAT(data.labels, testing::ElementsAre("no", "stop", "yes"));
  EXPECT_EQ(data.recordings.size(), 14);
  for (const Recording& recording : data.recordings) {
    if (!recording.name.starts_with("stop")) continue;
    const std::vector<float>& heard = recording.samples;
    EXPECT_NEAR(std::inner_product(heard.begin(), heard.end(), heard.begin(), 0.0) / 16000, 0.125, 0.015)
        << recording.name;
  }
}

TEST_F(Audio, WordsOfManyLengthsStayWhole) {
  for (int take = 0; take < 20; ++take)
    clip(fmt::format("words/{}/{}.wav", take % 2 ? "yes" : "no", take), 3000 + 600 * take);
  const Dataset data = load_dataset(words);
  const WindowShape shape = window_shapes(words, data).at(0);
  EXPECT_GT(shape.length, 12000);
  EXPECT_EQ(cut_windows(data, shape, Split::train).size() + cut_windows(data, shape, Split::test).size(), 20);
}

TEST_F(Audio, PaddingDoesNotGiveALabelAway) {
  for (int take = 0; take < 10; ++take)
    clip(fmt::format("words/{}/{}.wav", take % 2 ? "yes" : "no", take), take % 2 ? 32000 : 9000);
  EXPECT_EQ(load_dataset(words).default_window, 9000);
}

TEST_F(Audio, AScrapIsNotPadded) {
  add_words();
  clip("words/no/scrap.wav", 2000);
  EXPECT_THAT(inspect(words).warnings,
              testing::ElementsAre(testing::HasSubstr("too short for a window of 16000 rows: no/scrap.wav")));
}

TEST_F(Audio, ALabelFileCutsALongRecordingByTime) {
  clip("long/day.wav", 80000, {.rate_hz = 8000});
  scratch.write("long/labels.csv", "start,end,label\n1,2.5,bark\n");
  const Dataset data = load_dataset({.path = scratch.path() / "long", .windows = {{.seconds = 1}}});
  EXPECT_EQ(data.segments.at(0).first_row, 8000);
  EXPECT_EQ(data.segments.at(0).rows, 12000);
}

TEST_F(Audio, RatesMustBeEqual) {
  add_words();
  const fs::path other = clip("words/yes/odd.wav", 16000, {.rate_hz = 15999});
  EXPECT_THAT(refusal([&] { load_dataset(words); }),
              Says("odd.wav: recorded at 15999 Hz, but no/0.wav at 16000 Hz", "data.resample_hz"));
  EXPECT_THAT(refusal([&] { load_for_prediction(other, {}, {"audio"}, 16000); }),
              Says("15999 Hz, but the model was trained at 16000 Hz", "resample"));
}

TEST_F(Audio, DamagedFilesAreRefused) {
  const auto error = [&](const std::string& bytes) {
    return refusal([&] { load_dataset({.path = scratch.write("bad.wav", bytes)}); });
  };
  EXPECT_THAT(error("ax,ay\n1,2\n"), Says("bad.wav: cannot read it as audio", "WAV"));
  EXPECT_THAT(error(wav("")), Says("no samples", "Remove"));
  EXPECT_THAT(error(wav(raw<float>({0, NAN}), {.bits = 32, .is_float = true})),
              Says("bad.wav[1]: nan", "skip"));
}

TEST_F(Audio, TheCommonestFormatOfAFolderIsRead) {
  add_words();
  scratch.write("words/testing_list.txt", "yes/1.wav\n");
  scratch.write("words/speakers.csv", "age\n30\n");
  const Dataset data = load_dataset(words);
  EXPECT_EQ(data.recordings.size(), 10);
  EXPECT_THAT(data.warnings, testing::ElementsAre(testing::HasSubstr("another format: \"speakers.csv\";")));
}

}  // namespace
}  // namespace motesmith
