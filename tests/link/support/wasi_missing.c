/* Rust's standard library names these, and Debian's wasi-libc does not have them. */

enum { NOT_SUPPORTED = 58 };

int pthread_attr_init(void *attributes) { return NOT_SUPPORTED; }
int pthread_attr_destroy(void *attributes) { return NOT_SUPPORTED; }
int pthread_attr_setstacksize(void *attributes, unsigned long size) { return NOT_SUPPORTED; }
int pthread_create(void *thread, void *attributes, void *run, void *data) { return NOT_SUPPORTED; }
int pthread_detach(void *thread) { return NOT_SUPPORTED; }
int pthread_join(void *thread, void **result) { return NOT_SUPPORTED; }
char *realpath(const char *path, char *resolved) { return 0; }
