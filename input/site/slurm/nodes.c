/* Nodes become pools: one for each type of GPU, with its nodes in Slurm's order. */
#include <inttypes.h>
#include <string.h>

#include "base/parse/scan.h"
#include "input/site/slurm/hostlist.h"
#include "input/site/slurm/importer.h"

struct node_line {
    struct slurm_importer *importer;
    struct slurm_node node;
    const char *type;        /* of its GPUs */
    struct intern resources; /* of all the lines, for a site that has no GPUs */
};

/* One item of a Gres: name[:type][:no_consume][:count], perhaps followed by (S:0-1). */
static void read_gres_item(struct node_line *line, const struct slurm_field *field, char *item)
{
    struct slurm_importer *importer = line->importer;
    const char *name = strsep(&item, ":"), *type = NULL;
    int64_t count = 1;

    intern_add_text(&line->resources, name);
    if (!resource_is_accelerator(name, importer->import->request->gpu_resource)) {
        account_add(importer->account, ACCOUNT_LEFT_OUT, line->node.entry->name,
                    "the generic resource %.40s", name);
        return;
    }
    for (const char *part; (part = strsep(&item, ":"));) {
        if (!item && *part && !part[count_digits(part)])
            count = slurm_whole(importer, &(struct slurm_field){"Gres", part, field->place, true});
        else if (strcmp(part, "no_consume") != 0 && *part)
            type = part;
    }
    if (count <= 0)
        return;
    if (line->type)
        account_add(importer->account, ACCOUNT_APPROXIMATED, line->node.entry->name,
                    "a node with several types of GPU has them all in the pool of its first type");
    else
        line->type = type ? type : name;
    line->node.gpus += count;
    if (line->node.gpus > MAX_NODE_GPUS)
        slurm_refuse(importer, field, "what one node can have; correct it");
}

static void read_gres(struct node_line *line, const struct slurm_field *field)
{
    char *rest = arena_string(&line->importer->files.arena, field->value), *end = rest;
    bool is_in_brackets = false;

    for (const char *at = field->value; *at; at++) {
        is_in_brackets |= *at == '(';
        if (!is_in_brackets)
            *end++ = *at;
        is_in_brackets &= *at != ')';
    }
    *end = '\0';
    for (char *item; (item = strsep(&rest, ","));)
        read_gres_item(line, field, item);
}

static int64_t read_cpus(struct slurm_importer *importer, struct slurm_entry *entry)
{
    const char *const *const layout[] = {WORDS("Boards"), WORDS("Sockets", "SocketsPerBoard"),
                                         WORDS("CoresPerSocket"), WORDS("ThreadsPerCore")};
    int64_t cpus =
        slurm_whole(importer, slurm_field(entry, WORDS("CPUEfctv", "CPUTot", "CPUs", "Procs")));
    int64_t product = NOT_SET;

    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        int64_t factor = slurm_whole(importer, slurm_field(entry, layout[i]));

        if (factor > 0 && (i > 0 || !slurm_entry_find(entry, "Sockets")))
            product = min64(max64(product, 1) * factor, UINT16_MAX);
    }
    return cpus > 0 ? cpus : product;
}

static void add_node(void *context, const char *name)
{
    struct node_line *line = context;
    struct slurm_importer *importer = line->importer;
    struct slurm_node node = line->node;

    if (importer->nodes.count > MAX_NODES ||
        intern_add_text(&importer->node_names, name) < importer->nodes.count)
        return;
    if (line->type) {
        node.pool = intern_add_text(&importer->pool_names, line->type);
        if (node.pool == importer->pools.count)
            vec_push(&importer->pools, (struct slurm_pool){.name = line->type});
        node.number = importer->pools.items[node.pool].node_count++;
        importer->pools.items[node.pool].gpus += node.gpus;
        importer->counts_cpus &= node.cpus > 0;
        importer->counts_memory &= node.memory_mib > 1;
    } else {
        account_add(importer->account, ACCOUNT_LEFT_OUT, name, "nodes that have no GPUs");
    }
    vec_push(&importer->nodes, node);
}

static void read_line(struct node_line *line, struct slurm_entry *entry)
{
    struct slurm_importer *importer = line->importer;
    const struct slurm_field *gres = slurm_field(entry, WORDS("Gres"));
    const struct slurm_field *state = slurm_field(entry, WORDS("State"));
    int64_t kept_mib = slurm_whole(importer, slurm_field(entry, WORDS("MemSpecLimit")));

    if (state && strcasestr(state->value, "FUTURE"))
        return;
    line->type = NULL;
    line->node = (struct slurm_node){
        .entry = entry,
        .pool = NO_ID,
        .cpus = read_cpus(importer, entry),
        .memory_mib =
            slurm_whole(importer, slurm_field(entry, WORDS("RealMemory"))) - max64(kept_mib, 0)};
    if (gres)
        read_gres(line, gres);
    if (line->type && state &&
        (strcasestr(state->value, "DOWN") || strcasestr(state->value, "DRAIN")))
        account_add(importer->account, ACCOUNT_APPROXIMATED, entry->name,
                    "nodes that are down or drained count as up; `events` can take them out");
    if (line->type && slurm_whole(importer, slurm_field(entry, WORDS("Weight"))) > 1)
        account_add(importer->account, ACCOUNT_LEFT_OUT, entry->name, "the Weight of nodes");
    if (!hostlist_expand(entry->name, add_node, line) || importer->nodes.count > MAX_NODES)
        slurm_refuse(importer, &(struct slurm_field){"NodeName", entry->name, entry->place, true},
                     "a list such as gpu[01-16] of up to a million nodes; correct it");
}

/* The nodes from `first` up to the one whose number is `end`. */
static struct node_group group_of(const struct slurm_importer *importer,
                                  const struct slurm_node *first, uint32_t end)
{
    return (struct node_group){end - first->number,
                               first->gpus,
                               {importer->counts_cpus ? first->cpus * CPU_MICROCPUS : 0,
                                importer->counts_memory ? first->memory_mib << 20 : 0}};
}

static bool are_alike(const struct slurm_importer *importer, const struct slurm_node *a,
                      const struct slurm_node *b)
{
    return a->gpus == b->gpus && (!importer->counts_cpus || a->cpus == b->cpus) &&
           (!importer->counts_memory || a->memory_mib == b->memory_mib);
}

static void write_pool(const struct slurm_importer *importer, uint32_t id)
{
    struct draft *pool = draft_row(importer->import->scenario, "pools");
    const struct slurm_node *first = NULL; /* of the current group of equal nodes */
    uint32_t count = importer->pools.items[id].node_count;

    draft_text(pool, "name", importer->pools.items[id].name);
    for (size_t i = 0; i < importer->nodes.count; i++) {
        const struct slurm_node *node = &importer->nodes.items[i];

        if (node->pool != id || (first && are_alike(importer, first, node)))
            continue;
        if (first)
            import_write_nodes(pool, group_of(importer, first, node->number), false);
        first = node;
    }
    if (first)
        import_write_nodes(pool, group_of(importer, first, count), first->number == 0);
}

static bool size_from_history(struct slurm_importer *importer)
{
    int64_t gpus = divide_up(importer->history.cluster.peak_mgpus, GPU_MGPUS);
    struct draft *pool = draft_row(importer->import->scenario, "pools");

    if (gpus == 0)
        return error_at(importer->error, import_place(importer->import),
                        "no file describes the nodes, so the cluster has no size; add slurm.conf, "
                        "or the output of `scontrol show nodes`");
    importer->counts_cpus = importer->counts_memory = false;
    vec_push(&importer->pools, (struct slurm_pool){.name = "gpu", .gpus = gpus});
    draft_text(pool, "name", "gpu");
    draft_whole(pool, "gpus", gpus);
    account_add(importer->account, ACCOUNT_WARNING, NULL,
                "no file describes the nodes, so the cluster is a flat pool of the %" PRId64
                " GPUs that the jobs held at their peak. Add the output of `scontrol show nodes`",
                gpus);
    return true;
}

static void account_for_nodes(const struct slurm_importer *importer)
{
    account_add(importer->account, ACCOUNT_EXACT, NULL, "the nodes, with their GPUs%s%s",
                importer->counts_cpus ? (importer->counts_memory ? ", CPUs" : " and CPUs") : "",
                importer->counts_memory ? " and memory" : "");
    if (importer->pools.count > 1)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "each type of GPU is a pool, and a job runs in one pool. A job that asked for "
                    "no type tries the pools of its partition in order");
}

bool slurm_import_nodes(struct slurm_importer *importer)
{
    const struct slurm_entries *lines = &importer->files.lists[LIST_NODES];
    const char *consumed = slurm_text(importer, importer->settings, "SelectTypeParameters");
    struct node_line line = {.importer = importer};

    if (lines->count == 0)
        return size_from_history(importer);
    importer->counts_cpus = true;
    importer->counts_memory = !*consumed || strcasestr(consumed, "MEMORY");
    for (size_t i = 0; i < lines->count && !importer->has_failed; i++)
        read_line(&line, lines->items[i]);

    bool ok = !importer->has_failed &&
              (importer->pools.count > 0 ||
               import_refuse_no_accelerator(importer->import, &line.resources, importer->error));
    intern_free(&line.resources);
    if (ok && importer->pools.count > MAX_POOLS)
        return error_at(importer->error, lines->items[0]->place,
                        "there are more than 1,000 types of GPU, which is the limit; join some");
    for (uint32_t id = 0; ok && id < importer->pools.count; id++)
        write_pool(importer, id);
    account_for_nodes(importer);
    return ok;
}
