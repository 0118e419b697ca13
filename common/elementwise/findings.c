#include "common/elementwise/findings.h"

#include "common/catalog/terms.h"
#include "common/elementwise/literals.h"
#include "common/support/value_text.h"

static void note_how_called(const Job *job, const Variant *variant, Arguments in, Finding *finding) {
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
        explain_failure(&variant->subject, in, note);
    }
    g_strlcpy(finding->note, note->str, sizeof finding->note);
}

Finding describe_call(const Job *job, const Variant *variant, Width width, uint64_t lane, Call call) {
    const Subject *subject = &variant->subject;
    Finding finding = job_finding(job, lane);
    finding.failed = call.verdict.outcome == JUDGED_FAIL;
    finding.rule = call.verdict.rule;
    finding.arity = (uint32_t)subject->arity;
    finding.output_count = (uint32_t)subject->output_count;
    for (size_t k = 0; k < subject->arity; k++) {
        finding.arguments[k] = (Value){subject->argument_types[k], call.in.bits[k]};
    }
    for (size_t k = 0; k < subject->output_count; k++) {
        // Undoes what the kernel did to a vector's true.
        const uint64_t factor = subject->outputs[k]->result == ROLE_BOOLEAN && width != V1 ? UINT64_MAX : 1;
        const uint64_t mask = all_bits(subject->output_formats[k]);
        finding.got[k] = (Value){subject->output_types[k], (call.got[k] * factor) & mask};
        finding.want[k] =
            (Value){subject->output_types[k], (judge_wanted(subject, call.exact, k) * factor) & mask};
    }
    if (is_real(subject->output_formats[0])) {
        finding.error = call.verdict.most_error;
        g_strlcpy(finding.exact, truth_text(call.exact->outputs[0]).text, sizeof finding.exact);
        g_autofree char *budget = bound_text(judge_bound(subject, call.in));
        g_strlcpy(finding.budget, budget, sizeof finding.budget);
    }
    finding.witness.composition = variant->composition_number;
    finding.witness.padded = variant->padded;
    // The one input of --at is alone already, even as a literal.
    finding.fails_alone = job->segment.kind == INPUTS_LISTED && job->segment.inputs == 1;
    note_how_called(job, variant, call.in, &finding);
    return finding;
}

// Bands of magnitude, negative values first.
LANE size_t band_of(Format format, uint64_t bits) {
    static const double edges[PLANE_SIDE / 2 - 1] = {0x1p-64, 0x1p-8, 0.5, 1, 2, 0x1p8, 0x1p64};
    const double value = is_real(format) ? decode_real(format, bits) : (double)decode_integer(format, bits);
    size_t band = 0;
    UNROLLED for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        band += bits_of(magnitude(value)) >= bits_of(edges[i]);
    }
    return signbit(value) ? PLANE_SIDE / 2 - 1 - band : PLANE_SIDE / 2 + band;
}

void chart_error(Tally *tallies, uint32_t widths, const Subject *subject, const Arguments *in, double error,
                 bool sampled) {
    const int64_t bucket =
        error > 0.5 ? clamp_integer(exponent_of(double_of(bits_of(error) - 1)) + 2, 0, HISTOGRAM_BUCKETS - 1)
                    : 0;
    const Format format = subject->argument_formats[0];
    // A function of one argument has the top of that argument's significand as its second axis.
    const size_t row = subject->arity > 1 ? band_of(subject->argument_formats[1], in->bits[1])
                                          : (in->bits[0] >> MAX(format.precision - 5, 0)) % PLANE_SIDE;
    const size_t column = band_of(format, in->bits[0]);
    FOR_EACH_WIDTH (width, widths) {
        uint8_t *cell = &tallies[width].plane[row][column];
        *cell = MAX(*cell, (uint8_t)(bucket + 1));
        tallies[width].histogram[bucket] += sampled;
    }
}

char *arguments_text(const Subject *subject, Arguments in) {
    GString *text = g_string_new(NULL);
    for (size_t k = 0; k < subject->arity; k++) {
        g_string_append_printf(text, "%s%s", k ? "," : "",
                               value_exact_text((Value){subject->argument_types[k], in.bits[k]}).text);
    }
    return g_string_free(text, FALSE);
}
