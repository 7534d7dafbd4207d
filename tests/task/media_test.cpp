#include "data/inspect.h"
#include "data/load.h"
#include "task/init.h"
#include "task/reading.h"
#include "task/task.h"
#include "tests/data/binary_files.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

TEST(Media, KindsShapesAndTargetsAreReadAndStored) {
  const Scratch scratch;
  const auto parse = [&](const char* text) { return load_task(scratch.write("task.toml", text)).data; };
  EXPECT_EQ(parse("kind = 'anomaly'").target_type, TargetType::anomalies);
  const DataOptions options =
      parse("kind = 'regress'\n[data]\ntargets = ['y']\nshape = [4, 3]\nwindow = [1, '0.5s']");
  EXPECT_EQ(options.target_type, TargetType::numbers);
  const DataOptions stored = reading_from_toml(reading_to_toml(options));
  EXPECT_THAT(stored.targets, testing::ElementsAre("y"));
  EXPECT_THAT(stored.shape, testing::ElementsAre(4, 3));
  EXPECT_THAT(stored.windows, testing::ElementsAre(testing::FieldsAre(1, 0), testing::FieldsAre(0, 0.5)));
  for (const char* text : {"data.shape = 4", "data.shape = [4, 0]", "data.shape = [4, 4, 2]"}) {
    EXPECT_THAT(refusal([&] { parse(text); }), Says("data.shape: not a shape", "[height, width]"));
  }
}

TEST(Media, ADraftWorksForEachMedium) {
  Scratch scratch;
  std::string table = "a,label\n";
  for (int16_t take = 0; take < 20; ++take) {
    scratch.write(fmt::format("audio/{}/{}.wav", take % 2, take), wav(raw(std::vector(9000, take))));
    scratch.take(fmt::format("signal/normal/{}.csv", take));
    table += fmt::format("{},{}\n", take % 7, take % 2);
  }
  scratch.write("table/all.csv", table);
  scratch.write("image/X.npy", counting_npy("8, 2, 2, 3", 96));
  scratch.write("image/y.npy", npy("|u1", "8,", raw<uint8_t>({0, 0, 0, 0, 1, 1, 1, 1})));
  for (const std::string medium : {"audio", "signal", "table", "image"}) {
    const fs::path file = scratch.path() / "task.toml";
    write_file(file, draft_task(scratch.path() / medium, file, ""));
    const DataOptions options = load_task(file).data;
    const Inspection found = inspect(options);
    EXPECT_EQ(medium_name(found.medium), medium);
    EXPECT_EQ(found.shapes.size(), 1) << medium;
    EXPECT_EQ(options.target_type, medium == "signal" ? TargetType::anomalies : TargetType::classes);
  }
}

TEST(Media, EveryExampleIsAValidTask) {
  for (const auto& folder : fs::directory_iterator(MOTESMITH_SOURCE_DIR "/examples")) {
    if (fs::exists(folder.path() / "task.toml")) load_task(folder.path() / "task.toml");
  }
}

}  // namespace
}  // namespace motesmith
