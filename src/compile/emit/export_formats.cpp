#include "compile/emit/export_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "compile/emit/export_readme.h"
#include "compile/emit/export_templates.h"

// Of users' text, only the model's name reaches these templates, and check_model_name has made it an
// identifier.
namespace motesmith {
namespace {

// Returns the values that a format's templates may use.
TemplateValues format_values(const std::vector<TextFile>& sources, const Executable& executable,
                             const ExportOptions& options) {
  std::vector<std::string> c_files;
  for (const TextFile& file : sources) {
    if (file.name.ends_with(".c")) c_files.push_back(file.name);
  }
  const bool streams = executable.has(kPushEntry), is_paced = streams && options.rate_hz > 0;
  const bool has_labels = !options.labels.empty() && !executable.has(kFollowEntry);
  TemplateValues values{{"mark", fmt::format("{}{}. The next export replaces it, unless you edit it.",
                                             kOwnerMark, options.name)},
                        {"sources", c_files},
                        {"streams", streams},
                        {"is_paced", is_paced},
                        {"period_us", is_paced ? std::llround(1e6 / options.rate_hz) : 100'000},
                        {"input_count", input_count_macro(executable, options)},
                        {"result_count", result_count_macro(executable, options)},
                        {"label", has_labels ? options.name + "_labels[i]" : "\"result\""}};
  values["example"] = fill_template("formats/example.c", options.name, values);
  return values;
}

}  // namespace

std::vector<std::string> ExportFormat::file_names(const std::string& model) const {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), [&](const File& file) { return fill_text(file.path, model); });
  return names;
}

const std::vector<ExportFormat>& all_export_formats() {
  static const std::vector<ExportFormat> formats{
      {.name = "c"},
      {.name = "cmake", .files = {{"CMakeLists.txt", "CMakeLists.txt"}}},
      {.name = "arduino",
       .source_folder = "src/",
       // The properties must give a URL, and a model has none, so they give that of its licence.
       .files = {{"library.properties", "library.properties"},
                 {"examples/{{name}}_demo/{{name}}_demo.ino", "demo.ino"}}},
      {.name = "zephyr",
       .source_folder = "src/",
       .files = {{"zephyr/module.yml", "module.yml"},
                 {"zephyr/Kconfig", "Kconfig"},
                 {"zephyr/CMakeLists.txt", "CMakeLists.txt"},
                 {"samples/{{name}}_demo/CMakeLists.txt", "sample/CMakeLists.txt"},
                 {"samples/{{name}}_demo/prj.conf", "sample/prj.conf"},
                 {"samples/{{name}}_demo/sample.yaml", "sample/sample.yaml"},
                 {"samples/{{name}}_demo/src/main.c", "sample/main.c"}}}};
  return formats;
}

std::vector<std::string> export_format_names() {
  std::vector<std::string> names(all_export_formats().size());
  std::ranges::transform(all_export_formats(), names.begin(), &ExportFormat::name);
  return names;
}

const ExportFormat& export_format(const std::string& format, const std::string& model,
                                  const std::vector<std::string>& others) {
  const auto found = std::ranges::find(all_export_formats(), format, &ExportFormat::name);
  if (found == all_export_formats().end()) {
    std::vector<std::string> known = export_format_names();
    known.insert(known.end(), others.begin(), others.end());
    throw InputError("--format", fmt::format("this command cannot write \"{}\"", format),
                     suggest(format, known));
  }
  if (format == "arduino" && lower_case(model) == "arduino")
    throw InputError("--name", model + ".h would hide the Arduino core's header", "Use another name.");
  return *found;
}

std::vector<TextFile> laid_out(std::vector<TextFile> sources, const Executable& executable,
                               const ExportOptions& options) {
  const ExportFormat& format = export_format(options.format, options.name);
  for (TextFile& file : sources) file.name.insert(0, format.source_folder);
  const TemplateValues values = format_values(sources, executable, options);
  const auto filled = [&](const std::string& file) {
    return fill_template("formats/" + format.name + "/" + file, options.name, values);
  };
  sources.reserve(sources.size() + format.files.size() + 1);
  for (const ExportFormat::File& file : format.files)
    sources.push_back({fill_text(file.path, options.name), filled(file.template_file)});
  sources.push_back({kReadmeName, fill_text("<!-- {{mark}} -->\n", options.name, values) +
                                      export_readme(executable, options, filled("instructions.md"))});
  return sources;
}

}  // namespace motesmith
