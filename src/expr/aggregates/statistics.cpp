// Spread, correlation and other means. Welford's method sums the squares of distances from the running mean, so large
// values that lie close together do not cancel out.
#include <cmath>

#include "expr/aggregates/fold.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  /// Returns the value's distance from the mean before it.
  double add(double value) {
    const double distance = value - mean;
    mean += distance / ++count;
    squares += distance * (value - mean);
    return distance;
  }
};

struct PairMoments {
  Moments y;
  Moments x;
  double products = 0;
};

/// `kLost` is the degrees of freedom that estimating the mean costs: 1 for a sample, 0 for a population.
template <int kLost>
Value perRow(double total, double count) {
  return count > kLost ? Value::ofReal(total / (count - kLost)) : Value();
}

Value ifFinite(double value) { return std::isfinite(value) ? Value::ofReal(value) : Value(); }

template <int kLost>
Value variance(const Moments& moments) {
  return perRow<kLost>(moments.squares, moments.count);
}

template <int kLost>
Value deviation(const Moments& moments) {
  const Value squared = variance<kLost>(moments);
  return squared.isNull() ? squared : Value::ofReal(std::sqrt(squared.real()));
}

template <int kLost>
Value covariance(const PairMoments& pairs) {
  return perRow<kLost>(pairs.products, pairs.x.count);
}

Value correlation(const PairMoments& pairs) {
  return ifFinite(pairs.products / std::sqrt(pairs.x.squares) / std::sqrt(pairs.y.squares));
}

Value slope(const PairMoments& pairs) { return ifFinite(pairs.products / pairs.x.squares); }
Value intercept(const PairMoments& pairs) {
  return ifFinite(pairs.y.mean - pairs.products / pairs.x.squares * pairs.x.mean);
}

struct OfValues : Moments {
  void add(const AggregateCall& /*call*/, Value value) { Moments::add(value.real()); }
};

struct OfPairs : PairMoments {
  void add(const AggregateCall& /*call*/, Value first, Value second) {
    y.add(first.real());
    products += x.add(second.real()) * (first.real() - y.mean);
  }
};

template <class Fold, auto kFinish>
struct Statistic : Fold {
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const { return kFinish(*this); }
};

struct GeometricMean {
  double logarithms = 0;
  double count = 0;

  void add(const AggregateCall& /*call*/, Value value) {
    logarithms += std::log(value.real());
    ++count;
  }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const {
    return count > 0 ? Value::ofReal(std::exp(logarithms / count)) : Value();
  }
};

struct HarmonicMean {
  double reciprocals = 0;
  double count = 0;

  void add(const AggregateCall& /*call*/, Value value) {
    reciprocals += 1 / (value.real() + 0.0);  // the two zeros must not cancel as infinities
    ++count;
  }
  Value result(const AggregateCall& /*call*/, Arena& /*arena*/) const {
    return count > 0 ? Value::ofReal(count / reciprocals) : Value();
  }
};

template <auto kFinish>
constexpr AccumulatorFactory kOfValues = Folding<Statistic<OfValues, kFinish>>::make;
template <auto kFinish>
constexpr AccumulatorFactory kOfPairs = Folding<Statistic<OfPairs, kFinish>, 2>::make;

constexpr auto kAggregates = std::to_array<Function>({
    aggregate("var_samp(value: double) -> double", "The variance of a sample, which is NULL for one value.",
              kOfValues<variance<1>>),
    aggregate("var_pop(value: double) -> double", "The variance of a population.", kOfValues<variance<0>>),
    aggregate("stddev_samp(value: double) -> double",
              "The standard deviation of a sample, which is NULL for one value.", kOfValues<deviation<1>>),
    aggregate("stddev_pop(value: double) -> double", "The standard deviation of a population.",
              kOfValues<deviation<0>>),
    aggregate("covar_samp(y: double, x: double) -> double", "The covariance of a sample.", kOfPairs<covariance<1>>),
    aggregate("covar_pop(y: double, x: double) -> double", "The covariance of a population.", kOfPairs<covariance<0>>),
    aggregate("corr(y: double, x: double) -> double", "Pearson's correlation, or NULL if either side is constant.",
              kOfPairs<correlation>),
    aggregate("regr_slope(y: double, x: double) -> double",
              "The slope of the least-squares line, or NULL if `x` is constant.", kOfPairs<slope>),
    aggregate("regr_intercept(y: double, x: double) -> double", "The least-squares line's `y` where `x` is 0.",
              kOfPairs<intercept>),
    aggregate("geometric_mean(value: double) -> double", "The nth root of the product of n values.",
              Folding<GeometricMean>::make),
    aggregate("harmonic_mean(value: double) -> double", "The reciprocal of the mean of the reciprocals.",
              Folding<HarmonicMean>::make),
});

constexpr auto kAliases = std::to_array<Alias>(
    {{"variance", "var_samp"}, {"variance_samp", "var_samp"}, {"variance_pop", "var_pop"}, {"stddev", "stddev_samp"}});

}  // namespace

void addStatisticalAggregates(Registry& registry) { registry.add("Statistical aggregates", kAggregates, kAliases); }

}  // namespace rowrex
