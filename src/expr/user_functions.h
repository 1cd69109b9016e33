#pragma once

#include "expr/registry.h"

namespace rowrex {

struct UserFunction {
  /// In lower case.
  std::string name;
  /// Names of types, or "any".
  std::vector<std::string> argumentTypes;
  std::string resultType;
  bool isAggregate = false;
  bool takesNulls = false;
};

/// Functions and aggregates whose bodies are in the host.
class UserFunctions {
 public:
  /// Replaces any function of that name.
  void define(const UserFunction& function);
  const Registry& registry() const { return registry_; }

 private:
  struct Definition {
    std::string signature;
    Function function;
  };

  /// Old definitions stay, because a query may be running on them.
  std::deque<Definition> definitions_;
  Registry registry_;
};

}  // namespace rowrex
