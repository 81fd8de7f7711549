/* A test runner. One macro defines and registers each test, and they run in source order. */

#include <muster.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int (*test_function)(void);

#define TEST(name) \
    static int name(void); \
    MUSTER_REGISTER_FUNCTION("app.tests", name); \
    static int name(void)

TEST(text_has_a_length) { return strlen("four") == 4; }
TEST(numbers_parse) { return atoi("12") == 12; }

int main(void) {
    int status = EXIT_SUCCESS;
    MUSTER_EACH("app.tests", const test_function, test) {
        struct muster_entry entry = MUSTER_ENTRY(test);
        if ((*test)()) {
            printf("%s: ok\n", entry.name);
        } else {
            printf("%s: failed at %s:%lu\n", entry.name, entry.file, (unsigned long)entry.line);
            status = EXIT_FAILURE;
        }
    }
    return status;
}
