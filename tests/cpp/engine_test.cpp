// Whole queries under the sanitizers, which see what the JavaScript tests cannot.
#include "engine.h"

#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "exec/ingest.h"
#include "support.h"

namespace rowrex::test {
namespace {

using nlohmann::json;

std::filesystem::path conformance(const std::string& file) { return std::filesystem::path(ROWREX_CONFORMANCE) / file; }

/// The tables of one conformance case.
class CaseTables final : public Catalog {
 public:
  CaseTables(const json& keys, Host& host) : keys_(keys), host_(host) {}

  std::vector<std::string> tableNames(const std::string& /*wanted*/) override {
    std::vector<std::string> names;
    for (const auto& entry : keys_.items()) names.push_back(entry.key());
    return names;
  }
  Shape shapeOf(const std::string& table) override {
    Shape shape{.rows = static_cast<uint32_t>(stored(table)["rows"].size())};
    for (const json& column : stored(table)["columns"]) shape.columnNames.push_back(column["name"]);
    return shape;
  }
  ColumnPtr load(const std::string& table, const std::string& column) override {
    size_t index = 0;
    while (stored(table)["columns"][index]["name"] != column) ++index;
    ColumnBuilder texts(Kind::Varchar);
    Arena arena;
    for (const json& row : stored(table)["rows"]) {
      const json& cell = row[index];
      texts.append(cell.is_null() ? Value()
                                  : Value::ofText(cell.is_string() ? cell.get<std::string>() : cell.dump(), arena));
    }
    return settleType(share(texts.finish()),
                      {column, typeNamed(stored(table)["columns"][index]["type"].get<std::string>())}, host_);
  }
  std::vector<std::string> parameterNames() override { return {}; }
  ColumnPtr parameter(const std::string& /*name*/) override { return nullptr; }

 private:
  const json& stored(const std::string& table) const {
    static const json kTables = [] {
      json tables = json::parse(std::ifstream(conformance("everyday.tables.json")));
      tables.update(json::parse(std::ifstream(conformance("random.tables.json"))));
      return tables;
    }();
    return kTables[keys_[table].get<std::string>()];
  }

  const json& keys_;
  Host& host_;
};

Language languageOf(const json& testCase) {
  return testCase.value("language", "") == "hamelin" ? Language::Hamelin : Language::Sql;
}

std::vector<json> casesOf(const std::string& name) {
  std::vector<json> cases;
  std::ifstream file(conformance(name + ".jsonl"));
  for (std::string line; std::getline(file, line);) cases.push_back(json::parse(line));
  REQUIRE_FALSE(cases.empty());
  return cases;
}

}  // namespace

TEST_CASE("the conformance cases give their number of rows, or their error") {
  PlainHost host;
  Engine engine(host);
  for (const char* name : {"clause", "around-the-clause", "departures", "refused", "row-conditions", "match-conditions",
                           "empty-loops", "within"}) {
    for (const json& each : casesOf(name)) {
      const std::string sql = each["sql"];
      if (sql.find("REGEXP_") != std::string::npos) continue;  // that takes a JavaScript host
      INFO(sql);
      CaseTables tables(each["tables"], host);
      const QueryText query(sql, languageOf(each));
      if (each.contains("error")) {
        CHECK_THROWS_AS(engine.run(query, tables), Error);
      } else {
        CHECK(engine.run(query, tables).rows == each["expect"]["rows"].size());
      }
    }
  }
}

TEST_CASE("a query with a piece cut out or moved runs, or gets an error that can be described") {
  PlainHost host;
  Engine engine(host);
  std::mt19937 random(5);
  int refused = 0;
  for (const char* name : {"clause", "around-the-clause", "within"}) {
    for (const json& each : casesOf(name)) {
      for (int round = 0; round < 3; ++round) {
        std::string sql = each["sql"];
        const size_t begin = sql.rfind(' ', random() % sql.size()) + 1;
        const std::string word = sql.substr(begin, sql.find(' ', begin) - begin);
        sql.erase(begin, word.size());
        if (round > 0) sql.insert(sql.rfind(' ', random() % sql.size()) + 1, word + " ");
        if (sql.find("REGEXP_") != std::string::npos) continue;
        INFO(sql);
        CaseTables tables(each["tables"], host);
        try {
          engine.run({sql, languageOf(each)}, tables);
        } catch (const Error& error) {
          ++refused;
          CHECK(describe(error, sql).contains("excerpt"));
        }
      }
    }
  }
  CHECK(refused > 50);
}

TEST_CASE("a Hamelin measure on one variable's field points at that field") {
  PlainHost host;
  OneTable table;
  table.with("n", integers(std::array{1, 2}));
  const std::string text = "MATCH f=t+ AGG x = first(f.nope) SORT n";
  try {
    Engine(host).run({text, Language::Hamelin}, table);
    FAIL("there is no such field");
  } catch (const Error& error) {
    CHECK(std::string_view(text).substr(error.diagnostic.span.begin).starts_with("nope"));
  }
}

TEST_CASE("the query cache is bounded, and keeps what was used last") {
  PlainHost host;
  Engine engine(host);
  const auto favourite = engine.compile({"SELECT 0"});
  const auto neglected = engine.compile({"SELECT 1"});
  for (int i = 2; i < 600; ++i) {
    engine.compile(concat("SELECT ", i));
    REQUIRE(engine.compile({"SELECT 0"}) == favourite);
  }
  CHECK(engine.compile({"SELECT 1"}) != neglected);
}

}  // namespace rowrex::test
