#pragma once

// Requests and answers for automata and traces. wasm/src/inspection.ts is the other half.

#include "boundary.h"
#include "inspect/trace.h"
#include "plan/catalog.h"

namespace rowrex::wasm {

AutomataRequest automataRequestOf(const val& request);
/// The partition's keys come as parameters.
TraceRequest traceRequestOf(const val& request, Catalog& catalog);

val exportTrace(Trace trace);

}  // namespace rowrex::wasm
