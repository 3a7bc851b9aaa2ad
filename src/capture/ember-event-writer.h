#pragma once

#include <glib.h>

/* Writes events of our own in nettrace version 4, as a file or as the end of a runtime's. */

/* The event that carries the context of a capture, with a string field for each key. */
#define EMBER_OWN_PROVIDER "Emberline"
#define EMBER_CONTEXT_EVENT "CaptureContext"

typedef struct
{
  GByteArray *bytes;
  guint64 offset;    /* of those bytes in the file */
  guint32 last_kind; /* the highest metadata id in use */
  guint32 last_sequence;
} EmberEventWriter;

/* Begins a file whose ticks are microseconds since @start. */
void ember_event_writer_begin (EmberEventWriter *self, GDateTime *start, int pid, guint n_processors);

/* Declares a kind of event. @fields, which NULL ends, are names, each after a letter for its type:
 * "s" for a string, "d" for a double. Returns: its metadata id. */
guint32 ember_event_writer_declare (EmberEventWriter *self,
                                    const char *provider,
                                    const char *name,
                                    const char *const *fields);

/* @payloads is an array of GByteArray: events of one @kind, which happen together. */
void ember_event_writer_add (EmberEventWriter *self, guint32 kind, guint64 ticks, const GPtrArray *payloads);

/* @context has keys and values in turn, and NULL ends it. */
void ember_event_writer_add_context (EmberEventWriter *self, guint64 ticks, const char *const *context);

void ember_event_writer_end (EmberEventWriter *self);
