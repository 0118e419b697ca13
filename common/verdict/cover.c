#include "common/verdict/cover.h"

enum { AXIS_WIDTH, AXIS_FORM, AXIS_MODE, AXIS_COUNT };

// A case of the function and type in hand.
typedef struct {
    uint32_t places[AXIS_COUNT];
    const char *names[AXIS_COUNT];
    bool is_wanted, covered;
} Point;

// A set of places on each axis.
typedef struct {
    uint32_t masks[AXIS_COUNT];
} Box;

static bool holds(Box box, const Point *point) {
    bool inside = true;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        inside = inside && (box.masks[axis] & ONLY(point->places[axis]));
    }
    return inside;
}

// How many points it holds, or 0 if any is not wanted.
static size_t agreeing(const Point *points, size_t count, Box box) {
    size_t inside = 0;
    for (const Point *point = points; point < points + count; point++) {
        if (holds(box, point) && !point->is_wanted) {
            return 0;
        }
        inside += holds(box, point);
    }
    return inside;
}

// Each axis in turn is opened wholly, or else to each place that adds a point.
static Box grow_box(const Point *points, size_t count, const Point *seed) {
    Box box = {{ONLY(seed->places[0]), ONLY(seed->places[1]), ONLY(seed->places[2])}};
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        Box wider = box;
        wider.masks[axis] = UINT32_MAX;
        box = agreeing(points, count, wider) ? wider : box;
        for (const Point *point = points; point < points + count; point++) {
            wider = box;
            wider.masks[axis] |= ONLY(point->places[axis]);
            if (!holds(box, point) && holds(wider, point) && agreeing(points, count, wider)) {
                box = wider;
            }
        }
    }
    return box;
}

static void append_axis(GString *lines, const Point *points, size_t count, size_t axis, uint32_t mask) {
    char separator = '.';
    for (uint32_t left = mask == UINT32_MAX ? 0 : mask; left; left &= left - 1) {
        const Point *point = points;
        while (point < points + count - 1 && point->places[axis] != (uint32_t)__builtin_ctz(left)) {
            point++;
        }
        g_string_append_printf(lines, "%c%s", separator, point->names[axis]);
        separator = '|';
    }
}

Texts *cover_cases(uint32_t function, Type type, IsWanted *is_wanted, void *context) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Point));
    for (Group group = {function, type, .form = UINT32_MAX};
         group_next(&group) && group.function == function && group.type == type;) {
        FOR_EACH_WIDTH (width, group_widths(group)) {
            const Point point = {{width, group.form, group.mode},
                                 {width_name(width), form_name(group), mode_name(group.mode)},
                                 is_wanted(context, group, width)};
            g_array_append_val(all, point);
        }
    }
    Point *const points = &g_array_index(all, Point, 0);
    Texts *patterns = NULL;
    for (const Point *seed = points; seed < points + all->len; seed++) {
        if (!seed->is_wanted || seed->covered) {
            continue;
        }
        const Box box = grow_box(points, all->len, seed);
        g_autoptr(GString) parts = g_string_new(NULL);
        for (size_t axis = AXIS_COUNT; axis-- > 0;) {
            append_axis(parts, points, all->len, axis, box.masks[axis]);
        }
        texts_add(&patterns, "%s.%s%s", catalog_function(function)->name, type_name(type), parts->str);
        for (Point *point = points; point < points + all->len; point++) {
            point->covered = point->covered || holds(box, point);
        }
    }
    return patterns;
}
