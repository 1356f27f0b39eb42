#include "host/base/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "host/base/error.hpp"

namespace wl {
namespace {

constexpr std::size_t kGatherBytes = std::size_t{1} << 16;
constexpr mode_t kNewFileMode = 0666;

[[noreturn]] void throw_write_error(const std::string& path, int error) {
  throw RunError(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : path,
                             std::generic_category().message(error)));
}

/// Where the bytes for a path must go.
struct Destination {
  std::optional<int> descriptor;
  std::filesystem::path target;       ///< The end of any chain of links, which need not exist.
  std::optional<struct stat> status;  ///< Of the target, if it exists.

  [[nodiscard]] bool replaceable() const { return !descriptor && (!status || S_ISREG(status->st_mode)); }
};

Destination find_destination(const std::string& path) {
  constexpr int kMostLinks = 40;
  if (path.empty()) throw RunError("cannot write a file that has no name");
  Destination found{named_descriptor(path), path};
  std::error_code error;
  for (int links = 0; !found.descriptor && std::filesystem::is_symlink(found.target, error); ++links) {
    if (links == kMostLinks) throw_write_error(path, ELOOP);
    found.target = found.target.parent_path() / std::filesystem::read_symlink(found.target, error);
    found.descriptor = named_descriptor(found.target.native());
  }
  if (found.descriptor) return found;
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) throw_write_error(path, EISDIR);
    // A rename would replace a read-only file too, which is not what its owner meant.
    if (::access(path.c_str(), W_OK) != 0) throw_write_error(path, errno);
    found.status = status;
  } else if (errno != ENOENT || !found.target.has_filename()) {
    throw_write_error(path, errno);
  }
  return found;
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string temporary_name(const std::string& target) {
  std::random_device random;
  return folder_of(target) / fmt::format(".warplife-{:08x}{:08x}.tmp", random(), random());
}

/// Some file systems cannot synchronise, and say so with EINVAL.
bool synchronise(int descriptor) { return ::fsync(descriptor) == 0 || errno == EINVAL; }

}  // namespace

std::optional<int> named_descriptor(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    int descriptor = 0;
    const char* const end = path.data() + path.size();
    const auto [stop, error] = std::from_chars(path.data() + folder.size(), end, descriptor);
    if (error == std::errc() && stop == end) return descriptor;
  }
  return std::nullopt;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  const Destination destination = find_destination(path_);
  if (destination.descriptor) {
    descriptor_ = ::fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (destination.replaceable()) {
    target_ = destination.target;
    open_temporary();
  } else {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  }
  if (descriptor_ < 0) fail();
  if (destination.replaceable() && destination.status) {
    // Both are courtesies, which an ordinary user or a FAT disk may be denied.
    std::ignore = ::fchown(descriptor_, destination.status->st_uid, destination.status->st_gid);
    std::ignore = ::fchmod(descriptor_, destination.status->st_mode & ACCESSPERMS);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::open_temporary() {
#ifdef O_TMPFILE
  // A file with no name leaves nothing behind, however the process ends. It is given one through /proc.
  if (::access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = ::open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    if (descriptor_ >= 0) return;
  }
#endif
  temporary_ = temporary_name(target_);
  descriptor_ = ::open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
}

void OutputFile::check_writable(const std::string& path) {
  // Opening a pipe would wait for its reader, and closing it would end the reader's input.
  const Destination destination = find_destination(path);
  if (destination.replaceable() || destination.descriptor) const OutputFile trial(path);
}

std::string OutputFile::replaced_file(const std::string& path) {
  const Destination destination = find_destination(path);
  return destination.replaceable() ? destination.target.string() : "";
}

void OutputFile::write(std::string_view bytes) {
  if (gathered_.size() + bytes.size() < kGatherBytes) {
    gathered_ += bytes;
    return;
  }
  send(gathered_);
  gathered_.clear();
  send(bytes);
}

void OutputFile::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::write(descriptor_, bytes.data(), bytes.size());
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor_, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::name_temporary(const std::string& name) {
  const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
  const int result = temporary_.empty() ? ::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW)
                                        : ::rename(temporary_.c_str(), name.c_str());
  if (result != 0) fail();
  temporary_ = name;
}

std::string OutputFile::share() {
  if (target_.empty()) return "";
  const std::filesystem::path name = temporary_name(target_);
  const std::string owner = "." + std::filesystem::path(target_).filename().string();
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_of(target_), ignored)) {
    const std::filesystem::path left = entry.path().filename();
    if (left.native().starts_with(owner + ".warplife-") && left.extension() == ".tmp") {
      std::filesystem::remove(entry, ignored);
    }
  }
  name_temporary(name.parent_path() / (owner + name.filename().string()));
  return temporary_;
}

void OutputFile::flush() {
  send(gathered_);
  gathered_.clear();
  if (!target_.empty() && !synchronise(descriptor_)) fail();
}

void OutputFile::commit() {
  flush();
  if (!target_.empty() && temporary_.empty()) name_temporary(temporary_name(target_));
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (target_.empty()) return;
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
  // The new name is on the disk only once its folder is. A folder may be writable and yet not readable.
  descriptor_ = ::open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0 && !synchronise(descriptor_)) fail();
}

void OutputFile::fail() const { throw_write_error(path_, errno); }

}  // namespace wl
