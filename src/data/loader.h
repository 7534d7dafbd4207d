#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/detect/label_choice.h"
#include "data/detect/rates.h"
#include "data/io/sources.h"
#include "data/labels/label_file.h"

namespace motesmith {

// Builds a data set by following a plan. Call the five steps once each, in the order that they are declared.
// They are separate so that detect_plan can look at the data, and complete the plan, between them.
class Loader {
 public:
  Loader(const DataOptions& options, LoadPlan plan);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  // Reads each recording, and cuts it into segments wherever its label or its group changes.
  void read_files();
  // Numbers the labels, and checks that the sample rate does not give them away.
  void assign_labels();
  // Numbers the groups, gives each example a segment, and marks the test files that the task names.
  void make_examples();
  // Applies the plan's groups from file names, and removes its identifiers from the channels.
  void select_channels();
  // Converts units, chooses the default window and splits the data.
  Dataset finish() &&;

  LoadPlan& plan() { return data_.plan; }
  const Dataset& data() const { return data_; }
  const DataOptions& options() const { return options_; }
  const Sources& sources() const { return sources_; }

  // These are known after read_files.
  const LabelChoice& label_choice() const { return label_choice_; }
  std::vector<std::string> word_columns() const;
  bool has_time_column() const { return has_time_column_; }
  // After assign_labels, the rate to resample the recordings to. It is 0 if their rates agree.
  double common_hz() const { return common_hz_; }

 private:
  bool is_odometry() const { return options_.target_type == TargetType::positions; }
  void add(const Source& source, Series series);
  LabelSource label_source_of(const Source& source, const Series& series) const;
  std::vector<Span> label_spans(const Source& source, const Series& series);
  std::string label_from_path(const Source& source);
  std::string kept_name(const std::string& word);
  void note_group_source(const Source& source, const Series& series);
  void number_labels();
  void number_groups();
  void adopt_recording_groups();
  void check_offset_names() const;
  void hold_out_unknown();

  DataOptions options_;
  Sources sources_;
  std::optional<LabelFile> label_file_;
  std::map<std::string, std::string> kept_labels_;
  std::set<std::string> words_seen_, skipped_names_;
  std::vector<Span> span_of_segment_;
  std::string first_bad_row_;
  std::vector<std::string> resampled_;
  LabelChoice label_choice_;
  RateSurvey rates_;
  double common_hz_ = 0;
  bool has_time_column_ = false;
  Dataset data_;
};

}  // namespace motesmith
