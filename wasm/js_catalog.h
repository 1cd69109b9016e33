#pragma once

#include "arguments.h"
#include "import.h"
#include "plan/catalog.h"

namespace rowrex::wasm {

/// Passes the core's questions on to wasm/src/catalog.ts.
class JsCatalog final : public Catalog {
 public:
  explicit JsCatalog(val catalog) : catalog_(std::move(catalog)) {}

  std::vector<std::string> tableNames(const std::string& wanted) override {
    return stringsOf(ask("tableNames", wanted));
  }
  Shape shapeOf(const std::string& table) override { return shape(table, false); }
  Shape glanceAt(const std::string& table) override { return shape(table, true); }
  ColumnPtr load(const std::string& table, const std::string& column) override {
    return ask("load", table, column).as<ColumnHandle>().column;
  }
  std::vector<std::string> parameterNames() override { return stringsOf(ask("parameterNames")); }
  ColumnPtr parameter(const std::string& name) override { return ask("parameter", name).as<ColumnHandle>().column; }

 private:
  Shape shape(const std::string& table, bool mayBePartial) const {
    const val shape = orRaise(catalog_.call<val>("shapeOf", toJsString(table), mayBePartial));
    return {.rows = shape[key("rows")].as<uint32_t>(),
            .columnNames = stringsOf(shape[key("names")]),
            .isPartial = shape[key("isPartial")].isTrue()};
  }
  template <class... Texts>
  val ask(const char* question, const Texts&... texts) const {
    return orRaise(catalog_.call<val>(question, toJsString(texts)...));
  }

  val catalog_;
};

}  // namespace rowrex::wasm
