// The numbers with which the host's Python code tells the natives of this folder what to do with a class.
#pragma once

namespace snek {

// How copy_each() copies the instances of a class that is not builtin.
enum class Treatment : long { Shared, PlainInstance, NamedTuple, Unknown };

// How foreign_places() classifies the instances of a class that is not builtin.
enum class Classification : long {
  Foreign,
  PlainInstance,  // all its state is in its __dict__
  Definition,     // it goes into the image
  NamedTuple,     // all its state is in its items
  AnyState,       // a function gives its payload and its attributes
  PlainState,     // the same, and they are sure to be builtin data
};

}  // namespace snek
