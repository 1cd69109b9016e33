#include "syntax/tree_nodes.h"

#include <cmath>
#include <utility>

#include "core/deadline.h"

namespace rowrex {
namespace {

using Batches = std::list<antlr4::tree::ParseTreeTracker>;

Batches& leftOver() {
  static Batches& batches = *new Batches;
  return batches;
}

void freeLast(Batches& batches) {
  batches.back().reset();
  batches.pop_back();
}

}  // namespace

TreeNodes::~TreeNodes() {
  constexpr double kMostMsLate = 20;
  if (std::isinf(Deadline::millisecondsLeft())) batches_.splice(batches_.end(), leftOver());
  while (!batches_.empty() && Deadline::millisecondsLeft() > -kMostMsLate) freeLast(batches_);
  leftOver().splice(leftOver().end(), batches_);
}

void TreeNodes::collect() {
  std::swap(batches_.emplace_back(), parser_.getTreeTracker());
  if (!leftOver().empty()) freeLast(leftOver());
}

}  // namespace rowrex
