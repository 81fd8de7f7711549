// Must not compile.

#include <muster.h>

int &chosen_at_run_time();
MUSTER_REGISTER("test.numbers", chosen_at_run_time());
