/* embedded.h - text files of the source tree that are built into the program.
 *
 * mk/embed.mk lists them: scenarios, the labs' answers, SQL, and the reports' styles and scripts.
 */
#ifndef BASE_SYSTEM_EMBEDDED_H
#define BASE_SYSTEM_EMBEDDED_H

struct embedded_file {
    const char *path; /* from the top of the tree, as "scenarios/demo.yaml" */
    const char *text;
};

/* In order of path. The last has a NULL path. */
extern const struct embedded_file embedded_files[];

/* The text of the file at that path, or NULL. */
const char *embedded_text(const char *path);

#endif
