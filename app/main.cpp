#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/command_line.h"
#include "app/terminal.h"

namespace motesmith {
namespace {

enum ExitStatus { kDone = 0, kOurFault = 1, kBadInput = 2, kNothingFits = 3 };

bool is_lack_of_memory(const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  return system ? system->code() == std::errc::resource_unavailable_try_again ||
                      system->code() == std::errc::not_enough_memory
                : dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

int run(int argc, char** argv) {
  // Each further arena of malloc reserves 64 MiB, which `ulimit -v` counts as used.
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);
  // A write past `ulimit -f` then fails with a message, like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // This is decided before parsing, so that a mistake in the arguments is reported in JSON too.
  const bool wants_json =
      std::count(argv, std::find(argv, argv + argc, std::string_view("--")), std::string_view("--json")) > 0;
  const auto fail = [&](ExitStatus status, const std::string& message) {
    std::cerr << "error: " << message << "\n";
    const nlohmann::ordered_json object{{"version", 1}, {"error", message}};
    if (wants_json)
      std::cout << object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << "\n";
    return status;
  };
  try {
    // Only a Dask worker uses this command, so the help does not list it.
    if (argc == 2 && std::string_view(argv[1]) == "cluster-worker") {
      api::work_for_cluster();
      return kDone;
    }
    const std::optional<api::Answer> answer = CommandLine().run(argc, argv);
    if (!answer) return kDone;
    std::ranges::for_each(answer->warnings, print_warning);
    std::cout << (wants_json ? answer->json + "\n" : answer->text) << std::flush;
    if (!std::cout) throw InputError("standard output", "writing failed", "Check that its disk has room.");
    return answer->ok ? kDone : kBadInput;
  } catch (const InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(kBadInput, InputError(error.path1().string(), error.code().message(),
                                      "Check the path and its permissions.")
                               .what());
  } catch (const NothingFits& error) {
    return fail(kNothingFits, error.what());
  } catch (const std::exception& error) {
    if (is_lack_of_memory(error)) {
      return fail(kBadInput,
                  InputError("motesmith", "this machine has no more memory, or threads, for it",
                             "Free some, raise any ulimit, or give fewer --jobs. A search then resumes.")
                      .what());
    }
    return fail(kOurFault, std::string("a fault in Motesmith: ") + error.what() +
                               "\n  Please report it, with the command.");
  }
}

}  // namespace
}  // namespace motesmith

int main(int argc, char** argv) try { return motesmith::run(argc, argv); } catch (...) {
  return motesmith::kOurFault;
}
