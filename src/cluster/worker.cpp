#include "cluster/worker.h"

#include "base/cancel.h"
#include "base/error.h"
#include "cluster/messages.h"
#include "cluster/task_bundle.h"
#include "problem/run_trial.h"
#include "trials/job_queue.h"

namespace motesmith {
namespace {

// Each part is made when first needed, so that its failure is the answer to a request.
class TrialServer {
 public:
  TrialServer(Channel& channel, std::string bundle, ProblemLoader load)
      : channel_(channel), load_(load), bundle_bytes_(std::move(bundle)) {}

  Evaluation evaluate(const TrialSpec& spec) {
    if (!problem_) {
      problem_ = bundle().problem(load_);
      device_ =
          problem_->task.measure_on == MeasureOn::board ? remote_board(asker()) : device_for(problem_->board);
    }
    JobQueue fits;
    return run_trial(*problem_, spec, device_.get(), fits, channel_.closing());
  }

  Measurement measure(const std::vector<TextFile>& sources, Workload workload) {
    const auto tell = [this](const std::string& notice) { channel_.send({Frame::notice, 0, notice}); };
    if (!board_) board_ = open_device(bundle().board(), true, tell);
    workload.cancel = channel_.closing();
    return board_->measure(sources, workload);
  }

 private:
  const TaskBundle& bundle() {
    if (!bundle_) bundle_.emplace(bundle_bytes_);
    std::string().swap(bundle_bytes_);
    return *bundle_;
  }

  Asker asker() {
    return [this](Frame::Kind kind, std::string payload, const std::stop_token& cancel) {
      std::optional<Frame> answer = channel_.ask(kind, std::move(payload), cancel);
      if (!answer) throw Cancelled();
      return *std::move(answer);
    };
  }

  Channel& channel_;
  ProblemLoader load_;
  std::string bundle_bytes_;
  std::optional<TaskBundle> bundle_;
  std::unique_ptr<Problem> problem_;
  std::unique_ptr<Device> device_, board_;
};

}  // namespace

void serve_cluster(int socket, ProblemLoader load) try {
  Channel channel(socket, [](const std::string&) {});
  std::optional<Frame> bundle = channel.next_request();
  if (!bundle || bundle->kind != Frame::bundle)
    throw InputError("motesmith cluster-worker", "no search is connected to it",
                     "Start `dask worker`, which runs this by itself.");
  TrialServer server(channel, std::move(bundle->payload), load);
  const Services services{std::bind_front(&TrialServer::evaluate, &server),
                          std::bind_front(&TrialServer::measure, &server)};
  while (const std::optional<Frame> request = channel.next_request())
    channel.send({Frame::result, request->id, answer_to(*request, services)});
} catch (const Cancelled&) {
  return;
}

}  // namespace motesmith
