/* Gives Zig the reader of `muster.h`, whose own functions are all inline. */

#include <muster.h>

#if MUSTER_HEAP
void muster_zig_sorted(const struct muster_query *query, struct muster_range *range) {
    *range = muster_sorted(*query);
}
#endif

void muster_zig_sort_into(const struct muster_query *query, muster_record *room, size_t places,
                          struct muster_range *range) {
    *range = muster_sort_into(*query, room, places);
}

muster_record muster_zig_find(const struct muster_query *query, const char *key) {
    return muster_find_record(*query, key);
}

void muster_zig_describe(muster_record record, struct muster_entry *entry) { *entry = muster_describe(record); }

const void *muster_zig_value(muster_record record) { return muster_value(record); }
