#include "common/engines/elementwise/device_pass.h"

#include "common/opencl/link.h"
#include "common/opencl/source.h"
#include "common/support/embedded.h"

_Static_assert((int)REPORTED_WIDTHS == (int)WIDTH_COUNT, "a column for each width");
_Static_assert(GUARD_WORDS * sizeof(uint32_t) == GUARD_BYTES && (int)GUARD_WORDS <= (int)BLOCK_LANES,
               "the whole of each guard");

// Work-items screen many lanes each, so that their counts cost few atomic operations.
enum { LANES_AN_ITEM = 48, LANES_A_SUSPECT = 64, LOCAL_SIZE = 128 };

typedef enum { MAKE_INPUTS, PLANT_FAULTS, SCREEN_RESULTS, SCREEN_KERNELS } ScreenKernel;

// The calling runner's.
static _Thread_local struct {
    Group group;
    uint32_t widths;
    Program *program;
    cl_kernel kernels[SCREEN_KERNELS];
} own;

static char *screen_source(const DevicePass *pass) {
    const PortableScreen *portable = catalog_function(pass->job->group.function)->portable;
    const Subject *subject = &pass->layout.variant.subject;
    g_autoptr(GString) families = g_string_new(NULL);
    for (size_t slot = 0; slot < MIX_SLOTS; slot++) {
        const Family *family = pass->stream->slots[slot];
        g_string_append_printf(families, "case %zu: ", slot);
        if (slot + 1 == MIX_SLOTS || pass->stream->slots[slot + 1] != family) {
            g_string_append_printf(families, "MAKE_BY(%s) break; ", family->name);
        }
    }
    g_autofree char *format = g_ascii_strup(type_name(subject->type), -1);
    GString *source = g_string_new(NULL);
    append_embedded(source, portable->screen_file);
    append_embedded(source, portable->inputs_file);
    append_define(source, "FORMAT", "%s_FORMAT", format);
    append_define(source, "RESULT", "%s", type_name(type_in_role(subject->type, ROLE_UNSIGNED)));
    append_define(source, "SECOND", "%s", type_name(type_in_role(subject->argument_types[1], ROLE_UNSIGNED)));
    append_define(source, "COLUMNS", "%d", __builtin_popcount(pass->job->widths));
    append_define(source, "SCREEN", "%s", portable->lane);
    append_define(source, "SLACK", "%a", subject->slack[0]);
    append_define(source, "FREE_BITS", "%" G_GUINT64_FORMAT "UL",
                  free_bits_of(subject->outputs[0], subject->format));
    append_define(source, "FAMILIES", "%s", families->str);
    append_embedded(source, "common/kernels/device_screen.cl");
    return g_string_free(source, FALSE);
}

static bool build_screen(const DevicePass *pass) {
    static const char *const names[SCREEN_KERNELS] = {"make_inputs", "plant_faults", "screen_results"};
    if (own.program && own.widths == pass->job->widths &&
        memcmp(&own.group, &pass->job->group, sizeof own.group) == 0) {
        return own.program->built;
    }
    g_autofree char *source = screen_source(pass);
    Program *program = program_acquire(source, "", VIA_SOURCE);
    for (size_t i = 0; i < SCREEN_KERNELS; i++) {
        if (own.kernels[i]) {
            CL_CALL(clReleaseKernel, own.kernels[i]);
        }
        own.kernels[i] = program->built ? program_create_kernel(program, names[i]) : NULL;
    }
    if (own.program) {
        program_release(own.program);
    }
    own.group = pass->job->group;
    own.widths = pass->job->widths;
    own.program = program;
    return program->built;
}

static uint32_t suspect_room(const DevicePass *pass) {
    return (uint32_t)(pass->job->segment.chunk_inputs / LANES_A_SUSPECT + BLOCK_LANES);
}

static void queue_pass(const DevicePass *pass, Batch *batch) {
    const Layout *layout = &pass->layout;
    const uint32_t lanes = (uint32_t)layout->lanes;
    const uint32_t stride = (uint32_t)layout->output_strides[0];
    const uint64_t key = pass->stream->key;
    const uint64_t block = pass->first_input / BLOCK_LANES;
    const uint64_t limit = bits_of(pass->limit);
    const size_t items = (lanes / LANES_AN_ITEM + LOCAL_SIZE - 1) / LOCAL_SIZE * (size_t)LOCAL_SIZE;
    batch_reserve_output(batch, sizeof(DeviceReport) + suspect_room(pass) * sizeof(ReportedLane));
    cl_mem report = batch_device_output(batch);
    cl_mem work = batch_workspace(batch, layout->input_bytes + layout->output_bytes);
    batch_launch_kernel(batch, own.program, own.kernels[MAKE_INPUTS], work, report,
                        (Launch){lanes / BLOCK_LANES * (size_t)LOCAL_SIZE,
                                 LOCAL_SIZE,
                                 {lanes, stride, (uint32_t)key, (uint32_t)(key >> 32), (uint32_t)block,
                                  (uint32_t)(block >> 32)}});
    batch_poison(batch, work, layout->input_bytes, layout->output_bytes, pass->poison);
    FOR_EACH_WIDTH (width, pass->job->widths) {
        Launch launch = layout_launch(layout, pass->job, width);
        launch.at[FIRST_OUTPUT_NUMBER] += (uint32_t)layout->input_bytes;
        batch_launch_kernel(batch, batch_kernels(batch)->program, batch_kernel(batch, width), work, work,
                            launch);
    }
    batch_launch_kernel(
        batch, own.program, own.kernels[PLANT_FAULTS], work, report,
        (Launch){BLOCK_LANES, LOCAL_SIZE, {lanes, stride, pass->audited_lane, pass->secret, pass->reach}});
    batch_launch_kernel(batch, own.program, own.kernels[SCREEN_RESULTS], work, report,
                        (Launch){items,
                                 LOCAL_SIZE,
                                 {lanes, stride, (uint32_t)limit, (uint32_t)(limit >> 32),
                                  0x01010101U * pass->poison, suspect_room(pass), (uint32_t)pass->inputs}});
}

// The host's arithmetic is the device's, so in the audited block it must find exactly the same suspects: the
// planted results that are wrong, and whatever else there is.
static const char *audit(const DevicePass *pass, const DeviceReport *report) {
    const Subject *subject = &pass->layout.variant.subject;
    const Format format = subject->format;
    bool reported[BLOCK_LANES] = {0};
    for (const ReportedLane *lane = reported_suspects(report);
         lane < reported_suspects(report) + report->suspects; lane++) {
        if (lane->place >= pass->inputs) {
            return "it reported an input that was not there";
        }
        if (is_audited(pass, lane)) {
            reported[lane->place - pass->audited_lane] = true;
        }
    }
    ArgumentBlock block;
    stream_fill(pass->stream, (pass->first_input + pass->audited_lane) / BLOCK_LANES, &block);
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const ReportedLane *lane = &report->audited[i];
        const Arguments in = {
            {block.bits[0][i] & all_bits(format), block.bits[1][i] & all_bits(subject->argument_formats[1])}};
        if (lane->place != pass->audited_lane + i ||
            memcmp(lane->arguments, in.bits, sizeof lane->arguments) != 0) {
            return "it made other inputs than the host";
        }
        const Expected expected = expected_of(format, subject_truths(subject, BY_SCREEN, in).outputs[0],
                                              subject->slack[0], free_bits_of(subject->outputs[0], format));
        bool suspect = false;
        for (int column = 0; column < __builtin_popcount(pass->job->widths); column++) {
            const uint64_t got =
                planted_result(format, pass->secret, pass->reach, i, (uint64_t)column, lane->results[column]);
            suspect |= is_suspect(plain_error(format, expected, got), pass->limit, got,
                                  poison_of(format, pass->poison));
        }
        if (suspect != reported[i]) {
            return suspect ? "it cleared a result that it should have sent back"
                           : "it screened a result otherwise than the host";
        }
    }
    return NULL;
}

PassResult device_pass_run(DevicePass *pass, Batch *batch) {
    if (!build_screen(pass)) {
        return (PassResult){UNTRUSTWORTHY, "its kernels did not build", NULL};
    }
    const uint64_t chance = random_word(~pass->stream->key, pass->first_input + pass->poison);
    pass->audited_lane = (uint32_t)((chance >> 32) % (pass->inputs / BLOCK_LANES) * BLOCK_LANES);
    pass->secret = (uint32_t)chance;
    pass->reach = 2 * (uint32_t)fmin(pass->limit, 1 << 13) + 4;
    queue_pass(pass, batch);
    batch_fetch(batch, sizeof(DeviceReport));
    const DeviceReport *report = (const DeviceReport *)batch_wait(batch);
    if (report->screened != pass->inputs) {
        return (PassResult){UNTRUSTWORTHY, "it did not screen every input", NULL};
    }
    size_t column = 0;
    FOR_EACH_WIDTH (width, pass->job->widths) {
        pass->overrun_widths |=
            is_overrun((const uint8_t *)report->guards[column++], GUARD_BYTES, pass->poison) ? ONLY(width)
                                                                                             : 0;
    }
    if (report->suspects > suspect_room(pass)) {
        return (PassResult){TOO_MANY_SUSPECTS, NULL, NULL};
    }
    batch_fetch(batch, sizeof(DeviceReport) + report->suspects * sizeof(ReportedLane));
    report = (const DeviceReport *)batch_wait(batch);
    const char *complaint =
        report->suspects > suspect_room(pass) ? "its report changed" : audit(pass, report);
    return (PassResult){complaint ? UNTRUSTWORTHY : SCREENED, complaint, report};
}
