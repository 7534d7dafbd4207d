#include "base/random.h"
#include "data/inspect.h"
#include "data/io/file_pattern.h"
#include "data/load.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class Labels : public testing::Test {
 protected:
  void takes(std::initializer_list<const char*> names) {
    for (const char* name : names) scratch.take(name);
  }

  // Ten seconds at 10 Hz.
  void continuous(const std::string& name, double first_s = 0) {
    std::string text = "time_s,ax\n";
    for (int row = 0; row < 100; ++row) text += fmt::format("{:.1f},{}\n", first_s + row / 10.0, row % 7);
    scratch.write(name, text);
  }

  // A window as long as any keeps the split from cutting segments into blocks.
  Dataset load(DataOptions options = {}) const {
    options.path = scratch.path();
    options.windows = {{.rows = 8192}};
    return load_dataset(options);
  }

  std::vector<std::string> segments(const DataOptions& options = {}) const {
    const Dataset data = load(options);
    std::vector<std::string> texts;
    texts.reserve(data.segments.size());
    for (const Segment& segment : data.segments) {
      texts.push_back(fmt::format("{} {}+{} {}{}", data.recordings[segment.recording].name, segment.first_row,
                                  segment.rows, data.labels[segment.label], segment.test ? " test" : ""));
    }
    return texts;
  }

  std::string error(const DataOptions& options = {}) const {
    return refusal([&] { load(options); });
  }

  std::string label_file_error(const std::string& text) const {
    scratch.write("labels.csv", text);
    return error();
  }

  Inspection inspected() const { return inspect(DataOptions{.path = scratch.path()}); }

  Scratch scratch;
};

TEST_F(Labels, ComeFromNamesUpToTheFirstDot) {
  takes({"walk.1.csv", "walk.2.left.CSV", "sit down.1.csv"});
  for (const char* name : {"README.md", "notes.txt", "._walk.1.csv", "run/study.db", "run/trials.csv"}) {
    scratch.write(name, "no data");
  }
  EXPECT_THAT(inspected().labels, ElementsAre(Pair("sit down", 1), Pair("walk", 2)));
}

TEST_F(Labels, LoseATakesNumberWithAWarning) {
  takes({"walk_1.csv", "walk_2.csv", "run_1.csv"});
  EXPECT_THAT(load().labels, ElementsAre("run", "walk"));
  EXPECT_THAT(load().warnings, mentions("was not read as part of the label"));
}

TEST_F(Labels, KeepANumberThatTellsThemApart) {
  takes({"class_1.csv", "class_2.csv"});
  EXPECT_THAT(load().labels, ElementsAre("class_1", "class_2"));
}

TEST_F(Labels, ComeFromFoldersBelowTrainAndTest) {
  takes({"Training/walk/1.csv", "Training/run/1.csv", "testing/walk/1.csv"});
  EXPECT_THAT(segments(), ElementsAre("Training/run/1.csv 0+20 run", "Training/walk/1.csv 0+20 walk",
                                      "testing/walk/1.csv 0+20 walk test"));
}

TEST_F(Labels, TrainIsALabelBesideOtherVehicles) {
  takes({"bus/1.csv", "train/1.csv"});
  EXPECT_THAT(load().labels, ElementsAre("bus", "train"));
  takes({"stray.csv"});
  EXPECT_THAT(error(), Says("stray.csv: no label", "Move the file"));
}

TEST_F(Labels, ComeFromAColumnWhichIsNeverAChannel) {
  scratch.write("all.csv", "ax,target,target_name\n1,0,walk\n2,0,walk\n3,,\n4,1,run\n");
  EXPECT_THAT(segments(), ElementsAre("all.csv 0+2 walk", "all.csv 3+1 run"));
  EXPECT_THAT(load().channels, ElementsAre("ax"));
  EXPECT_THAT(load().warnings, mentions("empty label"));
}

TEST_F(Labels, ComeFromThePatternWithGroupsAndSides) {
  takes({"train-01_sit_down_1.csv", "test-2_walk_1.csv", "misnamed.csv"});
  const DataOptions options{.files = "{split}-{group}_{label}_*.csv"};
  EXPECT_THAT(segments(options),
              ElementsAre("test-2_walk_1.csv 0+20 walk test", "train-01_sit_down_1.csv 0+20 sit_down"));
  EXPECT_THAT(load(options).groups, ElementsAre("1", "2"));
  EXPECT_THAT(load(options).warnings, mentions("misnamed.csv"));
  EXPECT_THAT(error({.files = "{lable}.csv"}), Says("unknown field", R"(Did you mean "{label}"?)"));
  EXPECT_THAT(error({.files = "{label}.dat"}), Says("data.files: no file", "whole path"));
}

TEST_F(Labels, CanBeRenamedMergedAndLeftOut) {
  takes({"1.a.csv", "2.a.csv", "3.a.csv"});
  EXPECT_THAT(segments({.labels = {{"1", "move"}, {"3", "move"}}}),
              ElementsAre("1.a.csv 0+20 move", "3.a.csv 0+20 move"));
  EXPECT_THAT(error({.labels = {{"4", "x"}}}), Says(R"(data.labels: no recording has the label "4")", "1"));
}

TEST_F(Labels, SensorsFilesAreJoinedAndLabelledByRows) {
  scratch.write("acc_exp01.txt", "1 2\n3 4\n5 6\n");
  scratch.write("gyro_exp01.txt", "7 8\n9 10\n11 12\n");
  scratch.write("ranges.txt", "1 30 5 1 2\n1 30 6 3 3\n");
  const DataOptions options{.files = "{sensor}_exp{id}.txt",
                            .columns = {"x", "y"},
                            .label_file = "ranges.txt",
                            .label_columns = {"id", "group", "label", "first_row", "last_row"}};
  const Dataset data = load(options);
  EXPECT_THAT(data.channels, ElementsAre("acc_x", "acc_y", "gyro_x", "gyro_y"));
  EXPECT_THAT(data.recordings[0].samples, ElementsAre(1, 2, 7, 8, 3, 4, 9, 10, 5, 6, 11, 12));
  EXPECT_THAT(data.groups, ElementsAre("30"));
  EXPECT_THAT(segments(options), ElementsAre("acc_exp01.txt 0+2 5", "acc_exp01.txt 2+1 6"));

  scratch.write("gyro_exp01.txt", "7 8\n");
  EXPECT_THAT(error(options), Says("gyro_exp01.txt: 1 row, but", "same moments"));
  scratch.write("acc_exp02.txt", "1 2\n");
  EXPECT_THAT(error(options), Says(R"(acc_exp02.txt: its matching file for the sensor "gyro")", "Add"));
}

TEST_F(Labels, EveryFormOfLabelFileGivesTheSameRanges) {
  continuous("a.csv");
  for (const char* text : {
           "file,start,end,label\na.csv,1,2.5,walk\na.csv,2.5,9,sit down\n",
           "Label;Start time (ms);End time (ms);File\nsit down;2500;9000;a\nwalk;1000;2500;a\n",
           "file,start,end,label\n-,ms,ms,-\na,1000,2500,walk\na,2500,9000,sit down\n",
           "start,end,label,notes\n00:00:01,00:00:02.5,walk,\n00:00:02.5,00:00:09,sit down,slowly\n",
           "file, first_row, last_row, label\n.\\a.csv, 11, 25, walk\na.csv, 26, 90, sit down\n",
       }) {
    scratch.write("labels.csv", text);
    EXPECT_THAT(segments(), ElementsAre("a.csv 10+15 walk", "a.csv 25+65 sit down")) << text;
  }
}

TEST_F(Labels, ALineOfTimesOrOfUnreadableNumbersIsNoHeader) {
  continuous("a.csv");
  scratch.write("labels.csv", "00:00:01,00:00:02,walk\n00:00:02,00:00:04,run\n");
  EXPECT_THAT(segments({.label_columns = {"start", "end", "label"}}),
              ElementsAre("a.csv 10+10 walk", "a.csv 20+20 run"));
  EXPECT_THAT(label_file_error("first_row;last_row;label\n1 300;2 500;x\n15;20;y\n"),
              Says(R"(:2: "1 300")", "thousands"));
}

TEST_F(Labels, ALabelFileMayLabelWholeRecordings) {
  takes({"a.csv", "b.csv", "c.csv"});
  scratch.write("labels.csv", "file,label,Remarks\na.csv,\"at 5, 10 or 20\",fine\nb.csv,run,\nd.csv,run,\n");
  EXPECT_THAT(segments(), ElementsAre("a.csv 0+20 at 5, 10 or 20", "b.csv 0+20 run"));
  EXPECT_THAT(load().warnings, ElementsAre(testing::EndsWith("labels.csv:4"), testing::EndsWith("c.csv")));
}

TEST_F(Labels, TimesThatCouldCountFromEitherOriginAreRefused) {
  continuous("a.csv", 2);
  EXPECT_THAT(label_file_error("start,end,label\n3,4,walk\n"), Says("starts at 2.000 s", "data.label_times"));
  EXPECT_THAT(segments({.label_times = LabelTimes::clock}), ElementsAre("a.csv 10+10 walk"));
  EXPECT_THAT(segments({.label_times = LabelTimes::elapsed}), ElementsAre("a.csv 30+10 walk"));
}

TEST_F(Labels, TimesOnTheUnixEpochNeedNoSetting) {
  continuous("a.csv", 1e9);
  scratch.write("labels.csv", "start,end,label\n2001-09-09 01:46:41,2001-09-09 01:46:43,walk\n");
  EXPECT_THAT(segments(), ElementsAre("a.csv 10+20 walk"));
}

TEST_F(Labels, FaultsOfALabelFileAreNamed) {
  continuous("a.csv");
  const std::string header = "file,start,end,label\n";
  EXPECT_THAT(label_file_error(header + "a,0,5,x\na,4,6,y\n"),
              Says("labels.csv:3: the range overlaps", "Correct"));
  EXPECT_THAT(label_file_error(header + "a,5,1,x\n"), Says(":2: the range ends before it starts", "Correct"));
  EXPECT_THAT(label_file_error(header + "a,20,50,x\n"), Says(":2: 20 s to 50 s lies outside", "first_row"));
  EXPECT_THAT(label_file_error(header + "a,0,?,x\n"), Says(R"(:2: "?" is no end)", "seconds"));
  EXPECT_THAT(label_file_error(header + "b,0,1,x\n"), Says("no line matches any", "a.csv"));
  EXPECT_THAT(label_file_error("first_row,last_row,label\n0,5,x\n"), Says(R"(:2: "0")", "counted from 1"));
  EXPECT_THAT(label_file_error("first_row,last_row,label\n1,101,x\n"), Says("ends at row 101", "Correct"));
  EXPECT_THAT(label_file_error("file,early,late,label\na,0,1,x\n"), Says(":1: cannot tell", "label_columns"));
  continuous("b.csv");
  EXPECT_THAT(label_file_error("start,end,label\n0,1,x\n"), Says("could refer to a.csv or b.csv", "file"));
}

TEST_F(Labels, RecordingsMustExistAndShareTheirChannels) {
  EXPECT_THAT(error(), Says("no recordings in this folder", ".csv"));
  EXPECT_THAT(refusal([&] { load_dataset({.path = scratch.path() / "gone"}); }),
              Says("gone: cannot read", "folder"));
  takes({"a.csv"});
  scratch.write("b.csv", "AY,AX\n1,2\n");
  EXPECT_THAT(load().recordings[1].samples, ElementsAre(2, 1));
  scratch.write("b.csv", "ax,az\n1,2\n");
  EXPECT_THAT(error(), Says("b.csv: no channel ay, which a.csv has", "ax, az"));
}

TEST_F(Labels, InspectCountsSoundDataAndHasNoWarning) {
  for (int take = 0; take < 10; ++take) {
    scratch.take(fmt::format("{}.{}.csv", take < 5 ? "a" : "b", take), 30);
  }
  const Inspection found = inspected();
  EXPECT_EQ(found.recordings, 10);
  EXPECT_EQ(found.samples, 300);
  EXPECT_THAT(found.channel_mean, ElementsAre(1, 6));
  EXPECT_EQ(found.windows.at("a").train, 4);
  EXPECT_EQ(found.windows.at("a").test, 1);
  EXPECT_THAT(found.warnings, IsEmpty());
}

TEST_F(Labels, InspectNamesWhatLooksWrong) {
  Random random(0);
  const auto write = [&](const std::string& name, int step_ms) {
    std::string text = "time_ms,ax,dead,tick\n";
    for (int row = 0; row < 20; ++row)
      text += fmt::format("{},{},0,{}\n", row * step_ms, random.normal(), row * row);
    scratch.write(name, text);
  };
  for (const char* name :
       {"train/Sit down.1.csv", "train/Sit down.2.csv", "train/sit_down.1.csv", "train/sit_down.2.csv"}) {
    write(name, 10);
  }
  write("test/sit_down.3.csv", 20);
  write("train/sit_down.4.csv", 10);
  const std::vector<std::string> warnings = inspected().warnings;
  for (const char* text :
       {"only in spelling: Sit down and sit_down", "constant channels: dead", "counter does: tick",
        "100 Hz of the rest: test/sit_down.3.csv", "absent from the test data: Sit down"}) {
    EXPECT_THAT(warnings, mentions(text));
  }
}

TEST_F(Labels, InspectShowsDataThatCannotBeTrainedOn) {
  takes({"walk.csv"});
  EXPECT_THAT(inspected().shapes, IsEmpty());
  EXPECT_THAT(inspected().warnings, mentions(R"(the only label is "walk")"));
}

TEST(FilePatterns, ManyStarsEndAndAVeryLongPatternIsRefused) {
  std::string stars;
  for (int count = 0; count < 40; ++count) stars += "*a";
  EXPECT_FALSE(FilePattern(stars + "b", "").match(std::string(200, 'a')));
  EXPECT_TRUE(FilePattern(stars + "b", "").match(std::string(200, 'a') + "b"));
  EXPECT_THAT(refusal([] { FilePattern(std::string(300'000, '*'), "data.files").depth(); }),
              Says("longer than", "*"));
}

}  // namespace
}  // namespace motesmith
