#include "expr/user_functions.h"

#include "core/text.h"
#include "expr/aggregates/fold.h"

namespace rowrex {
namespace {

Value callUserFunction(const Call& call) { return callHost(call, call.expr.name, Host::Callee::UserFunction); }

/// The host's state may be changed in place, so it cannot be saved. When rows are taken back, it starts over.
class UserAggregate final : public Collecting {
 public:
  UserAggregate(const AggregateCall& call, Host& host, bool takesNulls)
      : Collecting(call, call.argumentCount), host_(host), takesNulls_(takesNulls) {}

  template <bool kTakesNulls>
  static AccumulatorPtr make(const AggregateCall& call, Host& host) {
    return std::make_unique<UserAggregate>(call, host, kTakesNulls);
  }

  /// The host gets which state to use, whether to start it over, the number of new rows, and an array for each
  /// argument.
  Value result(Arena& arena) override {
    std::vector<std::vector<Value>> columns(call().argumentCount);
    int64_t count = 0;
    for (size_t index = sent_; index < rows(); ++index) {
      if (!takesNulls_ && std::ranges::any_of(row(index), &Value::isNull)) continue;
      for (size_t i = 0; i < columns.size(); ++i) columns[i].push_back(row(index)[i]);
      ++count;
    }
    std::vector<Type> types{Kind::Bigint, Kind::Boolean, Kind::Bigint};
    std::vector<Value> values{Value::ofInteger(static_cast<int64_t>(reinterpret_cast<uintptr_t>(this))),
                              Value::ofBoolean(sent_ == 0), Value::ofInteger(count)};
    for (size_t i = 0; i < columns.size(); ++i) {
      types.push_back(call().inputs[i]->type.array());
      values.push_back(Value::ofArray(columns[i], arena));
    }
    const Value outcome =
        host_.call({call().name, types, values, call().type, call().span, Host::Callee::UserAggregate}, arena);
    sent_ = outcome.isFailed() ? 0 : rows();
    return outcome;
  }

 private:
  void dropRowsFrom(size_t rows) override {
    if (rows < sent_) sent_ = 0;
  }

  Host& host_;
  bool takesNulls_;
  size_t sent_ = 0;
};

std::string checkedTypeName(const std::string& name, bool mayBeAny) {
  if ((mayBeAny && name == "any") || typeNamed(name)) return name;
  inputError("unknown_type", concat("no type `", name, "`"), suggestType(name));
}

}  // namespace

void UserFunctions::define(const UserFunction& function) {
  std::vector<std::string> parameters;
  for (const std::string& type : function.argumentTypes) parameters.push_back(checkedTypeName(type, true));
  Definition& definition = definitions_.emplace_back(
      concat(function.name, "(", joined(parameters, ", "), ") -> ", checkedTypeName(function.resultType, false)));
  if (function.isAggregate) {
    definition.function =
        aggregate(definition.signature, "",
                  function.takesNulls ? UserAggregate::make<true> : UserAggregate::make<false>, RowOrder::Matters);
  } else {
    definition.function = {
        definition.signature, "", {callUserFunction, function.takesNulls ? Body::Sees::Nulls : Body::Sees::Values}};
  }
  registry_.remove(function.name);
  registry_.add("", {&definition.function, 1});
}

}  // namespace rowrex
