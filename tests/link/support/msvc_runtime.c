/* The start-up code of Microsoft's C runtime, as far as the tests need it. It is compiled three
 * times, so that a program and a library each take only their own entry point. */

typedef void (*Constructor)(void);
void run_constructors(void);

#if defined(SHARED)

#define PLACED(name) __attribute__((used, section(name)))

/* The linker sorts each group of sections by the text after `$`. */
PLACED(".CRT$XCA") static const Constructor first_constructor;
PLACED(".CRT$XCZ") static const Constructor last_constructor;
PLACED(".CRT$XLA") static const Constructor first_thread_callback;
PLACED(".CRT$XLZ") static const Constructor last_thread_callback;
PLACED(".tls") static char first_thread_local;
PLACED(".tls$ZZZ") static char last_thread_local;

unsigned _tls_index;
int _fltused;

/* IMAGE_TLS_DIRECTORY64, which the linker finds by this name. */
const struct {
    const void *start, *end, *index, *callbacks;
    unsigned zero_fill, characteristics;
} _tls_used = {&first_thread_local, &last_thread_local, &_tls_index, &first_thread_callback + 1, 0, 0};

/* The description of a Rust panic points here. */
const void *const type_info_table __asm__("??_7type_info@@6B@") = 0;

void run_constructors(void) {
    const Constructor *volatile next = &first_constructor;
    for (; next != &last_constructor; next++) {
        if (*next) (*next)();
    }
}

#elif defined(PROGRAM)

int main(int count, char **arguments);
int _configure_narrow_argv(int mode);
int *__p___argc(void);
char ***__p___argv(void);
void exit(int status);

void mainCRTStartup(void) {
    enum { UNEXPANDED_ARGUMENTS = 1 };
    _configure_narrow_argv(UNEXPANDED_ARGUMENTS);
    run_constructors();
    exit(main(*__p___argc(), *__p___argv()));
}

#elif defined(LIBRARY)

int _DllMainCRTStartup(void *library, unsigned reason, void *reserved) {
    enum { PROCESS_ATTACH = 1 };
    if (reason == PROCESS_ATTACH) run_constructors();
    return 1;
}

#endif
