#pragma once

#include <map>
#include <memory>
#include <optional>

#include "host/model/rules/look.hpp"
#include "host/services/session/evolution.hpp"
#include "host/services/session/floating.hpp"
#include "host/services/session/job_runner.hpp"
#include "host/services/session/shapes.hpp"

namespace wl {

/// Strokes, the selection and the clipboard. The changes themselves are made on the job thread.
class Editor {
 public:
  Editor(JobRunner& runner, Desktop& desktop, Notices& notices)
      : runner_(runner), desktop_(desktop), notices_(notices) {}

  [[nodiscard]] const std::optional<Rect>& selection() const { return selection_; }
  /// Null unless a paste is being placed.
  [[nodiscard]] const std::shared_ptr<const Floating>& floating() const { return floating_; }

  /// The state that strokes draw.
  [[nodiscard]] State pen() const { return pen_ < states_ && states_ > 2 ? pen_ : 1; }
  /// Ignores a state that the rule lacks.
  void set_pen(int state);
  /// Gives the pen the state of a cell.
  void pick(Point cell);
  /// Tells the editor what the board's rule is now.
  void set_rule(const Rule& rule);

  [[nodiscard]] PenShape shape() const { return shape_; }
  void set_shape(PenShape shape) { shape_ = shape; }
  /// A freehand stroke whose first cell is already in the pen's state erases too, as in Golly.
  void begin_stroke(Point cell, bool erase);
  void extend_stroke(Point cell);
  /// Any other shape is only a `sketch` until this.
  void end_stroke();
  [[nodiscard]] const std::optional<Sketch>& sketch() const { return sketch_; }

  /// Empty selects nothing.
  void select(const Rect& region);
  void select_all();
  /// After an undo or a redo: puts the selection where it was when the cells were last like this.
  void restore_selection();

  // These act on the selection, and say so if there is none.

  void shrink();
  void cut();
  void copy_with_margins();
  void clear();
  void clear_outside();
  void fill(const SoupRecipe& recipe);

  // With no selection, these act on the whole pattern.

  void copy();
  void identify();
  /// Whether a copy or a cut has still to reach the clipboard.
  [[nodiscard]] bool copying() const { return runner_.revision() < copied_at_; }

  // These act on the floating cells if there are any, or else on the selection.

  void turn(Turn turn);
  void nudge(Point by);
  /// Steps them by themselves, as `Evolution` does. Floating cells are at the `pointed` cell.
  void step(bool forward, Point pointed);

  /// Shows the selected cells this far from their place, or as far as `room` allows. The board is not changed yet.
  void drag_selection(Point by, const Rect& room);
  /// Absent until they have been read, and once they have been moved.
  [[nodiscard]] std::optional<PlacedFloating> dragged() const;
  void drop_selection();
  /// Forgets a sketch, or a drag of the selection.
  void cancel_drag();

  /// Floats the pattern that `text` holds in any format. An empty board takes on its rule and its grid.
  void lift(std::string text, std::string source);
  [[nodiscard]] PasteMode paste_mode() const { return paste_mode_; }
  void set_paste_mode(PasteMode mode) { paste_mode_ = mode; }
  /// Where `put_down` would put them on a grid with these bounds. There must be floating cells.
  [[nodiscard]] PlacedFloating floating_at(Point cell, const Rect& room) const;
  /// Pastes the floating cells, with their middle at `cell` unless they have been nudged or stepped.
  void put_down(Point cell);
  void drop_floating();

 private:
  /// The selection, as the jobs that are already posted will leave it. Only jobs touch it.
  struct PendingSelection {
    std::optional<Rect> region;
    MovedCells moved;
    Evolution evolution;
    /// The first two as they were, by the document's serial.
    std::map<std::uint64_t, std::pair<std::optional<Rect>, MovedCells>> places;

    void remember(std::uint64_t serial);
  };

  /// The same for the floating cells.
  struct PendingPaste {
    std::shared_ptr<const Floating> cells;
    Evolution evolution;
  };

  struct SelectionDrag {
    std::shared_ptr<const Floating> cells;  ///< Null until they have been read.
    Point by;
  };

  // The first two may change the selection's rectangle, which they are given.
  using SelectionWork = std::function<JobRunner::Reply(Document&, Rect&, const std::stop_token&)>;
  using SelectionMove = std::function<MovedCells(Document&, Rect&, PendingSelection&, const std::stop_token&)>;
  using PasteChange = std::function<std::shared_ptr<Floating>(const Document&, PendingPaste&, const std::stop_token&)>;

  void edit_selection(std::string label, SelectionWork work, JobRunner::Kind kind = JobRunner::Kind::Required);
  void move_selection(std::string label, SelectionMove move, JobRunner::Kind kind = JobRunner::Kind::Required);
  void change_paste(std::string label, JobRunner::Kind kind, PasteChange change);

  JobRunner& runner_;
  Desktop& desktop_;
  Notices& notices_;
  std::optional<Rect> selection_;
  std::shared_ptr<PendingSelection> pending_ = std::make_shared<PendingSelection>();
  std::shared_ptr<SelectionDrag> drag_;
  std::shared_ptr<SelectionDrag> dropped_;
  std::uint64_t dropped_until_ = 0;  // The revision at which the board has those cells. They are shown until then.
  std::uint64_t copied_at_ = 0;      // The revision at which the last copy or cut has ended.
  std::shared_ptr<const Floating> floating_;
  std::shared_ptr<PendingPaste> paste_;  // Null when `floating_` is.
  Point nudge_;                          // Of the floating cells.
  PasteMode paste_mode_ = PasteMode::Or;
  PenShape shape_ = PenShape::Freehand;
  std::optional<Sketch> sketch_;
  Point stroke_end_;
  std::shared_ptr<State> stroke_state_;  // The stroke's first job decides it.
  State pen_ = 1;
  int states_ = 2;
  Tiling tiling_ = Tiling::Square;
};

}  // namespace wl
