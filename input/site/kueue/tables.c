/* Tables of jobs beside Kueue's configuration. Their `queue` column names a local or a cluster
 * queue, and their priorities are any numbers, or the names of priority classes.
 */
#include <string.h>

#include "input/site/kueue/importer.h"
#include "input/trace/reader/columns.h"

/* The queue that a name stands for. Local queues of several namespaces may share a name. */
struct queue_name {
    const struct site_quota *quota;
    bool is_ambiguous;
};

struct name_table {
    struct intern names;
    VEC(struct queue_name) queues;
};

struct table_scan {
    struct kueue_importer *importer;
    struct name_table locals;     /* by "name", and by "namespace/name" */
    struct name_table namespaces; /* the queues that the rows of each namespace go to */
    struct draft *names;          /* the trace's `map.quota`, as far as rows have needed it */
    struct error ambiguity;       /* about the first row that its queue's name does not settle */
    struct error unknown;         /* about the first row whose queue does not exist */
    bool has_ambiguity, has_unknown, needs_queue_column;
};

static void put_name(struct name_table *table, const char *name, const struct site_quota *quota)
{
    uint32_t id = intern_add_text(&table->names, name);

    if (id == table->queues.count)
        vec_push(&table->queues, (struct queue_name){quota, false});
    table->queues.items[id].is_ambiguous |= table->queues.items[id].quota != quota;
}

static struct queue_name find_name(const struct name_table *table, const char *name)
{
    uint32_t id = intern_find_text(&table->names, name);

    return id < table->queues.count ? table->queues.items[id] : (struct queue_name){0};
}

static void list_local_queues(struct table_scan *scan)
{
    const struct kueue_config *config = &scan->importer->config;

    for (size_t i = 0; i < config->locals.count; i++) {
        const struct local_queue *local = &config->locals.items[i];
        const struct site_quota *quota =
            kueue_quota_of(scan->importer, local->cluster_queue, false);

        if (quota) {
            put_name(&scan->locals, local->name, quota);
            put_name(&scan->locals, config->local_ids.keys.items[i].bytes, quota);
        }
    }
    for (size_t i = 0; i < config->owners.count; i++) {
        const char *name = config->owners.items[i].name;
        const struct site_quota *quota = kueue_quota_of(scan->importer, name, false);

        if (quota && !find_name(&scan->locals, name).quota)
            put_name(&scan->locals, name, quota);
    }
}

static void scan_queue(struct table_scan *scan, struct table *table, uint32_t column,
                       uint32_t namespace_column)
{
    const char *name = table->cells[column].text;
    const char *namespace =
        namespace_column == NO_COLUMN ? "" : table->cells[namespace_column].text;
    struct queue_name queue = find_name(&scan->locals, name);

    if (queue.quota && !queue.is_ambiguous && strchr(name, '/'))
        draft_text(scan->names, name, queue.quota->name);
    if (!queue.quota && !scan->has_unknown) {
        (void)error_at(&scan->unknown, table_place(table, column),
                       "no local or cluster queue with GPUs is named \"%.100s\"; correct the name, "
                       "or export that queue too",
                       name);
        scan->has_unknown = true;
    }
    if (queue.is_ambiguous) {
        char key[512];

        if (!scan->has_ambiguity)
            (void)error_at(&scan->ambiguity, table_place(table, column),
                           "local queues of several namespaces are named \"%.100s\"; write "
                           "NAMESPACE/%.100s, or the name of the cluster queue",
                           name, name);
        scan->has_ambiguity = true;
        snprintf(key, sizeof key, "%s/%s", namespace, name);
        queue = find_name(&scan->locals, key);
    }
    put_name(&scan->namespaces, namespace, queue.quota);
    scan->needs_queue_column |=
        !queue.quota || find_name(&scan->namespaces, namespace).is_ambiguous;
}

static const struct priority_class *find_class(const struct kueue_config *config, const char *name)
{
    uint32_t id = intern_find_text(&config->class_ids, name);

    return id == NO_ID ? NULL : &config->classes.items[id];
}

/* A value that is neither is reported when the trace is read. A job with no priority has 0. */
static void scan_priority(struct kueue_importer *importer, struct cell cell)
{
    const struct priority_class *class = find_class(&importer->config, cell.text);
    int64_t value = class ? class->value : 0;
    bool is_blank = !class && cell_is_blank(cell.text);

    importer->names_classes |= class != NULL;
    importer->lacks_priorities |= is_blank;
    if (class || is_blank ||
        value_whole(cell.text, INT32_MIN, INT32_MAX, &value, &(struct error){0}))
        priority_scale_add(&importer->priorities, value, 1);
}

/* Find a column, and name it in the trace's `columns` unless its heading is the key. */
static uint32_t choose_column(struct draft *trace, const struct table *table, const char *key,
                              const char *const *headings)
{
    uint32_t column = table_find(table, key);

    for (; column == NO_COLUMN && *headings; headings++)
        if ((column = table_find(table, *headings)) != NO_COLUMN)
            draft_text(draft_map(trace, "columns"), key, table->columns[column].heading);
    return column;
}

static bool scan_table(struct table_scan *scan, const char *path, struct error *error)
{
    struct draft *trace = scan->importer->import->trace;
    struct table *table = table_open(path, &(struct table_options){.wants = columns_want}, error);

    if (!table)
        return false;

    uint32_t queue = choose_column(trace, table, "quota",
                                   WORDS("queue", "queue_name", "local_queue", "cluster_queue"));
    uint32_t priority = choose_column(trace, table, "priority",
                                      WORDS("prio", "priority_class", "workload_priority_class"));
    uint32_t namespace = table_find(table, "namespace");

    choose_column(trace, table, "pool", WORDS("flavor", "resource_flavor"));
    scan->importer->names_queues |= queue != NO_COLUMN;
    while (table_next_good(table)) {
        if (queue != NO_COLUMN)
            scan_queue(scan, table, queue, namespace);
        if (priority != NO_COLUMN)
            scan_priority(scan->importer, table->cells[priority]);
    }
    table_close(table);
    return true;
}

static void write_names(const struct name_table *table, struct draft *map)
{
    for (size_t i = 0; i < table->queues.count; i++) {
        const char *name = table->names.keys.items[i].bytes;
        struct queue_name queue = table->queues.items[i];

        if (queue.quota && !queue.is_ambiguous && !strchr(name, '/') &&
            strcmp(name, queue.quota->name) != 0)
            draft_text(map, name, queue.quota->name);
    }
}

/* Where a queue's name does not settle it, the namespace may: most have just one queue. */
static bool write_map(struct table_scan *scan, struct error *error)
{
    struct draft *trace = scan->importer->import->trace;

    if (scan->has_ambiguity && scan->needs_queue_column) {
        *error = scan->has_unknown ? scan->unknown : scan->ambiguity;
        return false;
    }
    if (scan->has_ambiguity) {
        draft_value(draft_map(trace, "columns"), "quota", "namespace");
        scan->names = draft_create(trace->arena);
    }
    write_names(scan->has_ambiguity ? &scan->namespaces : &scan->locals, scan->names);
    if (scan->names->first && scan->importer->names_queues)
        draft_adopt(draft_map(trace, "map"), "quota", scan->names);
    return true;
}

bool kueue_import_tables(struct kueue_importer *importer, struct error *error)
{
    struct import *import = importer->import;
    struct table_scan scan = {.importer = importer, .names = draft_create(&import->arena)};
    bool ok = true;

    import_add_trace(import, &import->tables, NULL);
    list_local_queues(&scan);
    for (size_t i = 0; ok && i < import->tables.files.count; i++)
        ok = scan_table(&scan, import->tables.files.items[i].path, error);
    ok = ok && write_map(&scan, error);
    intern_free(&scan.locals.names);
    intern_free(&scan.namespaces.names);
    free(scan.locals.queues.items);
    free(scan.namespaces.queues.items);
    return ok;
}

void kueue_map_classes(struct kueue_importer *importer)
{
    const struct priority_scale *scale = &importer->priorities;
    struct draft *trace = importer->import->trace;

    for (size_t i = 0; importer->names_classes && i < importer->config.classes.count; i++) {
        struct priority_class class = importer->config.classes.items[i];

        draft_value(draft_map(draft_map(trace, "map"), "priority"), class.name, "%d",
                    (int)max64(MIN_PRIORITY, priority_scale_level(scale, class.value)));
    }
    if (importer->lacks_priorities)
        draft_value(trace, "priority", "%d", priority_scale_level(scale, 0));
}
