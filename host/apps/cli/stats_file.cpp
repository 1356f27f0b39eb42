#include "host/apps/cli/stats_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace wl {
namespace {

constexpr std::size_t kMostPendingBytes = 1 << 12;
constexpr std::chrono::milliseconds kLongestPending(250);

/// Calls `use` with each complete row before `generation`, and that row's generation. Stops at a line that is no row.
void for_each_row_before(std::istream& lines, const BigInt& generation, const auto& use) {
  BigInt row;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    if (line.find_first_not_of("0123456789,-") != std::string::npos ||
        row.set_str(line.substr(0, line.find(',')), 10) != 0 || row >= generation) {
      return;
    }
    use(line, row);
  }
}

}  // namespace

StatsFile::StatsFile(std::string path, int states)
    : file_(std::move(path)), state_columns_(states > 2 ? states - 1 : 0) {}

std::string StatsFile::header() const {
  std::string names = "generation,population,x,y,width,height";
  for (int state = 1; state <= state_columns_; ++state) names += fmt::format(",state_{}", state);
  return names;
}

void StatsFile::start_anew() {
  file_.cut_to(0);
  file_.append(header() + '\n');
  flush();
  flushed_ = {};  // The first row shows at once, however long the second takes.
}

std::optional<BigInt> StatsFile::resume(const BigInt& generation, const std::string& unwritten_rows) {
  std::ifstream file;
  if (file_.resumable()) file.open(file_.path());
  std::string first_line;
  if (!std::getline(file, first_line) || file.eof() || first_line != header()) {
    start_anew();
    return std::nullopt;
  }
  std::optional<BigInt> last;
  std::size_t bytes = first_line.size() + 1;
  for_each_row_before(file, generation, [&](const std::string& line, const BigInt& row) {
    bytes += line.size() + 1;
    last = row;
  });
  file_.cut_to(bytes);
  std::istringstream unwritten(unwritten_rows);
  for_each_row_before(unwritten, generation, [&](const std::string& line, const BigInt& row) {
    if (last && row <= *last) return;
    file_.append(line + '\n');
    last = row;
  });
  flush();
  flushed_ = {};
  return last;
}

void StatsFile::add(const BigInt& generation, const Census& census, const StateCounts& counts) {
  append(generation, census, counts);
  flush_if_due();
}

void StatsFile::add(const BigInt& first, const BigInt& step, std::span<const Census> censuses) {
  BigInt generation = first;
  for (const Census& census : censuses) {
    append(generation, census, {});
    generation += step;
  }
  flush_if_due();
}

void StatsFile::append(const BigInt& generation, const Census& census, const StateCounts& counts) {
  std::string row = fmt::format("{},{}", generation.get_str(), census.population.get_str());
  if (const std::optional<BigRect>& box = census.bounds) {
    row += fmt::format(",{},{},{},{}", box->x.get_str(), box->y.get_str(), box->width.get_str(), box->height.get_str());
  } else {
    row += ",,,0,0";
  }
  for (int state = 1; state <= state_columns_; ++state) {
    const auto found = counts.find(static_cast<State>(state));
    row += ',' + (found == counts.end() ? "0" : found->second.get_str());
  }
  file_.append(row + '\n');
}

void StatsFile::flush_if_due() {
  if (file_.pending().size() > kMostPendingBytes || std::chrono::steady_clock::now() - flushed_ > kLongestPending)
    flush();
}

void StatsFile::synchronise() {
  flush();
  file_.synchronise();
}

void StatsFile::flush() {
  file_.flush();
  flushed_ = std::chrono::steady_clock::now();
}

}  // namespace wl
