/* One more formatter. */

#include <ctype.h>
#include <muster.h>

static void upper(char *text) {
    for (; *text; text++) *text = (char)toupper((unsigned char)*text);
}
MUSTER_REGISTER_FUNCTION_KEY("app.formatters", "upper", upper);
