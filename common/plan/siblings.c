#include "common/plan/siblings.h"

static Segment *segment_like(const Plan *plan, const PlannedGroup *earlier, const Job *job) {
    const Engine *engine = function_engine(catalog_function(job->group.function));
    for (uint32_t i = 0; i < earlier->segments->len; i++) {
        Segment *segment = &g_array_index(earlier->segments, Segment, i);
        const Job other = {earlier->group, *segment, .settings = &plan->shared.shared->settings};
        if (is_long_segment(segment) && !segment->repeat && engine->has_same_inputs(&other, job)) {
            return segment;
        }
    }
    return NULL;
}

static bool share_inputs(const Plan *plan, const PlannedGroup *earlier, const PlannedGroup *planned) {
    bool any = false;
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        Segment *own = &g_array_index(planned->segments, Segment, i);
        const Job job = {planned->group, *own, .settings = &plan->shared.shared->settings};
        Segment *other = own->repeat ? NULL : segment_like(plan, earlier, &job);
        if (other) {
            own->shares_inputs = other->shares_inputs = any = true;
        }
    }
    return any;
}

static bool has_long_segment(const PlannedGroup *planned) {
    for (uint32_t i = 0; i < planned->segments->len; i++) {
        if (is_long_segment(&g_array_index(planned->segments, Segment, i))) {
            return true;
        }
    }
    return false;
}

void siblings_join(const Plan *plan, PlannedGroup *planned) {
    const Function *function = catalog_function(planned->group.function);
    if (planned->set || !function_engine(function)->has_same_inputs || !has_long_segment(planned)) {
        return;
    }
    for (uint32_t number = planned->number; number-- > 0;) {
        PlannedGroup *earlier = plan->groups->pdata[number];
        if (!functions_share_inputs(catalog_function(earlier->group.function), function)) {
            return;
        }
        const bool may_lead = earlier->first_in_cluster == earlier && !earlier->set;
        if (may_lead && earlier->group.type == planned->group.type && share_inputs(plan, earlier, planned)) {
            cluster_join(earlier, planned);
            return;
        }
    }
}
