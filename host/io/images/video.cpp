#include "host/io/images/video.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "host/base/error.hpp"
#include "host/io/input/unicode.hpp"
#include "host/model/rules/text.hpp"

namespace wl {

class FfmpegProcess {
 public:
  explicit FfmpegProcess(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "ffmpeg");
    const int error = start(arguments);
    if (error == 0) return;
    ::close(input_);
    ::close(messages_);
    throw LimitError(fmt::format(
        "an MP4 needs ffmpeg, which {}; install it, as with 'sudo apt install ffmpeg', or write a .gif",
        error == ENOENT ? "is not on the PATH" : "cannot be started: " + std::generic_category().message(error)));
  }

  ~FfmpegProcess() {
    if (id_ != 0) {
      ::kill(id_, SIGKILL);
      wait();
    }
    ::close(messages_);
  }

  FfmpegProcess(const FfmpegProcess&) = delete;
  FfmpegProcess& operator=(const FfmpegProcess&) = delete;

  [[nodiscard]] bool takes_input() const { return takes_input_; }

  void send(std::span<const std::byte> bytes) {
    while (takes_input_ && !bytes.empty()) {
      const ssize_t sent = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent >= 0) bytes = bytes.subspan(sent);
      takes_input_ = sent >= 0 || errno == EINTR;
    }
  }

  /// Ends its input and waits for it. Returns what went wrong, or nothing.
  std::string finish() {
    const int status = wait();
    if (status == 0 && takes_input_) return "";
    std::string failure = "ffmpeg did not read every frame";
    if (WIFSIGNALED(status)) failure = fmt::format("ffmpeg was ended by signal {}", WTERMSIG(status));
    if (WEXITSTATUS(status) != 0) failure = fmt::format("ffmpeg failed with status {}", WEXITSTATUS(status));
    std::string said(500, '\0');
    said.resize(std::max<ssize_t>(::pread(messages_, said.data(), said.size(), 0), 0));
    return said.empty() ? failure : fmt::format("{}: {}", failure, text::trim(input::printable_line(said)));
  }

 private:
  /// Returns an error number, or 0.
  int start(std::vector<std::string>& arguments) {
    // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
    std::array<int, 2> ends{};
    messages_ = ::memfd_create("ffmpeg", MFD_CLOEXEC);
    if (messages_ < 0 || ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
    input_ = ends[0];
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, messages_, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, messages_, STDERR_FILENO);
    // In a process group of its own, it does not get the terminal's Ctrl+C, which is the run's to handle.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
    const int error = ::posix_spawnp(&id_, arguments.front().c_str(), &files, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    ::close(ends[1]);
    return error;
  }

  int wait() {
    ::close(input_);
    int status = 0;
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return status;
  }

  pid_t id_ = 0;
  int input_ = -1;
  int messages_ = -1;
  bool takes_input_ = true;
};

void VideoWriter::check_available() {
  if (const std::string failure = FfmpegProcess({"-version"}).finish(); !failure.empty()) {
    throw LimitError(fmt::format("an MP4 needs ffmpeg, and {}; install it again, or write a .gif", failure));
  }
}

VideoWriter::VideoWriter(const std::string& path, PictureSize size, const Theme& theme, std::chrono::milliseconds delay)
    : size_{size.width + size.width % 2, size.height + size.height % 2}, theme_(theme) {
  // clang-format off
  ffmpeg_ = std::make_unique<FfmpegProcess>(std::vector<std::string>{
      "-loglevel", "error", "-y",
      "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", fmt::format("{}x{}", size_.width, size_.height),
      "-framerate", fmt::format("1000/{}", delay.count()), "-i", "pipe:0",
      // The pixel format that every player takes, and the name of the matrix with which ffmpeg converts to it.
      "-pix_fmt", "yuv420p", "-colorspace", "smpte170m", "-crf", "16", "-movflags", "+faststart",
      "-f", "mp4", "file:" + path});
  // clang-format on
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Picture& frame) {
  if (!ffmpeg_->takes_input()) return;
  const Palette palette = frame.palette(theme_);
  std::vector<Rgb> pixels(static_cast<std::size_t>(size_.width) * size_.height, palette[0]);
  for (std::ptrdiff_t y = 0; y < frame.size.height; ++y) {
    const auto row = frame.tones.begin() + y * frame.size.width;
    std::transform(row, row + frame.size.width, pixels.begin() + y * size_.width,
                   [&palette](Tone tone) { return palette[tone]; });
  }
  ffmpeg_->send(std::as_bytes(std::span(pixels)));
}

void VideoWriter::finish() {
  if (const std::string failure = ffmpeg_->finish(); !failure.empty()) throw RunError(failure);
}

}  // namespace wl
