#pragma once

#include <string>
#include <vector>

namespace motesmith {

struct ReportPage {
  std::string subject, headline;
  std::string answer;                                         // HTML, below the headline
  std::vector<std::pair<std::string, std::string>> sections;  // titles and HTML; an empty one is left out
};

// One page with nothing to fetch.
std::string html_report(const ReportPage& page);

}  // namespace motesmith
