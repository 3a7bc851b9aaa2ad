#pragma once

#include "compare/ember-comparison.h"

/* The scorecard of a comparison: what a narrower bar alone does not prove. */

typedef enum
{
  EMBER_SCORE_TIME,
  EMBER_SCORE_THROUGHPUT,
  EMBER_SCORE_P50,
  EMBER_SCORE_P95,
  EMBER_SCORE_P99,
  EMBER_SCORE_ALLOCATION,
  EMBER_SCORE_GC_PAUSE,
  EMBER_SCORE_LOCK_WAIT,
  EMBER_SCORE_EXCEPTIONS,
  EMBER_SCORE_ERRORS,
  EMBER_N_SCORES
} EmberScoreId;

typedef struct
{
  const char *name;  /* for scripts */
  const char *label; /* translated */
  EmberUnit unit;
  EmberPer per;
  EmberChange change; /* NaN on a side that did not record it */
  int verdict;        /* 1 for worse, -1 for better, 0 within noise or not known */
} EmberScore;

typedef struct
{
  EmberScore scores[EMBER_N_SCORES];
} EmberScoreboard;

extern const char *const ember_score_names[EMBER_N_SCORES];

/* Blocks; call from any thread. */
EmberScoreboard ember_scoreboard_compute (const EmberComparison *comparison);

gboolean ember_score_is_known (const EmberScore *score);

/* One word, or none if the line is not known or has not moved. */
const char *ember_score_get_verdict (const EmberScore *score);

/* Returns: (transfer full): its label with its basis, such as "GC pause per request". */
char *ember_score_dup_label (const EmberScore *score);

/* Returns: (transfer full): a sentence on what got better and what got worse. */
char *ember_scoreboard_dup_verdict (const EmberScoreboard *self);
gboolean ember_scoreboard_has_trade_off (const EmberScoreboard *self);
