/* The index behind `muster.h` where there is a heap: built on first need, and kept for good. */

/* One collection. Its problems wait here, so that they stop only the code that uses it. */
struct muster_group_ {
    const char *name;
    const muster_record *in_order;
    size_t count;
    /* A hash table by key, with twice `count` places. */
    muster_record *table;
    muster_record sample, misfit, duplicates[2];
};

struct muster_index_ {
    struct muster_group_ *groups;
    size_t count;
};

/* One for a whole program or library, however many files include this. */
#ifdef _WIN32
__declspec(selectany) void *muster_index_1_ = NULL;
#else
__attribute__((weak, visibility("hidden"))) void *muster_index_1_ = NULL;
#endif

/* Publishing gives the index that was there first, if there was one. */
#if defined(_MSC_VER) && !defined(__clang__)
static inline void *muster_publish_(void *index) {
    return _InterlockedCompareExchangePointer(&muster_index_1_, index, NULL);
}
static inline void *muster_published_(void) { return muster_publish_(NULL); }
#else
static inline void *muster_publish_(void *index) {
    void *first = NULL;
    __atomic_compare_exchange_n(&muster_index_1_, &first, index, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return first;
}
static inline void *muster_published_(void) { return __atomic_load_n(&muster_index_1_, __ATOMIC_ACQUIRE); }
#endif

static inline int muster_in_order_(const void *left, const void *right) {
    return muster_compare_(*(const muster_record *)left, *(const muster_record *)right, 0);
}

/* Where the entry with this key is, or would go. The hash is 32-bit FNV-1a. */
static inline muster_record *muster_place_of_(const struct muster_group_ *group, const char *key, size_t length) {
    uint32_t hash = 2166136261u;
    for (size_t at = 0; at < length; at++) hash = (hash ^ (unsigned char)key[at]) * 16777619u;
    /* Its high bits pick the place, and FNV leaves the last bytes of a key out of those. */
    size_t places = 2 * group->count, at = (size_t)((uint64_t)(hash * 2654435761u) * places >> 32);
    while (group->table[at] && muster_compare_key_(group->table[at], key, length)) {
        if (++at == places) at = 0;
    }
    return &group->table[at];
}

static inline void muster_fill_group_(struct muster_group_ *group) {
    group->name = muster_collection_(group->sample = group->in_order[0]);
    for (const muster_record *next = group->in_order; next < group->in_order + group->count; next++) {
        struct muster_entry entry = muster_describe(*next), sample = muster_describe(group->sample);
        if (!muster_fits_(&entry, sample.size, sample.align)) {
            group->misfit = *next;
        } else if (!sample.align) {
            group->sample = *next;
        }
        if (!entry.key) continue;
        muster_record *place = muster_place_of_(group, entry.key, entry.key_length);
        if (*place) {
            group->duplicates[0] = *place;
            group->duplicates[1] = *next;
        }
        *place = *next;
    }
}

static inline struct muster_index_ *muster_build_index_(void) {
    size_t count = muster_count(NULL), filled = 0;
    size_t size = sizeof(struct muster_index_) + count * (3 * sizeof(muster_record) + sizeof(struct muster_group_));
    struct muster_index_ *index = (struct muster_index_ *)calloc(1, size);
    if (!index) muster_fail_("", NULL, "there is no memory for the index", NULL);
    muster_record *in_order = (muster_record *)(index + 1), *tables = in_order + count;
    for (struct muster_walk walk = muster_walk_begin(muster_query_for(NULL, 0, 0)); muster_walk_next(&walk);) {
        in_order[filled++] = walk.current;
    }
    qsort(in_order, count, sizeof *in_order, muster_in_order_);

    index->groups = (struct muster_group_ *)(tables + 2 * count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !muster_compare_collection_(in_order[first], in_order[end])) end++;
        struct muster_group_ *group = &index->groups[index->count++];
        group->in_order = in_order + first;
        group->count = end - first;
        group->table = tables + 2 * first;
        muster_fill_group_(group);
    }
    return index;
}

/* Threads that get here together each build an index, and all but one free theirs. */
static inline const struct muster_index_ *muster_get_index_(void) {
    void *index = muster_published_();
    if (!index) {
        void *built = muster_build_index_();
        index = muster_publish_(built);
        if (index) free(built);
        else index = built;
    }
    return (const struct muster_index_ *)index;
}

/* NULL if the collection has no entries. */
static inline const struct muster_group_ *muster_find_group_(struct muster_query query) {
    const struct muster_index_ *index = muster_get_index_();
    for (size_t low = 0, high = index->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct muster_group_ *group = &index->groups[middle];
        int order = muster_compare_text_(group->name, query.collection, '\\');
        if (order < 0) low = middle + 1;
        else if (order > 0) high = middle;
        else {
            muster_check_fit_(&query, group->sample);
            if (group->misfit) muster_check_fit_(&query, group->misfit);
            if (group->duplicates[0]) muster_check_keys_(group->duplicates[0], group->duplicates[1]);
            return group;
        }
    }
    return NULL;
}

/* A collection's entries in order. */
static inline struct muster_range muster_sorted(struct muster_query query) {
    static const muster_record none[1] = {NULL};
    const struct muster_group_ *group = muster_find_group_(query);
    return group ? muster_range_(group->in_order, group->count) : muster_range_(none, 0);
}

static inline muster_record muster_find_record(struct muster_query query, const char *key) {
    const struct muster_group_ *group = muster_find_group_(query);
    return group ? *muster_place_of_(group, key, muster_length_(key)) : NULL;
}
