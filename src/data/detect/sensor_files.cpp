#include "data/detect/sensor_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/columns.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

bool is_motion_sensor(std::string_view name) {
  static const std::set<std::string> names{"acc",
                                           "accel",
                                           "accelerometer",
                                           "acceleration",
                                           "acceleration with g",
                                           "acceleration without g",
                                           "magnetic field",
                                           "gyr",
                                           "gyro",
                                           "gyroscope",
                                           "mag",
                                           "magnetometer",
                                           "gravity",
                                           "raw data",
                                           "totalacceleration",
                                           "linear acceleration",
                                           "wristmotion",
                                           "linear accelerometer"};
  return names.contains(lower_case(name));
}

bool is_apps_note(const fs::path& file) {
  const std::string stem = lower_case(file.stem().string());
  return stem == "metadata" || stem == "annotation" ||
         (file.parent_path().filename() == "meta" && (stem == "device" || stem == "time"));
}

struct NamedSensor {
  std::string sensor;
  fs::path recording;
};

// MetaWear's files end in each sensor's own rate, as in _50.000Hz.
std::string without_rate(const std::string& stem) {
  const size_t hz = lower_case(stem).rfind("hz"),
               before = hz == std::string::npos || hz == 0 ? 0 : stem.find_last_not_of("0123456789.", hz - 1);
  if (before == 0 || before == std::string::npos || before + 1 == hz ||
      (stem[before] != '_' && stem[before] != '-'))
    return stem;
  // After any other word, it is a condition of the test.
  const size_t word = stem.find_last_of("_-. ", before - 1) + 1;
  return is_motion_sensor(stem.substr(word, before - word)) ? stem.substr(0, before) + stem.substr(hz + 2)
                                                            : stem;
}

// Returns the last folder of the path that is named after a motion sensor, or nothing.
fs::path sensors_folder(const fs::path& file) {
  fs::path folder = file.parent_path();
  while (folder.has_filename() && !is_motion_sensor(folder.filename().string()))
    folder = folder.parent_path();
  return folder.has_filename() ? folder : fs::path();
}

fs::path without_sensors_folder(const fs::path& file) {
  const fs::path folder = sensors_folder(file);
  return folder.empty() ? file : folder.parent_path() / file.lexically_relative(folder);
}

// Tries each word of the name as the sensor, and returns the first choice that `fits`. For example,
// "walk_acc_1.csv" may be the sensor acc of "walk_1.csv". So may "acc/walk_1.csv".
template <class Fits>
std::optional<NamedSensor> sensor_among_words(const fs::path& file, const Fits& fits) {
  const std::string stem = without_rate(file.stem().string());
  for (size_t start = 0, end = 0; end < stem.size(); start = end + 1) {
    end = std::min(stem.find_first_of("_-. ", start), stem.size());
    if (end - start == stem.size()) break;
    const std::string rest = start == 0 ? stem.substr(end + 1) : stem.substr(0, start - 1) + stem.substr(end);
    NamedSensor named{stem.substr(start, end - start),
                      file.parent_path() / (rest + file.extension().string())};
    // A folder of another name, such as acceleration/ beside braking/, is a label.
    if (lower_case(sensors_folder(file).filename().string()) == lower_case(named.sensor))
      named.recording = without_sensors_folder(named.recording);
    if (fits(named)) return named;
  }
  const NamedSensor by_folder{sensors_folder(file).filename().string(), without_sensors_folder(file)};
  return !by_folder.sensor.empty() && fits(by_folder) ? std::optional(by_folder) : std::nullopt;
}

bool names_motion(const NamedSensor& named) { return is_motion_sensor(named.sensor); }

bool has_channel_of(const std::string& sensor, const std::vector<std::string>& channels) {
  return std::ranges::any_of(channels, [start = lower_case(sensor) + '_'](const std::string& name) {
    return lower_case(name).starts_with(start);
  });
}

// Unless it is told to standardise them, Sensor Logger gives accelerations opposite signs on iOS and Android.
void warn_of_mixed_phones(const fs::path& root, const std::vector<fs::path>& files,
                          std::vector<std::string>& warnings) {
  std::set<bool> flips;
  for (const fs::path& file : files) {
    if (lower_case(file.stem().string()) != "metadata" || is_empty_file(root / file)) continue;
    const std::string text = lower_case(read_text(root / file));
    CsvRows rows(text, {});
    if (!rows.next()) continue;
    const std::vector<std::string> header(rows.cells().begin(), rows.cells().end());
    if (!rows.next()) continue;
    const auto fact = [&](std::string_view name) {
      const std::optional<int> column = find_column(header, {name});
      return column && *column < rows.filled() ? rows.cells()[*column] : "";
    };
    if (!fact("platform").empty())
      flips.insert(fact("platform") == "ios" && fact("standardisation") != "true");
  }
  if (flips.size() > 1)
    warnings.emplace_back(
        "the recordings come from both iOS and Android, which give acceleration opposite signs; turn on "
        "Sensor Logger's standardisation, or keep to one kind of phone");
}

}  // namespace

std::map<std::string, std::string> choose_sensors(const std::vector<std::string>& present,
                                                  const std::vector<std::string>& channels,
                                                  const std::string& place,
                                                  std::vector<std::string>& warnings) {
  std::map<std::string, std::string> chosen;
  for (const std::string& sensor : present) {
    if (has_channel_of(sensor, channels)) chosen[sensor] = sensor;
  }
  if (!chosen.empty()) return chosen;
  std::vector<std::string> others;
  for (const std::string& sensor : present) {
    if (is_motion_sensor(sensor)) {
      chosen[sensor] = sensor;
    } else if (!is_apps_note(sensor)) {
      others.push_back(in_quotes(sensor));
    }
  }
  if (chosen.empty())
    throw InputError(place, "it has no motion sensor, only " + first_few(others),
                     "Choose from these in data.channels, as in [\"Barometer_pressure\"].");
  if (!others.empty())
    warnings.push_back(
        fmt::format("only the motion sensors were read, and not {}; to read others, list them in "
                    "data.channels, as in \"Barometer_pressure\"",
                    first_few(others)));
  if (chosen.size() == 1) chosen.begin()->second.clear();
  return chosen;
}

std::map<fs::path, SensorFile> find_sensor_files(const fs::path& root, std::vector<fs::path>& files,
                                                 const std::vector<std::string>& channels,
                                                 std::vector<std::string>& warnings) {
  // An unknown name counts as a sensor only beside two known ones, or in a folder that has a phone app's
  // metadata.
  std::multiset<fs::path> has_motion, has_notes, shared_names;
  for (const fs::path& file : files) {
    const fs::path folder = file.parent_path();
    if (is_motion_sensor(file.stem().string())) has_motion.insert(folder);
    if (const auto one = sensor_among_words(file, names_motion)) shared_names.insert(one->recording);
    if (is_apps_note(file)) has_notes.insert(folder.filename() == "meta" ? folder.parent_path() : folder);
  }
  const auto is_sensor = [&](const NamedSensor& one) {
    return names_motion(one) || shared_names.count(one.recording) > 1;
  };
  std::map<fs::path, NamedSensor> named;
  std::set<std::string> present;
  for (const fs::path& file : files) {
    const fs::path folder = file.parent_path();
    const bool is_export = has_motion.count(folder) > (has_notes.contains(folder) ? 0 : 1);
    if (is_apps_note(file) && !has_motion.empty()) continue;
    const std::string stem = file.stem().string();
    const auto found =
        is_export || is_motion_sensor(stem) ? NamedSensor{stem, folder} : sensor_among_words(file, is_sensor);
    if (!found) return {};
    // Phone apps leave an empty file for a sensor that gave no data.
    if (is_export && is_empty_file(root / file)) continue;
    present.insert(named.emplace(file, *found).first->second.sensor);
  }
  if (named.empty() || (has_motion.empty() && present.size() < 2)) return {};
  warn_of_mixed_phones(root, files, warnings);
  const auto prefixes = choose_sensors({present.begin(), present.end()}, channels, root.string(), warnings);
  std::map<fs::path, SensorFile> found;
  for (const auto& [file, name] : named) {
    if (prefixes.contains(name.sensor))
      found[file] = {name.recording, prefixes.at(name.sensor), name.recording == file.parent_path()};
  }
  std::erase_if(files, [&](const fs::path& file) { return !found.contains(file); });
  return found;
}

std::map<fs::path, std::string> find_sensor_partners(const fs::path& file,
                                                     const std::vector<std::string>& channels) {
  const auto is_read = [&](const NamedSensor& one) { return has_channel_of(one.sensor, channels); };
  const auto named = [&](const fs::path& path) {
    return sensor_among_words(path, is_read)
        .value_or(NamedSensor{path.stem().string(), path.parent_path() / path.extension()});
  };
  std::map<fs::path, std::string> partners;
  const NamedSensor own = named(file);
  if (!has_channel_of(own.sensor, channels)) return partners;
  std::error_code reported_by_the_reader;
  std::vector<fs::path> others = contents_of(file.parent_path(), reported_by_the_reader).files;
  if (const fs::path own_folder = sensors_folder(file); !own_folder.empty()) {
    others.clear();
    for (const fs::path& folder : contents_of(own_folder.parent_path(), reported_by_the_reader).folders) {
      const fs::path inner = (folder / file.lexically_relative(own_folder)).parent_path();
      if (is_motion_sensor(folder.filename().string()))
        std::ranges::copy(contents_of(inner, reported_by_the_reader).files, std::back_inserter(others));
    }
  }
  for (const fs::path& other : others) {
    const NamedSensor found = named(other);
    if (found.recording == own.recording && has_channel_of(found.sensor, channels))
      partners[other] = found.sensor;
  }
  if (partners.size() < 2) partners.clear();
  return partners;
}

}  // namespace motesmith
