/* Entries of unlike sizes in one collection: each registers the part that they all begin with. */

#include <muster.h>
#include <stdio.h>

struct shape {
    int (*area)(const struct shape *);
};

struct square {
    struct shape shape;
    int side;
};

static int square_area(const struct shape *shape) {
    const struct square *square = (const struct square *)shape;
    return square->side * square->side;
}

struct rectangle {
    struct shape shape;
    long width, height;
};

static int rectangle_area(const struct shape *shape) {
    const struct rectangle *rectangle = (const struct rectangle *)shape;
    return (int)(rectangle->width * rectangle->height);
}

static const struct square tile = {{square_area}, 3};
MUSTER_REGISTER_KEY("app.shapes", "tile", tile.shape);

static const struct rectangle door = {{rectangle_area}, 2, 5};
MUSTER_REGISTER_KEY("app.shapes", "door", door.shape);

int main(void) {
    MUSTER_EACH("app.shapes", const struct shape, shape) {
        printf("%s: %d\n", MUSTER_ENTRY(shape).key, shape->area(shape));
    }
}
