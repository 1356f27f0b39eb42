#include "host/apps/python/gil.hpp"

#include <unistd.h>

#include "host/apps/python/casters.hpp"

namespace warplife::python {
namespace {

thread_local int open_callbacks = 0;

/// Before 3.14, Python ends a daemon thread that wants the GIL at exit by unwinding its stack, which would abort the
/// process in a destructor. Such a thread sleeps here instead, as it does in later versions.
auto sleeping_at_exit(const auto& python_c_call) {
  try {
    return python_c_call();
  } catch (...) {
    while (true) pause();
  }
}

void take_gil(PyThreadState* thread) {
  sleeping_at_exit([thread] { PyEval_RestoreThread(thread); });
}

}  // namespace

/// Holds the GIL.
class WithoutGil::Callback {
 public:
  explicit Callback(PyThreadState* thread) {
    take_gil(thread);
    ++open_callbacks;
  }
  ~Callback() {
    --open_callbacks;
    PyEval_SaveThread();
  }
};

WithoutGil::WithoutGil() : thread_(PyEval_SaveThread()) {}

WithoutGil::~WithoutGil() { take_gil(thread_); }

void WithoutGil::handle_signals() {
  const Callback callback(thread_);
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

void WithoutGil::call(nanobind::handle function, const Integer& argument) {
  const Callback callback(thread_);
  const nanobind::object number = nanobind::cast(argument);
  const nanobind::object result = nanobind::steal(
      sleeping_at_exit([&] { return PyObject_CallFunctionObjArgs(function.ptr(), number.ptr(), nullptr); }));
  if (!result.is_valid()) throw nanobind::python_error();
}

bool WithoutGil::in_callback() { return open_callbacks != 0; }

}  // namespace warplife::python
