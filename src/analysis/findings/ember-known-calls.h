#pragma once

#include "ember-model.h"

/* What the names of well-known framework and library methods tell. They go by name alone, so that
 * they hold whichever format a stack came in. */

/* What a method spends its time on, when a call of this kind is beneath it. */
typedef enum
{
  EMBER_WORK_UNKNOWN,
  EMBER_WORK_REGEX_MATCHING,
  EMBER_WORK_SERIALIZATION,
  EMBER_WORK_STRINGS,
  EMBER_WORK_REFLECTION,
  EMBER_WORK_LOGGING,
  EMBER_WORK_HASHING,
  EMBER_WORK_COMPRESSION,
  EMBER_WORK_DATABASE,
  EMBER_WORK_NETWORK,
  EMBER_WORK_FILES,
  EMBER_WORK_PARALLEL,
  /* These say more than a call of the kinds above that they are beneath. */
  EMBER_WORK_REGEX_BUILDING,
  EMBER_WORK_SERIALIZER_SETUP,
  EMBER_WORK_CODE_GENERATION,
  EMBER_WORK_COLLECTING,
  EMBER_WORK_THROWING,
  EMBER_N_KNOWN_WORKS,
} EmberKnownWork;

/* Where a stack is. The first three hold for all that is beneath the call, the rest only as far as
 * the next own method. */
typedef enum
{
  EMBER_ON_POOL = 1 << 0,
  EMBER_IN_REQUEST = 1 << 1,
  EMBER_IN_EVENT_LOOP = 1 << 2,
  EMBER_WAITS_FOR_TASK = 1 << 3,
  EMBER_WAITS_FOR_TURN = 1 << 4, /* at a semaphore */
  EMBER_RESUMES = 1 << 5,        /* what is beneath continues after an await */
  EMBER_IN_PLUMBING = 1 << 6,    /* the runtime's own locks, which say nothing of the program */
  EMBER_STANDS_IN = 1 << 7,      /* generated code, into which a small request handler may be inlined */
} EmberPlace;

#define EMBER_LASTING_PLACES (EMBER_ON_POOL | EMBER_IN_REQUEST | EMBER_IN_EVENT_LOOP)

typedef struct
{
  guint8 work;
  guint8 places;
} EmberKnownCall;

EmberKnownCall ember_known_call_look_up (const EmberFunction *function);

/* Returns: a phrase that follows "80% of it goes to". */
const char *ember_known_work_get_label (EmberKnownWork work);
/* Returns: (nullable): the usual way to do less of it. */
const char *ember_known_work_get_remedy (EmberKnownWork work);
