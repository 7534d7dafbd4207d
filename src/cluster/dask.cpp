#include "cluster/dask.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "base/assets.h"
#include "base/error.h"
#include "base/process.h"
#include "cluster/messages.h"
#include "target/emulator_program.h"

namespace motesmith {
namespace {

constexpr const char* kNeedsDask =
    "It needs Dask: pip install distributed. MOTESMITH_PYTHON can name the Python that has it.";

// bridge.py as a child, with a socket for its standard input. It ends when that closes, however we do.
class Bridge {
 public:
  Bridge(const std::string& python, const std::vector<std::string>& arguments) {
    folder_.write("bridge.py", assets().at("src/cluster/bridge.py"));
    std::vector<std::string> words{python, folder_.path() / "bridge.py"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::array<int, 2> ends{};
    ensure(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
           "there is a socket to spare");
    socket_ = ends[0];
    try {
      // The bridge must survive Ctrl-C, since the final test may still need a remote board.
      child_ = start_detached(words, environ, ends[1], log());
    } catch (const std::system_error& error) {
      for (const int end : ends) close(end);
      throw InputError("--cluster", fmt::format("cannot run {}: {}", python, error.code().message()),
                       kNeedsDask);
    }
    close(ends[1]);
  }

  // It has a few seconds to clear the workers.
  ~Bridge() {
    close(socket_);
    for (int wait = 0; wait < 500; ++wait) {
      if (waitpid(child_, nullptr, WNOHANG) != 0) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
  Bridge(const Bridge&) = delete;
  Bridge& operator=(const Bridge&) = delete;

  int socket() const { return socket_; }
  std::string last_line() const {
    std::string text = read_file(log());
    text.erase(text.find_last_not_of('\n') + 1);
    return text.substr(text.rfind('\n') + 1);
  }

 private:
  fs::path log() const { return folder_.path() / "log"; }

  TemporaryFolder folder_;
  pid_t child_ = 0;
  int socket_ = -1;
};

class DaskExecutor : public Executor {
 public:
  DaskExecutor(const DaskOptions& options, const Problem& problem, std::string bundle, const Notifier& tell)
      : place_("--cluster " + options.address),
        bridge_(options.python,
                {options.address, problem.board.name, emulator_path().replace_filename("motesmith")}),
        channel_(bridge_.socket(), tell) {
    const nlohmann::json found = nlohmann::json::parse(asker()(Frame::bundle, std::move(bundle), {}).payload);
    found.at("threads").get_to(slots_);
    found.at("has_board").get_to(has_board_);
    if (slots_ == 0 && !problem.task.search.jobs)
      throw InputError(place_, "the cluster has no workers",
                       "Start some. To wait for them, say with --jobs how many trials to run at once.");
    if (!has_board_ && problem.task.measure_on == MeasureOn::board)
      throw InputError(place_, "no worker offers the board",
                       fmt::format("On the machine that has it, run: dask worker {} --resources {}=1",
                                   options.address, problem.board.name));
  }

  int slots() const override { return slots_; }
  Evaluation evaluate(const TrialSpec& spec, const std::stop_token& cancel) override {
    return evaluate_remotely(asker(), spec, cancel);
  }
  std::unique_ptr<Device> board() override { return has_board_ ? remote_board(asker()) : nullptr; }

 private:
  Asker asker() {
    return [this](Frame::Kind kind, std::string payload, const std::stop_token& cancel) {
      std::optional<Frame> answer = channel_.ask(kind, std::move(payload), cancel);
      if (!answer) throw InputError(place_, "the link to Dask ended: " + bridge_.last_line(), kNeedsDask);
      if (answer->kind == Frame::failure)
        throw InputError(place_, answer->payload,
                         "Check the scheduler and its workers. The same command then resumes.");
      return *std::move(answer);
    };
  }

  std::string place_;
  Bridge bridge_;
  Channel channel_;
  int slots_ = 0;
  bool has_board_ = false;
};

}  // namespace

std::unique_ptr<Executor> open_dask(const DaskOptions& options, const Problem& problem, std::string bundle,
                                    const Notifier& tell) {
  return std::make_unique<DaskExecutor>(options, problem, std::move(bundle), tell);
}

}  // namespace motesmith
