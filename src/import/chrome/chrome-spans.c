#include "chrome/chrome-spans.h"

#include "ember-fields.h"
#include "ember-span-names.h"

typedef struct
{
  EmberSpan span;
  const char *operation; /* interned, so its address identifies it */
  gboolean is_begin;
} Mark;

struct _ChromeSpans
{
  StacksDraft *draft;
  GStringChunk *operations;
  GArray *marks;
};

ChromeSpans *
chrome_spans_new (StacksDraft *draft)
{
  ChromeSpans *self = g_new (ChromeSpans, 1);

  *self = (ChromeSpans){ draft, g_string_chunk_new (1 << 12), g_array_new (FALSE, FALSE, sizeof (Mark)) };
  return self;
}

void
chrome_spans_free (ChromeSpans *self)
{
  g_string_chunk_free (self->operations);
  g_array_unref (self->marks);
  g_free (self);
}

static guint64
parse_number (const char *text, guint64 limit, guint64 fallback)
{
  guint64 number;

  return g_ascii_string_to_unsigned (text, 10, 0, limit, &number, NULL) ? number : fallback;
}

static void
restore (EmberSpan *span, const char *key, const char *value, EmberIndexWriter *writer)
{
  if (g_str_equal (key, "group"))
    span->group = ember_index_writer_intern_string (writer, value);
  else if (g_str_equal (key, "request"))
    span->request = parse_number (value, G_MAXUINT32, 0);
  else if (g_str_equal (key, "generation"))
    span->generation = parse_number (value, 2, EMBER_NO_GENERATION);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (g_str_equal (key, "kind") && g_strcmp0 (value, ember_span_kind_names[kind]) == 0)
      span->kind = kind;
  for (const EmberSpanFlagName *row = ember_span_flag_names; row->name != NULL; row++)
    if (g_str_equal (key, row->name))
      span->flags |= row->flag;
}

static EmberSpan
make_span (ChromeSpans *self, const ChromeEvent *event, guint32 thread)
{
  EmberIndexWriter *writer = self->draft->writer;
  g_auto (EmberFieldIter) field = ember_fields_iterate (event->span->str);
  EmberSpan span = {
    .start = stacks_draft_scale (self->draft, event->time, EMBER_MICROSECOND),
    .thread = thread,
    .name = ember_index_writer_intern_string (writer, event->name->str),
    .fields = ember_index_writer_intern_string (writer, event->fields->str),
    .kind = EMBER_SPAN_ACTIVITY,
    .generation = EMBER_NO_GENERATION,
  };

  span.group = span.name;
  while (ember_field_iter_next (&field))
    restore (&span, field.key, field.value, writer);
  return span;
}

static void
add_mark (ChromeSpans *self, const ChromeEvent *event, EmberSpan span, gboolean is_begin)
{
  /* An id is global, unless it says otherwise. */
  g_autofree char *operation =
      g_strjoin ("\n", event->category->str, event->id->str, event->name->str,
                 strstr (event->id->str, "local") != NULL ? event->process->str : "", NULL);

  g_array_append_vals (
      self->marks, &(Mark){ span, g_string_chunk_insert_const (self->operations, operation), is_begin }, 1);
}

void
chrome_spans_begin (ChromeSpans *self, const ChromeEvent *event, guint32 thread)
{
  add_mark (self, event, make_span (self, event, thread), TRUE);
}

void
chrome_spans_end (ChromeSpans *self, const ChromeEvent *event)
{
  add_mark (self, event, (EmberSpan){ stacks_draft_scale (self->draft, event->time, EMBER_MICROSECOND) },
            FALSE);
}

void
chrome_spans_add_instant (ChromeSpans *self, const ChromeEvent *event, guint32 thread)
{
  EmberSpan span = make_span (self, event, thread);

  stacks_draft_add_span (self->draft, &span);
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  const Mark *first = a;
  const Mark *second = b;

  return (first->span.start > second->span.start) - (first->span.start < second->span.start);
}

void
chrome_spans_write (ChromeSpans *self, double end)
{
  g_auto (EmberIdMap) innermost = { 0 }; /* by operation: a position in `marks`, plus 2; 1 for none */
  g_autofree guint32 *outer = g_new (guint32, self->marks->len);
  gint64 *n_repaired = &self->draft->facts->flaws[EMBER_FLAW_REPAIRED_EVENTS];
  Mark *marks;

  g_array_sort (self->marks, compare_marks);
  marks = (Mark *) self->marks->data;
  for (guint i = 0; i < self->marks->len; i++)
    {
      guint32 *open = ember_id_map_slot (&innermost, GPOINTER_TO_SIZE (marks[i].operation));

      outer[i] = *open = MAX (*open, 1);
      if (marks[i].is_begin)
        *open = i + 2;
      else if (*open == 1)
        ++*n_repaired;
      else
        {
          Mark *begin = &marks[*open - 2];

          begin->span.duration = marks[i].span.start - begin->span.start;
          begin->is_begin = FALSE;
          stacks_draft_add_span (self->draft, &begin->span);
          *open = outer[*open - 2];
        }
    }

  for (guint i = 0; i < self->marks->len && !self->draft->has_overflowed; i++)
    if (marks[i].is_begin)
      {
        marks[i].span.duration =
            stacks_draft_scale (self->draft, end, EMBER_MICROSECOND) - marks[i].span.start;
        marks[i].span.flags |= EMBER_SPAN_UNFINISHED;
        stacks_draft_add_span (self->draft, &marks[i].span);
        ++*n_repaired;
      }
}
