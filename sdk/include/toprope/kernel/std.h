// AscendC::Std, the part of the C++ library that device code has.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "toprope/kernel/types.h"

namespace AscendC {
namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t, std::decay, std::decay_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::declval, std::forward, std::move;
using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::index_sequence, std::integer_sequence, std::make_index_sequence, std::make_integer_sequence;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_same, std::is_same_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;
using std::tuple_element, std::tuple_size, std::tuple_size_v;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <typename T>
struct is_floating_point : bool_constant<std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>> {};
template <typename T>
constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <typename T>
struct is_tuple : false_type {};
template <typename... Elements>
struct is_tuple<tuple<Elements...>> : true_type {};
template <typename T>
constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <typename T, typename U>
constexpr T min(const T& a, const U& b) {
  static_assert(is_same_v<T, U>, "both operands of Std::min must have one type");
  return b < a ? b : a;
}
template <typename T, typename U>
constexpr T max(const T& a, const U& b) {
  static_assert(is_same_v<T, U>, "both operands of Std::max must have one type");
  return a < b ? b : a;
}

template <typename T>
constexpr T abs(T value) {
  static_assert(std::is_signed_v<T> && !is_same_v<T, double>, "Std::abs takes a signed integer or a float");
  if constexpr (is_same_v<T, float>) return __builtin_fabsf(value);
  return value < 0 ? -value : value;
}

template <typename T>
T sqrt(T value) {
  static_assert(is_same_v<T, float> || is_same_v<T, int64_t>, "Std::sqrt takes a float or an int64_t");
  if constexpr (is_same_v<T, float>) {
    return __builtin_sqrtf(value);
  } else {
    uint64_t root = 0;
    for (uint64_t bit = uint64_t{1} << 31; bit != 0; bit >>= 1) {
      if ((root | bit) * (root | bit) <= static_cast<uint64_t>(value)) root |= bit;
    }
    return root;
  }
}

}  // namespace Std

// The older spellings.
template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};
template <bool condition, typename T, typename U>
struct Conditional : std::conditional<condition, T, U> {};

template <typename T, typename... Supported>
constexpr bool SupportType() {
  return (std::is_same_v<T, Supported> || ...);
}

}  // namespace AscendC
