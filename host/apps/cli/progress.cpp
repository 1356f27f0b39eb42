#include "host/apps/cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <condition_variable>
#include <mutex>

#include "host/base/numbers.hpp"
#include "host/model/rules/text.hpp"

namespace wl {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval(200);
constexpr std::size_t kRateSamples = 25;

/// `part` over `whole`, either of which may be past the range of a double.
double big_ratio(const BigInt& part, const BigInt& whole) { return mpq_class(part, whole).get_d(); }

/// The value, or the largest double.
double saturated_double(const BigInt& value) {
  return mpz_sizeinbase(value.get_mpz_t(), 2) < 1000 ? value.get_d() : 0x1p1000;
}

std::string short_count(const BigInt& count) {
  const std::string digits = count.get_str();
  if (digits.size() <= 15) return with_separators(count);
  return fmt::format("{}.{}e+{}", digits.front(), digits.substr(1, 2), digits.size() - 1);
}

void paint_progress(const std::stop_token& done, const Console& console, const Backend& board, ProgressReport report) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  bool shown = false;
  while (!sleeper.wait_for(lock, done, kRedrawInterval, [&done] { return done.stop_requested(); })) {
    const BigInt generation = board.generation();
    console.aside(report.update(generation, ProgressReport::Clock::now(), terminal_columns() - 1));
    shown = true;
  }
  if (shown && console.interactive()) console.aside("\r\x1b[K");
}

double share_done(const Progress& progress) {
  return big_ratio(progress.generation - progress.start, *progress.target - progress.start);
}

}  // namespace

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string format_duration(double seconds) {
  constexpr double kHour = 3600;
  constexpr double kDay = 24 * kHour;
  constexpr double kYear = 365.25 * kDay;
  if (seconds < 1) return fmt::format("{:.{}f} ms", seconds * 1000, seconds < 0.01 ? 2 : 0);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 2 * kYear) return format_amount(seconds / kYear) + " years";
  if (seconds >= 2 * kDay) return fmt::format("{:.1f} days", seconds / kDay);
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_amount(double amount) {
  if (amount < 100) return fmt::format("{:.3g}", amount);
  if (amount < 1e6) return with_separators(std::lround(amount));
  double scaled = amount / 1e6;
  for (const char* word : {"million", "billion", "trillion"}) {
    if (scaled < 999.5) return fmt::format("{:.3g} {}", scaled, word);
    scaled /= 1000;
  }
  return fmt::format("{:.2e}", amount);
}

std::string Progress::text() const {
  std::string words = "generation " + short_count(generation);
  if (rate > 0) words += fmt::format(", {} a second", format_amount(rate));
  const bool has_end = target && *target > start;
  std::optional<double> left = seconds_allowed;
  if (has_end && rate > 0) {
    const double needed = saturated_double(*target - generation) / rate;
    left = std::min(needed, left.value_or(needed));
  }
  if (left) words += fmt::format(", {} left", format_duration(std::max(1.0, *left)));
  return has_end ? fmt::format("{:3}%  {}", static_cast<int>(share_done(*this) * 100), words) : words;
}

std::string Progress::line(int columns) const {
  std::string words = text();
  // The text's length keeps changing. The bar stays one width unless the text is unusually long.
  const int width = std::min({columns - 68, columns - 3 - static_cast<int>(words.size()), 40});
  if (target && *target > start && width >= 8) {
    const std::string bar(static_cast<std::size_t>(share_done(*this) * width), '#');
    words = fmt::format("[{:<{}}] {}", bar, width, words);
  }
  return words.substr(0, std::max(columns, 0));
}

ProgressReport::ProgressReport(const BigInt& start, const ProgressOptions& options, bool terminal,
                               Clock::time_point now)
    : progress_{.start = start, .target = options.target},
      end_time_(options.end_time),
      terminal_(terminal),
      started_(now),
      next_line_(now + kFirstLogLine),
      samples_{{now, start}} {}

std::string ProgressReport::update(const BigInt& generation, Clock::time_point now, int columns) {
  const auto seconds = [](Clock::duration span) { return std::chrono::duration<double>(span).count(); };
  progress_.generation = generation;
  if (end_time_) progress_.seconds_allowed = seconds(*end_time_ - now);
  if (generation != samples_.back().second) {
    samples_.emplace_back(now, generation);
    if (samples_.size() > kRateSamples) samples_.pop_front();
    progress_.rate = saturated_double(generation - samples_.front().second) / seconds(now - samples_.front().first);
  }
  if (terminal_) return fmt::format("\r{}\x1b[K", progress_.line(columns));
  if (now < next_line_) return "";
  next_line_ = now + kLogInterval;
  return fmt::format("after {}: {}\n", format_duration(seconds(now - started_)), text::trim_left(progress_.text()));
}

ProgressBar::ProgressBar(const Console& console, const Backend& board, const ProgressOptions& options) {
  if (console.silent || !(console.interactive() || options.logs)) return;
  painter_ =
      std::jthread(paint_progress, console, std::cref(board),
                   ProgressReport(board.generation(), options, console.interactive(), ProgressReport::Clock::now()));
}

}  // namespace wl
