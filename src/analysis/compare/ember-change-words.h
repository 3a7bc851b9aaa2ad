#pragma once

#include "compare/ember-comparison.h"

/* Changes for people, in their locale. Texts that are not constant are (transfer full). */

/* @value is on the basis @per, which the text leaves to its heading. NaN is "not recorded". */
char *ember_format_scaled (EmberUnit unit, EmberPer per, double value);
/* Both always carry a sign, so that colour is never the only cue. The second may be "new" or "gone". */
char *ember_format_delta (EmberUnit unit, EmberPer per, const EmberChange *change);
char *ember_format_ratio (const EmberChange *change);

/* Returns: baseline, current, difference and percentage. */
GStrv ember_change_dup_columns (EmberUnit unit, EmberPer per, const EmberChange *change);

/* One word: more, less or noise. */
const char *ember_change_get_verdict (const EmberChange *change);

/* Such as "2.1 ms → 3.4 ms (+1.3 ms, +62%)". */
char *ember_change_describe (EmberUnit unit, EmberPer per, const EmberChange *change);

/* Says whether @change is noise, and which kind of noise was allowed for. */
const char *ember_change_get_caveat (const EmberChange *change);

/* Such as "Per Request". */
const char *ember_per_get_label (EmberPer per);

/* A sentence that states the basis, with what each side was divided by. */
char *ember_comparison_dup_basis (const EmberComparison *comparison);

/* Returns: (nullable): a warning that absolute costs cover different lengths of time. */
char *ember_comparison_dup_imbalance (const EmberComparison *comparison);
