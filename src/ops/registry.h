#pragma once

#include <span>
#include <string_view>

#include "graph/op.h"

// A line here declares an op's object, lets stored programs name the op, and enrols it in the tests of
// tests/ops, which then ask for a sample of it.
#define MOTESMITH_EACH_OP(OP) \
  OP(kInput)                  \
  OP(kConstant)               \
  OP(kParameter)              \
  OP(kVariable)               \
  OP(kAssign)                 \
  OP(kHold)                   \
  OP(kScan)                   \
  OP(kReshape)                \
  OP(kSliceRows)              \
  OP(kConcat)                 \
  OP(kTranspose)              \
  OP(kRearrange)              \
  OP(kRearrangeGradient)      \
  OP(kPad)                    \
  OP(kAdd)                    \
  OP(kSubtract)               \
  OP(kMultiply)               \
  OP(kReluGradient)           \
  OP(kDropout)                \
  OP(kClamp)                  \
  OP(kLookup)                 \
  OP(kLogistic)               \
  OP(kTanh)                   \
  OP(kInverseRoot)            \
  OP(kMoments)                \
  OP(kBatchNorm)              \
  OP(kBatchNormGradientMeans) \
  OP(kBatchNormGradient)      \
  OP(kLayerNorm)              \
  OP(kLayerNormGradient)      \
  OP(kFastCell)               \
  OP(kCellTrace)              \
  OP(kCellDeltas)             \
  OP(kFastCellInt8)           \
  OP(kCloseness)              \
  OP(kSquaredError)           \
  OP(kRounded)                \
  OP(kConv)                   \
  OP(kDepthwise)              \
  OP(kDense)                  \
  OP(kConvInputGradient)      \
  OP(kConvWeightGradient)     \
  OP(kMaxPool)                \
  OP(kMaxPoolGradient)        \
  OP(kAveragePool)            \
  OP(kMean)                   \
  OP(kSumRows)                \
  OP(kRepeatRows)             \
  OP(kSoftmax)                \
  OP(kSoftmaxInt8)            \
  OP(kCrossEntropy)           \
  OP(kCrossEntropyGradient)   \
  OP(kQuantize)               \
  OP(kDequantize)             \
  OP(kRelabel)                \
  OP(kClean)                  \
  OP(kFromCounts)             \
  OP(kToCounts)               \
  OP(kFromDoubles)            \
  OP(kCompress)               \
  OP(kCompand)                \
  OP(kStandardize)            \
  OP(kFixedSignal)            \
  OP(kCompressFixed)          \
  OP(kQuantizeFixed)          \
  OP(kMagnitude)              \
  OP(kMinimum)                \
  OP(kMaximum)                \
  OP(kVariance)               \
  OP(kMeanDeviation)          \
  OP(kMeanChange)             \
  OP(kEnergy)                 \
  OP(kEntropy)                \
  OP(kZeroCrossings)          \
  OP(kStandardMoment)         \
  OP(kAutocorrelation)        \
  OP(kCorrelation)            \
  OP(kQuartiles)              \
  OP(kSpectrum)               \
  OP(kSpectrumGradient)       \
  OP(kBandSums)               \
  OP(kMaxPower)               \
  OP(kFundamental)            \
  OP(kCentroid)               \
  OP(kSummary)                \
  OP(kPeriodogram)            \
  OP(kRandomKernels)          \
  OP(kRunningKernels)         \
  OP(kByAngle)                \
  OP(kAttitude)               \
  OP(kLevel)                  \
  OP(kBiquads)                \
  OP(kBiquadsFixed)           \
  OP(kLogBands)               \
  OP(kLogBandsFixed)          \
  OP(kLogBandsPacked)         \
  OP(kCepstrum)               \
  OP(kCepstrumFixed)          \
  OP(kTrees)                  \
  OP(kAbsolute)               \
  OP(kSquareRoot)             \
  OP(kExponential)            \
  OP(kSoftplus)               \
  OP(kLogarithm)              \
  OP(kSine)                   \
  OP(kDivide)                 \
  OP(kCompare)                \
  OP(kSelect)                 \
  OP(kOneHot)                 \
  OP(kQuoted)                 \
  OP(kHeldFor)                \
  OP(kInLast)                 \
  OP(kDebounced)              \
  OP(kSmoothed)               \
  OP(kPrevious)               \
  OP(kTotal)                  \
  OP(kInOrder)                \
  OP(kTimesWithin)            \
  OP(kTicks)                  \
  OP(kSmoothingShare)         \
  OP(kLearnNormal)            \
  OP(kCalibratedScore)        \
  OP(kOwnCall)                \
  OP(kOwnStep)                \
  OP(kPath)                   \
  OP(kDecode)                 \
  OP(kKalmanPredict)          \
  OP(kKalmanUpdate)           \
  OP(kKalmanReport)           \
  OP(kTrack)                  \
  OP(kReportTracks)           \
  OP(kPeaks)                  \
  OP(kSuppress)               \
  OP(kLooks)                  \
  OP(kBackground)             \
  OP(kForeground)             \
  OP(kBlobs)                  \
  OP(kInside)                 \
  OP(kCrossings)              \
  OP(kStackFrames)

namespace motesmith::ops {

#define MOTESMITH_DECLARE_OP(op) extern const Op op;
MOTESMITH_EACH_OP(MOTESMITH_DECLARE_OP)
#undef MOTESMITH_DECLARE_OP

}  // namespace motesmith::ops

namespace motesmith {

std::span<const Op* const> all_ops();

// Looks up an op by the name that stored programs use. Returns null if the name is unknown.
const Op* find_op(std::string_view name);

}  // namespace motesmith
