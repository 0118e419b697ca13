#include "common/model/failing_inputs.h"

FailingInput failing_input_of(const Finding *finding) {
    const Arguments in = finding_arguments(finding);
    return (FailingInput){failing_input_key(in),
                          in,
                          {finding->got[0].bits, finding->got[1].bits},
                          {finding->want[0].bits, finding->want[1].bits},
                          isnan(finding->error) ? 0 : finding->error,
                          finding->rule};
}

// An input whose result depends on its neighbours may fail in several ways, of which any one will do.
static int by_key(const void *a, const void *b) {
    const FailingInput *one = a, *other = b;
    if (one->key != other->key) {
        return one->key < other->key ? -1 : 1;
    }
    const int arguments = memcmp(&one->in, &other->in, sizeof one->in);
    const int results = memcmp(one->got, other->got, sizeof one->got);
    return arguments ? arguments : results ? results : (int)one->rule - (int)other->rule;
}

void failing_inputs_settle(GArray *inputs) {
    const size_t size = g_array_get_element_size(inputs);
    g_array_sort(inputs, by_key);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inputs->len && kept < MOST_FAILING_INPUTS; i++) {
        const char *input = inputs->data + i * size;
        char *end = inputs->data + kept * size;
        if (kept == 0 || memcmp(input, end - size, offsetof(FailingInput, got)) != 0) {
            memmove(end, input, size);
            kept++;
        }
    }
    g_array_set_size(inputs, kept);
}

void failing_inputs_merge(GArray **into, const GArray *other) {
    if (other && other->len > 0) {
        *into = g_array_append_vals(*into ? *into : g_array_new(FALSE, FALSE, sizeof(FailingInput)),
                                    other->data, other->len);
        failing_inputs_settle(*into);
    }
}

uint64_t failing_inputs_limit(const GArray *inputs) {
    return inputs && inputs->len == MOST_FAILING_INPUTS
               ? g_array_index(inputs, FailingInput, inputs->len - 1).key + 1
               : UINT64_MAX;
}
