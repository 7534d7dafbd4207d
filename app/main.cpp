#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/command_line.h"
#include "app/terminal.h"

namespace motesmith {
namespace {

enum ExitStatus { kDone = 0, kOurFault = 1, kBadInput = 2, kNothingFits = 3 };

int run(int argc, char** argv) {
  // A write past `ulimit -f` then fails with a message, like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Known before parsing, so that a mistake in the arguments is answered in JSON too.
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
    // Only a Dask worker gives this, so it is in no help.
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
    return fail(kOurFault, std::string("a fault in Motesmith: ") + error.what() +
                               "\n  Please report it, with the command.");
  }
}

}  // namespace
}  // namespace motesmith

int main(int argc, char** argv) try { return motesmith::run(argc, argv); } catch (...) {
  return motesmith::kOurFault;
}
