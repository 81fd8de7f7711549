// Must not compile.

#include <muster.hpp>

inline constexpr muster::collection<int> numbers{"test.numbers"};

static const double fraction = 0.5;
MUSTER_ADD(numbers, fraction);
