/* Formatter plugins. Adding one is linking one more file, such as formatters_upper.c. */

#include <muster.h>
#include <stdio.h>

typedef void (*formatter)(char *text);

static void plain(char *text) { (void)text; }
MUSTER_REGISTER_FUNCTION_KEY("app.formatters", "plain", plain);

int main(void) {
    MUSTER_EACH("app.formatters", const formatter, format) {
        char text[] = "Muster";
        (*format)(text);
        printf("%s: %s\n", MUSTER_ENTRY(format).key, text);
    }
}
