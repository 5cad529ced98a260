// The table that interns an image's strings while objects are being added to the image.
#pragma once

#include <vector>

#include "objects/text/text.h"

namespace snek {

class StringTable {
 public:
  explicit StringTable(std::vector<u64>& words) : words_(words), offsets_(4096) {
    if (header().strings.is_none()) return;
    offsets_.assign(stored()->data<u32>(), stored()->data<u32>() + stored()->size() / 4);
  }

  // Returns the offset of the image's string that equals this one, or 0. The string's hash must already be set.
  u32 find(const Str* wanted) { return place_for(wanted); }

  void add(u32 offset) {
    place_for(at<Str>(offset)) = offset;
    if (++header().string_count * u64(2) <= offsets_.size()) return;
    std::vector<u32> known(offsets_.size() * 4);
    known.swap(offsets_);
    for (u32 moved : known) {
      if (moved) place_for(at<Str>(moved)) = moved;
    }
  }

  // Writes the table into the image, at the end if the table has grown, and sets the image's size.
  void store() {
    u32 table_words = u32(offsets_.size() / 2) + 1;
    if (header().strings.is_none() || stored()->words != table_words) {
      header().strings = reference(Kind::Buffer, Space::Image, u32(words_.size()));
      words_.push_back(u64(Kind::Buffer) << 32 | table_words);
      words_.resize(words_.size() + table_words - 1);
    }
    memcpy(stored()->data(), offsets_.data(), offsets_.size() * 4);
    header().words = u32(words_.size());
  }

 private:
  template <class T>
  T* at(u32 offset) {
    return reinterpret_cast<T*>(words_.data() + offset);
  }
  ImageHeader& header() { return *at<ImageHeader>(0); }
  Buffer* stored() { return at<Buffer>(header().strings.offset()); }

  u32& place_for(const Str* wanted) {
    size_t mask = offsets_.size() - 1, index = wanted->hash & mask;
    for (; offsets_[index]; index = (index + 1) & mask) {
      const Str* known = at<Str>(offsets_[index]);
      if (known->hash == wanted->hash && same_contents(known, wanted)) break;
    }
    return offsets_[index];
  }

  std::vector<u64>& words_;
  std::vector<u32> offsets_;
};

}  // namespace snek
