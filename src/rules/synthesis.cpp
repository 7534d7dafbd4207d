#include "rules/synthesis.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <deque>
#include <span>
#include <unordered_map>

#include "base/hash.h"

namespace motesmith::rules {
namespace {

constexpr std::array kMenuSeconds{0.05,  0.1,   0.2,   0.5,    1.0,    2.0,    3.0,   5.0,
                                  10.0,  15.0,  20.0,  30.0,   45.0,   60.0,   90.0,  120.0,
                                  180.0, 300.0, 600.0, 1200.0, 1800.0, 3600.0, 7200.0};
constexpr size_t kBeam = 400, kShortlist = 6;
constexpr int kMostRepeats = 4;
// Parts of a good rule may score nothing alone, so rules this short are always kept.
constexpr int kAlwaysKeptLength = 2;
// An exception only removes alarms, so it is tried on rules that already find this share of the events.
constexpr double kRecallForException = 0.7;
// A time's param spans this factor each way, which is about the distance to the neighbouring candidate times.
constexpr double kParamReach = 1.6;

struct Tree {
  // The format has {0} to {2} for the operands, {3} for the time, and {4} for the count.
  const char* form;
  std::array<const Tree*, 3> operands{};
  double seconds = 0;
  int times = 0;
  const Condition* condition = nullptr;
  int length = 1;
  Intervals intervals;
  EventCounts counts;

  double merit() const { return counts.f1() - kPriceOfLength * length; }
};

class Enumeration {
 public:
  explicit Enumeration(const SynthesisJob& job) : job_(job) {
    for (const double seconds : kMenuSeconds) {
      const double ticks = std::round(seconds / job.period_s);
      if (ticks >= 2 && ticks <= kLongestSynthesised) menu_.emplace_back(seconds, static_cast<int>(ticks));
    }
    for (const Condition& condition : job.conditions) offer({.condition = &condition}, condition.intervals);
    close_level();
    atoms_ = level_;
    for (int depth = 0; depth < job.depth; ++depth) {
      for (const Tree* tree : level_) grow(*tree);
      close_level();
    }
  }

  std::vector<Synthesised> best() const {
    std::vector<const Tree*> trees;
    for (const Tree& tree : kept_) trees.push_back(&tree);
    std::ranges::stable_sort(trees, std::greater(), &Tree::merit);
    std::vector<Synthesised> found;
    for (const Tree* tree : trees) {
      if (found.size() == kShortlist) break;
      Synthesised made{.length = tree->length, .f1 = tree->counts.f1()};
      made.rule = text_of(*tree, made);
      // A rule's times are tuned later, so the same rule with other times adds nothing.
      if (std::ranges::count(found, made.rule, &Synthesised::rule) == 0) found.push_back(std::move(made));
    }
    return found;
  }

 private:
  // Returns the tree's event counts, or empty counts if an earlier tree behaves the same.
  EventCounts offer(Tree tree, Intervals intervals) {
    for (const Tree* operand : tree.operands) tree.length += operand ? operand->length : 0;
    const auto [shortest, is_new] =
        lengths_.try_emplace(hash_bytes(std::as_bytes(std::span(intervals))), tree.length);
    if (intervals.empty() || (!is_new && shortest->second <= tree.length)) return {};
    shortest->second = tree.length;
    const EventCounts counts = tree.counts = match(intervals, job_.events);
    tree.intervals = std::move(intervals);
    entrants_.push_back(std::move(tree));
    if (entrants_.size() > thinned_size_ + 16 * kBeam) thin_out();
    return counts;
  }

  void thin_out() {
    const auto longer = std::stable_partition(entrants_.begin(), entrants_.end(), [](const Tree& tree) {
      return tree.length <= kAlwaysKeptLength;
    });
    std::stable_sort(longer, entrants_.end(),
                     [](const Tree& a, const Tree& b) { return a.merit() > b.merit(); });
    entrants_.resize(std::min(entrants_.size(), longer - entrants_.begin() + kBeam));
    thinned_size_ = entrants_.size();
  }

  void close_level() {
    thin_out();
    level_.clear();
    for (Tree& tree : entrants_) level_.push_back(&kept_.emplace_back(std::move(tree)));
    entrants_.clear();
  }

  void grow(const Tree& tree) {
    const Intervals& x = tree.intervals;
    offer({"not {0}", {&tree}}, complement(x, job_.recorded));
    for (const auto& [seconds, ticks] : menu_) {
      offer({"{0} for {3}", {&tree}, seconds}, held_for(x, ticks));
      offer({"{0} in last {3}", {&tree}, seconds}, in_last(x, ticks, job_.recorded));
      for (int times = 2; times <= kMostRepeats; ++times)
        offer({"{0} {4} times within {3}", {&tree}, seconds, times},
              times_within(x, times, ticks, job_.recorded));
    }
    for (const Tree* atom : atoms_) {
      offer({"{0} and {1}", {&tree, atom}}, both(x, atom->intervals));
      offer({"{0} or {1}", {&tree, atom}}, either(x, atom->intervals));
      add_sequences(tree, *atom);
      if (!tree.condition) add_sequences(*atom, tree);
    }
  }

  void add_sequences(const Tree& first, const Tree& second) {
    for (const auto& [seconds, ticks] : menu_) {
      offer({"{1} not preceded by {0} within {3}", {&first, &second}, seconds},
            in_order(first.intervals, second.intervals, {}, ticks, false));
      const EventCounts plain = offer({"{0} followed by {1} within {3}", {&first, &second}, seconds},
                                      in_order(first.intervals, second.intervals, {}, ticks, true));
      if (plain.hits < kRecallForException * static_cast<double>(job_.events.size()) ||
          plain.false_alarms == 0)
        continue;
      for (const Tree* breaker : atoms_) {
        offer({"{0} followed by {1} within {3} without {2}", {&first, &second, breaker}, seconds},
              in_order(first.intervals, second.intervals, breaker->intervals, ticks, true));
      }
    }
  }

  std::string text_of(const Tree& tree, Synthesised& made) const {
    if (tree.condition) return made.conditions.emplace_back(tree.condition->name);
    std::array<std::string, 3> operands;
    for (size_t i = 0; i < operands.size() && tree.operands[i]; ++i) {
      operands[i] = text_of(*tree.operands[i], made);
      if (!tree.operands[i]->condition) operands[i] = "(" + operands[i] + ")";
    }
    const std::string time = fmt::format("{}{}", job_.prefix, std::ranges::count(made.params, '\n') + 1);
    if (tree.seconds > 0) {
      const auto bound = [](double seconds) { return std::stod(fmt::format("{:.2g}", seconds)); };
      made.params += fmt::format("param {} = {:g}s in {:g}s..{:g}s\n", time, tree.seconds,
                                 bound(tree.seconds / kParamReach), bound(tree.seconds * kParamReach));
    }
    return fmt::format(fmt::runtime(tree.form), operands[0], operands[1], operands[2], time, tree.times);
  }

  const SynthesisJob& job_;
  std::vector<std::pair<double, int>> menu_;
  std::deque<Tree> kept_;
  std::vector<Tree> entrants_;
  size_t thinned_size_ = 0;
  std::vector<const Tree*> atoms_, level_;
  std::unordered_map<uint64_t, int> lengths_;  // This is the length of the shortest tree with each behaviour.
};

}  // namespace

std::vector<Synthesised> synthesise(const SynthesisJob& job) { return Enumeration(job).best(); }

}  // namespace motesmith::rules
