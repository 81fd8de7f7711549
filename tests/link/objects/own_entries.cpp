// Built as a program and as its shared library, each of which must see only its own entry.

#include <muster.hpp>

constexpr muster::collection<int> numbers{"test.numbers"};

static const int own = NUMBER;
MUSTER_ADD(numbers, own);

int in_library();

#if NUMBER == 1
int in_library() { return numbers[0]; }
#else
int main() { return numbers[0] == 2 && in_library() == 1 ? 0 : 1; }
#endif
