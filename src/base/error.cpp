#include "base/error.h"

#include "base/text.h"

namespace motesmith {

InputError::InputError(const std::string& place, const std::string& cause, const std::string& remedy)
    : std::runtime_error(printable(place) + printable_lines(": " + cause + "\n  " + remedy)) {}

NothingFits::NothingFits(const std::string& message) : std::runtime_error(printable_lines(message)) {}

}  // namespace motesmith
