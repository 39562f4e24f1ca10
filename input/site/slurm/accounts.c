/* Accounts become quotas, and their users the rows of each quota's `slurm.users`. */
#include <inttypes.h>
#include <string.h>

#include "input/site/slurm/caps.h"

#define ROOT_ACCOUNT "root"
#define SHARES_OF_PARENT INT64_C(0x7fffffff) /* how a dump writes Fairshare=parent */

struct slurm_account {
    struct slurm_entry *entry; /* NULL if only jobs name it */
    const char *name;
    uint32_t parent;
    bool has_children;
    VEC(struct slurm_entry *) users;
};

struct accounts {
    struct slurm_importer *importer;
    struct intern names, user_keys;
    VEC(struct slurm_account) all; /* by name; the root is first */
    const char *cluster;
    int64_t divisor; /* of the accounts' shares */
};

static uint32_t find_account(struct accounts *accounts, const char *name)
{
    uint32_t id = intern_add_text(&accounts->names, name);

    if (id == accounts->all.count)
        vec_push(&accounts->all, (struct slurm_account){.name = name, .parent = id ? 0 : NO_ID});
    return id;
}

static bool is_of_cluster(struct accounts *accounts, struct slurm_entry *entry)
{
    const struct slurm_field *cluster = slurm_field(entry, WORDS("Cluster"));
    size_t length = cluster ? strcspn(cluster->value, "+") : 0;

    if (cluster && !*accounts->cluster)
        accounts->cluster = cluster->value;
    if (!cluster || (strncasecmp(cluster->value, accounts->cluster, length) == 0 &&
                     (cluster->value[length] || !accounts->cluster[length])))
        return true;
    account_add(accounts->importer->account, ACCOUNT_WARNING, cluster->value,
                "the associations of this cluster are left out, since ClusterName or the first "
                "association names another");
    return false;
}

static void add_association(struct accounts *accounts, struct slurm_entry *entry)
{
    struct slurm_importer *importer = accounts->importer;
    uint32_t id = find_account(accounts, entry->name);
    const char *user =
        slurm_field(entry, WORDS("User")) ? slurm_entry_find(entry, "User")->value : "";
    const char *key = arena_printf(&importer->files.arena, "%s|%s", entry->name, user);

    if (slurm_field(entry, WORDS("Partition")))
        account_add(importer->account, ACCOUNT_APPROXIMATED, user,
                    "of a user's associations for single partitions, the first counts for all");
    if (!intern_is_new(&accounts->user_keys, key))
        return;
    slurm_whole_field(importer, entry, WORDS("Account", "User"));
    if (*slurm_text(importer, entry, "User")) {
        vec_push(&accounts->all.items[id].users, entry);
        return;
    }

    const char *parent = slurm_text(importer, entry, "ParentName");
    uint32_t parent_id = *parent ? find_account(accounts, parent) : 0;
    accounts->all.items[id].entry = entry;
    if (id > 0)
        accounts->all.items[id].parent = parent_id;
    if (id > 0 && !*parent)
        account_add(importer->account, ACCOUNT_WARNING, entry->name,
                    "the table does not say which account is this one's parent, so it is under "
                    "root. Add the output of `sacctmgr dump CLUSTER file=FILE`");
}

static int64_t read_shares(struct slurm_importer *importer, struct slurm_entry *entry)
{
    const struct slurm_field *field = slurm_field(entry, WORDS("Fairshare", "Share", "Shares"));

    return field && value_is_word(field->value, "parent") ? SHARES_OF_PARENT
                                                          : slurm_whole(importer, field);
}

/* `map` is a user's row, or a quota. */
static void import_shares(const struct accounts *accounts, struct slurm_entry *entry,
                          struct draft *map, bool is_user)
{
    int64_t shares = read_shares(accounts->importer, entry);
    int64_t divisor = is_user ? 1 : accounts->divisor;

    if (shares == SHARES_OF_PARENT)
        draft_value(is_user ? map : draft_map(map, "slurm"), "use_parent", "true");
    else if (shares != NOT_SET && shares != divisor)
        draft_value(map, "weight", "%.12g", (double)shares / (double)divisor);
}

/* Slurm's shares go far beyond a quota's weight. Then those of all accounts are divided alike. */
static void choose_divisor(struct accounts *accounts)
{
    accounts->divisor = 1;
    for (size_t id = 1; id < accounts->all.count; id++) {
        int64_t shares = read_shares(accounts->importer, accounts->all.items[id].entry);

        if (shares > MAX_WEIGHT && shares != SHARES_OF_PARENT)
            accounts->divisor = 10000;
    }
    if (accounts->divisor > 1)
        account_add(accounts->importer->account, ACCOUNT_APPROXIMATED, NULL,
                    "some shares are above a million, so each account's weight is its shares "
                    "divided by 10,000; those of users are not divided");
}

/* Keep the QOS that an association may use, for an export. A table repeats the inherited list on
 * each row, so a list that equals the parent's is not kept. */
static void keep_allowed_qos(struct slurm_importer *importer, struct slurm_entry *entry,
                             const struct slurm_entry *parent)
{
    const struct slurm_field *list = slurm_field(entry, WORDS("QOS", "QosLevel"));
    const struct slurm_field *inherited = slurm_entry_find(parent, "QOS");
    const struct slurm_field *user = slurm_entry_find(entry, "User");

    if (!entry || !list || (inherited && strcmp(inherited->value, list->value) == 0))
        return;
    account_add(importer->account, ACCOUNT_LEFT_OUT, NULL,
                "which QOS each association may use; a job runs in the QOS that it names");
    if (list->value[strlen(list->value) - 1] == '+')
        return;

    struct draft *row = draft_row(importer->import->for_export, "allowed_qos");
    draft_text(row, "account", entry->name);
    if (user)
        draft_text(row, "user", user->value);
    draft_text(row, "qos", list->value);
}

static void account_for_association(struct slurm_importer *importer, struct slurm_entry *entry,
                                    const struct slurm_entry *items, const char *subject)
{
    slurm_account_unread(importer, items, subject, "an association's GrpTRES on ", NO_WORDS);
    slurm_account_unread(importer, entry, subject, "an association's ",
                         WORDS("Description", "Organization", "DefaultAccount", "AdminLevel",
                               "Coordinator", "DefaultWCKey", "WCKeys", "ID", "Par ID", "LFT",
                               "RGT", "Lineage", "Comment", "MaxJobs"));
}

/* A user who has no MaxJobs takes that of the nearest account above. */
static struct slurm_caps user_caps(const struct accounts *accounts, uint32_t id,
                                   struct slurm_entry *user)
{
    struct slurm_importer *importer = accounts->importer;
    struct slurm_entry *items =
        slurm_items(importer, slurm_whole_field(importer, user, WORDS("GrpTRES")));
    const char *name = slurm_text(importer, user, "User");
    const struct slurm_field *most = slurm_field(user, WORDS("MaxJobs"));
    const struct slurm_field *total = slurm_field(user, WORDS("GrpJobs"));

    for (size_t level = 0; !most && id != NO_ID && level < accounts->all.count; level++) {
        most = slurm_entry_find(accounts->all.items[id].entry, "MaxJobs");
        id = accounts->all.items[id].parent;
    }
    if (total && (uint64_t)slurm_whole(importer, total) < (uint64_t)slurm_whole(importer, most))
        most = total;

    struct slurm_caps caps = caps_read(importer, items, most, name);
    account_for_association(importer, user, items, name);
    return caps;
}

/* Users with the same caps share one limit. It names them, unless they are all that there are. */
static void import_users(const struct accounts *accounts, uint32_t id, struct draft *quota)
{
    struct slurm_importer *importer = accounts->importer;
    const struct slurm_account *account = &accounts->all.items[id];
    size_t count = account->users.count;
    uint32_t *kinds = arena_alloc(&importer->files.arena, count, sizeof *kinds);
    struct draft **limits = arena_alloc(&importer->files.arena, count, sizeof *limits);
    struct intern all_caps = {0};

    for (size_t i = 0; i < count; i++) {
        struct slurm_entry *user = account->users.items[i];
        struct draft *row = draft_row(draft_map(quota, "slurm"), "users");

        draft_text(row, "name", slurm_text(importer, user, "User"));
        import_shares(accounts, user, row, true);
        keep_allowed_qos(importer, user, account->entry);

        struct slurm_caps caps = user_caps(accounts, id, user);
        kinds[i] = intern_add(&all_caps, &caps, sizeof caps);
        if (!limits[kinds[i]] && !caps_are_empty(caps)) {
            limits[kinds[i]] = draft_row(quota, "limits");
            draft_value(limits[kinds[i]], "per", "user");
            caps_write(caps, limits[kinds[i]], "jobs");
        }
    }
    for (size_t i = 0; i < count && (all_caps.keys.count > 1 || account->has_children); i++)
        if (limits[kinds[i]])
            draft_text(draft_list(limits[kinds[i]], "users"), NULL,
                       slurm_text(importer, account->users.items[i], "User"));
    intern_free(&all_caps);
}

/* A cap below the size of its pool is the quota's `gpus`. Any other is one of its `limits`. */
static void import_limits(const struct accounts *accounts, uint32_t id, struct draft *quota)
{
    struct slurm_importer *importer = accounts->importer;
    const struct slurm_account *account = &accounts->all.items[id];
    struct slurm_entry *items =
        slurm_items(importer, slurm_whole_field(importer, account->entry, WORDS("GrpTRES")));
    struct slurm_caps caps =
        caps_read(importer, items, slurm_field(account->entry, WORDS("GrpJobs")), account->name);

    if (importer->pools.count == 1 && caps.gpus != NOT_SET &&
        caps.gpus < importer->pools.items[0].gpus) {
        draft_whole(quota, "gpus", caps.gpus);
        caps.gpus = NOT_SET;
    }
    for (uint32_t pool = 0; pool < importer->pools.count; pool++) {
        int64_t gpus = caps_read_pool(importer, items, pool);

        if (gpus != NOT_SET && gpus < importer->pools.items[pool].gpus) {
            draft_value(draft_map(quota, "gpus"), "*", "100%%");
            draft_whole(draft_map(quota, "gpus"), importer->pools.items[pool].name, gpus);
        }
    }
    if (id > 0 && !draft_find(quota, "gpus"))
        draft_value(quota, "gpus", "100%%");
    if (account->has_children)
        draft_value(quota, "overcommit", "true");
    import_shares(accounts, id > 0 ? account->entry : NULL, quota, false);
    if (!caps_are_empty(caps))
        caps_write(caps, draft_row(quota, "limits"), "jobs");
    slurm_field(account->entry, WORDS("Fairshare", "Share"));
    if (account->entry)
        account_for_association(importer, account->entry, items, account->name);
}

static void import_account(const struct accounts *accounts, uint32_t id)
{
    struct slurm_importer *importer = accounts->importer;
    const struct slurm_account *account = &accounts->all.items[id];
    const struct slurm_account *parent = id > 0 ? &accounts->all.items[account->parent] : NULL;
    const struct slurm_field *qos =
        slurm_whole_field(importer, account->entry, WORDS("DefaultQOS", "Def QOS"));
    struct draft *quota = import_add_quota(
        importer->import,
        (struct site_quota){.name = account->name,
                            .parent_id = parent ? parent->name : NULL,
                            .place = account->entry ? account->entry->place : (struct place){0}});

    keep_allowed_qos(importer, account->entry, parent ? parent->entry : NULL);
    import_limits(accounts, id, quota);
    import_users(accounts, id, quota);
    if (qos)
        draft_text(draft_map(quota, "slurm"), "default_qos", slurm_need_qos(importer, qos->value));
    if (account->entry)
        account_add(importer->account, ACCOUNT_EXACT, account->name,
                    "an account's place, shares, GrpTRES and GrpJobs, and its users' shares and "
                    "limits on running jobs");
    else if (id > 0)
        account_add(importer->account, ACCOUNT_WARNING, account->name,
                    "no file describes this account, so it is under root, with one share and no "
                    "limits. Add the output of `sacctmgr dump CLUSTER file=FILE`");
}

void slurm_import_accounts(struct slurm_importer *importer)
{
    const struct slurm_entries *entries = &importer->files.lists[LIST_ASSOCIATIONS];
    struct accounts accounts = {.importer = importer,
                                .cluster = slurm_text(importer, importer->settings, "ClusterName")};

    find_account(&accounts, ROOT_ACCOUNT);
    for (size_t i = 0; i < entries->count; i++)
        if (is_of_cluster(&accounts, entries->items[i]))
            add_association(&accounts, entries->items[i]);
    for (size_t i = 0; i < importer->history.teams.count; i++)
        if (*importer->history.teams.items[i].name)
            find_account(&accounts, importer->history.teams.items[i].name);
    if (*accounts.cluster) {
        draft_text(importer->import->scenario, "name", accounts.cluster);
        draft_text(importer->import->for_export, "cluster", accounts.cluster);
    }
    for (size_t id = 1; id < accounts.all.count; id++)
        accounts.all.items[accounts.all.items[id].parent].has_children = true;
    choose_divisor(&accounts);
    for (uint32_t id = 0; id < accounts.all.count; id++)
        import_account(&accounts, id);
    for (size_t id = 0; id < accounts.all.count; id++)
        free(accounts.all.items[id].users.items);
    free(accounts.all.items);
    intern_free(&accounts.names);
    intern_free(&accounts.user_keys);
}
