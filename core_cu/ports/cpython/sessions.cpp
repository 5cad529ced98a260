// Images and sessions, as Python sees them.
#include <chrono>
#include <string_view>

#include "image/boot.h"
#include "objects/containers/dict.h"
#include "objects/containers/sequence.h"
#include "ports/cpython/functions.h"
#include "ports/cpython/inputs/encoder.h"
#include "ports/cpython/results/decoder.h"

namespace snek {

using SharedImage = std::shared_ptr<const Image>;

constexpr double SECONDS_BETWEEN_SIGNALS = 0.05, SECONDS_TO_NEVER = 1e9;

struct OpenSession {
  std::unique_ptr<Session> session;
  Reference host;
  u32 heap_words;            // for a program's own code
  bool host_failed = false;  // and left a Python exception
};

template <class T>
static PyObject* enclose(T* object, const char* name) {
  return PyCapsule_New(object, name, [](PyObject* capsule) {
    delete static_cast<T*>(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)));
  });
}

const SharedImage* image_in(PyObject* capsule) {
  return static_cast<SharedImage*>(PyCapsule_GetPointer(capsule, "image"));
}

static OpenSession* session_in(PyObject* capsule) {
  OpenSession* open = static_cast<OpenSession*>(PyCapsule_GetPointer(capsule, "session"));
  if (!open || open->session) return open;
  PyErr_SetString(PyExc_ValueError, "the session has been frozen");
  return nullptr;
}

PyObject* enclose_image(SharedImage image) { return enclose(new SharedImage(image), "image"); }

std::unique_ptr<Session> take_session(PyObject* capsule) {
  OpenSession* open = session_in(capsule);
  return open ? std::move(open->session) : nullptr;
}

PyObject* boot_image(PyObject*, PyObject* args) {
  PyObject* files;
  if (!PyArg_ParseTuple(args, "O!", &PyList_Type, &files)) return nullptr;
  std::vector<SourceFile> prelude;
  for (Py_ssize_t index = 0; index < PyList_Size(files); index++) {
    const char *name, *text;
    if (!PyArg_ParseTuple(PyList_GetItem(files, index), "ss", &name, &text)) return nullptr;
    prelude.push_back({name, text});
  }
  std::string problem;
  SharedImage image = boot(prelude, problem);
  return image ? enclose_image(image) : PyErr_Format(PyExc_RuntimeError, "%s", problem.c_str());
}

PyObject* load_image(PyObject*, PyObject* args) {
  BufferView memory;
  if (!PyArg_ParseTuple(args, "y*", &memory)) return nullptr;
  return enclose(new SharedImage(std::make_shared<Image>(memory.words(), memory.words() + memory.size())), "image");
}

PyObject* image_memory(PyObject*, PyObject* args) {
  PyObject* capsule;
  const SharedImage* image = PyArg_ParseTuple(args, "O", &capsule) ? image_in(capsule) : nullptr;
  if (!image) return nullptr;
  return PyMemoryView_FromMemory(reinterpret_cast<char*>(const_cast<u64*>((*image)->data())), (*image)->size() * 8,
                                 PyBUF_READ);
}

PyObject* image_values(PyObject*, PyObject* args) {
  PyObject* capsule;
  const char* name;
  const SharedImage* image = PyArg_ParseTuple(args, "Os", &capsule, &name) ? image_in(capsule) : nullptr;
  if (!image) return nullptr;
  Vm vm = {};
  vm.image = (*image)->data();
  for (const DictEntry& entry : entries_of(vm, vm.header().runtime)) {
    if (!entry.key.is(Kind::Str) || !text_equals(text_of(vm, entry.key), name)) continue;
    if (!entry.value.is(Kind::List)) return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&entry.value), 8);
    Items items = list_items(vm, entry.value);
    return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(items.data), Py_ssize_t(items.length) * 8);
  }
  return PyErr_Format(PyExc_KeyError, "the prelude has no global named %s", name);
}

// Encodes into a session's heap. A failure of any kind leaves a Python exception.
static Value transfer(Session& session, Encoder& encoder, PyObject* object) {
  bool foreign = false;
  Value value = session.retrying([&] {
    session.vm.exception = none();
    Value made = encoder.encode(session.vm, object);
    foreign = made == defer();
    return made;
  });
  if (value.failed() && !PyErr_Occurred()) {
    PyErr_SetString(foreign ? PyExc_TypeError : PyExc_MemoryError,
                    foreign ? "not plain data" : "the data exceeds max_heap");
  }
  return value;
}

static Value ask(Vm& vm, PyObject* host, bool& failed) {
  GilAcquire with_gil;
  Decoder decoder(vm.image, Py_None);
  decoder.set_heap_sparse(vm.heap, vm.top, vm.copies);
  Reference request = decoder.decode(vm.result);
  // A request that is not builtin data is an error of the program, and not of the host.
  if (!request && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear(), request = Reference::to(Py_None);
  Reference nothing(PyDict_New());
  Reference reply(request && nothing ? call_method(host, "__call__", "(O)", request.get()) : nullptr);
  if (!reply) failed = true;
  return reply ? Encoder(nothing.get(), nothing.get()).encode(vm, reply.get()) : none();
}

PyObject* open_session(PyObject*, PyObject* args) {
  PyObject *capsule, *host;
  unsigned int heap_words;
  unsigned long long seed, max_stdout;
  const SharedImage* image =
      PyArg_ParseTuple(args, "OIKKO", &capsule, &heap_words, &max_stdout, &seed, &host) ? image_in(capsule) : nullptr;
  if (!image) return nullptr;
  OpenSession* open = new OpenSession{std::make_unique<Session>(*image), Reference::to(host), heap_words};
  // A top level draws its random numbers as if it were the task with index -1.
  open->session->vm.seed = seed, open->session->vm.input_index = ~u64(0);
  open->session->vm.output_limit = max_stdout;
  open->session->answer = [open](Vm& vm) { return ask(vm, open->host.get(), open->host_failed); };
  return enclose(open, "session");
}

PyObject* call_in_session(PyObject*, PyObject* args) {
  PyObject *capsule, *pair, *known, *classes;
  const char* name;
  long long steps;
  double seconds;
  if (!PyArg_ParseTuple(args, "OsO!LdO!O!", &capsule, &name, &PyTuple_Type, &pair, &steps, &seconds, &PyDict_Type,
                        &known, &PyDict_Type, &classes))
    return nullptr;
  OpenSession* open = session_in(capsule);
  if (!open) return nullptr;
  Session& session = *open->session;
  if (PyTuple_Size(pair) != 2 || session.runtime_function(name).is_empty()) {
    return PyErr_Format(PyExc_TypeError, "the prelude has no %s() that takes these two arguments", name);
  }
  Encoder encoder(known, classes);
  Value arguments = transfer(session, encoder, pair);
  if (arguments.failed()) return nullptr;
  auto start = std::chrono::steady_clock::now();
  double next_look = SECONDS_BETWEEN_SIGNALS;
  open->host_failed = false;
  session.vm.alarm = {seconds < SECONDS_TO_NEVER ? nanoseconds() + u64(seconds * 1e9) + 1 : 0};
  session.interrupted = [&] {
    double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (open->host_failed || elapsed >= seconds) return true;
    if (elapsed < next_look) return false;
    next_look = elapsed + SECONDS_BETWEEN_SIGNALS;
    GilAcquire with_gil;
    return PyErr_CheckSignals() < 0;
  };
  // This is the one call in which a program's top level runs.
  u32 quota = std::string_view(name) == "run_top_level" ? open->heap_words : 0;
  Items both = tuple_items(session.vm, arguments);
  bool finished;
  {
    GilRelease without_gil;
    finished = session.call(session.runtime_function(name), both[0], both[1], steps, quota);
  }
  session.vm.alarm = {};
  if (!finished && !PyErr_Occurred()) PyErr_SetNone(PyExc_TimeoutError);
  if (!finished) return nullptr;
  return PyBool_FromLong(session.vm.status == Status::Returned);
}

PyObject* session_result(PyObject*, PyObject* args) {
  PyObject *capsule, *rebuilder;
  OpenSession* open = PyArg_ParseTuple(args, "OO", &capsule, &rebuilder) ? session_in(capsule) : nullptr;
  if (!open) return nullptr;
  Vm& vm = open->session->vm;
  Decoder decoder(vm.image, rebuilder);
  decoder.set_heap_sparse(vm.heap, vm.top, vm.copies);
  Reference value = decoder.decode(vm.result), message = value ? decoder.decode(vm.message) : Reference();
  return message ? PyTuple_Pack(2, value.get(), message.get()) : nullptr;
}

PyObject* freeze_session(PyObject*, PyObject* args) {
  PyObject* capsule;
  std::unique_ptr<Session> session = PyArg_ParseTuple(args, "O", &capsule) ? take_session(capsule) : nullptr;
  if (!session) return nullptr;
  SharedImage image = session->freeze(session->vm.status == Status::Returned ? session->vm.result : none());
  return image ? enclose_image(image) : PyErr_NoMemory();
}

}  // namespace snek
