#pragma once

#include <locus/trigger/schema.hpp>

#include <type_traits>

namespace locus::trigger {

/// The ValueType of a C++ number.
template <class T>
constexpr ValueType value_type_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "locus: a column holds numbers of up to 64 bits");
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_same_v<T, bool>) return ValueType::boolean;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? ValueType::float32 : ValueType::float64;
  if (sizeof(T) == 1) return is_signed ? ValueType::int8 : ValueType::uint8;
  if (sizeof(T) == 2) return is_signed ? ValueType::int16 : ValueType::uint16;
  if (sizeof(T) == 4) return is_signed ? ValueType::int32 : ValueType::uint32;
  return is_signed ? ValueType::int64 : ValueType::uint64;
}

}  // namespace locus::trigger
