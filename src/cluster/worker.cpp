#include "cluster/worker.h"

#include "base/cancel.h"
#include "base/error.h"
#include "cluster/messages.h"
#include "cluster/parcel.h"
#include "pipeline/search_loop.h"

namespace motesmith {
namespace {

// Each part is made when first needed, so that its failure is the answer to a request.
class TrialServer {
 public:
  TrialServer(Channel& channel, std::string parcel) : channel_(channel), parcel_bytes_(std::move(parcel)) {}

  Evaluation evaluate(const TrialSpec& spec) {
    if (!campaign_) {
      problem_ = parcel().problem();
      device_ = problem_->task.venue == Venue::board ? remote_board(asker()) : device_for(problem_->board);
      campaign_ = campaign_on(*problem_, device_.get(), 1);
    }
    return campaign_->evaluate(spec, channel_.closing());
  }

  Measurement measure(const std::vector<TextFile>& sources, Workload workload) {
    const auto tell = [this](const std::string& notice) { channel_.send({Frame::notice, 0, notice}); };
    if (!board_) board_ = open_device(parcel().board(), true, tell);
    workload.cancel = channel_.closing();
    return board_->measure(sources, workload);
  }

 private:
  const Parcel& parcel() {
    if (!parcel_) parcel_.emplace(parcel_bytes_);
    std::string().swap(parcel_bytes_);
    return *parcel_;
  }

  Asker asker() {
    return [this](Frame::Kind kind, std::string payload, const std::stop_token& cancel) {
      std::optional<Frame> answer = channel_.ask(kind, std::move(payload), cancel);
      if (!answer) throw Cancelled();
      return *std::move(answer);
    };
  }

  Channel& channel_;
  std::string parcel_bytes_;
  std::optional<Parcel> parcel_;
  std::unique_ptr<Problem> problem_;
  std::unique_ptr<Device> device_, board_;
  std::optional<Campaign> campaign_;
};

}  // namespace

void serve_cluster(int socket) try {
  Channel channel(socket, [](const std::string&) {});
  std::optional<Frame> parcel = channel.next_request();
  if (!parcel || parcel->kind != Frame::parcel)
    throw InputError("motesmith cluster-worker", "no search is connected to it",
                     "Start `dask worker`, which runs this by itself.");
  TrialServer server(channel, std::move(parcel->payload));
  const Services services{std::bind_front(&TrialServer::evaluate, &server),
                          std::bind_front(&TrialServer::measure, &server)};
  while (const std::optional<Frame> request = channel.next_request())
    channel.send({Frame::result, request->id, answer_to(*request, services)});
} catch (const Cancelled&) {
  return;
}

}  // namespace motesmith
