#include "plan/stream_plan.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex {
namespace {

[[noreturn]] void refuse(std::string_view feature) {
  unsupported(concat(feature, " in a stream"), {},
              "a stream takes one table and one pattern, with filters and computed columns around it");
}

std::string_view nameOf(const plan::Node& node) {
  if (std::holds_alternative<plan::Union>(node.op))
    return node.inputs.empty() ? "VALUES, or a query without a table," : "UNION, or reading a row twice,";
  if (std::holds_alternative<plan::Aggregate>(node.op)) return "GROUP BY, or an aggregate outside the pattern,";
  if (std::holds_alternative<plan::Distinct>(node.op)) return "DISTINCT";
  if (std::holds_alternative<plan::Window>(node.op)) return "a window function";
  if (std::holds_alternative<plan::Join>(node.op)) return "JOIN";
  if (std::holds_alternative<plan::Sort>(node.op)) return "ORDER BY or SORT outside the pattern";
  if (std::holds_alternative<plan::Limit>(node.op)) return "LIMIT or OFFSET";
  return "a second MATCH_RECOGNIZE or MATCH";
}

}  // namespace

StreamPlan::StreamPlan(const plan::Query& query) {
  if (!query.subqueries.empty()) refuse("a subquery that gives a value");
  const plan::Node* node = query.root;
  for (; (scan = std::get_if<plan::Scan>(&node->op)) == nullptr; node = node->inputs[0]) {
    if (std::holds_alternative<plan::Filter>(node->op) || std::holds_alternative<plan::Project>(node->op)) {
      before.push_back(node);
    } else if (recognize == nullptr && std::holds_alternative<plan::Recognize>(node->op)) {
      recognize = &std::get<plan::Recognize>(node->op);
      after = std::exchange(before, {});
    } else {
      refuse(nameOf(*node));
    }
  }
  std::ranges::reverse(before);
  std::ranges::reverse(after);
}

}  // namespace rowrex
