// Ownership of CPython's objects.
#pragma once

#include <Python.h>

#include <utility>

#include "platform.h"

namespace snek {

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

// A buffer that a Python object lends.
struct Lent : Py_buffer {
  Lent() : Py_buffer() {}
  ~Lent() {
    if (obj) PyBuffer_Release(this);
  }
  const u64* words() const { return static_cast<const u64*>(buf); }
  u64 size() const { return u64(len) / 8; }
};

// Lets other Python threads run while it lasts.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  ~Unlocked() { PyEval_RestoreThread(state_); }

 private:
  PyThreadState* state_;
};

// Inside an Unlocked, allows calls of CPython while it lasts.
class Relocked {
 public:
  Relocked() : state_(PyGILState_Ensure()) {}
  ~Relocked() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

}  // namespace snek
