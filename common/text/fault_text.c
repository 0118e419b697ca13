#include "common/text/fault_text.h"

#include "common/model/novelty.h"
#include "common/support/texts.h"
#include "common/text/region_text.h"

char *fault_region_text(const Fault *fault) {
    const Region reach = fault_reach(fault);
    Region seen = fault->region;
    seen.largest_lane = reach.largest_lane;
    if (reach.extents[RESULT_AXIS].least == 0 && reach.extents[RESULT_AXIS].most == UINT64_MAX) {
        seen.extents[RESULT_AXIS] = ANY_SIZE;
    }
    return region_text(&seen);
}

const char *fault_sentence(const Fault *fault) {
    const Explanation *explanation = fault_explanation(fault);
    if (explanation && *explanation->sentence) {
        return explanation->sentence;
    }
    if (exceeds_known_fault(fault)) {
        return "worse than the known fault there";
    }
    if (*fault->example->expression) {
        return kept_format("'%s' %s", fault->example->expression,
                           fault->region.rule == RULE_NO_RESULT ? "gives no result" : "is wrong");
    }
    if (fault->region.arity) {
        g_autofree char *region = fault_region_text(fault);
        return kept_format("seen %s", region);
    }
    if (*fault->example->note) {
        return kept_format("first seen at %s", fault->example->note);
    }
    return rule_terms[fault->region.rule].meaning;
}

char *entry_title(const Entry *entry) {
    return g_strdup_printf("[%s]%s%s", entry->name, *entry->link ? " " : "", entry->link);
}
