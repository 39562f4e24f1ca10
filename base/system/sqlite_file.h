/* sqlite_file.h - the files that belong to a SQLite database, which nothing else may write.
 *
 * They are the database, and the journals that SQLite keeps beside it: NAME-journal, NAME-wal and
 * NAME-shm. A journal counts even while it does not exist, because SQLite would take any file of
 * that name for its own.
 */
#ifndef BASE_SYSTEM_SQLITE_FILE_H
#define BASE_SYSTEM_SQLITE_FILE_H

#include <stdbool.h>

#define SQLITE_FILE_MAGIC "SQLite format 3"

/* Does a path lead to a file of any existing database? Do not ask during a transaction: closing a
 * file releases the locks that the process holds on it.
 */
bool sqlite_file_is_any(const char *path);

/* Does it lead to a file of this database, which need not exist yet? */
bool sqlite_file_is_of(const char *database, const char *path);

#endif
