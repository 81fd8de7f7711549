/* Start-up in levels: one function is skipped, one fails, and what had started is stopped. */

#include <muster_init.h>
#include <stdio.h>
#include <time.h>

enum { NETWORK = MUSTER_DEVICE + 10 };

static int get_address(void) { return 1; }
MUSTER_INIT(NETWORK, get_address);

static int open_disk(void) { return 0; }
static void close_disk(void) { puts("disk closed"); }
MUSTER_INIT_AT(MUSTER_DEVICE, 0, open_disk, close_disk);

static int probe_usb(void) { return 0; }
MUSTER_INIT_AT(MUSTER_DEVICE, -1, probe_usb, NULL);

static int start_clocks(void) { return 0; }
static void stop_clocks(void) { puts("clocks stopped"); }
MUSTER_INIT_AT(MUSTER_CORE, 0, start_clocks, stop_clocks);

static uint64_t microseconds(void) { return (uint64_t)clock() * 1000000 / CLOCKS_PER_SEC; }

static void show(const struct muster_init_step *step, void *context) {
    static const char *const outcomes[] = {"Started", "Skipped", "Failed"};
    printf("%d %s: %s\n", step->level, step->function, outcomes[step->outcome]);
    fprintf(context, "  in %llu us\n", (unsigned long long)step->time);
}

int main(void) {
    const char *skip[] = {"probe_usb", NULL};
    struct muster_init_options options = {.skip = skip, .clock = microseconds, .watch = show, .context = stderr};
    struct muster_init_error error;
    if (muster_init_run(&options, &error)) printf("%s failed\n", error.function);
    muster_init_teardown();
}
