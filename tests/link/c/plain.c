/* A program with no Rust in it. */

//@ object: entries.c
//@ object: zeros.c
//@ prints: before main
//@ prints: numbers: 10 20 40 60
//@ prints: backwards to 20: 60 40 20
//@ prints: walked 130 in 4
//@ prints: double from C 14 14, absent 1, empty 0
//@ lists: test.numbers: first c_middle after_padding last

#include <muster_init.h>
#include <stdio.h>

#include "../objects/shared.h"

typedef int (*step)(int);

static int announce(void) { return printf("before main\n") < 0; }
MUSTER_INIT(MUSTER_CORE, announce);
MUSTER_INIT_BEFORE_MAIN();

int main(void) {
    int sum = 0;
    printf("numbers:");
    MUSTER_EACH("test.numbers", const int, number) { printf(" %d", *number); }
    printf("\nbackwards to 20:");
    MUSTER_EACH_REVERSE("test.numbers", const int, number) {
        printf(" %d", *number);
        if (*number == 20) break;
    }
    MUSTER_WALK("test.numbers", const int, number) { sum += *number; }
    printf("\nwalked %d in %d\n", sum, (int)muster_count("test.numbers"));

    MUSTER_EACH("test.commands", const struct command, command) {
        printf("%s %s %d", MUSTER_ENTRY(command).key, command->help, command->run(7));
    }
    sum = 0;
    MUSTER_EACH("test.nothing", const int, number) { sum++; }
    printf(" %d, absent %d, empty %d\n", (*MUSTER_FIND("test.functions", const step, "twice"))(7),
           muster_find("test.functions", "twic") == NULL, sum);
    return muster_init_run(NULL, NULL);
}
