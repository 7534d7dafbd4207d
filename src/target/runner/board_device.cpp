#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/cancel.h"
#include "base/error.h"
#include "target/measure_build.h"
#include "target/runner/flasher.h"
#include "target/runner/port_claim.h"
#include "target/runner/session.h"

namespace motesmith {
namespace {

constexpr double kBoardPollSeconds = 0.05, kFirstRetrySeconds = 0.25, kLongestRetrySeconds = 4;
constexpr double kPowerUpSeconds = 3;
// Flash wears out, so after this many flashes without an answer the board is only reset.
constexpr int kMostUnansweredFlashes = 3;
constexpr int kMostLostContacts = 4;

void wait_for_board(double seconds, const std::stop_token& cancel) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, cancel, std::chrono::duration<double>(seconds),
                                         [] { return false; });
  throw_if_cancelled(cancel);
}

struct BoardJob {
  const Image& model;
  const Flashable& firmware;
  const Workload& workload;
};

class BoardDevice : public Device {
 public:
  BoardDevice(const Board& board, const RunnerSettings& settings, const fs::path& scratch_parent,
              std::function<void(const std::string&)> tell)
      : board_(board),
        settings_(settings),
        tell_(std::move(tell)),
        flasher_(settings, scratch_parent),
        firmware_(board, settings, scratch_parent) {}

  Measurement measure(const std::vector<TextFile>& sources, const Workload& workload) override {
    return measure_build(firmware_.build_model(sources, workload.self_test), workload, board_,
                         std::bind_front(&BoardDevice::run, this));
  }

  std::string_view cost_source() const override { return "measured"; }

 private:
  Measurement run(const Image& model, const Workload& workload) {
    const auto joined = firmware_.join_with(model, workload);
    if (const auto* reason = std::get_if<std::string>(&joined)) return {Outcome::too_large, *reason};
    std::unique_lock turn(turn_, std::defer_lock);
    while (!turn.try_lock_for(std::chrono::duration<double>(kBoardPollSeconds)))
      throw_if_cancelled(workload.cancel);

    unanswered_flashes_ = 0;
    for (double retry_s = kFirstRetrySeconds;; retry_s = std::min(2 * retry_s, kLongestRetrySeconds)) {
      try {
        return run_when_free({model, std::get<Flashable>(joined), workload});
      } catch (const Disconnected& why) {
        // The meter is reopened too, since losing it may be what cut the board's supply.
        meter_.reset();
        if (!std::exchange(is_paused_, true))
          tell(fmt::format("is out of reach: {}. Waiting until it is back.", why.what()));
      }
      wait_for_board(retry_s, workload.cancel);
    }
  }

  Measurement run_when_free(const BoardJob& job) {
    for (bool has_told = false;; wait_for_board(kBoardPollSeconds, job.workload.cancel)) {
      const fs::path port = present_port(job.workload.cancel);
      if (const PortClaim claim(port); claim.is_held()) {
        open_meter();
        return run_claimed(port, job);
      }
      if (!std::exchange(has_told, true)) tell("is in use by another program. Waiting for its turn to end.");
    }
  }

  // Without a port there is no other user to disturb, and the meter may have to power the board before its
  // port appears.
  fs::path present_port(const std::stop_token& cancel) {
    auto port = find_port(settings_.port);
    if (!port && open_meter()) {
      for (int poll = 0; !port && poll * kBoardPollSeconds < kPowerUpSeconds; ++poll) {
        wait_for_board(kBoardPollSeconds, cancel);
        port = find_port(settings_.port);
      }
    }
    if (port) return *port;
    unanswered_flashes_ = 0;
    throw Disconnected("there is no port " + settings_.port.string());
  }

  // Returns true if this call opened the meter.
  bool open_meter() {
    if (meter_ || !board_.meter) return false;
    meter_ = board_.meter();
    return true;
  }

  // Silence is blamed on the program only if it happens twice at the same command, and a reset cures it each
  // time.
  Measurement run_claimed(const fs::path& port, const BoardJob& job) {
    std::optional<Measurement> verdict;
    for (int losses = 0, lost_at = -1; losses < kMostLostContacts || verdict; ++losses) {
      const std::unique_ptr<RunnerLink> link = boot(port, job);
      if (std::exchange(is_paused_, false)) tell("is back.");
      if (verdict) return *verdict;
      RunnerSession session(*link, board_, job.model, job.firmware.plan, job.workload);
      try {
        return session.run(meter_.get());
      } catch (const ContactLost& lost) {
        const int lost_before_at = std::exchange(lost_at, lost.is_garbled ? -1 : lost.command);
        if (lost_at >= 0 && lost_at == lost_before_at && !session.last_function().empty()) {
          verdict = {Outcome::fault, "the board hung or restarted in " + session.last_function()};
        }
      }
    }
    throw Disconnected("its replies keep being lost or garbled");
  }

  std::unique_ptr<RunnerLink> boot(const fs::path& port, const BoardJob& job) {
    const uint32_t id = job.firmware.plan.id;
    if (flashed_id_ == id) {
      flasher_.reset(job.workload.cancel);
      if (auto link = greet(port, job)) return link;
    }
    if (unanswered_flashes_ < kMostUnansweredFlashes || flashed_id_ != id) {
      flashed_id_.reset();
      flasher_.flash(job.firmware.flash, job.workload.cancel);
      flashed_id_ = id;
      ++unanswered_flashes_;
      if (auto link = greet(port, job)) return link;
    }
    throw Disconnected(fmt::format("it was flashed, but that firmware does not answer on {}", port.string()));
  }

  // Returns null unless the job's own firmware answers.
  std::unique_ptr<RunnerLink> greet(const fs::path& port, const BoardJob& job) try {
    auto link = std::make_unique<RunnerLink>(port, settings_.baud, job.workload.cancel);
    const std::string reply = link->ask("hello");
    if (reply_field(reply, "hello") != std::to_string(job.firmware.plan.id)) return nullptr;
    if (const auto problem = reply_field(reply, "problem")) {
      throw InputError(board_.name, fmt::format("the board cannot count cycles correctly: {}", *problem),
                       "Check that it has this chip and its full supply, and the board file's clock_mhz.");
    }
    unanswered_flashes_ = 0;
    return link;
  } catch (const ContactLost&) {
    return nullptr;
  }

  void tell(const std::string& news) const {
    if (tell_) tell_(fmt::format("The board {} {}", board_.name, news));
  }

  Board board_;
  RunnerSettings settings_;
  std::function<void(const std::string&)> tell_;
  Flasher flasher_;
  RunnerFirmware firmware_;

  std::timed_mutex turn_;  // This serialises the device's threads, and guards all the members below.
  std::unique_ptr<Meter> meter_;
  std::optional<uint32_t> flashed_id_;
  int unanswered_flashes_ = 0;
  bool is_paused_ = false;
};

}  // namespace

std::unique_ptr<Device> open_board(const Board& board, const fs::path& scratch_parent,
                                   std::function<void(const std::string&)> tell) {
  if (core_kind(board.core).family.name != "cortex-m") {
    throw InputError(board.name, "only a Cortex-M board can be measured in place", "Use the emulator.");
  }
  if (!board.runner) {
    throw InputError(board.name, "the board file does not say how to reach the board",
                     "Write a board file with a [runner] table, as docs/hardware.md shows.");
  }
  return std::make_unique<BoardDevice>(board, *board.runner, scratch_parent, std::move(tell));
}

}  // namespace motesmith
