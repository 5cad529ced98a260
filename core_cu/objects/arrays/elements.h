// Converts single elements between their bits in an array and Lanes.
#pragma once

#include "objects/arrays/strided.h"

namespace snek::arrays {

FN double widen_half(u32 bits);
FN u16 narrow_to_half(double number);
FN u64 truncated(Element type, double number);

// For sizes of up to 8 bytes.
INLINE u64 load_bits(u32 size, const u8* address) {
  return size == 8   ? reinterpret_cast<const Lane*>(address)->word
         : size == 1 ? *address
         : size == 4 ? *reinterpret_cast<const u32*>(address)
                     : *reinterpret_cast<const u16*>(address);
}

INLINE void store_bits(u32 size, u8* address, u64 bits) {
  if (size == 8) {
    reinterpret_cast<Lane*>(address)->word = bits;
  } else if (size == 1) {
    *address = u8(bits);
  } else if (size == 4) {
    *reinterpret_cast<u32*>(address) = u32(bits);
  } else {
    *reinterpret_cast<u16*>(address) = u16(bits);
  }
}

// Bits beyond the element's size are ignored. The domain is the type's own, or Real.
INLINE Lane lane_from_bits(Element type, u64 bits, Domain domain) {
  if (type == Element::Float64) return {bits};
  if (is_real(type))
    return {bits_of(type == Element::Float32 ? double(float_from_bits(u32(bits))) : widen_half(u16(bits)))};
  u32 spare = 64 - 8 * size_of(type);
  bits <<= spare;
  Lane lane = {type == Element::Bool ? bits != 0 : is_unsigned(type) ? bits >> spare : u64(i64(bits) >> spare)};
  if (domain == Domain::Real) lane.real = type == Element::UInt64 ? double(lane.word) : double(lane.integer);
  return lane;
}

// Converts as a C cast does. The bits beyond the element's size mean nothing.
INLINE u64 bits_from_lane(Element type, Lane lane, Domain domain) {
  if (type == Element::Bool) return lane.word << (domain == Domain::Real) != 0;
  if (!is_real(type)) return domain == Domain::Real ? truncated(type, lane.real) : lane.word;
  if (domain != Domain::Real) lane.real = domain == Domain::Signed ? double(lane.integer) : double(lane.word);
  return type == Element::Float64   ? lane.word
         : type == Element::Float32 ? bits_of(float(lane.real))
                                    : narrow_to_half(lane.real);
}

}  // namespace snek::arrays
