#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/builder.h"

namespace rowrex {

/// What a function or aggregate takes and gives, read from text such as
/// `substr(text: varchar, start: bigint, length?: bigint) -> varchar` or `greatest(values: T...) -> T`.
/// `T` and `U` stand for any one type each, and `any` for whatever is passed.
class Signature {
 public:
  /// The text must outlive the signature.
  explicit Signature(std::string_view text);

  std::string_view text() const { return text_; }
  std::string_view name() const { return text_.substr(0, text_.find('(')); }

  struct Fit {
    int cost = 0;
    std::vector<Type> argumentTypes;
    Type resultType;
  };
  std::optional<Fit> fit(const Exprs& arguments) const;

 private:
  struct Slot {
    Type type;
    /// 0 for T, 1 for U, and -1 for a fixed type.
    int variable = -1;
    /// How many arrays lie around the variable.
    int depth = 0;
    bool isAny = false;
  };
  static Slot readSlot(std::string_view text);
  const Slot& slotOf(size_t argument) const { return parameters_[std::min(argument, parameters_.size() - 1)]; }
  std::optional<Type> solve(int variable, const Exprs& arguments) const;

  std::string_view text_;
  std::vector<Slot> parameters_;
  Slot result_;
  size_t required_ = 0;
  bool variadic_ = false;
};

struct Resolution {
  size_t overload = 0;
  Type resultType;
};

/// Picks the overload that needs the least conversion, and converts the arguments for it.
Resolution resolveOverload(ExprBuilder& builder, std::string_view name, std::span<const Signature* const> overloads,
                           Exprs& arguments, Span span);

}  // namespace rowrex
