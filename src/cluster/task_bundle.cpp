#include "cluster/task_bundle.h"

#include <fmt/core.h>

#include "base/error.h"
#include "data/io/listing.h"
#include "study/record_json.h"

namespace motesmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, ram_bytes, flash_bytes, parameter_bytes, latency_s, energy_uj,
                                   load)

namespace {

std::string full_name(const fs::path& path) {
  return fs::absolute(path.empty() ? "." : path).lexically_normal().string();
}

}  // namespace

std::string pack_bundle(const Problem& problem, const fs::path& source, const std::set<fs::path>& files) {
  const Task& task = problem.task;
  std::map<std::string, std::string> contents;
  // Files that were never read are sent as empty ones, since their names can still decide how the others are
  // read.
  if (fs::is_directory(task.data.path)) {
    for (const fs::path& file : list_files(task.data.path, {.skips_unreadable = true}))
      contents[full_name(task.data.path / file)];
  }
  for (const fs::path& file : files) contents[full_name(file)] = read_file(file);
  std::string bytes;
  nlohmann::json::to_cbor({{"release", MOTESMITH_VERSION},
                           {"files", std::move(contents)},
                           {"source", full_name(source)},
                           {"data", full_name(task.data.path)},
                           {"board", is_board_file(task.board) ? full_name(task.board) : task.board},
                           {"venue", task.measure_on},
                           {"limits", task.limits},
                           {"strategy", task.search.strategy.name},
                           {"seed", task.search.strategy.seed},
                           {"time_s", task.search.time_s},
                           {"trials", task.search.trials},
                           {"identity", problem.setup().identity}},
                          bytes);
  return bytes;
}

TaskBundle::TaskBundle(std::string_view bytes) : facts_(nlohmann::json::from_cbor(bytes)) {
  if (const std::string release = facts_.at("release"); release != MOTESMITH_VERSION)
    throw InputError("motesmith",
                     fmt::format("this is release {}, and the search runs {}", MOTESMITH_VERSION, release),
                     "Install one release on all the machines.");
  for (const auto& [name, text] : facts_.at("files").items())
    folder_.write(local(name).lexically_relative(folder_.path()), text.get_ref<const std::string&>());
  facts_.erase("files");
}

fs::path TaskBundle::local(const std::string& path) const {
  return folder_.path() / ("/" / fs::path(path)).lexically_normal().relative_path();
}

std::string TaskBundle::board_here() const {
  const std::string board = facts_.at("board");
  return is_board_file(board) ? local(board).string() : board;
}

Board TaskBundle::board() const {
  Board shipped = load_board(board_here());
  const fs::path original = facts_.at("board").get<std::string>();
  for (const fs::path& own : {fs::current_path() / original.filename(), original}) {
    if (!is_board_file(original) || !fs::is_regular_file(own)) continue;
    Board board = load_board(own);
    if (board.hash == shipped.hash && !board.meter == !shipped.meter) return board;
    throw InputError(own.string(), "this board file differs from the search's in more than its ports",
                     "Copy the search's file here, and change only [runner] and [meter].");
  }
  return shipped;
}

std::unique_ptr<Problem> TaskBundle::problem(ProblemLoader load) const {
  Task task = load_task(local(facts_.at("source")));
  task.data.path = local(facts_.at("data"));
  task.board = board_here();
  facts_.at("venue").get_to(task.measure_on);
  facts_.at("limits").get_to(task.limits);
  facts_.at("strategy").get_to(task.search.strategy.name);
  facts_.at("seed").get_to(task.search.strategy.seed);
  facts_.at("time_s").get_to(task.search.time_s);
  facts_.at("trials").get_to(task.search.trials);
  std::unique_ptr<Problem> problem = load(std::move(task));
  std::map<std::string, std::string> here = problem->setup().identity;
  for (const auto& [what, there] : facts_.at("identity").get<std::map<std::string, std::string>>()) {
    if (here[what] == there) continue;
    throw InputError(what, fmt::format("it is {} here, and {} for the search", here[what], there),
                     "Give every machine the same tools; `motesmith doctor` checks them.");
  }
  return problem;
}

}  // namespace motesmith
