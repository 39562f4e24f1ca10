#include "input/field.h"
#include "input/site/site.h"
#include "input/source.h"

extern const struct site pai_site;
extern const struct site slurm_site;
extern const struct site kai_site;
extern const struct site runai_site;
extern const struct site kueue_site;

const struct site *const sites[] = {
    &pai_site, &slurm_site, &kai_site, &runai_site, &kueue_site, NULL,
};

/* NULL if no site has the name. */
static const struct site *site_find(const char *name)
{
    const struct site *const *site = sites;

    while (*site && !value_is_word(name, (*site)->name))
        site++;
    return *site;
}

const struct site *site_of_source(const struct source *source)
{
    const struct yaml *kind = yaml_get(yaml_get(source_base_tree(source), "site"), "kind");

    return kind && kind->kind == YAML_SCALAR ? site_find(kind->text) : NULL;
}

job_history_reader *site_format_find(const struct yaml *format)
{
    const struct site *site =
        format && format->kind == YAML_SCALAR ? site_find(format->text) : NULL;

    return site ? site->read_jobs : NULL;
}

const char *site_format_name(size_t index)
{
    for (const struct site *const *site = sites; *site; site++)
        if ((*site)->read_jobs && index-- == 0)
            return (*site)->name;
    return NULL;
}

/* NULL on failure. */
static const struct site *read_site(const struct yaml *node, bool needs_readings,
                                    struct error *error)
{
    VEC(const char *) names = {0};
    int index = 0;

    for (const struct site *const *site = sites; *site; site++)
        if (!needs_readings || (*site)->read_readings)
            vec_push(&names, (*site)->name);

    const struct site *site =
        field_keyword(node, names.items, names.count, &index, error) && names.items
            ? site_find(names.items[index])
            : NULL;
    free((void *)names.items);
    return site;
}

site_readings_reader *site_readings_find(const struct yaml *format, struct error *error)
{
    const struct site *site = read_site(format, true, error);

    return site ? site->read_readings : NULL;
}

bool site_check_key(const struct yaml *map, struct error *error)
{
    return yaml_is_null(map) ||
           (field_map(map, error) && field_required(map, "kind", "pai", error) &&
            read_site(yaml_get(map, "kind"), false, error));
}
