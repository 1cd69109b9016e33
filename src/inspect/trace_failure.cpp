// The backward pass rules a start out without saying why, so the search runs again without it. A first run finds the
// furthest row that any way reaches, and a second reads off what stops those ways there. Reading the values at each new
// record instead would cost that for every row of a long attempt.
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.h"
#include "inspect/replay.h"
#include "inspect/trace_words.h"

namespace rowrex {
namespace {

using nlohmann::json;

constexpr uint32_t kMostEvents = 5'000'000;
constexpr size_t kMostStops = 20;

class FurthestRow final : public Replay {
 public:
  using Replay::Replay;

  RowId furthest = 0;
  /// How many events it takes to see all that happens at that row.
  uint32_t eventsNeeded = 0;

 private:
  void onTry(PositionId /*to*/, RowId row, bool /*isViable*/, bool /*isTaken*/) override {
    if (events_ >= kMostEvents) stop();
    note(row);
  }
  void onStop(PositionId /*at*/, RowId row, bool /*accepts*/) override { note(row); }

  void note(RowId row) {
    ++events_;
    furthest = std::max(furthest, row);
    if (row == furthest) eventsNeeded = events_;
  }

  uint32_t events_ = 0;
};

class StopFinder final : public Replay {
 public:
  StopFinder(const Scene& scene, const FurthestRow& found)
      : Replay(scene, false), row_(found.furthest), eventsLeft_(found.eventsNeeded) {
    scene.describeRow(row_, failure);
    failure["stops"] = json::array();
  }

  json failure;

 private:
  void onTry(PositionId to, RowId row, bool /*isViable*/, bool isTaken) override {
    arriveAt(row);
    const Label label(automaton()[to]);
    if (isTaken) scene_.checks.match().push(label);
    if (isTaken || row != row_ || !isNews("condition", label.variable())) return;
    for (const json& check : scene_.checks.test(label)) {
      if (!passes(check))
        return addStop("condition", to, check,
                       concat(rowInWords(), " is no ", nameAt(to), ": ", verdictInWords(check)));
    }
  }

  void onStop(PositionId at, RowId row, bool accepts) override {
    arriveAt(row);
    if (row == row_) {
      for (const Obstacle obstacle : obstaclesAt(at, row, accepts)) addObstacle(obstacle, at);
    }
    if (row > scene_.attempt.start) scene_.checks.match().pop();
  }

  void arriveAt(RowId row) {
    if (eventsLeft_-- == 0) stop();
    if (row == row_ && !std::exchange(hasArrived_, true))
      scene_.describeLabels(scene_.attempt.start, scene_.checks.match().labels(), failure);
  }

  void addObstacle(Obstacle obstacle, PositionId at) {
    static constexpr std::array kAnchorMessages{"`^` holds only before the partition's first row",
                                                "`$` holds only after the partition's last row",
                                                "an anchor stands between two rows, where it never holds"};
    const char* reason = nameOf(obstacle);
    if (obstacle >= Obstacle::StartAnchor) {
      const size_t index = static_cast<size_t>(obstacle) - static_cast<size_t>(Obstacle::StartAnchor);
      if (isNews(reason, index)) addStop(reason, std::nullopt, nullptr, kAnchorMessages[index]);
      return;
    }
    for (const PositionId next : automaton().successors(at)) {
      if (!isNews(reason, automaton()[next].variable)) continue;
      if (obstacle == Obstacle::Within) {
        const json check = scene_.checks.testWithin(scene_.attempt.start, row_);
        addStop(reason, next, check,
                concat(rowInWords(), " comes too late for ", nameAt(next), ": ", verdictInWords(check)));
      } else {
        addStop(reason, next, nullptr,
                concat(obstacle == Obstacle::FrameEnd ? "the frame" : "the partition", " has no row left for ",
                       nameAt(next)));
      }
    }
  }

  bool isNews(const char* reason, size_t subject) {
    return reported_.size() < kMostStops && reported_.insert(concat(reason, subject)).second;
  }

  void addStop(const char* reason, std::optional<PositionId> position, const json& check, const std::string& message) {
    json& added = failure["stops"].emplace_back();
    added["reason"] = reason;
    added["state"] = position ? json(scene_.automata.nfa.stateOfPosition[*position]) : json();
    added["variable"] = position ? json(nameAt(*position)) : json();
    added["check"] = check;
    added["message"] = message;
  }

  const std::string& nameAt(PositionId position) const {
    return scene_.input.clause->variables[automaton()[position].variable];
  }
  std::string rowInWords() const { return concat("row ", scene_.input.inputRowOf(row_)); }

  RowId row_;
  uint32_t eventsLeft_;
  bool hasArrived_ = false;
  std::set<std::string> reported_;
};

/// Leaves the search to its own budget.
class Bystander final : public Replay {
 public:
  using Replay::Replay;

 private:
  void onTry(PositionId /*to*/, RowId /*row*/, bool /*isViable*/, bool /*isTaken*/) override {}
  void onStop(PositionId /*at*/, RowId /*row*/, bool /*accepts*/) override {}
};

}  // namespace

json explainFailure(const Scene& scene) {
  FurthestRow search(scene, false);
  const bool isCutShort = search.run() == Outcome::Undecided;
  StopFinder finder(scene, search);
  finder.run();
  finder.failure["truncated"] = isCutShort;
  return std::move(finder.failure);
}

bool wouldMatch(const Scene& scene) { return Bystander(scene, true).run() == Outcome::Found; }

}  // namespace rowrex
