#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "motesmith/motesmith.h"
#include "report/wording.h"
#include "study/database.h"

namespace motesmith {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

fs::path stored_run(const fs::path& run) {
  fs::create_directories(run);
  fs::copy_file(fs::path(MOTESMITH_SOURCE_DIR) / "tests/stored/study_3.db", run / "study.db");
  return run;
}

TEST(Report, EarlierStudiesShowWhatTheyHaveAndNoMore) {
  const TemporaryFolder folder;
  const fs::path run = stored_run(folder.path() / "run");
  const api::Answer report = api::report(run);
  EXPECT_EQ(report.json, api::show(run).json);
  const double accuracy = nlohmann::json::parse(report.json)["best"]["test"]["balanced_accuracy"];
  EXPECT_THAT(report.text, AllOf(HasSubstr("<h1>" + percent(accuracy)), HasSubstr("Confusion"),
                                 HasSubstr("Memory over time"), HasSubstr("did not record"),
                                 Not(HasSubstr("By recording"))));
}

TEST(Report, NamesOnlyTheStudysOwnFolder) {
  const TemporaryFolder folder;
  EXPECT_THAT(api::report(stored_run(folder.path() / "private/-run") / "").text,
              AllOf(HasSubstr("motesmith export ./-run --trial"), Not(HasSubstr("private"))));
  for (const char* name : {"two\nlines", "latin\xe9"})
    EXPECT_THAT(api::report(stored_run(folder.path() / name)).text, HasSubstr("motesmith export . --trial"));
}

TEST(Report, AnUnfinishedStudySaysSo) {
  const TemporaryFolder folder;
  const fs::path run = stored_run(folder.path() / "run");
  const auto after = [&](const char* change) {
    Database(run / "study.db").query(change);
    return api::report(run).text;
  };
  EXPECT_THAT(after("DELETE FROM verdicts"), AllOf(HasSubstr("not tested yet"), Not(HasSubstr("Confusion"))));
  EXPECT_THAT(after("UPDATE trials SET state = 'failed'"),
              AllOf(HasSubstr("No program fits yet"), HasSubstr("Every trial")));
}

TEST(Report, ATuningStudyPlotsEachParameter) {
  const TemporaryFolder folder;
  folder.write(
      "space.toml",
      "[params]\nrate = { low = 1e-5, high = 0.1, log = true }\nkind = { choices = ['<a>', 'b'] }\n");
  api::tune(
      {{.source = folder.path() / "space.toml", .out = folder.path() / "run", .trials = 4}, {"echo", "2.5"}});
  EXPECT_THAT(api::report(folder.path() / "run").text,
              AllOf(HasSubstr("is the best, with 2.5"), HasSubstr("Result against rate"),
                    HasSubstr("Result against kind"), HasSubstr("&#60;a&#62;"), Not(HasSubstr("<a>"))));
}

}  // namespace
}  // namespace motesmith
