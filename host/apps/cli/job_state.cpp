#include "host/apps/cli/job_state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <iterator>
#include <sstream>

#include "host/base/error.hpp"

namespace wl {
namespace {

constexpr const char* kSinceField = "job_wait_since";
constexpr const char* kSamplesField = "job_wait_samples";
constexpr const char* kFilmToField = "job_film_to";
constexpr const char* kReachField = "job_film_reach";
constexpr const char* kRowsField = "job_rows";

/// The keys under which a starting board is kept.
struct StartKeys {
  const char* board;
  const char* soup;
};

constexpr StartKeys kWaitStart{"job_wait_start", "job_wait_soup"};
constexpr StartKeys kFilmStart{"job_film_start", "job_film_soup"};

/// A header is read and written in one piece, so the start that it holds must be modest.
constexpr std::size_t kMostStartBytes = std::size_t{32} << 20;

/// `pattern` as a checkpoint, in hexadecimal. Absent if it is too large.
std::optional<std::string> encode_start(Pattern pattern, int threads) {
  struct TooLarge : std::exception {};
  pattern.notes = {};
  std::string digits;
  const auto append = [&digits](std::string_view bytes) {
    if (digits.size() / 2 + bytes.size() > kMostStartBytes) throw TooLarge();
    for (const unsigned char byte : bytes)
      digits.append({"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]});
  };
  try {
    write_checkpoint(pattern, append, threads);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
  return digits;
}

/// The digits need no validation, because a wrong one fails the decoded checkpoint's own checksums.
Pattern decode_start(std::string_view digits, const std::string& source) {
  std::string bytes(digits.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    unsigned char byte = 0;
    std::from_chars(digits.data() + 2 * i, digits.data() + 2 * i + 2, byte, 16);
    bytes[i] = static_cast<char>(byte);
  }
  return read_checkpoint(std::move(bytes), source);
}

/// False if it is too large.
bool keep_start(JobFields& fields, const StartKeys& keys, const BoardPlan& plan, int threads) {
  std::optional<std::string> digits = encode_start(plan.pattern, threads);
  if (!digits) return false;
  fields[keys.board] = std::move(*digits);
  if (const Rect& soup = plan.soup; !soup.empty()) {
    fields[keys.soup] = fmt::format("{} {} {} {} {} {}", soup.left, soup.top, soup.right, soup.bottom, plan.recipe.seed,
                                    plan.recipe.threshold);
  }
  return true;
}

}  // namespace

/// The job fields of the checkpoint that a run resumes. What is wrong in them throws InputError.
class JobState::SavedJob {
 public:
  SavedJob(const std::string& path, const BoardPlan& plan)
      : path_(path),
        resumed_(plan.pattern),
        fields_(plan.resumed ? read_job_fields(path, plan.pattern) : JobFields()) {}

  [[nodiscard]] const BigInt& generation() const { return resumed_.generation; }
  [[nodiscard]] bool has(const char* key) const { return fields_.contains(key); }
  [[nodiscard]] std::string text(const char* key) const { return has(key) ? fields_.at(key) : ""; }

  template <class... Numbers>
  void read(const char* key, Numbers&... numbers) const {
    std::istringstream words(text(key));
    require(!(words >> ... >> numbers).fail(), key);
  }

  /// The starting board that was saved under `keys`, if any. Copies its fields to `next`, for later checkpoints.
  std::optional<BoardPlan> start(const StartKeys& keys, JobFields& next) const {
    if (!has(keys.board)) return std::nullopt;
    next[keys.board] = text(keys.board);
    BoardPlan plan{decode_start(next[keys.board], fmt::format("{}, field '{}'", path_, keys.board))};
    const Pattern& first = plan.pattern;
    require(first.rule == resumed_.rule && first.grid == resumed_.grid && first.generation <= generation(), keys.board);
    if (!has(keys.soup)) return plan;
    next[keys.soup] = text(keys.soup);
    Rect& soup = plan.soup;
    read(keys.soup, soup.left, soup.top, soup.right, soup.bottom, plan.recipe.seed, plan.recipe.threshold);
    require(!soup.empty() && soup.clipped(first.grid.bounds()) == soup, keys.soup);
    return plan;
  }

  void require(bool sound, const char* key) const {
    if (!sound) throw InputError(fmt::format("{}: the checkpoint is damaged: its field '{}' is wrong", path_, key));
  }

 private:
  const std::string& path_;
  const Pattern& resumed_;
  JobFields fields_;
};

JobState::JobState(const RunSettings& settings, const BoardPlan& plan, const std::optional<BigInt>& target,
                   const Warn& warn) {
  const SavedJob saved(settings.board.pattern, plan);
  const auto begin = [&](const StartKeys& keys, const char* consequence) {
    if (settings.checkpoint.empty() || keep_start(fixed_fields_, keys, plan, settings.backend.threads)) return;
    warn(fmt::format("a checkpoint keeps a starting pattern of up to {} MiB, and this one is larger; {}",
                     kMostStartBytes >> 20, consequence));
  };
  inherited_rows_ = saved.text(kRowsField);

  if (settings.until_stable && saved.has(kSinceField)) {
    resume_wait(saved);
  } else if (settings.until_stable) {
    watch_ = {plan.pattern.generation};
    begin(kWaitStart, "resumed after it has settled, the run can only say by when");
  }

  const bool replays_snapshots = settings.replays_snapshots(plan.pattern.grid);
  if (!settings.writes(names_film) && !replays_snapshots) return;
  // A run to another generation is another job, whose film begins where the run does.
  fixed_fields_[kFilmToField] = target->get_str();
  if (saved.has(kFilmStart.board) && saved.text(kFilmToField) == target->get_str()) {
    resume_film(saved, *target);
  } else {
    reach_.emplace(plan.pattern.generation, *target);
    begin(kFilmStart, "the GIF, MP4 or arrays of a resumed run will begin at its checkpoint");
  }
  if (replays_snapshots) reach_->also_look_at(settings.sampling());
}

void JobState::resume_wait(const SavedJob& saved) {
  WatchLog& log = watch_.emplace();
  saved.read(kSinceField, log.since);
  std::istringstream samples(saved.text(kSamplesField));
  log.samples.assign(std::istream_iterator<std::uint64_t>(samples), {});
  saved.require(samples.eof(), kSamplesField);
  wait_start_ = saved.start(kWaitStart, fixed_fields_);
  saved.require(wait_start_ ? wait_start_->pattern.generation == log.since : log.since <= saved.generation(),
                kSinceField);
}

void JobState::resume_film(const SavedJob& saved, const BigInt& target) {
  film_start_ = saved.start(kFilmStart, fixed_fields_);
  std::optional<BigRect> box;
  if (saved.has(kReachField)) {
    box.emplace();
    saved.read(kReachField, box->x, box->y, box->width, box->height);
  }
  reach_.emplace(film_start_->pattern.generation, target, box);
}

JobFields JobState::fields(const std::string& unwritten_rows) const {
  JobFields fields = fixed_fields_;
  if (watch_) {
    fields[kSinceField] = watch_->since.get_str();
    fields[kSamplesField] = fmt::format("{}", fmt::join(watch_->samples, " "));
  }
  if (reach_ && reach_->bounds()) {
    const BigRect& box = *reach_->bounds();
    fields[kReachField] =
        fmt::format("{} {} {} {}", box.x.get_str(), box.y.get_str(), box.width.get_str(), box.height.get_str());
  }
  if (!unwritten_rows.empty()) fields[kRowsField] = unwritten_rows;
  return fields;
}

}  // namespace wl
