/* version.h - the program's version. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define QUOTASIM_VERSION "1.1.0"

#endif
