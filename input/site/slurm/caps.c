#include "input/site/slurm/caps.h"

#include <inttypes.h>

static int64_t amount_of(struct slurm_importer *importer, struct slurm_entry *items,
                         const char *key)
{
    return slurm_amount(importer, slurm_field(items, WORDS(key)));
}

static int64_t typed_gpus(struct slurm_importer *importer, struct slurm_entry *items, uint32_t pool)
{
    return amount_of(
        importer, items,
        arena_printf(&importer->files.arena, "gres/gpu:%s", importer->pools.items[pool].name));
}

struct slurm_caps caps_read(struct slurm_importer *importer, struct slurm_entry *items,
                            const struct slurm_field *jobs, const char *subject)
{
    struct slurm_caps caps = {amount_of(importer, items, "gres/gpu"),
                              importer->counts_cpus ? amount_of(importer, items, "cpu") : NOT_SET,
                              importer->counts_memory ? amount_of(importer, items, "mem") : NOT_SET,
                              min64(slurm_whole(importer, jobs), MAX_JOBS)};
    int64_t typed = importer->pools.count == 1 ? typed_gpus(importer, items, 0) : NOT_SET;

    if (typed != NOT_SET && (caps.gpus == NOT_SET || typed < caps.gpus))
        caps.gpus = typed;
    if (importer->enforces_limits || (caps_are_empty(caps) && items->fields.count == 0))
        return caps;
    account_add(
        importer->account, ACCOUNT_LEFT_OUT, subject,
        "limits that Slurm does not enforce, since AccountingStorageEnforce lacks `limits`");
    return (struct slurm_caps){NOT_SET, NOT_SET, NOT_SET, NOT_SET};
}

int64_t caps_read_pool(struct slurm_importer *importer, struct slurm_entry *items, uint32_t pool)
{
    int64_t gpus = typed_gpus(importer, items, pool);

    return importer->enforces_limits && importer->pools.count > 1 ? gpus : NOT_SET;
}

void caps_write(struct slurm_caps caps, struct draft *map, const char *jobs_key)
{
    if (caps.gpus != NOT_SET)
        draft_whole(map, "gpus", caps.gpus);
    if (caps.cpus != NOT_SET)
        draft_whole(map, "cpus", caps.cpus);
    if (caps.memory_mib != NOT_SET)
        draft_bytes(map, "memory", caps.memory_mib << 20);
    if (caps.jobs != NOT_SET)
        draft_whole(map, jobs_key, caps.jobs);
}
