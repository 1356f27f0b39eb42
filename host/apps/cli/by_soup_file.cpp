#include "host/apps/cli/by_soup_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "host/base/error.hpp"

namespace wl {
namespace {

/// Of the first so many bytes, or of all that there are.
FilePrefix read_file_prefix(const std::string& path, std::uint64_t bytes) {
  constexpr std::uint64_t kPiece = 1 << 16;
  std::ifstream file(path, std::ios::binary);
  std::string piece(kPiece, '\0');
  FilePrefix prefix;
  while (file && prefix.bytes < bytes) {
    file.read(piece.data(), static_cast<std::streamsize>(std::min(kPiece, bytes - prefix.bytes)));
    prefix.extend(std::string_view(piece).substr(0, file.gcount()));
  }
  return prefix;
}

}  // namespace

void BySoupFile::start_anew() {
  cut_to({});
  add("soup\tobjects\n");
}

bool BySoupFile::resume(const FilePrefix& saved) {
  if (!file_.resumable() || std::filesystem::is_empty(file_.path())) {
    start_anew();
    return false;
  }
  if (saved.bytes == 0 || read_file_prefix(file_.path(), saved.bytes) != saved) {
    throw InputError(fmt::format(
        "{} does not hold the soups of the checkpoint; to list the remaining soups, give --by-soup a new name",
        file_.path()));
  }
  cut_to(saved);
  return true;
}

void BySoupFile::add(std::string_view lines) {
  file_.append(lines);
  file_.flush();
  written_.extend(lines);
}

FilePrefix BySoupFile::synchronise() {
  file_.synchronise();
  return written_;
}

void BySoupFile::cut_to(const FilePrefix& prefix) {
  file_.cut_to(prefix.bytes);
  written_ = prefix;
}

}  // namespace wl
