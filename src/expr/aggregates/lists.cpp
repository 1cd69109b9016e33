// Aggregates that list their values.
#include "core/limits.h"
#include "expr/aggregates/fold.h"
#include "expr/registry.h"

namespace rowrex {
namespace {

class ArrayAgg final : public Collecting {
 public:
  using Collecting::Collecting;

  Value result(Arena& arena) override { return rows() > 0 ? Value::ofArray(values(), arena) : Value(); }
};

class StringAgg final : public Collecting {
 public:
  using Collecting::Collecting;

  Value result(Arena& arena) override {
    std::string text;
    bool any = false;
    for (size_t i = 0; i < rows(); ++i) {
      const auto arguments = row(i);
      if (arguments[0].isNull()) continue;
      if (any && arguments.size() > 1 && arguments[1].isValid()) text += arguments[1].text();
      if (any && arguments.size() == 1 && call().name == "string_agg") text += ',';
      text += formatValue(call().inputs[0]->type, arguments[0]);
      checkValueSize(text.size());
      any = true;
    }
    return any ? Value::ofText(text, arena) : Value();
  }
};

constexpr auto kAggregates = std::to_array<Function>({
    aggregate("array_agg(value: T) -> array(T)", "The values in order, with their NULLs.", makeCollecting<ArrayAgg>,
              RowOrder::Matters),
    aggregate("listagg(value: any, separator?: varchar) -> varchar",
              "The values as one text, by default with nothing between them.", makeCollecting<StringAgg>,
              RowOrder::Matters),
    aggregate("string_agg(value: any, separator?: varchar) -> varchar",
              "The values as one text, by default with commas between them.", makeCollecting<StringAgg>,
              RowOrder::Matters),
});

}  // namespace

void addListAggregates(Registry& registry) { registry.add("Aggregates", kAggregates); }

}  // namespace rowrex
