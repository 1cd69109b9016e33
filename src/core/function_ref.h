#pragma once

#include <concepts>

namespace rowrex {

template <class Signature>
class FunctionRef;

/// Points to a callable that outlives it, such as a lambda among a call's arguments. A std::function would add a class
/// to the module for each lambda.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Callable>
  FunctionRef(const Callable& callable [[clang::lifetimebound]])
      : callable_(&callable), call_([](const void* self, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(self))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace rowrex
