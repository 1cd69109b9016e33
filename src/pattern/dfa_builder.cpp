// A DFA can have exponentially many states, as `(A | B)* A (A | B){20}` does, and one that reads sets of conditions can
// have exponentially many transitions from each. So states are met breadth first, and all work counts against a limit.
// What has been built by then is a true piece of the DFA.
#include "pattern/dfa_builder.h"

namespace rowrex {
namespace {

constexpr size_t kLeastWork = 100'000;
constexpr size_t kWorkOfState = 500;
constexpr size_t kWorkOfTransition = 60;

struct OutOfRoom : std::exception {};

}  // namespace

DfaBuilder::DfaBuilder(size_t mostStates)
    : mostStates_(mostStates), workLeft_(kLeastWork + mostStates * kWorkOfState) {}

Dfa DfaBuilder::explore(Key start, StateIds move, const std::function<void(const Key&)>& expand) {
  intern(std::move(start));
  dfa_.steps.push_back({.move = std::move(move), .isNew = true});
  try {
    for (; current_ < keys_.size(); ++current_) expand(*keys_[current_]);
  } catch (const OutOfRoom&) {
    for (; current_ < keys_.size(); ++current_) dfa_.graph.states[current_].isOpen = true;
  }
  return std::move(dfa_);
}

void DfaBuilder::add(Guard guard, Key target, Dfa::Step step) {
  spend(kWorkOfTransition + (guard.whenTrue.size() + guard.whenFalse.size()) * 4 + target.members.size() +
        step.move.size() + step.dropped.size());
  const size_t known = keys_.size();
  const StateId to = intern(std::move(target));
  step.isNew = to == known;
  dfa_.graph.connect(current_, to, std::move(guard));
  dfa_.steps.push_back(std::move(step));
}

void DfaBuilder::spend(size_t work) {
  if (work > workLeft_) throw OutOfRoom();
  workLeft_ -= work;
}

StateId DfaBuilder::intern(Key key) {
  if (const auto known = ids_.find(key); known != ids_.end()) return known->second;
  if (keys_.size() == mostStates_) throw OutOfRoom();
  dfa_.graph.states.push_back({.accepting = key.accepting, .members = key.members});
  keys_.push_back(&ids_.emplace(std::move(key), keys_.size()).first->first);
  return keys_.size() - 1;
}

bool Cases::holds(VariableId variable) {
  const auto [answer, isNew] = answers_.try_emplace(variable, true);
  if (isNew) asked_.push_back(variable);
  return answer->second;
}

Guard Cases::guard() const {
  Guard guard{Guard::Kind::Row};
  for (const auto& [variable, answer] : answers_) (answer ? guard.whenTrue : guard.whenFalse).push_back(variable);
  return guard;
}

bool Cases::next() {
  for (; !asked_.empty(); asked_.pop_back()) {
    if (std::exchange(answers_[asked_.back()], false)) return true;
    answers_.erase(asked_.back());
  }
  return false;
}

}  // namespace rowrex
