/* Quotas as Slurm's accounts, with their users. */
#include <inttypes.h>
#include <string.h>

#include "input/records/member.h"
#include "input/site/slurm/export.h"

static const char *account_name(const struct description *all, uint32_t id)
{
    return id == ROOT_QUOTA ? "root" : all->scenario->quotas[id].name;
}

/* If two limits cap the same thing, the lower one is used. */
static void set_cap(struct description *all, struct slurm_item *item, const char *key, int64_t cap)
{
    for (size_t i = 0; i < item->options.count; i++)
        if (strcmp(item->options.items[i].key, key) == 0)
            cap = min64(cap, strtoll(item->options.items[i].value, NULL, 10));
    description_set(all, item, key, "-1", "%" PRId64, cap);
}

/* A size limits nothing if it is at least the pool's, or equals its parent's. It is then not
 * exported. */
static void describe_size(struct description *all, uint32_t id, struct slurm_item *item)
{
    const struct scenario *scenario = all->scenario;
    const struct quota *quota = &scenario->quotas[id];
    const struct quota *parent = id == ROOT_QUOTA ? NULL : &scenario->quotas[quota->parent];

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        int64_t mgpus = quota->size_mgpus[pool] + quota->borrow_mgpus[pool];
        const char *type = scenario->pools[pool].name;

        if (mgpus >= scenario->pools[pool].mgpus ||
            (parent && mgpus == parent->size_mgpus[pool] + parent->borrow_mgpus[pool]))
            continue;
        if (mgpus % GPU_MGPUS)
            description_refuse(all, quota->name, "gpus", "Slurm limits whole GPUs only");
        else if (scenario->pool_count == 1)
            set_cap(all, item, "GrpTRES=gres/gpu", mgpus / GPU_MGPUS);
        else if (description_check_name(all, type, quota->name, "gpus"))
            set_cap(all, item, arena_printf(&all->export->arena, "GrpTRES=gres/gpu:%s", type),
                    mgpus / GPU_MGPUS);
    }
}

static void set_caps(struct description *all, uint32_t id, const struct quota_limit *limit,
                     struct slurm_item *item)
{
    int64_t whole_mgpus = scenario_quota_mgpus(all->scenario, id);

    if (limit->share_ppm != NO_SHARE || limit->mgpus < UNLIMITED_MGPUS)
        set_cap(all, item, "GrpTRES=gres/gpu",
                (limit->share_ppm == NO_SHARE
                     ? limit->mgpus
                     : (int64_t)((int128)whole_mgpus * limit->share_ppm / PPM)) /
                    GPU_MGPUS);
    if (limit->host.microcpus < UNLIMITED_HOST)
        set_cap(all, item, "GrpTRES=cpu", limit->host.microcpus / CPU_MICROCPUS);
    if (limit->host.memory_bytes < UNLIMITED_HOST)
        set_cap(all, item, "GrpTRES=mem", limit->host.memory_bytes >> 20);
    if (limit->jobs < UNLIMITED_MGPUS)
        set_cap(all, item, item->kind == ITEM_USER ? "MaxJobs" : "GrpJobs", limit->jobs);
}

/* The account's users are the items that follow it. */
static void describe_limit(struct description *all, uint32_t id, const struct quota_limit *limit,
                           size_t place)
{
    const char *name = all->scenario->quotas[id].name;
    size_t user_count = all->items.count - place - 1;

    if (limit->priorities != ALL_PRIORITIES || limit->modules != ALL_MODULES || limit->pools ||
        !limit->counts_preemptible || !limit->counts_non_preemptible ||
        (!limit->is_per_user && limit->user_count > 1))
        description_refuse(all, name, "limits",
                           "an association's limit counts all the jobs of one account or user");
    else if (!limit->is_per_user && limit->user_count == 0)
        set_caps(all, id, limit, all->items.items[place]);
    else if (limit->user_count == 0 &&
             (user_count == 0 || !quota_is_leaf(all->scenario->quotas, id)))
        description_refuse(all, name, "limits",
                           "Slurm limits each user within one account; put the limit on the "
                           "quotas that have the users, or in a QOS's `per_user`");
    else if (limit->user_count == 0)
        for (size_t i = 1; i <= user_count; i++)
            set_caps(all, id, limit, all->items.items[place + i]);
    else
        for (uint32_t i = 0; i < limit->user_count; i++)
            if (description_check_name(all, limit->users[i], name, "limits"))
                set_caps(all, id, limit,
                         description_item(all, ITEM_USER, limit->users[i], account_name(all, id)));
}

static void describe_own_keys(struct description *all, uint32_t id, struct slurm_item *item)
{
    const struct quota *quota = &all->scenario->quotas[id];
    struct policy_list users = quota->own.values[ACCOUNT_USERS].items;
    const char *qos = quota->own.values[ACCOUNT_DEFAULT_QOS].text;

    if (id != ROOT_QUOTA && policy_number(&quota->own, ACCOUNT_USE_PARENT))
        description_set(all, item, "Fairshare", "1", "parent");
    if (qos && description_check_name(all, qos, quota->name, "slurm"))
        description_set(all, item, "DefaultQOS", "-1", "%s", qos);
    for (const struct policy *row = users.items; row < users.items + users.count; row++) {
        if (!description_check_name(all, row->name, quota->name, "slurm"))
            continue;

        struct slurm_item *user = description_item(all, ITEM_USER, row->name, item->name);
        if (policy_number(row, USER_USE_PARENT))
            description_set(all, user, "Fairshare", "1", "parent");
        else if (policy_number(row, USER_WEIGHT) != 1)
            description_set(all, user, "Fairshare", "1", "%" PRId64,
                            policy_number(row, USER_WEIGHT));
    }
}

/* `users` are those who have jobs in the quota. Returns false if its name cannot be exported. */
static bool describe_account(struct description *all, uint32_t id, const struct intern *users)
{
    const struct quota *quota = &all->scenario->quotas[id];
    size_t place = all->items.count;

    if (id != ROOT_QUOTA &&
        (strcmp(quota->name, "root") == 0
             ? !description_refuse(all, quota->name, "", "Slurm has a root already")
             : !description_check_name(all, quota->name, quota->name, "")))
        return false;

    struct slurm_item *item = description_item(all, ITEM_ACCOUNT, account_name(all, id), "");
    if (id != ROOT_QUOTA)
        description_set(all, item, "parent", "root", "%s", account_name(all, quota->parent));
    if (quota->weight_ppm % PPM)
        description_refuse(all, quota->name, "weight", "Slurm's shares are whole numbers");
    else if (id != ROOT_QUOTA && quota->weight_ppm != PPM)
        description_set(all, item, "Fairshare", "1", "%" PRId64, quota->weight_ppm / PPM);
    describe_size(all, id, item);
    if (description_is_of_slurm(all))
        describe_own_keys(all, id, item);
    for (size_t i = 0; i < users->keys.count; i++)
        if (description_check_name(all, users->keys.items[i].bytes, quota->name, "limits"))
            description_item(all, ITEM_USER, users->keys.items[i].bytes, item->name);
    for (uint32_t i = 0; i < quota->limit_count; i++)
        describe_limit(all, id, &quota->limits[i], place);
    return true;
}

/* The lists that the import kept. Without any, every account may use every QOS. */
static void describe_allowed_qos(struct description *all)
{
    struct yaml_items rows = yaml_as_list(yaml_get(all->export->site, "allowed_qos"));
    const char *every = SLURM_DEFAULT_QOS;

    for (size_t i = 0; i < all->items.count; i++) {
        struct slurm_item *item = all->items.items[i];

        if (item->kind == ITEM_QOS && strcmp(item->name, SLURM_DEFAULT_QOS) != 0)
            every = arena_printf(&all->export->arena, "%s,%s", every, item->name);
        for (const struct yaml *row = rows.items; row < rows.items + rows.count; row++) {
            const char *user = member_text(row, "user"), *list = member_text(row, "qos");
            const char *account = member_text(row, "account");

            if (*list && item->kind == (*user ? ITEM_USER : ITEM_ACCOUNT) &&
                strcmp(item->name, *user ? user : account) == 0 &&
                (!*user || strcmp(item->account, account) == 0) &&
                !list[strspn(list, "abcdefghijklmnopqrstuvwxyz0123456789_.@-+,")])
                description_set(all, item, "QOS", "", "%s", list);
        }
    }
    if (!all->export->site && strchr(every, ','))
        description_set(all, description_item(all, ITEM_ACCOUNT, "root", ""), "QOS",
                        SLURM_DEFAULT_QOS, "%s", every);
}

void slurm_describe_accounts(struct description *all)
{
    const struct scenario *scenario = all->scenario;
    struct intern *users = memory_zeroed(scenario->quota_count, sizeof *users);

    for (uint32_t job = 0; job < scenario->table.count; job++) {
        uint32_t user = scenario_job(scenario, job)->user;

        if (user != NO_ID)
            intern_add_text(&users[scenario_spec(scenario, job)->quota],
                            scenario->table.users[user]);
    }
    for (uint32_t id = 0; id < scenario->quota_count;) {
        uint32_t next = describe_account(all, id, &users[id]) ? id + 1 : scenario->quotas[id].end;

        while (++id < next)
            description_refuse(all, scenario->quotas[id].name, "", "its parent is not exported");
    }
    describe_allowed_qos(all);
    for (uint32_t id = 0; id < scenario->quota_count; id++)
        intern_free(&users[id]);
    free(users);
}
