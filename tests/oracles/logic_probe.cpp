// Reads {"rules", "observations"} and prints, for each observation, its symptoms and every head's
// probability.
#include <iostream>

#include "search/strategies/symptoms.h"
#include "study/record_json.h"

int main() try {
  using namespace motesmith;
  const nlohmann::json request = nlohmann::json::parse(std::cin);
  const LogicProgram program(parse_clauses({"rules", request.at("rules")}), facts_about({}));
  nlohmann::json answers;
  for (const nlohmann::json& given : request.at("observations")) {
    const Observation observation{
        .usage = given.at("usage"), .curves = given.at("curves"), .number = given.at("number")};
    Measures chances;
    for (const Clause& clause : program.clauses())
      chances[clause.head.text()] = program.probability(clause.head, facts_about(observation));
    answers.push_back({{"symptoms", symptoms_of(observation)}, {"chances", chances}});
  }
  std::cout << answers;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
