#include <algorithm>

#include "base/text.h"
#include "target/meters/recorder.h"

namespace motesmith {

MeterKind csv_meter(), lpm01a_meter(), ppk2_meter();

namespace {

std::vector<MeterKind> meter_kinds() { return {csv_meter(), lpm01a_meter(), ppk2_meter()}; }

std::vector<std::string> meter_keys(const std::vector<MeterKind>& kinds) {
  std::vector<std::string> keys{"kind", "precision", "max_time"};
  for (const MeterKind& kind : kinds) {
    for (const std::string& key : kind.keys) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  return keys;
}

MeterKind chosen_meter_kind(const TomlTable& board_file) {
  const std::vector<MeterKind> kinds = meter_kinds();
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &MeterKind::name);
  const TomlTable meter = board_file.table("meter", meter_keys(kinds));
  const std::optional<std::string> name = meter.one_of("kind", names);
  if (!name) meter.fail("kind", "missing", "Give one of " + join(names) + ".");
  return *std::ranges::find(kinds, *name, &MeterKind::name);
}

MeterEffort read_meter_effort(const TomlTable& meter) {
  MeterEffort effort;
  effort.precision = meter.positive("precision").value_or(effort.precision);
  if (effort.precision >= 1) meter.fail("precision", "not a share of the mean", "Write 0.01 for 1%.");
  effort.max_time_s = meter.seconds("max_time").value_or(effort.max_time_s);
  return effort;
}

}  // namespace

MeterOpener read_meter(const TomlTable& board_file, const fs::path& folder) {
  if (!board_file.find("meter")) return {};
  const MeterKind kind = chosen_meter_kind(board_file);
  const TomlTable meter = board_file.table("meter", meter_keys({kind}));
  return [open = kind.read(meter, folder), effort = read_meter_effort(meter),
          place = board_file.place("meter")] { return repeating_meter(open(), effort, place); };
}

}  // namespace motesmith
