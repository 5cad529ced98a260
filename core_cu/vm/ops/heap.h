// The one interface through which fast paths load from and store to objects.
//
// The other files of this folder are the fast paths. They take values, touch no frame, call no function, and use
// nothing that NVRTC lacks, so that both the interpreter and a compiler can be built from them.
//
// A guard, named is_x(), has_x() or can_x(), says whether an action applies, and changes nothing. An action assumes
// that its guard holds. A function named try_x() combines the two, where only an attempt can tell. If it returns false,
// Empty or UNKNOWN, it has changed nothing that a program can see, and the instruction's generic form takes over.
#pragma once

#include "memory/interpreter.h"

namespace snek {

// The result of a fast test. UNKNOWN means that only the generic form can tell.
enum Answer : u32 { NO, YES, UNKNOWN };

// Read access to an object. Its items are the words after its fields. A View is valid until the next collection.
template <class T>
class View {
 public:
  INLINE explicit View(const u64* words = nullptr) : object_(reinterpret_cast<const T*>(words)) {}

  template <class Field, class Owner>
  INLINE Field load(Field Owner::* field) const {
    return object_->*field;
  }
  template <class Item = Value>
  INLINE Item item(u32 index) const {
    return tail_of<const Item>(object_)[index];
  }
  INLINE u32 item_count() const { return object_->words - WORDS_OF<T>; }

  template <class Other>
  INLINE View<Other> as() const {
    return View<Other>(reinterpret_cast<const u64*>(object_));
  }

 protected:
  const T* object_;
};

// An object of the task's own heap, which may also be stored to.
template <class T>
class Owned : public View<T> {
 public:
  INLINE explicit Owned(u64* words = nullptr) : View<T>(words) {}

  template <class Field, class Owner, class Given>
  INLINE void store(Field Owner::* field, Given value) const {
    const_cast<T*>(this->object_)->*field = Field(value);
  }
  template <class Item>
  INLINE void set_item(u32 index, Item value) const {
    items<Item>()[index] = value;
  }
  template <class... Items>
  INLINE void set_items(u32 first, Items... values) const {
    store_words(items<u64>() + first, values...);
  }
  template <class ItemAt>
  INLINE void set_each_item(u32 first, u32 count, ItemAt item_at) const {
    store_each(items<u64>() + first, count, item_at);
  }

 private:
  template <class Item>
  INLINE Item* items() const {
    return tail_of<Item>(const_cast<T*>(this->object_));
  }
};

// The task's heap and the image.
class Heap {
 public:
  // Bits of `flags` that are set when Vm::dirty or Vm::written_names may not be 0. They save most tasks from loading
  // those fields.
  static constexpr u32 DIRTY = 1, WROTE_NAMES = 2;
  static constexpr u32 HAS_FINALIZERS = 4;  // see vm/finalizers/finalizers.h

  INLINE Heap(Vm& vm, u64* words, const u64* image, u32& flags)
      : vm_(vm), words_(words), image_(image), flags_(flags) {}

  template <class T>
  INLINE View<T> view(Value value) const {
    return View<T>((value.label() & 4 ? words_ : image_) + value.offset());
  }
  template <class T>
  INLINE Owned<T> own(Value value) const {
    return Owned<T>(words_ + value.offset());
  }

  // Whether view() shows a mutable object as this task sees it. It does not if the task has a private copy.
  INLINE bool is_current(Value value) const {
    return value.label() & 4 || !(flags_ & DIRTY) || !may_have_copy(vm_, value);
  }

  // A fresh object that has these words after its header, and room for so many more. It is Empty if the heap is full.
  template <class... Fields>
  INLINE Value try_make(Kind kind, u32 more, Fields... fields) const {
    u32 offset = vm_.top, words = 1 + sizeof...(fields) + more;
#ifdef SNEK_STRESS
    if (vm_.stressed && vm_.allocations++ >= vm_.allocation_quota) return empty();
    if (vm_.has_injected_fault(u64(offset) + words)) return empty();
#endif
    if (UNLIKELY(words > vm_.limit - offset)) return empty();
    vm_.top = offset + words;
    store_words(words_ + offset, header_word(kind, words), fields...);
    return reference(kind, Space::Private, offset);
  }

  // Whether the task may have bound or deleted a global whose name has this name_bit().
  INLINE bool is_name_written(u32 bit) const { return flags_ & WROTE_NAMES && vm_.written_names >> bit & 1; }
  INLINE void note_name_written(u32 bit) const { vm_.written_names |= u64(1) << bit, flags_ |= WROTE_NAMES; }

  INLINE bool has_finalizers() const { return flags_ & HAS_FINALIZERS; }

  INLINE Value name(Name which) const { return header().names[u32(which)]; }
  INLINE Value type(Type which) const { return header().types[u32(which)]; }
  INLINE Value type_of_kind(Kind kind) const { return header().type_of_kind[u32(kind)]; }  // or None

 private:
  INLINE const ImageHeader& header() const { return *reinterpret_cast<const ImageHeader*>(image_); }

  Vm& vm_;
  u64* words_;
  const u64* image_;
  u32& flags_;
};

}  // namespace snek
