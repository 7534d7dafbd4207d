#include <cmath>

#include "base/random.h"
#include "data/detect/sensors.h"
#include "data/inspect.h"
#include "data/load.h"
#include "data/text/numbers.h"
#include "data/text/timestamps.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Dataset read(const std::string& text, DataOptions options = {}) {
  const Scratch scratch;
  options.path = scratch.write("walk.csv", text);
  return load_dataset(options);
}

std::string error_of(const std::string& text, const DataOptions& options = {}) {
  return refusal([&] { read(text, options); });
}

// A window as long as any keeps the split from cutting a lone recording into blocks.
std::vector<int> unbroken_rows(const std::string& text, DataOptions options = {}) {
  options.windows = {{.rows = 8192}};
  std::vector<int> rows;
  for (const Segment& segment : read(text, options).segments) rows.push_back(segment.rows);
  return rows;
}

std::string timed(const std::string& heading, double first, double step, int rows = 20) {
  std::string text = heading.empty() ? "" : heading + ",ax\n";
  for (int row = 0; row < rows; ++row) text += fmt::format("{:.6f},{}\n", first + row * step, row % 3);
  return text;
}

TEST(Csv, EveryOrdinaryFormGivesTheSameSamples) {
  for (const std::string text : {
           "ax,ay\n1.5,-2\n3,0.25\n",
           "\xEF\xBB\xBF\"ax\",\"ay\"\r\n\"1.5\",\"-2\"\r\n\"3\",\"0.25\"",
           "ax,ay\r1.5,-2\r3,0.25\r",
           "ax;ay\n1,5;-2\n3;0,25\n",
           "ax\tay\n1.5E0\t−2\n+3\t2.5e-1\n",
           "  ax   ay\n 1.5 \t-2\n   3 0.25\n",
           "ax ay\n1,5 -2\n3 0,25\n",
           "sep=,\nax,ay,\n1.5, -2, \n3, 0.25, \n",
           "Run 2\nDevice,left wrist\n\nax,ay\n1.5,-2\n,\n# a note\n3,0.25\n\n",
           "# ax,ay\n1.5,-2\n3,0.25\n",
           "ax,ay\ng,m/s^2\n1.5,-2\n3,0.25\n",
           "ax,ay\n-,-\n1.5,-2\n3,0.25\n",
           ",ax,ay\n0,1.5,-2\n1,3,0.25\n",
           "PacketCounter,ax,ay\n0,1.5,-2\n1,3,0.25\n",
           "ax,ay,Remarks\n1.5,-2,looks fine\n3,0.25,\n",
           "ax\tay\tlabel\n1.5\t-2\tclass 1\n3\t0.25\tclass 1\n",
           "ax;ay;label\n1,5;-2;a 1000000 b\n3;0,25;a 1000000 b\n",
       }) {
    SCOPED_TRACE(text);
    const Dataset data = read(text);
    EXPECT_THAT(data.channels, ElementsAre("ax", "ay"));
    EXPECT_THAT(data.recordings[0].samples, ElementsAre(1.5, -2, 3, 0.25));
  }
}

TEST(Csv, ACommaAndASpaceBetweenWholeNumbersIsNoDecimalMark) {
  for (const std::string text : {"ax, ay\n1, 2\n3, 4\n", "ax ,ay\n1 ,2\n3 ,4\n"}) {
    const Dataset data = read(text);
    EXPECT_THAT(data.channels, ElementsAre("ax", "ay"));
    EXPECT_THAT(data.recordings[0].samples, ElementsAre(1, 2, 3, 4));
  }
}

TEST(Csv, RandomTablesReadBackExactlyInAnyDialect) {
  const std::vector<std::string> separators{",", ", ", ";", "\t", "|", " "}, line_ends{"\n", "\r\n", "\r"};
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const std::string &separator = separators[random.below(6)], &line_end = line_ends[random.below(3)];
    const bool whole = random.below(2) == 0, decimal_comma = separator[0] != ',' && random.below(2) == 0;
    const int width = random.between(2, 6), rows = random.between(2, 80);
    std::string text;
    std::vector<float> values;
    for (int cell = random.below(2) == 0 ? -width : 0; cell < width * rows; ++cell) {
      if (cell >= 0) {
        values.push_back(static_cast<float>(random.between(-9999, 9999)) / (whole ? 1.0F : 16.0F));
      }
      std::string word =
          cell < 0 ? fmt::format("c{}", -cell) : fmt::format("{:.{}f}", values.back(), whole ? 0 : 4);
      if (decimal_comma) std::ranges::replace(word, '.', ',');
      text += word + ((cell + 1) % width == 0 ? line_end : separator);
    }
    const Dataset data = read(text);
    ASSERT_EQ(std::ssize(data.channels), width) << text;
    ASSERT_EQ(data.recordings[0].samples, values) << text;
  }
}

TEST(Csv, ShortNumbersRoundAsStrtodDoes) {
  Random random(0);
  int short_ones = 0;
  for (int round = 0; round < 50'000; ++round) {
    std::string cell;
    for (int length = random.between(1, 17); length > 0; --length)
      cell += random.below(8) == 0 ? "-.,e/:"[random.below(6)] : static_cast<char>('0' + random.below(10));
    const double value = parse_short_number(cell);
    if (std::isnan(value)) continue;
    ++short_ones;
    std::ranges::replace(cell, ',', '.');
    char* end = nullptr;
    ASSERT_EQ(value, std::strtod(cell.c_str(), &end)) << cell;
    ASSERT_EQ(*end, '\0') << cell;
  }
  EXPECT_GT(short_ones, 10'000);
}

TEST(Csv, DamagedFilesAreReadOrRefusedButNeverOurFault) {
  const std::string clean = "time,ax,subject,label\n0,1.5,1,a\n0.01,2,1,a\n0.02,-3,2,b\n0.03,4e1,2,b\n";
  const std::string letters = ",;\t \n\r\"#.-:e019a\xFF";
  int accepted = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    std::string text = clean;
    for (int edits = random.between(1, 5); edits > 0; --edits) {
      text.replace(random.below(text.size()), random.below(6), random.below(3),
                   letters[random.below(letters.size())]);
    }
    SCOPED_TRACE(text);
    const Scratch scratch;
    const DataOptions options{.path = scratch.write("a.csv", text), .skip_bad_rows = seed % 2 == 0};
    refusal([&] {
      for (const double mean : inspect(options).channel_mean) EXPECT_TRUE(std::isfinite(mean));
      ++accepted;
    });
  }
  EXPECT_GT(accepted, 100);
}

TEST(Csv, FaultsAreNamedWithTheirLineAndARemedy) {
  const std::string good = "ax,ay\n1,2\n1,2\n";
  EXPECT_THAT(error_of(good + "3\n"),
              Says("walk.csv:4: 1 value, but the header has 2 columns", "on_bad_row"));
  EXPECT_THAT(error_of(good + "3,NaN\n"), Says(R"(walk.csv:4: "NaN" in column "ay")", "on_bad_row"));
  EXPECT_THAT(error_of(good + "3,1e39\n"), Says(R"(:4: "1e39")", "Correct"));
  EXPECT_THAT(error_of(good + "3,+-1\n"), Says(R"(:4: "+-1")", "Correct"));
  EXPECT_THAT(error_of(good + ",4\n"), Says(R"(:4: no value for "ax")", "Correct"));
  EXPECT_THAT(error_of(good + "\"3,4\n5,6\n"), Says(":4: a quote is never closed", "Close"));
  EXPECT_THAT(error_of("ax,AX\n1,2\n"), Says(":1: two columns are named", "Rename"));
  EXPECT_THAT(error_of("ax,ay\n"), Says("walk.csv: no rows of numbers", "Remove"));
  EXPECT_THAT(error_of(""), Says("walk.csv: the file is empty", "Remove"));
  EXPECT_THAT(error_of(std::string("\xFF\xFE"
                                   "a\0x\0",
                                   6)),
              Says("not UTF-8", "CSV UTF-8"));
  EXPECT_THAT(error_of("ax,label\n1,caf\xE9\n"), Says("is not UTF-8", "CSV UTF-8"));
  EXPECT_THAT(error_of(good, {.columns = {"a", "b", "c"}}), Says("2 columns, but data.columns names 3", "_"));
}

TEST(Csv, WhatMayBeAThousandsSeparatorIsNeverGuessed) {
  EXPECT_THAT(error_of("ax,ay\n0.5,\"1,200\"\n0.5,990\n"), Says(R"(:2: "1,200" could have)", "thousands"));
  EXPECT_THAT(error_of("ax;ay\n0,5;1.200\n0,5;990\n"), Says(R"(:2: "1.200" could have)", "thousands"));
  EXPECT_THAT(error_of("ax;ay\n5;1 200\n5;1 300\n"), Says(R"(:2: "1 200" in column "ay")", "data.channels"));
  EXPECT_THAT(read("ax;ay\n0,5;1,250\n0,5;990\n").recordings[0].samples, ElementsAre(0.5, 1.25, 0.5, 990));
}

TEST(Csv, AColumnOfWordsIsLeftOutWithAWarningUnlessAskedFor) {
  const std::string text = "ax,motion\n1,walk\n2,run\n";
  EXPECT_THAT(read(text).warnings, mentions(R"(the column "motion" holds words)"));
  EXPECT_THAT(read(text, {.columns = {"ax", "label"}}).labels, ElementsAre("run", "walk"));
  EXPECT_THAT(error_of(text, {.channels = {"motion"}}), Says(R"(:2: "walk" in column "motion")", "channel"));
}

TEST(Csv, ChannelsAreChosenAndOrderedByName) {
  const Dataset data = read("1,2,3,4\n", {.columns = {"a", "_", "b", "c"}, .channels = {"c", "a"}});
  EXPECT_THAT(data.recordings[0].samples, ElementsAre(4, 1));
}

TEST(Breaks, ASkippedRowEndsASegment) {
  const std::string text = "ax,ay\n1,2\n3,4\n5,oops\n7,8\n";
  EXPECT_THAT(unbroken_rows(text, {.skip_bad_rows = true}), ElementsAre(2, 1));
  EXPECT_THAT(read(text, {.skip_bad_rows = true}).warnings, mentions("skipped 1 bad row"));
}

TEST(Breaks, PausesRestartsAndRepeatedHeadersEndASegment) {
  const std::string first = timed("time", 0, 0.01), paused = first + timed("", 1, 0.01, 30);
  EXPECT_THAT(unbroken_rows(paused), ElementsAre(20, 30));
  EXPECT_THAT(unbroken_rows(paused, {.max_gap_s = 2}), ElementsAre(50));
  EXPECT_THAT(unbroken_rows(paused, {.ignore_time = true}), ElementsAre(50));
  EXPECT_THAT(unbroken_rows(first + timed("", 0, 0.01), {.max_gap_s = 2}), ElementsAre(20, 20));
  EXPECT_THAT(unbroken_rows("ax,ay\n1,2\nax,ay\n3,4\n5,6\n"), ElementsAre(1, 2));
}

TEST(Breaks, BlankLinesSeparateOnlyTakesOfEqualLength) {
  const std::string take = timed("", 0, 1);
  EXPECT_THAT(unbroken_rows(take + "\n" + take + "\n" + take), ElementsAre(20, 20, 20));
  EXPECT_THAT(unbroken_rows(take + "\n" + take + take + "\n" + take), ElementsAre(80));
}

TEST(Time, TheUnitComesFromTheHeaderTheTaskOrTheValues) {
  EXPECT_EQ(read(timed("Time (s)", 0, 0.5)).rate_hz, 2);
  EXPECT_EQ(read(timed("time_us", 0, 20)).rate_hz, 50000);
  EXPECT_EQ(read("time,ax\nus,g\n" + timed("", 0, 20)).rate_hz, 50000);
  EXPECT_EQ(read(timed("timestamp", 0, 250)).rate_hz, 4);
  EXPECT_EQ(read(timed("SampleTimeFine", 403858053, 8000)).rate_hz, 125);
  EXPECT_EQ(read(timed("time", 1.7e12, 2000)).rate_hz, 0.5);
  EXPECT_EQ(read(timed("time", 0, 500), {.time_unit = "us"}).rate_hz, 2000);
}

TEST(Time, AGuessedUnitIsAWarningAndAnUnclearOneAnError) {
  const Dataset data = read(timed("time", 0, 20));
  EXPECT_EQ(data.rate_hz, 50);
  EXPECT_THAT(data.warnings, mentions("was read as ms"));
  EXPECT_THAT(error_of(timed("time", 0, 500)), Says(R"(:1: "time" rises by 500)", "data.time_unit"));
}

TEST(Time, DatesAndTimesOfDayAreRead) {
  EXPECT_EQ(read("timestamp,ax\n2023-12-31 23:59:59.75,1\n2024-01-01 00:00:00,2\n").rate_hz, 4);
  EXPECT_EQ(read("time,ax\n09:59:59.5,1\n10:00:00.0,2\n").rate_hz, 2);
  EXPECT_EQ(parse_timestamp("2001-09-09T01:46:40Z"), 1e9);
  EXPECT_EQ(parse_timestamp("2001-09-09T03:46:40.5+02:00"), 1e9 + 0.5);
  EXPECT_EQ(parse_timestamp("2001-09-08 20:46:40-0500"), 1e9);
  for (const char* text : {"2023-02-29 10:00:00", "2024-01-01", "10:30", "10:61:00", "10:00:nan", "5", ""}) {
    EXPECT_FALSE(parse_timestamp(text)) << text;
  }
  EXPECT_EQ(parse_timestamp("13/09/2001 01:46:40"), 1e9 + 4 * 86400);
  EXPECT_EQ(parse_timestamp("9/13/2001 1:46:40 PM"), 1e9 + 4.5 * 86400);
  EXPECT_EQ(parse_timestamp("10.09.2001 01:46:40"), 1e9 + 86400);
  EXPECT_EQ(parse_timestamp("10 September 2001 12:46:40 am"), 1e9 + 23 * 3600);
  EXPECT_FALSE(parse_timestamp("01/02/2024 10:00:00"));
  EXPECT_THAT(error_of("time,ax\n01/02/24 10:00:00,1\n"), Says(R"(:2: "01/02/24)", "2024-05-17"));
}

TEST(Prediction, ColumnsTakeTheModelsOrderAndOtherDataIsRefused) {
  const Scratch scratch;
  const fs::path file = scratch.write("new.csv", "time,ay,ax\n0,1,2\n0.01,3,4\n");
  const Dataset data = load_for_prediction(file, {}, {"ax", "ay"}, 100);
  EXPECT_THAT(data.recordings[0].samples, ElementsAre(2, 1, 4, 3));
  EXPECT_EQ(data.segments.at(0).label, -1);
  EXPECT_THAT(refusal([&] {
                load_for_prediction(file, {}, {"ax", "az"}, 100);
              }),
              Says("no channel az, which the model has", "ay, ax"));
  EXPECT_THAT(refusal([&] {
                load_for_prediction(file, {}, {"ax", "ay"}, 50);
              }),
              Says("recorded at 100 Hz, but the model was trained at 50 Hz", "resample"));
}

TEST(Prediction, NeedsNoLabelColumnAndFindsTheOtherSensorsFiles) {
  const Scratch scratch;
  scratch.write("acc_7.txt", "1 2\n");
  scratch.write("acc_8.txt", "0 0\n");
  const DataOptions options{.files = "raw/{sensor}_{id}.txt", .columns = {"x", "y", "label"}};
  const Dataset data = load_for_prediction(scratch.write("gyro_7.txt", "3 4\n"), options,
                                           {"acc_x", "acc_y", "gyro_x", "gyro_y"}, 0);
  EXPECT_THAT(data.recordings[0].samples, ElementsAre(1, 2, 3, 4));
}

TEST(Sensors, TriadsAreFoundByName) {
  const auto triads = find_triads(
      {"temp", "Gyroscope X (deg/s)", "Gyroscope Y (deg/s)", "Gyroscope Z (deg/s)", "az", "ay", "ax"});
  ASSERT_EQ(triads.size(), 2);
  EXPECT_EQ(triads[0].name, "Gyroscope");
  EXPECT_THAT(triads[1].channels, ElementsAre(6, 5, 4));
  EXPECT_THAT(find_triads({"qw", "qx", "qy", "qz", "ax", "ay"}), IsEmpty());
}

}  // namespace
}  // namespace motesmith
