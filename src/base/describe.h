#pragma once

// A struct lists its fields once, beside its definition. JSON and stored columns are both made from that list, and
// take their keys from the names. So renaming a described field changes a format, while adding one is always safe.

#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <type_traits>

#define DESCRIBE_FIELDS(Type, ...) BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__))

namespace smart_tests {

template <typename Value>
concept Described = boost::describe::has_describe_members<std::remove_const_t<Value>>::value;

// Calls `visit` with a descriptor of each field, which has its `name` and a `pointer` to the member.
template <Described Value>
void for_each_field(auto&& visit) {
  using Fields = boost::describe::describe_members<std::remove_const_t<Value>, boost::describe::mod_public>;
  boost::mp11::mp_for_each<Fields>(visit);
}

}  // namespace smart_tests
