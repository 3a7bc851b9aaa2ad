#include "ember-lines.h"

#include <glib/gi18n.h>

#include "ember-error.h"

#define BLOCK_SIZE (1 << 18)
#define LINE_LIMIT (1 << 24)

struct _EmberLines
{
  EmberSource *source;
  GString *buffer;
  gsize position;
  guint64 number;
  guint64 n_discarded;
  gboolean is_exhausted;
  gboolean lacks_ending;
  GError *error;
};

EmberLines *
ember_lines_new (EmberSource *source)
{
  EmberLines *self = g_new0 (EmberLines, 1);

  self->source = source;
  self->buffer = g_string_new (NULL);
  return self;
}

void
ember_lines_free (EmberLines *self)
{
  g_string_free (self->buffer, TRUE);
  g_clear_error (&self->error);
  g_free (self);
}

static void
read_block (EmberLines *self)
{
  gsize n_kept = g_string_erase (self->buffer, 0, (gssize) self->position)->len;
  gsize n_read;

  self->n_discarded += self->position;
  self->position = 0;
  g_string_set_size (self->buffer, n_kept + BLOCK_SIZE);
  self->is_exhausted = !ember_source_read_up_to (self->source, self->buffer->str + n_kept, BLOCK_SIZE,
                                                 &n_read, &self->error) ||
                       n_read < BLOCK_SIZE;
  g_string_truncate (self->buffer, n_kept + n_read);
}

static char *
fail (EmberLines *self, EmberError code, const char *problem)
{
  if (self->error == NULL)
    /* Translators: a line's number, and what is wrong with it. */
    g_set_error (&self->error, EMBER_ERROR, code, _ ("Line %llu: %s"), (unsigned long long) self->number + 1,
                 problem);
  self->is_exhausted = TRUE;
  g_string_truncate (self->buffer, self->position);
  return NULL;
}

char *
ember_lines_next (EmberLines *self)
{
  for (;; read_block (self))
    {
      char *line = self->buffer->str + self->position;
      gsize remaining = self->buffer->len - self->position;
      gsize length = strcspn (line, "\r\n");

      if (length < remaining && line[length] == '\0')
        return fail (self, EMBER_ERROR_DAMAGED, _ ("it has binary data"));
      if (length > LINE_LIMIT)
        return fail (self, EMBER_ERROR_LIMIT, _ ("it is longer than 16 MiB"));
      /* A CR at the end of the block may be half of an ending. */
      if (length + 1 >= remaining && !self->is_exhausted)
        continue;
      if (remaining == 0 || (length == remaining && self->error != NULL))
        return NULL;

      self->position += MIN (length + (strncmp (line + length, "\r\n", 2) == 0 ? 2 : 1), remaining);
      self->number++;
      self->lacks_ending = length == remaining;
      line[length] = '\0';
      return line;
    }
}

guint64
ember_lines_get_number (const EmberLines *self)
{
  return self->number;
}

gboolean
ember_lines_lacks_ending (const EmberLines *self)
{
  return self->lacks_ending;
}

guint64
ember_lines_get_offset (const EmberLines *self)
{
  return self->n_discarded + self->position;
}

gboolean
ember_lines_check (const EmberLines *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}
