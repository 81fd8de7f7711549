/* A shell whose commands are each defined and registered by one macro. It reads standard input. */

#include <muster.h>
#include <stdio.h>
#include <string.h>

struct command {
    const char *help;
    void (*run)(const char *argument);
};

#define COMMAND(name, help) \
    static void name##_run(const char *); \
    static const struct command name##_command = {help, name##_run}; \
    MUSTER_REGISTER_KEY("shell.commands", #name, name##_command); \
    static void name##_run(const char *argument)

COMMAND(echo, "prints its argument") { puts(argument); }

COMMAND(help, "lists the commands") {
    (void)argument;
    MUSTER_EACH("shell.commands", const struct command, command) {
        printf("%s: %s\n", MUSTER_ENTRY(command).key, command->help);
    }
}

int main(void) {
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\r\n")] = 0;
        char *argument = line + strcspn(line, " ");
        if (*argument) *argument++ = 0;
        const struct command *command = muster_find("shell.commands", line);
        if (command) command->run(argument);
        else puts("no such command; try help");
    }
}
