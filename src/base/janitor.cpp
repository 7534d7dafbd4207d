#include "base/janitor.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "base/process.h"

namespace motesmith {

Janitor::Janitor(const std::string& script, const std::string& folder,
                 const std::vector<std::string>& arguments) {
  int ends[2] = {};
  if (pipe2(ends, O_CLOEXEC) != 0) return;
  pipe_ = ends[1];

  // A service manager sends its signal to every process of a job.
  std::vector<std::string> words{"sh", "-c", "trap '' HUP INT TERM; while read -r _; do :; done; " + script,
                                 "janitor"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // The folder bears our name, so as an argument it would get the shell killed along with us by that name.
  const char* path = std::getenv("PATH");
  const std::vector<std::string> environment{
      "FOLDER=" + folder, "PATH=/usr/bin:/bin" + (path ? ":" + std::string(path) : std::string())};

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[0], STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  if (posix_spawn(&shell_, "/bin/sh", &streams, &attributes, c_strings(words).data(),
                  c_strings(environment).data()) != 0)
    shell_ = 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[0]);
}

Janitor::~Janitor() {
  // A host program may have reaped it, or forked us, and the id is then not ours to signal.
  if (shell_ != 0 && waitpid(shell_, nullptr, WNOHANG) == 0) {
    kill(shell_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(shell_, nullptr, 0));
  }
  if (pipe_ >= 0) close(pipe_);
}

}  // namespace motesmith
