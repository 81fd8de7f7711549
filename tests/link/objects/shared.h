#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void harness_text(const char *text);
void harness_number(int number);

struct command {
    const char *help;
    int (*run)(int);
};

#ifdef __cplusplus
}
#endif
