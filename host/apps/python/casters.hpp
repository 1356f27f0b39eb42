// How the library's integers, text and boxes cross to and from Python.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <warplife/warplife.hpp>

namespace nanobind::detail {

/// Large ones go as hexadecimal, which takes linear time and is exempt from Python's limit on digits.
template <>
struct type_caster<warplife::Integer> {
  NB_TYPE_CASTER(warplife::Integer, const_name("int"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!PyLong_Check(source.ptr())) return false;
    int overflow = 0;
    value = PyLong_AsLongAndOverflow(source.ptr(), &overflow);
    if (overflow == 0) return true;
    const object text = steal(PyNumber_ToBase(source.ptr(), 16));
    const char* const digits = text.is_valid() ? PyUnicode_AsUTF8AndSize(text.ptr(), nullptr) : nullptr;
    PyErr_Clear();
    return digits != nullptr && value.set_str(digits, 0) == 0;
  }

  static handle from_cpp(const warplife::Integer& number, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    if (number.fits_slong_p()) return PyLong_FromLong(number.get_si());
    return PyLong_FromString(number.get_str(16).c_str(), nullptr, 16);
  }
};

/// Names of files, and the notes within them, need not be UTF-8. So text goes in as bytes, and what cannot be decoded
/// comes out as U+FFFD.
template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, io_name("bytes", "str"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!isinstance<bytes>(source)) return false;
    const auto text = borrow<bytes>(source);
    value.assign(text.c_str(), text.size());
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  }
};

/// A tuple of x, y, width and height.
template <>
struct type_caster<warplife::Box> {
  NB_TYPE_CASTER(warplife::Box, const_name("tuple[int, int, int, int]"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (!isinstance<nanobind::tuple>(source) || PyTuple_Size(source.ptr()) != 4) return false;
    const auto take = [source](int index, warplife::Integer& number) {
      return try_cast(handle(PyTuple_GetItem(source.ptr(), index)), number);
    };
    return take(0, value.x) && take(1, value.y) && take(2, value.width) && take(3, value.height);
  }

  static handle from_cpp(const warplife::Box& box, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    return make_tuple(box.x, box.y, box.width, box.height).release();
  }
};

}  // namespace nanobind::detail
