#include "plan/kept_plan.h"

namespace rowrex {
namespace {

bool isSameType(Type a, Type b) { return a == b && a.fromBigInts() == b.fromBigInts(); }

/// Unlike in SQL, the two zeros differ.
bool isSameValue(Type type, Value a, Value b) {
  if (!a.isValid() || !b.isValid() || !type.isIndirect()) return a.state == b.state && a.cell == b.cell;
  if (type == Kind::Varchar) return a.text() == b.text();
  return std::ranges::equal(a.elements(), b.elements(),
                            [=](Value x, Value y) { return isSameValue(type.element(), x, y); });
}

std::string keyOf(const std::string& table, const std::string& column) {
  return table + '\xFF' + column;  // which no UTF-8 has
}

}  // namespace

KeptPlan::KeptPlan(Catalog& catalog, const std::function<std::unique_ptr<plan::Query>(Catalog&)>& bind)
    : catalog_(&catalog), query_(bind(*this)) {}

bool KeptPlan::isWorthKeeping() const {
  constexpr size_t kMostBytes = 1 << 16;
  // A subquery's rows are held in the plan.
  return query_->subqueries.empty() && !query_->builder.isVolatile() &&
         query_->builder.bytes() + nameBytes_ <= kMostBytes;
}

bool KeptPlan::refill(Catalog& catalog) {
  catalog_ = &catalog;
  for (const auto& check : checks_) {
    if (!check()) return false;
  }
  for (plan::Node& node : query_->nodes) {
    auto* scan = std::get_if<plan::Scan>(&node.op);
    if (scan == nullptr) continue;
    scan->rows = rows_[scan->table];
    for (plan::Scan::Read& read : scan->columns) read.column = columns_[keyOf(scan->table, read.name)];
  }
  return true;
}

void KeptPlan::dropColumns() {
  for (auto& [key, column] : columns_) column.reset();
  for (plan::Node& node : query_->nodes) {
    if (auto* scan = std::get_if<plan::Scan>(&node.op)) {
      for (plan::Scan::Read& read : scan->columns) read.column.reset();
    }
  }
}

std::vector<std::string> KeptPlan::tableNames(const std::string& wanted) {
  std::vector<std::string> names = catalog_->tableNames(wanted);
  checks_.emplace_back([this, wanted, names] { return catalog_->tableNames(wanted) == names; });
  return names;
}

Catalog::Shape KeptPlan::noteShape(const std::string& table, Shape (Catalog::*ask)(const std::string&)) {
  Shape shape = (catalog_->*ask)(table);
  for (const std::string& name : shape.columnNames) nameBytes_ += sizeof(std::string) + name.size();
  checks_.emplace_back([this, table, ask, shape] {
    const Shape other = (catalog_->*ask)(table);
    rows_[table] = other.rows;
    return other.columnNames == shape.columnNames && (other.rows == 0) == (shape.rows == 0) &&
           other.isOpen == shape.isOpen && other.isPartial == shape.isPartial;
  });
  return shape;
}

ColumnPtr KeptPlan::load(const std::string& table, const std::string& column) {
  ColumnPtr values = catalog_->load(table, column);
  checks_.emplace_back([this, table, column, type = values->type, &kept = columns_[keyOf(table, column)]] {
    kept = catalog_->load(table, column);
    return isSameType(kept->type, type);
  });
  return values;
}

std::vector<std::string> KeptPlan::parameterNames() {
  std::vector<std::string> names = catalog_->parameterNames();
  checks_.emplace_back([this, names] { return catalog_->parameterNames() == names; });
  return names;
}

ColumnPtr KeptPlan::parameter(const std::string& name) {
  ColumnPtr value = catalog_->parameter(name);
  checks_.emplace_back([this, name, value] {
    const ColumnPtr other = catalog_->parameter(name);
    return isSameType(other->type, value->type) && isSameValue(value->type, (*other)[0], (*value)[0]);
  });
  return value;
}

}  // namespace rowrex
