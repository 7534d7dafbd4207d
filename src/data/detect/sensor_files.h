#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"

// Some recordings have a file for each sensor, which its name shows: walk_1_acc.csv beside walk_1_gyro.csv,
// or a folder with Accelerometer.csv and Gyroscope.csv, as phyphox and Sensor Logger export.
namespace motesmith {

inline constexpr const char* kUnchosenSensor =
    "has no readings of a motion sensor, or of one in data.channels";

struct SensorFile {
  fs::path recording;  // This is the path without the sensor's name, or the folder that holds the sensors.
  std::string prefix;  // It goes before the channels' names, and is empty for a lone sensor.
  bool fills_folder = false;
};

// If every file is one sensor's, returns them by path and removes unwanted sensors from `files`. Otherwise it
// returns nothing and changes nothing. A non-empty `channels` says which sensors are wanted.
std::map<fs::path, SensorFile> find_sensor_files(const fs::path& root, std::vector<fs::path>& files,
                                                 const std::vector<std::string>& channels,
                                                 std::vector<std::string>& warnings);

// Chooses the sensors that `channels` name, or else the motion sensors. Returns each one's channel prefix.
std::map<std::string, std::string> choose_sensors(const std::vector<std::string>& present,
                                                  const std::vector<std::string>& channels,
                                                  const std::string& place,
                                                  std::vector<std::string>& warnings);

// Given one sensor's file and a model's channels, returns all the files of that recording with their
// prefixes. Returns nothing unless the model was trained on a file for each sensor.
std::map<fs::path, std::string> find_sensor_partners(const fs::path& file,
                                                     const std::vector<std::string>& channels);

}  // namespace motesmith
