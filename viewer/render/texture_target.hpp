#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "host/engines/cuda/gl_interop.hpp"
#include "host/services/session/frame_painter.hpp"
#include "viewer/render/gl.hpp"

namespace wl {

/// A texture of shades the size of the window. The painter's thread fills it through a context of its own: by
/// CUDA-GL interop where that works, and otherwise by copying the painted frame.
class TextureTarget final : public FrameTarget {
 public:
  /// `use_context` makes a context that shares the window's objects current on the calling thread, or lets it go.
  explicit TextureTarget(std::function<void(bool)> use_context) : use_context_(std::move(use_context)) {}

  void open() override { use_context_(true); }
  void close() override;
  void prepare(glm::ivec2 room) override;
  std::string paint(const Backend& board, const View& view) override;
  void finish() override;
  [[nodiscard]] std::span<const Shade> painted() const override {
    return to_upload_ ? samples_ : std::span<const Shade>();
  }

  /// For the main thread, while it has the frame: calls `reader` with the texture.
  void read(const std::function<void(GLuint)>& reader);

 private:
  void await_reader();

  std::function<void(bool)> use_context_;
  Texture texture_;
  std::optional<CudaTexture> interop_;
  std::vector<Shade> samples_;
  std::optional<glm::ivec2> to_upload_;  // The size of `samples_`, until they are in the texture.
  GLsync read_ = nullptr;                // A fence, signalled when the GPU has finished the last reader's commands.
};

}  // namespace wl
