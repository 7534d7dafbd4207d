#pragma once

#include <set>

#include "search/sampler.h"
#include "search/strategy.h"

namespace motesmith {

// Proposes the starting points, and then random ones. It also keeps Strategy's contract, and repairs or
// filters proposals that are over a limit, so a subclass need only override `learn` and `propose`.
class RandomStrategy : public Strategy {
 public:
  RandomStrategy(Space space, const StrategyOptions& options);
  RandomStrategy(const RandomStrategy&) = delete;
  RandomStrategy& operator=(const RandomStrategy&) = delete;

  void tell(Observation observation) final;
  std::optional<Proposal> ask(int number, std::span<const Point> pending) final;

 protected:
  // The observation holds only finite numbers.
  virtual void learn(const Observation&) {}
  // Returns a point for which is_new is true, or nothing to ask for a random one.
  virtual std::optional<Proposal> propose(std::span<const Point>, Random&) { return std::nullopt; }

  bool is_new(const Point& point, std::span<const Point> pending) const;
  // Calls `make` a limited number of times, and returns the first new point.
  std::optional<Proposal> first_new(std::span<const Point> pending, const std::function<Point()>& make) const;
  // Returns a random new point, or nothing if the sampler has none left.
  std::optional<Proposal> any_new(const Sampler& sampler, std::span<const Point> pending,
                                  Random& random) const;
  // If limits are penalised, this moves them out of the usage and into the score.
  Observation penalised(Observation observation) const;

  const Space& space() const { return space_; }
  const Sampler& sampler() const { return sampler_; }
  const StrategyOptions& options() const { return options_; }
  const std::vector<Observation>& history() const { return history_; }

 private:
  void start_from_earlier_leaders();
  std::optional<Point> next_start(std::span<const Point> pending);
  std::optional<Proposal> unscreened(std::span<const Point> pending, Random& random);
  std::optional<Proposal> screened(std::span<const Point> pending, Random& random);
  Point shrunk(const Point& point);
  bool fits(const Point& point);

  Space space_;
  Sampler sampler_;
  StrategyOptions options_;
  std::vector<Point> starts_;
  size_t listed_starts_ = 0;  // So many of the options' starts have been taken into `starts_`.
  std::vector<Observation> history_;
  std::set<Point> told_;
  std::map<Point, bool> known_fits_;
};

struct StrategyKind {
  std::string_view name;
  std::unique_ptr<Strategy> (*make)(Space space, const StrategyOptions& options);
  StrategyTraits traits;
};

template <class Kind>
std::unique_ptr<Strategy> make_as(Space space, const StrategyOptions& options) {
  return std::make_unique<Kind>(std::move(space), options);
}

}  // namespace motesmith
