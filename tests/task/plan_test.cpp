
#include "base/random.h"
#include "data/load.h"
#include "data/scratch.h"
#include "task/init.h"
#include "task/task.h"

namespace motesmith {
namespace {

using testing::HasSubstr;

class WrittenPlan : public testing::Test {
 protected:
  // Writes 200 rows. `cells` gives the start of each, and one noisy reading follows.
  void write(const std::string& name, const std::string& header,
             const std::function<std::string(int)>& cells) {
    std::string text = header + "\n";
    for (int row = 0; row < 200; ++row) text += fmt::format("{}{:.3f}\n", cells(row), random.normal());
    scratch.write("data/" + name, text);
  }

  void write(const std::string& name) {
    write(name, "ax", [](int) { return ""; });
  }

  // Checks that guessing, following the detected plan and loading the task that `init` writes all give the
  // same data. Returns that task's text.
  std::string checked_draft() const {
    const fs::path folder = scratch.path() / "data", file = scratch.path() / "task.toml";
    const DataOptions bare{.path = folder};
    const Dataset guessed = load_dataset(bare);
    std::string draft = draft_task(folder, file, "");
    write_file(file, draft);
    for (const Dataset& other : {load_dataset(bare, guessed.plan), load_dataset(load_task(file).data)}) {
      EXPECT_EQ(other.hash, guessed.hash);
      EXPECT_EQ(other.groups, guessed.groups);
      EXPECT_EQ(other.split_method, guessed.split_method);
    }
    for (const PlanEntry& entry : describe_plan(guessed.plan))
      EXPECT_THAT(draft, HasSubstr(fmt::format("# {}: {}\n{}", entry.name, entry.decision, entry.setting())));
    return draft;
  }

  static const char* label_of(int take) { return take % 2 == 0 ? "walk" : "sit_down"; }

  Scratch scratch;
  Random random{1};
};

TEST_F(WrittenPlan, StatesThePatternOfLabelFoldersBelowTheSplit) {
  for (int take = 0; take < 12; ++take)
    write(fmt::format("{}/{}/{}.csv", take < 8 ? "train" : "test", label_of(take), take));
  EXPECT_THAT(checked_draft(), HasSubstr("\nfiles = \"{label}/*.csv\"\n"));
}

TEST_F(WrittenPlan, StatesThePatternOfNamesThatStartWithTheLabel) {
  for (int take = 0; take < 12; ++take) write(fmt::format("{}.{}.csv", label_of(take), take));
  EXPECT_THAT(checked_draft(), HasSubstr("\nfiles = \"{label}.*.csv\"\n"));
}

TEST_F(WrittenPlan, StatesNoPatternThatWouldMissAFile) {
  for (int take = 0; take < 12; ++take) write(fmt::format("{}.{}.csv", label_of(take), take));
  write("walk.csv");
  EXPECT_THAT(checked_draft(), testing::AllOf(HasSubstr("# labels: from the file names"),
                                              testing::Not(HasSubstr("\nfiles ="))));
}

TEST_F(WrittenPlan, StatesNoPatternThatIsInDoubt) {
  for (int take = 0; take < 24; ++take) write(fmt::format("{}_{}.csv", label_of(take), take));
  EXPECT_THAT(checked_draft(),
              testing::AllOf(HasSubstr("was not read as part"), testing::Not(HasSubstr("\nfiles ="))));
}

TEST_F(WrittenPlan, StatesAGuessedUnitOfTime) {
  for (int take = 0; take < 12; ++take)
    write(fmt::format("{}/{}.csv", label_of(take), take), "time,ax",
          [](int row) { return fmt::format("{},", 20 * row); });
  EXPECT_THAT(checked_draft(),
              HasSubstr("# time: the column \"time\", in ms\ntime_unit = \"ms\"\n# rate: 50 Hz\n"));
}

TEST_F(WrittenPlan, StatesNoUnitOfTimeWhereTheFilesDiffer) {
  for (int take = 0; take < 12; ++take) {
    write(fmt::format("{}/{}.csv", label_of(take), take), "time,ax",
          [&](int row) { return fmt::format("{},", (take < 6 ? 20 : 20'000) * row); });
  }
  EXPECT_THAT(checked_draft(), testing::Not(HasSubstr("time_unit =")));
}

TEST_F(WrittenPlan, ListsTheChannelsBesideARowCounterAndStatesAnOffset) {
  for (int take = 0; take < 12; ++take) {
    write(fmt::format("{}/{}.csv", label_of(take), take), "n,pressure,ax",
          [&](int row) { return fmt::format("{},{:.4f},", row, 101325 + 0.01 * random.normal()); });
  }
  EXPECT_THAT(checked_draft(), testing::AllOf(HasSubstr("\nchannels = [\"pressure\", \"ax\"]\n"),
                                              HasSubstr("\noffset = { \"pressure\" = 101325")));
}

TEST_F(WrittenPlan, NamesTheColumnOfTheGroups) {
  for (int take = 0; take < 12; ++take) {
    write(fmt::format("{}/{}.csv", label_of(take), take), "patient,ax",
          [&](int) { return fmt::format("{},", take / 2); });
  }
  EXPECT_THAT(checked_draft(), HasSubstr("# groups: from the column \"patient\""));
}

TEST_F(WrittenPlan, SaysThatTheFileNamesGiveTheGroups) {
  for (int take = 0; take < 12; ++take) write(fmt::format("{}/subject{}.csv", label_of(take), take / 2));
  EXPECT_THAT(checked_draft(), HasSubstr("# groups: from the file names"));
}

TEST_F(WrittenPlan, StatesTheLabelFile) {
  std::string labels = "file,label\n";
  for (int take = 0; take < 12; ++take) {
    write(fmt::format("{}.csv", take));
    labels += fmt::format("{}.csv,{}\n", take, label_of(take));
  }
  scratch.write("data/labels.csv", labels);
  EXPECT_THAT(checked_draft(), HasSubstr("\nlabel_file = \"labels.csv\"\n"));
}

TEST_F(WrittenPlan, StatesThatRowsAreExamples) {
  write("all.csv", "label,ax", [](int row) { return fmt::format("{},", label_of(row)); });
  EXPECT_THAT(checked_draft(),
              HasSubstr("# rows: each row is one example\nwindow = 1\n# labels: from the column \"label\""));
}

TEST_F(WrittenPlan, IsFollowedEvenWhereAGuessWouldDiffer) {
  for (int take = 0; take < 12; ++take) write(fmt::format("{}/subject{}.csv", label_of(take), take / 2));
  const DataOptions options{.path = scratch.path() / "data"};
  LoadPlan plan = load_dataset(options).plan;
  plan.recording_groups.clear();
  EXPECT_THAT(load_dataset(options, plan).groups, testing::IsEmpty());
}

}  // namespace
}  // namespace motesmith
