#include "test_expression/shapes.h"

#include "test_expression/parser.h"

typedef struct {
    char *spelling; // Such as "$k2".
    uint32_t copy;  // 1 for that, and 0 for "$k".
    GPtrArray *choices;
} Placeholder;

// A shape in one type.
typedef struct {
    const Shape *shape;
    char *text;
    GArray *placeholders; // The longer spellings first, so that $k2 is replaced before $k.
    uint64_t varieties, stride;
} Template;

typedef struct {
    const Template *template;
    uint32_t turn;
} Variety;

static int longest_first(const void *a, const void *b) {
    const char *one = ((const Placeholder *)a)->spelling, *other = ((const Placeholder *)b)->spelling;
    return strlen(one) != strlen(other) ? (int)strlen(other) - (int)strlen(one) : strcmp(one, other);
}

static void add_placeholder(Template *template, const char *start, Type type) {
    const size_t letters = g_ascii_isupper(start[1]) ? 1 : strspn(start + 1, G_CSET_a_2_z);
    const bool has_digit = g_ascii_isdigit(start[1 + letters]);
    g_autofree char *spelling = g_strndup(start, 1 + letters + has_digit);
    for (uint32_t i = 0; i < template->placeholders->len; i++) {
        if (g_str_equal(g_array_index(template->placeholders, Placeholder, i).spelling, spelling)) {
            return;
        }
    }
    g_autofree char *name = g_strndup(start + 1, letters);
    const Placeholder placeholder = {g_steal_pointer(&spelling),
                                     has_digit ? (uint32_t)(start[1 + letters] - '1') : 0,
                                     placeholder_choices(name, type)};
    g_array_append_val(template->placeholders, placeholder);
    template->varieties *= placeholder.choices->len;
}

// Steps of this size visit every variety, and soon every choice of each placeholder.
static uint64_t stride_through(uint64_t varieties) {
    uint64_t stride = varieties * 618 / 1000 + 1;
    while (mpn_gcd_1(&(mp_limb_t){MAX(varieties, 1)}, 1, stride) != 1) {
        stride++;
    }
    return stride;
}

static Template template_of(const Shape *shape, Type type) {
    Template template = {
        shape, g_strconcat(shape->variables ? shape->variables : "$T x, y, z", ": ", shape->text, NULL),
        g_array_new(FALSE, FALSE, sizeof(Placeholder)), 1};
    for (const char *at = strchr(template.text, '$'); at; at = strchr(at + 1, '$')) {
        add_placeholder(&template, at, type);
    }
    g_array_sort(template.placeholders, longest_first);
    template.stride = stride_through(template.varieties);
    return template;
}

static void add_templates(GArray *templates, const Shape *shapes, Type type) {
    for (const Shape *shape = shapes; shape->text; shape++) {
        if (shape->types & ONLY(type)) {
            const Template template = template_of(shape, type);
            g_array_append_val(templates, template);
        }
    }
}

typedef struct {
    GArray *templates, *varieties;
} ShapeList;

static ShapeList *shape_list_new(Type type, bool is_plain) {
    ShapeList list = {g_array_new(FALSE, FALSE, sizeof(Template)),
                      g_array_new(FALSE, FALSE, sizeof(Variety))};
    if (is_plain) {
        add_templates(list.templates, plain_shapes, type);
    }
    add_templates(list.templates, divisible_shapes, type);
    for (uint32_t turn = 0; turn < MOST_VARIETIES; turn++) {
        for (uint32_t i = 0; i < list.templates->len; i++) {
            const Variety variety = {&g_array_index(list.templates, Template, i), turn};
            if (turn < variety.template->varieties) {
                g_array_append_val(list.varieties, variety);
            }
        }
    }
    return g_memdup2(&list, sizeof list);
}

static const ShapeList *shape_list(Type type, ExpressionForm form) {
    static ShapeList *lists[TYPE_COUNT][2];
    ShapeList **list = &lists[type][form == FORM_BUFFER];
    if (g_once_init_enter(list)) {
        g_once_init_leave(list, shape_list_new(type, form == FORM_BUFFER));
    }
    return *list;
}

size_t shape_count(Type type, ExpressionForm form, uint32_t varieties) {
    const GArray *templates = shape_list(type, form)->templates;
    size_t count = 0;
    for (uint32_t i = 0; i < templates->len; i++) {
        count += MIN(g_array_index(templates, Template, i).varieties, MIN(varieties, MOST_VARIETIES));
    }
    return count;
}

static char *variety_text(Variety variety) {
    const Template *template = variety.template;
    GString *text = g_string_new(template->text);
    uint64_t rest = variety.turn * template->stride % template->varieties;
    for (uint32_t i = 0; i < template->placeholders->len; i++) {
        const Placeholder *placeholder = &g_array_index(template->placeholders, Placeholder, i);
        const GPtrArray *choices = placeholder->choices;
        g_string_replace(text, placeholder->spelling,
                         choices->pdata[(rest + placeholder->copy) % choices->len], 0);
        rest /= choices->len;
    }
    return g_string_free(text, FALSE);
}

const Shape *shape_numbered(Type type, ExpressionForm form, size_t number) {
    return g_array_index(shape_list(type, form)->varieties, Variety, number).template->shape;
}

bool make_shape(Type type, ExpressionForm form, bool is_vector, size_t number, Expression *expression) {
    const GArray *varieties = shape_list(type, form)->varieties;
    if (number >= varieties->len) {
        return false;
    }
    g_autofree char *text = variety_text(g_array_index(varieties, Variety, number));
    Expression draft;
    g_autofree char *problem = expression_parse(text, is_vector, &draft);
    return !problem && expression_tidy(&draft, expression, NULL);
}
