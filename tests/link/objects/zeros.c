/* Microsoft's incremental linker leaves a run of zeros after a fragment, for it to grow into. This
 * makes such runs by hand, around a record of a kind and a version that do not exist yet. */

#include <muster.h>

#ifndef __wasm__
MUSTER_PLACE_ struct {
    unsigned char before[264], header[8];
    const void *reference;
    unsigned char body[8], after[128];
} padded = {{0}, {9, 200, 1, sizeof(void *), 16 + sizeof(void *)}, &padded, {1, 4, 1, 8, 255}, {0}};
MUSTER_KEEP_(padded);
#endif

static const int after_padding = 40;
MUSTER_REGISTER_AT("test.numbers", after_padding, 0);
