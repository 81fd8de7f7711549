/* Only entries: nothing refers to this file. */

#include <muster.h>

#include "shared.h"

static const int first = 10, c_middle = 20, last = 60;
MUSTER_REGISTER_AT("test.numbers", last, 5);
MUSTER_REGISTER("test.numbers", c_middle);
MUSTER_REGISTER_AT("test.numbers", first, -1);

static int twice(int number) { return 2 * number; }

static const struct command doubling = {"from C", twice};
MUSTER_REGISTER_KEY("test.commands", "double", doubling);
MUSTER_REGISTER_FUNCTION_KEY("test.functions", "twice", twice);

static const int wide[10] = {[9] = 5};
MUSTER_REGISTER("test.wide", wide);
