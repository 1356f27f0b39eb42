#include "host/io/images/gif.hpp"

#include <fmt/format.h>
#include <gif_lib.h>

#include <algorithm>
#include <string>
#include <utility>

#include "host/base/error.hpp"

namespace wl {

// giflib is C, so nothing may be thrown through it: it appends to `pending`, which is handed on between its calls.
struct GifWriter::Encoder {
  struct Close {
    void operator()(GifFileType* open) const { EGifCloseFile(open, nullptr); }
  };

  Sink sink;
  PictureSize size;
  Theme theme;
  bool begun = false;
  int delay = 0;  ///< Hundredths of a second.
  std::vector<Tone> first;
  bool holds_first = false;  ///< The latest frame repeats the first, and waits for another to follow it.
  std::string pending;
  std::unique_ptr<GifFileType, Close> file;

  static int append(GifFileType* open, const GifByteType* bytes, int count) {
    static_cast<Encoder*>(open->UserData)->pending.append(reinterpret_cast<const char*>(bytes), count);
    return count;
  }

  void check(int status) const {
    if (status != GIF_OK) throw RunError(fmt::format("cannot make a GIF: {}", GifErrorString(file->Error)));
  }

  /// The palette is the first frame's, so the header waits for that.
  void begin(const Palette& palette) {
    std::array<GifColorType, std::tuple_size_v<Palette>> colours{};
    std::transform(palette.begin(), palette.end(), colours.begin(), [](Rgb c) { return GifColorType{c.r, c.g, c.b}; });
    const ColorMapObject map{.ColorCount = colours.size(), .BitsPerPixel = 8, .Colors = colours.data()};
    check(EGifPutScreenDesc(file.get(), size.width, size.height, 8, 0, &map));

    constexpr std::string_view kLoopExtension = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> kLoopForever{1, 0, 0};
    check(EGifPutExtensionLeader(file.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file.get(), kLoopExtension.size(), kLoopExtension.data()));
    check(EGifPutExtensionBlock(file.get(), kLoopForever.size(), kLoopForever.data()));
    check(EGifPutExtensionTrailer(file.get()));
    begun = true;
  }

  void put(const std::vector<Tone>& tones) {
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = delay, .TransparentColor = NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(file.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

    check(EGifPutImageDesc(file.get(), 0, 0, size.width, size.height, false, nullptr));
    std::vector<Tone> row(size.width);  // giflib writes to the line that it is given.
    for (std::ptrdiff_t y = 0; y < size.height; ++y) {
      std::copy_n(tones.begin() + y * size.width, size.width, row.begin());
      check(EGifPutLine(file.get(), row.data(), size.width));
    }
    flush();
  }

  void flush() { sink(std::exchange(pending, {})); }
};

GifWriter::GifWriter(Sink sink, PictureSize size, const Theme& theme, std::chrono::milliseconds delay)
    : encoder_(std::make_unique<Encoder>()) {
  Encoder& gif = *encoder_;
  gif.sink = std::move(sink);
  gif.size = size;
  gif.theme = theme;
  gif.delay = static_cast<int>(std::clamp<std::int64_t>((delay.count() + 5) / 10, 2, 0xFFFF));
  gif.file.reset(EGifOpen(&gif, Encoder::append, nullptr));
  if (!gif.file) throw std::bad_alloc();
  EGifSetGifVersion(gif.file.get(), true);
}

GifWriter::~GifWriter() = default;

void GifWriter::add(const Picture& frame) {
  Encoder& gif = *encoder_;
  if (gif.holds_first) gif.put(gif.first);
  gif.holds_first = frame.tones == gif.first;
  if (!gif.begun) {
    gif.begin(frame.palette(gif.theme));
    gif.first = frame.tones;
  }
  if (!gif.holds_first) gif.put(frame.tones);
}

void GifWriter::finish() {
  if (!encoder_->begun) encoder_->begin(encoder_->theme.palette());
  encoder_->file.reset();
  encoder_->flush();
}

}  // namespace wl
