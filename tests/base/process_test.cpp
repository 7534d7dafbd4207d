#include "base/process.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <limits>

#include "base/cancel.h"
#include "base/error.h"

namespace motesmith {
namespace {

using End = ProcessResult::End;

Command shell(const std::string& script, const fs::path& folder = {}) {
  return {{"sh", "-c", script}, folder};
}

// A folder with two named pipes. Reading `alive` ends only once every process that opened it has ended,
// which lets a test wait for exactly that.
class ProcessGroup : public testing::Test {
 protected:
  ProcessGroup() {
    for (const char* name : {"alive", "go"}) mkfifo(path(name).c_str(), S_IRWXU);
  }

  fs::path path(const char* name) const { return folder.path() / name; }

  // Runs the script from a parent that has a group of its own, as a terminal's job does. Like a search, the
  // parent outlasts a Ctrl-C.
  pid_t start_parent(const std::string& script) const {
    const pid_t parent = fork();
    if (parent != 0) return parent;
    setpgid(0, 0);
    signal(SIGINT, [](int) {});
    _exit(run_process(shell(script, folder.path())).succeeded() ? 0 : 1);
  }

  static std::string next_line(std::ifstream& pipe) {
    std::string line;
    return std::getline(pipe, line) ? line : "(closed)";
  }

  TemporaryFolder folder;
};

TEST(Process, GivesInputAndCollectsBothOutputs) {
  Command command = shell("cat; echo oops >&2; exit 3");
  command.input = std::string(1 << 20, 'x') + '\0';  // more than a pipe holds
  command.time_limit_s = std::numeric_limits<double>::infinity();
  const ProcessResult result = run_process(command);
  EXPECT_TRUE(result.output == command.input);
  EXPECT_EQ(result.errors, "oops\n");
  EXPECT_EQ(result.describe(), "exited with status 3");
  EXPECT_FALSE(result.succeeded());
}

TEST(Process, ArgumentsReachItUnreadInItsFolder) {
  EXPECT_EQ(run_process({{"echo", "$HOME *"}}).output, "$HOME *\n");
  EXPECT_EQ(run_process({{"pwd"}, "/"}).output, "/\n");
}

TEST(Process, ACompilersTemporaryFilesGoWhereItRuns) {
  EXPECT_EQ(run_process(compiler_command({"printenv", "TMPDIR", "PATH"}, "/")).output,
            "/\n" + std::string(getenv("PATH")) + "\n");
}

TEST(Process, SaysHowItEnded) {
  EXPECT_EQ(run_process(shell("kill -TERM $$")).describe(), "was killed by signal 15");
  EXPECT_EQ(run_process({.argv = {"sleep", "1000"}, .time_limit_s = 0.01}).end, End::timed_out);
  EXPECT_EQ(run_process({{"motesmith-absent"}}).describe(),
            "could not be started: No such file or directory");
  EXPECT_EQ(run_process({{"true"}, "/motesmith-absent"}).end, End::not_started);
}

TEST(Process, OnlyAToolsExitStatusIsAResult) {
  EXPECT_EQ(run_tool(shell("exit 1"), "Mend it.").code, 1);
  for (const Command& command : {shell("kill -KILL $$"), Command{{"motesmith-absent"}}}) {
    EXPECT_THAT([&] { run_tool(command, "Mend it."); },
                testing::ThrowsMessage<InputError>(testing::EndsWith("Mend it.")));
  }
}

TEST_F(ProcessGroup, SurvivesCtrlC) {
  const pid_t parent = start_parent("exec > alive; echo started; cat go");
  std::ifstream alive(path("alive"));
  ASSERT_EQ(next_line(alive), "started");
  std::ofstream go(path("go"));
  kill(-parent, SIGINT);
  go.close();
  int status = -1;
  waitpid(parent, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(ProcessGroup, DiesWithAKilledParentDownToTheGrandchildren) {
  const pid_t parent = start_parent("exec > alive; (echo started; sleep 20; echo survived); echo survived");
  std::ifstream alive(path("alive"));
  ASSERT_EQ(next_line(alive), "started");
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  EXPECT_EQ(next_line(alive), "(closed)");
}

TEST_F(ProcessGroup, LeavesNothingRunningBehindIt) {
  const pid_t parent = start_parent("exec > alive; (sleep 20; echo survived) &");
  std::ifstream alive(path("alive"));
  EXPECT_EQ(next_line(alive), "(closed)");
  waitpid(parent, nullptr, 0);
}

TEST(Process, CancellingEndsItAndThrows) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(run_process({.argv = {"sleep", "1000"}, .cancel = stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace motesmith
