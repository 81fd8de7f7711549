/* Times `muster.h` beside a hand-made section with qsort and bsearch. It prints the nanoseconds of
 * one first ordered loop and of one steady lookup. Any argument picks the hand-made one. */

#include <muster.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct command {
    const char *key;
    const int *value;
};

#define ENTRY(item, key) \
    static const int item = 1; \
    MUSTER_REGISTER_KEY("bench.entries", key, item); \
    __attribute__((used, section("hand_made"), aligned(8))) static struct command item##_command = {key, &item};

#include "entries.h"

extern struct command __start_hand_made[], __stop_hand_made[];

static int compare(const void *left, const void *right) {
    return strcmp(((const struct command *)left)->key, ((const struct command *)right)->key);
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argument_count, char **arguments) {
    (void)arguments;
    struct command *all = __start_hand_made;
    size_t count = (size_t)(__stop_hand_made - all), sum = 0;
    struct command *wanted = memcpy(calloc(count, sizeof *all), all, count * sizeof *all);

    double began = nanoseconds();
    if (argument_count > 1) {
        qsort(all, count, sizeof *all, compare);
        for (size_t at = 0; at < count; at++) sum += (size_t)*all[at].value;
    } else {
        MUSTER_EACH("bench.entries", const int, value) { sum += (size_t)*value; }
    }
    double looped = nanoseconds();
    for (size_t at = 0; at < count; at++) {
        const int *value = argument_count > 1
                               ? ((struct command *)bsearch(&wanted[at], all, count, sizeof *all, compare))->value
                               : muster_find("bench.entries", wanted[at].key);
        sum += (size_t)*value;
    }
    printf("%f %f\n", looped - began, (nanoseconds() - looped) / (double)count);
    return sum != 2 * count;
}
