/* The limits on the nodes and bytes of a YAML text, with its aliases expanded. */
#include "base/intern.h"
#include "base/units.h"
#include "input/yaml.h"
#include "input/yaml/syntax.h"

#define FIX "once aliases are expanded; use `count`, or put the jobs in a trace"

struct extent {
    int64_t nodes, bytes;
};

/* A node that has begun. */
struct open_collection {
    uint32_t anchor; /* or NO_ID */
    struct extent before;
};

struct size_counter {
    struct extent total;
    struct intern anchor_names;
    VEC(struct extent) anchors;
    VEC(struct open_collection) open;
};

static void open_node(struct size_counter *counter, const yaml_event_t *event)
{
    const char *name = syntax_anchor(event);
    uint32_t anchor = name ? intern_add_text(&counter->anchor_names, name) : NO_ID;

    if (anchor == counter->anchors.count)
        vec_push(&counter->anchors, (struct extent){0});
    vec_push(&counter->open, (struct open_collection){anchor, counter->total});
    counter->total.nodes++;
}

static void close_node(struct size_counter *counter)
{
    struct open_collection node = counter->open.items[--counter->open.count];

    if (node.anchor != NO_ID)
        counter->anchors.items[node.anchor] = (struct extent){
            counter->total.nodes - node.before.nodes, counter->total.bytes - node.before.bytes};
}

static void expand_alias(struct size_counter *counter, const char *name)
{
    uint32_t anchor = intern_find_text(&counter->anchor_names, name);

    if (anchor != NO_ID) {
        counter->total.nodes += counter->anchors.items[anchor].nodes;
        counter->total.bytes += counter->anchors.items[anchor].bytes;
    }
}

static void count_event(struct size_counter *counter, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        expand_alias(counter, (const char *)event->data.alias.anchor);
        break;
    case YAML_SCALAR_EVENT:
        open_node(counter, event);
        counter->total.bytes += (int64_t)event->data.scalar.length;
        close_node(counter);
        break;
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT:
        open_node(counter, event);
        break;
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        close_node(counter);
        break;
    default:
        break;
    }
}

static bool check_total(struct extent total, struct place place, struct error *error)
{
    if (total.nodes > MAX_YAML_NODES)
        return error_at(error, place, "more than 10 million YAML nodes " FIX);
    return total.bytes <= MAX_YAML_BYTES || error_at(error, place, "more than 64 MiB of YAML " FIX);
}

bool yaml_check_size(const char *file, const char *text, bool has_lines, struct error *error)
{
    struct size_counter counter = {0};
    struct syntax syntax;
    bool ok = true;

    /* With no anchor, a byte makes two nodes at the most. */
    if (!strchr(text, '&') && strlen(text) < MAX_YAML_NODES / 2)
        return true;
    vec_reserve(&counter.open, 1);
    vec_reserve(&counter.anchors, 1);
    syntax_open(&syntax, file, text, has_lines);
    while (ok && counter.open.count <= MAX_YAML_DEPTH && syntax_next(&syntax, error) &&
           syntax.event.type != YAML_STREAM_END_EVENT) {
        count_event(&counter, &syntax.event);
        ok = check_total(counter.total, syntax_place(&syntax), error);
    }
    syntax_close(&syntax);
    intern_free(&counter.anchor_names);
    free(counter.anchors.items);
    free(counter.open.items);
    return ok;
}
