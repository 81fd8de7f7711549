/* Variables that are defined and registered in one line, and then listed and set by name. */

#include <muster.h>
#include <stdio.h>

#define VARIABLE(name, value) \
    static int name = value; \
    MUSTER_REGISTER_KEY("app.variables", #name, name)

VARIABLE(VOLUME, 7);
VARIABLE(BRIGHTNESS, 50);

static void set(const char *name, int value) {
    int *variable = MUSTER_FIND("app.variables", int, name);
    if (variable) *variable = value;
    else printf("there is no %s\n", name);
}

int main(void) {
    set("VOLUME", 11);
    set("COLOUR", 1);
    MUSTER_EACH("app.variables", int, variable) { printf("%s = %d\n", MUSTER_ENTRY(variable).key, *variable); }
    printf("playing at %d\n", VOLUME);
}
