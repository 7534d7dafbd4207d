#include "base/random.h"
#include "data/inspect.h"
#include "data/load.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

template <class Row>
std::string table_text(const std::string& header, int rows, const Row& row_at) {
  std::string text = header + "\n";
  for (int row = 0; row < rows; ++row) text += row_at(row) + "\n";
  return text;
}

class Kinds : public testing::Test {
 protected:
  std::string obstacle() const {
    return refusal([&] { window_shapes(options, load_dataset(options)); });
  }

  Scratch scratch;
  DataOptions options{.path = scratch.path()};
};

TEST_F(Kinds, ATablesRowsAreItsSplitUnits) {
  Random random(0);
  const auto colour = [&](int) { return fmt::format("{},{}", random.normal(), random.below(5)); };
  scratch.write("apple.csv", table_text("red,green", 50, colour));
  const fs::path lemon = scratch.write("lemon.csv", table_text("red,green", 50, colour));
  options.windows = {{.rows = 1}};
  const Dataset data = load_dataset(options);
  EXPECT_EQ(data.medium, Medium::table);
  EXPECT_THAT(data.split_method, testing::MatchesRegex("by example: [78]. train, [12]. test"));
  EXPECT_THAT(window_shapes(options, data), testing::ElementsAre(testing::FieldsAre(1, 1)));
  EXPECT_THAT(inspect(options).warnings, testing::IsEmpty());
  EXPECT_EQ(load_for_prediction(lemon, prediction_options(options, data), data.channels, 0).segments.size(),
            50);

  options.windows = {{.rows = 1}, {.rows = 3}};
  EXPECT_EQ(load_dataset(options).medium, Medium::signal);
  EXPECT_EQ(obstacle(), "(no error)");
}

TEST_F(Kinds, ATablesGroupsStayWhole) {
  scratch.write("all.csv", table_text("id,a,subject,label", 100, [](int row) {
                  return fmt::format("{},{},{},{}", row, row % 3, row % 5, row % 2);
                }));
  options.windows = {{.rows = 1}};
  const Inspection found = inspect(options);
  EXPECT_EQ(found.split_method, "by group: 4 train, 1 test");
  EXPECT_THAT(found.warnings, mentions(R"(not used as input: "id")"));
}

TEST_F(Kinds, ATableIsRecognisedUnlessItHasTimes) {
  const auto row_at = [](int row) {
    return fmt::format("{},{},{}", 10 * row, row % 3, row % 10 ? "ok" : "rare");
  };
  scratch.write("all.csv", table_text("weight (kg),a,label", 200, row_at));
  const Dataset guessed = load_dataset(options);
  EXPECT_EQ(guessed.medium, Medium::table);
  EXPECT_THAT(guessed.warnings, mentions("each row was read as one example"));
  EXPECT_EQ(load_dataset({.path = scratch.path(), .windows = {{.rows = 1}}}).hash, guessed.hash);
  scratch.write("all.csv", table_text("time_ms,a,label", 200, row_at));
  EXPECT_EQ(load_dataset(options).medium, Medium::signal);
}

TEST_F(Kinds, TargetsAreNeitherChannelsNorLabels) {
  const auto write = [&](int offset) {
    scratch.write("run.csv", table_text("Target,a,speed", 400, [&](int row) {
                    return fmt::format("{}.5,{},{}", row, row % 3, offset - row);
                  }));
  };
  write(0);
  options.target_type = TargetType::numbers;
  EXPECT_THAT(obstacle(), Says("data.targets: a regression needs the columns", "targets = [\"speed\"]"));
  options.targets = {"sped"};
  EXPECT_THAT(obstacle(), Says("no column \"sped\"", "Did you mean \"speed\"?"));
  options.targets = {"speed", "target"};
  EXPECT_EQ(obstacle(), "(no error)");
  const Dataset data = load_dataset(options);
  EXPECT_THAT(data.channels, testing::ElementsAre("a"));
  EXPECT_THAT(data.labels, testing::ElementsAre("value"));
  EXPECT_EQ(data.recordings[0].targets.at(2 * 7), -7);
  EXPECT_EQ(data.recordings[0].targets.at(2 * 7 + 1), 7.5);
  write(1);
  EXPECT_NE(load_dataset(options).hash, data.hash);

  for (const char* text : {"a\n1\n2\n", "speed,a,target\n,1,\n,2,\n"}) {
    const Dataset fresh = load_for_prediction(scratch.write("new.txt", text), options, {"a"}, 0);
    EXPECT_THAT(fresh.recordings[0].samples, testing::ElementsAre(1, 2));
  }
  options.target_type = TargetType::classes;
  EXPECT_THAT(obstacle(), Says("only a regression or a multi-label task has targets", "regress"));
}

TEST_F(Kinds, ASkippedRowKeepsTargetsAligned) {
  scratch.write("run.csv", "1,10\n2,\n,30\n4,40\n");
  options = {.path = scratch.path(),
             .target_type = TargetType::numbers,
             .columns = {"a", "y"},
             .targets = {"y"},
             .skip_bad_rows = true};
  EXPECT_THAT(load_dataset(options).recordings[0].targets, testing::ElementsAre(10, 0, 0, 40));
  const Dataset fresh = load_for_prediction(scratch.write("new.txt", "5\n6\n"), options, {"a"}, 0);
  EXPECT_THAT(fresh.recordings[0].samples, testing::ElementsAre(5, 6));
}

TEST_F(Kinds, AnAnomalyTaskNeedsOnlyNormalTrainingData) {
  options.target_type = TargetType::anomalies;
  for (int take = 0; take < 4; ++take) scratch.take(fmt::format("train/healthy.{}.csv", take));
  scratch.take("test/healthy.9.csv");
  scratch.take("test/worn.1.csv");
  EXPECT_THAT(obstacle(),
              Says("trains on the label \"normal\", and the data has only healthy, worn", "data.labels"));
  options.labels = {{"healthy", "normal"}, {"worn", "worn"}};
  const Dataset data = load_dataset(options);
  EXPECT_EQ(window_shapes(options, data).at(0).length, 20);
  EXPECT_THAT(inspect(options).warnings, testing::IsEmpty());
  options.target_type = TargetType::classes;
  EXPECT_THAT(obstacle(), Says("has only test data", "Add training"));
}

TEST_F(Kinds, ASeededSplitSharesOutAnomalies) {
  options.target_type = TargetType::anomalies;
  for (int take = 0; take < 10; ++take) scratch.take(fmt::format("normal/{}.csv", take));
  EXPECT_THAT(inspect(options).windows,
              testing::ElementsAre(testing::Pair("normal", testing::FieldsAre(8, 2))));
  for (int take = 0; take < 5; ++take) scratch.take(fmt::format("worn/{}.csv", take));
  EXPECT_THAT(inspect(options).windows.at("worn"), testing::FieldsAre(4, 1));
  EXPECT_NE(load_dataset(options).hash, load_dataset({.path = scratch.path()}).hash);
}

}  // namespace
}  // namespace motesmith
