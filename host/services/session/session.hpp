#pragma once

#include <functional>
#include <optional>
#include <string>

#include "host/io/images/theme.hpp"
#include "host/services/session/actions.hpp"
#include "host/services/session/editor.hpp"
#include "host/services/session/file_browser.hpp"
#include "host/services/session/frame_painter.hpp"
#include "host/services/session/ghost.hpp"
#include "host/services/session/navigator.hpp"
#include "host/services/session/object_list.hpp"
#include "host/services/session/part_library.hpp"
#include "host/services/session/playback.hpp"
#include "host/services/session/recovery.hpp"
#include "host/services/session/selection_count.hpp"
#include "host/services/session/settings_file.hpp"
#include "host/services/session/tabs.hpp"
#include "host/services/session/trends.hpp"
#include "host/services/session/user_files.hpp"

namespace wl {

enum class Tool : std::uint8_t { Move, Draw, Erase, Select, Pick };
enum class Button : std::uint8_t { Left, Right, Middle };
enum class Dialog : std::uint8_t {
  None,
  Help,
  New,
  Open,
  Save,
  Library,
  Rule,
  GoTo,
  StepSize,
  GhostLead,
  About,
  Unsaved,
  Tabs,
  Parts,
  PartName,
  Notes
};

struct Looks {
  const Theme* theme = &themes().front();
  bool trails = true;
  bool grid_lines = true;
  bool activity = false;
  bool tiles = false;
  bool panels = true;
};

/// The window, as far as the board's place in it goes.
struct Layout {
  glm::ivec2 size{1, 1};
  PixelBox room{{0, 0}, {1, 1}};  ///< What the panels leave clear.
  glm::ivec2 minimap{};
  double scale = 1;  ///< Pixels to a pixel of an ordinary screen.

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// All that the viewer does, without a window: it takes actions and pointer events, and gives frames to show.
/// For the main thread, which none of it keeps waiting. Times are in seconds.
class Session {
 public:
  Session(Document document, Desktop& desktop, FrameTarget& target, const UserFiles& files = {});

  // The main loop.

  void set_layout(const Layout& layout);
  /// Takes in what the other threads have done, and sets them to work. `show` is called with a new frame, while its
  /// samples are on the target. Returns whether the window should be drawn again.
  bool tick(double now, const std::function<void(const Frame&)>& show);
  /// When `tick` is next needed, if no event comes first.
  [[nodiscard]] std::optional<double> next_tick() const;
  void set_display_cost(double seconds) { painter_.set_display_cost(FramePainter::Seconds(seconds)); }
  /// Whether the frame shows the board and the view as all that has been asked for leaves them.
  [[nodiscard]] bool settled() const;
  [[nodiscard]] bool quitting() const { return quitting_; }
  /// Adds the tabs that a crash has left, a moment later. With `show`, the first comes to the front.
  void restore_tabs(bool show);
  /// Call it on `quitting`. It stores the settings, and removes what was kept in case of a crash.
  void finish();
  bool take_screenshot_request() { return std::exchange(wants_screenshot_, false); }
  /// Writes a PNG to the current folder, under a name that is not taken.
  void save_screenshot(PictureSize size, std::vector<Rgb> pixels);

  // Input.

  /// Whether input should be held back, because a job will decide what it reaches: which tab, or a dialog.
  [[nodiscard]] bool defers_input() const {
    return (tabs_.changing() || runner_.revision() < finishing_job_) && runner_.has(JobRunner::Kind::Required);
  }
  /// `repeat` is for a key that is being held.
  void perform(Action action, bool repeat = false);
  /// Absent when the pointer is not over the board.
  void point(std::optional<Pixel> pixel, double time);
  void press(Button button, bool shift, double time);
  void release(Button button, double time);
  void wheel(double notches);
  /// Brings `spot` to the middle of the screen.
  void look_at(const Spot& spot, bool at_once);
  /// Pauses, and goes to the next object of a row of `objects`.
  void visit_object(const std::string& apgcode);

  // What dialogs do.

  /// Replaces the board, once any unsaved edits are dealt with. A rule file only changes the board's rule.
  /// If Action::OpenInTab showed the dialog, this is `open_in_tab`.
  void open(BoardRequest request);
  void open_in_tab(BoardRequest request);
  void save(const std::string& path);
  void set_rule(const Rule& rule, const Grid& grid);
  /// To a rule and any grid suffix, as `open_rule` reads them. Dialog::Rule stays open while a rule file is read, and
  /// if that fails, is given the reason by `take_dialog_problem`.
  void change_rule(const std::string& text);
  std::optional<std::string> take_dialog_problem() { return std::exchange(dialog_problem_, std::nullopt); }
  /// The answer to Dialog::Unsaved that goes on without saving.
  void discard_edits();
  void close_dialog();
  /// Asks about any unsaved edits first.
  void close_tab(Tabs::Id id);
  /// Floats it. Throws InputError if its file could not be read.
  void place_part(const Part& part);
  /// Makes a part of the selection. Throws InputError if `name` is blank.
  void save_part(const std::string& name);
  /// With `author_is_user`, patterns by that author stay theirs from now on when they are edited.
  void set_notes(Notes notes, bool author_is_user);
  /// Stops the `slow_job`.
  void stop_job();

  // State.

  [[nodiscard]] const DocumentState& document() const { return runner_.document(); }
  /// Absent until the first has been painted.
  [[nodiscard]] const std::optional<Frame>& frame() const { return frame_; }
  [[nodiscard]] const Camera& camera() const { return navigator_.camera(); }
  /// Whether the camera is on its way somewhere.
  [[nodiscard]] bool moving() const { return navigator_.moving(); }
  [[nodiscard]] const std::optional<Pixel>& pointer() const { return pointer_; }
  /// The cell under the pointer, or else in the middle of the screen. Absent where that is too far out to edit.
  [[nodiscard]] std::optional<Point> pointed_cell() const;
  /// Absent under two states, where a pixel is more than one cell, and until the painter has been there.
  [[nodiscard]] std::optional<State> pointed_state() const;
  [[nodiscard]] bool dragging() const { return drag_.has_value(); }
  /// Whether a drag that changes cells is under way.
  [[nodiscard]] bool drawing() const;
  /// Whether a drag from the pointer moves the selected cells.
  [[nodiscard]] bool points_at_selection() const;
  /// The paste at the pointer, or the selection that is being dragged.
  [[nodiscard]] std::optional<PlacedFloating> placed_floating() const;
  [[nodiscard]] const SelectionCount& selection_count() const { return selection_count_; }
  [[nodiscard]] Tool tool() const { return tool_; }
  [[nodiscard]] bool following() const { return following_; }
  [[nodiscard]] Dialog dialog() const { return dialog_; }
  [[nodiscard]] const Looks& looks() const { return looks_; }
  [[nodiscard]] const PopulationLog& populations() const { return populations_; }
  [[nodiscard]] double rate() const { return rate_.rate(); }
  /// The job that has kept the user waiting, if one has.
  [[nodiscard]] const JobRunner::Ticket* slow_job() const {
    return slow_ && !runner_.idle() ? &runner_.current() : nullptr;
  }
  [[nodiscard]] std::string title() const;

  Playback& playback() { return playback_; }
  Editor& editor() { return editor_; }
  Ghost& ghost() { return ghost_; }
  ObjectList& objects() { return objects_; }
  Tabs& tabs() { return tabs_; }
  /// Opening and saving keep its folder and its recent files up to date.
  Settings& settings() { return settings_.values(); }
  PartLibrary& parts() { return parts_; }
  [[nodiscard]] const Recovery& recovery() const { return recovery_; }
  FileBrowser& browser() { return browser_; }
  Notices& notices() { return notices_; }
  Desktop& desktop() { return desktop_; }
  void set_theme(const Theme& theme);
  /// Takes up the drawing tool, with this state.
  void draw_with(State state);
  void set_following(bool following) { following_ = following; }

  /// The share of cells that filling at random sets.
  double fill_density = 0.5;

 private:
  struct Drag {
    Button button;
    Tool tool;
    Point anchor;
    bool moved = false;
    bool moves_selection = false;
  };

  struct AskedFile {
    Tabs::Id tab;
    std::string path;
  };

  bool accept(Frame frame);
  void adopt_rule(const Rule& rule);
  void ask_for_frame();
  /// Keeps the ghost and the count of the selection up to date. Returns whether either has changed.
  bool update_previews();
  /// The corner of the block that `pointed_state` needs.
  [[nodiscard]] std::optional<BigPoint> pointed_block() const;
  [[nodiscard]] bool has_states() const { return frame_ && frame_->rule.shape().states > 2; }
  [[nodiscard]] bool shown() const { return shown_revision_ == runner_.revision(); }
  [[nodiscard]] double closest_fit() const;
  [[nodiscard]] Camera fitted(const BigRect& cells) const;

  void choose(Tool tool);
  void step_pen(int by);
  /// The user has moved the view, or needs it to stay.
  void take_camera();
  void fit();
  void show_object(const Rect& box);
  void zoom(double octaves);
  void pan(Pixel direction);
  void put_down(bool keep);
  void cancel_drag();
  void next_shape();
  void next_paste_mode();
  void move_ghost(int notches);
  void escape();
  void show_dialog(Dialog dialog);
  /// Does `then` once the jobs that are posted have ended, if the same tab is still in front.
  void after_jobs(std::function<void()> then);
  void ask_for_part_name();
  /// Opens the next pattern of the board's folder, or the one before.
  void open_sibling(bool after);
  /// Does `then`, which loses the board, after asking about any unsaved edits.
  void leave_board(std::function<void()> then);
  /// Asks about the unsaved edits of each tab but those that have been `asked` about.
  void quit(std::vector<Tabs::Id> asked);
  void new_tab();
  void open_rule_file(const std::string& path);
  /// Turns to the document that the runner now has. Returns the view of the last.
  TabView exchange_view(TabView view);

  Desktop& desktop_;
  Notices notices_;
  JobRunner runner_;
  Playback playback_{runner_};
  Editor editor_{runner_, desktop_, notices_};
  ObjectList objects_{runner_, [this](const Rect& box) { show_object(box); }};
  Tabs tabs_{runner_, [this](TabView view) { return exchange_view(std::move(view)); }};
  Ghost ghost_{[this] { desktop_.wake(); }};
  SelectionCount selection_count_{[this] { desktop_.wake(); }};
  StoredSettings settings_;
  PartLibrary parts_;
  Recovery recovery_;
  FileBrowser browser_{[this] { desktop_.wake(); }};
  std::optional<AskedFile> last_sibling_;  // Until a board is opened in another way.
  Navigator navigator_;
  Layout layout_;
  Looks looks_;
  Tool tool_ = Tool::Move;
  Dialog dialog_ = Dialog::None;
  std::optional<std::string> dialog_problem_;
  bool opens_in_tab_ = false;
  std::function<void()> after_saving_;
  std::uint64_t finishing_job_ = 0;  // The runner's revision once `after_jobs` can go on.
  std::optional<Pixel> pointer_;
  std::optional<Drag> drag_;
  bool following_ = false;
  std::optional<BigRect> opened_;  // What was fitted on opening. Until the user moves, a resize fits it anew.
  std::uint64_t fill_seed_;
  bool wants_screenshot_ = false;
  bool quitting_ = false;

  double now_ = 0;
  bool was_moving_ = false;
  bool was_idle_ = true;
  double busy_since_ = 0;
  bool slow_ = false;
  std::optional<Frame> frame_;
  std::optional<std::uint64_t> shown_revision_;
  PopulationLog populations_;
  RateMeter rate_;
  FrameRequest frame_request_;
  FramePainter painter_;
};

}  // namespace wl
