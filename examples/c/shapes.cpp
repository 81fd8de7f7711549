// Entries of unlike sizes in one collection, as classes with one base.

#include <iostream>
#include <muster.hpp>

struct shape {
    virtual int area() const = 0;
};

inline constexpr muster::collection<shape> shapes{"app.shapes"};

struct square : shape {
    int side;
    constexpr square(int side) : side(side) {}
    int area() const override { return side * side; }
};

struct rectangle : shape {
    int width, height;
    constexpr rectangle(int width, int height) : width(width), height(height) {}
    int area() const override { return width * height; }
};

static const square tile{3};
MUSTER_ADD_KEY(shapes, "tile", tile);

static const rectangle door{2, 5};
MUSTER_ADD_KEY(shapes, "door", door);

int main() {
    for (auto entry : shapes.entries()) std::cout << entry.key << ": " << entry.value.area() << '\n';

    int total = 0;
    for (const shape &each : shapes) total += each.area();
    return total == shapes.find("tile")->area() + shapes[0].area() && shapes.size() == 2 ? 0 : 1;
}
