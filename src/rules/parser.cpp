#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <tao/pegtl/contrib/parse_tree.hpp>

#include "base/error.h"
#include "rules/grammar.h"

namespace motesmith::rules {
namespace {

using TreeNode = tao::pegtl::parse_tree::node;

// A literal has the same limit as a reading, so that its square still fits a float.
constexpr double kLargestLiteral = 1e12;

// Turns the parse tree, which has every token, into statements.
class Reader {
 public:
  explicit Reader(const Source& source) : source_(source) {}

  Statement statement(const TreeNode& node) {
    using Kind = Statement::Kind;
    const auto& parts = node.children;
    const TreeNode& name = *parts[node.is_type<grammar::Definition>() ? 0 : 1];
    Statement made{node.is_type<grammar::Definition>() ? Kind::definition
                   : node.is_type<grammar::Output>()   ? Kind::output
                   : node.is_type<grammar::Feature>()  ? Kind::feature
                   : node.is_type<grammar::Param>()    ? Kind::param
                   : node.is_type<grammar::Layer>()    ? Kind::layer
                                                       : Kind::weight,
                   name.is_type<grammar::Quoted>() ? unquoted(name.string_view()) : name.string(),
                   extent_of(node), extent_of(name)};
    if (node.is_type<grammar::Equation>()) {
      const std::string word = parts[0]->string();
      made.kind = word == "state" ? Kind::state : word == "next" ? Kind::next : Kind::measure;
      if (made.kind != Kind::state) made.name = word + " " + made.name;
    }
    if (made.kind == Kind::param) {
      made.bounds = expressions({parts.end()[-3].get(), parts.back().get()});
      if (parts.size() > 6) made.value = expression(*parts[3]);
    } else if (made.kind == Kind::weight) {
      for (size_t i = 1; i < parts[2]->children.size(); i += 2)
        made.bounds.push_back(expression(*parts[2]->children[i]));
      made.value = expression(*parts[4]);
      if (parts.size() > 5) made.spread = expression(*parts[6]);
    } else if (made.kind == Kind::layer) {
      for (size_t i = 3; i < parts.size(); ++i) {
        if (parts[i]->is_type<grammar::Name>()) made.arguments.push_back(parts[i]->string());
        if (parts[i]->is_type<grammar::Weight>() || parts[i]->is_type<grammar::Definition>())
          made.body.push_back(statement(*parts[i]));
      }
      made.value = expression(*parts.end()[-2]);
    } else {
      made.value = expression(*parts.back());
    }
    return made;
  }

 private:
  // Returns the extent from a node's first token to its last, without trailing space.
  static Extent extent_of(const TreeNode& node) {
    return {node.begin().byte,
            node.children.empty() ? node.end().byte : extent_of(*node.children.back()).end};
  }

  std::vector<Expression> expressions(const std::vector<const TreeNode*>& nodes) {
    std::vector<Expression> all;
    all.reserve(nodes.size());
    for (const TreeNode* node : nodes) all.push_back(expression(*node));
    return all;
  }

  Expression operation(std::string word, Extent extent, std::vector<Expression> operands,
                       Form form = Form::operation) {
    if (++operations_ > kMostOperations)
      fail_at(source_, extent.first, fmt::format("the rules have more than {} operations", kMostOperations),
              "Shorten them.");
    return {form, std::move(word), 0, std::move(operands), extent};
  }

  Expression applied(std::string word, Extent extent, Expression first,
                     const std::vector<const TreeNode*>& others) {
    std::vector<Expression> operands = expressions(others);
    operands.insert(operands.begin(), std::move(first));
    return operation(std::move(word), extent, std::move(operands));
  }

  Expression literal(const TreeNode& node) const {
    static const std::map<std::string, double> kSeconds{
        {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    const std::string text = node.string();
    Expression made{Form::number, text, 0, {}, extent_of(node)};
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), made.number);
    if (error != std::errc() || made.number > kLargestLiteral)
      fail_at(source_, made.extent.first, "this number is out of range", "Use numbers up to 1e12.");
    if (*rest == '\0') return made;
    made.form = Form::duration;
    made.number *= kSeconds.at(text.substr(text.find_first_not_of(" \t", rest - text.data())));
    return made;
  }

  static std::string unquoted(std::string_view text) {
    std::string name;
    for (size_t at = 1; at + 1 < text.size(); ++at)
      name += text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\') ? text[++at] : text[at];
    return name;
  }

  // Applies a suffix, which is an index, a smoothing or a time operator.
  Expression with_suffix(Expression operand, size_t first, const TreeNode& suffix) {
    const auto part = [&](size_t i) { return suffix.children[i].get(); };
    const Extent extent{first, extent_of(suffix).end};
    const size_t count = suffix.children.size();
    const std::string word = part(0)->string();
    if (count == 4 && part(1)->string_view() == "times")
      return applied("times", extent, std::move(operand), {part(0), part(3)});
    if (word == "not") return applied("preceded", extent, std::move(operand), {part(3), part(5)});
    if (word != "followed") return applied(word, extent, std::move(operand), {part(word == "in" ? 2 : 1)});
    std::vector<const TreeNode*> others{part(2), part(4)};
    if (count > 5) others.push_back(part(6));
    return applied(word, extent, std::move(operand), others);
  }

  Expression expression(const TreeNode& node) {
    const Extent extent = extent_of(node);
    const auto& parts = node.children;
    if (node.is_type<grammar::Number>()) return literal(node);
    if (node.is_type<grammar::Truth>())
      return {Form::truth, "", node.string_view() == "true" ? 1.0 : 0.0, {}, extent};
    if (node.is_type<grammar::Name>()) return {Form::name, node.string(), 0, {}, extent};
    if (node.is_type<grammar::Quoted>()) return {Form::name, unquoted(node.string_view()), 0, {}, extent};
    if (node.is_type<grammar::Hole>()) return {Form::hole, "", 0, {}, extent};
    if (parts.size() == 1) return expression(*parts[0]);
    if (node.is_type<grammar::Group>()) return expression(*parts[1]);
    if (node.is_type<grammar::Choice>())
      return operation("if", extent, expressions({parts[1].get(), parts[3].get(), parts[5].get()}));
    if (node.is_type<grammar::Bound>()) {
      Expression bound = literal(*parts[1]);
      return {bound.form, bound.word, -bound.number, {}, extent};
    }
    if (node.is_type<grammar::Call>()) {
      std::vector<Expression> arguments;
      for (size_t i = 2; i < parts.size(); i += 2) arguments.push_back(expression(*parts[i]));
      return operation(parts[0]->string(), extent, std::move(arguments), Form::call);
    }
    if (node.is_type<grammar::Signed>() || node.is_type<grammar::Negated>()) {
      Expression made = expression(*parts.back());
      for (size_t i = parts.size() - 1; i-- > 0;)
        made = applied(node.is_type<grammar::Signed>() ? "negate" : "not",
                       {parts[i]->begin().byte, extent.end}, std::move(made), {});
      return made;
    }
    if (node.is_type<grammar::Implication>()) {
      Expression made = expression(*parts.back());
      for (size_t i = parts.size() - 1; i > 0; i -= 2) {
        const Extent premise = extent_of(*parts[i - 2]);
        made = operation("or", {premise.first, extent.end},
                         {operation("not", premise, {expression(*parts[i - 2])}), std::move(made)});
      }
      return made;
    }
    Expression made = expression(*parts[0]);
    const bool has_suffixes = node.is_type<grammar::Postfixed>() || node.is_type<grammar::Timed>();
    for (size_t i = 1; i < parts.size(); i += has_suffixes ? 1 : 2) {
      made = has_suffixes ? with_suffix(std::move(made), extent.first, *parts[i])
                          : applied(parts[i]->string(), {extent.first, extent_of(*parts[i + 1]).end},
                                    std::move(made), {parts[i + 1].get()});
    }
    return made;
  }

  const Source& source_;
  int operations_ = 0;
};

std::unique_ptr<TreeNode> tree_of(const Source& source) try {
  tao::pegtl::memory_input input(source.text, "");
  return tao::pegtl::parse_tree::parse<grammar::File, grammar::Selector, grammar::Action>(input);
} catch (const grammar::Mistake& mistake) {
  // At the end of the text, the place is where the last word ends.
  const size_t offset =
      mistake.offset < source.text.size() ? mistake.offset : source.text.find_last_not_of(" \t\r\n") + 1;
  fail_at(source, offset, fmt::format("expected {}", mistake.wanted), mistake.example);
} catch (const tao::pegtl::parse_error& error) {
  fail_at(source, error.positions().at(0).byte, fmt::format("this is nested more than {} deep", kMostNesting),
          "Give its inner parts names of their own.");
}

}  // namespace

Script parse(Source source) {
  if (source.text.size() > kMostBytes)
    throw InputError(source.name, "the rules are longer than 64 KiB", "Shorten them.");
  Script script{std::move(source)};
  const std::unique_ptr<TreeNode> tree = tree_of(script.source);
  Reader reader(script.source);
  for (const auto& node : tree->children) script.statements.push_back(reader.statement(*node));
  return script;
}

Script with_more(const Script& script, const Source& more) {
  Source source = script.source;
  if (!source.text.empty()) source.text += '\n';
  source.pieces.push_back({source.text.size(), more.name, more.first_line});
  source.text += more.text;
  return parse(std::move(source));
}

Script with_definition(const Script& script, const std::string& name, const Source& value) {
  Script longer = with_more({{script.source.name, script.source.text + "\n" + name + " =",
                              script.source.first_line, script.source.pieces}},
                            value);
  if (longer.statements.size() > script.statements.size() + 1)
    fail_at(longer.source, longer.statements[script.statements.size() + 1].extent.first,
            "a constraint is one condition, and defines no names", "Move this to the [rules] table.");
  return longer;
}

std::string c_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte > 127 || std::isalnum(byte) == 0; }, '_');
  return name;
}

std::string written(const std::string& name) {
  tao::pegtl::memory_input input(name, "");
  if (tao::pegtl::parse<tao::pegtl::seq<grammar::Name, tao::pegtl::eof>>(input)) return name;
  std::string text = "\"";
  for (const char c : name) text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return text + '"';
}

}  // namespace motesmith::rules
