#pragma once

#include "boundary.h"
#include "core/host.h"

namespace rowrex::wasm {

/// Calls `call(callee, name, arguments)` in JavaScript.
class JsHost final : public Host {
 public:
  explicit JsHost(val call) : call_(std::move(call)) {}

  Value call(const Request& request, Arena& arena) override;

 private:
  val call_;
};

}  // namespace rowrex::wasm
