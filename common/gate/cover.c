#include "common/gate/cover.h"

enum { AXIS_WIDTH, AXIS_FORM, AXIS_MODE, AXIS_COUNT };

// A case of the function and type in hand.
typedef struct {
    uint32_t places[AXIS_COUNT];
    const char *names[AXIS_COUNT];
    char *text;
    bool covered;
} Cell;

// A set of places on each axis.
typedef struct {
    uint32_t masks[AXIS_COUNT];
} Box;

static bool holds(Box box, const Cell *cell) {
    bool inside = true;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        inside = inside && (box.masks[axis] & ONLY(cell->places[axis]));
    }
    return inside;
}

// How many cells it holds, or 0 if any has another text.
static size_t agreeing(const Cell *cells, size_t count, Box box, const char *text) {
    size_t inside = 0;
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        if (holds(box, cell) && g_strcmp0(cell->text, text) != 0) {
            return 0;
        }
        inside += holds(box, cell);
    }
    return inside;
}

// Each axis in turn is opened wholly, or else to each place that adds a cell.
static Box grow_box(const Cell *cells, size_t count, const Cell *seed) {
    Box box = {{ONLY(seed->places[0]), ONLY(seed->places[1]), ONLY(seed->places[2])}};
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        Box wider = box;
        wider.masks[axis] = UINT32_MAX;
        box = agreeing(cells, count, wider, seed->text) ? wider : box;
        for (const Cell *cell = cells; cell < cells + count; cell++) {
            wider = box;
            wider.masks[axis] |= ONLY(cell->places[axis]);
            if (!holds(box, cell) && holds(wider, cell) && agreeing(cells, count, wider, seed->text)) {
                box = wider;
            }
        }
    }
    return box;
}

static void append_axis(GString *lines, const Cell *cells, size_t count, size_t axis, uint32_t mask) {
    char separator = '.';
    for (uint32_t left = mask == UINT32_MAX ? 0 : mask; left; left &= left - 1) {
        const Cell *cell = cells;
        while (cell < cells + count - 1 && cell->places[axis] != (uint32_t)__builtin_ctz(left)) {
            cell++;
        }
        g_string_append_printf(lines, "%c%s", separator, cell->names[axis]);
        separator = '|';
    }
}

static void append_lines(GString *lines, Group group, Cell *cells, size_t count) {
    const char *opening = "\n";
    for (const Cell *seed = cells; seed < cells + count; seed++) {
        if (!seed->text || seed->covered) {
            continue;
        }
        const Box box = grow_box(cells, count, seed);
        g_string_append_printf(lines, "%s%s.%s", opening, catalog_function(group.function)->name,
                               type_name(group.type));
        for (size_t axis = AXIS_COUNT; axis-- > 0;) {
            append_axis(lines, cells, count, axis, box.masks[axis]);
        }
        g_string_append_printf(lines, ",%s\n", seed->text);
        for (Cell *cell = cells; cell < cells + count; cell++) {
            cell->covered = cell->covered || holds(box, cell);
        }
        opening = "";
    }
}

static void clear_cell(void *cell) {
    g_free(((Cell *)cell)->text);
}

char *cover_catalog(DescribeCase *describe, void *context) {
    GString *lines = g_string_new(NULL);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_set_clear_func(cells, clear_cell);
    for (Group group = BEFORE_FIRST_GROUP; group_next(&group);) {
        FOR_EACH_WIDTH (width, group_widths(group)) {
            const Cell cell = {{width, group.form, group.mode},
                               {width_name(width), form_name(group), mode_name(group.mode)},
                               describe(context, group, width)};
            g_array_append_val(cells, cell);
        }
        Group next = group;
        if (!group_next(&next) || next.function != group.function || next.type != group.type) {
            append_lines(lines, group, &g_array_index(cells, Cell, 0), cells->len);
            g_array_set_size(cells, 0);
        }
    }
    return g_string_free(lines, FALSE);
}
