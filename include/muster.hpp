// Muster for C++17: typed collections that the linker fills.
//
//     inline constexpr muster::collection<formatter> formatters{"demo.formatters"};
//
//     static const formatter upper{shout};
//     MUSTER_ADD_KEY(formatters, "upper", upper);
//
//     for (const formatter &each : formatters) each.apply(text);
//
// These are the collections of `muster.h`, whose order and settings apply. No constructor runs for
// a registration, so a collection is whole even during static initialisation.
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef MUSTER_HPP
#define MUSTER_HPP

#include "muster.h"

#if __has_include(<iterator>)
#include <iterator>
#define MUSTER_HAS_ITERATOR_ 1
#endif

// Registers `item`, an object with static storage whose type is the collection's element or is
// derived from it. Anything else is a compile error. `key` is a constant `const char *`.
#define MUSTER_ADD(collection, item) MUSTER_ADD_(__COUNTER__, collection, nullptr, item, #item, 0)
#define MUSTER_ADD_AT(collection, item, order) MUSTER_ADD_(__COUNTER__, collection, nullptr, item, #item, order)
#define MUSTER_ADD_KEY(collection, key, item) MUSTER_ADD_(__COUNTER__, collection, key, item, #item, 0)
#define MUSTER_ADD_KEY_AT(collection, key, item, order) MUSTER_ADD_(__COUNTER__, collection, key, item, #item, order)

// Each binary has collections of its own, so it must not call another's copy of these functions.
#if defined(__ELF__) || defined(__APPLE__)
#pragma GCC visibility push(hidden)
#endif

namespace muster {

// An entry's value, with what the entry says about itself.
template <class T> struct entry : muster_entry {
    const T &value;
};

namespace detail {

template <class T> const T &value_of(muster_record record) { return *static_cast<const T *>(muster_value(record)); }
template <class T> entry<T> entry_of(muster_record record) { return {muster_describe(record), value_of<T>(record)}; }

} // namespace detail

// Entries in order, each seen as an `Item`.
template <class T, class Item = const T &, Item (*See)(muster_record) = detail::value_of<T>> class range {
  public:
    class iterator {
      public:
#ifdef MUSTER_HAS_ITERATOR_
        using iterator_category = std::bidirectional_iterator_tag;
#endif
        using difference_type = ptrdiff_t;
        using value_type = T;
        using reference = Item;
        using pointer = const T *;

        explicit iterator(const muster_record *at = nullptr) : at_(at) {}
        Item operator*() const { return See(*at_); }
        const T *operator->() const { return &detail::value_of<T>(*at_); }
        iterator &operator++() { return ++at_, *this; }
        iterator &operator--() { return --at_, *this; }
        iterator operator++(int) { return iterator(at_++); }
        iterator operator--(int) { return iterator(at_--); }
        bool operator==(iterator other) const { return at_ == other.at_; }
        bool operator!=(iterator other) const { return at_ != other.at_; }

      private:
        const muster_record *at_;
    };

    explicit range(muster_range sorted) : sorted_(sorted) {}
    iterator begin() const { return iterator(sorted_.next); }
    iterator end() const { return iterator(sorted_.end); }
    size_t size() const { return static_cast<size_t>(sorted_.end - sorted_.next); }
    Item operator[](size_t position) const { return See(sorted_.next[position]); }

    // The same with keys, names and source places.
    auto entries() const { return range<T, entry<T>, detail::entry_of<T>>(sorted_); }

  private:
    muster_range sorted_;
};

// The collection of this name. Declare it `inline constexpr`, in a header.
template <class T> struct collection {
    const char *name;

    // The value with this key, or null.
    const T *find(const char *key) const { return MUSTER_FIND(name, const T, key); }

    // The entries in order, sorted in room that the caller lends.
    template <size_t Places> range<T> sort_into(muster_record (&room)[Places]) const {
        return range<T>(muster_sort_into(MUSTER_QUERY(name, T), room, Places));
    }

#if MUSTER_HEAP
    range<T> sorted() const { return range<T>(muster_sorted(MUSTER_QUERY(name, T))); }
    auto begin() const { return sorted().begin(); }
    auto end() const { return sorted().end(); }
    auto entries() const { return sorted().entries(); }
    size_t size() const { return sorted().size(); }
    const T &operator[](size_t position) const { return sorted()[position]; }
#endif
};

namespace detail {

constexpr size_t length(const char *text) {
    size_t count = 0;
    while (text && text[count]) count++;
    return count;
}

template <class T> struct exactly {
    using type = T;
};

template <size_t Texts> struct record {
    unsigned char header[MUSTER_HEADER_];
    const void *reference;
    unsigned char head[MUSTER_HEAD_ + 8];
    char texts[Texts];
};

// A macro cannot make a string literal of a collection's name, so this does what those in C do.
template <size_t Texts, class T>
constexpr record<Texts> make(collection<T> target, const typename exactly<T>::type *item, const char *key,
                             const char *name, const char *file, uint32_t line, uint32_t sequence, int32_t order) {
    record<Texts> made = {
        MUSTER_HEADER_BYTES_(MUSTER_POINTER_, sizeof made), item,
        MUSTER_HEAD_BYTES_(order, line, sequence, length(target.name), key ? length(key) : size_t{MUSTER_NO_KEY_},
                           length(name), length(file), sizeof(T), alignof(T)),
        {}};
    const char *texts[] = {target.name, key, name, "", file};
    size_t end = 0;
    for (const char *text : texts) {
        while (text && *text) made.texts[end++] = *text++;
        end++;
    }
    return made;
}

} // namespace detail
} // namespace muster

#if defined(__ELF__) || defined(__APPLE__)
#pragma GCC visibility pop
#endif

#define MUSTER_ADD_(sequence, collection, key, item, text, order) \
    MUSTER_ADD_RECORD_(MUSTER_NAME_(sequence), sequence, collection, key, item, text, order)
#define MUSTER_ADD_RECORD_(record, sequence, collection, key, item, text, order) \
    static constexpr auto MUSTER_JOIN_(record, made_) = \
        ::muster::detail::make<::muster::detail::length((collection).name) + ::muster::detail::length(key) + \
                               sizeof(text) + sizeof(__FILE__) + 3>( \
            collection, &(item), key, text, __FILE__, __LINE__, sequence, order); \
    MUSTER_PLACE_ auto record = MUSTER_JOIN_(record, made_); \
    static_assert(sizeof record < MUSTER_NO_KEY_, "a key is too long"); \
    MUSTER_KEEP_(record)

#endif
