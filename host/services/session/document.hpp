#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/io/rules/rule_search.hpp"
#include "host/services/analysis/identify.hpp"
#include "host/services/request/board_request.hpp"
#include "host/services/session/clip.hpp"
#include "host/services/session/credit.hpp"
#include "host/services/session/paste_mode.hpp"
#include "host/services/timeline/snapshot.hpp"
#include "host/services/timeline/timeline.hpp"

namespace wl {

/// What the window needs to know of a Document, as a value that can cross threads.
struct DocumentState {
  std::shared_ptr<const Timeline> timeline;
  std::string name;
  std::string source_path;  ///< The file that it came from, as the user gave it; empty if none.
  std::string saved_path;   ///< Where it was last saved; empty if never.
  std::shared_ptr<const Notes> notes;
  std::vector<std::string> rule_folders;  ///< Those of `--rule-dir`.
  std::uint64_t edits = 0;                ///< Grows whenever the cells change other than by the rule.
  std::uint64_t jumps = 0;                ///< Grows whenever the generation changes other than by `advance`.
  bool modified = false;
  bool edits_ahead = false;  ///< Whether some were made at a later generation, so that the cells lack them.
  bool can_undo = false;
  bool can_redo = false;
  std::optional<Snapshot> packed;      ///< The cells, while the timeline's board is only a stand-in.
  std::optional<Rule> only_rule_file;  ///< As `Document::forbid_rule_files` was given it.

  /// Where it was last saved, or else came from.
  [[nodiscard]] const std::string& file() const { return saved_path.empty() ? source_path : saved_path; }
  /// How a rule is found for this board: its own rule file first, which may be in no folder, and then as for its
  /// pattern.
  [[nodiscard]] RuleSearch rule_search() const;
};

/// What a move or a turn left in a selection, which can come to cover cells that were never selected.
struct MovedCells {
  Cells selected;
  Cells covered;
};

/// The cells that a selection takes with it, and those that it leaves behind.
struct LiftedCells {
  PlacedClip selected;
  Cells uncovered;
};

/// A board with its past, and the edits that can be undone. For one thread. Whatever throws leaves the cells as they
/// were. Saving, and every edit but a stroke, throw Interrupted once the token of `set_stop` asks for that.
///
/// Undo is Golly's: it first takes back the generations run since the last edit, and then that edit.
class Document {
 public:
  /// It keeps marks, whatever the request says. Throws what `plan_board` and `open_board` do.
  /// A request for no pattern may name the `known` rule, whose file need be in no folder.
  Document(BoardRequest request, const BackendOptions& options, const Rule& known = {});
  /// For a pattern that has been read already. `name` serves if its notes have none.
  Document(BoardPlan plan, const std::string& name, const BackendOptions& options);

  /// For users who may not read this machine's files: `rule_search` then looks in no folder. It still finds `known`.
  void forbid_rule_files(const Rule& known) { only_rule_file_ = known; }

  [[nodiscard]] DocumentState state() const;
  [[nodiscard]] const BackendOptions& options() const { return options_; }
  [[nodiscard]] std::shared_ptr<const Backend> board() const { return timeline_->board(); }
  /// The memory that copied cells may take, and also the edits that can be undone.
  [[nodiscard]] std::uint64_t copy_budget() const { return copy_budget_; }
  /// Names the last edit that is not undone.
  [[nodiscard]] std::uint64_t serial() const { return done_.empty() ? base_serial_ : done_.back().serial; }
  /// What the user should be told since the last call.
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

  /// For the calls that follow.
  void set_stop(std::stop_token stop) { stop_ = std::move(stop); }

  void advance(const BigInt& generations, const AdvanceControl& control = {});
  void go_to(const BigInt& generation, const std::stop_token& stop = {});
  /// Goes back to the start. Later edits are undone, and so can be redone.
  void reset(const std::stop_token& stop = {});

  /// Gives the cells of `stroke` a state. Where it `continues` the last one, the two are undone together.
  void draw(const Cells& stroke, State state, bool continues);
  void clear(const Rect& region);
  void clear_outside(const Rect& region);
  void fill(const Rect& region, const SoupRecipe& recipe);
  /// The clip holds states of `rule`. Those that the board's rule lacks are changed, as by `carried_state`.
  void paste(const Clip& clip, Point corner, const Rule& rule = {}, PasteMode mode = PasteMode::Or);
  /// Changes nothing. If `region` is just as the `last` move left it, the cells that it covered are left behind.
  [[nodiscard]] LiftedCells lift(const Rect& region, const MovedCells& last = {}) const;
  /// Takes away the cells that were just lifted, and adds those of `to`. Refuses to lose any over the grid's edge.
  MovedCells move(const LiftedCells& from, const PlacedClip& to);
  /// Moves the cells of `region`, turned, to `turned_region(region, turn)`.
  MovedCells turn(const Rect& region, Turn turn, const MovedCells& last = {});
  /// The grid is fitted to the rule, and states that the rule lacks are changed, as by `carried_state`.
  void set_rule(const Rule& rule, const Grid& wanted);
  void undo(const std::stop_token& stop = {});
  void redo(const std::stop_token& stop = {});

  /// The format is the one that the extension names.
  void save(const std::string& path);
  /// Replaces the name, the author and the comments. Each must be one line of text.
  void set_notes(Notes notes);
  /// As `Credit::set_user`.
  void set_user(const std::string& user) { credit_.set_user(user); }
  /// Makes this the unsaved work that it was before a crash.
  void mark_recovered(const std::string& name, std::string source_path, std::string saved_path);
  /// The cells of `region` as RLE, with the rule and the grid. The `whole` pattern also keeps its generation and notes.
  /// With `margins`, the text's box is `region` and not that of its live cells.
  [[nodiscard]] std::string text_of(const Rect& region, bool whole = false, bool margins = false) const;
  /// What the cells of `region` do when alone on the plane; or with none, what the whole board does.
  [[nodiscard]] Identity identify(const std::optional<Rect>& region, const std::stop_token& stop = {}) const;

  /// Frees the board, of which `cells` is a snapshot. Only `state`, `memory_besides_board` and `unpack` may follow.
  void pack(Snapshot cells);
  void unpack(const BackendOptions& options, const std::stop_token& stop);
  /// Copies the cells to a board with other options.
  void move_board(const BackendOptions& options);
  /// Bytes of the past, of the undo list and of any packed cells.
  [[nodiscard]] std::uint64_t memory_besides_board() const;

 private:
  /// An entry of the undo list. One with serial 0 changes no cells: it records a run as far as `generation`.
  struct Edit {
    BigInt generation;
    std::uint64_t serial = 0;
    Cells flipped;                   ///< The bits that differ, plane by plane.
    std::vector<RuleAndGrid> rules;  ///< Before and after, if they changed.
  };

  void start_from(BoardPlan plan);
  /// Returns whether it arrived.
  bool jump(const BigInt& generation, const std::stop_token& stop);
  /// `apply` may change only the cells of `regions`, which do not overlap. If a stop is requested, they are put back.
  void change(const std::vector<Rect>& regions, const std::function<void()>& apply);
  void record(Edit edit, bool continues);
  void branch();
  [[nodiscard]] bool has_later_edits() const;
  /// Those that a file of the present generation gets.
  [[nodiscard]] const std::shared_ptr<const Notes>& notes() const { return credit_.notes(edited()); }
  /// Whether an edit has led to the present cells.
  [[nodiscard]] bool edited() const;
  void reopen(const Pattern& cells, const BackendOptions& options, const std::stop_token& stop);
  void flip(const Cells& cells);
  void replay(const Edit& edit, bool forward);

  BackendOptions options_;
  std::uint64_t copy_budget_;
  std::shared_ptr<Timeline> timeline_;
  std::optional<Snapshot> packed_;
  std::uint64_t start_bytes_ = 0;  // About what the timeline's copy of the opened pattern takes.
  std::stop_token stop_;
  std::string name_;  // For when the notes have none.
  std::string source_path_;
  std::vector<std::string> rule_folders_;
  std::optional<Rule> only_rule_file_;
  std::string saved_path_;
  Credit credit_;
  bool differs_from_file_ = false;  // In a way that the serials do not tell.
  std::vector<std::string> warnings_;
  std::deque<Edit> done_;
  std::vector<Edit> undone_;
  std::uint64_t edits_ = 0;
  std::uint64_t jumps_ = 0;
  std::uint64_t base_serial_ = 0;  // Of the last edit that can no longer be undone.
  std::uint64_t saved_serial_ = 0;
  bool stroke_begun_ = false;  // Whether the latest stroke has changed a cell yet.
};

}  // namespace wl
