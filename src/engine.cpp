#include "engine.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/deadline.h"
#include "core/excerpt.h"
#include "core/text.h"
#include "explain.h"
#include "expr/clock.h"
#include "plan/binder.h"
#include "plan/fixed_distances.h"
#include "plan/kept_plan.h"
#include "plan/pushdown.h"
#include "plan/special_calls.h"
#include "refresh_json.h"

namespace rowrex {
namespace {

constexpr size_t kMostCachedQueries = 256;
constexpr size_t kMostCachedBytes = size_t{32} << 20;

/// For a run over whole tables. Streams and traces keep the conditions as they were written.
std::unique_ptr<plan::Query> optimised(std::unique_ptr<plan::Query> query) {
  useFixedDistances(*query);
  return query;
}

}  // namespace

std::shared_ptr<const ast::Query> Engine::compile(const QueryText& text) { return cached(text).parsed.query; }

Engine::Cached& Engine::cached(const QueryText& text) {
  if (const auto found = std::ranges::find(cache_, text, &Cached::text); found != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, found);
    return *found;
  }
  cache_.push_front({text, parse(text, host_)});
  cachedBytes_ += cache_.front().parsed.bytes;
  while (cache_.size() > kMostCachedQueries || (cachedBytes_ > kMostCachedBytes && cache_.size() > 1)) {
    cachedBytes_ -= cache_.back().parsed.bytes;
    cache_.pop_back();
  }
  return cache_.front();
}

QueryResult Engine::run(const QueryText& text, Catalog& catalog, RunOptions options) {
  const Deadline deadline(options.timeoutMs);
  RunContext context(host_, std::move(options));
  Cached& entry = cached(text);
  const auto query = entry.parsed.query;
  std::shared_ptr<KeptPlan> plan = std::move(entry.plan);
  if (!plan || !plan->refill(catalog)) {
    plan = std::make_shared<KeptPlan>(catalog, [&](Catalog& asked) { return optimised(bind(*query, asked, context)); });
    if (!plan->isWorthKeeping()) return execute(plan->query(), context);
  }
  QueryResult result = execute(plan->query(), context);
  plan->dropColumns();
  // Unless a callback has run other queries meanwhile.
  if (cache_.front().parsed.query == query) cache_.front().plan = std::move(plan);
  return result;
}

std::unique_ptr<plan::Query> Engine::bind(const ast::Query& query, Catalog& catalog, RunContext& context) const {
  auto bound = bindStatement(query, catalog, userFunctions_.registry(), context.host(), context.now());
  addPartitionFilters(*bound);
  return bound;
}

nlohmann::json Engine::explain(const QueryText& text, Catalog& catalog, RunOptions options) {
  const Deadline deadline(options.timeoutMs);
  RunContext context(host_, std::move(options));
  const auto query = compile(text);
  nlohmann::json explanation = explanationOf(*optimised(bind(*query, catalog, context)), text.text);
  explanation["readsClock"] = false;
  try {
    bindStatement(*query, catalog, userFunctions_.registry(), context.host(), kNoClock);
  } catch (const Error&) {
    explanation["readsClock"] = true;  // all else has just been bound without error
  }
  return explanation;
}

std::string Engine::translate(const QueryText& text, Catalog& catalog, RunOptions options, trino::IsFlat isFlat) {
  const std::optional<int64_t> now = options.now;
  const Deadline deadline(options.timeoutMs);
  RunContext context(host_, std::move(options));
  return trino::translate(*compile(text), catalog, userFunctions_.registry(), context.host(),
                          {now, text.timeColumn, std::move(isFlat)});
}

nlohmann::json Engine::planRefresh(const QueryText& text, Catalog& catalog) {
  const auto query = compile(text);
  return rangesOf(Refresh(text, *query, catalog, userFunctions_.registry(), host_), catalog, host_);
}

Trace Engine::trace(const QueryText& text, Catalog& catalog, RunOptions options, const TraceRequest& request) {
  const Deadline deadline(options.timeoutMs);
  RunContext context(host_, std::move(options));
  const auto query = compile(text);
  return traceOf({text.text, *query, *bind(*query, catalog, context)}, request, context);
}

std::optional<SearchedRows> Engine::partitions(const QueryText& text, Catalog& catalog, RunOptions options) {
  const Deadline deadline(options.timeoutMs);
  RunContext context(host_, std::move(options));
  const auto query = compile(text);
  return searchedRowsOf(*bind(*query, catalog, context), context);
}

void Engine::defineFunction(const UserFunction& function) {
  if (function.name == "count" || isContextualFunction(function.name)) {
    inputError("invalid_function", concat("`", function.name, "` has a meaning of its own in patterns or windows"),
               "choose another name");
  }
  userFunctions_.define(function);
  for (Cached& entry : cache_) entry.plan.reset();
}

nlohmann::json describe(const Diagnostic& diagnostic, std::string_view queryText) {
  nlohmann::json result{{"code", diagnostic.code}, {"message", diagnostic.message}};
  if (!diagnostic.suggestion.empty()) result["suggestion"] = diagnostic.suggestion;
  if (!diagnostic.span.known()) return result;
  const Excerpt excerpt = excerptOf(queryText, diagnostic.span);
  result["line"] = excerpt.line;
  result["column"] = excerpt.column;
  result["span"] = {{"start", excerpt.utf16Begin}, {"end", excerpt.utf16End}};
  result["excerpt"] = excerpt.text;
  return result;
}

nlohmann::json describe(const Error& error, std::string_view queryText) {
  static constexpr std::array kPhases{"compile", "input", "runtime", "limit"};
  nlohmann::json result = describe(error.diagnostic, queryText);
  result["phase"] = kPhases[static_cast<size_t>(error.phase)];
  if (error.cause >= 0) result["cause"] = error.cause;
  return result;
}

}  // namespace rowrex
