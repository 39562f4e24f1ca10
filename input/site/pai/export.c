/* The shell script that gives a PAI site a policy. */
#include "input/site/pai/export.h"

#include <string.h>

#include "input/records/member.h"
#include "input/site/draft.h"
#include "input/site/pai/rules.h"

struct pai_script {
    struct export *export;
    struct exported_quota *quotas; /* by id */
    size_t calls;
};

static void write_word(FILE *out, const char *flag, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";

    fprintf(out, " %s %s", flag, quote);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputs(quote, out);
}

static void begin_call(struct pai_script *script, const struct exported_quota *quota,
                       const char *command, const char *purpose)
{
    FILE *out = script->export->out;

    fputc('\n', out);
    write_comment_lines(
        out, 0, arena_printf(&script->export->arena, "%s: %s", quota->wanted->name, purpose));
    fprintf(out, "aliyun paistudio %s", command);
    write_word(out, "--quota-id", quota->id);
    script->calls++;
}

/* It takes over `value`. */
static void end_call(struct pai_script *script, const char *flag, json_t *value)
{
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII) : NULL;

    if (text)
        write_word(script->export->out, flag, text);
    fputs(" --cli-dry-run\n", script->export->out);
    free(text);
    json_decref(value);
}

/* NULL if the call must leave the queue alone. */
static const char *choose_strategy(struct export *export, const struct exported_quota *quota,
                                   bool has_changed)
{
    const char *queue = quota->wanted->queue->name;

    if (!has_changed && member(quota->imported, "queue_is_unknown") &&
        strcmp(queue, pai_queues[0].queue) == 0)
        return NULL;
    for (const struct pai_queue *known = pai_queues; known < pai_queues + PAI_QUEUE_COUNT; known++)
        if (strcmp(known->queue, queue) == 0)
            return known->strategy;
    if (has_changed || !quota->base)
        export_refuse(export, quota->wanted->name, "queue",
                      "PAI has no %s queue; it has best_effort, fifo, balance and intelligent",
                      queue);
    return NULL;
}

/* The QuotaConfig for a call, or JSON's null for none; NULL on failure. If the scenario has only a
 * part of it, it is sent only when a rule changes. */
static json_t *choose_config(struct export *export, const struct exported_quota *quota,
                             bool has_new_rules, struct error *error)
{
    bool is_whole = member(quota->imported, "config") && !member(quota->imported, "lacks_secrets");
    bool differs = false;

    if (!has_new_rules && !is_whole)
        return json_null();

    json_t *config = pai_export_config(export, quota, &differs, error);
    if (!config || is_whole || !quota->imported)
        return config;
    if (differs) {
        export_warn(export,
                    "%s: the scenario does not hold all of its QuotaConfig; add the missing "
                    "keys from `aliyun paistudio get-quota` to the call, or PAI may drop them",
                    quota->wanted->name);
        return config;
    }
    json_decref(config);
    return json_null();
}

static bool write_update(struct pai_script *script, const struct exported_quota *quota,
                         struct error *error)
{
    bool has_new_queue = quota->base && quota->base->queue != quota->wanted->queue;
    bool has_new_rules = pai_check_rules(script->export, quota);
    const char *strategy = choose_strategy(script->export, quota, has_new_queue);

    if (!has_new_rules && !(has_new_queue && strategy))
        return true;

    json_t *config = choose_config(script->export, quota, has_new_rules, error);
    if (!config)
        return false;
    if (!strategy && json_is_null(config))
        return true;
    begin_call(script, quota, "update-quota", "its queue and its rules");
    if (strategy)
        write_word(script->export->out, "--queue-strategy", strategy);
    end_call(script, "--quota-config", json_is_null(config) ? NULL : config);
    return true;
}

/* A quota's children must fit in it at every step. So children shrink before their parents, and
 * only then do parents grow, before their children.
 */
static bool write_scalings(struct pai_script *script, struct error *error)
{
    uint32_t count = script->export->wanted->quota_count;
    struct resize_steps *scalings = arena_alloc(&script->export->arena, count, sizeof *scalings);
    bool ok = true;

    for (uint32_t id = 0; ok && id < count; id++)
        ok = !script->quotas[id].id ||
             pai_export_size(script->export, script->quotas, id, &scalings[id], error);
    for (uint32_t id = count; id-- > 0;) {
        if (script->quotas[id].id && scalings[id].shrunk) {
            begin_call(script, &script->quotas[id], "scale-quota", "the nodes that it keeps");
            end_call(script, "--min", scalings[id].shrunk);
        }
    }
    for (uint32_t id = 0; id < count; id++) {
        if (script->quotas[id].id && scalings[id].grown) {
            begin_call(script, &script->quotas[id], "scale-quota", "the nodes that it is to have");
            end_call(script, "--min", scalings[id].grown);
        }
    }
    return ok;
}

/* The root above several trees, and one that an import added, are no quotas of PAI's. Their queue
 * reaches PAI through the quotas that inherit it.
 */
static bool is_added_root(const struct export *export, const struct exported_quota *quota)
{
    return quota->wanted->parent == NO_ID && !quota->imported &&
           (export->site || !export_root_is_written(export));
}

static void find_quotas(struct pai_script *script)
{
    struct export *export = script->export;
    const struct scenario *wanted = export->wanted, *base = export->base;

    for (uint32_t id = 0; id < wanted->quota_count; id++) {
        struct exported_quota *quota = &script->quotas[id];
        const char *name = wanted->quotas[id].name;
        uint32_t base_id = base ? scenario_find_quota(base, name) : NO_ID;

        *quota = (struct exported_quota){&wanted->quotas[id],
                                         base_id == NO_ID ? NULL : &base->quotas[base_id],
                                         yaml_get(yaml_get(export->site, "quotas"), name), NULL};
        if (is_added_root(export, quota))
            export_refuse_listed(export, name, "preemption", "this root is not a quota in PAI");
        else if (*member_text(quota->imported, "id"))
            quota->id = member_text(quota->imported, "id");
        else if (!base || quota->base)
            quota->id = arena_printf(&export->arena, PLACEHOLDER "ID-OF-%s", name);
    }
}

static bool write_script(struct export *export, struct error *error)
{
    struct pai_script script = {
        export, arena_alloc(&export->arena, export->wanted->quota_count, sizeof *script.quotas), 0};

    fputs("#!/bin/sh\n", export->out);
    write_comment_lines(
        export->out, 0,
        arena_printf(&export->arena,
                     "%s %s, for Alibaba PAI, from `quotasim export`.\nEach call only shows what "
                     "it would send, "
                     "until you take out its last flag. The calls use the region of your aliyun "
                     "profile. Let each "
                     "change of size finish before the next begins.",
                     export->base ? "A change to the policy of" : "The whole policy of",
                     export->wanted->name));
    fputs("set -eu\n", export->out);
    find_quotas(&script);
    for (uint32_t id = 0; id < export->wanted->quota_count; id++)
        if (script.quotas[id].id && !write_update(&script, &script.quotas[id], error))
            return false;
    if (!write_scalings(&script, error))
        return false;
    fflush(export->out);
    if (strstr(export->text, PLACEHOLDER))
        export_warn(
            export,
            "some quotas or nodes were not imported from PAI, so fill in each " PLACEHOLDER
            "..., add each quota's other QuotaConfig keys, and put the quotas that shrink first");
    if (script.calls == 0 && export_refusal_count(export) == 0)
        export_warn(export, "the change alters nothing in PAI, so the script has no calls");
    return true;
}

static const char *const paths[] = {
    "quotas.*.gpus",
    "quotas.*.queue",
    "quotas.*.preemption.same_level",
    "quotas.*.preemption.same_level.priority",
    "quotas.*.preemption.same_level.victim_priority",
    "quotas.*.preemption.same_level.modules",
    "quotas.*.preemption.within_quota",
    "quotas.*.preemption.within_quota.priority",
    "quotas.*.preemption.within_quota.victim_priority",
    "quotas.*.preemption.within_quota.modules",
    "quotas.*.preemption.child_level",
    "quotas.*.preemption.child_level.victim_priority",
    "quotas.*.preemption.child_level.modules",
    NULL,
};

const struct export_target pai_target = {"pai", "Alibaba PAI", paths, write_script};
