/* Tell the user what became of a trace's rows and GPU-hours. */
#include "input/trace/steps.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/suggest.h"
#include "base/zone.h"
#include "input/trace/reader/lookup.h"

/* A warning is given if more than this share of the GPU-hours is left out. */
#define NOTABLE_LOSS 0.01

static const char *const reasons[FATE_BAD + 1] = {
    [FATE_STEP] = "steps or parts of jobs",
    [FATE_REPEAT] = "repeated by another export",
    [FATE_RERUN] = "requeued and run again",
    [FATE_NO_GPUS] = "with no GPUs",
    [FATE_UNKNOWN_SHARE] = "with only shards of GPUs",
    [FATE_NEVER_RAN] = "that never ran",
    [FATE_BEFORE_LOG] = "already running when the log began",
    [FATE_NOT_WHERE] = "not picked by \"where\"",
    [FATE_NOT_WHEN] = "outside \"from\" and \"until\"",
    [FATE_BAD] = "that cannot be read",
};

static void append_unknown_quota(const struct intern *known, const char *name, struct error *error)
{
    struct suggestion likely = {.typed = name};

    for (size_t i = 0; known && i < known->keys.count; i++)
        suggestion_offer(&likely, known->keys.items[i].bytes);
    error_append(error, " \"%.60s\"", name);
    if (likely.best)
        error_append(error, " (did you mean \"%s\"?)", likely.best);
}

static bool refuse_unknown_quotas(const struct trace_reader *reader, struct error *error)
{
    enum { ROOM_FOR_FIX = 400, MOST_WITH_HINTS = 8 };
    const struct intern *unknown = &reader->counts.unknown_quotas;
    size_t count = unknown->keys.count, listed = 0;

    (void)error_at(error, reader->counts.first_unknown_quota, "%s: the tree lacks %s",
                   reader->facts->quota_heading, count == 1 ? "the quota" : "these quotas:");
    for (; listed < count && strlen(error->text) < sizeof error->text - ROOM_FOR_FIX; listed++) {
        error_append(error, "%s", listed ? "," : "");
        append_unknown_quota(count <= MOST_WITH_HINTS ? reader->request->sink.quotas : NULL,
                             unknown->keys.items[listed].bytes, error);
    }
    if (listed < count)
        error_append(error, " and %zu more", count - listed);
    error_append(error,
                 ". Add %s to \"quotas\", send %s to a quota with map: {quota: {\"*\": NAME}}, or "
                 "pass over the column with columns: {quota: none}",
                 count == 1 ? "it" : "them", count == 1 ? "it" : "them");
    return false;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void append_hours(struct error *words, double hours)
{
    if (hours >= 100)
        error_append(words, "%.0f", hours);
    else
        error_append(words, "%.3g", hours > 0 ? fmax(hours, 0.001) : 0);
}

/* GPU-hours can be counted only if the file itself gives the jobs' sizes and durations. */
static bool knows_hours(const struct trace_reader *reader)
{
    return (reader_has(reader, JOB_GPUS) || !(reader->request->sink.defaults & SIZE_KEYS)) &&
           (reader_has(reader, JOB_DURATION) || reader_has(reader, FIELD_END));
}

static double hours_left_out(const struct row_counts *counts)
{
    double hours = 0;

    for (int fate = FATE_STEP; fate <= FATE_BAD; fate++)
        hours += counts->gpu_hours[fate];
    return hours;
}

static void append_remarks(struct error *words, const struct row_counts *counts)
{
    const struct {
        uint64_t count;
        const char *text;
    } remarks[] = {
        {counts->rows[FATE_JOINED], "joined to another row of the same job"},
        {counts->carried, "carried over from before the replay begins"},
        {counts->cancelled, "cancelled in the queue, and taken to run as long as they waited"},
        {counts->running, "still running, and ended at the file's last time"},
    };
    bool is_open = false;

    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        if (remarks[i].count > 0) {
            error_append(words, "%s%" PRIu64 " %s", is_open ? "; " : " (", remarks[i].count,
                         remarks[i].text);
            is_open = true;
        }
    }
    error_append(words, "%s", is_open ? ")" : "");
}

static void note_counts(const struct trace_reader *reader, uint64_t read)
{
    const struct row_counts *counts = &reader->counts;
    uint64_t used = counts->rows[FATE_USED] + counts->rows[FATE_JOINED];
    struct error words = {0};
    const char *joint = ": ";

    error_append(&words, "%" PRIu64 " row%s read, %" PRIu64 " used", read, plural(read), used);
    append_remarks(&words, counts);
    if (used < read)
        error_append(&words, ", %" PRIu64 " left out", read - used);
    for (int fate = FATE_STEP; fate <= FATE_BAD; fate++) {
        if (counts->rows[fate]) {
            error_append(&words, "%s%" PRIu64 " %s", joint, counts->rows[fate], reasons[fate]);
            joint = ", ";
        }
    }
    if (knows_hours(reader) && (used < read || hours_left_out(counts) > 0)) {
        error_append(&words, ". GPU-hours: ");
        append_hours(&words, counts->gpu_hours[FATE_USED]);
        error_append(&words, " used, ");
        append_hours(&words, hours_left_out(counts));
        error_append(&words, " left out");
    }
    if (used == 0 && counts->rows[FATE_NO_GPUS] && reader->format->export_hint)
        error_append(&words, ". %s", reader->format->export_hint);
    reader_note(reader, used == 0, "%s", words.text);
}

/* The setting that brings back the hours of a fate, or NULL. */
static const char *remedy(const struct row_counts *counts, int fate)
{
    if (fate == FATE_RERUN)
        return "to count them, set runs: all, unless the replay makes these evictions itself";
    if (fate == FATE_BEFORE_LOG)
        return "to replay them, set carry_over: true";
    return fate == FATE_NOT_WHEN && counts->has_uncarried
               ? "to begin with the jobs that were running or waiting, set carry_over: true"
               : NULL;
}

static void warn_of_lost_hours(const struct trace_reader *reader)
{
    const struct row_counts *counts = &reader->counts;
    double lost = hours_left_out(counts), all = lost + counts->gpu_hours[FATE_USED];
    struct error words = {0};
    const char *joint = ": ";

    if (!knows_hours(reader) || lost <= NOTABLE_LOSS * all)
        return;
    error_append(&words, "%.1f%% of the GPU-hours are left out", 100 * lost / all);
    for (int fate = FATE_STEP; fate <= FATE_BAD; fate++) {
        if (counts->gpu_hours[fate] > 0) {
            error_append(&words, "%s", joint);
            append_hours(&words, counts->gpu_hours[fate]);
            error_append(&words, " GPU-hours %s", reasons[fate]);
            if (remedy(counts, fate))
                error_append(&words, " (%s)", remedy(counts, fate));
            joint = ", ";
        }
    }
    reader_note(reader, true, "%s", words.text);
}

static void warn_of_shares(const struct trace_reader *reader)
{
    const struct gpu_shares *shares = &reader->shares;
    uint64_t unknown = reader->counts.rows[FATE_UNKNOWN_SHARE];

    if (unknown > 0)
        reader_note(reader, true,
                    "%" PRIu64 " row%s with gres/shard %s left out, with GPU-hours that are not "
                    "known; to say how many shards make one GPU, set per_gpu: {shard: COUNT}",
                    unknown, plural(unknown), unknown == 1 ? "is" : "are");
    if (shares->was_seen[SHARE_MPS] && !shares->is_given[SHARE_MPS])
        reader_note(reader, true,
                    "gres/mps is read as shares of a GPU, of which 100 make one; to confirm or "
                    "change that, set per_gpu: {mps: COUNT}");
    if (shares->was_seen[SHARE_MIG] && !shares->is_given[SHARE_MIG])
        reader_note(reader, true,
                    "a MIG instance is read as a share of a GPU that has 7 slices, so 3g.20gb is "
                    "3/7; to confirm or change that, set per_gpu: {mig: COUNT}");
}

static void warn_of_empty_host(const struct trace_reader *reader, uint64_t rows, const char *what,
                               enum job_field per_gpu)
{
    if (rows > 0)
        reader_note(reader, true,
                    "no %s given in %" PRIu64 " row%s, so those jobs ask for none; give the entry "
                    "a default `%s`",
                    what, rows, plural(rows), job_key_names[per_gpu]);
}

static void warn_of_empty_cells(const struct trace_reader *reader)
{
    const struct row_counts *counts = &reader->counts;

    if (counts->empty_gpus)
        reader_note(reader, true,
                    "the GPU cell is empty in %" PRIu64
                    " row%s, first on line %u, so each of those "
                    "jobs takes 1 GPU; fill them in, or give the entry a default `gpus`",
                    counts->empty_gpus, plural(counts->empty_gpus), counts->first_empty_gpus_line);
    if (counts->empty_submits)
        reader_note(reader, true,
                    "the submit time is empty in %" PRIu64 " row%s, so those jobs arrive at the "
                    "start; fill them in, or give the entry a default `submit`",
                    counts->empty_submits, plural(counts->empty_submits));
    if (counts->empty_quotas)
        reader_note(reader, true,
                    "the quota is empty in %" PRIu64 " row%s, so those jobs go to the root; fill "
                    "them in, or give the entry a default `quota`",
                    counts->empty_quotas, plural(counts->empty_quotas));
    warn_of_empty_host(reader, counts->empty_cpus, "CPUs are", JOB_CPUS_PER_GPU);
    warn_of_empty_host(reader, counts->empty_memories, "host memory is", JOB_MEMORY_PER_GPU);
    if (counts->unread_waits)
        reader_note(reader, true,
                    "in %" PRIu64 " row%s, \"%.60s\" is no duration, so the wait is not known; if "
                    "the column does not hold waits, set columns: {wait: none}",
                    counts->unread_waits, plural(counts->unread_waits),
                    reader->table->columns[reader->columns[FIELD_WAIT]].heading);
    if (counts->has_cut_user)
        reader_note(reader, true,
                    "a user's name is cut short, so several users may count as one; export the "
                    "jobs again with sacct -P");
}

static void note_readings(const struct trace_reader *reader)
{
    const struct row_counts *counts = &reader->counts;

    if (counts->measured > 0)
        reader_note(reader, true,
                    "%" PRIu64 " of %" PRIu64 " jobs take their utilization from %s, which is the "
                    "peak of each task and not its mean. %s",
                    counts->measured, counts->rows[FATE_USED], reader->format->reading_source,
                    counts->has_busy
                        ? "So these jobs may have been far more idle than is shown; to measure "
                          "that, give utilization: {file: READINGS}"
                        : "It is 0 for all of them; if the site does not collect it, "
                          "set columns: {utilization: none}");
}

static void warn_of_doubts(const struct trace_reader *reader)
{
    const struct row_counts *counts = &reader->counts;

    if (counts->rows[FATE_BAD])
        reader_note(reader, true, "skipped %" PRIu64 " bad row%s; the first is %.1500s",
                    counts->rows[FATE_BAD], counts->rows[FATE_BAD] == 1 ? "" : "s",
                    counts->first_bad.text);
    if (counts->mismatched * 2 > counts->ended)
        reader_note(reader, true,
                    "in %" PRIu64 " rows the duration is not the time from start to end; if its "
                    "unit is wrong, put that in its heading, or set columns: {duration: none}",
                    counts->mismatched);
    if (counts->twice_timed)
        reader_note(reader, false,
                    "in %" PRIu64 " row%s (first on line %u), a time occurs twice in %s, since the "
                    "clocks went back; it is read as the earlier of the two",
                    counts->twice_timed, plural(counts->twice_timed),
                    counts->first_twice_timed_line, zone_name(reader->request->zone));
    if (reader->has_numbers && !counts->has_no_serial && counts->rows[FATE_USED] > 1 &&
        !reader->table->columns[reader->columns[JOB_SUBMIT]].time_unit_ns)
        reader_note(reader, true,
                    "the submit times are read as seconds, but could be a spreadsheet's days; head "
                    "their column \"submit_date\" if they are, or \"submit (s)\" if not");
    if (reader->table->marked_line)
        reader_note(reader, true,
                    "line %u begins like a comment, but is read as a job; if it is one, begin it "
                    "with \"# \"",
                    reader->table->marked_line);
    if (reader->table->footer_line)
        reader_note(reader, false, "line %u is read as a total, not as a job",
                    reader->table->footer_line);
}

bool notes_give(const struct trace_reader *reader, struct error *error)
{
    const struct row_counts *counts = &reader->counts;
    uint64_t read = 0;

    for (int fate = 0; fate < FATE_COUNT; fate++)
        read += counts->rows[fate];
    if (counts->rows[FATE_UNKNOWN_QUOTA])
        return refuse_unknown_quotas(reader, error);
    if (read == 0)
        return error_at(error, table_header_place(reader->table),
                        "the header has no rows below it; export the jobs again");
    if (read == counts->rows[FATE_BAD])
        return error_input(error, "%s. No other row can be read either", counts->first_bad.text);
    note_counts(reader, read);
    note_readings(reader);
    warn_of_lost_hours(reader);
    warn_of_shares(reader);
    warn_of_empty_cells(reader);
    lookup_warn_of_lookalikes(reader, JOB_QUOTA);
    warn_of_doubts(reader);
    return true;
}
