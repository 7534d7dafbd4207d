#include "compile/emit/export_templates.h"

#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "base/assets.h"
#include "base/text.h"

namespace motesmith {
namespace {

namespace mustache = kainjow::mustache;

// Mustache prints nothing for an unknown name, so a misspelt one would silently leave a gap in the export.
class StrictContext : public mustache::context<std::string> {
 public:
  using context::context;

  const mustache::data* get(const std::string& name) const override {
    const mustache::data* found = context::get(name);
    if (!found) throw std::logic_error("an export template uses the unknown value " + name);
    return found;
  }
};

struct ToMustache {
  mustache::data operator()(bool flag) const { return flag; }
  mustache::data operator()(int64_t number) const { return std::to_string(number); }
  mustache::data operator()(const std::vector<std::string>& items) const {
    return mustache::list(items.begin(), items.end());
  }
  mustache::data operator()(const std::string& text) const {
    if (text.empty()) return false;
    return text.substr(0, text.find_last_not_of('\n') + 1);
  }
};

}  // namespace

std::string fill_text(std::string_view text, const std::string& model, const TemplateValues& values) {
  mustache::mustache parsed{std::string(text)};
  if (!parsed.is_valid())
    throw std::logic_error("an export template is malformed: " + parsed.error_message());
  // The default would escape the values for HTML.
  parsed.set_custom_escape([](const std::string& value) { return value; });
  mustache::data data("name", model);
  data.set("NAME", upper_case(model));
  for (const auto& [key, value] : values) data.set(key, std::visit(ToMustache(), value));
  StrictContext context(&data);
  return parsed.render(context);
}

std::string fill_template(const std::string& file, const std::string& model, const TemplateValues& values) {
  return fill_text(assets().at("src/compile/emit/templates/" + file + ".mustache"), model, values);
}

}  // namespace motesmith
