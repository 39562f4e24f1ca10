#include <string.h>

#include "base/zone.h"
#include "cli/check/findings.h"
#include "input/source.h"
#include "policy/scheduler.h"
#include "report/analysis/capacity/fair_shares.h"
#include "report/analysis/common/scheduler_traits.h"
#include "report/format/grid.h"
#include "report/format/run/provenance_report.h"
#include "report/format/words.h"

enum { MAX_ROWS = 100, INDENT = 2, RULE_COLUMNS = 14 };

struct page {
    const struct check_findings *findings;
    const struct scenario *scenario;
    const struct terminal *terminal;
    size_t max_rows;
};

static void print_rest(const struct page *page, size_t count)
{
    if (count > page->max_rows)
        terminal_line(page->terminal, STYLE_DIM, "  and %s more, which --all shows",
                      word_count((double)(count - page->max_rows)).text);
}

static void print_verdict(const struct page *page)
{
    const struct scenario *scenario = page->scenario;
    size_t warning_count = page->findings->warnings.count;

    terminal_write(page->terminal, STYLE_BOLD, "%s%s%s is valid", scenario->name,
                   scenario->variant ? ", variant " : "",
                   scenario->variant ? scenario->variant : "");
    if (warning_count > 0)
        terminal_write(page->terminal, STYLE_WARN, ", with %s",
                       word_counted((double)warning_count, "warning").text);
    terminal_line(page->terminal, STYLE_PLAIN, ": %s in %s, from %s %s%s.",
                  word_counted(page->findings->asked[ROOT_QUOTA].jobs, "job").text,
                  word_counted(scenario->quota_count, "quota").text,
                  date_format(scenario->zone, scenario->start_unix_s, DATE_MINUTE " %Z").text,
                  scenario->duration_s == NEVER_S ? "until done" : "for ",
                  scenario->duration_s == NEVER_S ? ""
                                                  : word_exact_duration(scenario->duration_s).text);
}

static void add_layout(struct grid *grid, const struct pool *pool)
{
    bool is_even = pool->mgpus == GPU_MGPUS * pool->node_count * pool->largest_node_gpus;

    if (pool->kind == POOL_FLAT)
        grid_text(grid, "flat");
    else if (pool->kind == POOL_CUBES)
        grid_cell(grid, STYLE_PLAIN, "%s of TPU chips",
                  word_counted(pool->node_count, "cube").text);
    else
        grid_cell(grid, STYLE_PLAIN, "%s of %s%u", word_counted(pool->node_count, "node").text,
                  is_even ? "" : "up to ", pool->largest_node_gpus);
}

static int64_t amount_of(struct host host, bool is_memory)
{
    return is_memory ? host.memory_bytes : host.microcpus;
}

/* The CPUs or the memory of a flat pool, or of each node: "64 CPUs", or "32 CPUs to 64 CPUs". */
static void add_hosts(struct grid *grid, const struct pool *pool, bool is_memory)
{
    struct word (*word_of)(int64_t) = is_memory ? word_bytes : word_cpus;
    int64_t least = UNLIMITED_HOST, most = 0;
    const char *each = pool->kind == POOL_FLAT ? "" : " a node";

    for (uint32_t i = 0; pool->hosts && i < pool_host_count(pool); i++) {
        least = min64(least, amount_of(pool->hosts[i], is_memory));
        most = max64(most, amount_of(pool->hosts[i], is_memory));
    }
    if (least == UNLIMITED_HOST)
        grid_text(grid, "");
    else if (least == most)
        grid_cell(grid, STYLE_PLAIN, "%s%s", word_of(least).text, each);
    else
        grid_cell(grid, STYLE_PLAIN, "%s to %s%s", word_of(least).text,
                  most == UNLIMITED_HOST ? "any" : word_of(most).text, each);
}

static void print_pools(const struct page *page)
{
    struct grid grid = {.indent = INDENT};

    grid_column(&grid, ALIGN_NAME, "pool");
    grid_column(&grid, ALIGN_RIGHT, "GPUs");
    grid_column(&grid, ALIGN_LEFT, "layout");
    grid_column(&grid, ALIGN_LEFT, "CPUs");
    grid_column(&grid, ALIGN_LEFT, "memory");
    grid_column(&grid, ALIGN_RIGHT, "speed");
    grid_column(&grid, ALIGN_LEFT, "available");
    for (uint32_t id = 0; id < page->scenario->pool_count && id < page->max_rows; id++) {
        const struct pool *pool = &page->scenario->pools[id];

        grid_text(&grid, pool->name);
        grid_text(&grid, word_gpus(pool->mgpus).text);
        add_layout(&grid, pool);
        add_hosts(&grid, pool, false);
        add_hosts(&grid, pool, true);
        grid_text(&grid,
                  pool->speed_ppm == PPM ? "" : word_exact((double)pool->speed_ppm / PPM).text);
        grid_text(&grid, pool->calendar ? "by its calendar" : "");
    }
    grid_print(&grid, page->terminal);
    print_rest(page, page->scenario->pool_count);
}

/* "48", or with several pools "48 a100, 16 t4". */
static void add_sizes(struct grid *grid, const struct scenario *scenario, const int64_t *mgpus,
                      const char *when_none)
{
    struct prose text = {0};

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++) {
        if (mgpus[pool] == 0)
            continue;
        prose_add(&text, "%s%s", text.text ? ", " : "",
                  mgpus[pool] == UNLIMITED_MGPUS ? "any" : word_gpus(mgpus[pool]).text);
        if (scenario->pool_count > 1)
            prose_add(&text, " %s", scenario->pools[pool].name);
    }
    grid_text(grid, text.text ? text.text : when_none);
    free(text.text);
}

static void add_kept(struct grid *grid, const struct scenario *scenario, const struct quota *quota)
{
    int64_t mgpus[MAX_POOLS];

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        mgpus[pool] = quota_kept_mgpus(quota, pool, quota->size_mgpus[pool]);
    add_sizes(grid, scenario, mgpus, "");
}

static void add_rule_names(struct grid *grid, const struct quota *quota)
{
    struct prose text = {0};

    for (uint32_t i = 0; i < quota->rules.count; i++)
        prose_add(&text, "%s%s", text.text ? ", " : "", quota->rules.items[i].name);
    grid_text(grid, text.text ? text.text : "");
    free(text.text);
}

static void print_tree(const struct page *page)
{
    const struct scenario *scenario = page->scenario;
    struct grid grid = {.indent = INDENT};

    grid_column(&grid, ALIGN_LEFT, "quota");
    grid_column(&grid, ALIGN_RIGHT, "GPUs");
    grid_column(&grid, ALIGN_RIGHT, "may borrow");
    grid_column(&grid, ALIGN_RIGHT, "keeps");
    grid_column(&grid, ALIGN_RIGHT, "weight");
    grid_column(&grid, ALIGN_LEFT, "queue");
    grid_column(&grid, ALIGN_RIGHT, "jobs");
    grid_column(&grid, ALIGN_RIGHT, "GPU-hours");
    grid_column(&grid, ALIGN_LEFT, "rules");
    for (uint32_t id = 0; id < scenario->quota_count && id < page->max_rows; id++) {
        const struct quota *quota = &scenario->quotas[id];

        grid_cell(&grid, STYLE_PLAIN, "%*s%s", (int)quota->depth * INDENT, "", quota->name);
        add_sizes(&grid, scenario, quota->size_mgpus, "0");
        add_sizes(&grid, scenario, quota->borrow_mgpus, "");
        add_kept(&grid, scenario, quota);
        grid_text(&grid, quota->weight_ppm != PPM ||
                                 (id != ROOT_QUOTA && scenario_has_fair_share(scenario))
                             ? word_exact((double)quota->weight_ppm / PPM).text
                             : "");
        grid_text(&grid, quotas_are_accounts(scenario) ? "" : quota->queue->name);
        grid_text(&grid, word_count(page->findings->asked[id].jobs).text);
        grid_text(&grid, word_amount(gpu_time_hours(page->findings->asked[id].time)).text);
        add_rule_names(&grid, quota);
    }
    grid_print(&grid, page->terminal);
    print_rest(page, scenario->quota_count);
}

static void print_list(const struct page *page, const finding_list *list)
{
    for (size_t i = 0; i < list->count && i < page->max_rows; i++) {
        terminal_write(page->terminal, STYLE_DIM, "  %-*s", RULE_COLUMNS, list->items[i].kind);
        terminal_hanging(page->terminal, STYLE_PLAIN, INDENT + RULE_COLUMNS,
                         list->items[i].text.text);
    }
    print_rest(page, list->count);
}

static void print_rules(const struct page *page)
{
    const finding_list *rules = &page->findings->rules;

    terminal_line(page->terminal, STYLE_BOLD, "Who can preempt whom");
    if (rules->count == 0)
        terminal_line(
            page->terminal, STYLE_PLAIN, "  %s",
            page->findings->no_rules
                ? page->findings->no_rules
                : "Nobody: no quota has a `preemption` rule, and there are no spot jobs.");
    print_list(page, rules);
}

static void print_sharing(const struct page *page)
{
    if (page->findings->sharing.count == 0)
        return;
    terminal_newline(page->terminal);
    terminal_line(page->terminal, STYLE_BOLD, "How the cluster is shared");
    print_list(page, &page->findings->sharing);
}

static void print_variants(const struct page *page)
{
    const struct check_findings *findings = page->findings;
    struct prose text = {0};

    for (size_t i = 0; i < findings->variant_count; i++)
        prose_add(&text, "%s%s", list_joint(i, findings->variant_count),
                  findings->variants[i].name);
    if (text.text) {
        terminal_newline(page->terminal);
        terminal_paragraph(page->terminal, STYLE_PLAIN, "Valid too: the variant%s %s.",
                           findings->variant_count > 1 ? "s" : "", text.text);
    }
    free(text.text);
}

void findings_print(const struct check_findings *findings, const struct terminal *terminal,
                    bool in_full)
{
    struct page page = {findings, findings->scenario, terminal, in_full ? SIZE_MAX : MAX_ROWS};
    struct provenance provenance = provenance_of(page.scenario);

    print_verdict(&page);
    provenance_print_changes(terminal, &provenance);
    terminal_newline(terminal);
    print_pools(&page);
    terminal_newline(terminal);
    print_tree(&page);
    print_rest(&page, findings_print_services(findings, terminal, page.max_rows));
    terminal_newline(terminal);
    print_rules(&page);
    print_sharing(&page);
    print_variants(&page);
}
