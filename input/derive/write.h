/* write.h - the values and comments of a derived scenario, as YAML. */
#ifndef INPUT_DERIVE_WRITE_H
#define INPUT_DERIVE_WRITE_H

#include <stdio.h>

#include "base/zone.h"
#include "input/yaml.h"

void derive_write_yaml(FILE *out, const struct yaml *node);
/* Anything but a plain word goes in quotes. */
void derive_write_text(FILE *out, const char *text);
/* A whole line. Text from a file stays inside its comment, whatever it holds. */
void derive_write_comment(FILE *out, const char *text);
/* A time as job_time gives it: a date in `zone`, or a duration. */
void derive_write_time(FILE *out, const struct zone *zone, int64_t time);

#endif
