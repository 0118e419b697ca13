#include "common/engines/elementwise/notes.h"

#include "common/engines/elementwise/literals.h"
#include "common/text/value_text.h"
#include "reference/judge.h"

void explain_failure(const Subject *subject, Arguments in, GString *note) {
    const Definition *by_spec = subject->outputs[0]->by_spec_alone;
    const char *separator = note->len ? "; " : "";
    if (by_spec && !by_spec->defined(subject->format, in)) {
        g_string_append_printf(note, "%sonly the Khronos CTS demands that this signed overflow wraps",
                               separator);
    } else if (judge_bound(subject, in).force == DERIVED) {
        const Interval permitted = subject->rules.formula(in, subject->rules.embedded);
        if (is_bounded(permitted)) {
            g_string_append_printf(note, "%sthe permitted formula gives %.9g to %.9g", separator,
                                   permitted.least, permitted.most);
        }
    }
}

static void append_literals(GString *note, const Finding *finding) {
    const char *separator = "written as a literal: argument ";
    for (uint32_t k = 0; k < finding->arity; k++) {
        if (finding->witness.literal_positions & ONLY(k)) {
            g_string_append_printf(note, "%s%u", separator, k + 1);
            separator = " and ";
        }
    }
}

void note_call(const Variant *variant, Finding *finding) {
    const Witness *witness = &finding->witness;
    g_autoptr(GString) note = g_string_new(variant->composition);
    append_literals(note, finding);
    if (witness->narrowing) {
        g_string_append_printf(note, "the arguments are %s %d bits",
                               witness->narrowing > 0 ? "masked to" : "sign-extended from",
                               abs(witness->narrowing));
    } else if (witness->padded) {
        g_string_append(note, "loaded and stored as a three-element type in memory");
    } else if (witness->work_items) {
        g_string_append_printf(note, "in a launch of %u work-item%s", witness->work_items,
                               witness->work_items > 1 ? "s" : "");
        g_string_append_printf(note, witness->local_size ? ", in groups of %u" : "%.0u", witness->local_size);
    }
    if (finding->failed) {
        explain_failure(&variant->subject, finding_arguments(finding), note);
    }
    g_strlcpy(finding->note, note->str, sizeof finding->note);
}

static void note_how_called(const Job *job, const Variant *variant, Finding *finding) {
    if (!finding || !finding->present) {
        return;
    }
    Witness *witness = &finding->witness;
    if (has_pages(job->group)) {
        Literal page[BLOCK_ROWS];
        literal_page(job, variant, page);
        witness->literal_positions = page[finding->lane % BLOCK_LANES / ROW_LANES].positions;
        witness->narrowing = page[finding->lane % BLOCK_LANES / ROW_LANES].narrowing;
    }
    witness->work_items = job->segment.work_items;
    witness->local_size = job->segment.local_size;
    note_call(variant, finding);
    witness->work_items = witness->local_size = 0; // Until the shape is found to matter.
    // No search is made for a right result, but its input is shown with the way in which it was written.
    if (!finding->failed && (has_pages(job->group) || witness->composition)) {
        witness->lanes[0] = finding_arguments(finding);
        witness->lane_count = 1;
        finding->witness_is_tried = true;
    }
}

void add_notes(const Job *job, const Variant *variant, Tally *tally) {
    note_how_called(job, variant, &tally->worst);
    note_how_called(job, variant, &tally->only);
    for (uint32_t i = 0; i < array_length(tally->cells); i++) {
        note_how_called(job, variant, g_array_index(tally->cells, Cell, i).example);
    }
}

// The call is its own witness, since no lane of it can change.
static void note_whole_call(const Subject *subject, Finding *finding) {
    if (!finding || !finding->present || finding->arity == 0) {
        return;
    }
    const Arguments own = {.bits[LANE_PLACE] = finding->lane};
    const Lanes call = lanes_of_call(subject, &own);
    g_autoptr(GString) note = g_string_new(finding->note);
    g_string_append_printf(note, "%slane %u of the call on", note->len ? "; " : "", call.own);
    for (size_t k = 0; k < subject->arity; k++) {
        for (uint32_t i = 0; i < call.count; i++) {
            g_string_append_printf(note, "%s%s%s", i ? " " : " (",
                                   value_exact_text((Value){subject->type, call.all[i].bits[k]}).text,
                                   i + 1 < call.count ? "," : ")");
        }
    }
    if (call.count > 1) {
        g_strlcpy(finding->note, note->str, sizeof finding->note);
    }
    memcpy(finding->witness.lanes, call.all, finding->witness.lane_count * sizeof *call.all);
    finding->witness_is_tried = finding->witness.lane_count > 0;
    finding->beside_undefined = false;
}

void note_whole_calls(const Variant *variant, Width width, const Arguments *call_inputs, Tally *tally) {
    Subject subject = variant_subject(variant, width);
    subject.calls.inputs = call_inputs;
    note_whole_call(&subject, &tally->worst);
    note_whole_call(&subject, &tally->only);
    for (uint32_t i = 0; i < array_length(tally->cells); i++) {
        note_whole_call(&subject, g_array_index(tally->cells, Cell, i).example);
    }
}
