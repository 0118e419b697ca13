#include "test_expression/kernels.h"

#include "common/check/packed.h"
#include "common/engines/compare/compare.h"
#include "common/engines/elementwise/permitted.h"
#include "common/opencl/source.h"
#include "test_expression/printer.h"

// The local sizes divide the work-items of EXPRESSION_LANES at every width, so that one build serves any
// count.
enum { LOOP_TRIPS = 16, LOOP_LOCAL_SIZE = LOCAL_SIZE / LOOP_TRIPS };

// An array is a variable's or a result's. The variables come first.
enum { MAX_ARRAYS = MAX_ARGUMENTS + MAX_OUTPUTS };

typedef struct {
    const char *name;
    Type type;
    bool is_result;
    uint32_t buffer;
    size_t offset, bytes;
} Array;

typedef struct {
    size_t count;
    Array of[MAX_ARRAYS];
} Arrays;

// A vector of three lanes takes four places.
static size_t place_of(Width width, size_t lane) {
    return width == V3 ? lane / 3 * 4 + lane % 3 : lane;
}

// A GPU's compiler is slow to start, so it gets more. A branch, a loop or a barrier for each takes long on
// any device.
uint64_t expressions_in_a_kernel(Group group, const Settings *settings) {
    const uint64_t on_cpu = group.form == FORM_BUFFER && !settings->device.shares_slowly ? 64 : 16;
    const size_t most_bytes = MAX_ARGUMENTS * place_of(V3, EXPRESSION_LANES) * sizeof(uint64_t);
    return items_that_fit(settings, is_cpu(&settings->device) ? on_cpu : 4 * on_cpu, 1, most_bytes);
}

// Alone, an instance has a buffer for each array. Several share two, of which `used` has the bytes so far.
static Arrays arrays_of(const Site *site, const Instance *instance, bool is_alone, size_t used[2]) {
    static const char *const variable_arrays[] = {"xs", "ys", "zs"}, *const result_arrays[] = {"out", "out2"};
    const Expression *expression = &instance->evaluator.expression;
    Arrays arrays = {0};
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        arrays.of[arrays.count++] = (Array){variable_arrays[k], expression->variables[k]};
    }
    for (uint32_t k = 0; k < expression->result_count; k++) {
        arrays.of[arrays.count++] =
            (Array){result_arrays[k], expression->nodes[expression->results[k]].type, true};
    }
    for (uint32_t i = 0; i < arrays.count; i++) {
        Array *array = &arrays.of[i];
        array->bytes = place_of(site->width, instance->lanes) * format_bytes(type_format(array->type));
        array->buffer = is_alone ? i : array->is_result;
        array->offset = is_alone ? 0 : used[array->is_result];
        used[array->is_result] += array->bytes;
    }
    return arrays;
}

static void append_pointer_type(GString *source, const Array *array, uint32_t lanes) {
    g_string_append(source, array->is_result ? "global " : "global const ");
    append_type(source, array->type, lanes);
    g_string_append(source, " *");
}

// A branch or a barrier lies between the last steps and those of their operands that are steps too.
static void append_operands(GString *source, const Expression *expression, ExpressionForm form,
                            Wording *wording) {
    static const char *const names[MAX_ARGUMENTS * MAX_OUTPUTS] = {"a", "b", "c", "d", "e", "f"};
    uint64_t operands = 0;
    for (uint32_t k = 0; k < expression->result_count; k++) {
        const Node *result = &expression->nodes[expression->results[k]];
        for (size_t i = 0; i < operand_count(result); i++) {
            operands |= single_bit(result->operands[i]);
        }
    }
    g_autoptr(GString) branch = g_string_new(NULL);
    size_t named = 0;
    for (NodeId id = 0; id < expression->node_count; id++) {
        if (!(operands & single_bit(id)) || expression->nodes[id].kind != STEP_NODE) {
            continue;
        }
        g_string_append(source, " ");
        append_type(source, expression->nodes[id].type, wording->lanes);
        g_string_append_printf(source, " %s = ", names[named]);
        if (form == FORM_BRANCH) {
            g_string_append_printf(branch, " %s = ", names[named]);
            append_step(branch, expression, id, wording);
            g_string_append(branch, ";");
            g_string_append(source, "1;");
        } else {
            append_step(source, expression, id, wording);
            g_string_append(source, ";");
        }
        wording->names[id] = names[named++];
    }
    if (form == FORM_BRANCH) { // It is always taken, which no compiler knows.
        g_string_append_printf(source, "\n    if (i < get_global_size(0)) {%s }", branch->str);
    } else {
        g_string_append(source, "\n    barrier(CLK_LOCAL_MEM_FENCE);");
    }
}

static void append_body(GString *source, const Site *site, const Expression *expression,
                        const Arrays *arrays) {
    const ExpressionForm form = site->group.form;
    Wording wording = {width_lanes(site->width)};
    if (form == FORM_LOOP) {
        g_string_append_printf(
            source, "    for (size_t i = %d * get_global_id(0), end = i + %d; i < end; i++) {\n   ",
            LOOP_TRIPS, LOOP_TRIPS);
    } else {
        g_string_append(source, "    size_t i = get_global_id(0);\n   ");
    }
    for (uint32_t k = 0; k < expression->variable_count; k++) {
        g_string_append(source, " ");
        append_type(source, expression->variables[k], wording.lanes);
        g_string_append_printf(source, " %c = %s[i];", variable_name(k), arrays->of[k].name);
    }
    if (form == FORM_BRANCH || form == FORM_BARRIER) {
        append_operands(source, expression, form, &wording);
    }
    g_string_append(source, "\n   ");
    for (uint32_t k = 0; k < expression->result_count; k++) {
        g_string_append_printf(source, " %s[i] = ", arrays->of[expression->variable_count + k].name);
        append_step(source, expression, expression->results[k], &wording);
        g_string_append(source, ";");
    }
    g_string_append(source, form == FORM_LOOP ? " }\n" : "\n");
}

static void append_alone(GString *source, const Site *site, const Instance *instance, const Arrays *arrays) {
    for (size_t i = 0; i < arrays->count; i++) {
        g_string_append(source, i ? ", " : "kernel void test(");
        append_pointer_type(source, &arrays->of[i], width_lanes(site->width));
        g_string_append(source, arrays->of[i].name);
    }
    g_string_append(source, ") {\n");
    append_body(source, site, &instance->evaluator.expression, arrays);
}

static void append_among_others(GString *source, const Site *site, const Instance *instance,
                                const Arrays *arrays) {
    g_string_append(source, "{\n");
    for (const Array *array = arrays->of; array < arrays->of + arrays->count; array++) {
        g_autoptr(GString) type = g_string_new(NULL);
        append_pointer_type(type, array, width_lanes(site->width));
        g_string_append_printf(source, "    %s%s = (%s)(%s + %zu);\n", type->str, array->name, type->str,
                               array->is_result ? "results" : "variables", array->offset);
    }
    append_body(source, site, &instance->evaluator.expression, arrays);
    g_string_append(source, "}\n");
}

// Whether contraction could spare a step its rounding.
static bool has_inner_real(const Evaluator *evaluator) {
    const Expression *expression = &evaluator->expression;
    bool has = false;
    for (NodeId id = 0; id < expression->node_count; id++) {
        const Node *node = &expression->nodes[id];
        has = has || ((evaluator->inner & single_bit(id)) && node->kind == STEP_NODE &&
                      is_real(type_format(node->type)));
    }
    return has;
}

// Only those that it needs. Double has needed none since OpenCL C 1.2.
static void append_pragmas(GString *source, Instance *const *instances, size_t count) {
    bool has_half = false, may_contract = false;
    for (size_t i = 0; i < count; i++) {
        has_half = has_half || strstr(instances[i]->text, "half");
        may_contract = may_contract || has_inner_real(&instances[i]->evaluator);
    }
    g_string_append(source, has_half ? HALF_PRAGMA : "");
    g_string_append(source, may_contract ? "#pragma OPENCL FP_CONTRACT OFF\n" : "");
}

// The inputs repeat in whole calls.
static void add_tile(Reproducer *kernel, Width width, const Instance *instance, size_t variable,
                     const Array *array) {
    const Format format = type_format(array->type);
    const size_t lanes = round_up(instance->count, width_lanes(width)), period = place_of(width, lanes);
    g_autofree void *packed = g_malloc0_n(period, format_bytes(format));
    for (size_t lane = 0; lane < lanes; lane++) {
        store_packed(format.bits, packed, place_of(width, lane),
                     instance->inputs[lane % instance->count].bits[variable]);
    }
    reproducer_add_tile(
        kernel, (Tile){array->buffer, array->offset, array->bytes / format_bytes(format), array->type},
        packed, period);
}

// A result that is due to look like the poison would pass unwritten. One input is enough to tell.
static uint8_t poison_for(const Instance *instance) {
    return (uint8_t)instance->want[0][0] == FIRST_POISON || (uint8_t)instance->want[0][1] == FIRST_POISON
               ? SECOND_POISON
               : FIRST_POISON;
}

Reproducer *kernel_new(const Site *site, Instance *const *instances, size_t count) {
    Reproducer *kernel = reproducer_new(NULL, "test", site->group, site->settings);
    GString *source = g_string_new(NULL);
    append_pragmas(source, instances, count);
    if (count > 1) {
        g_string_append(source, "kernel void test(global const uchar *variables, global uchar *results) {\n");
    }
    size_t used[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const Arrays arrays = arrays_of(site, instances[i], count == 1, used);
        (count == 1 ? append_alone : append_among_others)(source, site, instances[i], &arrays);
        for (size_t k = 0; k < arrays.count; k++) {
            const Array *array = &arrays.of[k];
            if (!array->is_result) {
                add_tile(kernel, site->width, instances[i], k, array);
            }
            if (count == 1) {
                reproducer_add_buffer(kernel, (KernelBuffer){array->name, array->bytes, array->is_result});
            }
        }
    }
    if (count > 1) {
        reproducer_add_buffer(kernel, (KernelBuffer){"variables", used[0]});
        reproducer_add_buffer(kernel, (KernelBuffer){"results", used[1], true});
    }
    const size_t calls = instances[0]->lanes / width_lanes(site->width);
    const Launch launch = site->group.form == FORM_LOOP ? (Launch){calls / LOOP_TRIPS, LOOP_LOCAL_SIZE}
                                                        : (Launch){calls, LOCAL_SIZE};
    g_array_append_val(kernel->launches, launch);
    kernel->source = g_string_free(g_string_append(source, "}\n"), FALSE);
    kernel->route = site->route;
    kernel->poison = poison_for(instances[0]);
    return kernel;
}

void kernel_check(const Site *site, Instance *const *instances, size_t count, const Reproducer *kernel,
                  const uint8_t *contents) {
    size_t used[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const Arrays arrays = arrays_of(site, instances[i], count == 1, used);
        const Expression *expression = &instances[i]->evaluator.expression;
        const Array *results = &arrays.of[expression->variable_count];
        const uint32_t end = MIN(instances[i]->count, instances[i]->first_lane + instances[i]->most_lanes);
        for (uint32_t lane = instances[i]->first_lane; lane < end; lane++) {
            uint64_t got[MAX_OUTPUTS] = {0};
            for (uint32_t k = 0; k < expression->result_count; k++) {
                const uint8_t *start =
                    contents + reproducer_offset(kernel, results[k].buffer) + results[k].offset;
                got[k] = packed_at(type_format(results[k].type).bits, start, place_of(site->width, lane));
            }
            instance_check(instances[i], lane, got);
        }
    }
}

void kernel_add_checks(const Site *site, Instance *const *instances, size_t count, size_t which,
                       uint32_t lane, Reproducer *kernel) {
    size_t used[2] = {0};
    Arrays arrays = {0};
    for (size_t i = 0; i <= which; i++) {
        arrays = arrays_of(site, instances[i], count == 1, used);
    }
    const Evaluator *evaluator = &instances[which]->evaluator;
    NodeValues values = {{0}};
    evaluate(evaluator, BY_REFERENCE, instances[which]->inputs[lane], &values);
    for (uint32_t k = 0; k < evaluator->expression.result_count; k++) {
        const NodeId id = evaluator->expression.results[k];
        const Array *array = &arrays.of[evaluator->expression.variable_count + k];
        const Format format = type_format(array->type);
        const size_t offset = array->offset + place_of(site->width, lane) * format_bytes(format);
        Check *check =
            reproducer_add_check(kernel, array->buffer, offset, (Value){array->type, values.of[id]});
        if (!is_comparison(evaluator->expression.nodes[id].step)) {
            find_permitted(&evaluator->subjects[id], step_arguments(evaluator, id, &values),
                           (uint64_t[MAX_OUTPUTS]){values.of[id]}, 0, poison_of(format, kernel->poison),
                           check);
        }
    }
}
