#include "input/site/slurm/export.h"

#include <stdarg.h>
#include <string.h>

static const char *id_of(struct arena *arena, enum item_kind kind, const char *name,
                         const char *account)
{
    return arena_printf(arena, "%d %s %s", kind, name, kind == ITEM_USER ? account : "");
}

struct slurm_item *description_item(struct description *all, enum item_kind kind, const char *name,
                                    const char *account)
{
    struct arena *arena = &all->export->arena;
    const char *text = id_of(arena, kind, name, account);
    uint32_t id = intern_add_text(&all->ids, text);

    if (id == all->items.count) {
        struct slurm_item item = {.kind = kind,
                                  .name = arena_string(arena, name),
                                  .account = arena_string(arena, account)};

        vec_push(&all->items, arena_copy(arena, &item, 1, sizeof item));
    }
    return all->items.items[id];
}

static struct item_option *find_option(const struct slurm_item *item, const char *key)
{
    for (size_t i = 0; item && i < item->options.count; i++)
        if (strcmp(item->options.items[i].key, key) == 0)
            return &item->options.items[i];
    return NULL;
}

void description_set(struct description *all, struct slurm_item *item, const char *key,
                     const char *cleared, const char *format, ...)
{
    struct item_option option = {.key = key, .cleared = cleared}, *old = find_option(item, key);
    va_list arguments;

    va_start(arguments, format);
    option.value = arena_vprintf(&all->export->arena, format, arguments);
    va_end(arguments);
    if (old)
        *old = option;
    else
        vec_push(&item->options, option);
}

bool description_refuse(struct description *all, const char *quota, const char *key,
                        const char *why)
{
    if (all->is_wanted)
        export_refuse_listed(all->export, quota, key, why);
    return false;
}

bool description_check_name(struct description *all, const char *name, const char *quota,
                            const char *key)
{
    if (*name && *name != '-' && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.@-")])
        return true;
    return description_refuse(all, quota, key,
                              "sacctmgr would change or split one of its names; use only small "
                              "letters, digits and _ . @ -");
}

/* The same item in another description, or NULL. */
static const struct slurm_item *counterpart(const struct description *other,
                                            const struct slurm_item *item)
{
    const char *text = id_of(&other->export->arena, item->kind, item->name, item->account);
    uint32_t id = intern_find_text(&other->ids, text);

    return id < other->items.count ? other->items.items[id] : NULL;
}

/* The options that make `old`, which may be NULL, into `item`. Free its `options`. */
static struct slurm_item changes_of(const struct slurm_item *item, const struct slurm_item *old)
{
    struct slurm_item changes = {0};

    for (size_t i = 0; i < item->options.count; i++) {
        const struct item_option *before = find_option(old, item->options.items[i].key);

        if (!before || strcmp(before->value, item->options.items[i].value) != 0)
            vec_push(&changes.options, item->options.items[i]);
    }
    for (size_t i = 0; old && i < old->options.count; i++) {
        struct item_option gone = old->options.items[i];

        if (!find_option(item, gone.key))
            vec_push(&changes.options, (struct item_option){gone.key, gone.cleared, NULL});
    }
    return changes;
}

/* The resources of one list are joined with commas. */
static void write_options(FILE *out, struct slurm_item *changes, const char *before)
{
    struct item_option *options = changes->options.items;

    for (size_t i = 0; i < changes->options.count; i++) {
        size_t length = options[i].key ? strcspn(options[i].key, "=") + 1 : 0;

        if (length > 0)
            fprintf(out, "%s%s=%s", before, options[i].key, options[i].value);
        for (size_t k = i + 1; length > 0 && k < changes->options.count; k++) {
            if (options[k].key && strncmp(options[k].key, options[i].key, length) == 0) {
                fprintf(out, ",%s=%s", options[k].key + length, options[k].value);
                options[k].key = NULL;
            }
        }
    }
    fputc('\n', out);
}

struct slurm_script {
    FILE *out;
    const struct description *base, *wanted;
    const char *cluster; /* " cluster=NAME", or "" */
};

static void write_subject(const struct slurm_script *script, const char *verb,
                          const struct slurm_item *item)
{
    static const char *const entities[] = {"qos", "account", "user"};

    fprintf(script->out, "sacctmgr -i %s %s %sname=%s", verb, entities[item->kind],
            strcmp(verb, "add") == 0 ? "" : "where ", item->name);
    if (item->kind == ITEM_USER)
        fprintf(script->out, " account=%s", item->account);
    if (item->kind != ITEM_QOS)
        fputs(script->cluster, script->out);
}

/* Every Slurm has the QOS normal, the account root, and the user root in it. */
static bool is_built_in(const struct slurm_item *item)
{
    return strcmp(item->name, item->kind == ITEM_QOS ? SLURM_DEFAULT_QOS : "root") == 0 &&
           (item->kind != ITEM_USER || strcmp(item->account, "root") == 0);
}

/* A new QOS has been added already, since one may name another. */
static void write_command(const struct slurm_script *script, const struct slurm_item *item)
{
    const struct slurm_item *old = counterpart(script->base, item);
    struct slurm_item changes = changes_of(item, old);
    bool is_new = !old && item->kind != ITEM_QOS && !is_built_in(item);

    if (is_new || changes.options.count > 0) {
        write_subject(script, is_new ? "add" : "modify", item);
        fputs(is_new ? "" : " set", script->out);
        write_options(script->out, &changes, " ");
    }
    free(changes.options.items);
}

static void write_commands(const struct slurm_script *script)
{
    struct slurm_item *const *items = script->wanted->items.items;
    size_t count = script->wanted->items.count;

    for (size_t i = 0; i < count; i++) {
        if (items[i]->kind == ITEM_QOS && !is_built_in(items[i]) &&
            !counterpart(script->base, items[i])) {
            write_subject(script, "add", items[i]);
            fputc('\n', script->out);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (items[i]->kind <= ITEM_USER)
            write_command(script, items[i]);
    for (size_t i = script->base->items.count; i-- > 0;) {
        const struct slurm_item *old = script->base->items.items[i];

        if (old->kind <= ITEM_USER && !is_built_in(old) && !counterpart(script->wanted, old)) {
            write_subject(script, "remove", old);
            fputc('\n', script->out);
        }
    }
}

static void begin_conf(const struct slurm_script *script, bool *has_begun)
{
    if (!*has_begun)
        fputs("\ncat <<'END OF SLURM.CONF'\n# Put these in slurm.conf, and restart slurmctld. Keep "
              "a partition's other options.",
              script->out);
    *has_begun = true;
}

static void write_conf(const struct slurm_script *script)
{
    bool has_begun = false;

    for (size_t i = 0; i < script->wanted->items.count; i++) {
        const struct slurm_item *item = script->wanted->items.items[i];
        struct slurm_item changes = changes_of(item, counterpart(script->base, item));

        if (item->kind >= ITEM_SETTINGS && changes.options.count > 0) {
            begin_conf(script, &has_begun);
            if (item->kind == ITEM_PARTITION)
                fprintf(script->out, "\nPartitionName=%s", item->name);
            write_options(script->out, &changes, item->kind == ITEM_PARTITION ? " " : "\n");
        }
        free(changes.options.items);
    }
    for (size_t i = 0; i < script->base->items.count; i++) {
        const struct slurm_item *old = script->base->items.items[i];

        if (old->kind == ITEM_PARTITION && !counterpart(script->wanted, old)) {
            begin_conf(script, &has_begun);
            fprintf(script->out, "\n# Remove the line of partition %s.\n", old->name);
        }
    }
    if (has_begun)
        fputs("END OF SLURM.CONF\n", script->out);
}

static void description_free(struct description *all)
{
    for (size_t i = 0; i < all->items.count; i++)
        free(all->items.items[i]->options.items);
    free(all->items.items);
    intern_free(&all->ids);
}

static bool write_script(struct export *export, struct error *error)
{
    struct description base = {.export = export, .scenario = export->base};
    struct description wanted = {.export = export, .scenario = export->wanted, .is_wanted = true};
    const struct yaml *cluster = yaml_get(export->site, "cluster");
    struct slurm_script script = {export->out, &base, &wanted, ""};

    if (cluster && cluster->kind == YAML_SCALAR) {
        if (!description_check_name(&base, cluster->text, NULL, ""))
            return error_at(error, cluster->place,
                            "cluster: this is no name that sacctmgr takes; correct it");
        script.cluster = arena_printf(&export->arena, " cluster=%s", cluster->text);
    }
    if (base.scenario) {
        slurm_describe_scheduler(&base);
        slurm_describe_accounts(&base);
    }
    slurm_describe_scheduler(&wanted);
    slurm_describe_accounts(&wanted);
    fputs("#!/bin/sh\n# From `quotasim export`. Read it first: each sacctmgr command takes effect "
          "at once.\n",
          export->out);
    write_commands(&script);
    write_conf(&script);
    description_free(&base);
    description_free(&wanted);
    return true;
}

/* clang-format off */
const struct export_target slurm_target = {
    .name = "slurm",
    .title = "Slurm",
    .paths = WORDS(
        "quotas.*.parent", "quotas.*.gpus", "quotas.*.borrow", "quotas.*.overcommit",
        "quotas.*.weight", "quotas.*.limits", "quotas.*.limits.*", "quotas.*.slurm.*",
        "quotas.*.slurm.users.*",
        "scheduler.kind", "scheduler.priority", "scheduler.priority.*", "scheduler.interval",
        "scheduler.queue_depth", "scheduler.submit_delay", "scheduler.limits_block",
        "scheduler.backfill", "scheduler.backfill.*", "scheduler.preemption",
        "scheduler.preemption.*", "scheduler.requeue_delay", "scheduler.uptime",
        "scheduler.qos", "scheduler.qos.*", "scheduler.qos.*.*",
        "scheduler.partitions", "scheduler.partitions.*", "scheduler.partitions.*.*"),
    .write = write_script,
};
/* clang-format on */
