#include "base/janitor.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/process.h"

namespace motesmith {

Janitor::Janitor(const std::string& script, const std::string& folder,
                 const std::vector<std::string>& arguments) {
  int ends[2] = {};
  if (pipe2(ends, O_CLOEXEC) != 0) return;
  pipe_ = ends[1];

  // The shell ignores signals, because a service manager sends its signal to every process of a job.
  std::vector<std::string> words{"/bin/sh", "-c",
                                 "trap '' HUP INT TERM; while read -r _; do :; done; " + script, "janitor"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // The folder is passed in the environment. Its name contains "motesmith", so as an argument it would get
  // the shell killed by anyone who kills us by name.
  const char* path = std::getenv("PATH");
  const std::vector<std::string> environment{
      "FOLDER=" + folder, "PATH=/usr/bin:/bin" + (path ? ":" + std::string(path) : std::string())};

  try {
    shell_ = start_detached(words, c_strings(environment).data(), ends[0], "/dev/null");
  } catch (const std::system_error&) {
    shell_ = 0;
  }
  close(ends[0]);
}

Janitor::~Janitor() {
  // A host program may have reaped the shell, or forked us. The process id is then not ours to signal.
  if (shell_ != 0 && waitpid(shell_, nullptr, WNOHANG) == 0) {
    kill(shell_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(shell_, nullptr, 0));
  }
  if (pipe_ >= 0) close(pipe_);
}

}  // namespace motesmith
