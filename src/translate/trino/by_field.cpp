#include "translate/trino/by_field.h"

namespace rowrex::trino {

std::vector<Output> outputsByField(ExprWriter&, const ast::Select& select) {
  refuse("this", select.items[0].value.span);
}

}  // namespace rowrex::trino
