#include <map>
#include <set>

#include "base/random.h"
#include "base/text.h"
#include "data/load.h"
#include "data/windows.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

using testing::ElementsAre;

// Every row says where it came from, so a window can be checked without trusting the segments.
enum Channel { kRow, kPiece, kLabel, kGroup };

// Recordings whose label changes, whose clock pauses or restarts, and which have bad rows.
void write_eventful(const Scratch& scratch, Random& random, bool has_groups) {
  int row = 0, piece = 0;
  for (int file = random.between(5, 8); file > 0; --file) {
    std::string text = "time_ms,row,piece,kind,person,label\n";
    int time_ms = 0;
    for (int part = 0; part < 9; ++part, ++piece) {
      const int label = part / 3;
      for (int left = random.between(12, 40); left > 0; --left, time_ms += 10) {
        text += fmt::format("{},{},{},{},{},{}\n", time_ms, row++, piece, label, file % 5, label);
      }
      if (part % 3 == 2) continue;
      const int event = random.below(3);
      if (event == 0) text += "garbled\n";
      time_ms = event == 0 ? time_ms : event == 1 ? time_ms + 5000 : 0;
    }
    scratch.write(has_groups ? fmt::format("{}_{}.csv", file % 5, file) : fmt::format("{}.csv", file), text);
  }
}

// The rows in the windows of one side, each of which must lie within one piece.
std::set<float> checked_rows(const Dataset& data, WindowShape shape, Split split, std::set<float>& groups) {
  std::set<float> rows;
  for (const Window& window : cut_windows(data, shape, split)) {
    const Segment& segment = data.segments[window.segment];
    const float *first = data.row(segment, window.offset),
                *last = data.row(segment, window.offset + shape.length - 1);
    EXPECT_EQ(last[kRow] - first[kRow], shape.length - 1);
    EXPECT_EQ(last[kPiece], first[kPiece]);
    EXPECT_EQ(segment.label, first[kLabel]);
    groups.insert(first[kGroup]);
    for (int row = 0; row < shape.length; ++row) rows.insert(data.row(segment, window.offset + row)[kRow]);
  }
  return rows;
}

bool are_disjoint(const std::set<float>& a, const std::set<float>& b) {
  return std::ranges::none_of(a, [&](float value) { return b.contains(value); });
}

TEST(Windows, NeverCrossASplitAFoldALabelOrAGap) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Scratch scratch;
    const bool has_groups = seed % 3 == 0, is_one_file = seed % 3 == 1;
    write_eventful(scratch, random, has_groups);
    const DataOptions options{.path = is_one_file ? scratch.path() / "1.csv" : scratch.path(),
                              .files = has_groups ? "{group}_*.csv" : "",
                              .channels = {"row", "piece", "kind", "person"},
                              .skip_bad_rows = true,
                              .windows = {{.rows = random.between(4, 10)}},
                              .stride = Extent{.rows = random.between(1, 6)},
                              .split = {.seed = seed, .is_independent = true}};
    const Dataset data = load_dataset(options);
    const WindowShape shape = window_shapes(options, data)[0];
    std::set<float> train_groups, test_groups;
    const std::set<float> train = checked_rows(data, shape, Split::train, train_groups);
    const std::set<float> test = checked_rows(data, shape, Split::test, test_groups);
    EXPECT_FALSE(train.empty() || test.empty());
    EXPECT_TRUE(are_disjoint(train, test));
    EXPECT_TRUE(!has_groups || are_disjoint(train_groups, test_groups));

    const std::vector<Window> windows = cut_windows(data, shape, Split::train);
    const Folds folds = assign_folds(data, windows, 3, seed);
    std::map<float, int> fold_of;  // a group, where there are groups, and otherwise a row
    for (size_t index = 0; index < windows.size(); ++index) {
      for (int row = 0; row < shape.length; ++row) {
        const float key = data.row(data.segments[windows[index].segment],
                                   windows[index].offset + row)[has_groups ? kGroup : kRow];
        ASSERT_EQ(fold_of.emplace(key, folds.of_window[index]).first->second, folds.of_window[index]);
      }
    }
    EXPECT_EQ(std::ssize(std::set(folds.of_window.begin(), folds.of_window.end())), folds.count);
  }
}

class Splitting : public testing::Test {
 protected:
  // <group>_<label>.csv, for two labels.
  DataOptions people(int count, int rows = 20) {
    for (int person = 1; person <= count; ++person) {
      for (const char* label : {"run", "walk"}) {
        scratch.take(fmt::format("{:02}_{}.csv", person, label), rows);
      }
    }
    return {.path = scratch.path(), .files = "{group}_{label}.csv"};
  }

  static std::vector<std::string> tested(const DataOptions& options) {
    const Dataset data = load_dataset(options);
    std::vector<std::string> names;
    for (const Segment& segment : data.segments) {
      if (segment.test) names.push_back(data.recordings[segment.recording].name);
    }
    return names;
  }

  static std::vector<WindowShape> shapes(const DataOptions& options) {
    return window_shapes(options, load_dataset(options));
  }

  static std::string error(const DataOptions& options) {
    return refusal([&] { shapes(options); });
  }

  Scratch scratch;
};

TEST_F(Splitting, HoldsOutASeededShareOfGroups) {
  DataOptions options = people(10);
  EXPECT_EQ(load_dataset(options).split_method, "by group: 8 train, 2 test");
  const std::vector<std::string> first = tested(options);
  EXPECT_EQ(tested(options), first);
  options.split.seed = 1;
  EXPECT_NE(tested(options), first);
  options.split.test_share = 0.5;
  EXPECT_EQ(load_dataset(options).split_method, "by group: 5 train, 5 test");
}

TEST_F(Splitting, AddingRecordingsLeavesTheOthersOnTheirSides) {
  for (const char* form : {"{0}/{1}.csv", "{0}/take{2}.csv", "{0}.{1:03}.csv", "{0}/{3:x}.csv"}) {
    SCOPED_TRACE(form);
    Scratch own;
    Random random(1);
    std::map<std::string, bool> sides;
    for (int take = 0; take < 60; ++take) {
      const char* label = take % 2 == 0 ? "run" : "walk";
      own.take(fmt::format(fmt::runtime(form), label, take / 2, take, random.next()));
      if (take < 30) continue;
      const Dataset data = load_dataset({.path = own.path()});
      for (const Segment& segment : data.segments) {
        ASSERT_EQ(sides.emplace(data.recordings[segment.recording].name, segment.test).first->second,
                  segment.test);
      }
    }
    EXPECT_NEAR(std::ranges::count_if(sides, [](const auto& entry) { return entry.second; }), 12, 6);
  }
}

TEST_F(Splitting, AddingRowsAnywhereInATableLeavesTheOthersOnTheirSides) {
  Random random(2);
  std::vector<std::string> rows;
  std::map<float, bool> sides;
  while (rows.size() < 500) {
    for (int row = 0; row < 100; ++row)
      rows.push_back(fmt::format("{},{},{}\n", random.normal(), random.normal(), row % 2));
    random.shuffle(rows);
    const Dataset data = load_dataset(
        {.path = scratch.write("rows.csv", "a,b,label\n" + join(rows, "")), .windows = {{.rows = 1}}});
    for (const Segment& segment : data.segments)
      ASSERT_EQ(sides.emplace(*data.row(segment, 0), segment.test).first->second, segment.test);
  }
  EXPECT_NEAR(std::ranges::count_if(sides, [](const auto& entry) { return entry.second; }), 100, 25);
}

TEST_F(Splitting, HoldsOutNamedGroupsOrFiles) {
  DataOptions options = people(4);
  options.split = {.test_groups = {"3"}};
  EXPECT_THAT(tested(options), ElementsAre("03_run.csv", "03_walk.csv"));
  options.split = {.test_files = {"0[12]_run*"}};
  EXPECT_THAT(tested(options), ElementsAre("01_run.csv", "02_run.csv"));
  EXPECT_THAT(load_dataset(options).warnings, mentions("groups on both sides of the split: 1, 2"));

  options.split = {.test_groups = {"9"}};
  EXPECT_THAT(error(options),
              Says(R"(split.test_groups: no labelled rows have the group "9")", "1, 2, 3, 4"));
  options.split = {.test_files = {"*.txt"}};
  EXPECT_THAT(error(options), Says("split.test_files: no labelled recording matches", "01_run.csv"));
  options.split = {.test_files = {"*run*"}};
  EXPECT_THAT(error(options), Says(R"(the label "run" has only test data)", "Add training recordings"));
}

TEST_F(Splitting, OneTakeOfEachLabelIsCutIntoBlocksWithAWarning) {
  const DataOptions options = people(1, 100);
  const Dataset data = load_dataset(options);
  EXPECT_EQ(window_shapes(options, data)[0].length, 20);
  EXPECT_EQ(data.split_method, "by block of time: 8 train, 2 test");
  EXPECT_THAT(data.warnings, mentions("optimistic"));
}

TEST_F(Splitting, TooLittleDataIsRefused) {
  DataOptions options = people(1, 40);
  options.windows = {{.rows = 40}};
  EXPECT_THAT(error(options), Says("too little data to keep any for testing", "Add recordings"));
  options.windows = {{.rows = 20}};
  EXPECT_THAT(error(options), Says("too little training data to keep any for validation", "Add recordings"));
}

TEST_F(Splitting, FoldsAreAlikeInLabels) {
  DataOptions options = people(10);
  options.files = "*_{label}.csv";
  options.split.test_files = {"0[12]*"};
  const Dataset data = load_dataset(options);
  const std::vector<Window> windows = cut_windows(data, {20, 20}, Split::train);
  const Folds folds = assign_folds(data, windows, 4, 0);
  std::vector<int> counts(8);
  for (size_t index = 0; index < windows.size(); ++index) {
    ++counts.at(2 * folds.of_window[index] + data.segments[windows[index].segment].label);
  }
  EXPECT_THAT(counts, testing::Each(2));
  EXPECT_EQ(assign_folds(data, windows, 100, 0).count, 16);
}

TEST_F(Splitting, TheDefaultWindowIsAClipOrTwoSeconds) {
  DataOptions options = people(5, 600);
  options.rate_hz = 200;
  EXPECT_EQ(shapes(options)[0].length, 600);
  options.rate_hz = 50;
  EXPECT_EQ(shapes(options)[0].length, 100);
  options.rate_hz = 0;
  EXPECT_EQ(shapes(options)[0].length, 128);
}

TEST_F(Splitting, DurationsBecomeRowsAndImpossibleWindowsAreRefused) {
  DataOptions options = people(5, 100);
  options.windows = {{.seconds = 1}, {.rows = 50}, {.rows = 20}};
  options.stride = {.seconds = 0.1};
  EXPECT_THAT(error(options), Says("data.window: a duration needs the rate", "data.rate_hz"));
  options.rate_hz = 50;
  EXPECT_THAT(shapes(options), ElementsAre(testing::FieldsAre(50, 5), testing::FieldsAre(20, 5)));
  EXPECT_EQ(cut_windows(load_dataset(options), {50, 5}, Split::test).size(), 2 * 11);
  options.windows = {{.rows = 101}};
  EXPECT_THAT(error(options), Says(R"(101 rows, but the label "run" has at most 100)", "Shorten"));
  options.windows = {{.rows = 9000}};
  EXPECT_THAT(error(options), Says("a window of 9000 rows", "2s"));
}

TEST_F(Splitting, TheHashFollowsTheDataAndTheSplitButNotTheFolder) {
  DataOptions options = people(5);
  const uint64_t hash = load_dataset(options).hash;
  const Scratch copy;
  fs::copy(scratch.path(), copy.path());
  options.path = copy.path();
  EXPECT_EQ(load_dataset(options).hash, hash);
  options.split.test_share = 0.4;
  EXPECT_NE(load_dataset(options).hash, hash);
  options.split = {};
  copy.write("01_run.csv", read_file(copy.path() / "02_run.csv"));
  EXPECT_NE(load_dataset(options).hash, hash);
}

}  // namespace
}  // namespace motesmith
