#pragma once

#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/limit_depth.hpp>

#include "rules/script.h"

// Line ends count as white space, so a statement ends where the next one starts.
namespace motesmith::rules::grammar {

using namespace tao::pegtl;

struct Mistake {
  size_t offset;
  const char *wanted, *example;
};

// Rules that derive from this become nodes of the parse tree.
struct Kept {};

#define WANTED(rule_name, what, example)                \
  struct rule_name : failure {                          \
    template <class Input>                              \
    static bool match(Input& in) {                      \
      throw Mistake{in.position().byte, what, example}; \
    }                                                   \
  }
WANTED(NoValue, "a value",
       "Write a class, a channel, a number, a time such as 10s, or a rule in parentheses.");
WANTED(NoName, "a name", "A name is letters, digits and underscores, and may not be a keyword.");
WANTED(NoEquals, "=", "Write it as in: output alarm = fall for 2s");
WANTED(NoClose, "an operator or )", "Close each ( that you open.");
WANTED(NoCloseIndex, "an operator or ]", "Close each [ that you open.");
WANTED(NoQuote, "a closing quote on this line", "Write a name with spaces as \"sit down\".");
WANTED(NoBranch, "then or else", "Write it as in: if fall then 1 else 0");
WANTED(NoSequence, "the rest of a time operator",
       "Write: a followed by b within 30s, b not preceded by a within 30s, a 3 times within 2min, or a in "
       "last 5s");
WANTED(NoRange, "a value and a range", "Write it as in: param still = 10s in 5s..20s");
WANTED(NoLayer, "the rest of a layer", "Write it as in: layer double(x) { return 2 * x }");
WANTED(NoStatement, "an operator or the next rule",
       "A rule is name = ..., perhaps after output or feature. Logic is and, or and not, and == compares.");

struct Gap : star<sor<space, seq<one<'#'>, star<not_one<'\r', '\n'>>>>> {};
template <class Rule>
struct Token : Rule, Kept {};
template <class Rule>
using Spaced = seq<Rule, Gap>;
template <char... letters>
using Sign = Spaced<Token<string<letters...>>>;
#define WORD(text) Spaced<Token<TAO_PEGTL_KEYWORD(text)>>

struct Reserved
    : sor<TAO_PEGTL_KEYWORD("and"), TAO_PEGTL_KEYWORD("or"), TAO_PEGTL_KEYWORD("not"),
          TAO_PEGTL_KEYWORD("if"), TAO_PEGTL_KEYWORD("then"), TAO_PEGTL_KEYWORD("else"),
          TAO_PEGTL_KEYWORD("for"), TAO_PEGTL_KEYWORD("in"), TAO_PEGTL_KEYWORD("debounced"),
          TAO_PEGTL_KEYWORD("smoothed"), TAO_PEGTL_KEYWORD("followed"), TAO_PEGTL_KEYWORD("within"),
          TAO_PEGTL_KEYWORD("without"), TAO_PEGTL_KEYWORD("times"), TAO_PEGTL_KEYWORD("true"),
          TAO_PEGTL_KEYWORD("false"), TAO_PEGTL_KEYWORD("return"), TAO_PEGTL_KEYWORD("spread")> {};
struct Name : seq<not_at<Reserved>, identifier>, Kept {};
struct Quoted : seq<one<'"'>, star<sor<seq<one<'\\'>, one<'"', '\\'>>, not_one<'"', '\n', '\r'>>>,
                    sor<one<'"'>, NoQuote>>,
                Kept {};
struct Digits : seq<sor<seq<plus<digit>, opt<one<'.'>, plus<digit>>>, seq<one<'.'>, plus<digit>>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};
struct Unit : sor<TAO_PEGTL_KEYWORD("ms"), TAO_PEGTL_KEYWORD("s"), TAO_PEGTL_KEYWORD("min"),
                  TAO_PEGTL_KEYWORD("m"), TAO_PEGTL_KEYWORD("h")> {};
struct Number : seq<Digits, opt<star<blank>, Unit>>, Kept {};
struct Truth : sor<TAO_PEGTL_KEYWORD("true"), TAO_PEGTL_KEYWORD("false")>, Kept {};
struct Equals : seq<Token<one<'='>>, not_at<one<'='>>, Gap> {};

struct Whole;
struct Value : sor<Whole, NoValue> {};
struct Group : seq<Sign<'('>, Value, sor<Sign<')'>, NoClose>>, Kept {};
struct Call : seq<Name, star<blank>, Sign<'('>, list<Value, Sign<','>>, sor<Sign<')'>, NoClose>>, Kept {};
struct EquationWord
    : sor<TAO_PEGTL_KEYWORD("state"), TAO_PEGTL_KEYWORD("next"), TAO_PEGTL_KEYWORD("measure")> {};
// A name with = after it starts the next statement.
struct NextStatement : seq<opt<sor<TAO_PEGTL_KEYWORD("output"), TAO_PEGTL_KEYWORD("feature"),
                                   TAO_PEGTL_KEYWORD("param"), EquationWord>,
                               plus<blank>, at<Name>>,
                           Name, Gap, Equals> {};
struct Primary : sor<Spaced<Number>, Spaced<Truth>, Spaced<Quoted>, Group, Call,
                     seq<not_at<NextStatement>, Spaced<Name>>, NoValue> {};

struct Index : seq<Sign<'['>, Value, sor<Sign<']'>, NoCloseIndex>>, Kept {};
struct Smoothing : seq<WORD("smoothed"), Primary>, Kept {};
struct Postfixed : seq<Primary, star<sor<Index, Smoothing>>>, Kept {};
struct Signed : seq<star<Sign<'-'>>, Postfixed>, Kept {};
struct Product : list<Signed, sor<Sign<'*'>, Sign<'/'>>>, Kept {};
struct Sum : list<Product, sor<Sign<'+'>, Sign<'-'>>>, Kept {};
struct Comparison
    : seq<Sum, opt<sor<Sign<'<', '='>, Sign<'>', '='>, Sign<'=', '='>, Sign<'!', '='>, Sign<'<'>, Sign<'>'>>,
                   Sum>>,
      Kept {};

struct Within : seq<sor<WORD("within"), NoSequence>, Primary> {};
struct Timing
    : sor<seq<WORD("for"), Primary>, seq<WORD("debounced"), Primary>,
          seq<WORD("in"), sor<WORD("last"), NoSequence>, Primary>,
          seq<WORD("followed"), sor<WORD("by"), NoSequence>, Value, Within, opt<WORD("without"), Primary>>,
          seq<WORD("not"), WORD("preceded"), sor<WORD("by"), NoSequence>, Value, Within>,
          seq<Spaced<sor<Number, Name>>, WORD("times"), Within>>,
      Kept {};
struct Timed : seq<Comparison, star<Timing>>, Kept {};
struct Negated : seq<star<WORD("not")>, Timed>, Kept {};
struct Conjunction : list<Negated, WORD("and")>, Kept {};
struct Disjunction : list<Conjunction, WORD("or")>, Kept {};
// Rules that were written before this operator existed may use `implies` as a name.
struct Implication : list<Disjunction, seq<WORD("implies"), not_at<Equals>>>, Kept {};
struct Choice
    : seq<WORD("if"), Value, sor<WORD("then"), NoBranch>, Value, sor<WORD("else"), NoBranch>, Value>,
      Kept {};
struct Whole : sor<Choice, Implication> {};

struct Hole : one<'?'>, Kept {};
struct NewName : sor<Spaced<Name>, NoName> {};
struct Assigned : sor<Equals, NoEquals> {};
// These keywords may also be used as names.
#define OPENING(text) WORD(text), not_at<Equals>
struct Definition : seq<Spaced<Name>, Equals, Value>, Kept {};
struct Output : seq<OPENING("output"), sor<Spaced<Quoted>, NewName>, Assigned, sor<Spaced<Hole>, Value>>,
                Kept {};
struct Feature : seq<OPENING("feature"), NewName, Assigned, Value>, Kept {};
struct Equation : seq<Spaced<Token<EquationWord>>, not_at<Equals>, NewName, Assigned, Value>, Kept {};
struct Bound : sor<seq<opt<Sign<'-'>>, Spaced<Number>>, NoRange>, Kept {};
struct Param : seq<OPENING("param"), NewName, opt<Equals, Bound>, sor<WORD("in"), NoRange>, Bound,
                   sor<Sign<'.', '.'>, NoRange>, Bound>,
               Kept {};
struct Sizes : opt<Sign<'['>, Value, opt<Sign<','>, Value>, sor<Sign<']'>, NoCloseIndex>>, Kept {};
struct Weight : seq<OPENING("weight"), NewName, Sizes, Assigned, Value, opt<WORD("spread"), Value>>, Kept {};
struct Layer : seq<OPENING("layer"), NewName, sor<Sign<'('>, NoLayer>, list<NewName, Sign<','>>,
                   sor<Sign<')'>, NoLayer>, sor<Sign<'{'>, NoLayer>, star<sor<Weight, Definition>>,
                   sor<WORD("return"), NoLayer>, Value, sor<Sign<'}'>, NoLayer>>,
               Kept {};
struct File : seq<opt<utf8::bom>, Gap, star<sor<Output, Feature, Param, Layer, Equation, Definition>>,
                  sor<eof, NoStatement>> {};

template <class Rule>
struct Selector : std::is_base_of<Kept, Rule> {};
template <class Rule>
struct Action : nothing<Rule> {};
template <>
struct Action<Whole> : limit_depth<kMostNesting + 1> {};

#undef WANTED
#undef WORD
#undef OPENING

}  // namespace motesmith::rules::grammar
