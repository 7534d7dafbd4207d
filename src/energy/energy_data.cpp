#include "energy/energy_data.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"
#include "base/input_limits.h"
#include "energy/row_json.h"

namespace motesmith {
namespace {

constexpr int64_t kLargestDataBytes = 1 << 30;

std::string read_energy_text(const fs::path& file) {
  return read_within(file, kLargestDataBytes, "Give a data set of fewer rows.");
}

// Removes from `text` a last line that was cut short.
EnergyData parse_energy_data(const fs::path& file, std::string& text) {
  EnergyData data;
  bool has_header = false;
  for (size_t at = 0, number = 1, end = 0; at < text.size(); at = end + 1, ++number) {
    end = std::min(text.find('\n', at), text.size());
    const std::string_view line = std::string_view(text).substr(at, end - at);
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const std::string place = fmt::format("{}:{}", file.string(), number);
    if (!std::exchange(has_header, true)) {
      data.testbed = parse_header_line(line, place);
    } else if (end == text.size() && !is_whole_line(line)) {
      data.warnings.push_back(place + ": the last line was cut short, and is left out");
      text.resize(at);
    } else {
      data.rows.push_back(parse_row_line(line, place));
    }
  }
  if (!has_header)
    throw InputError(file.string(), "the file is empty", "`motesmith energy collect` makes a data set.");
  return data;
}

[[noreturn]] void fail_to_append(const fs::path& file, int reason) {
  throw InputError(file.string(), "cannot write: " + std::generic_category().message(reason),
                   "Check the folder's permissions and free space. Then run the same command to resume.");
}

int open_to_append(const fs::path& file) {
  std::error_code reported_by_open;
  fs::create_directories(file.parent_path(), reported_by_open);
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_to_append(file, errno);
  return descriptor;
}

}  // namespace

EnergyData read_energy_data(const fs::path& file) {
  std::string text = read_energy_text(file);
  return parse_energy_data(file, text);
}

EnergyLog::EnergyLog(const fs::path& file, const Testbed& testbed)
    : path_(file), file_(open_to_append(file)), data_{testbed} {
  if (!file_.is_held())
    throw InputError(file.string(), "another collection is writing this file",
                     "Wait for it, or give another file as --out.");
  if (fs::is_regular_file(file) && fs::is_empty(file)) append(header_line(testbed));
  std::string text = read_energy_text(file);
  data_ = parse_energy_data(file, text);
  if (data_.testbed != testbed)
    throw InputError(file.string(),
                     fmt::format("its rows are for {}, not for {}", data_.testbed.text(), testbed.text()),
                     "Give another file as --out.");
  fs::resize_file(file, text.size());
  if (!text.ends_with('\n')) append("\n");
}

void EnergyLog::append(const std::string& line) {
  const int descriptor = file_.descriptor();
  const off_t size = lseek(descriptor, 0, SEEK_END);
  if (dprintf(descriptor, "%s", line.c_str()) == std::ssize(line) && fdatasync(descriptor) == 0) return;
  // A failed write is undone, since a partial header line would make the whole file unreadable.
  const int reason = errno;
  fail_to_append(path_, ftruncate(descriptor, size) == 0 ? reason : errno);
}

void EnergyLog::add(EnergyRow row) {
  append(row_line(row));
  data_.rows.push_back(std::move(row));
}

}  // namespace motesmith
