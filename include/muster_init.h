/* Start-up functions in levels, as in the Linux kernel's initcalls.
 *
 *     static int start_clocks(void) { return 0; }
 *     MUSTER_INIT(MUSTER_CORE, start_clocks);
 *
 *     struct muster_init_error error;
 *     if (muster_init_run(NULL, &error)) printf("%s failed: %s\n", error.function, error.reason);
 *
 * Rust's `#[muster::init]` functions are in the same collection, and either language's runner
 * starts them all. Each runs at most once. Run and tear down from one thread at a time.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0 */

#ifndef MUSTER_INIT_H
#define MUSTER_INIT_H

#include "muster.h"

/* Lower levels run first. Any other `int16_t` is a level of your own. */
enum {
    MUSTER_EARLY = 100,
    MUSTER_CORE = 200,
    MUSTER_POSTCORE = 300,
    MUSTER_ARCH = 400,
    MUSTER_SUBSYS = 500,
    MUSTER_FS = 600,
    MUSTER_DEVICE = 700,
    MUSTER_LATE = 800
};

/* At file scope. `start` is an `int (void)` that gives 0 for success, and `stop` is a `void (void)`
 * that undoes it, or NULL. `order` is an `int16_t`: lower ones run first within the level. */
#define MUSTER_INIT(level, start) MUSTER_INIT_(__COUNTER__, level, 0, start, #start, NULL)
#define MUSTER_INIT_AT(level, order, start, stop) MUSTER_INIT_(__COUNTER__, level, order, start, #start, stop)

enum muster_init_outcome { MUSTER_STARTED, MUSTER_SKIPPED, MUSTER_FAILED };

struct muster_init_step {
    const char *function;
    int level;
    enum muster_init_outcome outcome;
    uint64_t time; /* in the clock's units; 0 with no clock */
};

/* All are optional. */
struct muster_init_options {
    const char *const *skip; /* names of functions to leave out for good, up to a NULL */
    int through;             /* the last level to run, unless it is 0; a later run goes on from there */
    uint64_t (*clock)(void);
    void (*watch)(const struct muster_init_step *step, void *context);
    void *context;
};

struct muster_init_error {
    const char *function;
    int status;       /* what the function returned, or -1 if it was not run */
    char reason[256]; /* text */
};

/* The element of "muster.init". */
struct muster_init_function_ {
    int (*start)(char reason[256]);
    void (*stop)(void);
    volatile unsigned char *state;
};

enum { MUSTER_WAITING_, MUSTER_STARTING_, MUSTER_STARTED_, MUSTER_SKIPPED_, MUSTER_FAILED_, MUSTER_STOPPED_ };

#define MUSTER_INIT_(sequence, level, order, start, name, stop) MUSTER_INIT_NUMBERED_(sequence, level, order, start, name, stop)
#define MUSTER_INIT_NUMBERED_(sequence, level, order, start, name, stop) \
    MUSTER_ASSERT_((level) >= INT16_MIN && (level) <= INT16_MAX && (order) >= INT16_MIN && (order) <= INT16_MAX, \
                   "a level and an order each fit in an int16_t"); \
    static int muster_start_##sequence##_(char reason[256]) { \
        (void)reason; \
        return start(); \
    } \
    static unsigned char muster_state_##sequence##_; \
    static const struct muster_init_function_ muster_init_##sequence##_ = { \
        muster_start_##sequence##_, stop, &muster_state_##sequence##_}; \
    MUSTER_OBJECT_("muster.init", 0, "", muster_init_##sequence##_, name, (level) * 65536L + (order) + 32768L)

/* Runs the `stop` of each function that has started, last first. */
static inline void muster_init_teardown(void) {
    MUSTER_EACH_REVERSE("muster.init", const struct muster_init_function_, function) {
        if (*function->state != MUSTER_STARTED_) continue;
        *function->state = MUSTER_STOPPED_;
        if (function->stop) function->stop();
    }
}

static inline int muster_init_refuse_(struct muster_init_error *error, const char *function, int status, const char *reason) {
    error->function = function;
    error->status = status;
    if (!error->reason[0]) {
        for (size_t at = 0; (error->reason[at] = reason[at]) != 0; at++) continue;
    }
    return status;
}

static inline int muster_init_bars_a_run_(const struct muster_init_function_ *function) {
    int state = *function->state;
    return state == MUSTER_STARTING_ || state == MUSTER_FAILED_ || state == MUSTER_STOPPED_;
}

static inline int muster_init_too_late_(struct muster_init_error *error, const char *function) {
    return muster_init_refuse_(error, function, -1, "it has already failed, been stopped or is running; each runs only once");
}

static inline int muster_init_lists_(const char *const *names, const char *name) {
    while (names && *names && muster_compare_text_(*names, name, '\\')) names++;
    return names && *names;
}

static inline int muster_init_check_(const char *const *skip, struct muster_init_error *error) {
    for (; skip && *skip; skip++) {
        int is_known = 0;
        MUSTER_WALK("muster.init", const struct muster_init_function_, function) {
            is_known |= !muster_compare_text_(MUSTER_ENTRY(function).name, *skip, '\\');
        }
        if (!is_known) return muster_init_refuse_(error, *skip, -1, "there is no such init function to skip");
    }
    MUSTER_WALK("muster.init", const struct muster_init_function_, function) {
        if (muster_init_bars_a_run_(function)) return muster_init_too_late_(error, MUSTER_ENTRY(function).name);
    }
    return 0;
}

static inline int muster_init_start_(const struct muster_init_function_ *function, struct muster_init_step *step,
                                     uint64_t (*now)(void), struct muster_init_error *error) {
    uint64_t began = now ? now() : 0;
    *function->state = MUSTER_STARTING_;
    int status = function->start(error->reason);
    *function->state = status ? MUSTER_FAILED_ : MUSTER_STARTED_;
    step->time = now ? now() - began : 0;
    step->outcome = status ? MUSTER_FAILED : MUSTER_STARTED;
    return status;
}

/* Runs each function that has not run, and gives 0. If one fails, this stops those that had started,
 * in reverse, fills `error` and gives its status. Either argument may be NULL. */
static inline int muster_init_run(const struct muster_init_options *options, struct muster_init_error *error) {
    static const struct muster_init_options defaults = {NULL, 0, NULL, NULL, NULL};
    struct muster_init_error unwanted;
    if (!options) options = &defaults;
    if (!error) error = &unwanted;
    for (size_t at = 0; at < sizeof error->reason; at++) error->reason[at] = 0;
    if (muster_init_check_(options->skip, error)) return error->status;

    /* Any teardown from within the run stops the first function that started. */
    const struct muster_init_function_ *first = NULL;
    MUSTER_EACH("muster.init", const struct muster_init_function_, function) {
        struct muster_entry entry = MUSTER_ENTRY(function);
        struct muster_init_step step = {entry.name, (int16_t)((uint32_t)entry.order >> 16), MUSTER_SKIPPED, 0};
        int status = 0, is_waiting = *function->state == MUSTER_WAITING_;
        if (is_waiting && muster_init_lists_(options->skip, entry.name)) {
            *function->state = MUSTER_SKIPPED_;
        } else if (is_waiting && (!options->through || step.level <= options->through)) {
            status = muster_init_start_(function, &step, options->clock, error);
        }
        if (!first && *function->state == MUSTER_STARTED_) first = function;
        if (is_waiting && *function->state != MUSTER_WAITING_ && options->watch) options->watch(&step, options->context);
        if (status || muster_init_bars_a_run_(function) || (first && muster_init_bars_a_run_(first))) {
            muster_init_teardown();
            if (!status) return muster_init_too_late_(error, entry.name);
            return muster_init_refuse_(error, entry.name, status, "it did not return 0");
        }
    }
    return 0;
}

/* At file scope, once in a program: runs the init functions before `main`, for a test harness whose
 * `main` is not yours. If one fails, the process prints why and exits with status 1. */
#if MUSTER_HEAP
static inline void muster_init_or_exit_(void) {
    struct muster_init_error error;
    if (!muster_init_run(NULL, &error)) return;
    fprintf(stderr, "error: init function `%s` failed: %s\n", error.function, error.reason);
    exit(1);
}
#if defined(_MSC_VER) && !defined(__clang__)
#pragma section(".CRT$XCU", read)
#define MUSTER_INIT_BEFORE_MAIN() \
    __declspec(allocate(".CRT$XCU")) void (*muster_before_main_)(void) = muster_init_or_exit_
#else
#define MUSTER_INIT_BEFORE_MAIN() \
    __attribute__((constructor)) static void muster_before_main_(void) { muster_init_or_exit_(); } \
    MUSTER_NOTHING_
#endif
#endif

#endif
