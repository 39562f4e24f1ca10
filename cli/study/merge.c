#include "cli/study/studies.h"
#include "report/format/study/study_report.h"
#include "report/format/words.h"
#include "report/store/sweeps.h"

/* As "2, 5-9". */
static size_t add_shards(struct prose *prose, const bool *is_listed, uint32_t shard_count)
{
    size_t count = 0;

    for (uint32_t shard = 0; shard < shard_count; shard++) {
        uint32_t last = shard;

        if (!is_listed[shard])
            continue;
        while (is_listed[last + 1])
            last++;
        prose_add(prose, "%s%u", count ? ", " : "", shard);
        if (last > shard)
            prose_add(prose, "%s%u", last == shard + 1 ? ", " : "-", last);
        count += last - shard + 1;
        shard = last;
    }
    return count;
}

static void warn_of_missing(const struct sweep *sweep, const bool *is_missing)
{
    uint32_t shard_count = sweep->design.shard_count;
    struct prose shards = {0};
    size_t count = add_shards(&shards, is_missing, shard_count);
    struct word runs =
        word_printf("%s of %s", word_count((double)(sweep->run_count - sweep->done_count)).text,
                    word_counted((double)sweep->run_count, "run").text);

    if (count > 0 && shard_count == 1)
        message_warning("%s are missing; give the sweep's command again to do them", runs.text);
    else if (count > 0)
        message_warning(
            "missing %s: %s (of 0-%u), with %s; run each with --shard I/%u, and merge again",
            count == 1 ? "shard" : "shards", shards.text, shard_count - 1, runs.text, shard_count);
    free(shards.text);
}

static void put_json(const struct merge *merge, const bool *is_missing)
{
    struct json_writer json = {.file = stdout};

    json_open_object(&json, NULL);
    json_put_integer(&json, "added", merge->added_count);
    json_put_integer(&json, "already_there", merge->present_count);
    json_open_array(&json, "missing_shards");
    for (uint32_t shard = 0; is_missing && shard < merge->sweep->design.shard_count; shard++)
        if (is_missing[shard])
            json_put_integer(&json, NULL, shard);
    json_close(&json);
    if (merge->sweep)
        sweep_put_json(&json, merge->sweep);
    json_close(&json);
}

static void print_text(const struct arguments *arguments, const struct merge *merge)
{
    struct terminal terminal = terminal_open(stdout);

    if (merge->sweep)
        sweep_print(&terminal, merge->sweep, argument_given(arguments, "--all"));
    terminal_write(&terminal, STYLE_PLAIN, "Merged %s into %s",
                   word_counted((double)merge->added_count, "run").text, database_path(arguments));
    if (merge->present_count > 0)
        terminal_write(&terminal, STYLE_PLAIN, ", which had %s more already",
                       word_count((double)merge->present_count).text);
    terminal_line(&terminal, STYLE_PLAIN, ".");
}

static bool run(const struct arguments *arguments, struct error *error)
{
    struct trade_off trade_off;
    struct merge merge;
    bool *is_missing = NULL;

    if (!trade_off_read(arguments, &trade_off, error) || !page_file_check(arguments, error) ||
        !store_merge(database_path(arguments), arguments->operands.items, arguments->operands.count,
                     database_note_wait, &merge, error))
        return false;
    if (merge.sweep) {
        message_notes(merge.sweep->provenance.notes, merge.sweep->provenance.note_count);
        sweep_conclude(merge.sweep, trade_off);
        sweep_warn_of_problems(merge.sweep);
        is_missing = sweep_missing_shards(merge.sweep);
    }
    if (argument_given(arguments, "--json"))
        put_json(&merge, is_missing);
    else if (!page_file_is_stdout(arguments))
        print_text(arguments, &merge);
    if (merge.sweep)
        warn_of_missing(merge.sweep, is_missing);
    else if (argument_given(arguments, "--html"))
        message_warning(
            "there is no sweep among these runs, and so no page; use `quotasim report --html`");

    bool is_done = !merge.sweep || sweep_write_page(arguments, merge.sweep, error);

    free(is_missing);
    sweep_destroy(merge.sweep);
    return is_done;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "bring a sweep's shards, or any saved runs, into one database",
    .details =
        "A run is never brought in twice, so this is safe to repeat. It prints the sweep's "
        "results, names the shards that are still missing, and refuses those of another study.",
    .example = "merge shard-*.db --db study.db",
    .flags = {database_flags, trade_off_flags, study_report_flags, html_flags, json_flags},
    .run = run,
};
