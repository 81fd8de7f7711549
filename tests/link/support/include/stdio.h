/* Stands in for the headers of Microsoft and Apple, which cannot be installed. */

#pragma once

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct File FILE;

#ifdef _WIN32
FILE *__acrt_iob_func(unsigned stream);
int __stdio_common_vfprintf(unsigned long long options, FILE *, const char *format, void *locale, va_list);
#define stderr __acrt_iob_func(2)
#define printf(...) fprintf(__acrt_iob_func(1), __VA_ARGS__)
#define fprintf print_formatted
static inline int print_formatted(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int written = __stdio_common_vfprintf(0, stream, format, 0, arguments);
    va_end(arguments);
    return written;
}
#else
extern FILE *__stderrp;
#define stderr __stderrp
int printf(const char *format, ...);
int fprintf(FILE *stream, const char *format, ...);
#endif

#ifdef __cplusplus
}
#endif
