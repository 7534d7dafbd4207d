#include "base/half_float.h"

#include <Eigen/Core>

namespace motesmith {

float half_to_float(uint16_t bits) { return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits)); }

}  // namespace motesmith
