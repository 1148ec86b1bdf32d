#pragma once

#include <map>
#include <string_view>

#include "io/root/big_endian.hpp"

namespace locus::trigger::io {

/// Reads objects as ROOT's TBufferFile streams them. Positions count from the start of the key.
class ObjectCursor : public RecordCursor {
 public:
  using RecordCursor::RecordCursor;

  struct Frame {
    std::int64_t end = 0;
    int version = 0;
  };

  /// The target of a pointer. `type` is set if the object follows here, and empty if it came before.
  struct Pointer {
    /// Tells objects apart; 0 for a null pointer.
    std::int64_t identity = 0;
    std::string_view type;
    std::int64_t end = 0;
  };

  void skip_to(std::int64_t end) { take(end - position()); }

  /// The byte count and the version before an object's members.
  Frame enter() {
    auto const count = next<std::uint32_t>();
    if ((count & has_count) == 0) throw Failure("damaged: an object has no byte count");
    std::int64_t const end = position() + (count & ~has_count);
    return {end, next<std::int16_t>()};
  }

  void skip_object() { skip_to(enter().end); }

  /// The name and the title of a TNamed.
  std::pair<std::string_view, std::string_view> named() {
    enter();
    skip_tobject();
    return {text(), text()};
  }

  /// Begins a TObjArray, and returns the number of pointers that follow.
  int array() {
    enter();
    skip_tobject();
    text();
    auto const size = next<std::int32_t>();
    take(4);
    return size;
  }

  Pointer pointer() {
    std::int64_t const identity = position() + map_offset;
    auto const count = next<std::uint32_t>();
    if ((count & has_count) == 0) return {count, {}, position()};

    std::int64_t const end = position() + (count & ~has_count);
    std::int64_t const tag_identity = position() + map_offset;
    auto const tag = next<std::uint32_t>();
    if (tag != new_class) {
      auto const known = classes_.find(tag & ~is_class);
      if (known == classes_.end()) throw Failure("damaged: an object has no class");
      return {identity, known->second, end};
    }
    std::string_view type = take(1);
    while (take(1)[0] != '\0') type = {type.data(), type.size() + 1};
    return {identity, classes_[tag_identity] = type, end};
  }

 private:
  static constexpr std::uint32_t has_count = 0x40000000;
  static constexpr std::uint32_t is_class = 0x80000000;
  static constexpr std::uint32_t new_class = 0xffffffff;
  static constexpr int map_offset = 2;

  void skip_tobject() {
    constexpr std::uint32_t is_referenced = 1 << 4;
    take(6);
    if ((next<std::uint32_t>() & is_referenced) != 0) take(2);
  }

  std::map<std::int64_t, std::string_view> classes_;
};

}  // namespace locus::trigger::io
