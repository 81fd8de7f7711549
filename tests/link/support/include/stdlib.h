/* Stands in for the headers of Microsoft and Apple, which cannot be installed. */

#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *calloc(size_t count, size_t size);
void free(void *block);
void qsort(void *first, size_t count, size_t size, int (*compare)(const void *, const void *));
__attribute__((noreturn)) void abort(void);
__attribute__((noreturn)) void exit(int status);

#ifdef __cplusplus
}
#endif
