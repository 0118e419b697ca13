// A run's kernels execute nothing undefined. Those of operators and casts are C too, so UBSan can tell.
#include "test_expression/inputs.h"
#include "test_expression/kernels.h"
#include "test_expression/parser.h"
#include "test_expression/shapes.h"
#include "test_expression/trees.h"
#include "tests/support/command.h"
#include "tests/support/planning.h"

// OpenCL C defines every shift, so those are not checked.
static const char prelude[] =
    "#include <limits.h>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <sys/types.h>\n"
    "#define kernel\n#define global\n#define get_global_id(axis) item\n"
    "typedef unsigned char uchar;\nstatic size_t item;\n";
static const char ending[] =
    "int main(int count, char **words) {\n"
    "    size_t in = atol(words[1]), all = atol(words[2]);\n"
    "    uchar *buffers = malloc(all);\n"
    "    fread(buffers, 1, in, stdin);\n"
    "    for (item = 0; item < atol(words[3]); item++) test(buffers, buffers + in);\n"
    "}\n";

static Ran run_as_c(const Site *site, const GPtrArray *instances) {
    g_autoptr(Reproducer) kernel = kernel_new(site, (Instance **)instances->pdata, instances->len);
    g_autofree char *source = g_strconcat(prelude, kernel->source, ending, NULL);
    write_scratch_file("kernel.c", source);
    g_autofree uint8_t *input = reproducer_contents(kernel, 0);
    g_autofree char *path = g_build_filename(scratch_folder(), "input", NULL);
    assert_true(g_file_set_contents(path, (const char *)input, (gssize)kernel->buffers[0].bytes, NULL));
    return run_shell(
        "cc -w -fsigned-char -fsanitize=undefined,float-cast-overflow -fno-sanitize=shift,alignment,null,"
        "pointer-overflow -fno-sanitize-recover=all kernel.c -o kernel && ./kernel %zu %zu %d < input",
        kernel->buffers[0].bytes, reproducer_offset(kernel, 2), EXPRESSION_LANES);
}

static bool is_c(const Expression *expression) {
    bool only_operators = true;
    for (const Node *node = expression->nodes; node < expression->nodes + expression->node_count; node++) {
        only_operators =
            only_operators && node->type != TYPE_HALF && !(node->step && node->step->notation == AS_CALL);
    }
    return only_operators;
}

TEST(aimed_inputs_make_no_step_undefined) {
    const Site site = {.settings = made_up_settings()};
    g_autoptr(GPtrArray) instances = instances_new();
    for (uint64_t i = 0; instances->len < 400; i++) {
        const uint64_t word = random_word(3, i);
        const Type type = word % TYPE_COUNT;
        Expression expression;
        const bool is_made = i % 8 ? make_tree(type, false, scramble(word), &expression)
                                   : make_shape(type, FORM_BUFFER, false,
                                                word % shape_count(type, FORM_BUFFER, 16), &expression);
        g_autoptr(Instance) instance =
            is_made && is_c(&expression) ? instance_new(&site, &expression, EXPRESSION_LANES) : NULL;
        if (instance) {
            add_aimed_inputs(instance, i);
        }
        if (instance && instance->count) {
            g_ptr_array_add(instances, g_steal_pointer(&instance));
        }
    }
    g_auto(Ran) ran = run_as_c(&site, instances);
    assert_string_equal(ran.err, "");
    check_exit(&ran, 0);
}

// Or the test above would prove nothing.
TEST(an_undefined_input_would_be_seen) {
    const Site site = {.settings = made_up_settings()};
    g_autoptr(GPtrArray) instances = instances_new();
    Expression expression;
    assert_null(expression_parse("int x, y: (x * y) >> 1", false, &expression));
    for (int i = 0; i < 2; i++) {
        Instance *instance = instance_new(&site, &expression, EXPRESSION_LANES);
        instance->inputs[instance->count++] = (Arguments){{1 << 16, 1 << 16}};
        g_ptr_array_add(instances, instance);
    }
    g_auto(Ran) ran = run_as_c(&site, instances);
    assert_contains(ran.err, "signed integer overflow");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(aimed_inputs_make_no_step_undefined),
                                       cmocka_unit_test(an_undefined_input_would_be_seen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
