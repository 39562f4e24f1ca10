/* A change is exported as the whole of each object that it alters, which `kubectl apply` takes. */
#include "input/site/kueue/config.h"

#include <string.h>

#include "input/site/export.h"
#include "input/site/kueue/manifests.h"

static bool has_gap(const struct manifest *manifest, const char *key)
{
    for (size_t i = 0; manifest && i < manifest->gap_count; i++)
        if (strcmp(manifest->gaps[i].key, key) == 0)
            return true;
    return false;
}

/* `old` is the same object in the base, or NULL. Returns whether it was written. */
static bool write_object(struct export *export, const struct manifest *manifest,
                         const struct manifest *old)
{
    const char *text = draft_to_text(manifest->object, DRAFT_MANIFEST);
    bool is_changed = !old || strcmp(text, draft_to_text(old->object, DRAFT_MANIFEST)) != 0;

    for (const struct manifest_gap *gap = manifest->gaps;
         gap < manifest->gaps + manifest->gap_count; gap++)
        if (is_changed || !has_gap(old, gap->key))
            export_refuse(export, gap->quota, gap->key, "%s", gap->why);
        else
            export_refuse_listed(export, gap->quota, gap->key, gap->why);
    if (!is_changed)
        return false;
    if (manifest->renamed)
        export_warn(export, "Kubernetes does not allow the name \"%s\", so it becomes %s",
                    manifest->renamed, manifest->id);
    fputs("---\n", export->out);
    if (strcmp(manifest->id, CONFIGURATION_ID) == 0) {
        write_comment_lines(export->out, 0,
                            "This is not an object for kubectl. Copy fairSharing into Kueue's "
                            "Configuration, in the ConfigMap kueue-manager-config.");
        export_warn(export, "the last document is Kueue's Configuration, which kubectl cannot "
                            "apply; copy its fairSharing into the ConfigMap kueue-manager-config");
    }
    fputs(text, export->out);
    return true;
}

static void write_removal(struct export *export, const char *id)
{
    const char *text =
        strcmp(id, CONFIGURATION_ID) == 0
            ? "remove fairSharing from Kueue's Configuration, in the ConfigMap kueue-manager-config"
            : arena_printf(&export->arena, "delete %s, which the change removes", id);

    write_comment_lines(export->out, 0, arena_printf(&export->arena, "By hand: %s.", text));
    export_warn(export, "no manifest can do this, so do it by hand: %s", text);
}

static void write_changes(struct export *export, const struct manifests *base,
                          const struct manifests *wanted)
{
    struct intern ids = {0};
    const struct manifest **olds =
        (const struct manifest **)arena_alloc(&export->arena, base->all.count, sizeof(void *));
    size_t count = 0;

    for (const struct manifest *old = base->all.items; old < base->all.items + base->all.count;
         old++)
        olds[intern_add_text(&ids, old->id)] = old;
    for (size_t i = 0; i < wanted->all.count; i++) {
        const struct manifest *manifest = &wanted->all.items[i];
        uint32_t id = intern_find_text(&ids, manifest->id);

        count += write_object(export, manifest, id == NO_ID ? NULL : olds[id]);
        if (id != NO_ID)
            olds[id] = NULL;
    }
    for (size_t id = 0; id < ids.keys.count; id++)
        if (olds[id]) {
            write_removal(export, olds[id]->id);
            count++;
        }
    if (count == 0)
        write_comment_lines(export->out, 0, "The change alters none of Kueue's objects.");
    intern_free(&ids);
}

static void check_scheduler(struct export *export)
{
    const struct scenario *wanted = export->wanted;
    const char *kind = wanted->scheduler.items[0].name;

    if (strcmp(kind, "kueue") == 0)
        return;
    if (strcmp(kind, "native") != 0)
        export_refuse(export, NULL, "scheduler.kind", "Kueue does not decide as %s does", kind);
    else
        export_warn(export, "this scenario runs under the native scheduler, and Kueue decides "
                            "otherwise. To see how, import these manifests with `quotasim init "
                            "--from`");
    for (uint32_t pool = 0; pool < wanted->pool_count; pool++)
        if (wanted->quotas[ROOT_QUOTA].borrow_mgpus[pool] > 0 &&
            wanted->quotas[ROOT_QUOTA].size_mgpus[pool] < wanted->pools[pool].mgpus)
            export_refuse_listed(export, wanted->quotas[ROOT_QUOTA].name, "borrow",
                                 "the root has no cohort to borrow from");
}

static bool write_manifests(struct export *export, struct error *error)
{
    struct manifests wanted = {export->wanted, export->site, &export->arena, .all = {0}};
    struct manifests base = {export->base, export->site, &export->arena, .all = {0}};

    (void)error;
    write_comment_lines(export->out, 0,
                        "Kueue's objects, from `quotasim export`. To see what they would change, "
                        "run `kubectl diff -f` on this file.");
    check_scheduler(export);
    manifests_make(&wanted);
    vec_reserve(&base.all, 1);
    /* A change of the scheduler itself needs every object. */
    if (export->base &&
        export->base->scheduler.items[0].spec == export->wanted->scheduler.items[0].spec)
        manifests_make(&base);
    write_changes(export, &base, &wanted);
    free(wanted.all.items);
    free(base.all.items);
    return true;
}

const struct export_target kueue_target = {
    .name = "kueue",
    .title = "Kueue",
    .paths = (const char *const[]){"scheduler.kind", "scheduler.root_is_cohort",
                                   "scheduler.fair_sharing", "scheduler.fair_sharing.strategies",
                                   "quotas.*.parent", "quotas.*.gpus", "quotas.*.borrow",
                                   "quotas.*.lend", "quotas.*.weight", "quotas.*.queue",
                                   "quotas.*.kueue.*", "quotas.*.kueue.borrow_within_cohort.*",
                                   "quotas.*.preemption.reclaim",
                                   "quotas.*.preemption.reclaim.only_lower",
                                   "quotas.*.preemption.within_quota", NULL},
    .write = write_manifests,
};
