#include "app/terminal.h"

#include <malloc.h>

#include <atomic>
#include <csignal>
#include <iostream>

namespace motesmith {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void print_warning(const std::string& warning) { std::cerr << "warning: " << warning << "\n"; }

void prepare_for_long_run() {
  struct sigaction action {};
  action.sa_handler = [](int) {
    interrupted = true;
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Trials free tables of many sizes. Left to adapt its threshold, glibc would keep most of that memory.
  mallopt(M_MMAP_THRESHOLD, 512 * 1024);
}

bool was_interrupted() { return interrupted; }

}  // namespace motesmith
