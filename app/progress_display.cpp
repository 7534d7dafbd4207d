#include "app/progress_display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

namespace motesmith {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";
constexpr size_t kBarWidth = 16;

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressDisplay::ProgressDisplay() {
  const char* kind = std::getenv("TERM");
  is_terminal_ = isatty(STDERR_FILENO) != 0 && (!kind || std::string_view(kind) != "dumb");
}

ProgressDisplay::~ProgressDisplay() {
  if (is_terminal_) std::cerr << kClearLine;
}

void ProgressDisplay::show(const api::Progress& progress) const {
  std::string text = is_terminal_ ? kClearLine : "";
  for (const std::string& line : progress.trials) text += line + "\n";
  if (is_terminal_) {
    const auto filled = static_cast<size_t>(progress.share_done * kBarWidth);
    const std::string bar =
        "[" + std::string(filled, '#') + std::string(kBarWidth - filled, '.') + "] " + progress.status;
    // The bar is cut to the terminal's width, since a wrapped line could not be cleared.
    text += bar.substr(0, terminal_width() - 1);
  }
  std::cerr << text;
}

}  // namespace motesmith
