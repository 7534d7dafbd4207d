// Searches from a program of your own. Usage: search_example TASK RUN
#include <motesmith/motesmith.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: search_example TASK RUN\n";
    return 2;
  }
  motesmith::api::SearchOptions options;
  options.source = argv[1];
  options.out = argv[2];
  options.trials = 4;
  options.on_progress = [](const motesmith::api::Progress& progress) {
    for (const std::string& line : progress.trials) std::cerr << line << '\n';
    return true;  // false would end the search early
  };
  std::cout << motesmith::api::search(options).json << '\n';
} catch (const motesmith::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
} catch (const motesmith::NothingFits& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
