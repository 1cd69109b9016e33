#pragma once

#include <map>

#include "pattern/determinize.h"

namespace rowrex {

/// What all determinising has in common: a queue of the states that have been met, and a limit.
class DfaBuilder {
 public:
  /// All that tells one state from another.
  struct Key {
    auto operator<=>(const Key&) const = default;

    StateIds members;
    bool accepting = false;
    /// Whatever else does.
    bool mark = false;
  };

  explicit DfaBuilder(size_t mostStates);

  /// Has `expand` add the transitions of each state in turn, breadth first. It is left by an exception at the limit.
  Dfa explore(Key start, StateIds move, const std::function<void(const Key&)>& expand);
  void add(Guard guard, Key target, Dfa::Step step);
  /// A unit is about one member of a set.
  void spend(size_t work);
  bool isAtStart() const { return current_ == 0; }

 private:
  StateId intern(Key key);

  Dfa dfa_;
  std::map<Key, StateId> ids_;
  std::vector<const Key*> keys_;
  StateId current_ = 0;
  size_t mostStates_;
  size_t workLeft_;
};

/// Goes through the ways that a row's conditions can fall, telling apart only those that are asked about.
class Cases {
 public:
  /// In the current case.
  bool holds(VariableId variable);
  Guard guard() const;
  /// Returns false after the last. The same questions must follow the same answers.
  bool next();

 private:
  std::vector<VariableId> asked_;
  std::map<VariableId, bool> answers_;
};

}  // namespace rowrex
