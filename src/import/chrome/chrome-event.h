#pragma once

#include "ember-json.h"
#include "ember-model.h"

/* One record of the Trace Event Format. A text that it lacks is empty, and a time NAN. */
typedef struct
{
  char phase;
  double time; /* microseconds */
  double duration;
  GString *name;
  GString *category;
  GString *process; /* ids may be numbers or texts */
  GString *thread;
  GString *id;     /* of an asynchronous operation */
  GString *fields; /* its arguments: see ember-fields.h */
  GString *span;   /* what Emberline's exports add about a span, likewise */
} ChromeEvent;

void chrome_event_init (ChromeEvent *self);
void chrome_event_clear (ChromeEvent *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ChromeEvent, chrome_event_clear)

/* Replaces @self with the next value of @json. */
void chrome_event_read (ChromeEvent *self, EmberJson *json);
