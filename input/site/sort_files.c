/* Which site, if any, the files of `init --from` come from, and what each of them holds. */
#include <string.h>

#include "base/parse/scan.h"
#include "base/system/path.h"
#include "base/system/sqlite_file.h"
#include "input/derive/derive.h"
#include "input/derive/survey.h"
#include "input/records/member.h"
#include "input/site/import.h"
#include "input/site/steps.h"
#include "input/trace/reader/columns.h"

enum { MOST_UNCLAIMED_RECORDS = 100 };

/* What a first look at a file shows. A set of sites has bit i for sites[i]. */
struct sighting {
    uint32_t owners, sharers;
    const char *fault; /* why it is of no use, or NULL */
    bool is_json;
};

struct sorter {
    struct import *import;
    VEC(const char *) lists; /* of all the sites, and then NULL */
    char head[SITE_HEAD_BYTES + 1];
};

static void note_claim(struct sighting *sighting, size_t site, enum claim claim)
{
    sighting->owners |= (uint32_t)(claim == CLAIM_OWN) << site;
    sighting->sharers |= (uint32_t)(claim == CLAIM_SHARED) << site;
}

/* The errors of Alibaba Cloud, Kubernetes, Run:ai and Prometheus. */
static bool is_api_error(const struct yaml *document)
{
    bool has_code = member(document, "Code") || member(document, "ErrorCode");

    if (member(document, "Success"))
        return member_is(document, "Success", "false");
    return member_is(document, "status", "error") ||
           (has_code && (member(document, "Message") || member(document, "ErrorMessage")));
}

/* The API's message may quote the request, and so its secrets. Only a code that is a word is shown.
 */
static const char *describe_api_error(struct arena *arena, const char *code)
{
    size_t length = strspn(code, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.");
    bool is_word = length > 0 && length < 60 && (!code[length] || is_space(code[length]));

    return arena_printf(arena, "it holds an error%s%.*s%s in place of an answer",
                        is_word ? " (" : "", is_word ? (int)length : 0, code, is_word ? ")" : "");
}

static bool look_at_records(struct sorter *sorter, const char *path, struct sighting *sighting,
                            struct error *error)
{
    struct record_stream *stream = records_open(path, sorter->lists.items, error);
    enum record_step step = RECORD_FAILED;
    struct file_record record;
    const char *api_error = NULL;

    for (int unclaimed = 0; stream && !sighting->owners && unclaimed < MOST_UNCLAIMED_RECORDS &&
                            (step = records_next(stream, &record, error)) == RECORD_READ;
         unclaimed += !sighting->sharers) {
        if (!record.list && is_api_error(record.node)) {
            api_error =
                describe_api_error(&sorter->import->arena, member_text(record.node, "Code"));
            continue;
        }
        for (size_t i = 0; sites[i]; i++)
            if (sites[i]->claims_record)
                note_claim(sighting, i, sites[i]->claims_record(&record));
    }
    sighting->fault = sighting->owners || sighting->sharers ? NULL : api_error;
    records_close(stream);
    return step != RECORD_FAILED;
}

static bool has_line_with_key(const char *text, const char *key)
{
    for (const char *at = text; (at = strstr(at, key)); at++)
        if (at[strlen(key)] == ':' && (at == text || strchr("\r\n {", at[-1])))
            return true;
    return false;
}

static bool read_head(const char *path, char head[SITE_HEAD_BYTES + 1], bool *is_json,
                      struct error *error)
{
    struct text_file *file = text_open(path, error);
    size_t length = 0;

    *is_json = file && text_is_json(file);
    bool is_text = file && text_read(file, head, SITE_HEAD_BYTES, &length, error);
    text_close(file);
    head[length] = '\0';
    return is_text;
}

/* An answer of Prometheus does not count, because it would be one very large record. */
static bool holds_records(const char *head, bool is_json, const char *const *lists)
{
    bool is_yaml = has_line_with_key(head, "apiVersion");

    if (is_json)
        return !strstr(head, "\"resultType\"");
    for (; *lists; lists++)
        is_yaml |= strncmp(head, *lists, strlen(*lists)) == 0 && head[strlen(*lists)] == ':';
    return is_yaml;
}

bool site_read_file(const struct site *site, const struct listed_file *file, record_taker *take,
                    void *context, struct error *error)
{
    const char *const *lists = site->lists ? site->lists : NO_WORDS;
    char head[SITE_HEAD_BYTES + 1];
    bool is_json;

    if (file->folder && !read_head(file->path, head, &is_json, error))
        return !is_json;
    return (file->folder && !holds_records(head, is_json, lists)) ||
           records_read(file->path, lists, take, context, error);
}

static void look_at_text(struct sorter *sorter, struct sighting *sighting)
{
    const char *text = skip_spaces(sorter->head), *code = strstr(text, "ErrorCode: ");

    /* A client may colour its error. */
    if (*text == '\033')
        text += strcspn(text, "m") + (strchr(text, 'm') != NULL);
    for (size_t i = 0; sites[i]; i++)
        if (sites[i]->claims_text)
            note_claim(sighting, i, sites[i]->claims_text(sorter->head));
    if (sighting->owners || sighting->sharers)
        return;
    if (!*text)
        sighting->fault = "it is empty";
    else if (strncasecmp(text, "error:", 6) == 0 || strncmp(text, "Error from ", 11) == 0)
        sighting->fault =
            describe_api_error(&sorter->import->arena, code ? strchr(code, ' ') + 1 : "");
}

static bool look_at_file(struct sorter *sorter, const struct listed_file *listed,
                         struct sighting *sighting, struct error *error)
{
    if (!read_head(listed->path, sorter->head, &sighting->is_json, error)) {
        sighting->fault = "it cannot be read as text";
        return listed->folder && !sighting->is_json;
    }
    if (holds_records(sorter->head, sighting->is_json, sorter->lists.items))
        return look_at_records(sorter, listed->path, sighting, error);
    if (!sighting->is_json)
        look_at_text(sorter, sighting);
    return true;
}

/* Does the header look enough like a trace's for the reader's error to be of use? Other files may
 * hold anything, and an error would quote them. */
static bool has_trace_headings(const char *path, const struct yaml *settings)
{
    struct table_options options = {.wants = columns_want, .context = settings};
    struct error ignored;
    struct table *table = table_open(path, &options, &ignored);
    int count = 0;

    for (uint32_t i = 0; table && i < table->column_count; i++)
        count += columns_want(settings, table->columns[i].heading);
    table_close(table);
    return count >= 2;
}

/* A bad row does not stop a file from being a trace. It is reported when the trace is read. */
static bool holds_jobs(struct import *import, const char *path, const struct yaml *settings,
                       struct error *error)
{
    struct yaml *items = arena_alloc(&import->arena, settings->count + 1, sizeof *items);
    struct yaml entry = {.key = "", .items = items, .count = settings->count + 1, .kind = YAML_MAP};
    struct trace_survey survey = {0};

    items[0] = (struct yaml){.key = "skip_bad_rows", .text = "true"};
    memcpy(items + 1, settings->items, settings->count * sizeof *items);

    bool is_trace = survey_take(&survey, path, &entry, error);
    survey_free(&survey);
    return is_trace;
}

static bool holds_readings(const char *path)
{
    struct error ignored;
    struct series_trial *trial = series_trial_open(NULL, &path, 1, &ignored);

    series_trial_destroy(trial);
    return trial != NULL;
}

static void warn_of_file(struct import *import, const char *path, const char *fault)
{
    const char *hint = import->site ? import->site->export_hint : NULL;

    account_add(&import->account, ACCOUNT_WARNING, path, "%s, so it is passed over; %s%s", fault,
                hint ? "remove it, or to export it again, " : "remove it, or export it again",
                hint ? hint : "");
}

static void sort_unclaimed(struct import *import, struct listed_file file, bool is_json,
                           const struct yaml *settings)
{
    struct error complaint;

    if (holds_jobs(import, file.path, settings, &complaint))
        vec_push(&import->tables.files, file);
    else if (holds_readings(file.path))
        vec_push(&import->readings.files, file);
    else if (!is_json && has_trace_headings(file.path, settings))
        account_add(&import->account, ACCOUNT_WARNING, NULL, "%s. The file is passed over",
                    complaint.text);
    else
        warn_of_file(import, file.path, "its content is not understood");
}

static bool choose_site(struct import *import, const struct sighting *sightings, uint32_t *chosen,
                        struct error *error)
{
    const struct listed_file *files = import->all_files.files.items;
    const char *witness = NULL;
    uint32_t sharers = 0;

    for (size_t i = 0; i < import->all_files.files.count; i++) {
        uint32_t owners = sightings[i].owners;

        sharers |= sightings[i].sharers;
        if (owners && *chosen && !(owners & *chosen))
            return error_at(error, (struct place){.file = files[i].path},
                            "this is an export of %s, and %s is one of %s; put each site's files "
                            "in a folder of their own, and import one at a time",
                            sites[__builtin_ctz(owners)]->title, witness, import->site->title);
        if (owners && !*chosen) {
            witness = files[i].path;
            *chosen = owners & -owners;
            import->site = sites[__builtin_ctz(owners)];
        }
    }
    if (!*chosen && sharers) {
        *chosen = sharers & -sharers;
        import->site = sites[__builtin_ctz(sharers)];
    }
    return true;
}

static bool sort_sighted(struct import *import, const struct sighting *sightings,
                         struct error *error)
{
    const struct import_request *request = import->request;
    const struct yaml *settings =
        trace_settings_read(request->settings, request->setting_count, &import->arena, error);
    size_t count = import->all_files.files.count;
    uint32_t chosen = 0;

    if (!settings || !choose_site(import, sightings, &chosen, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct listed_file file = import->all_files.files.items[i];
        bool is_alone = count == 1 && !file.folder;

        if ((sightings[i].owners | sightings[i].sharers) & chosen)
            vec_push(&import->files.files, file);
        else if (sightings[i].fault && is_alone)
            return error_at(error, (struct place){.file = file.path}, "%s; export it again",
                            sightings[i].fault);
        else if (sightings[i].fault)
            warn_of_file(import, file.path, sightings[i].fault);
        else if (is_alone) /* the reader of traces says what is wrong with it */
            vec_push(&import->tables.files, file);
        else
            sort_unclaimed(import, file, sightings[i].is_json, settings);
    }
    return true;
}

static bool is_scenario(const char *path)
{
    struct source *source = source_open(path, &(struct error){0});

    source_close(source);
    return source != NULL;
}

/* A later copy of an object replaces an earlier one. So a file that is named after its folder is
 * read where it is named. */
static void move_to_end(struct file_list *list, const char *path)
{
    struct listed_file *files = list->files.items;

    for (size_t i = 0; i + 1 < list->files.count; i++) {
        struct listed_file file = files[i];

        if (!path_is_same_file(file.path, path))
            continue;
        memmove(&files[i], &files[i + 1], (list->files.count - i - 1) * sizeof file);
        files[list->files.count - 1] = file;
        return;
    }
}

/* An earlier scenario, which is about to be replaced, and the saved runs may lie among the exports.
 */
static bool list_files(struct import *import, struct error *error)
{
    const struct import_request *request = import->request;
    struct file_list *list = &import->all_files;
    size_t kept = 0;

    for (size_t i = 0; i < request->path_count; i++) {
        size_t before = list->files.count;

        if (!file_list_add(list, request->paths[i], error))
            return false;
        if (list->files.count == before)
            move_to_end(list, request->paths[i]);
    }
    for (size_t i = 0; i < list->files.count; i++) {
        struct listed_file file = list->files.items[i];
        bool is_output = path_is_same_file(file.path, request->scenario_path);

        if (is_output && !is_scenario(file.path))
            return error_input(
                error, "%s is one of the exports; name another file for the scenario", file.path);
        if (!is_output && !(file.folder && sqlite_file_is_any(file.path)))
            list->files.items[kept++] = file;
    }
    list->files.count = kept;
    return true;
}

bool import_sort_files(struct import *import, struct error *error)
{
    if (!list_files(import, error))
        return false;

    const struct file_list *list = &import->all_files;
    struct sighting *sightings = arena_alloc(&import->arena, list->files.count, sizeof *sightings);
    struct sorter sorter = {.import = import};
    bool ok = true;

    vec_push(&sorter.lists, "jobs"); /* of sacct's JSON */
    for (const struct site *const *site = sites; *site; site++)
        for (const char *const *name = (*site)->lists; name && *name; name++)
            vec_push(&sorter.lists, *name);
    vec_push(&sorter.lists, NULL);
    for (size_t i = 0; ok && i < list->files.count; i++) {
        if (!path_is_pipe(list->files.items[i].path))
            ok = look_at_file(&sorter, &list->files.items[i], &sightings[i], error);
        else if (list->files.count > 1)
            ok =
                error_input(error, "%s must be read twice, and a pipe cannot be; save it as a file",
                            list->files.items[i].path);
    }
    free((void *)sorter.lists.items);
    return ok && sort_sighted(import, sightings, error);
}
