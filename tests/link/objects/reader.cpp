#include <muster.hpp>

#include "shared.h"

inline constexpr muster::collection<int> numbers{"test.numbers"};

static const int cpp_middle = 30;
MUSTER_ADD(numbers, cpp_middle);

extern "C" void cpp_lists() {
    muster_record room[8];
    harness_text("C++:");
    for (int number : numbers.sort_into(room)) harness_number(number);
    harness_text("\n");
}
