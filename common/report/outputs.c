#include "common/report/outputs.h"

#include "common/support/output.h"

void outputs_require_writable(const Outputs *outputs) {
    require_writable(outputs->json);
}

bool outputs_write(const Outputs *outputs, const json_t *report, const Plan *plan, const char *program) {
    (void)plan;
    (void)program;
    g_autofree char *json = outputs->json ? json_dumps(report, JSON_COMPACT) : NULL;
    return !json || write_output(outputs->json, json, strlen(json));
}
