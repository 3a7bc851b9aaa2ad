#include "ember-question.h"

/* In characters. No cell on screen is wider. */
#define TEXT_LIMIT 2000

EmberQuestion *
ember_question_new (EmberTrace *trace, const EmberQuery *query, const char *sql)
{
  EmberQuestion question = { ember_trace_ref (trace), ember_query_copy (query), g_strdup (sql) };

  return g_memdup2 (&question, sizeof question);
}

void
ember_question_free (EmberQuestion *self)
{
  ember_query_clear (&self->query);
  ember_trace_unref (self->trace);
  g_free (self->sql);
  g_free (self);
}

gboolean
ember_question_save (const EmberQuestion *self, GFile *destination, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberStatement) statement =
      ember_trace_prepare_sql (self->trace, &self->query, self->sql, cancellable, error);
  g_autofree char *name = g_file_get_basename (destination);
  g_autofree char *folded = g_ascii_strdown (name, -1);

  return statement != NULL &&
         ember_result_save (statement,
                            g_str_has_suffix (folded, ".json") ? EMBER_RESULT_JSON : EMBER_RESULT_CSV,
                            destination, error);
}

static void
keep_cell (EmberReply *self, EmberSqlValue value)
{
  if (value.text != NULL)
    {
      g_autofree char *start =
          g_utf8_strlen (value.text, -1) > TEXT_LIMIT ? g_utf8_substring (value.text, 0, TEXT_LIMIT) : NULL;
      g_autofree char *line = start != NULL ? g_strconcat (start, "…", NULL) : g_strdup (value.text);

      value.text = g_string_chunk_insert_const (self->texts, g_strdelimit (line, "\r\n\t", ' '));
    }
  g_array_append_val (self->cells, value);
}

EmberReply *
ember_reply_new (const EmberQuestion *question, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberStatement) statement =
      ember_trace_prepare_sql (question->trace, &question->query, question->sql, cancellable, error);
  g_autoptr (EmberReply) self = NULL;

  if (statement == NULL)
    return NULL;
  self = g_new (EmberReply, 1);
  *self = (EmberReply){ ember_question_new (question->trace, &question->query, question->sql),
                        g_ptr_array_new_with_free_func (g_free),
                        g_array_new (FALSE, FALSE, sizeof (EmberSqlValue)),
                        .texts = g_string_chunk_new (1 << 16) };
  for (guint i = 0; i < ember_statement_count_columns (statement); i++)
    g_ptr_array_add (self->titles,
                     g_strdelimit (g_strdup (ember_statement_get_name (statement, i)), "\r\n\t", ' '));
  for (; (self->has_more = ember_statement_step (statement)) && self->n_rows < EMBER_REPLY_ROW_LIMIT;
       self->n_rows++)
    for (guint i = 0; i < self->titles->len; i++)
      keep_cell (self, ember_statement_get (statement, i));
  return ember_statement_check (statement, error) ? g_steal_pointer (&self) : NULL;
}

void
ember_reply_free (EmberReply *self)
{
  ember_question_free (self->question);
  g_ptr_array_unref (self->titles);
  g_array_unref (self->cells);
  g_string_chunk_free (self->texts);
  g_free (self);
}
