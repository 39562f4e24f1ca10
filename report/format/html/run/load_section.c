/* load_section.c - held against busy and waiting GPUs over time: in all, by pool and by quota. */
#include "base/zone.h"
#include "report/format/chart/load.h"
#include "report/format/html/run/sections.h"
#include "report/format/html/time_chart.h"

/* The steps of all the charts together are limited, so that the page stays small. */
enum { MAX_QUOTA_PANELS = 24, MAX_POOL_PANELS = 6, MAX_PAGE_STEPS = 64000 };

/* A backlog can be many times the cluster, so it has a plot and a scale of its own. */
enum { HELD_PLOT, WAITING_PLOT };

static const struct {
    enum load_part part;
    struct time_line line;
    const char *key, *meaning; /* in the legend */
} parts[] = {
    {LOAD_HELD, {"blank", "held", .shape = SHAPE_READING}, NULL, NULL},
    {LOAD_BUSY, {"busy", "busy", .shape = SHAPE_LAYER}, "busy", "busy"},
    {LOAD_IDLE, {"idle", "idle", .shape = SHAPE_LAYER}, "idle", "idle"},
    {LOAD_UNMEASURED,
     {"unmeasured", "no reading", .shape = SHAPE_LAYER},
     "unmeasured",
     "no reading"},
    {LOAD_PEAK_HELD,
     {"peak-held", "peak held", SHAPE_AREA, .merge = MERGE_PEAK},
     "peak-held",
     "peak held"},
    {LOAD_WAITING, {"waiting", "waiting", SHAPE_LAYER, .plot = WAITING_PLOT}, "waiting", "waiting"},
    {LOAD_PEAK_WAITING,
     {"peak-waiting", "peak waiting", SHAPE_AREA, MERGE_PEAK, .plot = WAITING_PLOT},
     "peak-waiting",
     "peak waiting"},
    {LOAD_LIMIT,
     {"limit", "limit", .shape = SHAPE_STROKE},
     "line limit",
     "usable GPUs, or a quota's size"},
    {LOAD_CLOSED, {"closed", "GPUs closed", .shape = SHAPE_LANE}, "closed", "closed by a calendar"},
    {LOAD_DOWN,
     {"down", "GPUs down", .shape = SHAPE_LANE},
     "down",
     "down: failed or in maintenance"},
    {LOAD_LATE,
     {"late", "late hand-backs", SHAPE_LANE, .merge = MERGE_SUM},
     "late",
     "handed back late"},
    {LOAD_INTERRUPTED,
     {"cut", "jobs interrupted", SHAPE_LANE, .merge = MERGE_SUM},
     "cut",
     "cut: jobs interrupted"},
};

static struct chart_load *detailed_load(const struct run_series *series, uint32_t quota,
                                        uint32_t pool)
{
    struct chart_load *load = load_create(series, quota, pool, MAX_LOAD_STEPS);

    load_add_detail(load, series);
    return load;
}

/* Releases the load. */
static void put_chart(FILE *file, const struct record *record, const char *name,
                      struct chart_load *load)
{
    bool has_waits = load_most(load, LOAD_WAITING) > 0;
    struct time_line lines[COUNT_OF(parts)];

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        lines[i] = parts[i].line;
        lines[i].values = load->values[parts[i].part];
    }
    time_chart_put(file, &(struct time_chart){
                             .name = name,
                             .record = record,
                             .span = load->span,
                             .step_s = load->step_s,
                             .step_count = load->step_count,
                             .is_large = load->quota == ROOT_QUOTA && load->pool == NO_ID,
                             .y_titles = {has_waits ? "GPUs held" : "GPUs held; nobody waited",
                                          has_waits ? "GPUs waited for" : NULL},
                             .lines = lines,
                             .line_count = COUNT_OF(lines),
                         });
    free(load);
}

static void put_legend(FILE *file, const struct record *record, const struct chart_load *load)
{
    bool is_all_measured =
        record->measured.from_s <= load->span.from_s && record->measured.to_s >= load->span.to_s;
    struct key keys[COUNT_OF(parts) + 1] = {
        [COUNT_OF(parts)] = {"outside", is_all_measured ? NULL : "not measured"}};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (load_most(load, parts[i].part) > 0)
            keys[i] = (struct key){parts[i].key, parts[i].meaning};
    page_legend(file, keys, COUNT_OF(keys));
}

static void open_panels(FILE *file, const char *title, const struct top *top)
{
    markup(file, "<h3>%s</h3>", title);
    if (top->count < top->offered)
        page_paragraph(file, "note",
                       "These are the largest %zu of %s. <code>%s</code> gives them all.",
                       top->count, word_count((double)top->offered).text, ALL_ROWS);
    markup(file, "<div class='panels'>");
}

static void put_pools(FILE *file, const struct run_series *series)
{
    const struct scenario *scenario = series->record->scenario;
    struct top top = {.most = MAX_POOL_PANELS};

    for (uint32_t pool = 0; pool < scenario->pool_count; pool++)
        top_offer(&top, pool, mgpus_to_gpus(scenario->pools[pool].mgpus));
    top_sort_by_id(&top);
    open_panels(file, "By pool", &top);
    for (size_t i = 0; i < top.count; i++) {
        uint32_t pool = (uint32_t)top.items[i].id;

        put_chart(file, series->record, scenario->pools[pool].name,
                  detailed_load(series, ROOT_QUOTA, pool));
    }
    markup(file, "</div>\n");
}

static void put_quotas(FILE *file, const struct run_series *series)
{
    struct top top = load_choose_quotas(series, MAX_QUOTA_PANELS);

    if (top.count == 0)
        return;
    open_panels(file, "By quota, each with those below it", &top);
    for (size_t i = 0; i < top.count; i++) {
        uint32_t quota = (uint32_t)top.items[i].id;

        put_chart(file, series->record, series->record->scenario->quotas[quota].name,
                  detailed_load(series, quota, NO_ID));
    }
    markup(file, "</div>\n");
}

static size_t steps_for_each_chart(const struct scenario *scenario)
{
    int64_t chart_count = min64(scenario->quota_count, MAX_QUOTA_PANELS + 1) +
                          min64(scenario->pool_count, MAX_POOL_PANELS);

    return (size_t)min64(MAX_LOAD_STEPS, MAX_PAGE_STEPS / chart_count);
}

void section_load(FILE *file, const struct analysis *analysis)
{
    const struct record *record = analysis->record;
    struct interval span = load_span(analysis);

    if (!load_exists(record))
        return;

    struct run_series *series =
        series_create_within(record, span, steps_for_each_chart(record->scenario), WITH_PEAKS);
    struct chart_load *load = detailed_load(series, ROOT_QUOTA, NO_ID);

    page_section(file, "load", "Held, busy and waiting");
    page_paragraph(file, "lead",
                   "Solid colours are means, and the pale area behind them is the peak. The finest "
                   "step is %s. Times are in %s.%s",
                   word_exact_duration(load->step_s).text, zone_name(record->scenario->zone),
                   span.to_s < analysis_span(analysis).to_s ? " The run's long tail is not drawn."
                                                            : "");
    put_legend(file, record, load);
    put_chart(file, record, "The whole cluster", load);
    if (record->scenario->pool_count > 1)
        put_pools(file, series);
    put_quotas(file, series);
    series_destroy(series);
}
