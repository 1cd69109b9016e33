#pragma once

#include <map>

#include "syntax/hamelin/lowering.h"

namespace rowrex::hamelin {

/// The fields that a pipeline has so far, as expressions over the columns of its source, which are not known yet.
/// A field comes from the entry with the longest name that is or starts its own, as in ast::ByField.
class Fields {
 public:
  struct Entry {
    /// Empty for the entry that all other fields come from.
    ast::Name name;
    /// Null for a field that was dropped.
    Shared value;
    size_t order = 0;
  };

  /// All of the source's columns.
  static Fields all();
  static Fields under(const ast::Name& prefix);

  /// Empty if there is surely no such field.
  std::optional<ast::Expr> find(PathView path, Lowering& lowering) const;
  /// Whether a command has named just this field.
  bool mentions(PathView path) const { return entryFor(oneName(path)) != nullptr; }
  /// Whether a command has named it, or a field that it lies under.
  bool overrides(PathView path) const;
  /// Whether a command has given a value to a field under this one.
  bool hasValuesUnder(const ast::Name& name) const;
  /// In the order in which they came.
  std::vector<const Entry*> entries() const { return entriesFrom(""); }
  size_t size() const { return entries_.size(); }
  bool isOpen() const { return entries_.contains(""); }
  bool operator==(const Fields& other) const;

  /// Replaces the field, and all fields under it.
  void set(const ast::Name& name, Shared value);
  /// Leaves all other entries alone.
  void add(ast::Name name, Shared value);

  /// Adds what `from` has under `source` as fields under `name`.
  void copyUnder(const ast::Name& name, const Fields& from, const ast::Name& source, Lowering& lowering);

 private:
  std::vector<const Entry*> entriesFrom(const std::string& prefix) const;
  const Entry* entryFor(const ast::Name& name) const;
  /// The entry that a field comes from, and how many of the parts its name has.
  std::pair<const Entry*, size_t> originOf(PathView parts) const;

  /// By their names in upper case.
  std::multimap<std::string, Entry> entries_;
  size_t added_ = 0;
};

/// The fields of rows for which a condition holds.
struct Alternative {
  Shared condition;
  const Fields* fields;
};

/// A field in each of the alternatives, so written that it is an error only if none has it.
std::vector<std::optional<ast::Expr>> findInEach(std::span<const Alternative> alternatives, PathView path,
                                                 Lowering& lowering);
/// The first value whose condition holds.
std::optional<ast::Expr> chooseAmong(std::span<const Alternative> alternatives,
                                     std::vector<std::optional<ast::Expr>> values, Lowering& lowering);
std::optional<ast::Expr> findAmong(std::span<const Alternative> alternatives, PathView path, Lowering& lowering);
/// Each field that any alternative has.
Fields merged(std::span<const Alternative> alternatives, Lowering& lowering);

/// Writes an expression over fields as one over the source's columns.
ast::Expr resolved(ast::Expr expr, std::span<const Alternative> alternatives, Lowering& lowering);
/// Puts a value in the place of a field's name.
void substitute(ast::Expr& reference, ast::Expr value);
[[noreturn]] void refuseUnknownField(PathView path, std::span<const Alternative> alternatives);
/// Sets what the columns that a value may be stand for where they are absent.
void tolerateAbsence(ast::Expr& value, IfAbsent ifAbsent);

}  // namespace rowrex::hamelin
