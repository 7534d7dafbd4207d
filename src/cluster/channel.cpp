#include "cluster/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/cancel.h"

namespace motesmith {
namespace {

constexpr size_t kIdAt = 1, kLengthAt = 5, kHeaderBytes = 13;

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent <= 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

// The buffer grows only as bytes arrive, so a wrong length cannot claim much memory.
std::optional<std::string> receive_exactly(int socket, uint64_t count) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (bytes.size() < count) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        recv(socket, block.data(), std::min<uint64_t>(block.size(), count - bytes.size()), 0));
    if (got <= 0) return std::nullopt;
    bytes.append(block.data(), got);
  }
  return bytes;
}

}  // namespace

Channel::Channel(int socket, std::function<void(const std::string&)> on_notice)
    : socket_(socket), on_notice_(std::move(on_notice)), receiver_([this] { receive(); }) {}

Channel::~Channel() { shutdown(socket_, SHUT_RDWR); }

void Channel::send(const Frame& frame) {
  std::string header(kHeaderBytes, frame.kind);
  const uint64_t length = frame.payload.size();
  std::memcpy(&header[kIdAt], &frame.id, sizeof frame.id);
  std::memcpy(&header[kLengthAt], &length, sizeof length);
  const std::lock_guard lock(sending_);
  if (send_all(socket_, header)) send_all(socket_, frame.payload);
}

void Channel::receive() {
  while (const std::optional<std::string> header = receive_exactly(socket_, kHeaderBytes)) {
    Frame frame{static_cast<Frame::Kind>(header->front())};
    uint64_t length = 0;
    std::memcpy(&frame.id, &header->at(kIdAt), sizeof frame.id);
    std::memcpy(&length, &header->at(kLengthAt), sizeof length);
    std::optional<std::string> payload = receive_exactly(socket_, length);
    if (!payload) break;
    frame.payload = *std::move(payload);
    if (frame.kind == Frame::notice) {
      on_notice_(frame.payload);
      continue;
    }
    const std::lock_guard lock(mutex_);
    if (frame.kind == Frame::result || frame.kind == Frame::failure) {
      const uint32_t id = frame.id;
      answers_.insert_or_assign(id, std::move(frame));
    } else {
      requests_.push_back(std::move(frame));
    }
    changed_.notify_all();
  }
  closed_.request_stop();
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

std::optional<Frame> Channel::ask(Frame::Kind kind, std::string payload, const std::stop_token& cancel) {
  std::unique_lock lock(mutex_);
  const uint32_t id = ++asked_;
  lock.unlock();
  send({kind, id, std::move(payload)});
  lock.lock();
  changed_.wait(lock, cancel, [&] { return answers_.contains(id) || closed_.stop_requested(); });
  if (answers_.contains(id)) return std::move(answers_.extract(id).mapped());
  throw_if_cancelled(cancel);
  return std::nullopt;
}

std::optional<Frame> Channel::next_request() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !requests_.empty() || closed_.stop_requested(); });
  if (closed_.stop_requested()) return std::nullopt;
  Frame request = std::move(requests_.front());
  requests_.pop_front();
  return request;
}

}  // namespace motesmith
