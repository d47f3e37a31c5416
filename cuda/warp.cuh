// A warp as a team. kernels/data/team.h says what each call does.
#pragma once

#include "kernels/data/team.h"

namespace sateen {

class Warp {
 public:
  using Real = float;
  static constexpr int kMembers = 32;
  static constexpr int kLanes = kMembers;

  // In shared memory. A member writes a column and reads a row, and with this padding neither meets a bank twice.
  struct Board {
    Float4 rows[kMembers][kMembers / 4 + 1];
  };

  __device__ explicit Warp(Board& board) : board_(board) {}

  __device__ static int member() { return static_cast<int>(threadIdx.x % kMembers); }
  __device__ static bool is_leader() { return member() == 0; }
  __device__ static void sync() { __syncwarp(); }

  __device__ static unsigned votes(unsigned own) { return __ballot_sync(kAll, static_cast<int>(own & 1U)); }
  __device__ static float least(float own) {
    SATEEN_UNROLL
    for (int step = kMembers / 2; step > 0; step /= 2) own = min(own, __shfl_xor_sync(kAll, own, step));
    return own;
  }
  __device__ static void mark(unsigned& word, unsigned bits) { atomicOr(&word, bits); }

  template <class T>
  [[nodiscard]] __device__ T& common() const {
    static_assert(sizeof(T) <= sizeof(Board));
    return reinterpret_cast<T&>(board_);
  }

  __device__ __forceinline__ static void for_each(int count, auto visit) {
    for (int item = member(); item < count; item += kMembers) visit(item);
  }

  __device__ __forceinline__ static void for_lanes(unsigned bits, auto visit) {
    if ((bits >> member() & 1U) != 0) visit(member(), bit_count_below(bits, member()));
  }

  __device__ __forceinline__ static int fill(unsigned bits, int place, auto size, auto write) {
    const bool is_set = (bits >> member() & 1U) != 0;
    const int taken = is_set ? size(member()) : 0;
    const int end = place + running_total(taken);
    if (is_set) write(member(), end - taken);
    return __shfl_sync(kAll, end, kMembers - 1);
  }

  template <class T, class Term, class Combine>
  __device__ __forceinline__ static T reduce(int count, Term term, Combine combine) {
    static_assert(kTeamLeaves == kMembers);
    T leaf{};
    for_each(count, [&](int item) { leaf = combine(leaf, term(item)); });
    for (int half = kMembers / 2; half > 0; half /= 2) {
      if (half >= count) continue;
      const T upper = from_above(leaf, half);
      if (member() < min(half, count - half)) leaf = combine(leaf, upper);
    }
    return leaf;
  }

  // Each member finds the terms of one item, and adds up one field in 32 of all items.
  template <class Total>
  class Sum {
   public:
    __device__ explicit Sum(const Warp& team) : board_(team.board_) {}

    template <class Add>
    __device__ __forceinline__ void add(Range items, Add add_item) {
      for (int done = 0; done < items.count; done += kMembers) {
        add_batch(done + member() < items.count, items.first + done + member(), add_item);
      }
    }

    // The items that count are dealt out evenly, however long each run is.
    template <class Run, class Counts, class Add>
    __device__ __forceinline__ void add_runs(int count, Run run, Counts counts, Add add_item) {
      for (int first = 0; first < count; first += kMembers) {
        const Range own = first + member() < count ? run(first + member()) : Range{};
        const int end = running_total(own.count);
        const int all = __shfl_sync(kAll, end, kMembers - 1);
        for (int done = 0; done < all;) {
          int item = 0;
          int dealt = 0;
          while (dealt < kMembers && done < all) {
            const int place = done + member();
            const int offset = count == 1 ? __shfl_sync(kAll, own.first, 0)
                                          : __shfl_sync(kAll, own.first + own.count - end, first_above(end, place));
            done += deal(place + offset, place < all && counts(place + offset), item, dealt);
          }
          add_batch(member() < dealt, item, add_item);
        }
      }
    }

    [[nodiscard]] __device__ __forceinline__ Total total() const {
      auto* fields = reinterpret_cast<float*>(&board_);
      SATEEN_UNROLL
      for (int group = 0; group < kGroups; ++group) fields[group * kMembers + member()] = own_[group];
      sync();
      float values[kFields];
      SATEEN_UNROLL
      for (int field = 0; field < kFields; ++field) values[field] = fields[field];
      sync();
      return copy_as<Total>(values);
    }

   private:
    static constexpr int kFields = sizeof(Total) / sizeof(float);
    static constexpr int kGroups = (kFields + kMembers - 1) / kMembers;
    struct Fields {
      float at[kFields];
    };

    template <class Add>
    __device__ __forceinline__ void add_batch(bool has_item, int item, Add& add_item) {
      // Adding -0 changes no bit of any number.
      Fields fields;
      SATEEN_UNROLL
      for (float& field : fields.at) field = -0.F;
      auto terms = copy_as<Total>(fields);
      if (has_item) add_item(terms, item);
      fields = copy_as<Fields>(terms);
      SATEEN_UNROLL
      for (int group = 0; group < kGroups; ++group) {
        const int used = min(kFields - group * kMembers, kMembers);
        SATEEN_UNROLL
        for (int row = 0; row < used; ++row) {
          reinterpret_cast<float*>(board_.rows[row])[member()] = fields.at[group * kMembers + row];
        }
        sync();
        if (member() < used) own_[group] = plus_row(own_[group]);
        sync();
      }
    }

    [[nodiscard]] __device__ __forceinline__ float plus_row(float sum) const {
      SATEEN_UNROLL
      for (int k = 0; k < kMembers / 4; ++k) {
        const Float4 terms = board_.rows[member()][k];
        sum = sum + terms.x + terms.y + terms.z + terms.w;
      }
      return sum;
    }

    Board& board_;
    float own_[kGroups] = {};
  };

 private:
  static constexpr unsigned kAll = ~0U;

  template <class To, class From>
  __device__ __forceinline__ static To copy_as(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
  }

  template <class T>
  __device__ __forceinline__ static T from_above(const T& own, int by) {
    struct Words {
      int at[sizeof(T) / sizeof(int)];
    };
    auto words = copy_as<Words>(own);
    SATEEN_UNROLL
    for (int& word : words.at) word = __shfl_down_sync(kAll, word, by);
    return copy_as<T>(words);
  }

  // Up to and with this member.
  __device__ static int running_total(int own) {
    SATEEN_UNROLL
    for (int step = 1; step < kMembers; step *= 2) {
      const int lower = __shfl_up_sync(kAll, own, step);
      if (member() >= step) own += lower;
    }
    return own;
  }

  // Hands the offers that count, in order, to the members from `dealt` on, and moves that on. Returns how many members'
  // offers are used up.
  __device__ static int deal(int offer, bool counts, int& item, int& dealt) {
    const unsigned offers = votes(static_cast<unsigned>(counts));
    const int rank = bit_count_below(offers, member()) + static_cast<int>(counts);
    const int taken = __shfl_sync(kAll, offer, first_above(rank, member() - dealt));
    if (member() >= dealt) item = taken;
    const unsigned left = votes(static_cast<unsigned>(rank > kMembers - dealt));
    dealt = min(dealt + bit_count(offers), kMembers);
    return left == 0 ? kMembers : lowest_bit(left);
  }

  // The first member whose value is above `limit`, or else the last. Values rise with the members.
  __device__ static int first_above(int own, int limit) {
    int found = 0;
    SATEEN_UNROLL
    for (int step = kMembers / 2; step > 0; step /= 2) {
      if (__shfl_sync(kAll, own, found + step - 1) <= limit) found += step;
    }
    return found;
  }

  Board& board_;
};

}  // namespace sateen
