/* syntax.h - libyaml's events, and its errors in words that say what to fix. */
#ifndef INPUT_YAML_SYNTAX_H
#define INPUT_YAML_SYNTAX_H

#include <yaml.h>

#include "base/error.h"

struct syntax {
    const char *file, *text;
    bool has_lines; /* that are worth naming in a place */
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
};

/* Both strings are borrowed until syntax_close. */
void syntax_open(struct syntax *syntax, const char *file, const char *text, bool has_lines);
void syntax_close(struct syntax *syntax);

bool syntax_next(struct syntax *syntax, struct error *error);

/* Where the latest event begins. */
struct place syntax_place(const struct syntax *syntax);

/* Of the scalar, list or mapping that an event begins; NULL if it has none. All three kinds of
 * event begin with these two members.
 */
static inline const char *syntax_anchor(const yaml_event_t *event)
{
    return (const char *)event->data.scalar.anchor;
}

static inline const char *syntax_tag(const yaml_event_t *event)
{
    return (const char *)event->data.scalar.tag;
}

/* Check the limits on the nodes and bytes of a text, with its aliases expanded. It keeps no nodes,
 * so it needs no memory to refuse a text that has too many. It passes a text that has any other
 * fault, which the reader then finds. It is in size.c. */
bool yaml_check_size(const char *file, const char *text, bool has_lines, struct error *error);

#endif
