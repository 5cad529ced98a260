// The numbers with which the host's Python code tells the natives of this folder what to do with a class.
#pragma once

namespace snek {

// How copy_each() copies the instances of a class that is not builtin.
enum class Treatment : long { Shared, PlainInstance, NamedTuple, Unknown };

// How foreign_places() classifies the instances of a class that is not builtin.
enum class Classification : long { Foreign, PlainInstance, Definition, NamedTuple };

}  // namespace snek
