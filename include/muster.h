/* Muster for C11: declare a thing where you define it, and let the linker gather it.
 *
 *     static const struct formatter upper = {shout};
 *     MUSTER_REGISTER_KEY("demo.formatters", "upper", upper);
 *
 *     MUSTER_EACH("demo.formatters", const struct formatter, formatter) { formatter->apply(text); }
 *     const struct formatter *found = muster_find("demo.formatters", "upper");
 *
 * A collection is its name, and needs no declaration. It has the entries that C, C++, Zig and Rust
 * register under that name in one program or shared library. Their order is the same in every
 * build: by `order`, then by key, then file by file in source order. Any thread may read them.
 *
 * Settings, which must be the same in every file of a program:
 *
 *     MUSTER_HEAP   1 to sort the entries once, with malloc; 0 to sort on the stack for each loop.
 *                   The default is 1 where there is an operating system.
 *     MUSTER_FAIL(collection, entry, first, problem)
 *                   Called if a key is there twice or an entry has the wrong size. `collection` and
 *                   `problem` are text. `entry`, and for a duplicate key the `first` that has it,
 *                   are each a `const struct muster_entry *` or NULL. It must not return. The
 *                   default prints all this and aborts; with no heap it traps.
 *
 * Names that end in `_` are not for use. SPDX-License-Identifier: MIT OR Apache-2.0 */

#ifndef MUSTER_H
#define MUSTER_H

#include <stddef.h>
#include <stdint.h>

/* At file scope, registers `item`, which is any object with a constant address.
 * `collection` and `key` are string literals. Lower orders come first, and the default is 0. */
#define MUSTER_REGISTER(collection, item) MUSTER_OBJECT_(collection, 0, "", item, #item, 0)
#define MUSTER_REGISTER_AT(collection, item, order) MUSTER_OBJECT_(collection, 0, "", item, #item, order)
#define MUSTER_REGISTER_KEY(collection, key, item) MUSTER_OBJECT_(collection, 1, key, item, #item, 0)
#define MUSTER_REGISTER_KEY_AT(collection, key, item, order) \
    MUSTER_OBJECT_(collection, 1, key, item, #item, order)

/* Registers a pointer to `function`, in a collection whose element is a function pointer. */
#define MUSTER_REGISTER_FUNCTION(collection, function) \
    MUSTER_FUNCTION_(collection, 0, "", function, #function, 0)
#define MUSTER_REGISTER_FUNCTION_KEY(collection, key, function) \
    MUSTER_FUNCTION_(collection, 1, key, function, #function, 0)

/* Loops over the entries in order, with `type *variable`. `break`, `return` and `goto` are fine.
 * With no heap, the loop takes one pointer of stack for each entry. */
#define MUSTER_EACH(collection, type, variable) \
    MUSTER_LOOP_(collection, type, variable, muster_next)
#define MUSTER_EACH_REVERSE(collection, type, variable) \
    MUSTER_LOOP_(collection, type, variable, muster_next_back)

/* Loops in link order, which differs from build to build, with no heap and no room. It does not
 * look for duplicate keys. An allocator or a signal handler may use it. */
#define MUSTER_WALK(collection, type, variable) \
    for (struct muster_walk muster_##variable##_ = muster_walk_begin(MUSTER_QUERY(collection, type)); \
         muster_##variable##_.once; muster_##variable##_.once = 0) \
        for (type *variable; (variable = (type *)muster_walk_next(&muster_##variable##_)) != NULL;)

/* In one of those loops, the `struct muster_entry` of its variable. */
#define MUSTER_ENTRY(variable) muster_describe(muster_##variable##_.current)

/* `muster_find`, which also checks the size and alignment of the entries against `type`. */
#define MUSTER_FIND(collection, type, key) \
    ((type *)muster_value(muster_find_record(MUSTER_QUERY(collection, type), key)))

#define MUSTER_QUERY(collection, type) muster_query_for(collection, sizeof(type), MUSTER_ALIGN_(type))

/* An entry's record. `docs/format.md` specifies its bytes. */
typedef const unsigned char *muster_record;

/* What an entry says about itself. All text is constant and ends with a zero. */
struct muster_entry {
    const char *collection;
    const char *key; /* NULL if it has none; one from Rust may hold zeros */
    size_t key_length;
    const char *name;  /* of the registered item */
    const char *scope; /* its Rust module path, or "" */
    const char *file;
    uint32_t line, sequence, size, align;
    int32_t order;
};

/* A collection, and the size and alignment that its reader expects. An alignment of 0 says nothing. */
struct muster_query {
    const char *collection;
    size_t size, align;
};

/* Entries in order. */
struct muster_range {
    const muster_record *next, *end;
    muster_record current;
    int once;
};

/* ---- Platforms ---- */

#ifdef __cplusplus
#define MUSTER_ALIGN_(type) alignof(type)
#define MUSTER_ASSERT_ static_assert
/* C++ would fill in a record at run time if it could not before. */
#define MUSTER_CONSTANT_(address) muster_is_constant_(address)
constexpr bool muster_is_constant_(const volatile void *) { return true; }
extern "C" {
#else
#define MUSTER_ALIGN_(type) _Alignof(type)
#define MUSTER_ASSERT_ _Static_assert
#define MUSTER_CONSTANT_(address) 1
#endif

/* Takes the semicolon after a macro. */
#define MUSTER_NOTHING_ MUSTER_ASSERT_(1, "")

#if defined(__GNUC__) || defined(__clang__) || _MSC_FULL_VER >= 193933428
#define MUSTER_ALIGN_OF_(item) MUSTER_ALIGN_(__typeof__(item))
/* There are no arrays of functions, so this refuses one. */
#define MUSTER_SIZE_OF_(item) sizeof(__typeof__(item)[1])
#else
#define MUSTER_ALIGN_OF_(item) 0
#define MUSTER_SIZE_OF_(item) sizeof(item)
#endif

/* `aligned` keeps gcc from padding large records, and the sanitizer would put gaps between them. */
#if defined(__clang__)
#define MUSTER_IN_(name) \
    __attribute__((used, section(name), aligned(sizeof(void *)), no_sanitize("address", "hwaddress")))
#else
#define MUSTER_IN_(name) __attribute__((used, section(name), aligned(sizeof(void *))))
#endif

/* Each platform gives MUSTER_PLACE_, which stands before a record's type, MUSTER_KEEP_, which
 * follows its definition, and the bounds of the section. */
#if defined(__wasm__)
/* Rust has no such section here, so constructors put all records in one list. */
#define MUSTER_PLACE_ MUSTER_IN_("muster") static
#define MUSTER_KEEP_(record) \
    static struct muster_link_ record##link_ = {NULL, (muster_record)&record}; \
    __attribute__((constructor(1))) static void record##insert_(void) { muster_insert_(&record##link_); } \
    MUSTER_NOTHING_
struct muster_link_ {
    struct muster_link_ *next; /* NULL until it is linked; the last points to itself */
    muster_record record;
};
__attribute__((weak)) struct muster_link_ *muster_first_link;
static inline void muster_insert_(struct muster_link_ *link) {
    if (link->next) return;
    link->next = muster_first_link ? muster_first_link : link;
    muster_first_link = link;
}

#elif defined(_WIN32)
#ifdef _MSC_VER
#pragma section(".muster$a", read)
#pragma section(".muster$m", read)
#pragma section(".muster$z", read)
#define MUSTER_BOUND_(name) __declspec(allocate(name)) static const
#ifdef __clang__
#define MUSTER_PLACE_ __attribute__((used, no_sanitize("address"))) MUSTER_BOUND_(".muster$m")
#else
#define MUSTER_PLACE_ MUSTER_BOUND_(".muster$m")
#endif
#else
#define MUSTER_BOUND_(name) MUSTER_IN_(name) static const
#define MUSTER_PLACE_ MUSTER_BOUND_(".muster$m")
/* GNU ld keeps what the C runtime's tables refer to. This one is past their end, and never called. */
#define MUSTER_KEEP_(record) MUSTER_BOUND_(".CRT$XCZZ") void *const record##kept_ = &record
#endif
MUSTER_BOUND_(".muster$a") uintptr_t muster_start_[1] = {0};
MUSTER_BOUND_(".muster$z") uintptr_t muster_stop_[1] = {0};

#elif defined(__APPLE__)
#define MUSTER_PLACE_ MUSTER_IN_("__DATA,__muster,regular,no_dead_strip") static
extern const char muster_start_[] __asm__("section$start$__DATA$__muster");
extern const char muster_stop_[] __asm__("section$end$__DATA$__muster");

#elif defined(__ELF__)
#if defined(__unix__)
/* Not const, so that it has the section flags of Rust's records with or without -fPIC. */
#if __GNUC__ >= 11 || __clang_major__ >= 13
#define MUSTER_PLACE_ MUSTER_IN_("muster") __attribute__((retain)) static
#else
#define MUSTER_PLACE_ MUSTER_IN_("muster") static
#endif
/* A binary with no section of its own would be given the bounds of another. */
MUSTER_PLACE_ uintptr_t muster_padding_ = 0;
#elif defined(__clang__)
#if defined(__PIC__) && !defined(MUSTER_SECTION_IS_LOADED)
#error "With -fPIC clang makes records writable, and a stock linker script then leaves them out of \
flash. Build without it, or place the section yourself and define MUSTER_SECTION_IS_LOADED."
#endif
#define MUSTER_PLACE_ MUSTER_IN_("muster") __attribute__((retain)) static const
#else
/* gcc ignores `retain` here and would make it writable with -fPIC, so the flags are spelled out
 * and a comment sign hides its own. */
#if defined(__arm__)
#define MUSTER_PLACE_ MUSTER_IN_("muster,\"aR\",%progbits @") static const
#elif defined(__aarch64__)
#define MUSTER_PLACE_ MUSTER_IN_("muster,\"aR\",%progbits //") static const
#else
#define MUSTER_PLACE_ MUSTER_IN_("muster,\"aR\",%progbits #") static const
#endif
#endif
/* Weak, since firmware with no entries has no section. */
extern const char muster_start_[] __asm__("__start_muster") __attribute__((weak, visibility("hidden")));
extern const char muster_stop_[] __asm__("__stop_muster") __attribute__((weak, visibility("hidden")));

#else
#error "Muster does not know how to gather records on this target"
#endif

#ifndef MUSTER_KEEP_
#define MUSTER_KEEP_(record) MUSTER_NOTHING_
#endif

#ifndef MUSTER_HEAP
#if __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32) || defined(__wasi__))
#define MUSTER_HEAP 1
#else
#define MUSTER_HEAP 0
#endif
#endif

/* ---- Writing records ---- */

enum { MUSTER_VERSION_ = 1, MUSTER_NAMED_ENTRY_ = 4, MUSTER_POINTER_ = 1, MUSTER_INLINE_ = 2 };
enum { MUSTER_HEADER_ = 8, MUSTER_HEAD_ = 24, MUSTER_NO_KEY_ = 0xFFFF };

#define MUSTER_JOIN_(left, right) left##right
#define MUSTER_NAME_(sequence) MUSTER_JOIN_(muster_record_, sequence)
#define MUSTER_U16_(number) (unsigned char)((uint32_t)(number) & 255), (unsigned char)((uint32_t)(number) >> 8 & 255)
#define MUSTER_U32_(number) MUSTER_U16_(number), MUSTER_U16_((uint32_t)(number) >> 16)

/* The bytes before a record's reference, and those between that and its texts. */
#define MUSTER_HEADER_BYTES_(form, size) {MUSTER_VERSION_, MUSTER_NAMED_ENTRY_, form, sizeof(void *), MUSTER_U32_(size)}
#define MUSTER_HEAD_BYTES_(order, line, sequence, collection, key, name, file, size, align) \
    {MUSTER_U32_(order), MUSTER_U32_(line), MUSTER_U32_(sequence), MUSTER_U32_(8 + (collection) + 1), \
     MUSTER_U16_(key), MUSTER_U16_(name), MUSTER_U16_(0), MUSTER_U16_(file), MUSTER_U32_(size), MUSTER_U32_(align)}

typedef void (*muster_any_function_)(void);

#define MUSTER_OBJECT_(collection, keyed, key, item, name, order) \
    MUSTER_ASSERT_(MUSTER_CONSTANT_(&(item)), "a registered object needs a constant address"); \
    MUSTER_NUMBERED_(__COUNTER__, MUSTER_POINTER_, const volatile void *, &(item), MUSTER_SIZE_OF_(item), \
                     MUSTER_ALIGN_OF_(item), collection, keyed, key, name, order)
#define MUSTER_FUNCTION_(collection, keyed, key, function, name, order) \
    MUSTER_NUMBERED_(__COUNTER__, MUSTER_INLINE_, muster_any_function_, (muster_any_function_)(function), \
                     sizeof(muster_any_function_), MUSTER_ALIGN_(muster_any_function_), collection, keyed, key, name, order)
#define MUSTER_NUMBERED_(sequence, form, type, target, size, align, collection, keyed, key, name, order) \
    MUSTER_RECORD_(MUSTER_NAME_(sequence), sequence, form, type, target, size, align, collection, keyed, key, name, order)
#define MUSTER_RECORD_(record, sequence, form, type, target, size, align, collection, keyed, key, name, order) \
    MUSTER_PLACE_ struct { \
        unsigned char header[MUSTER_HEADER_]; \
        type reference; \
        unsigned char head[MUSTER_HEAD_ + 8]; \
        char texts[sizeof(collection "\0" key "\0" name "\0\0" __FILE__)]; \
    } record = { \
        MUSTER_HEADER_BYTES_(form, sizeof record), target, \
        MUSTER_HEAD_BYTES_(order, __LINE__, sequence, sizeof(collection) - 1, \
                           keyed ? sizeof(key) - 1 : (size_t)MUSTER_NO_KEY_, sizeof(name) - 1, \
                           sizeof(__FILE__) - 1, size, align), \
        collection "\0" key "\0" name "\0\0" __FILE__}; \
    MUSTER_ASSERT_(sizeof record < MUSTER_NO_KEY_, "a key is too long"); \
    MUSTER_KEEP_(record)

#ifdef __cplusplus
}
#endif

#include "muster/read.h"

#endif
