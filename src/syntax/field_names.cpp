#include "syntax/field_names.h"

#include <algorithm>

#include "core/text.h"

namespace rowrex::ast {
namespace {

bool startsWithParts(std::string_view name, std::string_view prefix) {
  return prefix.empty() || (name.starts_with(prefix) && (name.size() == prefix.size() || name[prefix.size()] == '.'));
}

/// Changing a name's case may change its length, but not its dots.
std::string withoutParts(const std::string& name, const std::string& prefix) {
  size_t begin = 0;
  for (auto parts = prefix.empty() ? 0 : std::ranges::count(prefix, '.') + 1; parts > 0; --parts) {
    begin = name.find('.', begin) + 1;
    if (begin == 0) return {};
  }
  return name.substr(begin);
}

}  // namespace

Name oneName(std::span<const Name> path) {
  Name name = path[0];
  for (const Name& part : path.subspan(1)) {
    name.text += "." + part.text;
    name.folded += "." + part.folded;
    name.quoted = name.quoted && part.quoted;
  }
  name.span = name.span.through(path.back().span);
  return name;
}

bool isAtOrUnder(const Name& name, const Name& prefix) {
  return prefix.quoted ? startsWithParts(name.text, prefix.text) : startsWithParts(name.folded, prefix.folded);
}

Name restOf(const Name& name, const Name& prefix) {
  return {withoutParts(name.text, prefix.text), withoutParts(name.folded, prefix.folded), name.quoted, name.span};
}

Name nestedName(const Name& prefix, const Name& rest) {
  if (prefix.text.empty() || rest.text.empty()) return rest.text.empty() ? prefix : rest;
  return {concat(prefix.text, ".", rest.text), concat(prefix.folded, ".", rest.folded), prefix.quoted && rest.quoted,
          prefix.span};
}

}  // namespace rowrex::ast
