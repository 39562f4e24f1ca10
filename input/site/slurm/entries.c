#include "input/site/slurm/entries.h"

#include <string.h>
#include <strings.h>

#include "base/parse/scan.h"
#include "base/parse/text.h"

#define MOST_FILE_BYTES ((size_t)1 << 30)

/* The most trusted comes first. */
enum file_kind {
    FILE_SHOWN_CONFIG,
    FILE_SHOWN_RECORDS,
    FILE_CONF,
    FILE_DUMP,
    FILE_TABLE_WITH_PARENTS,
    FILE_TABLE,
    FILE_GRES_CONF,
    FILE_OTHER,
};

/* Does a line begin with one of these, after any spaces? */
static bool has_line(const char *text, const char *const *beginnings)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line = skip_spaces(line);
        for (const char *const *word = beginnings; *word; word++)
            if (strncasecmp(line, *word, strlen(*word)) == 0)
                return true;
    }
    return false;
}

/* Does a word outside the comments begin with one of these? */
static bool has_word(const char *text, const char *const *beginnings)
{
    for (const char *at = text; *(at = skip_spaces(at));
         at += strcspn(at, *at == '#' ? "\n" : "# \t\n"))
        for (const char *const *word = beginnings; *word; word++)
            if (strncasecmp(at, *word, strlen(*word)) == 0)
                return true;
    return false;
}

static bool has_heading(const char *line, const char *const *headings)
{
    const char *end = strchrnul(line, '\n');

    for (const char *at = line; at < end; at++) {
        size_t length = strcspn(at, "|,;\t\" \n");

        for (const char *const *heading = headings; *heading; heading++)
            if (length == strlen(*heading) && strncasecmp(at, *heading, length) == 0)
                return true;
        at += length;
    }
    return false;
}

static enum file_kind kind_of_header(const char *line)
{
    const char *left_heading = strstr(line, "Account          ");

    if (has_heading(line, WORDS("Name")) &&
        has_heading(line, WORDS("Preempt", "UsageFactor", "GraceTime", "MaxTRESPU")))
        return FILE_TABLE;
    if (!has_heading(line, WORDS("Account")) || !has_heading(line, WORDS("User")) ||
        !has_heading(line, WORDS("Share", "GrpTRES")))
        return FILE_OTHER;
    /* `show assoc tree` indents the accounts, and so puts their heading at the left. */
    return has_heading(line, WORDS("Par", "ParentName")) ||
                   (left_heading && left_heading < strchrnul(line, '\n'))
               ? FILE_TABLE_WITH_PARENTS
               : FILE_TABLE;
}

/* A title or the command may stand above the header. A table of jobs can have the same headings as
 * one of sacctmgr's, but it has others too.
 */
static enum file_kind kind_of_table(const char *text)
{
    enum { MOST_LINES_ABOVE = 10 };
    enum file_kind kind = FILE_OTHER;

    for (int above = 0; kind == FILE_OTHER && above <= MOST_LINES_ABOVE; above++) {
        if (has_heading(text, WORDS("JobID", "JobIDRaw", "gpus", "submit", "duration", "start")))
            return FILE_OTHER;
        kind = kind_of_header(text);
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return kind;
}

static enum file_kind kind_of(const char *text)
{
    bool has_records = has_line(text, WORDS("NodeName=", "PartitionName="));

    if (has_line(text, WORDS("Configuration data as of")))
        return FILE_SHOWN_CONFIG;
    if (has_records && has_word(text, WORDS("CPUTot=", "TotalNodes=")))
        return FILE_SHOWN_RECORDS;
    if (has_line(text, WORDS("Name=gpu", "AutoDetect=")) ||
        (has_records && has_word(text, WORDS("Name=", "AutoDetect="))))
        return FILE_GRES_CONF;
    if (has_records ||
        has_line(text, WORDS("ClusterName=", "SlurmctldHost=", "ControlMachine=", "SchedulerType=",
                             "SchedulerParameters=", "PriorityType=", "PreemptType=")))
        return FILE_CONF;
    if (has_line(text, WORDS("Cluster - ", "Parent - ", "QOS - ")))
        return FILE_DUMP;
    return kind_of_table(text);
}

/* Make every line end a line feed. A text that was copied from a web page has no-break spaces, and
 * they become plain ones.
 */
static char *make_plain(char *text)
{
    char *end = text;

    for (const char *at = text; *at; at++) {
        if (strncmp(at, "\u00a0", strlen("\u00a0")) == 0) {
            *end++ = ' ';
            at++;
        } else if (*at != '\r') {
            *end++ = *at;
        } else if (at[1] != '\n') {
            *end++ = '\n';
        }
    }
    *end = '\0';
    return text;
}

/* The first lines decide both the claim and the kind. */
static enum file_kind kind_of_head(const char *text)
{
    char head[SITE_HEAD_BYTES + 1];

    *(char *)mempcpy(head, text, strnlen(text, SITE_HEAD_BYTES)) = '\0';
    return kind_of(make_plain(head));
}

enum claim slurm_claims_text(const char *head)
{
    return kind_of_head(head) == FILE_OTHER ? CLAIM_NONE : CLAIM_OWN;
}

char *slurm_next_line(struct slurm_reading *reading)
{
    char *line = reading->text, *end = strchrnul(line, '\n');

    if (!*line)
        return NULL;
    reading->text = end + (*end == '\n');
    reading->place.line++;
    *end = '\0';
    return line;
}

char *slurm_trim(char *text)
{
    size_t length = strlen(text = (char *)skip_spaces(text));

    while (length > 0 && is_space(text[length - 1]))
        length--;
    if (length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0]) {
        text++;
        length -= 2;
    }
    text[length] = '\0';
    return text;
}

struct slurm_entry *slurm_add_entry(struct slurm_reading *reading, enum slurm_list list,
                                    const char *name)
{
    struct slurm_entries *entries = &reading->files->lists[list];

    if (list == LIST_SETTINGS && entries->count > 0)
        return entries->items[0];

    struct slurm_entry *entry = arena_alloc(&reading->files->arena, 1, sizeof *entry);
    *entry = (struct slurm_entry){.name = name, .place = reading->place};
    vec_push(entries, entry);
    return entry;
}

void slurm_add_field(struct slurm_reading *reading, struct slurm_entry *entry, const char *key,
                     const char *value)
{
    if (*value && strcmp(value, "(null)") != 0 && strcmp(value, "N/A") != 0)
        vec_push(&entry->fields, (struct slurm_field){key, value, reading->place, false});
}

struct slurm_field *slurm_entry_find(const struct slurm_entry *entry, const char *key)
{
    for (size_t i = 0; entry && i < entry->fields.count; i++)
        if (strcasecmp(entry->fields.items[i].key, key) == 0)
            return &entry->fields.items[i];
    return NULL;
}

static bool read_file(struct slurm_reading *reading, enum file_kind kind, struct error *error)
{
    switch (kind) {
    case FILE_SHOWN_CONFIG:
        return slurm_read_shown_config(reading, error);
    case FILE_SHOWN_RECORDS:
        return slurm_read_shown_records(reading, error);
    case FILE_CONF:
        return slurm_read_conf(reading, error);
    case FILE_DUMP:
        return slurm_read_dump(reading, error);
    case FILE_GRES_CONF:
        account_add(reading->account, ACCOUNT_LEFT_OUT, reading->place.file,
                    "gres.conf is not needed, since each node's Gres gives its GPUs");
        return true;
    default:
        return slurm_read_table(reading, error);
    }
}

bool slurm_files_read(struct slurm_files *files, const struct file_list *paths,
                      struct account *account, struct error *error)
{
    size_t count = paths->files.count;
    char **texts = arena_alloc(&files->arena, count, sizeof *texts);
    enum file_kind *kinds = arena_alloc(&files->arena, count, sizeof *kinds);

    for (size_t i = 0, length = 0; i < count; i++) {
        char *text = text_load(paths->files.items[i].path, MOST_FILE_BYTES, &length, error);

        if (!text)
            return false;
        texts[i] = make_plain(arena_text(&files->arena, text, length));
        kinds[i] = kind_of_head(text);
        free(text);
    }
    for (enum file_kind kind = 0; kind < FILE_OTHER; kind++) {
        for (size_t i = 0; i < count; i++) {
            struct slurm_reading reading = {files, account, texts[i],
                                            .place.file = paths->files.items[i].path};

            if (kinds[i] == kind && !read_file(&reading, kind, error))
                return false;
        }
    }
    return true;
}

void slurm_files_free(struct slurm_files *files)
{
    for (struct slurm_entries *list = files->lists; list < files->lists + LIST_COUNT; list++) {
        for (size_t i = 0; i < list->count; i++)
            free(list->items[i]->fields.items);
        free(list->items);
    }
    arena_free(&files->arena);
}
