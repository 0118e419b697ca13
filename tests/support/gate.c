#include "tests/support/gate.h"

void plant_pow(const char *name, const char *statement) {
    g_autofree char *source = g_strdup_printf("float impl_pow_float(float x, float y) {\n"
                                              "    float r = pow(x, y);\n"
                                              "    %s;\n"
                                              "    return r;\n"
                                              "}\n",
                                              statement);
    write_scratch_file(name, source);
}

#define OFF_BY(ulps) "if (" OFTEN ") r = as_float(as_int(r) + " #ulps ")"

int plant_usual_faults(void **state) {
    (void)state;
    plant_pow("right.cl", "");
    plant_pow("off-5.cl", OFF_BY(5));
    plant_pow("off-20.cl", OFF_BY(20));
    plant_pow("off-50.cl", OFF_BY(50));
    plant_pow("off-20-nan.cl", OFF_BY(20) "; if (x == 2 && y == 2) r = NAN");
    return 0;
}

void check_says(int exit_code, const char *part, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(Ran) ran = run_shell("%s", line);
    if (ran.exit_code != exit_code || !(strstr(ran.out, part) || strstr(ran.err, part))) {
        fail_msg("%s\nshould exit with %d and say \"%s\", but gave %d:\n%s%s", line, exit_code, part,
                 ran.exit_code, ran.out, ran.err);
    }
}

// A part of a run explains the faults that it saw, which are not the whole run's.
static char *without_explanations(const json_t *item) {
    g_autoptr(json_t) copy = json_deep_copy(item);
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach (json_object_get(copy, "findings"), i, entry) {
        json_object_del(entry, "shrunk_witness");
    }
    json_array_foreach (json_object_get(copy, "faults"), i, entry) {
        json_object_del(entry, "explanation");
        json_object_del(entry, "smallest");
        json_object_del(json_object_get(entry, "example"), "shrunk_witness");
    }
    return json_dumps(copy, JSON_SORT_KEYS);
}

void check_same_cases(const Ran *ran, const Ran *other) {
    check_exit(other, ran->exit_code);
    const json_t *cases = json_object_get(ran->report, "cases");
    const json_t *others = json_object_get(other->report, "cases");
    assert_true(json_array_size(cases) > 0);
    assert_int_equal(json_array_size(cases), json_array_size(others));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        g_autofree char *wanted = without_explanations(json_array_get(cases, i));
        g_autofree char *found = without_explanations(json_array_get(others, i));
        assert_string_equal(found, wanted);
    }
}

void drop_samples(json_t *item) {
    static const char *const keys[] = {"histogram", "plane", "plot", "mean_ulp", "rms_ulp"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_object_del(item, keys[i]);
    }
}

void spoil_first_case(const char *name, const char *new_name, const char *key, const char *json) {
    g_autofree char *path = g_build_filename(scratch_folder(), name, NULL);
    g_autoptr(json_t) report = json_load_file(path, 0, NULL);
    json_t *item = json_array_get(json_object_get(report, "cases"), 0);
    assert_int_equal(json ? json_object_set_new(item, key, json_loads(json, JSON_DECODE_ANY, NULL))
                          : json_object_del(item, key),
                     0);
    g_autofree char *text = json_dumps(report, 0);
    write_scratch_file(new_name, text);
}
