#include "common/model/expectation.h"

const char *const level_names[LEVEL_COUNT] = {"quick", "standard", "full", "smoke"};
const char *const halt_names[HALT_COUNT] = {"", "skip", "not_run", "build_error", "timeout", "crash"};

Halt halt_of_event(EventKind kind) {
    static const Halt halts[EVENT_KINDS] = {
        [EVENT_CRASH] = HALT_CRASH, [EVENT_HANG] = HALT_TIMEOUT, [EVENT_BUILD_ERROR] = HALT_BUILD_ERROR};
    return halts[kind];
}

bool scope_concerns(const Scope *scope, const Region *region) {
    return (scope->rules & ONLY(region->rule)) &&
           (!scope->expression || scope->expression == region->expression);
}

bool scope_holds(const Scope *scope, const Region *region) {
    return scope_concerns(scope, region) && (!scope->has_region || region_holds(&scope->region, region));
}

Expectation *expectation_new(void) {
    const Expectation empty = {g_ptr_array_new(), g_ptr_array_new(),
                               g_array_new(FALSE, FALSE, sizeof(Scope))};
    return g_memdup2(&empty, sizeof empty);
}

void expectation_free(void *expectation) {
    Expectation *own = expectation;
    g_ptr_array_unref(own->entries);
    g_ptr_array_unref(own->due);
    g_array_unref(own->scopes);
    g_free(own);
}

bool expectation_skips(const Expectation *expectation) {
    if (!expectation) {
        return false;
    }
    for (uint32_t i = 0; i < expectation->entries->len; i++) {
        const Entry *entry = expectation->entries->pdata[i];
        if (entry->skips) {
            return true;
        }
    }
    return false;
}

bool expectation_names(const Expectation *expectation, const char *name, uint32_t rules, uint32_t halts) {
    if (!expectation) {
        return false;
    }
    for (uint32_t i = 0; i < expectation->scopes->len; i++) {
        const Scope *scope = &g_array_index(expectation->scopes, Scope, i);
        if ((scope->rules & rules) && g_str_equal(scope->entry->name, name)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < expectation->entries->len; i++) {
        const Entry *entry = expectation->entries->pdata[i];
        if ((entry->halts & halts) && g_str_equal(entry->name, name)) {
            return true;
        }
    }
    return false;
}

const Entry *expectation_entry_for_halt(const Expectation *expectation, Halt halt) {
    if (!expectation) {
        return NULL;
    }
    const Entry *found = NULL;
    for (uint32_t i = 0; i < expectation->entries->len; i++) {
        const Entry *entry = expectation->entries->pdata[i];
        if ((entry->halts & ONLY(halt)) && (!found || !entry_is_exact(entry))) {
            found = entry;
        }
    }
    return found;
}

bool expectation_permits_halt(const Expectation *expectation, Halt halt) {
    return expectation_entry_for_halt(expectation, halt) != NULL;
}
