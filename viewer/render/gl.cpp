#include "viewer/render/gl.hpp"

#include <fmt/format.h>

#include <array>

#include "host/base/error.hpp"

namespace wl {
namespace {

struct TexelLayout {
  GLint stored;
  GLenum channels;
  GLenum type;
};

TexelLayout texel_layout(Texture::Format format) {
  constexpr std::array<TexelLayout, 4> kLayouts{{{GL_R16, GL_RED, GL_UNSIGNED_SHORT},
                                                 {GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
                                                 {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
                                                 {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}}};
  return kLayouts[static_cast<std::size_t>(format)];
}

void attach_shader(GLuint program, GLenum stage, std::string_view source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on with the program.
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw RunError(fmt::format("the OpenGL driver cannot compile a shader: {}", log.data()));
}

}  // namespace

Texture::Texture(Format format, glm::ivec2 size, GLint filter, const void* texels)
    : name_(glGenTextures, glDeleteTextures), format_(format), size_(size) {
  const TexelLayout layout = texel_layout(format);
  glBindTexture(GL_TEXTURE_2D, name());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, layout.stored, size.x, size.y, 0, layout.channels, layout.type, texels);
  GLint width = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
  if (width != size.x) throw LimitError(fmt::format("OpenGL has no room for a {}x{} texture", size.x, size.y));
  for (const GLenum way : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) glTexParameteri(GL_TEXTURE_2D, way, filter);
  for (const GLenum way : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) glTexParameteri(GL_TEXTURE_2D, way, GL_CLAMP_TO_EDGE);
}

void Texture::upload(glm::ivec2 size, const void* texels) const {
  const TexelLayout layout = texel_layout(format_);
  glBindTexture(GL_TEXTURE_2D, name());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, layout.channels, layout.type, texels);
}

ShaderProgram::ShaderProgram(std::string_view vertex, std::string_view fragment) : name_(glCreateProgram()) {
  attach_shader(name_, GL_VERTEX_SHADER, vertex);
  attach_shader(name_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  throw RunError(fmt::format("the OpenGL driver cannot link a shader: {}", log.data()));
}

void ShaderProgram::set(const char* uniform, double value) const {
  glUniform1f(glGetUniformLocation(name_, uniform), static_cast<float>(value));
}

void ShaderProgram::set(const char* uniform, glm::ivec2 value) const {
  glUniform2i(glGetUniformLocation(name_, uniform), value.x, value.y);
}

void ShaderProgram::set(const char* uniform, glm::dvec2 value) const {
  glUniform2f(glGetUniformLocation(name_, uniform), static_cast<float>(value.x), static_cast<float>(value.y));
}

void ShaderProgram::set(const char* uniform, Rgb colour) const {
  glUniform3f(glGetUniformLocation(name_, uniform), gl_share(colour.r), gl_share(colour.g), gl_share(colour.b));
}

void ShaderProgram::bind(const char* sampler, int unit, GLuint texture) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glUniform1i(glGetUniformLocation(name_, sampler), unit);
}

const ShaderProgram& ShaderVariants::use(std::initializer_list<std::pair<std::string_view, bool>> macros) {
  std::string defines;
  for (const auto& [name, defined] : macros) defines += defined ? fmt::format("#define {}\n", name) : "";
  const std::string fragment = std::string(fragment_).insert(fragment_.find('\n') + 1, defines);  // After #version.
  const ShaderProgram& program = programs_.try_emplace(defines, vertex_, fragment).first->second;
  program.use();
  return program;
}

}  // namespace wl
