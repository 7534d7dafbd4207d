#include "task/init.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/toml_table.h"
#include "data/inspect.h"
#include "data/io/archive.h"
#include "data/odometry/journeys.h"
#include "data/text/names.h"
#include "data/tracking/tracking_data.h"
#include "task/task.h"

namespace motesmith {
namespace {

// Returns the path relative to the task file's folder, following any symbolic links.
std::string toml_path(const fs::path& path, const fs::path& task_file) {
  const fs::path seen = fs::proximate(fs::absolute(path), fs::absolute(task_file).parent_path());
  return to_toml_string(checked_name(seen.string(), path.string()));
}

// Each line gets its own #, so that no name in `text` can become a setting.
std::string comment(std::string_view text) {
  std::string lines = "# ";
  for (const char letter : text) lines += letter == '\n' ? "\n# " : std::string(1, letter);
  return lines + '\n';
}

std::string summary(const Inspection& found) {
  std::vector<std::string> labels;
  labels.reserve(found.labels.size());
  for (const auto& [label, recordings] : found.labels) {
    labels.push_back(fmt::format("{} ({})", label, recordings));
  }
  std::string text =
      fmt::format("Found {} of {} in all.\nLabels, with their recordings: {}.",
                  counted(found.recordings, "recording"), counted(found.samples, "row"), join(labels));
  for (const std::string& warning : found.warnings) text += "\nWarning: " + warning;
  return comment(text);
}

std::string rate_line(const Inspection& found) {
  if (found.medium == Medium::audio) return "";
  return found.rate_hz > 0
             ? fmt::format(
                   "# rate_hz = {0}  # from the time column\n# resample_hz = {0}  # to put the rows on an "
                   "even grid\n",
                   found.rate_hz)
             : "# rate_hz = 100  # the files do not give it; durations and the default latency need it\n";
}

// Each decision is a comment, followed by the setting that states it if there is one.
std::string plan_lines(const std::vector<PlanEntry>& plan) {
  std::string text = "\n# How the files are read. To change a decision, edit its setting or add one.\n";
  for (const PlanEntry& entry : plan) {
    text += comment(fmt::format("{}: {}", entry.name, entry.decision));
    if (!entry.key.empty()) text += entry.setting() + '\n';
  }
  return text + '\n';
}

// Lengths are written in rows, since a duration might round to another count.
std::string data_table(const Inspection& found, const fs::path& data, const std::string& path) {
  const std::vector<PlanEntry> plan = describe_plan(found.plan);
  const auto is_set = [&](const char* key) { return std::ranges::count(plan, key, &PlanEntry::key) > 0; };
  std::string text = fmt::format("[data]\npath = {}  # relative to this file\n{}", path, plan_lines(plan));
  if (is_set("files")) {
    text += "# Add {group} to `files` if the paths name a person or a device. A group is never split.\n";
  } else if (fs::is_directory(data) || is_archive(data)) {
    text += fmt::format(
        "# files = \"{{group}}_{{label}}{}\"  # what the names mean; a group, such as a person, is never "
        "split\n",
        found.plan.extension);
  }
  if (found.medium == Medium::image) {
    return text + fmt::format("# shape = [{}, {}]  # height and width; others resize the images\n",
                              found.example_rows / found.image_width, found.image_width);
  }
  constexpr size_t kMostListed = 32;
  if (found.channels.size() <= kMostListed && !is_set("channels")) {
    text += fmt::format("# channels = {}  # to use only some\n", to_toml_list(found.channels));
  }
  if (found.medium == Medium::table && found.plan.extension == ".npy") {
    text += "# shape = [rows, channels]  # in place of the window, if each example is a flattened signal\n";
  }
  if (found.medium == Medium::table) return text;
  text += rate_line(found);
  if (found.rate_hz == 0 && found.example_rows == 0) {
    text += "# If each row is an example of its own, and not a moment in time, set the window to 1.\n";
  }
  if (found.shapes.empty()) return text + "# window = \"2s\"  # or a count of samples\n";
  const auto in_seconds = [&](int rows) {
    return found.rate_hz > 0 ? fmt::format(" ({:.3g} s)", rows / found.rate_hz) : "";
  };
  const auto [length, stride] = found.shapes[0];
  text += fmt::format("window = {}  # samples{}; or a duration such as \"2s\", or a list to search over\n",
                      length, in_seconds(length));
  return text +
         fmt::format("stride = {}  # samples{} from one decision to the next\n", stride, in_seconds(stride));
}

constexpr std::string_view kTrackingTemplate = R"(# A Motesmith task. Commented settings are optional.
kind = "track"

[data]
path = {path}
# shape = [64, 96, 1]  # the height, width and colours that frames are scaled to fit in

[split]
# test_groups = ["NAME"]  # of sequences; by default, a fifth of them, or the end of the only one

[target]
{board}
# ram = "64KiB"

[model]
# backbone = "detections"  # to read det/det.txt even where there are frames
)";

constexpr std::string_view kOdometryTemplate = R"(# A Motesmith task. Commented settings are optional.
kind = "odometry"

[data]
path = {path}
# window = ["1s", "2s"]  # what the network sees
# stride = "0.25s"  # from one position to the next

[data.fixes]  # by default, each journey's gps.csv
# every = "30s"  # how often the product will take one
# simulate_every = "5s"  # from the truth, in its place
# simulate_noise = 1.5  # metres

[split]
# test_groups = ["NAME"]  # of journeys; by default, a fifth of them

[target]
{board}
# ram = "32KiB"
)";

constexpr std::string_view kTemplate = R"(# A Motesmith task. Commented settings are optional.
{summary}
kind = "{kind}"

{data}
[split]
# Now {split}.
# test_groups = ["5", "10"]  # or test_files = ["*.day3.csv"], or test_share = 0.2

[target]
{board}
# ram = "16KiB"  # what the model may use; default: all that the board has
# flash = "64KiB"
# latency = "5ms"  # default: the stride, so that the program keeps up

[search]
time = "2m"

# Below, a value fixes a parameter and a list gives the choices to search.
[model]
# backbone = ["mlp", "cnn", "tcn"]
# input = ["features", "raw"]

[features]
# kurtosis = false

[training]
# augment = "none"
)";

}  // namespace

std::string draft_task(const fs::path& data, const fs::path& task_file, const std::string& board) {
  std::string board_line = "# board = \"nucleo-f446re\"  # `motesmith boards` lists them";
  if (!board.empty()) {
    board_line = "board = " + (is_board_file(board) ? toml_path(board, task_file) : to_toml_string(board));
  }
  if (!sequence_folders(data).empty())
    return fmt::format(kTrackingTemplate, fmt::arg("path", toml_path(data, task_file)),
                       fmt::arg("board", board_line));
  if (with_journey_layout({.path = data}))
    return fmt::format(kOdometryTemplate, fmt::arg("path", toml_path(data, task_file)),
                       fmt::arg("board", board_line));
  Inspection found = inspect(DataOptions{.path = data});
  // If only the normal label can be trained on, the task must be anomaly detection. The second test is needed
  // because a classifier reads normal/1.csv and normal/2.csv as two labels.
  std::string kind = "classify";
  if (found.shapes.empty() || std::ssize(found.labels) == found.recordings) {
    Inspection as_anomaly = inspect(DataOptions{.path = data, .target_type = TargetType::anomalies});
    if (!as_anomaly.shapes.empty() && (found.shapes.empty() || as_anomaly.labels.size() == 1)) {
      found = std::move(as_anomaly);
      kind = "anomaly";
    }
  }
  return fmt::format(kTemplate, fmt::arg("summary", summary(found)),
                     fmt::arg("data", data_table(found, data, toml_path(data, task_file))),
                     fmt::arg("kind", kind), fmt::arg("split", found.split_method),
                     fmt::arg("board", board_line));
}

}  // namespace motesmith
