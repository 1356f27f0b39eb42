// Owners of OpenGL's objects. Each needs a context current when it is made, used and destroyed.
#pragma once

#include <glad/gl.h>

#include <glm/vec2.hpp>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "host/io/images/theme.hpp"

namespace wl {

inline float gl_share(std::uint8_t channel) { return static_cast<float>(channel) / 255; }

class GlName {
 public:
  using Make = void (*)(GLsizei, GLuint*);
  using Delete = void (*)(GLsizei, const GLuint*);

  GlName() = default;
  /// As in `GlName(glGenBuffers, glDeleteBuffers)`.
  GlName(Make make, Delete destroy) : delete_(destroy) { make(1, &name_); }
  GlName(GlName&& other) noexcept { *this = std::move(other); }
  GlName& operator=(GlName&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(delete_, other.delete_);
    return *this;
  }
  ~GlName() {
    if (name_ != 0) delete_(1, &name_);
  }

  [[nodiscard]] GLuint get() const { return name_; }

 private:
  GLuint name_ = 0;
  Delete delete_ = nullptr;
};

class Texture {
 public:
  enum class Format : std::uint8_t { R16, Rg16, Rgb8, Rgba8 };

  Texture() = default;
  /// Throws LimitError where OpenGL has no room for it.
  Texture(Format format, glm::ivec2 size, GLint filter = GL_NEAREST, const void* texels = nullptr);

  /// Replaces the first `size` texels each way.
  void upload(glm::ivec2 size, const void* texels) const;
  [[nodiscard]] GLuint name() const { return name_.get(); }
  [[nodiscard]] glm::ivec2 size() const { return size_; }

 private:
  GlName name_;
  Format format_ = Format::R16;
  glm::ivec2 size_{};
};

class ShaderProgram {
 public:
  /// Throws RunError with the compiler's log.
  ShaderProgram(std::string_view vertex, std::string_view fragment);
  ~ShaderProgram() { glDeleteProgram(name_); }
  ShaderProgram(const ShaderProgram&) = delete;
  ShaderProgram& operator=(const ShaderProgram&) = delete;

  void use() const { glUseProgram(name_); }

  // These need the program in use.

  void set(const char* uniform, double value) const;
  void set(const char* uniform, glm::ivec2 value) const;
  void set(const char* uniform, glm::dvec2 value) const;
  void set(const char* uniform, Rgb colour) const;
  void bind(const char* sampler, int unit, GLuint texture) const;

 private:
  GLuint name_;
};

/// A shader whose optional parts lie under `#ifdef`, compiled for each choice of them that is asked for. Software
/// OpenGL pays for both sides of every branch, so leaving a part out makes it much faster than skipping it.
class ShaderVariants {
 public:
  ShaderVariants(std::string_view vertex, std::string_view fragment) : vertex_(vertex), fragment_(fragment) {}

  /// Puts in use the program with the macros that are marked true.
  const ShaderProgram& use(std::initializer_list<std::pair<std::string_view, bool>> macros);

 private:
  std::string_view vertex_;
  std::string_view fragment_;
  std::map<std::string, ShaderProgram> programs_;
};

}  // namespace wl
