/* The cluster's settings in slurm.conf become the keys under `scheduler`. A key that has its
 * default is not written.
 */
#include <inttypes.h>
#include <string.h>

#include "base/parse/scan.h"
#include "input/site/slurm/conf_keys.h"
#include "input/site/slurm/importer.h"

static const struct slurm_field *setting(const struct slurm_importer *importer, const char *key)
{
    return slurm_field(importer->settings, WORDS(key));
}

static int64_t whole_or(struct slurm_importer *importer, const struct slurm_field *field,
                        int64_t otherwise)
{
    int64_t number = slurm_whole(importer, field);

    return number == NOT_SET ? otherwise : number;
}

static int64_t read_number(struct slurm_importer *importer, const struct conf_key *key,
                           const struct slurm_field *field)
{
    switch (key->form) {
    case CONF_FLAG:
        return field ? !value_is_word(field->value, "no") : NOT_SET;
    case CONF_TIME:
        return slurm_time_s(importer, field);
    case CONF_MINUTES:
        return field && strchr(field->value, ':') ? slurm_time_s(importer, field)
                                                  : whole_or(importer, field, -1) * MINUTE_S;
    default:
        return slurm_whole(importer, field);
    }
}

/* Write the keys of one group, or with `group` NULL, those directly under `scheduler`. */
static void import_keys(struct slurm_importer *importer, struct slurm_entry *parameters,
                        const char *group, bool is_on)
{
    for (const struct conf_key *key = slurm_conf_keys; key->name; key++) {
        if (group ? !key->group || strcmp(key->group, group) != 0 : key->group != NULL)
            continue;

        const struct param_spec *param = conf_key_param(key);
        const struct slurm_field *field =
            slurm_field(key->is_parameter ? parameters : importer->settings, WORDS(key->name));
        int64_t number = read_number(importer, key, field);
        if (!is_on || number < 0 || number == max64(param->initial, 0))
            continue;

        struct draft *map = group ? draft_map(importer->scheduler, group) : importer->scheduler;
        if (number == 0 && param->may_be_off)
            draft_value(map, param->key, "off");
        else if (number < param->min || (param->type == PARAM_WHOLE && number > param->max))
            slurm_refuse(importer, field, "in the range that Slurm allows; correct it");
        else if (param->type == PARAM_DURATION)
            draft_duration(map, param->key, number);
        else if (param->type == PARAM_BOOL)
            draft_value(map, param->key, "true");
        else
            draft_whole(map, param->key, number);
    }
}

/* A group with no keys is written as `on`. */
static void switch_group(const struct slurm_importer *importer, const char *group, bool is_on)
{
    if (!draft_find(importer->scheduler, group))
        draft_value(importer->scheduler, group, is_on ? "on" : "off");
}

static void import_resource_weights(struct slurm_importer *importer)
{
    static const char *const keys[][2] = {{"gres/gpu", "gpus"}, {"cpu", "cpus"}, {"mem", "memory"}};
    struct slurm_entry *weights = slurm_items(importer, setting(importer, "PriorityWeightTRES"));

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct slurm_field *field = slurm_entry_find(weights, keys[i][0]);

        if (field && is_digit(*field->value))
            draft_whole(draft_map(importer->scheduler, "priority"), keys[i][1],
                        whole_or(importer, slurm_field(weights, WORDS(keys[i][0])), 0));
    }
    slurm_account_unread(importer, weights, NULL, "PriorityWeightTRES ", NO_WORDS);
}

/* From 23.11 on, multifactor is the default. With no weights it orders jobs as basic does. */
static void import_priority(struct slurm_importer *importer, struct slurm_entry *parameters)
{
    const char *type = slurm_text(importer, importer->settings, "PriorityType");
    bool is_on = strcasestr(type, "multifactor");
    struct slurm_entry *flags = slurm_items(importer, setting(importer, "PriorityFlags"));

    for (size_t i = 0; !*type && i < importer->settings->fields.count; i++)
        is_on |= strncasecmp(importer->settings->fields.items[i].key, "PriorityWeight", 14) == 0;
    if (!*type && is_on)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "there are priority weights but no PriorityType, so it is taken to be "
                    "multifactor, as in Slurm 23.11 and later");
    import_keys(importer, parameters, "priority", is_on);
    if (is_on)
        import_resource_weights(importer);
    switch_group(importer, "priority", is_on);
    if (!is_on)
        return;
    if (slurm_field(flags, WORDS("NO_FAIR_TREE", "DEPTH_OBLIVIOUS")))
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "fair share follows Fair Tree, although PriorityFlags chooses another method");
    slurm_account_unread(importer, flags, NULL, "PriorityFlags ", WORDS("MAX_TRES", "FAIR_TREE"));
    if (whole_or(importer, setting(importer, "PriorityWeightJobSize"), 0) > 0)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "a job's size is measured against the nodes that have GPUs, and not all nodes");
}

static void import_preemption(struct slurm_importer *importer, struct slurm_entry *parameters)
{
    const char *type = slurm_text(importer, importer->settings, "PreemptType");
    const char *mode = slurm_text(importer, importer->settings, "PreemptMode");
    int64_t message_s = whole_or(importer, setting(importer, "MessageTimeout"), 10);
    int64_t retry_s = whole_or(importer, setting(importer, "KillWait"), 30) + message_s;
    bool cancels = whole_or(importer, setting(importer, "JobRequeue"), 1) == 0;
    bool is_on = (strcasestr(type, "qos") || strcasestr(type, "partition_prio")) && *mode &&
                 !value_is_word(mode, "OFF");

    if (message_s != 10)
        draft_whole(importer->import->for_export, "message_timeout", message_s);
    importer->preempts_by_partition = is_on && strcasestr(type, "partition_prio");
    if (is_on) {
        struct draft *map = draft_map(importer->scheduler, "preemption");

        cancels |= slurm_list_has(mode, "CANCEL");
        draft_value(map, "by", importer->preempts_by_partition ? "partition" : "qos");
        draft_value(map, "mode", cancels ? "cancel" : "requeue");
        draft_duration(map, "retry_after", max64(retry_s, 1));
    }
    import_keys(importer, parameters, "preemption", is_on);
    switch_group(importer, "preemption", is_on);
    if (slurm_list_has(mode, "SUSPEND") || slurm_list_has(mode, "GANG") ||
        slurm_list_has(mode, "WITHIN"))
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "PreemptMode SUSPEND, GANG and WITHIN are not simulated; a victim is requeued");
    if (is_on && cancels && importer->history.submits.count > 0)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "a job that preemption cancelled is replayed for as long as it ran");
}

/* Only the phase of the timers matters, so a start after the history counts whole days back. */
static void import_uptime(struct slurm_importer *importer)
{
    const struct slurm_field *boot = setting(importer, "BOOT_TIME");
    const struct track *submits = &importer->history.submits;
    struct moment moment;

    if (!boot || submits->count == 0 || !job_time_is_dated(submits->items[0].at_s) ||
        !value_moment(boot->value, NULL, &moment, &(struct error){0}) || !moment.is_dated)
        return;

    int64_t uptime_s = job_time_from_start_s(submits->items[0].at_s, moment.at_s);
    if (uptime_s < 0)
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "the controller last started after the history began, but its timers keep "
                    "that phase from the beginning");
    draft_duration(importer->scheduler, "uptime", (uptime_s % DAY_S + DAY_S) % DAY_S);
}

/* An export must write them again, since it replaces the whole line. */
static void keep_other_parameters(struct slurm_importer *importer, struct slurm_entry *parameters)
{
    for (size_t i = 0; i < parameters->fields.count; i++) {
        const struct slurm_field *item = &parameters->fields.items[i];
        bool is_flag = strcmp(item->value, "yes") == 0;

        if (!item->is_read && (is_flag || !item->value[count_digits(item->value)]))
            draft_text(draft_list(importer->import->for_export, "scheduler_parameters"), NULL,
                       arena_printf(&importer->files.arena, "%s%s%s", item->key, is_flag ? "" : "=",
                                    is_flag ? "" : item->value));
    }
    slurm_account_unread(importer, parameters, NULL, "SchedulerParameters ", NO_WORDS);
}

static void account_for_the_rest(struct slurm_importer *importer)
{
    static const char *const not_simulated[][2] = {
        {"PriorityWeightAssoc", "0"},   {"PriorityUsageResetPeriod", "none"},
        {"PriorityParameters", "none"}, {"PrioritySiteFactorPlugin", "none"},
        {"JobSubmitPlugins", "none"},   {"Licenses", "none"},
        {"OverTimeLimit", "0"},         {"TopologyPlugin", "topology/none"},
        {"CompleteWait", "0"},          {"SuspendProgram", "none"},
        {"PreemptParameters", "none"},  {"DownNodes", "none"}};
    const char *select = slurm_text(importer, importer->settings, "SelectType");

    for (size_t i = 0; i < COUNT_OF(not_simulated); i++) {
        const struct slurm_field *field = setting(importer, not_simulated[i][0]);

        if (field && !value_after_word(field->value, not_simulated[i][1]) &&
            !strstr(field->value, "/default") && strcmp(field->value, "none") != 0)
            account_add(importer->account, ACCOUNT_LEFT_OUT, NULL, "%s", not_simulated[i][0]);
    }
    if (strcasestr(select, "linear") ||
        strcasestr(slurm_text(importer, importer->settings, "SelectTypeParameters"), "CR_LLN"))
        account_add(importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "nodes are chosen and shared as by select/cons_tres without CR_LLN");
    account_add(importer->account, ACCOUNT_EXACT, NULL,
                "the scheduler's type and timers, the priority weights and the kind of preemption");
    account_add(importer->account, ACCOUNT_LEFT_OUT, NULL,
                "the other settings of slurm.conf, such as addresses, logs and scripts, which do "
                "not decide when a job starts");
}

void slurm_import_settings(struct slurm_importer *importer)
{
    const char *enforced = slurm_text(importer, importer->settings, "AccountingStorageEnforce");
    const char *type = slurm_text(importer, importer->settings, "SchedulerType");
    struct slurm_entry *parameters =
        slurm_items(importer, setting(importer, "SchedulerParameters"));
    struct slurm_entry *authentication = slurm_items(importer, setting(importer, "AuthInfo"));
    int64_t expiry_s = slurm_whole(importer, slurm_field(authentication, WORDS("cred_expire")));

    importer->enforces_limits = !importer->settings || slurm_list_has(enforced, "limits") ||
                                slurm_list_has(enforced, "safe") || slurm_list_has(enforced, "all");
    if (!importer->settings) {
        account_add(importer->account, ACCOUNT_WARNING, NULL,
                    "no file has the scheduler's settings, so they are Slurm's defaults, with no "
                    "priorities or preemption. Add the output of `scontrol show config`");
        return;
    }
    import_priority(importer, parameters);
    import_keys(importer, parameters, NULL, true);
    import_keys(importer, parameters, "backfill", !strcasestr(type, "builtin"));
    switch_group(importer, "backfill", !strcasestr(type, "builtin"));
    import_preemption(importer, parameters);
    if (expiry_s != NOT_SET)
        draft_duration(importer->scheduler, "requeue_delay", min64(expiry_s + 1, MAX_TIME_S));
    import_uptime(importer);
    keep_other_parameters(importer, parameters);
    account_for_the_rest(importer);
}
