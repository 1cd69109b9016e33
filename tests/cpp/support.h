#pragma once

#include <map>
#include <optional>

#include "core/text.h"
#include "engine.h"

namespace rowrex::test {

/// Knows ASCII case, and no other function.
class PlainHost final : public Host {
 public:
  Value call(const Request& request, Arena& arena) override {
    if (request.function != "lower" && request.function != "upper")
      return Value::ofFailure(Error(Phase::Runtime, {"function_failed", "this host lacks it", request.span}), arena);
    const std::string_view text = request.arguments[0].text();
    return Value::ofText(request.function == "lower" ? asciiLower(text) : asciiUpper(text), arena);
  }
};

/// One table, `t`.
class OneTable final : public Catalog {
 public:
  OneTable& with(const std::string& name, Column column) {
    shape_.rows = column.size();
    shape_.columnNames.push_back(name);
    columns_[name] = share(std::move(column));
    return *this;
  }

  std::vector<std::string> tableNames(const std::string& /*wanted*/) override { return {"t"}; }
  Shape shapeOf(const std::string& /*table*/) override { return shape_; }
  ColumnPtr load(const std::string& /*table*/, const std::string& column) override { return columns_.at(column); }
  std::vector<std::string> parameterNames() override { return {}; }
  ColumnPtr parameter(const std::string& /*name*/) override { return nullptr; }

 private:
  Shape shape_;
  std::map<std::string, ColumnPtr> columns_;
};

template <class Integers>
Column integers(const Integers& values) {
  ColumnBuilder builder(Kind::Bigint);
  for (const auto& value : values) {
    const std::optional<int64_t> integer = value;
    builder.append(integer ? Value::ofInteger(*integer) : Value());
  }
  return builder.finish();
}

/// Each row as its values with commas between them.
inline std::vector<std::string> rowsOf(const QueryResult& result) {
  std::vector<std::string> rows;
  for (RowId row = 0; row < result.rows; ++row) {
    std::vector<std::string> cells;
    for (const NamedColumn& column : result.columns) cells.push_back(formatValue(column.type, (*column.column)[row]));
    rows.push_back(joined(cells, ","));
  }
  return rows;
}

}  // namespace rowrex::test
