#include <gmock/gmock.h>

#include "compile/emit/export_templates.h"

namespace motesmith {
namespace {

TEST(ExportTemplates, InsertUsersTextAsItIs) {
  const std::string text = "<a href=\"&\">{{name}} {{#x}} {{>y}}";
  EXPECT_EQ(fill_text("{{NAME}}: {{text}}{{#list}}, {{.}}{{/list}}", "net",
                      {{"text", text}, {"list", std::vector{text}}}),
            "NET: " + text + ", " + text);
}

TEST(ExportTemplates, SkipEmptySectionsWithoutABlankLine) {
  const char* text = "a{{#more}}\n\n{{more}}{{/more}}\nb\n";
  EXPECT_EQ(fill_text(text, "net", {{"more", ""}}), "a\nb\n");
  EXPECT_EQ(fill_text(text, "net", {{"more", "x\n"}}), "a\n\nx\nb\n");
}

TEST(ExportTemplates, RefuseUnknownValuesAndUnclosedSections) {
  EXPECT_THROW(fill_text("{{missing}}", "net"), std::logic_error);
  EXPECT_THROW(fill_text("{{#name}}", "net"), std::logic_error);
}

}  // namespace
}  // namespace motesmith
