#pragma once

#include <future>
#include <optional>
#include <span>
#include <stop_token>

#include "host/engines/cuda/cuda_backend.hpp"
#include "host/engines/cuda/step_plan.hpp"
#include "kernels/cuda/compiled_step.hpp"

namespace wl::gpu {

/// Those that suit a rule whose shape is `binary`.
std::vector<CompiledStep> compiled_steps_for(const Rule& rule);

/// Searches for the rule's circuit, has the driver compile `steps` with it, and checks each against the CPU. Throws
/// RunError or LimitError if any of that fails, or if it is stopped.
StepPlan compile_steps(const BoardSetup& setup, const CudaDevice& device, std::span<const CompiledStep> steps,
                       const std::stop_token& stop = {});

/// Runs `compile_steps` for one board on a thread of its own, once the board has run long enough to gain.
class RuleCompiler {
 public:
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved.
  RuleCompiler(BoardSetup setup, CudaDevice device) : setup_(std::move(setup)), device_(std::move(device)) {}
  /// Waits for the kernel that the driver has in hand.
  ~RuleCompiler() { stop_.request_stop(); }
  RuleCompiler(const RuleCompiler&) = delete;
  RuleCompiler& operator=(const RuleCompiler&) = delete;

  /// Whether `report` has a use for timings.
  [[nodiscard]] bool wants_timing() const { return !started_; }
  /// Says that the general kernel has run for this much longer.
  void report(double seconds);
  /// Starts now, if it has not yet, and waits for the end.
  void finish();

  /// Gives the plan once, when it is ready, and never if compiling has failed. Does not wait.
  std::optional<StepPlan> take_plan();

 private:
  void start();

  BoardSetup setup_;
  CudaDevice device_;
  double seconds_ = 0;
  bool started_ = false;
  std::stop_source stop_;
  std::future<StepPlan> plan_;  // Last, so that the thread ends before what it reads.
};

}  // namespace wl::gpu
