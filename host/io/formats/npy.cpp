#include "host/io/formats/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "host/io/formats/arrays.hpp"
#include "host/model/rules/text.hpp"

namespace wl::formats {
namespace {

constexpr std::size_t kMostNpyHeaderBytes = std::size_t{1} << 20;

/// Returns whether there were so many.
bool read_npy_bytes(input::ByteSource& bytes, std::string& to, std::size_t count) {
  to.resize(count);
  for (std::size_t filled = 0; filled < count;) {
    const std::size_t size = bytes.read(&to[filled], count - filled);
    if (size == 0) return false;
    filled += size;
  }
  return true;
}

std::string npy_header_text(input::ByteSource& bytes) {
  std::string part;
  const auto read = [&](std::size_t count) {
    if (!read_npy_bytes(bytes, part, count)) throw InputError("the .npy header is cut short; copy the file again");
  };
  read(kNpyMagic.size() + 2);
  const int version = static_cast<unsigned char>(part[kNpyMagic.size()]);
  if (version < 1 || version > 3) {
    throw InputError(fmt::format("it is in version {} of the .npy format, and warplife reads 1 to 3", version));
  }
  read(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, part.data(), part.size());
  if (length > kMostNpyHeaderBytes) throw InputError("the .npy header is damaged: it is longer than 1 MiB");
  read(length);
  return part;
}

/// As in {'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }. It refers to the text that it has read.
class NpyHeader {
 public:
  explicit NpyHeader(std::string_view text) : rest_(text) {
    expect("{");
    while (!take("}")) {
      read_entry();
      if (!take(",")) require(rest_.starts_with('}'), "a comma");
    }
    if (!type || !fortran_order || !shape) {
      throw InputError("the .npy header is damaged: it lacks one of 'descr', 'fortran_order' and 'shape'");
    }
  }

  std::optional<std::string_view> type;
  std::optional<bool> fortran_order;
  std::optional<std::vector<std::string_view>> shape;

 private:
  void read_entry() {
    const std::string_view key = quoted();
    expect(":");
    if (key == "descr") {
      if (take("[")) throw InputError("it is an array of records; save the field that holds the cells");
      type = quoted();
    } else if (key == "fortran_order") {
      fortran_order = take("true");
      require(*fortran_order || take("false"), "True or False");
    } else if (key == "shape") {
      read_shape(shape.emplace());
    } else {
      throw InputError(fmt::format("the .npy header is damaged: it has the unknown key {}", text::quote(key)));
    }
  }

  void read_shape(std::vector<std::string_view>& sides) {
    expect("(");
    while (!take(")")) {
      sides.push_back(text::take_while(rest_, text::is_digit));
      require(!sides.back().empty(), "a whole number");
      take("l");  // Python 2 wrote 3L.
      if (!take(",")) require(rest_.starts_with(')'), "a comma");
    }
  }

  std::string_view quoted() {
    const bool single = take("'");
    require(single || take("\""), "a string");
    const std::string_view inside = text::take_while(rest_, [single](char c) { return c != (single ? '\'' : '"'); });
    expect(single ? "'" : "\"");
    return inside;
  }

  bool take(std::string_view token) {
    rest_ = text::trim_left(rest_);
    return text::take(rest_, token);
  }

  void expect(std::string_view token) { require(take(token), token); }

  void require(bool found, std::string_view wanted) const {
    if (found) return;
    throw InputError(fmt::format("the .npy header is damaged: it needs {} {}", wanted,
                                 rest_.empty() ? "at its end" : "before " + text::quote(text::trim(rest_))));
  }

  std::string_view rest_;
};

struct NpyElement {
  char kind = 'u';  ///< b for a boolean, i for a signed integer and u for an unsigned one.
  std::size_t bytes = 1;
  bool big_endian = false;

  static NpyElement parse(std::string_view type) {
    std::string_view code = type;
    text::take_while(code, [](char c) { return c == '<' || c == '>' || c == '|' || c == '='; });
    if (code == "b1" || code == "?") return {.kind = 'b'};
    for (const std::string_view integer : {"i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"}) {
      if (code == integer) return {code[0], static_cast<std::size_t>(code[1] - '0'), type.starts_with('>')};
    }
    const bool floats = code.starts_with('f');
    throw InputError(
        fmt::format("its elements are {} ({}), and states are integers or booleans; save array.astype('uint8'){}",
                    floats ? "floats" : "of another type", text::quote(type), floats ? " or array > 0.5" : ""));
  }

  /// A negative value comes out as its two's complement.
  [[nodiscard]] std::uint64_t value(const char* at) const {
    if (kind == 'b') return *at != 0 ? 1 : 0;
    const auto byte = [&](std::size_t rank) { return static_cast<State>(at[big_endian ? rank : bytes - 1 - rank]); };
    std::uint64_t bits = kind == 'i' && byte(0) >= 128 ? ~std::uint64_t{0} : 0;
    for (std::size_t rank = 0; rank < bytes; ++rank) bits = bits << 8 | byte(rank);
    return bits;
  }

  /// Copies the lowest byte of each element. Returns whether all the others are 0 and none is negative.
  bool narrow(std::string_view raw, std::span<State> states) const {
    if (bytes == 1) return narrow_as<std::uint8_t>(raw, states);
    if (bytes == 2) return narrow_as<std::uint16_t>(raw, states);
    return bytes == 4 ? narrow_as<std::uint32_t>(raw, states) : narrow_as<std::uint64_t>(raw, states);
  }

  template <class Word>
  bool narrow_as(std::string_view raw, std::span<State> states) const {
    const std::size_t shift = big_endian ? 8 * (sizeof(Word) - 1) : 0;
    std::uint64_t all = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      Word word = 0;
      std::memcpy(&word, raw.data() + i * sizeof(Word), sizeof(Word));
      all |= word;
      states[i] = static_cast<State>(word >> shift);
    }
    const std::uint64_t allowed = kind == 'i' && bytes == 1 ? 127 : 255;
    return (all & ~(allowed << shift)) == 0;
  }
};

class NpyElements {
 public:
  NpyElements(input::ByteSource& bytes, const NpyElement& element, const Size& size, bool by_columns, const Rule& rule)
      : bytes_(bytes), element_(element), size_(size), by_columns_(by_columns), rule_(rule), start_(bytes.consumed()) {}

  void read(std::span<State> states) {
    constexpr std::size_t kAtOnce = std::size_t{1} << 17;
    for (std::size_t at = 0; at < states.size(); at += kAtOnce) {
      read_some(states.subspan(at, std::min(kAtOnce, states.size() - at)));
    }
  }

 private:
  void read_some(std::span<State> states) {
    if (!read_npy_bytes(bytes_, raw_, states.size() * element_.bytes)) {
      throw InputError(fmt::format("the array is cut short: it has {} of its {} elements; copy the file again",
                                   with_separators((bytes_.consumed() - start_) / element_.bytes),
                                   with_separators(size_.width * size_.height)));
    }
    if (!element_.narrow(raw_, states) || std::ranges::max(states) >= state_limit()) read_singly(states);
    done_ += std::ssize(states);
  }

  /// Finds the element that is no state. Booleans come here too, if True is not stored as 1.
  void read_singly(std::span<State> states) const {
    for (std::size_t i = 0; i < states.size(); ++i) {
      const std::uint64_t value = element_.value(&raw_[i * element_.bytes]);
      if (value >= static_cast<std::uint64_t>(state_limit())) refuse(done_ + static_cast<std::int64_t>(i), value);
      states[i] = static_cast<State>(value);
    }
  }

  [[nodiscard]] int state_limit() const { return element_.kind == 'b' ? 2 : rule_.shape().states; }

  [[noreturn]] void refuse(std::int64_t index, std::uint64_t value) const {
    throw InputError(fmt::format(
        "array[{}, {}] is {}, and the rule {} has only the states 0 to {}; {}save array > 0 for live and dead cells",
        by_columns_ ? index % size_.height : index / size_.width,
        by_columns_ ? index / size_.height : index % size_.width,
        element_.kind == 'i' ? std::to_string(static_cast<std::int64_t>(value)) : std::to_string(value),
        text::quote(rule_.name()), state_limit() - 1,
        value < kMaxStates ? "give a --rule that has this state, or " : ""));
  }

  input::ByteSource& bytes_;
  NpyElement element_;
  Size size_;
  bool by_columns_;
  const Rule& rule_;
  std::uint64_t start_;
  std::int64_t done_ = 0;
  std::string raw_;
};

}  // namespace

void read_npy(input::ByteSource& bytes, PatternBuilder& builder) {
  const std::string header_text = npy_header_text(bytes);
  const NpyHeader header(header_text);
  const NpyElement element = NpyElement::parse(*header.type);
  const std::vector<std::string_view>& shape = *header.shape;
  if (shape.size() != 2) {
    throw InputError(fmt::format("its shape is {}, and a board has two dimensions: rows and columns",
                                 text::quote(fmt::format("({})", fmt::join(shape, ", ")))));
  }
  const Size size = array_size(shape[1], shape[0]);
  const Point corner = builder.start_array(size, true);
  NpyElements elements(bytes, element, size, *header.fortran_order, builder.rule().rule());
  read_array(builder, corner, size, *header.fortran_order,
             [&elements](const Size& /*piece*/, std::span<State> states) { elements.read(states); });
  const std::string_view rest = bytes.peek(kNpyMagic.size());
  if (rest == kNpyMagic) {
    builder.reporter().warn("a second array follows the first, and is not read");
  } else if (!text::trim(rest).empty()) {
    builder.reporter().warn("the file is longer than its array, so it may be damaged");
  }
}

void write_npy(TextOut& out, const Pattern& pattern, const BigRect& extent) {
  // The elements start at byte 128. Before the dictionary come the version, 1.0, and its length with the padding.
  constexpr std::size_t kDictionaryBytes = 118;
  check_array_size(extent, 8);
  out.put(fmt::format("{}\x01{}{}{}", kNpyMagic, '\0', static_cast<char>(kDictionaryBytes), '\0'));
  out.put(fmt::format("{:<{}}\n",
                      fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}",
                                  extent.height.get_str(), extent.width.get_str()),
                      kDictionaryBytes - 1));
  write_array(*pattern.cells, extent, [&out](const Size& /*piece*/, std::span<const State> states) {
    out.put({reinterpret_cast<const char*>(states.data()), states.size()});
  });
}

}  // namespace wl::formats
