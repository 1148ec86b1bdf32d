#pragma once

// Pinned memory through which a kernel hands results to a polling host: sooner than a fence would return.
//
// Each 8-byte word carries 4 bytes of a result and the stamp of the current call. A word arrives whole, so
// the host knows a result is complete when all its words are stamped, and the kernel needs no memory fence.

#include <locus/core/kokkos_compat.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <list>
#include <mutex>
#include <stdexcept>

namespace locus::detail {

template <class T>
inline constexpr int mail_words = (sizeof(T) + 3) / 4;

/// The kernel's side of a mailbox, which it sees as an array of slots for one type.
struct MailSlots {
  std::uint64_t volatile* words;
  std::uint32_t stamp;

  /// Posts words `lane`, `lane + lanes`, ... of `value`. Lanes that post together make one bus transfer.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void post(std::int64_t slot, T const& value, int lane = 0,
                                        int lanes = 1) const {
    std::uint32_t payload[mail_words<T>] = {};
    __builtin_memcpy(payload, &value, sizeof(T));
    for (int word = lane; word < mail_words<T>; word += lanes) {
      words[slot * mail_words<T> + word] = std::uint64_t{stamp} << 32U | payload[word];
    }
  }
};

/// A mailbox for the length of one call. Mailboxes are pooled: concurrent calls get one each, and only the
/// first use allocates.
class Mailbox {
 public:
  static constexpr int word_count = 1 << 14;

  /// How many values of type `T` fit.
  template <class T>
  static constexpr int capacity = word_count / mail_words<T>;

  Mailbox() {
    Pool& shared = pool();
    std::lock_guard<std::mutex> const lock(shared.mutex);
    if (shared.idle.empty()) shared.grow();
    held_.splice(held_.begin(), shared.idle, shared.idle.begin());
    held_.front().restamp();
  }

  ~Mailbox() {
    Pool& shared = pool();
    std::lock_guard<std::mutex> const lock(shared.mutex);
    shared.idle.splice(shared.idle.begin(), held_);
  }

  Mailbox(Mailbox const&) = delete;
  Mailbox& operator=(Mailbox const&) = delete;

  MailSlots slots() const { return {held_.front().words, held_.front().stamp}; }

  /// Waits for the value that a kernel on `space` posts to `slot`.
  template <class T, class ExecutionSpace>
  T receive(ExecutionSpace const& space, std::int64_t slot) const {
    T value;
    if (try_receive(slot, value)) return value;
    auto const deadline = std::chrono::steady_clock::now() + polling_time;
    do {
      for (int attempt = 0; attempt < 256; ++attempt) {
        if (try_receive(slot, value)) return value;
      }
    } while (std::chrono::steady_clock::now() < deadline);
    space.fence();  // A kernel that failed never posts; the fence reports why.
    if (!try_receive(slot, value)) throw std::runtime_error("locus: a kernel ended without its result");
    return value;
  }

 private:
  static constexpr std::chrono::microseconds polling_time{500};

  struct Buffer {
    std::uint64_t* words;
    std::uint32_t stamp;

    void restamp() {
      if (++stamp != 0) return;
      std::fill_n(words, word_count, 0);
      stamp = 1;
    }
  };

  struct Pool {
    std::mutex mutex;
    std::list<Buffer> idle;

    void grow() {
      void* const memory =
          Kokkos::kokkos_malloc<PinnedSpace>("locus::mailbox", word_count * sizeof(std::uint64_t));
      idle.push_back({static_cast<std::uint64_t*>(memory), ~std::uint32_t{0}});
      Kokkos::push_finalize_hook([memory] { Kokkos::kokkos_free<PinnedSpace>(memory); });
    }
  };

  static Pool& pool() {
    static Pool shared;
    return shared;
  }

  template <class T>
  bool try_receive(std::int64_t slot, T& value) const {
    MailSlots const mail = slots();
    std::uint32_t payload[mail_words<T>];
    for (int word = 0; word < mail_words<T>; ++word) {
      std::uint64_t const stamped = mail.words[slot * mail_words<T> + word];
      if (stamped >> 32U != mail.stamp) return false;
      payload[word] = static_cast<std::uint32_t>(stamped);
    }
    std::memcpy(static_cast<void*>(&value), payload, sizeof(T));
    return true;
  }

  std::list<Buffer> held_;
};

}  // namespace locus::detail
