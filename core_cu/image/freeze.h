// Freezing: turns an interpreter's heap into a new image.
#pragma once

#include <memory>
#include <vector>

#include "memory/heap.h"

namespace snek {

// An image with no objects but those at fixed places.
std::shared_ptr<std::vector<u64>> first_image();

// Returns a new image: the interpreter's image with its changes applied, plus the heap objects that it now reaches.
// This destroys the heap.
std::shared_ptr<std::vector<u64>> freeze_heap(Vm& vm, Value classes, Value programs);

}  // namespace snek
