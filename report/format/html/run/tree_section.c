/* tree_section.c - the quota tree, with each quota's size, rules and figures. */
#include "policy/preempt.h"
#include "report/analysis/common/measured.h"
#include "report/analysis/common/scheduler_traits.h"
#include "report/format/html/run/sections.h"
#include "report/format/run/run_tables.h"

enum { OPEN_QUOTAS = 40, MAX_LISTED_POOLS = 4, SIZE_COLUMN = 2 };

/* Where there is no room for every quota, the upper levels come first: all those above `depth`,
 * and the first `spare` at it.
 */
struct cut {
    uint32_t depth;
    size_t spare;
};

static struct cut cut_at(const struct scenario *scenario, size_t room)
{
    size_t *counts = memory_zeroed(scenario->quota_count + 1, sizeof *counts);
    struct cut cut = {0, room};

    for (uint32_t quota = 0; quota < scenario->quota_count; quota++)
        counts[scenario->quotas[quota].depth]++;
    while (counts[cut.depth] > 0 && counts[cut.depth] <= cut.spare)
        cut.spare -= counts[cut.depth++];
    free(counts);
    return cut;
}

/* Ask once for each quota, in order. */
static bool cut_admits(struct cut *cut, uint32_t depth)
{
    if (depth != cut->depth || cut->spare == 0)
        return depth < cut->depth;
    cut->spare--;
    return true;
}

static void put_rule(FILE *file, const struct scenario *scenario, const struct policy *rule)
{
    unsigned modules = (unsigned)policy_number(rule, RULE_MODULES);
    struct victim_bound bound = rule_bound(rule);

    markup(file, "<small><i class='key %s'></i>%s: ", page_rule_class(scenario, rule->name).text,
           rule->name);
    markup(file, "%s evicts %s", word_priorities((unsigned)policy_number(rule, RULE_PRIORITY)).text,
           word_priorities((unsigned)policy_number(rule, RULE_VICTIM_PRIORITY)).text);
    for (unsigned module = 0; module < MODULE_COUNT && modules != ALL_MODULES; module++)
        if (set_has(modules, module))
            markup(file, modules & ((1U << module) - 1) ? ", %s" : " of %s", module_names[module]);
    if (bound.only_lower)
        markup(file, ", if lower");
    if (bound.spares_descendants)
        markup(file, ", not descendants");
    markup(file, "</small>");
}

static void put_borrowing(FILE *file, const struct scenario *scenario, const struct quota *quota)
{
    int64_t mgpus = 0;

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        mgpus = min64(mgpus + quota->borrow_mgpus[pool], UNLIMITED_MGPUS);
    if (mgpus == UNLIMITED_MGPUS)
        markup(file, "<small>borrows without limit</small>");
    else if (mgpus > 0)
        markup(file, "<small>borrows up to %s</small>", word_gpus(mgpus).text);
}

static const struct scenario *scenario_at(const struct cell_place *at)
{
    return ((const struct analysis *)at->subject)->record->scenario;
}

static void put_policy(FILE *file, const struct cell_place *at)
{
    const struct scenario *scenario = scenario_at(at);
    const struct quota *quota = &scenario->quotas[at->id];
    bool is_root = quota->parent == NO_ID;

    markup(file, "<td class='text'>");
    if (!quotas_are_accounts(scenario) &&
        (is_root || quota->queue != scenario->quotas[ROOT_QUOTA].queue))
        markup(file, "<small>queue: %s</small>", quota->queue->name);
    put_borrowing(file, scenario, quota);
    for (uint32_t i = 0; i < quota->rules.count; i++)
        put_rule(file, scenario, &quota->rules.items[i]);
    markup(file, "</td>");
}

/* The column's item is a pool. */
static struct report_cell size_in_pool(const struct cell_place *at)
{
    int64_t mgpus = scenario_at(at)->quotas[at->id].size_mgpus[at->column->item];

    return mgpus > 0 ? cell_of_word(at, word_gpus(mgpus)) : (struct report_cell){0};
}

/* A stretch of the root's width, from 0 to 1. */
struct span {
    double left, right;
};

/* Lay the children side by side under their parent. Overcommitted ones are
 * squeezed to fit.
 */
static struct span *lay_out(const struct scenario *scenario)
{
    const struct quota *quotas = scenario->quotas;
    struct span *spans = memory_zeroed(scenario->quota_count, sizeof *spans);

    spans[ROOT_QUOTA].right = 1;
    for (uint32_t parent = 0; parent < scenario->quota_count; parent++) {
        int64_t all_mgpus = 0;
        double left = spans[parent].left;

        for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end)
            all_mgpus += scenario_quota_mgpus(scenario, child);
        all_mgpus = max64(max64(all_mgpus, scenario_quota_mgpus(scenario, parent)), 1);
        for (uint32_t child = parent + 1; child < quotas[parent].end; child = quotas[child].end) {
            double share = (double)scenario_quota_mgpus(scenario, child) / (double)all_mgpus;

            spans[child] =
                (struct span){left, left + share * (spans[parent].right - spans[parent].left)};
            left = spans[child].right;
        }
    }
    return spans;
}

/* The column's data is the span of each quota. */
static void put_share(FILE *file, const struct cell_place *at)
{
    struct span span = ((const struct span *)at->column->data)[at->id];
    struct plot strip = strip_open(file, (struct scale){.high = 1}, "bar");

    plot_box(&strip, quota_is_leaf(scenario_at(at)->quotas, (uint32_t)at->id) ? "good" : "plain",
             (struct plot_point){span.left, 0}, (struct plot_point){span.right, 1}, NULL);
    strip_close(&strip);
}

static struct report_table tree_table(const struct analysis *analysis, const struct span *spans)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct report_table table = quota_table(analysis);
    bool lists_pools = scenario->pool_count > 1 && scenario->pool_count <= MAX_LISTED_POOLS;

    for (uint32_t pool = 0; lists_pools && pool < scenario->pool_count; pool++)
        report_table_add(&table,
                         (struct report_column){scenario->pools[pool].name, ALIGN_RIGHT,
                                                .cell = size_in_pool, pool, .below = SIZE_COLUMN});
    report_table_add(&table,
                     (struct report_column){"share", ALIGN_LEFT, .data = spans, .draw = put_share});
    report_table_add(&table, (struct report_column){"rules", ALIGN_LEFT, .draw = put_policy});
    return table;
}

void section_tree(FILE *file, const struct analysis *analysis)
{
    const struct scenario *scenario = analysis->record->scenario;
    struct cut shown = cut_at(scenario, MAX_LISTING_ROWS), open = cut_at(scenario, OPEN_QUOTAS);
    struct span *spans = lay_out(scenario);
    struct report_table table = tree_table(analysis, spans);

    /* Below the root's children, a level is folded away whole or not at all. */
    if (open.depth > 1)
        open.spare = 0;
    page_section(file, "tree", "The quota tree");
    page_paragraph(file, "lead",
                   "A quota's figures cover the %sjobs in it and below it. The numbers in a rule "
                   "are priorities.%s",
                   record_is_partly_measured(analysis->record) ? "measured " : "",
                   scenario->changes.resize_count ? " Sizes are those at the start." : "");
    for (uint32_t id = 0; id < scenario->quota_count; id++) {
        uint32_t depth = scenario->quotas[id].depth;

        if (cut_admits(&shown, depth))
            vec_push(&table.rows, (struct report_row){id, depth, !cut_admits(&open, depth)});
    }
    page_table(file, "quota-table", &table);
    listing_note_cut(file, MAX_LISTING_ROWS, scenario->quota_count, ALL_ROWS);
    free(spans);
}
