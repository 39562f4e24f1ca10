#include "study/unjudged.h"

#include <string.h>

#include "report/format/prose.h"

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_among(const struct goal *goal, struct goal_list goals)
{
    for (const struct goal *other = goals.items; other < goals.items + goals.count; other++)
        if (other->scope == goal->scope && is_same_text(other->name, goal->name) &&
            other->figure == goal->figure && other->comparison == goal->comparison &&
            (goal->word ? is_same_text(other->word, goal->word) : other->bound == goal->bound))
            return true;
    return false;
}

void note_unjudged_goals(struct provenance *provenance, struct goal_list judged,
                         const struct scenario *base, struct arena *arena)
{
    struct prose prose = {0};

    for (size_t i = 0; judged.count > 0 && i < base->goal_count; i++) {
        if (is_among(&base->goals[i], judged))
            continue;
        if (!prose.text)
            prose_add(&prose, "the scenario's `expect` is not judged here; to judge it too, add");
        prose_add(&prose, " --goal ");
        prose_add_shell_word(&prose, base->goals[i].text);
    }
    if (prose.text)
        provenance_add_note(provenance, (struct note){false, prose.text}, arena);
    free(prose.text);
}
