/* The output of McCalpin's STREAM, in C or Fortran. */
#ifndef CALIBRATE_TRIAD_H
#define CALIBRATE_TRIAD_H

#include "calibrate/source.h"

/* What the lines above a run's rates have said. Start with a zeroed one. */
typedef struct {
    int threads, element_bytes;
    int64_t elements;  /* in one array */
    bool in_megabytes; /* the rates' heading says so */
    bool of_mpi;
} stream_run;

bool is_stream_line(const char *line);
bool read_stream_line(source *s, stream_run *run, const char *line, GError **error);

#endif
