#include "js_catalog.h"

#include <emscripten/em_js.h>

#include "boundary.h"

// clang-format off
EM_JS(uintptr_t, askJavaScript, (int question, const char* name, size_t length, const char* other, size_t otherLength), {
  return Module["answer"](question, name >>> 0, length, other >>> 0, otherLength);
})
// clang-format on

namespace rowrex::wasm {
namespace {

enum class Question : uint8_t { TableNames, Shape, Glance, Load, ParameterNames, Parameter };

uintptr_t ask(Question question, std::string_view name = {}, std::string_view other = {}) {
  const uintptr_t answer =
      askJavaScript(static_cast<int>(question), name.data(), name.size(), other.data(), other.size());
  if (answer == 0) throw errorOfThrown(val::module_property("thrown"));
  return answer;
}

Catalog::Shape shapeIn(Message answer) {
  return {.rows = answer.number, .columnNames = std::move(answer.texts), .isPartial = answer.flag};
}

}  // namespace

std::vector<std::string> JsCatalog::tableNames(const std::string& wanted) {
  return Message(ask(Question::TableNames, wanted)).texts;
}

Catalog::Shape JsCatalog::shapeOf(const std::string& table) { return shapeIn(Message(ask(Question::Shape, table))); }

Catalog::Shape JsCatalog::glanceAt(const std::string& table) { return shapeIn(Message(ask(Question::Glance, table))); }

ColumnPtr JsCatalog::load(const std::string& table, const std::string& column) {
  return objectAt<ColumnPtr>(ask(Question::Load, table, column));
}

std::vector<std::string> JsCatalog::parameterNames() { return Message(ask(Question::ParameterNames)).texts; }

ColumnPtr JsCatalog::parameter(const std::string& name) { return objectAt<ColumnPtr>(ask(Question::Parameter, name)); }

}  // namespace rowrex::wasm
