#include "common/elementwise/notes.h"

#include "common/elementwise/literals.h"
#include "common/model/value_text.h"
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

static void note_how_called(const Job *job, const Variant *variant, Finding *finding) {
    if (!finding || !finding->present) {
        return;
    }
    const Segment *segment = &job->segment;
    g_autoptr(GString) note = g_string_new(variant->composition);
    if (job->group.form == FORM_LITERAL) {
        Literal page[BLOCK_ROWS];
        literal_page(job, variant, page);
        const uint32_t positions = page[finding->lane % BLOCK_LANES / ROW_LANES].positions;
        finding->witness.literal_positions = positions;
        for (uint32_t k = 0; k < finding->arity; k++) {
            if (positions & ONLY(k)) {
                g_string_append_printf(note, "%s%u", note->len ? " and " : "written as a literal: argument ",
                                       k + 1);
            }
        }
    } else if (job->group.form == FORM_NARROW) {
        Literal page[BLOCK_ROWS];
        literal_page(job, variant, page);
        const Narrowing narrowing = finding->witness.narrowing =
            page[finding->lane % BLOCK_LANES / ROW_LANES].narrowing;
        g_string_append_printf(note, "the arguments are %s %d bits",
                               narrowing > 0 ? "masked to" : "sign-extended from", abs(narrowing));
    } else if (variant->padded) {
        g_string_append(note, "loaded and stored as a three-element type in memory");
    } else if (segment->work_items) {
        g_string_append_printf(note, "in a launch of %u work-item%s", segment->work_items,
                               segment->work_items > 1 ? "s" : "");
        if (segment->local_size) {
            g_string_append_printf(note, ", in groups of %u", segment->local_size);
        }
    }
    if (finding->failed) {
        explain_failure(&variant->subject, finding_arguments(finding), note);
    }
    g_strlcpy(finding->note, note->str, sizeof finding->note);
}

void add_notes(const Job *job, const Variant *variant, Tally *tally) {
    note_how_called(job, variant, &tally->worst);
    note_how_called(job, variant, &tally->only);
    for (uint32_t i = 0; tally->cells && i < tally->cells->len; i++) {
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
    for (uint32_t i = 0; tally->cells && i < tally->cells->len; i++) {
        note_whole_call(&subject, g_array_index(tally->cells, Cell, i).example);
    }
}
