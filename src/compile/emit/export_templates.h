#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// The fixed text of an export is in the Mustache files of templates/, which are compiled into the program.
//
// A section's tags belong at the end of the line before its text, as in `first{{#more}}\nsecond{{/more}}`. On
// lines of their own, the library would leave a blank line wherever a section is skipped.
namespace motesmith {

// A string is inserted as it is, apart from any line ends that close it. It is never escaped or read as a
// template. A section is skipped for false, an empty string or an empty list.
using TemplateValue = std::variant<bool, int64_t, std::string, std::vector<std::string>>;
using TemplateValues = std::map<std::string, TemplateValue>;

// Every template also gets `name`, which is the model's name, and `NAME`, which is that in capitals. Throws a
// std::logic_error if the template is malformed, or uses a value that it was not given.
std::string fill_text(std::string_view text, const std::string& model, const TemplateValues& values = {});

// Fills the file templates/FILE.mustache.
std::string fill_template(const std::string& file, const std::string& model,
                          const TemplateValues& values = {});

}  // namespace motesmith
