#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include "data/options.h"

namespace motesmith {

// On the socket: its kind, a 32-bit id, a 64-bit length, and the payload. bridge.py has the same kinds.
struct Frame {
  enum Kind : char {
    bundle = 'P',  // comes first; the bridge answers it with what the cluster has
    trial = 'T',
    measurement = 'M',  // on the physical board
    result = 'R',       // of the request with its id
    failure = 'F',      // of that request, in words, if Dask could not run it
    notice = 'N',
  };

  Kind kind;
  uint32_t id = 0;
  std::string payload;
};

// Requests and their answers, in both directions, over a socket that it does not own. Thread-safe.
class Channel {
 public:
  // `on_notice` is called on a thread of the channel's.
  Channel(int socket, std::function<void(const std::string&)> on_notice);
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // A frame for an end that has gone is dropped.
  void send(const Frame& frame);
  // These wait, and give nothing once the other end has gone. `cancel` throws Cancelled.
  std::optional<Frame> ask(Frame::Kind kind, std::string payload, const std::stop_token& cancel);
  std::optional<Frame> next_request();

  std::stop_token closing() const { return closed_.get_token(); }

 private:
  void receive();

  int socket_;
  std::function<void(const std::string&)> on_notice_;
  std::mutex sending_, mutex_;
  std::condition_variable_any changed_;
  std::map<uint32_t, Frame> answers_;
  std::deque<Frame> requests_;
  uint32_t asked_ = 0;
  std::stop_source closed_;
  std::jthread receiver_;
};

}  // namespace motesmith
