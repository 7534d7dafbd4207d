#include "task/task.h"

#include "data/inspect.h"
#include "data/load.h"
#include "task/init.h"
#include "task/reading.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Pair;

class TaskFile : public testing::Test {
 protected:
  Task parse(const std::string& text) const { return load_task(scratch.write("task.toml", text)); }

  std::string error(const std::string& text) const {
    return refusal([&] { parse(text); });
  }

  // Returns the draft, which is saved beside the data's folder.
  Task expect_draft_loads_alike(const std::string& data, const std::string& board = "") const {
    const fs::path source = scratch.path() / data, file = scratch.path() / "tasks" / "draft.toml";
    write_file(file, draft_task(source, file, board));
    Task drafted = load_task(file);
    const DataOptions bare = load_task(source).data;
    EXPECT_EQ(load_dataset(drafted.data).hash, load_dataset(bare).hash);
    const auto shapes = [](const DataOptions& options) {
      std::vector<std::pair<int, int>> pairs;
      for (const WindowShape shape : inspect(options).shapes) pairs.emplace_back(shape.length, shape.stride);
      return pairs;
    };
    EXPECT_EQ(shapes(drafted.data), shapes(bare));
    return drafted;
  }

  Scratch scratch;
};

TEST_F(TaskFile, AFolderAloneGivesTheDefaults) {
  const Task task = load_task("recordings");
  EXPECT_EQ(task.data.path, "recordings");
  EXPECT_EQ(task.metric, "balanced_accuracy");
  EXPECT_FALSE(task.limits.ram_bytes);
  EXPECT_EQ(parse("").data.path, scratch.path());
}

TEST_F(TaskFile, ReadsDataAndSplit) {
  const DataOptions data = parse(R"(version = 1
kind = "classify"
[data]
path = "recordings"
files = "{group}_{label}.csv"
columns = ["ax", "time"]
rate_hz = 100
window = ["2s", 64]
stride = "500ms"
max_gap = "0.5s"
on_bad_row = "skip"
label_file = "ranges.csv"
label_times = "clock"
labels = { 1 = "walk", 2 = "run" }
[split]
test_groups = ["5", 10]
)")
                               .data;
  EXPECT_EQ(data.path, scratch.path() / "recordings");
  EXPECT_EQ(data.files, "{group}_{label}.csv");
  EXPECT_THAT(data.columns, ElementsAre("ax", "time"));
  EXPECT_EQ(data.rate_hz, 100);
  EXPECT_THAT(data.windows, ElementsAre(FieldsAre(0, 2), FieldsAre(64, 0)));
  EXPECT_THAT(data.stride, testing::Optional(FieldsAre(0, 0.5)));
  EXPECT_EQ(data.max_gap_s, 0.5);
  EXPECT_TRUE(data.skip_bad_rows);
  EXPECT_EQ(data.label_file, "ranges.csv");
  EXPECT_EQ(data.label_times, LabelTimes::clock);
  EXPECT_THAT(data.labels, ElementsAre(Pair("1", "walk"), Pair("2", "run")));
  EXPECT_THAT(data.split.test_groups, ElementsAre("5", "10"));
  EXPECT_THAT(data.place("data.window"), HasSubstr("task.toml:8: data.window"));
}

TEST_F(TaskFile, ReadsTargetSearchAndObjective) {
  const Task task = parse(R"([target]
board = "boards/mine.toml"
ram = "16KiB"
flash = 65536
latency = "5ms"
energy = "1.5mJ"
load = "25%"
block = 64
streaming = false
input = "int16"
input_scale = [0.5, 2]
[search]
time = "2m"
trials = 30
jobs = 2
seed = 7
[objective]
metric = "accuracy"
)");
  EXPECT_EQ(task.board, scratch.path() / "boards/mine.toml");
  EXPECT_THAT(task.limits, FieldsAre(16384, 65536, std::nullopt, 0.005, 1500, 0.25));
  EXPECT_EQ(task.block, 64);
  EXPECT_FALSE(task.streaming);
  EXPECT_THAT(task.input_scale, ElementsAre(0.5, 2));
  EXPECT_EQ(task.search.time_s, 120);
  EXPECT_EQ(task.search.trials, 30);
  EXPECT_EQ(task.search.jobs, 2);
  EXPECT_EQ(task.search.strategy.seed, 7);
  EXPECT_EQ(task.metric, "accuracy");
}

TEST_F(TaskFile, ReadsEveryFormOfSearchedValue) {
  const Task task = parse(R"([features]
kurtosis = false
[model]
backbone = ["mlp", "cnn", "mlp"]
cnn.layers = { low = 1, high = 8 }
[training]
rate = { low = 1e-5, high = 1, log = true }
batch = { choices = [16, 32] }
)");
  const auto domain = [&](const char* name) { return task.overrides.at(name).domain; };
  EXPECT_EQ(std::get<Choices>(domain("features.kurtosis")).values, std::vector<ParamValue>{false});
  EXPECT_EQ(std::get<Choices>(domain("model.backbone")).values, (std::vector<ParamValue>{"mlp", "cnn"}));
  EXPECT_EQ(std::get<Choices>(domain("training.batch")).values, (std::vector<ParamValue>{16, 32}));
  EXPECT_THAT(std::get<IntegerRange>(domain("model.cnn.layers")), FieldsAre(1, 8, false));
  EXPECT_THAT(std::get<RealRange>(domain("training.rate")), FieldsAre(1e-5, 1, true));
  EXPECT_THAT(task.overrides.at("model.backbone").place, HasSubstr("task.toml:4: model.backbone"));
}

TEST_F(TaskFile, MistakesAreNamedWithTheirLineAndARemedy) {
  const std::vector<std::array<const char*, 3>> cases{
      {"[data]\nstrid = 4", "task.toml:2: data.strid: unknown key", "Did you mean \"stride\"?"},
      {"[taget]", ":1: taget: unknown key", "\"target\""},
      {"[data]\nwindow = 2.5", ":2: data.window: neither a duration nor a count", "\"2s\""},
      {"[data]\nwindow = \"2\"", ":2: data.window: \"2\" is not a duration", "unit"},
      {"[data]\nwindow = []", ":2: data.window: no lengths", "Write one"},
      {"[data]\nrate_hz = -1", ":2: data.rate_hz: not a positive number", "Write one"},
      {"[data]\nlabels = { a = 1 }", ":2: data.labels: no name for \"a\"", "table"},
      {"[data]\nlabel_times = \"clok\"", ":2: data.label_times: unknown value", "\"clock\""},
      {"[split]\ntest_share = 20", ":2: split.test_share: not below 1", "0.2"},
      {"[split]\ntest_share = 0.1\ntest_groups = [1]", ":2: split.test_share: the test data is already",
       "Remove"},
      {"[target]\nram = 16KiB", "task.toml:2: ", "double quotes"},
      {"[target]\nram = \"lots\"", ":2: target.ram: \"lots\" is not a size", "16KiB"},
      {"[target]\ninput = \"int16\"", ":2: target.input: int16 input needs a scale", "input_scale"},
      {"[search]\ntrials = 0", ":2: search.trials: 0 is out of range", "Use 1 to"},
      {"[model]\nwidth = { low = 8, high = 1 }", ":2: model.width.low: above high", "Swap"},
      {"[model]\nwidth = { low = 8 }", ":2: model.width.high: missing", "low = 1, high = 8"},
      {"[model]\nwidth = { low = 0, high = 1, log = true }", "must start above 0", "remove log"},
      {"[model]\nwidth = { low = 1, high = 9223372036854775807 }", ":2: model.width.high: too large", "Use"},
      {"[model]\nwidth = []", ":2: model.width: no choices", "list"},
      {"kind = \"odometri\"", ":1: kind: unknown value \"odometri\"", "odometry"},
      {"version = 2\nnew_key = 1", ":1: version: the file is version 2", "Update"},
  };
  for (const auto& [text, cause, remedy] : cases) EXPECT_THAT(error(text), Says(cause, remedy)) << text;
  EXPECT_THAT(refusal([&] { load_task(scratch.path() / "gone.toml"); }),
              Says("gone.toml: cannot read", "path"));
}

TEST_F(TaskFile, AFaultThatOnlyTheDataShowsStillNamesItsLine) {
  scratch.take("walk.csv");
  EXPECT_THAT(refusal([&] { load_dataset(parse("[split]\ntest_groups = [1]").data); }),
              Says("task.toml:2: split.test_groups: the data has no groups", "{group}"));
}

TEST_F(TaskFile, HowARecordingIsReadSurvivesBeingStored) {
  const DataOptions options{.files = "{sensor}_\"it's\".csv",
                            .columns = {"a", "_"},
                            .channels = {"é"},
                            .rate_hz = 100.0 / 3,
                            .time_unit = "us",
                            .max_gap_s = 1e-5,
                            .skip_bad_rows = true};
  const DataOptions stored = reading_from_toml(reading_to_toml(options));
  const auto reading = [](const DataOptions& from) {
    return std::tie(from.files, from.columns, from.channels, from.rate_hz, from.time_unit, from.max_gap_s,
                    from.ignore_time, from.skip_bad_rows);
  };
  EXPECT_EQ(reading(stored), reading(options));
  EXPECT_TRUE(reading_from_toml(reading_to_toml({.ignore_time = true})).ignore_time);
}

TEST_F(TaskFile, ADraftLoadsAsItsFolderDoes) {
  for (int take = 0; take < 12; ++take) {
    const char* label = take % 2 == 0 ? "say \"{hi}\"" : "café";
    scratch.take(fmt::format("it's \\ clips/{}.{}.csv", label, take));
    scratch.take(fmt::format("sides/{}/{}/{}.csv", take < 8 ? "train" : "test", label, take),
                 300 + 40 * take);
  }
  EXPECT_EQ(expect_draft_loads_alike("it's \\ clips", "nucleo-f446re").board, "nucleo-f446re");
  const fs::path board = scratch.write("mine.toml", "");
  EXPECT_TRUE(fs::equivalent(expect_draft_loads_alike("sides", board.string()).board, board));
}

TEST_F(TaskFile, ADraftOfOneFileOrOfUnusableDataLoadsToo) {
  std::string text = "time,ax,label\n";
  for (int row = 0; row < 2000; ++row) text += fmt::format("{:.3f},{},{}\n", row / 62.5, row % 5, row / 1000);
  scratch.write("all.csv", text);
  EXPECT_THAT(expect_draft_loads_alike("all.csv").data.windows, ElementsAre(FieldsAre(125, 0)));
  const fs::path lone = scratch.take("lone/walk.csv");
  expect_draft_loads_alike("lone");
  EXPECT_THAT(draft_task(lone, "task.toml", ""), HasSubstr("# Warning: a search cannot start"));
}

TEST(Examples, TheDemosDataLoadsWithNoWarning) {
  const Inspection found = inspect(load_task(MOTESMITH_SOURCE_DIR "/examples/exercises/task.toml").data);
  EXPECT_EQ(found.recordings, 140);
  EXPECT_EQ(found.labels.size(), 7);
  EXPECT_EQ(found.split_method, "by group: 8 train, 2 test");
  EXPECT_THAT(found.warnings, testing::IsEmpty());
}

TEST(Examples, TheOtherTaskFilesAreValid) {
  EXPECT_EQ(load_task(MOTESMITH_SOURCE_DIR "/examples/hapt/task.toml").data.split.test_groups.size(), 9);
  EXPECT_EQ(load_task(MOTESMITH_SOURCE_DIR "/examples/wand/task.toml").limits.ram_bytes, 16384);
}

}  // namespace
}  // namespace motesmith
