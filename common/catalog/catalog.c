#include "common/catalog/catalog.h"

#include "common/catalog/engine.h"

static const Function *functions[MAX_FUNCTIONS];
static uint32_t function_count;
static const Engine *usual_engine;

static const struct {
    const char *name, *options;
} modes[MODE_COUNT] = {[MODE_STRICT] = {"strict", ""},
                       [MODE_FTZ] = {"ftz", "-cl-denorms-are-zero"},
                       [MODE_RELAXED] = {"relaxed", "-cl-fast-relaxed-math"},
                       [MODE_NOOPT] = {"noopt", "-cl-opt-disable"},
                       [MODE_CR] = {"cr", "-cl-fp32-correctly-rounded-divide-sqrt"}};

void catalog_load(const Function *const *const *suites, const Engine *engine) {
    usual_engine = engine;
    function_count = 0;
    for (; *suites; suites++) {
        for (const Function *const *table = *suites; *table; table++) {
            for (const Function *function = *table; function->name; function++) {
                g_assert(function_count < MAX_FUNCTIONS);
                functions[function_count++] = function;
            }
        }
    }
}

uint32_t catalog_size(void) {
    return function_count;
}

const Function *catalog_function(uint32_t number) {
    return functions[number];
}

const Engine *function_engine(const Function *function) {
    return function->engine ? function->engine : usual_engine;
}

const char *width_name(Width width) {
    static const char *const names[WIDTH_COUNT] = {"v1", "v2", "v3", "v4", "v8", "v16"};
    return names[width];
}

const char *mode_name(Mode mode) {
    return modes[mode].name;
}

const char *mode_options(Mode mode) {
    return modes[mode].options;
}

const char *form_name(Group group) {
    return function_engine(functions[group.function])->forms[group.form];
}

// The spec gives relaxed bounds, and the correctly rounded option, for float alone.
static bool has_mode(const Function *function, Type type, Mode mode) {
    switch (mode) {
    case MODE_FTZ:
        return is_real(type_format(type));
    case MODE_RELAXED:
        // It implies -cl-mad-enable, under which FP_CONTRACT OFF has the same rules as ON.
        return type == TYPE_FLOAT && !function->fused;
    case MODE_CR:
        return type == TYPE_FLOAT && (function->traits & HAS_ROUNDED_MODE);
    default:
        return true;
    }
}

uint32_t group_widths(Group group) {
    const Function *function = functions[group.function];
    if (!(function->types & ONLY(group.type)) || !has_mode(function, group.type, group.mode)) {
        return 0;
    }
    return function_engine(function)->widths(group) & (function->widths ? function->widths : ALL_WIDTHS);
}

bool group_next(Group *group) {
    do {
        group->form++;
        if (!form_name(*group)) {
            *group = (Group){group->function, group->type, group->mode + 1, 0};
        }
        if (group->mode == MODE_COUNT) {
            *group = (Group){.function = group->function, .type = group->type + 1};
        }
        if (group->type == TYPE_COUNT) {
            *group = (Group){.function = group->function + 1};
        }
    } while (group->function < function_count && group_widths(*group) == 0);
    return group->function < function_count;
}

CaseName case_name(Group group, Width width) {
    CaseName name;
    g_snprintf(name.text, sizeof name.text, "%s.%s.%s.%s.%s", functions[group.function]->name,
               type_name(group.type), mode_name(group.mode), form_name(group), width_name(width));
    return name;
}

static bool has_case_named(Group group, const char *name, Width *width) {
    FOR_EACH_WIDTH (own, group_widths(group)) {
        if (g_str_equal(case_name(group, own).text, name)) {
            *width = own;
            return true;
        }
    }
    return false;
}

// Functions of different types may have one name.
bool case_named(const char *name, Group *group, Width *width) {
    const size_t length = strcspn(name, ".");
    if (!name[length]) {
        return false;
    }
    for (uint32_t function = 0; function < function_count; function++) {
        const char *own_name = functions[function]->name;
        if (strncmp(own_name, name, length) != 0 || own_name[length] != '\0') {
            continue;
        }
        *group = BEFORE_FIRST_GROUP;
        group->function = function;
        while (group_next(group) && group->function == function) {
            if (g_str_has_prefix(name + length + 1, type_name(group->type)) &&
                has_case_named(*group, name, width)) {
                return true;
            }
        }
    }
    return false;
}

bool runs_expressions(const Function *function) {
    return function_engine(function)->check_expression != NULL;
}

char *catalog_check_expression(const char *line, Type *type) {
    for (uint32_t i = 0; i < function_count; i++) {
        if (runs_expressions(functions[i])) {
            return functions[i]->engine->check_expression(line, type);
        }
    }
    return g_strdup("this program has no expressions; ulpgate and test_expression have");
}
