#pragma once

#include "ember-result.h"

/* A query of the user's, with all that it needs to run on another thread. */
typedef struct
{
  EmberTrace *trace;
  EmberQuery query;
  char *sql;
} EmberQuestion;

EmberQuestion *ember_question_new (EmberTrace *trace, const EmberQuery *query, const char *sql);
void ember_question_free (EmberQuestion *self);

/* Runs it again, for all of its rows: as JSON if the name of @destination says so, else as CSV. Blocks. */
gboolean ember_question_save (const EmberQuestion *self,
                              GFile *destination,
                              GCancellable *cancellable,
                              GError **error);

#define EMBER_REPLY_ROW_LIMIT 10000

/* The first rows of its result, as the window shows them. */
typedef struct
{
  EmberQuestion *question;
  GPtrArray *titles;
  GArray *cells; /* of EmberSqlValue, row by row */
  guint n_rows;
  gboolean has_more;

  /*< private >*/
  GStringChunk *texts;
} EmberReply;

/* Blocks. Returns: (transfer full): the answer, or NULL with @error set. */
EmberReply *ember_reply_new (const EmberQuestion *question, GCancellable *cancellable, GError **error);
void ember_reply_free (EmberReply *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberReply, ember_reply_free)

static inline const EmberSqlValue *
ember_reply_get (const EmberReply *self, guint row, guint column)
{
  return &g_array_index (self->cells, EmberSqlValue, (gsize) row * self->titles->len + column);
}
