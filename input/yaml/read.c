/* Build a tree from libyaml's events. libyaml itself allows repeated keys and cycles of aliases,
 * does not know `<<`, and has no limits, so those are dealt with here. An alias shares its anchor's
 * items, and takes no memory.
 */
#include "base/intern.h"
#include "base/units.h"
#include "input/yaml.h"
#include "input/yaml/syntax.h"

#define STANDARD_TAGS "tag:yaml.org,2002:"

struct anchor {
    struct yaml node;
    int height;    /* the levels of lists and mappings in it */
    bool is_whole; /* false while its own items are being read */
};

struct key_use {
    uint32_t map, line; /* the latest mapping to use a key, and where */
};

struct yaml_reader {
    struct syntax syntax;
    struct arena *arena;
    struct error *error;
    int deepest;            /* level within the node being read */
    VEC(struct yaml) stack; /* the items of the lists and mappings that are still open */
    struct intern anchor_names, keys;
    VEC(struct anchor) anchors;
    VEC(struct key_use) key_uses;
    uint32_t map_count;
};

static bool read_node(struct yaml_reader *reader, const char *key, int depth, struct yaml *node);

static bool reach(struct yaml_reader *reader, int depth)
{
    reader->deepest = (int)max64(reader->deepest, depth);
    return depth <= MAX_YAML_DEPTH ||
           error_at(reader->error, syntax_place(&reader->syntax),
                    "nested more than %d levels deep; flatten it", MAX_YAML_DEPTH);
}

static bool read_alias(struct yaml_reader *reader, int depth, struct yaml *node)
{
    const char *name = (const char *)reader->syntax.event.data.alias.anchor;
    uint32_t id = intern_find_text(&reader->anchor_names, name);

    if (id == NO_ID)
        return error_at(reader->error, node->place,
                        "the alias *%s has no anchor; put &%s on a value above it, or quote it",
                        name, name);

    struct anchor anchor = reader->anchors.items[id];
    if (!anchor.is_whole)
        return error_at(reader->error, node->place,
                        "the alias *%s is inside its own anchor, which makes a cycle; remove it",
                        name);
    anchor.node.key = node->key;
    *node = anchor.node;
    return reach(reader, depth + anchor.height);
}

static bool read_scalar(struct yaml_reader *reader, struct yaml *node)
{
    const yaml_event_t *event = &reader->syntax.event;
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;

    if (strlen(text) != length)
        return error_at(reader->error, node->place, "text cannot hold a NUL; remove it");
    node->text = arena_text(reader->arena, text, length);
    node->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    return true;
}

static bool read_pair(struct yaml_reader *reader, int depth, struct yaml *value)
{
    struct yaml key;

    if (!read_node(reader, "", depth, &key))
        return false;
    if (key.kind != YAML_SCALAR)
        return error_at(reader->error, key.place,
                        "a key must be plain text, not a list or mapping");
    if (!syntax_next(&reader->syntax, reader->error) || !read_node(reader, key.text, depth, value))
        return false;
    value->key_line = key.place.line;
    value->key_column = key.place.column;
    return true;
}

/* Note that the latest mapping has an item's key. Returns the line where it had it before, or 0. */
static uint32_t use_key(struct yaml_reader *reader, const struct yaml *item)
{
    uint32_t id = intern_add_text(&reader->keys, item->key);

    if (id == reader->key_uses.count)
        vec_push(&reader->key_uses, (struct key_use){0});
    if (reader->key_uses.items[id].map == reader->map_count)
        return reader->key_uses.items[id].line;
    reader->key_uses.items[id] =
        (struct key_use){reader->map_count, item->key_line ? item->key_line : 1};
    return 0;
}

/* Put the keys that `merge` brings in the place of the stack's item `at`. */
static bool merge_keys(struct yaml_reader *reader, struct yaml merge, size_t at)
{
    struct yaml_items maps = yaml_as_list(&merge);
    size_t later_count = reader->stack.count - at - 1;
    struct yaml *later =
        arena_copy(reader->arena, reader->stack.items + at + 1, later_count, sizeof *later);

    reader->stack.count = at;
    for (const struct yaml *map = maps.items; maps.count > 0; map++, maps.count--) {
        if (map->kind != YAML_MAP)
            return error_at(reader->error, yaml_key_place(&merge),
                            "<< merges a mapping, or a list of them; write <<: *name");
        for (uint32_t i = 0; i < map->count; i++)
            if (!use_key(reader, &map->items[i]))
                vec_push(&reader->stack, map->items[i]);
    }
    for (size_t i = 0; i < later_count; i++)
        vec_push(&reader->stack, later[i]);
    return true;
}

/* Refuse repeated keys among the stack's items from `first` on, and expand any `<<`. */
static bool settle_keys(struct yaml_reader *reader, size_t first)
{
    size_t merge = SIZE_MAX;

    reader->map_count++;
    for (size_t i = first; i < reader->stack.count; i++) {
        const struct yaml *item = &reader->stack.items[i];
        uint32_t earlier_line = use_key(reader, item);

        if (earlier_line)
            return error_at(reader->error, yaml_key_place(item),
                            "repeated key \"%s\", which is already on line %u; keep one of them",
                            item->key, earlier_line);
        if (strcmp(item->key, "<<") == 0)
            merge = i;
    }
    return merge == SIZE_MAX || merge_keys(reader, reader->stack.items[merge], merge);
}

static bool read_items(struct yaml_reader *reader, int depth, struct yaml *node)
{
    const yaml_event_t *event = &reader->syntax.event;
    size_t first = reader->stack.count;
    struct yaml item;

    node->kind = event->type == YAML_MAPPING_START_EVENT ? YAML_MAP : YAML_LIST;
    if (!reach(reader, depth))
        return false;
    for (;;) {
        if (!syntax_next(&reader->syntax, reader->error))
            return false;
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
            break;
        if (node->kind == YAML_MAP ? !read_pair(reader, depth, &item)
                                   : !read_node(reader, node->key, depth, &item))
            return false;
        vec_push(&reader->stack, item);
    }
    if (node->kind == YAML_MAP && !settle_keys(reader, first))
        return false;
    node->count = (uint32_t)(reader->stack.count - first);
    node->items = arena_copy(reader->arena, reader->stack.items + first, node->count, sizeof item);
    reader->stack.count = first;
    return true;
}

static bool read_value(struct yaml_reader *reader, int depth, struct yaml *node)
{
    return reader->syntax.event.type == YAML_SCALAR_EVENT ? read_scalar(reader, node)
                                                          : read_items(reader, depth + 1, node);
}

static bool read_anchored(struct yaml_reader *reader, const char *name, int depth,
                          struct yaml *node)
{
    uint32_t id = intern_add_text(&reader->anchor_names, name);
    int deepest_before = reader->deepest;

    if (id == reader->anchors.count)
        vec_push(&reader->anchors, (struct anchor){0});
    reader->anchors.items[id].is_whole = false;
    reader->deepest = depth;
    if (!read_value(reader, depth, node))
        return false;
    reader->anchors.items[id] = (struct anchor){*node, reader->deepest - depth, true};
    reader->deepest = (int)max64(deepest_before, reader->deepest);
    return true;
}

/* Read the node that begins with the latest event, and lies within `depth` lists and mappings. */
static bool read_node(struct yaml_reader *reader, const char *key, int depth, struct yaml *node)
{
    const yaml_event_t *event = &reader->syntax.event;
    struct place place = syntax_place(&reader->syntax);

    *node = (struct yaml){
        .key = key, .place = place, .key_line = place.line, .key_column = place.column};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, node);

    const char *anchor = syntax_anchor(event), *tag = syntax_tag(event);
    if (tag && strncmp(tag, STANDARD_TAGS, strlen(STANDARD_TAGS)) != 0)
        return error_at(reader->error, place,
                        "the tag %s means nothing here; remove it, or quote the value", tag);
    return anchor ? read_anchored(reader, anchor, depth, node) : read_value(reader, depth, node);
}

/* An editor may leave a `---` at either end, so empty documents are passed over. If `root` is a
 * list, each document is added to it. */
static bool read_documents(struct yaml_reader *reader, struct yaml *root)
{
    bool takes_all = root->kind == YAML_LIST;
    struct yaml document;

    while (syntax_next(&reader->syntax, reader->error)) {
        if (reader->syntax.event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->syntax.event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!syntax_next(&reader->syntax, reader->error) || !read_node(reader, "", 0, &document))
            return false;
        if (takes_all && !yaml_is_null(&document))
            vec_push(&reader->stack, document);
        else if (yaml_is_null(root) && (document.kind != YAML_SCALAR || document.text[0]))
            *root = document;
        else if (!yaml_is_null(&document))
            return error_at(
                reader->error, document.place,
                "a second YAML document begins here; remove the ---, or split the file");
    }
    return false;
}

static const struct yaml *read_tree(const char *file, const char *text, bool has_lines,
                                    bool takes_all, struct arena *arena, struct error *error)
{
    struct yaml_reader reader = {.arena = arena, .error = error};
    struct yaml root = {.key = "", .text = "", .place = {file, has_lines, has_lines}};

    root.kind = takes_all ? YAML_LIST : YAML_SCALAR;
    syntax_open(&reader.syntax, file, text, has_lines);
    vec_reserve(&reader.stack, 1);
    bool ok = yaml_check_size(file, text, has_lines, error) && read_documents(&reader, &root);

    if (ok && takes_all) {
        root.count = (uint32_t)reader.stack.count;
        root.items = arena_copy(arena, reader.stack.items, root.count, sizeof root);
    }
    syntax_close(&reader.syntax);
    free(reader.stack.items);
    free(reader.anchors.items);
    free(reader.key_uses.items);
    intern_free(&reader.anchor_names);
    intern_free(&reader.keys);
    return ok ? arena_copy(arena, &root, 1, sizeof root) : NULL;
}

const struct yaml *yaml_read(const char *file, const char *text, struct arena *arena,
                             struct error *error)
{
    return read_tree(file, text, true, false, arena, error);
}

const struct yaml *yaml_read_documents(const char *file, const char *text, struct arena *arena,
                                       struct error *error)
{
    return read_tree(file, text, true, true, arena, error);
}

const struct yaml *yaml_read_value(const char *label, const char *text, struct arena *arena,
                                   struct error *error)
{
    return read_tree(label, text, false, false, arena, error);
}
