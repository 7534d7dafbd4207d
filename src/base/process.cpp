#include "base/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <future>
#include <system_error>

#include "base/cancel.h"
#include "base/error.h"
#include "base/stopwatch.h"

namespace motesmith {
namespace {

constexpr std::chrono::milliseconds kTrimInterval(10);

template <class T>
T checked(T result, const char* call) {
  if (result >= 0) return result;
  throw InputError(call, "cannot run a program: " + std::generic_category().message(errno),
                   "Free some memory, use fewer --jobs, or raise the limits that `ulimit -a` shows.");
}

// An in-memory file that replaces a pipe. It never fills up, so neither process can block the other.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text = {})
      : descriptor_(checked(memfd_create("motesmith", MFD_CLOEXEC), "memfd_create")) {
    for (size_t done = 0; done < text.size();) {
      done += checked(pwrite(descriptor_, text.data() + done, text.size() - done, done), "pwrite");
    }
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }

  // Frees all but the last `kept` bytes, and returns the offset at which those start.
  off_t trim(size_t kept) const {
    const off_t end = size(), start = end - static_cast<off_t>(std::min<size_t>(end, kept));
    if (start > 0) fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, start);
    return start;
  }

  std::string tail(size_t kept) const {
    const off_t start = trim(kept);
    std::string text(std::max<off_t>(size() - start, 0), '\0');
    text.resize(checked(pread(descriptor_, text.data(), text.size(), start), "pread"));
    return text;
  }

 private:
  // Seeking would move the offset that the child writes at.
  off_t size() const {
    struct stat status {};
    return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
  }

  int descriptor_;
};

// A pipe that only this process holds, with each end set to send SIGKILL to the child's group when the other
// closes. However this process dies, the kernel closes the pipe. A parent-death signal would spare the
// grandchildren.
class Lifeline {
 public:
  Lifeline() { checked(pipe2(ends_, O_CLOEXEC), "pipe2"); }
  ~Lifeline() {
    for (const int end : ends_) close(end);
  }
  Lifeline(const Lifeline&) = delete;
  Lifeline& operator=(const Lifeline&) = delete;

  void tie_to_group(pid_t group) const {
    for (const int end : ends_) {
      fcntl(end, F_SETOWN, -group);
      fcntl(end, F_SETSIG, SIGKILL);
      fcntl(end, F_SETFL, O_ASYNC);
    }
  }

 private:
  int ends_[2] = {};
};

struct Launch {
  std::vector<char*> argv, environment;
  const char* folder;
  MemoryFile input, output, errors;
  Lifeline lifeline;
  volatile int error = 0;  // The child sets this. It shares our memory until it calls exec.
};

[[noreturn]] void become_program(Launch& launch) {
  setpgid(0, 0);
  launch.lifeline.tie_to_group(getpid());
  // Ignoring the signal discards a Ctrl-C that came before we left the terminal's group.
  signal(SIGINT, SIG_IGN);
  // A host such as Python may ignore SIGPIPE and SIGXFSZ, and the program would inherit that.
  for (const int number : {SIGINT, SIGPIPE, SIGXFSZ}) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  // The descriptors are first moved to higher numbers. They may be among 0 to 2 if we were started with one
  // of those closed.
  int streams[] = {launch.input.descriptor(), launch.output.descriptor(), launch.errors.descriptor()};
  for (int& stream : streams) stream = fcntl(stream, F_DUPFD_CLOEXEC, 3);
  for (int i = 0; i < 3; ++i) dup2(streams[i], i);
  if (*launch.folder == '\0' || chdir(launch.folder) == 0)
    execvpe(launch.argv[0], launch.argv.data(), launch.environment.data());
  launch.error = errno;
  _exit(1);
}

// This uses vfork, since posix_spawn cannot attach the Lifeline in time, and fork would copy a large search's
// page tables.
pid_t start(Launch& launch) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = vfork();
  if (child == 0) become_program(launch);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return checked(child, "vfork");
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> all = settings;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view ours(*entry), name = ours.substr(0, ours.find('=') + 1);
    if (std::ranges::none_of(settings, [&](const std::string& setting) { return setting.starts_with(name); }))
      all.emplace_back(ours);
  }
  return all;
}

siginfo_t wait_for(pid_t child, int flags) {
  siginfo_t end{};
  checked(TEMP_FAILURE_RETRY(waitid(P_PID, child, &end, WEXITED | flags)), "waitid");
  return end;
}

}  // namespace

std::string ProcessResult::describe() const {
  if (end == End::not_started) return "could not be started: " + std::generic_category().message(code);
  if (end == End::timed_out) return "ran out of time";
  return fmt::format(fmt::runtime(end == End::exited ? "exited with status {}" : "was killed by signal {}"),
                     code);
}

ProcessResult run_process(const Command& command) {
  using End = ProcessResult::End;
  ensure(!command.argv.empty(), "a command names a program");
  const std::vector<std::string> environment = environment_with(command.environment);
  Launch launch{.argv = c_strings(command.argv),
                .environment = c_strings(environment),
                .folder = command.folder.c_str(),
                .input = MemoryFile(command.input),
                .output = MemoryFile(),
                .errors = MemoryFile()};
  const pid_t child = start(launch);

  // The child is reaped only after its group is killed, so that another process cannot have reused the id.
  const auto ended = std::async(std::launch::async, wait_for, child, WNOWAIT);
  const bool late = [&] {
    const std::stop_callback on_cancel(command.cancel, [child] { kill(-child, SIGKILL); });
    const Stopwatch running;
    while (ended.wait_for(kTrimInterval) == std::future_status::timeout) {
      if (running.seconds() >= command.time_limit_s) return true;
      launch.output.trim(command.kept_bytes);
      launch.errors.trim(command.kept_bytes);
    }
    return false;
  }();
  kill(-child, SIGKILL);
  ended.wait();
  const siginfo_t end = wait_for(child, 0);

  throw_if_cancelled(command.cancel);
  if (launch.error != 0) return {.end = End::not_started, .code = launch.error};
  const End killed = late ? End::timed_out : End::signalled;
  return {end.si_code == CLD_EXITED ? End::exited : killed, end.si_status,
          launch.output.tail(command.kept_bytes), launch.errors.tail(command.kept_bytes)};
}

ProcessResult run_tool(const Command& command, const std::string& remedy) {
  ProcessResult result = run_process(command);
  if (result.end != ProcessResult::End::exited) throw InputError(command.argv[0], result.describe(), remedy);
  return result;
}

int start_detached(const std::vector<std::string>& argv, char* const* environment, int input,
                   const fs::path& log) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, argv[0].c_str(), &streams, &attributes, c_strings(argv).data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return child;
}

Command compiler_command(std::vector<std::string> argv, const fs::path& scratch) {
  return {
      .argv = std::move(argv), .folder = scratch, .environment = {"TMPDIR=" + scratch.string(), "LC_ALL=C"}};
}

std::vector<char*> c_strings(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace motesmith
