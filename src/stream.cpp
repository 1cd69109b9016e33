#include "stream.h"

#include <algorithm>

#include "core/calendar.h"
#include "core/deadline.h"
#include "core/text.h"

namespace rowrex {
namespace {

constexpr uint32_t kAbsent = UINT32_MAX;

/// A column that the query reads.
struct Read {
  std::string name;
  Type type;
  /// Among the stream's columns, or kAbsent if no row has had it yet.
  uint32_t index;

  bool operator==(const Read&) const = default;
};

ColumnPtr withType(const ColumnPtr& values, const ColumnRequest& request, Host& host) {
  return values->type == Kind::Null ? share(nullColumn(*request.type, values->size()))
                                    : settleType(values, request, host);
}

RunOptions withFixedNow(RunOptions options, Host& host) {
  if (!options.now) options.now = ExprBuilder(host).now();
  return options;
}

}  // namespace

struct Stream::Binding {
  std::unique_ptr<plan::Query> plan;
  /// In the order of the scan's columns.
  std::vector<Read> reads;
  std::optional<StreamRunner> runner;
  /// What to say at the end, if a column that the query reads has still not come.
  std::optional<Error> unknownColumn;
};

/// The stream's one table, without rows.
class Stream::SourceCatalog final : public Catalog {
 public:
  SourceCatalog(Catalog& declared, std::span<const SourceColumn> columns, bool isOpen,
                const std::function<Type(uint32_t)>& typeOf)
      : declared_(declared), columns_(columns), isOpen_(isOpen), typeOf_(typeOf) {}

  std::vector<std::string> tableNames(const std::string& wanted) override {
    if (!table_.empty() && !equalsIgnoringAsciiCase(table_, wanted))
      unsupported("reading several tables in a stream", {}, "push all rows as one table");
    if (table_.empty()) declared_.tableNames(table_ = wanted);
    return {table_};
  }
  Shape shapeOf(const std::string& /*table*/) override {
    Shape shape{.isOpen = isOpen_};
    for (const SourceColumn& column : columns_) shape.columnNames.push_back(column.name);
    return shape;
  }
  ColumnPtr load(const std::string& table, const std::string& column) override {
    const auto index =
        static_cast<uint32_t>(std::ranges::find(columns_, column, &SourceColumn::name) - columns_.begin());
    const bool isKnown = index < columns_.size();
    reads.push_back(
        {column, isKnown ? typeOf_(index) : declared_.load(table, column)->type, isKnown ? index : kAbsent});
    return share(nullColumn(reads.back().type, 0));
  }
  std::vector<std::string> parameterNames() override { return declared_.parameterNames(); }
  ColumnPtr parameter(const std::string& name) override { return declared_.parameter(name); }

  std::vector<Read> reads;

 private:
  Catalog& declared_;
  std::span<const SourceColumn> columns_;
  bool isOpen_;
  const std::function<Type(uint32_t)>& typeOf_;
  std::string table_;
};

Stream::Stream(Engine& engine, const QueryText& text, Catalog& declared, RunOptions runOptions, StreamOptions options,
               DateOrder dateOrder)
    : engine_(engine),
      declared_(declared),
      timeoutMs_(runOptions.timeoutMs),
      options_(std::move(options)),
      dateOrder_(dateOrder),
      context_(engine.host(), withFixedNow(std::move(runOptions), engine.host())) {
  const Deadline deadline(timeoutMs_);
  query_ = engine.compile(text);
  binding_ = bind({}, true, nullptr);
}

Stream::~Stream() = default;

std::unique_ptr<Stream::Binding> Stream::bind(std::span<const SourceColumn> columns, bool isSparse,
                                              const std::function<Type(uint32_t)>& typeOf) {
  auto binding = std::make_unique<Binding>();
  const auto bindAs = [&](bool isOpen) {
    SourceCatalog catalog(declared_, columns, isOpen, typeOf);
    binding->plan = engine_.bind(*query_, catalog, context_);
    binding->reads = std::move(catalog.reads);
  };
  try {
    bindAs(false);
  } catch (const Error& error) {
    // A column that these rows lack is NULL in them, and may come later, unless it looks like a slip of the pen.
    if (error.diagnostic.code != std::string_view("unknown_column")) throw;
    bindAs(true);
    const bool isDeclared = std::ranges::none_of(
        binding->reads, [](const Read& read) { return read.index == kAbsent && read.type == Kind::Null; });
    if (!isDeclared && (!isSparse || error.diagnostic.suggestion.starts_with("did you mean"))) throw;
    if (!isDeclared) {
      binding->unknownColumn = error;
      binding->unknownColumn->diagnostic.suggestion = "if rows may all lack it, name it in the `types` option";
      binding->plan->warnings.push_back(
          {"absent_column", concat(error.diagnostic.message, " in any row so far"), error.diagnostic.span});
    }
  }
  binding->runner.emplace(*binding->plan, options_, context_);
  return binding;
}

Stream::SourceColumn Stream::sourceColumn(const std::string& table, const std::string& name) const {
  const Type declared = declared_.load(table, name)->type;
  return {name, {concat("column `", name, "` of the pushed rows"), declared, dateOrder_}, declared != Kind::Null};
}

/// The first values fix a column's type. It widens only where the first ones could not tell: from NULLs, from dates
/// without a time of day, and from empty arrays.
ColumnPtr Stream::conform(ColumnPtr values, SourceColumn& column) {
  Type& type = *column.request.type;
  Host& host = context_.host();
  if (values->type == type) return values;
  if (column.isDeclared || values->type == Kind::Null) return withType(values, column.request, host);
  ColumnRequest request = column.request;
  if (type == Kind::Null) {
    request.type.reset();
    values = settleType(values, request, host);
    type = values->type;
    return values;
  }
  if (type.isTime() && (values->type == Kind::Varchar || values->type.isTime())) {
    request.type = Kind::Timestamp;
    values = settleType(values, request, host);
    if (std::ranges::any_of(values->wide, [](Cell time) { return time % kDay != 0; })) type = Kind::Timestamp;
  } else if (const std::optional<Type> common = commonType(type, values->type); !common) {
    inputError("mixed_types",
               concat(request.label, " holds ", values->type.name(), ", but its first values made it ", type.name()),
               "give it one type with the `types` option");
  } else if (!type.isNumber()) {
    type = *common;
  }
  return settleType(values, column.request, host);
}

std::optional<QueryResult> Stream::push(const Push& push) {
  const Deadline deadline(timeoutMs_);
  loaded_.assign(columns_.size(), nullptr);
  if (push.rows == 0 && push.newColumns.empty()) return resultOf(std::nullopt);
  if (!push.newColumns.empty() || columns_.empty()) return pushToNewBinding(push);
  Relation rows(push.rows);
  const auto& scanned = binding_->runner->scan().columns;
  for (size_t i = 0; i < scanned.size(); ++i) {
    const Read& read = binding_->reads[i];
    if (read.index == kAbsent) {
      rows.set(scanned[i].id, share(nullColumn(read.type, push.rows)));
      continue;
    }
    ColumnPtr values = loaded_[read.index] = push.load(read.index, columns_[read.index]);
    if (values->type != read.type) {
      SourceColumn column = columns_[read.index];
      values = conform(values, column);
      if (column.request.type != read.type) return pushToNewBinding(push);
    }
    rows.set(scanned[i].id, std::move(values));
  }
  return resultOf(binding_->runner->push(std::move(rows)));
}

std::optional<QueryResult> Stream::pushToNewBinding(const Push& push) {
  std::vector<SourceColumn> columns = columns_;
  for (const std::string& name : push.newColumns) columns.push_back(sourceColumn(binding_->runner->scan().table, name));
  loaded_.resize(columns.size());
  const std::function<Type(uint32_t)> typeOf = [&](uint32_t index) {
    loaded_[index] = conform(loaded_[index] ? loaded_[index] : push.load(index, columns[index]), columns[index]);
    return *columns[index].request.type;
  };
  std::unique_ptr<Binding> binding = bind(columns, push.isSparse || binding_->unknownColumn, typeOf);
  const bool isSame =
      binding->reads == binding_->reads && binding->unknownColumn.has_value() == binding_->unknownColumn.has_value();
  Binding& used = isSame ? *binding_ : *binding;

  // The columns of the new scan, for rows whose values `valuesOf` gives by index.
  const auto scanned = [&](uint32_t size, const auto& valuesOf) {
    Relation rows(size);
    for (size_t i = 0; const Read& read : used.reads) {
      const ColumnPtr values = read.index != kAbsent ? valuesOf(read.index) : nullptr;
      rows.set(used.runner->scan().columns[i++].id,
               values ? withType(values, {.type = read.type}, context_.host()) : share(nullColumn(read.type, size)));
    }
    return rows;
  };
  if (!isSame) {
    binding->runner->continueFrom(*binding_->runner, [&](const Relation& held) {
      return scanned(held.size(), [&](uint32_t index) {
        const size_t place = std::ranges::find(binding_->reads, index, &Read::index) - binding_->reads.begin();
        return place < binding_->reads.size() ? held.column(binding_->runner->scan().columns[place].id) : nullptr;
      });
    });
  }
  const std::optional<Relation> output =
      used.runner->push(scanned(push.rows, [&](uint32_t index) { return loaded_[index]; }));
  columns_ = std::move(columns);
  if (!isSame) binding_ = std::move(binding);
  gaveEmptyResult_ = gaveEmptyResult_ && isSame;
  return resultOf(output);
}

std::optional<QueryResult> Stream::advanceTo(const ColumnPtr& time) {
  const Deadline deadline(timeoutMs_);
  return resultOf(binding_->runner->advanceTo(time));
}

std::optional<QueryResult> Stream::end() {
  const Deadline deadline(timeoutMs_);
  if (binding_->unknownColumn) throw Error(*binding_->unknownColumn);
  return resultOf(binding_->runner->end());
}

std::optional<QueryResult> Stream::resultOf(const std::optional<Relation>& output) {
  const Deadline none;  // the step cannot be taken back any more
  loaded_.clear();
  const bool isEmpty = !output || output->size() == 0;
  if (isEmpty && std::exchange(gaveEmptyResult_, true)) return std::nullopt;
  QueryResult result{.rows = isEmpty ? 0 : output->size(), .warnings = binding_->plan->warnings};
  result.columns.reserve(binding_->plan->columns.size());
  for (const plan::OutputColumn& column : binding_->plan->columns)
    result.columns.push_back(
        {column.name, column.type, isEmpty ? share(nullColumn(column.type, 0)) : output->column(column.id)});
  return result;
}

}  // namespace rowrex
