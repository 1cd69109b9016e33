#include "core/host.h"

#include "core/text.h"

namespace rowrex {

std::string foldCase(std::string_view name, Host& host) {
  if (isAscii(name)) return asciiUpper(name);
  Arena arena;
  const Type type = Kind::Varchar;
  const Value argument = Value::ofText(name, arena);
  return std::string(host.call({"upper", {&type, 1}, {&argument, 1}, type}, arena).orRaise().text());
}

}  // namespace rowrex
