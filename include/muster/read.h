/* The reader behind `muster.h`. Include that, not this. */

#if MUSTER_HEAP
#include <stdio.h>
#include <stdlib.h>
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#include <string.h>
#define MUSTER_MEMCMP_ memcmp
#else
/* These compilers require memcmp even where there is no C library. */
#define MUSTER_MEMCMP_ __builtin_memcmp
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- One record ---- */

static inline uint32_t muster_u16_(muster_record at) { return at[0] | (uint32_t)at[1] << 8; }
static inline uint32_t muster_u32_(muster_record at) { return muster_u16_(at) | muster_u16_(at + 2) << 16; }
static inline muster_record muster_head_(muster_record record) { return record + MUSTER_HEADER_ + record[3]; }

static inline const char *muster_collection_(muster_record record) {
    return (const char *)muster_head_(record) + MUSTER_HEAD_ + 8;
}

static inline int32_t muster_order_(muster_record record) { return (int32_t)muster_u32_(muster_head_(record)); }

static inline const char *muster_texts_(muster_record record) {
    return (const char *)muster_head_(record) + MUSTER_HEAD_ + muster_u32_(muster_head_(record) + 12);
}

static inline const char *muster_key_(muster_record record, size_t *length) {
    *length = muster_u16_(muster_head_(record) + 16);
    return *length == MUSTER_NO_KEY_ ? NULL : muster_texts_(record);
}

static inline struct muster_entry muster_describe(muster_record record) {
    muster_record head = muster_head_(record);
    struct muster_entry entry;
    entry.collection = muster_collection_(record);
    entry.key = muster_key_(record, &entry.key_length);
    if (!entry.key) entry.key_length = 0;
    entry.name = muster_texts_(record) + entry.key_length + 1;
    entry.scope = entry.name + muster_u16_(head + 18) + 1;
    entry.file = entry.scope + muster_u16_(head + 20) + 1;
    entry.order = muster_order_(record);
    entry.line = muster_u32_(head + 4);
    entry.sequence = muster_u32_(head + 8);
    entry.size = muster_u32_(head + MUSTER_HEAD_);
    entry.align = muster_u32_(head + MUSTER_HEAD_ + 4);
    return entry;
}

/* The registered object; NULL for no record. It may be written if it was not defined as const. */
static inline void *muster_value(muster_record record) {
    union {
        void *pointer;
        unsigned char bytes[sizeof(void *)];
    } reference;
    if (!record) return NULL;
    if (record[2] == MUSTER_INLINE_) return (void *)(uintptr_t)(record + MUSTER_HEADER_);
    for (size_t at = 0; at < sizeof reference; at++) reference.bytes[at] = record[MUSTER_HEADER_ + at];
    return reference.pointer;
}

/* `other` is the first place of a key that is there twice. */
static inline void muster_fail_(const char *collection, muster_record record, const char *problem, muster_record other) {
#if defined(MUSTER_FAIL)
    struct muster_entry entry, first;
    if (record) entry = muster_describe(record);
    if (other) first = muster_describe(other);
    MUSTER_FAIL(collection, (record ? &entry : NULL), (other ? &first : NULL), problem);
#elif MUSTER_HEAP
    muster_record culprits[] = {other, record};
    fprintf(stderr, "muster: collection \"%s\": %s\n", collection, problem);
    for (int at = 0; at < 2; at++) {
        if (!culprits[at]) continue;
        struct muster_entry entry = muster_describe(culprits[at]);
        fprintf(stderr, "  `%s` at %s:%lu has %lu bytes aligned to %lu", entry.name, entry.file,
                (unsigned long)entry.line, (unsigned long)entry.size, (unsigned long)entry.align);
        fprintf(stderr, entry.key ? " and the key \"%s\"\n" : "%s\n", entry.key ? entry.key : "");
    }
    abort();
#else
    (void)collection, (void)record, (void)problem, (void)other;
    __builtin_trap();
#endif
}

/* ---- Order ---- */

#define MUSTER_COMPARE_(left, right) (((left) > (right)) - ((left) < (right)))

/* With `backslash` as '/', paths sort as they do on any other system. */
static inline int muster_compare_text_(const char *left, const char *right, unsigned char backslash) {
    for (;; left++, right++) {
        unsigned char mine = *left == '\\' ? backslash : (unsigned char)*left;
        unsigned char theirs = *right == '\\' ? backslash : (unsigned char)*right;
        if (mine != theirs || !mine) return mine - theirs;
    }
}

static inline int muster_compare_key_(muster_record record, const char *key, size_t length) {
    size_t own_length;
    const char *own = muster_key_(record, &own_length);
    if (!own || !key) return (own != NULL) - (key != NULL);
    int order = MUSTER_MEMCMP_(own, key, own_length < length ? own_length : length);
    return order ? order : MUSTER_COMPARE_(own_length, length);
}

static inline int muster_compare_collection_(muster_record left, muster_record right) {
    /* Most entries of a collection have the very same membership block, which is quick to see. */
    uint32_t size = muster_u32_(muster_head_(left) + 12);
    const char *mine = muster_collection_(left), *theirs = muster_collection_(right);
    if (size == muster_u32_(muster_head_(right) + 12) && !MUSTER_MEMCMP_(mine, theirs, size - 8)) return 0;
    return muster_compare_text_(mine, theirs, '\\');
}

static inline int muster_compare_place_(muster_record left, muster_record right) {
    struct muster_entry mine = muster_describe(left), theirs = muster_describe(right);
    int order = muster_compare_text_(mine.scope, theirs.scope, '\\');
    if (!order) order = muster_compare_text_(mine.file, theirs.file, '/');
    if (!order) order = MUSTER_COMPARE_(mine.line, theirs.line);
    if (!order) order = MUSTER_COMPARE_(mine.sequence, theirs.sequence);
    if (!order) order = muster_compare_text_(mine.name, theirs.name, '\\');
    return order ? order : MUSTER_COMPARE_((uintptr_t)left, (uintptr_t)right);
}

/* By collection; then by order, unless this is for looking up keys; then by key and place. */
static inline int muster_compare_(muster_record left, muster_record right, int by_key) {
    size_t length;
    const char *key = muster_key_(right, &length);
    int order = muster_compare_collection_(left, right);
    if (!order && !by_key) order = MUSTER_COMPARE_(muster_order_(left), muster_order_(right));
    if (!order) order = muster_compare_key_(left, key, length);
    return order ? order : muster_compare_place_(left, right);
}

static inline void muster_sift_(muster_record *heap, size_t count, size_t hole, muster_record record, int by_key) {
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && muster_compare_(heap[child], heap[child + 1], by_key) < 0;
        if (muster_compare_(record, heap[child], by_key) >= 0) break;
        heap[hole] = heap[child];
    }
    heap[hole] = record;
}

/* A heapsort, since a program with no C library has no qsort. */
static inline void muster_sort_(muster_record *records, size_t count, int by_key) {
    for (size_t at = count / 2; at-- > 0;) muster_sift_(records, count, at, records[at], by_key);
    while (count-- > 1) {
        muster_record last = records[count];
        records[count] = records[0];
        muster_sift_(records, count, 0, last, by_key);
    }
}

/* ---- Walking ---- */

struct muster_walk {
    struct muster_query query;
    uintptr_t next, end;
    muster_record current;
    int once;
};

static inline struct muster_query muster_query_for(const char *collection, size_t size, size_t align) {
    struct muster_query query = {collection, size, align};
    return query;
}

/* A query for no collection walks them all. */
static inline struct muster_walk muster_walk_begin(struct muster_query query) {
#ifdef __wasm__
    struct muster_walk walk = {query, (uintptr_t)muster_first_link, 0, NULL, 1};
#else
    /* The section is many objects, so the compiler must not see where its addresses came from. */
    volatile uintptr_t start = (uintptr_t)muster_start_, stop = (uintptr_t)muster_stop_;
    struct muster_walk walk = {query, start, stop, NULL, 1};
#endif
    return walk;
}

static inline muster_record muster_step_(struct muster_walk *walk) {
#ifdef __wasm__
    struct muster_link_ *link = (struct muster_link_ *)walk->next;
    walk->next = link && link->next != link ? (uintptr_t)link->next : 0;
    return link ? link->record : NULL;
#else
    while (walk->end - walk->next >= 4 && !muster_u32_((muster_record)walk->next)) walk->next += 4;
    if (walk->end - walk->next < 4) return NULL;
    muster_record record = (muster_record)walk->next;
    uint32_t size = walk->end - walk->next < MUSTER_HEADER_ ? 0 : muster_u32_(record + 4);
    if (size < MUSTER_HEADER_ || size % 4 || size > walk->end - walk->next) {
        muster_fail_("", NULL, "the section is damaged: something else was linked into it", NULL);
    }
    walk->next += size;
    return record;
#endif
}

static inline int muster_fits_(const struct muster_entry *entry, size_t size, size_t align) {
    return entry->size == size && (entry->align == align || !entry->align || !align);
}

/* If the query gives no size, the first entry's stands in. */
static inline void muster_check_fit_(struct muster_query *query, muster_record record) {
    struct muster_entry entry = muster_describe(record);
    if (!query->size && !query->align) query->size = entry.size, query->align = entry.align;
    if (!muster_fits_(&entry, query->size, query->align)) {
        muster_fail_(entry.collection, record, "an entry has another size or alignment than the element; "
                     "use one definition of the element everywhere", NULL);
    }
}

/* The next value in link order, or NULL. */
static inline void *muster_walk_next(struct muster_walk *walk) {
    while ((walk->current = muster_step_(walk)) != NULL) {
        muster_record record = walk->current;
        if (record[1] != MUSTER_NAMED_ENTRY_) continue;
        if (record[0] != MUSTER_VERSION_ || (record[2] != MUSTER_POINTER_ && record[2] != MUSTER_INLINE_)) {
            muster_fail_("", NULL, "an entry is from a newer Muster; upgrade muster.h", NULL);
        }
        if (!walk->query.collection) break;
        if (!muster_compare_text_(muster_collection_(record), walk->query.collection, '\\')) {
            muster_check_fit_(&walk->query, record);
            break;
        }
    }
    if (walk->current && !muster_value(walk->current)) {
        muster_fail_(muster_collection_(walk->current), walk->current, "an entry has no address; define it", NULL);
    }
    return muster_value(walk->current);
}

/* How many entries a collection has. */
static inline size_t muster_count(const char *collection) {
    struct muster_walk walk = muster_walk_begin(muster_query_for(collection, 0, 0));
    size_t count = 0;
    while (muster_walk_next(&walk)) count++;
    return count;
}

static inline void muster_check_keys_(muster_record one, muster_record other) {
    struct muster_entry entry = muster_describe(other);
    if (entry.key && !muster_compare_key_(one, entry.key, entry.key_length)) {
        muster_fail_(entry.collection, other, "a key is there twice; give one of them another key", one);
    }
}

/* ---- Entries in order ---- */

static inline struct muster_range muster_range_(const muster_record *first, size_t count) {
    struct muster_range range = {first, first + count, NULL, 1};
    return range;
}

static inline void *muster_next(struct muster_range *range) {
    return muster_value(range->current = range->next == range->end ? NULL : *range->next++);
}

static inline void *muster_next_back(struct muster_range *range) {
    return muster_value(range->current = range->next == range->end ? NULL : *--range->end);
}

/* Sorts a collection in `room`, which has `places` for at least `muster_count` entries. */
static inline struct muster_range muster_sort_into(struct muster_query query, muster_record *room, size_t places) {
    size_t count = 0;
    for (struct muster_walk walk = muster_walk_begin(query); muster_walk_next(&walk); room[count++] = walk.current) {
        if (count == places) muster_fail_(query.collection, NULL, "the room is too small; lend more", NULL);
    }
    muster_sort_(room, count, 1);
    for (size_t at = 1; at < count; at++) muster_check_keys_(room[at - 1], room[at]);
    muster_sort_(room, count, 0);
    return muster_range_(room, count);
}

static inline size_t muster_length_(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

#if MUSTER_HEAP
#include "index.h"

#define MUSTER_LOOP_(collection, type, variable, step) \
    for (struct muster_range muster_##variable##_ = muster_sorted(MUSTER_QUERY(collection, type)); \
         muster_##variable##_.once; muster_##variable##_.once = 0) \
        for (type *variable; (variable = (type *)step(&muster_##variable##_)) != NULL;)

#else

/* With no index this is one pass, which sees a duplicate only of this key. */
static inline muster_record muster_find_record(struct muster_query query, const char *key) {
    muster_record found = NULL;
    size_t length = muster_length_(key);
    for (struct muster_walk walk = muster_walk_begin(query); muster_walk_next(&walk);) {
        if (muster_compare_key_(walk.current, key, length)) continue;
        if (found) muster_check_keys_(found, walk.current);
        found = walk.current;
    }
    return found;
}

#define MUSTER_LOOP_(collection, type, variable, step) \
    for (size_t muster_##variable##_places_ = muster_count(collection) + 1; muster_##variable##_places_;) \
        for (muster_record muster_##variable##_room_[muster_##variable##_places_]; muster_##variable##_places_;) \
            for (struct muster_range muster_##variable##_ = muster_sort_into( \
                     MUSTER_QUERY(collection, type), muster_##variable##_room_, muster_##variable##_places_); \
                 muster_##variable##_places_; muster_##variable##_places_ = 0) \
                for (type *variable; (variable = (type *)step(&muster_##variable##_)) != NULL;)

#endif

/* The object that is registered with this key, or NULL. */
static inline const void *muster_find(const char *collection, const char *key) {
    return muster_value(muster_find_record(muster_query_for(collection, 0, 0), key));
}

#ifdef __cplusplus
}
#endif
