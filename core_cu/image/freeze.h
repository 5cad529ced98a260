// Makes images.
#pragma once

#include <memory>
#include <vector>

#include "memory/heap.h"

namespace snek {

// An image with no objects but those at fixed places.
std::shared_ptr<std::vector<u64>> first_image();

// The interpreter's image, changed as the interpreter changed it, with what it now reaches of the heap added. The heap
// is destroyed.
std::shared_ptr<std::vector<u64>> freeze_heap(Vm& vm, Value classes, Value programs);

}  // namespace snek
