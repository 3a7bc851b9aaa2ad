#include "ember-span-rows.h"

#include "ember-span-list.h"

/* Positions and not pointers, as there may be tens of millions. */
typedef struct
{
  guint32 span;
  guint32 furthest; /* of those up to here, the one that ends last */
} Entry;

struct _EmberSpanRow
{
  const GArray *spans;
  GArray *entries;
};

static EmberSpanRow *
row_new (const GArray *spans)
{
  return g_memdup2 (&(EmberSpanRow){ spans, g_array_new (FALSE, FALSE, sizeof (Entry)) },
                    sizeof (EmberSpanRow));
}

static void
row_free (gpointer row)
{
  g_array_unref (((EmberSpanRow *) row)->entries);
  g_free (row);
}

static const EmberSpan *
span_at (const EmberSpanRow *row, guint32 position)
{
  return &g_array_index (row->spans, EmberSpan, position);
}

static guint32
furthest_in (const EmberSpanRow *row)
{
  return g_array_index (row->entries, Entry, row->entries->len - 1).furthest;
}

static gint64
end_of (const EmberSpanRow *row)
{
  return ember_span_end (span_at (row, furthest_in (row)));
}

GPtrArray *
ember_span_rows_new (const EmberTrace *trace, EmberSpanKind kind, EmberFilter *filter)
{
  const GArray *spans = trace->spans[kind];
  GPtrArray *rows = g_ptr_array_new_with_free_func (row_free);

  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = &g_array_index (spans, EmberSpan, i);
      Entry entry = { i, i };
      guint row = 0;

      if (!ember_span_is_listed (trace, filter, span))
        continue;
      while (row < MIN (rows->len, EMBER_SPAN_ROW_LIMIT - 1) && end_of (rows->pdata[row]) > span->start)
        row++;
      if (row == rows->len)
        g_ptr_array_add (rows, row_new (spans));
      else if (end_of (rows->pdata[row]) > ember_span_end (span))
        entry.furthest = furthest_in (rows->pdata[row]);
      g_array_append_val (((EmberSpanRow *) rows->pdata[row])->entries, entry);
    }
  return rows;
}

/* Returns: how many entries are of spans before @position. */
static guint
count_before (const EmberSpanRow *row, gsize position)
{
  guint low = 0;
  guint length = row->entries->len;

  while (low < length)
    {
      guint middle = low + (length - low) / 2;

      if (g_array_index (row->entries, Entry, middle).span < position)
        low = middle + 1;
      else
        length = middle;
    }
  return low;
}

static guint
count_starting_before (const EmberSpanRow *row, gint64 time)
{
  return count_before (row, ember_find_time (row->spans->data, row->spans->len, sizeof (EmberSpan), time));
}

const EmberSpan *
ember_span_row_look_up (const EmberSpanRow *row, EmberRange range, guint *n_starting)
{
  guint end = count_starting_before (row, range.to);
  const EmberSpan *furthest =
      end > 0 ? span_at (row, g_array_index (row->entries, Entry, end - 1).furthest) : NULL;

  *n_starting = end - count_starting_before (row, MIN (range.from, range.to));
  return furthest != NULL && ember_span_end (furthest) >= range.from ? furthest : NULL;
}

gboolean
ember_span_row_contains (const EmberSpanRow *row, const EmberSpan *span)
{
  for (guint i = count_starting_before (row, span->start); i < row->entries->len; i++)
    {
      const EmberSpan *member = span_at (row, g_array_index (row->entries, Entry, i).span);

      if (member == span || member->start != span->start)
        return member == span;
    }
  return FALSE;
}
