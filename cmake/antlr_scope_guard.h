#pragma once

// Included before ANTLR's sources and the generated ones. Each rule of a parser guards its exit with `finally`, which
// takes a std::function, and so costs a class with a table of virtual functions. This overload is the better match.

namespace antlrcpp {

template <class Action>
auto finally(Action action) {
  struct Guard {
    Action action;
    ~Guard() { action(); }
  };
  return Guard{action};
}

}  // namespace antlrcpp
