#pragma once

/* The layout of an .ember file, which help/reference/ember-format.md describes. Files outlive
 * releases: a change here needs a new version, a fixture, and a reader for the old one. */

#define EMBER_CONTAINER_VERSION 1
#define EMBER_CONTAINER_APPLICATION_ID 0x456d6272 /* "Embr" */
#define EMBER_CONTAINER_CHUNK_SIZE (1 << 20)

/* What a part is for. A container has at most one part of each role, and readers pass over roles
 * that they do not know. */
#define EMBER_PART_CAPTURE "capture" /* a trace or heap walk in any format that we import */
#define EMBER_PART_SAMPLES "samples" /* a perf.data recorded alongside the capture */
#define EMBER_PART_SYMBOLS "symbols" /* the names that those samples need on another machine */
#define EMBER_PART_PROC "proc"       /* what was read from /proc and /sys meanwhile */
#define EMBER_PART_MODEL "model"     /* what was made of the four; read in their place */
#define EMBER_PART_NOTES "notes"
#define EMBER_PART_SELECTION "selection"
#define EMBER_PART_COMPARISON "comparison" /* which runs are the baseline, and on what basis */
#define EMBER_PART_RUN_PREFIX "run:"       /* and a name: one run of the baseline, itself an .ember file */
