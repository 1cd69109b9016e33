#pragma once

#include <functional>
#include <map>

#include "plan/catalog.h"
#include "plan/plan.h"

namespace rowrex {

/// A plan that may serve many runs, since binding takes longer than a small query does. All that the binder knows of
/// the data, it has asked the catalog. So the plan holds for as long as the same questions get the same answers.
class KeptPlan final : private Catalog {
 public:
  KeptPlan(Catalog& catalog, const std::function<std::unique_ptr<plan::Query>(Catalog&)>& bind);

  const plan::Query& query() const { return *query_; }
  /// Whether the plan follows from the catalog's answers alone, and is small.
  bool isWorthKeeping() const;
  /// Gives the plan the columns of another run. False if it does not hold for that.
  bool refill(Catalog& catalog);
  void dropColumns();

 private:
  std::vector<std::string> tableNames(const std::string& wanted) override;
  Shape shapeOf(const std::string& table) override { return noteShape(table, &Catalog::shapeOf); }
  Shape glanceAt(const std::string& table) override { return noteShape(table, &Catalog::glanceAt); }
  ColumnPtr load(const std::string& table, const std::string& column) override;
  std::vector<std::string> parameterNames() override;
  ColumnPtr parameter(const std::string& name) override;
  Shape noteShape(const std::string& table, Shape (Catalog::*ask)(const std::string&));

  /// Of the current run.
  Catalog* catalog_;
  /// Of the column names that the checks hold.
  size_t nameBytes_ = 0;
  std::map<std::string, uint32_t> rows_;
  std::map<std::string, ColumnPtr> columns_;
  /// Each asks a question again, and says whether the answer is the same.
  std::vector<std::function<bool()>> checks_;
  std::unique_ptr<plan::Query> query_;
};

}  // namespace rowrex
