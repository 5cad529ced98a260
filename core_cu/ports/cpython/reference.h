// Ownership of CPython's objects.
#pragma once

#include <Python.h>
#include <unistd.h>

#include <utility>

#include "platform.h"

// In the headers of Python 3.12 and later, these macros add no reference. But the same wheel runs on 3.11, which needs
// one, so return Py_NewRef() of the object instead.
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED
#undef Py_RETURN_RICHCOMPARE

namespace snek {

[[noreturn]] inline void sleep_until_the_process_ends() {
  for (;;) pause();
}

// Surrounds a call that may wait for the GIL. Once Python is exiting, CPython ends a daemon thread there by unwinding
// its stack, which would run our destructors without the GIL, or abort the process. Such a thread sleeps here instead.
template <class Call>
auto stopping_at_exit(Call call) {
  struct Guard {
    bool has_returned = false;
    ~Guard() {
      if (!has_returned && !Py_IsInitialized()) sleep_until_the_process_ends();
    }
  } guard;
  auto result = call();
  guard.has_returned = true;
  return result;
}

// Calls a Python object's method, with arguments as for Py_BuildValue().
template <class... Arguments>
PyObject* call_method(PyObject* object, const char* name, const char* format, Arguments... arguments) {
  return stopping_at_exit([&] { return PyObject_CallMethod(object, name, format, arguments...); });
}

inline PyObject* call_with(PyObject* function, PyObject* argument) {
  return stopping_at_exit([&] { return PyObject_CallFunctionObjArgs(function, argument, nullptr); });
}

// Owns one reference, or holds null after a call that raised.
class Reference {
 public:
  explicit Reference(PyObject* owned = nullptr) : object_(owned) {}
  Reference(Reference&& other) noexcept : object_(other.release()) {}
  Reference& operator=(Reference&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Reference() { Py_XDECREF(object_); }

  static Reference to(PyObject* borrowed) { return Reference(Py_XNewRef(borrowed)); }
  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  PyObject* object_;
};

// Holds a Py_buffer from a Python object, and releases it.
struct BufferView : Py_buffer {
  BufferView() : Py_buffer() {}
  ~BufferView() {
    if (obj) PyBuffer_Release(this);
  }
  const u64* words() const { return static_cast<const u64*>(buf); }
  u64 size() const { return u64(len) / 8; }
};

// Releases the GIL for its scope.
class GilRelease {
 public:
  GilRelease() : state_((began_before_exit_ = Py_IsInitialized(), PyEval_SaveThread())) {}
  ~GilRelease() {
    stopping_at_exit([&] { return PyEval_RestoreThread(state_), true; });
  }

  // Whether Python has begun to exit on another thread since this one last let go of the GIL.
  static bool is_left_behind() { return began_before_exit_ && !Py_IsInitialized(); }

 private:
  static inline thread_local bool began_before_exit_ = false;
  PyThreadState* state_;
};

// Inside a GilRelease, takes the GIL again for its scope.
class GilAcquire {
 public:
  GilAcquire() {
    if (GilRelease::is_left_behind()) sleep_until_the_process_ends();
    state_ = stopping_at_exit(PyGILState_Ensure);
  }
  ~GilAcquire() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

}  // namespace snek
