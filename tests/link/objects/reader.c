#include <muster_init.h>

#include "shared.h"

void c_lists(void) {
    harness_text("C:");
    MUSTER_EACH("test.numbers", const int, number) { harness_number(*number); }
    harness_text("\n");
}

void c_calls(void) {
    harness_text("C calls:");
    harness_number(MUSTER_FIND("test.commands", const struct command, "square")->run(7));
    harness_number(((const struct command *)muster_find("test.commands", "double"))->run(7));
    harness_text("\n");
}

static int late(void) { return harness_text(" c-late"), 0; }
static int core(void) { return harness_text(" c-core"), 0; }
static void stop(void) { harness_text(" c-stop"); }

MUSTER_INIT(MUSTER_LATE, late);
MUSTER_INIT_AT(MUSTER_CORE, 0, core, stop);

int c_runs_init(void) { return muster_init_run(NULL, NULL); }
