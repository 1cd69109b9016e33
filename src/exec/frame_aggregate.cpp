// Accumulators cannot take rows out again, but they can go back to a saved state, and that is enough for a sliding
// frame. The frames of neighbouring rows share a middle. Add it once, then split the rows in two, add what each half's
// frames share besides, and so on. Every row is added about log₂(width) times, and a sum never drifts as it would by
// subtracting. Frames that only grow, and narrow ones, are simply added in order.
#include "exec/frame_aggregate.h"

#include "expr/evaluate.h"

namespace rowrex {
namespace {

class FrameAggregator {
 public:
  FrameAggregator(const AggregateCall& call, const Relation& input, std::span<const RowRange> frames,
                  RunContext& context)
      : call_(call),
        inputs_(call.inputs, input, context),
        accumulator_(makeAccumulator(call, context.host())),
        frames_(frames),
        results_(call.type, frames.size()),
        context_(context) {}

  Column run(bool sliding) {
    constexpr uint32_t kNarrow = 24;
    const bool mayReorder = sliding && call_.rowOrder != RowOrder::Matters;
    for (size_t row = 0; row < frames_.size();) {
      const RowRange frame = frames_[row];
      size_t last = row;
      if (mayReorder && frame.size() > kNarrow && row + 1 < frames_.size() && frames_[row + 1].begin != frame.begin) {
        while (last + 1 < frames_.size() && frames_[last + 1].begin < frame.end) ++last;
      }
      if (last == row) {
        addInOrder(frame);
      } else {
        reset(frames_[last].begin);
        divide(row, last, held_);
      }
      row = last + 1;
    }
    return results_.finish();
  }

 private:
  void reset(RowId row) {
    accumulator_->clear();
    held_ = {row, row};
    current_ = false;
  }

  void add(RowId begin, RowId end) {
    context_.spend(end - begin + 4);
    if (begin < end) accumulator_->add(inputs_.data(), begin, end);
  }

  Value result() {
    arena_.clear();
    return accumulator_->result(arena_);
  }

  void addInOrder(RowRange frame) {
    if (frame.begin != held_.begin || frame.end < held_.end) reset(frame.begin);
    if (!current_ || frame.end > held_.end) {
      add(std::exchange(held_.end, frame.end), frame.end);
      result_ = result();
      current_ = true;
    }
    if (call_.type.isIndirect()) context_.spend(frame.size());
    results_.append(result_);
  }

  /// For the rows from `first` to `last`, whose frames all contain `held`.
  void divide(size_t first, size_t last, RowRange held) {
    const RowRange shared{frames_[last].begin, frames_[first].end};
    accumulator_->save();
    add(shared.begin, held.begin);
    add(held.end, shared.end);
    if (first == last) {
      results_.append(result());
    } else {
      const size_t middle = first + (last - first) / 2;
      divide(first, middle, shared);
      divide(middle + 1, last, shared);
    }
    accumulator_->restore();
  }

  const AggregateCall& call_;
  VectorSet inputs_;
  AccumulatorPtr accumulator_;
  std::span<const RowRange> frames_;
  ColumnBuilder results_;
  RunContext& context_;
  Arena arena_;
  /// The rows in the accumulator, and its result if `current_` is set.
  RowRange held_;
  Value result_;
  bool current_ = false;
};

}  // namespace

Column aggregateFrames(const AggregateCall& call, const Relation& input, std::span<const RowRange> frames, bool sliding,
                       RunContext& context) {
  return FrameAggregator(call, input, frames, context).run(sliding);
}

}  // namespace rowrex
