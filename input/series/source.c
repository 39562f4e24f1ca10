#include "input/series/source.h"

#include <string.h>

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

const char *source_label(const struct series_source *source, const char *name)
{
    for (const char *at = source->labels; *at; at = after(after(at)))
        if (strcmp(at, name) == 0)
            return after(at);
    return "";
}

const char *source_label_with(const struct series_source *source, const char *value)
{
    for (const char *at = source->labels; *at; at = after(after(at)))
        if (strcmp(after(at), value) == 0)
            return at;
    return NULL;
}

static bool ends_in_word(const char *name, const char *word)
{
    for (; *name; name++)
        if (value_is_word(name, word))
            return true;
    return false;
}

enum label_kind label_kind_of(const char *name)
{
    static const char *const of_jobs[] = {"job",         "job_id",        "job_name",  "workload",
                                          "workload_id", "workload_name", "job_id_raw"};

    if (ends_in_word(name, "pod") || ends_in_word(name, "pod_name"))
        return LABEL_POD;
    for (size_t i = 0; i < COUNT_OF(of_jobs); i++)
        if (ends_in_word(name, of_jobs[i]))
            return LABEL_JOB;
    return LABEL_OTHER;
}
